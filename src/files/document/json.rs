//! Reads a JSON file, whole or an entry at a time.
//!
//! serde_json keeps no positions, and `toml`'s tree has one for each key and value. So JSON that
//! people write is converted to that tree, and is then read exactly as TOML is.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, DeserializeOwned, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, entry, errors};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::Source;

/// Reads a type that has no `Spanned` values.
pub fn json<'a, T: Deserialize<'a>>(source: &'a Source) -> Result<T> {
    serde_json::from_str(&source.text).map_err(|error| diagnostic(source, &error).into())
}

/// Reads a type that has `Spanned` values.
pub fn spanned_json<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let value = to_toml(source, json(source)?)?;
    let range = value.span();
    entry::read_value(source, value, range)
}

/// The items of each top-level list. A value that is not a list counts as its only item.
pub fn json_entries(source: &Source) -> Result<Vec<Entry<'_>>> {
    // Raw values have no limit on nesting, so a full parse refuses a file that is too deep first.
    json::<serde_json::Value>(source)?;
    let mut entries = Vec::new();
    for Member { key, value } in json::<Object>(source)?.0 {
        for item in as_list(value).unwrap_or_else(|| vec![value]) {
            let value = to_toml(source, item)?;
            entries.push(Entry {
                key: unescape(key),
                span: source.span(value.span()),
                key_range: range_of(source, key),
                value,
                source,
            });
        }
    }
    Ok(entries)
}

fn diagnostic(source: &Source, error: &serde_json::Error) -> Diagnostic {
    // serde_json counts lines and columns from 1, and its columns are bytes.
    let lines = source.text.split_inclusive('\n');
    let line_start: usize = lines
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    let offset = line_start + error.column().saturating_sub(1);

    let full_message = error.to_string();
    let message = match full_message.rsplit_once(" at line ") {
        Some((message, _position)) => message,
        None => &full_message,
    };
    if error.is_data() {
        // The position is the end of the value. Where the value starts is not known.
        errors::from_serde(source, line_start..offset + 1, message)
    } else {
        errors::syntax(source, offset..offset, "JSON", message)
    }
}

fn to_toml<'a>(source: &Source, raw: &'a RawValue) -> Result<Spanned<DeValue<'a>>> {
    let value = if let Ok(object) = serde_json::from_str(raw.get()) {
        DeValue::Table(to_table(source, object)?)
    } else if let Some(items) = as_list(raw) {
        let items = items.into_iter().map(|item| to_toml(source, item));
        DeValue::Array(items.collect::<Result<_>>()?)
    } else if raw.get().starts_with('"') {
        DeValue::String(unescape(raw).into())
    } else {
        to_number_or_bool(source, raw)?
    };
    Ok(Spanned::new(range_of(source, raw), value))
}

fn to_table<'a>(source: &Source, object: Object<'a>) -> Result<DeTable<'a>> {
    let mut table = DeTable::new();
    for Member { key, value } in object.0 {
        // TOML has no null, so a key that is null counts as left out.
        if value.get() == "null" {
            continue;
        }
        let name = Spanned::new(range_of(source, key), unescape(key).into());
        if table.insert(name, to_toml(source, value)?).is_some() {
            let message = format!("the key {key} is repeated");
            return errors::syntax(source, range_of(source, key), "JSON", &message).fail();
        }
    }
    Ok(table)
}

/// Numbers, `true` and `false` are written alike in both formats.
fn to_number_or_bool<'a>(source: &Source, raw: &'a RawValue) -> Result<DeValue<'a>> {
    if let Ok(value) = DeValue::parse(raw.get()) {
        return Ok(value.into_inner());
    }
    let message = format!("`{raw}` is not a value here");
    Diagnostic::error(Code::InvalidValue, message, "remove it")
        .at(&source.span(range_of(source, raw)))
        .fail()
}

pub(super) fn as_list(raw: &RawValue) -> Option<Vec<&RawValue>> {
    serde_json::from_str(raw.get()).ok()
}

fn unescape(string: &RawValue) -> String {
    serde_json::from_str(string.get()).unwrap_or_default()
}

/// A raw value is a slice of the source's text, so its address gives its offset.
pub(super) fn range_of(source: &Source, raw: &RawValue) -> Range<usize> {
    let start = raw.get().as_ptr().addr() - source.text.as_ptr().addr();
    start..start + raw.get().len()
}

/// An object's members in order. A map would keep only the last of a repeated key.
pub(super) struct Object<'a>(pub Vec<Member<'a>>);

pub(super) struct Member<'a> {
    pub key: &'a RawValue,
    pub value: &'a RawValue,
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectVisitor)
    }
}

struct ObjectVisitor;

impl<'de> Visitor<'de> for ObjectVisitor {
    type Value = Object<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry()? {
            members.push(Member { key, value });
        }
        Ok(Object(members))
    }
}

#[cfg(test)]
mod tests {
    use super::{Source, json_entries, spanned_json};
    use crate::diagnostic::Edit;
    use crate::model::Selection;

    #[test]
    fn values_know_their_bytes_and_null_leaves_a_key_out() {
        let source = Source::new("a.json", r#"{"id": ["é", 7], "rev": null}"#);
        let selection: Selection = spanned_json(&source).unwrap();
        let written: Vec<&str> = selection
            .id
            .iter()
            .map(|id| &source.text[id.range().unwrap()])
            .collect();
        assert_eq!(written, ["\"é\"", "7"]);
        assert!(selection.rev.is_empty());
    }

    #[test]
    fn the_fix_for_a_misspelt_key_keeps_its_quotes() {
        let source = Source::new("a.json", r#"{"only": [{"levl": "MUST"}]}"#);
        let entry = json_entries(&source).unwrap().remove(0);
        let error = entry.read::<Selection>().unwrap_err().0.remove(0);
        assert_eq!(
            Edit::apply(&source.text, error.fix),
            r#"{"only": [{"level": "MUST"}]}"#
        );
    }
}
