//! TOML, JSON and YAML read into typed values, with the parsers' errors turned into diagnostics.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer, ValueDeserializer};

use super::Source;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, did_you_mean};

/// Reads a file whose keys are all optional, reporting the error of each key and not only the first.
pub fn toml<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let table = toml_table(source)?;
    let read = |table: DeTable| {
        T::deserialize(Deserializer::from(Spanned::new(0..0, table))).map_err(|error| {
            Failure::from(mismatch(error.message()).at(&source.span(error.span().unwrap_or(0..0))))
        })
    };
    read(table.clone()).map_err(|first| {
        let alone = table
            .into_iter()
            .filter_map(|entry| read(DeTable::from_iter([entry])).err());
        let each: Vec<Diagnostic> = alone.flat_map(|failure| failure.0).collect();
        if each.is_empty() {
            first
        } else {
            Failure(each)
        }
    })
}

fn toml_table(source: &Source) -> Result<DeTable<'_>> {
    DeTable::parse(&source.text)
        .map(Spanned::into_inner)
        .map_err(|error| {
            syntax(
                source,
                "TOML",
                error.message(),
                error.span().unwrap_or(0..0),
            )
            .into()
        })
}

pub fn json<'a, T: serde::Deserialize<'a>>(source: &'a Source) -> Result<T> {
    serde_json::from_str(&source.text).map_err(|error| {
        let line_start: usize = source
            .text
            .split_inclusive('\n')
            .take(error.line().saturating_sub(1))
            .map(str::len)
            .sum();
        let at = line_start + error.column().saturating_sub(1);
        match error.is_data() {
            true => mismatch(&json_message(&error))
                .at(&source.span(line_start..at + 1))
                .into(),
            false => syntax(source, "JSON", &json_message(&error), at..at).into(),
        }
    })
}

fn json_message(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .rsplit_once(" at line ")
        .map_or(message.as_str(), |(message, _)| message)
        .to_owned()
}

/// One item of a top-level list, still unread, so that each can fail alone.
pub struct Entry<'a> {
    pub key: String,
    pub span: Span,
    value: Spanned<DeValue<'a>>,
}

impl Entry<'_> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(ValueDeserializer::from(self.value)).map_err(|error| {
            let span = error
                .span()
                .map_or(self.span.clone(), |range| Span::new(&self.span.path, range));
            mismatch(error.message()).at(&span).into()
        })
    }
}

pub fn toml_entries(source: &Source) -> Result<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    for (key, value) in toml_table(source)? {
        let span = value.span();
        let items = match value.into_inner() {
            DeValue::Array(items) => items.into_iter().collect(),
            single => vec![Spanned::new(span, single)],
        };
        for item in items {
            // A table's own span is only its header.
            let values = item
                .get_ref()
                .as_table()
                .into_iter()
                .flat_map(|table| table.values());
            let end = values
                .map(|value| value.span().end)
                .fold(item.span().end, usize::max);
            let start = if item.get_ref().is_table() {
                item.span().start
            } else {
                key.span().start
            };
            entries.push(Entry {
                key: key.get_ref().to_string(),
                span: source.span(start..end),
                value: item,
            });
        }
    }
    Ok(entries)
}

pub fn json_entries(source: &Source) -> Result<Vec<Entry<'_>>> {
    // This refuses a file that nests too deeply, which reading it as raw text would not.
    json::<serde_json::Value>(source)?;
    let mut entries = Vec::new();
    for (key, value) in json::<Members>(source)?.0 {
        for item in serde_json::from_str(value.get()).unwrap_or_else(|_| vec![value]) {
            let value = json_as_toml(item, source)?;
            entries.push(Entry {
                key: json_string(key),
                span: source.span(value.span()),
                value,
            });
        }
    }
    Ok(entries)
}

/// Reads a JSON value as `toml` reads its own, so that `Spanned` values know where they stand.
pub fn spanned_json<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let value = json_as_toml(json(source)?, source)?;
    Entry {
        key: String::new(),
        span: source.span(value.span()),
        value,
    }
    .read()
}

