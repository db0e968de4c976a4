//! JSON, YAML and TOML as one kind of tree, for a reader that does not know what keys to expect.

use std::ops::Range;

use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Node, json, yaml};
use crate::diagnostic::Result;
use crate::files::Source;

/// A key or a value, with the bytes that it is written in.
#[derive(Clone, Debug)]
pub struct Data {
    pub value: Value,
    pub range: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Value {
    /// A number is as it is written, so that `1.10` is not `1.1`. Null is empty.
    Scalar(String),
    List(Vec<Data>),
    /// In the order of the file.
    Map(Vec<(Data, Data)>),
}

impl Data {
    pub fn of_json(source: &Source) -> Result<Self> {
        // Raw values have no limit on nesting, so a full parse refuses a file that is too deep first.
        json::json::<serde_json::Value>(source)?;
        Ok(Self::of_raw(source, json::json(source)?))
    }

    pub fn of_yaml(source: &Source) -> Result<Self> {
        Ok(Self::of_node(source, &yaml(source)?))
    }

    pub fn of_toml(source: &Source) -> Result<Self> {
        let table = super::toml::parse(source)?;
        Ok(Self::of_table(source, &table, 0..source.text.len()))
    }

    fn of_raw(source: &Source, raw: &RawValue) -> Self {
        let convert = |raw: &RawValue| Self::of_raw(source, raw);
        let range = json::range_of(source, raw);
        if let Ok(json::Object(members)) = serde_json::from_str(raw.get()) {
            let pairs = members
                .iter()
                .map(|it| (convert(it.key), convert(it.value)));
            Self::map(pairs.collect(), range)
        } else if let Some(items) = json::as_list(raw) {
            Self::list(items.into_iter().map(convert).collect(), range)
        } else {
            match serde_json::from_str::<Option<String>>(raw.get()) {
                Ok(text) => Self::string(source, text.unwrap_or_default(), range),
                Err(_) => Self::as_written(source, range),
            }
        }
    }

    fn of_node(source: &Source, node: &Node) -> Self {
        let convert = |node: &Node| Self::of_node(source, node);
        let range = node.span(source).range();
        if let Some(members) = node.as_map() {
            let pairs = members.iter().map(|(key, it)| (convert(key), convert(it)));
            Self::map(pairs.collect(), range)
        } else if let Some(items) = node.as_list() {
            Self::list(items.iter().map(convert).collect(), range)
        } else if node.is_null() || node.as_str().is_some() {
            Self::string(source, node.as_str().unwrap_or_default().to_owned(), range)
        } else {
            Self::as_written(source, range)
        }
    }

    fn of_table(source: &Source, table: &DeTable, range: Range<usize>) -> Self {
        let pairs = table.iter().map(|(key, value)| {
            let key = Self::string(source, key.get_ref().to_string(), key.span());
            (key, Self::of_value(source, value))
        });
        Self::map(pairs.collect(), range)
    }

    fn of_value(source: &Source, value: &Spanned<DeValue>) -> Self {
        match value.get_ref() {
            DeValue::Table(table) => Self::of_table(source, table, value.span()),
            DeValue::Array(items) => {
                let items = items.iter().map(|item| Self::of_value(source, item));
                Self::list(items.collect(), value.span())
            }
            DeValue::String(text) => Self::string(source, text.to_string(), value.span()),
            _ => Self::as_written(source, value.span()),
        }
    }

    fn map(mut members: Vec<(Self, Self)>, range: Range<usize>) -> Self {
        members.sort_by_key(|(key, _)| key.range.start);
        let value = Value::Map(members);
        Self { value, range }
    }

    fn list(items: Vec<Self>, range: Range<usize>) -> Self {
        let value = Value::List(items);
        Self { value, range }
    }

    fn string(source: &Source, text: String, range: Range<usize>) -> Self {
        let range = super::errors::without_quotes(source, range.clone(), &text).unwrap_or(range);
        let value = Value::Scalar(text);
        Self { value, range }
    }

    fn as_written(source: &Source, range: Range<usize>) -> Self {
        let text = source.text.get(range.clone()).unwrap_or_default();
        let value = Value::Scalar(text.to_owned());
        Self { value, range }
    }

    /// Empty for a list or a map.
    pub fn text(&self) -> &str {
        match &self.value {
            Value::Scalar(text) => text,
            _ => "",
        }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => &[],
        }
    }

    /// Empty unless this is a map.
    pub fn members(&self) -> &[(Self, Self)] {
        match &self.value {
            Value::Map(members) => members,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        let (_, value) = self.members().iter().find(|(name, _)| name.text() == key)?;
        Some(value)
    }

    /// The text of the value of `key`. Empty if there is none.
    pub fn text_of(&self, key: &str) -> &str {
        self.get(key).map_or("", Self::text)
    }

    /// All the text inside it, with the keys of its maps.
    pub fn flattened(&self) -> String {
        let parts: Vec<String> = match &self.value {
            Value::Scalar(text) => return text.clone(),
            Value::List(items) => items.iter().map(Self::flattened).collect(),
            Value::Map(members) => {
                let pair = |(key, it): &(Self, Self)| format!("{}: {}", key.text(), it.flattened());
                members.iter().map(pair).collect()
            }
        };
        parts.join("; ")
    }
}
