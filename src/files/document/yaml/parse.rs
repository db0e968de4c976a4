//! Builds the tree of a YAML file from serde-saphyr's values and locations.

use std::ops::Range;
use std::{fmt, panic, thread};

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};

use super::{Node, Value};
use crate::diagnostic::Result;
use crate::files::document::errors;
use crate::files::{Source, unreadable};

/// serde-saphyr recurses through large frames for each `Spanned`. In a debug build, a file at its
/// limit of 64 levels overflows the usual 2 MiB of a thread.
const STACK_BYTES: usize = 16 << 20;

/// Nearly every file is this shallow, and takes less time to parse than a thread takes to start.
const USUAL_DEPTH: usize = 8;
const MAX_DEPTH: usize = 64;

pub fn yaml(source: &Source) -> Result<Node> {
    parse(source, USUAL_DEPTH).or_else(|_| parse_on_large_stack(source))
}

fn parse_on_large_stack(source: &Source) -> Result<Node> {
    thread::scope(|scope| {
        let parser = thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, || parse(source, MAX_DEPTH))
            .map_err(|error| unreadable(&source.path, &error))?;
        parser
            .join()
            .unwrap_or_else(|cause| panic::resume_unwind(cause))
    })
}

/// The parser's own budget bounds nesting and the expansion of aliases.
fn parse(source: &Source, max_depth: usize) -> Result<Node> {
    let options = serde_saphyr::options! {
        strict_booleans: true,
        with_snippet: false,
        budget: serde_saphyr::budget! { max_depth: max_depth },
    };
    serde_saphyr::from_str_with_options(&source.text, options).map_err(|error| {
        let range = match error.location() {
            Some(location) => error_range(source, location),
            None => 0..0,
        };
        errors::syntax(source, range, "YAML", &error.to_string()).into()
    })
}

fn byte_range(location: Location) -> Option<Range<usize>> {
    let start = location.span().byte_offset()? as usize;
    Some(start..start + location.span().byte_len()? as usize)
}

/// Some errors have a position in characters only.
fn error_range(source: &Source, location: Location) -> Range<usize> {
    if let Some(range) = byte_range(location) {
        return range;
    }
    let mut offsets = source.text.char_indices().map(|(offset, _)| offset);
    let start = offsets.nth(location.span().offset() as usize);
    let start = start.unwrap_or(source.text.len());
    start..start
}

impl Node {
    fn new(value: Value, location: Location) -> Self {
        let mut range = byte_range(location).unwrap_or_default();
        // The location of a list or a map is only its opening, so it is extended over the contents.
        let contents_end = match &value {
            Value::Scalar(_) => None,
            Value::List(items) => items.iter().map(|item| item.range.end).max(),
            Value::Map(members) => members.iter().map(|(_, value)| value.range.end).max(),
        };
        range.end = range.end.max(contents_end.unwrap_or_default());
        Self { value, range }
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let spanned = Spanned::<Value>::deserialize(deserializer)?;
        Ok(Self::new(spanned.value, spanned.referenced))
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Scalar(serde_json::Value::Null))
    }

    fn visit_none<E>(self) -> Result<Value, E> {
        Ok(Value::Scalar(serde_json::Value::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(Value::Scalar(flag.into()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Scalar(number.into()))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Scalar(number.into()))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Scalar(number.into()))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(Value::Scalar(text.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element()? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<Spanned<String>, Node>()? {
            let key = Node::new(Value::Scalar(key.value.into()), key.referenced);
            members.push((key, value));
        }
        members.sort_by(|(a, _), (b, _)| a.as_str().cmp(&b.as_str()));
        Ok(Value::Map(members))
    }
}
