//! Forgiving types for the files that people write: a list may be given as its only item, and a
//! name as a number or a date.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::Spanned;

/// A string, which may also be written as a whole number or a TOML date.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Text"))]
pub struct Scalar(#[cfg_attr(test, schemars(extend("type" = ["string", "integer"])))] pub String);

impl Deref for Scalar {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ScalarVisitor).map(Self)
    }
}

/// It refuses floats, since `1.10` would be read as `1.1`.
struct ScalarVisitor;

impl<'de> Visitor<'de> for ScalarVisitor {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a string in quotes")
    }

    fn visit_str<E>(self, value: &str) -> Result<String, E> {
        Ok(value.to_owned())
    }

    fn visit_i64<E>(self, value: i64) -> Result<String, E> {
        Ok(value.to_string())
    }

    fn visit_u64<E>(self, value: u64) -> Result<String, E> {
        Ok(value.to_string())
    }

    /// serde has no type for dates, so `toml` passes one as a map.
    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<String, A::Error> {
        match toml::value::Datetime::deserialize(MapAccessDeserializer::new(map)) {
            Ok(date) => Ok(date.to_string()),
            Err(_) => Err(de::Error::invalid_type(de::Unexpected::Map, &self)),
        }
    }
}

/// A list of tables, which may also be written as its only item.
#[derive(Clone, Debug, PartialEq)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Deref for OneOrMany<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let visitor = WrittenVisitor::new("a table, or a list of them");
        Ok(Self(match deserializer.deserialize_any(visitor)? {
            Written::One(item) => vec![item],
            Written::Many(items) => items,
        }))
    }
}

/// A list of strings, which may also be written as its only item. Each item has its own span.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(inline, with = "OneOrMany<Scalar>", description = "")
)]
pub struct List(pub Vec<Spanned<String>>);

impl List {
    pub fn strs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|text| text.as_str())
    }

    pub fn strings(&self) -> Vec<String> {
        self.strs().map(str::to_owned).collect()
    }

    /// The items with commas between them, as `Axis::parse` reads them.
    pub fn joined(&self) -> String {
        self.strings().join(",")
    }
}

impl Deref for List {
    type Target = [Spanned<String>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<S: Into<String>> FromIterator<S> for List {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        let items = items.into_iter().map(|item| Spanned::from(item.into()));
        Self(items.collect())
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let items: Vec<Spanned<Scalar>> = spanned_items(deserializer)?;
        let strings = items.into_iter().map(|item| item.map(|scalar| scalar.0));
        Ok(Self(strings.collect()))
    }
}

/// The two ways to write a list: as one `Lone` value, or as a list of `Item`s.
enum Written<Lone, Item> {
    One(Lone),
    Many(Vec<Item>),
}

/// What an error says that a list of these should be.
pub trait ListItem {
    const EXPECTED: &str;
}

impl ListItem for Scalar {
    const EXPECTED: &str = "a string in quotes, or a list of them";
}

impl<'de, T: Deserialize<'de> + ListItem> Deserialize<'de> for Written<T, Spanned<T>> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenVisitor::new(T::EXPECTED))
    }
}

/// Reads one value or a list of them, each with its span.
pub fn spanned_items<'de, D: Deserializer<'de>, T: Deserialize<'de> + ListItem>(
    deserializer: D,
) -> Result<Vec<Spanned<T>>, D::Error> {
    // A visitor is not told the span of a lone item, so the span of the whole value is read.
    let written = Spanned::<Written<T, Spanned<T>>>::deserialize(deserializer)?;
    let range = written.range().unwrap_or_default();
    Ok(match written.value {
        Written::One(item) => vec![Spanned::new(item, range)],
        Written::Many(items) => items,
    })
}

/// Written by hand, because an untagged enum would lose the message and span of an item's error.
struct WrittenVisitor<Lone, Item> {
    expected: &'static str,
    output: PhantomData<Written<Lone, Item>>,
}

impl<Lone, Item> WrittenVisitor<Lone, Item> {
    fn new(expected: &'static str) -> Self {
        Self {
            expected,
            output: PhantomData,
        }
    }
}

impl<'de, Lone: Deserialize<'de>, Item: Deserialize<'de>> Visitor<'de>
    for WrittenVisitor<Lone, Item>
{
    type Value = Written<Lone, Item>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, value: &str) -> Result<Self::Value, E> {
        Lone::deserialize(value.into_deserializer()).map(Written::One)
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Self::Value, E> {
        Lone::deserialize(value.into_deserializer()).map(Written::One)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Self::Value, E> {
        Lone::deserialize(value.into_deserializer()).map(Written::One)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        Lone::deserialize(MapAccessDeserializer::new(map)).map(Written::One)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Written::Many)
    }
}

#[cfg(test)]
impl<T: schemars::JsonSchema> schemars::JsonSchema for OneOrMany<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("OneOrMany{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let item = generator.subschema_for::<T>();
        schemars::json_schema!({ "anyOf": [item, { "type": "array", "items": item }] })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;
    use std::ops::Range;

    use super::List;

    fn items(text: &str) -> Result<Vec<(String, Range<usize>)>, toml::de::Error> {
        let lists: BTreeMap<String, List> = toml::from_str(text)?;
        let items = lists["a"].iter();
        Ok(items
            .map(|item| (item.to_string(), item.range().unwrap()))
            .collect())
    }

    #[test]
    fn each_item_is_a_string_with_its_own_span() {
        assert_eq!(items("a = 'x'").unwrap(), [("x".into(), 4..7)]);
        assert_eq!(items("a = 7").unwrap(), [("7".into(), 4..5)]);
        assert_eq!(
            items("a = [2025-06-18, 'y']").unwrap(),
            [("2025-06-18".into(), 5..15), ("y".into(), 17..20)]
        );
    }

    #[test]
    fn a_float_is_refused() {
        assert_eq!(items("a = ['x', 1.10]").unwrap_err().span(), Some(10..14));
    }
}
