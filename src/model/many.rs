//! Forgiving values for the files that people type: one value for a list, a number or date for a name.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use crate::diagnostic::Spanned;

/// A list, which may also be written as its only item.
#[derive(Clone, Debug, PartialEq)]
pub struct OneOrMany<T>(pub Vec<T>);

/// A list of strings, which may also be written as its only item. Each knows where it was written.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(
    test,
    derive(schemars::JsonSchema),
    schemars(inline, with = "OneOrMany<Scalar>", description = "")
)]
pub struct List(pub Vec<Spanned<String>>);

impl Deref for List {
    type Target = [Spanned<String>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let written = Spanned::<WrittenList>::deserialize(deserializer)?;
        let range = written.range().unwrap_or_default();
        Ok(Self(match written.value {
            WrittenList::Only(item) => vec![Spanned::new(item.0, range)],
            WrittenList::Items(items) => items
                .into_iter()
                .map(|item| item.map(|text| text.0))
                .collect(),
        }))
    }
}

/// A lone item has the span of the whole value, so it is told from a list until that is known.
enum WrittenList {
    Only(Scalar),
    Items(Vec<Spanned<Scalar>>),
}

impl<'de> Deserialize<'de> for WrittenList {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ListVisitor;
        impl<'de> Visitor<'de> for ListVisitor {
            type Value = WrittenList;
            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string in quotes, or a list of them")
            }
            fn visit_str<E>(self, value: &str) -> Result<WrittenList, E> {
                Ok(WrittenList::Only(Scalar(value.to_owned())))
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<WrittenList, E> {
                self.visit_str(&value.to_string())
            }
            fn visit_u64<E: de::Error>(self, value: u64) -> Result<WrittenList, E> {
                self.visit_str(&value.to_string())
            }
            fn visit_map<A: MapAccess<'de>>(self, date: A) -> Result<WrittenList, A::Error> {
                Scalar::deserialize(MapAccessDeserializer::new(date)).map(WrittenList::Only)
            }
            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<WrittenList, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items)).map(WrittenList::Items)
            }
        }
        deserializer.deserialize_any(ListVisitor)
    }
}

/// A string, which may also be written as a whole number or a TOML date.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Text"))]
pub struct Scalar(#[cfg_attr(test, schemars(extend("type" = ["string", "integer"])))] pub String);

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

impl Deref for Scalar {
    type Target = str;
    fn deref(&self) -> &str {
        &self.0
    }
}

impl List {
    pub fn strs(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|text| text.as_str())
    }

    pub fn strings(&self) -> Vec<String> {
        self.strs().map(str::to_owned).collect()
    }

    /// The items in the notation that an axis reads.
    pub fn joined(&self) -> String {
        self.strings().join(",")
    }
}

impl<S: Into<String>> FromIterator<S> for List {
    fn from_iter<I: IntoIterator<Item = S>>(items: I) -> Self {
        Self(
            items
                .into_iter()
                .map(|item| Spanned::from(item.into()))
                .collect(),
        )
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ItemOrList<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for ItemOrList<T> {
            type Value = Vec<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a string in quotes, a table, or a list of them")
            }
            fn visit_str<E: de::Error>(self, value: &str) -> Result<Vec<T>, E> {
                Ok(vec![T::deserialize(value.into_deserializer())?])
            }
            fn visit_i64<E: de::Error>(self, value: i64) -> Result<Vec<T>, E> {
                self.visit_str(&value.to_string())
            }
            fn visit_u64<E: de::Error>(self, value: u64) -> Result<Vec<T>, E> {
                self.visit_str(&value.to_string())
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                Ok(vec![T::deserialize(MapAccessDeserializer::new(map))?])
            }
            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(items))
            }
        }

        deserializer
            .deserialize_any(ItemOrList(PhantomData))
            .map(Self)
    }
}

impl<'de> Deserialize<'de> for Scalar {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ScalarVisitor;

        // Floats are refused, since `1.10` would be read as `1.1`.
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
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<String, A::Error> {
                toml::value::Datetime::deserialize(MapAccessDeserializer::new(map))
                    .map(|date| date.to_string())
                    .map_err(|_| de::Error::invalid_type(de::Unexpected::Map, &self))
            }
        }

        deserializer.deserialize_any(ScalarVisitor).map(Self)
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
