//! One entry of a TOML or JSON file, read apart from the others so that each can fail alone.

use std::ops::Range;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeValue, ValueDeserializer};

use super::errors;
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::files::Source;

/// An item of a top-level list, such as one `[[waive]]`, that is parsed but has no type yet.
pub struct Entry<'a> {
    /// The name of the list.
    pub key: String,
    pub span: Span,
    pub(super) key_range: Range<usize>,
    pub(super) value: Spanned<DeValue<'a>>,
    pub(super) source: &'a Source,
}

impl Entry<'_> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        read_value(self.source, self.value, self.span.range())
    }

    /// The error for an entry whose key is not among the `known` ones.
    pub fn unknown_key(&self, known: &[&str]) -> Diagnostic {
        errors::unknown_key(self.source, self.key_range.clone(), &self.key, known)
    }
}

/// An error that has no range of its own gets `fallback`.
pub(super) fn read_value<T: DeserializeOwned>(
    source: &Source,
    value: Spanned<DeValue>,
    fallback: Range<usize>,
) -> Result<T> {
    T::deserialize(ValueDeserializer::from(value)).map_err(|error| {
        errors::from_serde(source, error.span().unwrap_or(fallback), error.message()).into()
    })
}
