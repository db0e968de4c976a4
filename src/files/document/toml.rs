//! Reads a TOML file, whole or an entry at a time.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::{Entry, errors};
use crate::diagnostic::{Failure, OrReport, Result};
use crate::files::Source;

/// Reads a file whose top-level keys are all optional, and reports an error for each bad one.
pub fn toml<T: DeserializeOwned>(source: &Source) -> Result<T> {
    let table = parse(source)?;
    let first_failure = match read_table(source, table.clone()) {
        Ok(value) => return Ok(value),
        Err(failure) => failure,
    };
    // serde stops at the first error, so each key is read again by itself to find the others.
    let mut errors = Vec::new();
    for member in table {
        read_table::<T>(source, DeTable::from_iter([member])).or_report(&mut errors);
    }
    if errors.is_empty() {
        Err(first_failure)
    } else {
        Err(Failure(errors))
    }
}

/// The items of each top-level list. A value that is not a list counts as its only item.
pub fn toml_entries(source: &Source) -> Result<Vec<Entry<'_>>> {
    let mut entries = Vec::new();
    for (key, value) in parse(source)? {
        let range = value.span();
        let items = match value.into_inner() {
            DeValue::Array(items) => items.into_iter().collect(),
            only => vec![Spanned::new(range, only)],
        };
        for item in items {
            entries.push(Entry {
                key: key.get_ref().to_string(),
                span: source.span(entry_range(key.span(), &item)),
                key_range: key_in_header(source, &item).unwrap_or(key.span()),
                value: item,
                source,
            });
        }
    }
    Ok(entries)
}

pub(super) fn parse(source: &Source) -> Result<DeTable<'_>> {
    match DeTable::parse(&source.text) {
        Ok(table) => Ok(table.into_inner()),
        Err(error) => {
            let range = error.span().unwrap_or_default();
            errors::syntax(source, range, "TOML", error.message()).fail()
        }
    }
}

fn read_table<T: DeserializeOwned>(source: &Source, table: DeTable) -> Result<T> {
    T::deserialize(Deserializer::from(Spanned::new(0..0, table))).map_err(|error| {
        errors::from_serde(source, error.span().unwrap_or_default(), error.message()).into()
    })
}

/// The parser gives a table the range of its header alone, so this extends it over the values.
fn entry_range(key: Range<usize>, item: &Spanned<DeValue>) -> Range<usize> {
    let Some(table) = item.get_ref().as_table() else {
        return key.start..item.span().end;
    };
    let value_ends = table.values().map(|value| value.span().end);
    item.span().start..value_ends.fold(item.span().end, usize::max)
}

/// Each `[[key]]` header repeats the key, and the parser keeps the range of only one of them.
fn key_in_header(source: &Source, item: &Spanned<DeValue>) -> Option<Range<usize>> {
    let header = item.span();
    let has_header =
        item.get_ref().is_table() && source.text.get(header.clone())?.starts_with("[[");
    has_header.then(|| header.start + "[[".len()..header.end - "]]".len())
}

#[cfg(test)]
mod tests {
    use super::{Source, toml, toml_entries};
    use crate::diagnostic::Edit;

    #[derive(Debug, Default, serde::Deserialize)]
    #[serde(default, deny_unknown_fields)]
    struct Settings {
        title: String,
        count: u8,
    }

    #[test]
    fn every_bad_key_is_reported_and_a_near_match_is_fixed() {
        let source = Source::new("a.toml", "'titel' = 'T'\ncount = true\nzzz = 1\n");
        let errors = toml::<Settings>(&source).unwrap_err().0;
        let underlined: Vec<&str> = errors
            .iter()
            .map(|error| &source.text[error.span.as_ref().unwrap().range()])
            .collect();
        assert_eq!(underlined, ["true", "titel", "zzz"]);
        let fixes = errors.into_iter().flat_map(|error| error.fix).collect();
        assert_eq!(
            Edit::apply(&source.text, fixes),
            "'title' = 'T'\ncount = true\nzzz = 1\n"
        );
    }

    #[test]
    fn an_entry_spans_its_values_and_knows_its_own_header() {
        let source = Source::new("a.toml", "[[gapp]]\nid = 1\n\n[[gapp]]\nid = 2\n");
        let entries = toml_entries(&source).unwrap();
        assert_eq!(&source.text[entries[1].span.range()], "[[gapp]]\nid = 2");
        let fixes = entries
            .iter()
            .flat_map(|entry| entry.unknown_key(&["gap"]).fix)
            .collect();
        assert_eq!(
            Edit::apply(&source.text, fixes),
            "[[gap]]\nid = 1\n\n[[gap]]\nid = 2\n"
        );
    }
}
