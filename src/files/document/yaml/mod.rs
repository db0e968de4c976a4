//! Reads a YAML file as a tree in which every key and value knows where it is written.

mod parse;
mod typed;

use std::ops::Range;

use serde::de::DeserializeOwned;

pub use parse::yaml;

use super::errors;
use crate::diagnostic::{Result, Span};
use crate::files::Source;

/// A key or a value. The methods that take a `source` need the one that it was parsed from.
#[derive(Debug)]
pub struct Node {
    value: Value,
    range: Range<usize>,
}

#[derive(Debug)]
enum Value {
    /// Null, a boolean, a number or a string.
    Scalar(serde_json::Value),
    List(Vec<Node>),
    /// Keys and their values, sorted by key. Every key is a string.
    Map(Vec<(Node, Node)>),
}

impl Node {
    /// The span of a string leaves out its quotes.
    pub fn span(&self, source: &Source) -> Span {
        source.span(self.text_range(source).unwrap_or(self.range.clone()))
    }

    /// The bytes that spell this string, unless it is written with escapes or over several lines.
    pub fn text_range(&self, source: &Source) -> Option<Range<usize>> {
        errors::without_quotes(source, self.range.clone(), self.as_str()?)
    }

    /// Reads this node as a `T`. An error points at the key or value inside it that does not fit.
    pub fn read<T: DeserializeOwned>(&self, source: &Source) -> Result<T> {
        T::deserialize(self).map_err(|error| {
            let range = error.range.unwrap_or(self.range.clone());
            errors::from_serde(source, range, &error.message).into()
        })
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Scalar(serde_json::Value::Null))
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(scalar) => scalar.as_str(),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[(Node, Node)]> {
        match &self.value {
            Value::Map(members) => Some(members),
            _ => None,
        }
    }

    /// The value of `key`, if this is a map that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let Value::Map(members) = &self.value else {
            return None;
        };
        let (_, value) = members
            .iter()
            .find(|(name, _)| name.as_str() == Some(key))?;
        Some(value)
    }

    /// The items of a list. A key with nothing after it counts as an empty list.
    pub fn items(&self, source: &Source) -> Result<&[Node]> {
        match &self.value {
            Value::List(items) => Ok(items),
            _ if self.is_null() => Ok(&[]),
            _ => self.wrong_type(source, "a list"),
        }
    }

    /// The keys and values of a map, sorted by key.
    pub fn members(&self, source: &Source) -> Result<&[(Node, Node)]> {
        match &self.value {
            Value::Map(members) => Ok(members),
            _ => self.wrong_type(source, "a map"),
        }
    }

    fn wrong_type<T>(&self, source: &Source, expected: &str) -> Result<T> {
        let actual = match &self.value {
            Value::Scalar(scalar) => scalar.to_string(),
            Value::List(_) => "list".to_owned(),
            Value::Map(_) => "map".to_owned(),
        };
        let message = format!("invalid type: {actual}, expected {expected}");
        errors::from_serde(source, self.range.clone(), &message).fail()
    }
}

#[cfg(test)]
mod tests {
    use super::{Node, Source, yaml};
    use crate::diagnostic::{Edit, Failure};

    #[derive(Debug, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only its errors are tested")]
    struct Row {
        text: String,
        note: Option<String>,
    }

    fn written<'a>(source: &'a Source, node: &Node) -> &'a str {
        &source.text[node.span(source).range()]
    }

    fn underlined<'a>(source: &'a Source, failure: &Failure) -> &'a str {
        &source.text[failure.0[0].span.as_ref().unwrap().range()]
    }

    #[test]
    fn keys_and_items_know_their_bytes_in_every_style() {
        let text = "é: [one, 'two']\nb:\n  - three # remark\n  - { k: v }\n  - k: 1\n    l: 2\n";
        let source = Source::new("a.yaml", text);
        let root = yaml(&source).unwrap();
        let mut pieces = Vec::new();
        for (key, list) in root.members(&source).unwrap() {
            pieces.push(written(&source, key));
            for item in list.items(&source).unwrap() {
                pieces.push(written(&source, item));
            }
        }
        assert_eq!(
            pieces,
            ["b", "three", "{ k: v", "k: 1\n    l: 2", "é", "one", "two"]
        );
    }

    #[test]
    fn an_empty_file_is_null() {
        for text in ["", "# Nothing yet.\n"] {
            assert!(yaml(&Source::new("a.yaml", text)).unwrap().is_null());
        }
    }

    #[test]
    fn maps_nest_64_deep_and_no_deeper() {
        let nested = |depth| Source::new("a.yaml", "{a: ".repeat(depth) + &"}".repeat(depth));
        assert!(yaml(&nested(64)).is_ok());
        assert!(
            yaml(&nested(65)).unwrap_err().0[0]
                .message
                .contains("Depth")
        );
    }

    #[test]
    fn an_error_points_at_the_value_that_does_not_fit() {
        let source = Source::new("a.yaml", "- text: a\n  note:\n- text: 1.5\n");
        let failure = yaml(&source)
            .unwrap()
            .read::<Vec<Row>>(&source)
            .unwrap_err();
        assert_eq!(underlined(&source, &failure), "1.5");
    }

    #[test]
    fn a_misspelt_key_has_a_fix() {
        let source = Source::new("a.yaml", "text: noet\nnoet: b\n");
        let mut failure = yaml(&source).unwrap().read::<Row>(&source).unwrap_err();
        let fixed = Edit::apply(&source.text, failure.0.remove(0).fix);
        assert_eq!(fixed, "text: noet\nnote: b\n");
    }

    #[test]
    fn a_repeated_key_is_a_syntax_error_at_the_repeat() {
        let source = Source::new("a.yaml", "é: 1\nb: 2\nb: 3\n");
        let failure = yaml(&source).unwrap_err();
        assert_eq!(failure.0[0].span, Some(source.span(11..12)));
    }
}