/// TOML's tree has a span for each key and value, and serde_json's has none.
fn json_as_toml<'a>(raw: &'a RawValue, source: &Source) -> Result<Spanned<DeValue<'a>>> {
    let (text, range) = (raw.get(), range_in(source, raw));
    let value = if let Ok(Members(members)) = serde_json::from_str(text) {
        let mut table = DeTable::new();
        // `null` leaves a key out.
        for (key, value) in members
            .into_iter()
            .filter(|(_, value)| value.get() != "null")
        {
            let name = Spanned::new(range_in(source, key), json_string(key).into());
            if table.insert(name, json_as_toml(value, source)?).is_some() {
                return syntax(
                    source,
                    "JSON",
                    &format!("the key {key} is repeated"),
                    range_in(source, key),
                )
                .fail();
            }
        }
        DeValue::Table(table)
    } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(text) {
        DeValue::Array(
            items
                .into_iter()
                .map(|item| json_as_toml(item, source))
                .collect::<Result<_>>()?,
        )
    } else if text.starts_with('"') {
        DeValue::String(json_string(raw).into())
    } else {
        // Numbers, `true` and `false` are written alike in both.
        let scalar = DeValue::parse(text).map_err(|_| {
            Diagnostic::error(
                Code::InvalidValue,
                format!("`{text}` is not a value here"),
                "remove it",
            )
            .at(&source.span(range.clone()))
        })?;
        scalar.into_inner()
    };
    Ok(Spanned::new(range, value))
}

fn json_string(raw: &RawValue) -> String {
    serde_json::from_str(raw.get()).unwrap_or_default()
}

/// A raw value is a slice of the text that it was read from.
fn range_in(source: &Source, raw: &RawValue) -> Range<usize> {
    let start = raw.get().as_ptr().addr() - source.text.as_ptr().addr();
    start..start + raw.get().len()
}

/// An object's members in order. A map would keep only the last of a repeated key.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'de> serde::Deserialize<'de> for Members<'de> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Object;

        impl<'de> serde::de::Visitor<'de> for Object {
            type Value = Members<'de>;

            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("an object")
            }
            fn visit_map<A: serde::de::MapAccess<'de>>(
                self,
                mut map: A,
            ) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| map.next_entry().transpose())
                    .collect::<Result<_, _>>()
                    .map(Members)
            }
        }

        deserializer.deserialize_map(Object)
    }
}

/// The parser's own budget bounds nesting and the expansion of aliases.
pub fn yaml<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let options = serde_saphyr::options! { strict_booleans: true, with_snippet: false };
    let value = serde_saphyr::from_str_with_options(&source.text, options).map_err(|error| {
        let line = error
            .location()
            .map_or(0, |location| location.line() as usize);
        let start = source
            .text
            .split_inclusive('\n')
            .take(line.saturating_sub(1))
            .map(str::len)
            .sum();
        syntax(source, "YAML", &error.to_string(), start..source.text.len())
    })?;
    from_value(value).map_err(|failure| failure.at(&Span::whole_file(&source.path)))
}

pub fn from_value<T: DeserializeOwned>(value: serde_json::Value) -> Result<T> {
    serde_json::from_value(value).map_err(|error| mismatch(&error.to_string()).into())
}

/// Where the one-word items of a YAML file's lists stand, which its values do not remember.
pub fn yaml_items(source: &Source) -> FxHashMap<&str, Span> {
    let items = source.text.lines().filter_map(|line| {
        line.trim_start()
            .strip_prefix("- ")?
            .split(" #")
            .next()?
            .split_whitespace()
            .next_back()
    });
    let span = |word: &str| word.as_ptr().addr() - source.text.as_ptr().addr();
    items
        .map(|word| word.trim_matches(['"', '\'']))
        .map(|word| (word, source.span(span(word)..span(word) + word.len())))
        .collect()
}

fn syntax(source: &Source, format: &str, message: &str, range: Range<usize>) -> Diagnostic {
    let conflicted = source.text.lines().any(|line| line.starts_with("<<<<<<< "));
    let help = if conflicted {
        "resolve the merge conflict".into()
    } else {
        format!("fix the {format} here")
    };
    Diagnostic::error(Code::Syntax, format!("invalid {format}: {message}"), help)
        .at(&source.span(range))
}

pub fn unknown_key<'a>(key: &str, known: impl IntoIterator<Item = &'a str>) -> Diagnostic {
    Diagnostic::error(
        Code::UnknownKey,
        format!("unknown key `{key}`"),
        did_you_mean(key, known),
    )
    .focus(key)
}

/// Rewords serde's message, which quotes the culprit and then what it expected.
fn mismatch(message: &str) -> Diagnostic {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(key) if message.starts_with("unknown field") => unknown_key(key, quoted),
        Some(value) if message.starts_with("unknown variant") => Diagnostic::error(
            Code::InvalidValue,
            format!("unknown value `{value}`"),
            did_you_mean(value, quoted),
        )
        .focus(value),
        Some(key) if message.starts_with("missing field") => Diagnostic::error(
            Code::InvalidValue,
            format!("`{key}` is required here"),
            format!("add `{key}`"),
        ),
        _ => match message.split_once(", expected ") {
            Some((found, expected)) => {
                Diagnostic::error(Code::InvalidValue, found, format!("write {expected}"))
            }
            None => Diagnostic::error(Code::InvalidValue, message, "fix the value"),
        },
    }
}
