//! Where something stands in a file.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use serde::{Deserialize, Deserializer};

/// A range of bytes in the text of a file, whose path is given from the project root. That text
/// has no BOM, and `\n` for every line ending.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub path: Arc<str>,
    start: u32,
    end: u32,
}

/// Both are counted from 1.
#[derive(Clone, Copy)]
pub struct SheetRow {
    pub sheet: usize,
    pub row: usize,
}

/// A `SheetRow` is kept in a span's start, since a large project has a million spans. A sheet has
/// at most 2²⁰ rows.
const ROW_BITS: usize = 21;

impl Span {
    pub fn new(path: &Arc<str>, range: Range<usize>) -> Self {
        let Range { start, end } = compact(range);
        Self {
            path: path.clone(),
            start,
            end,
        }
    }

    pub fn whole_file(path: &str) -> Self {
        Self::new(&path.into(), 0..usize::MAX)
    }

    /// A row of a workbook. It has no bytes to show, so it counts as the whole file.
    pub fn of_sheet_row(path: &Arc<str>, place: SheetRow) -> Self {
        Self::new(path, place.sheet << ROW_BITS | place.row..usize::MAX)
    }

    pub fn sheet_row(&self) -> Option<SheetRow> {
        let start = self.start as usize;
        (self.is_whole_file() && start > 0).then_some(SheetRow {
            sheet: start >> ROW_BITS,
            row: start % (1 << ROW_BITS),
        })
    }

    pub fn is_whole_file(&self) -> bool {
        self.end == u32::MAX
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The span of a `value` that was read from this span's file. If it was not written anywhere,
    /// this span stands in for it.
    pub fn of<T>(&self, value: &Spanned<T>) -> Self {
        value
            .range()
            .map_or_else(|| self.clone(), |range| Self::new(&self.path, range))
    }
}

/// Input files are far smaller than 4 GiB, and a large project has a million spans.
fn compact(range: Range<usize>) -> Range<u32> {
    let clamp = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
    clamp(range.start)..clamp(range.end)
}

/// A value, with the bytes of its file that it was read from. Only the value is compared.
#[derive(Clone, Debug, Default)]
pub struct Spanned<T> {
    pub value: T,
    /// `None` for a default, and for a value from the command line.
    range: Option<Range<u32>>,
}

impl<T> Spanned<T> {
    pub fn new(value: T, range: Range<usize>) -> Self {
        Self {
            value,
            range: Some(compact(range)),
        }
    }

    pub fn range(&self) -> Option<Range<usize>> {
        self.range
            .as_ref()
            .map(|range| range.start as usize..range.end as usize)
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Spanned<U> {
        Spanned {
            value: change(self.value),
            range: self.range,
        }
    }
}

impl Spanned<()> {
    pub fn place_of<T>(value: Option<&Spanned<T>>) -> Self {
        Self {
            value: (),
            range: value.and_then(|it| it.range.clone()),
        }
    }
}

impl<T> From<T> for Spanned<T> {
    fn from(value: T) -> Self {
        Self { value, range: None }
    }
}

impl From<&str> for Spanned<String> {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl<T> Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Spanned<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Spanned<T> {}

impl<T: Ord> PartialOrd for Spanned<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> Ord for Spanned<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}

impl std::borrow::Borrow<str> for Spanned<String> {
    fn borrow(&self) -> &str {
        &self.value
    }
}

impl<T: fmt::Display> fmt::Display for Spanned<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// Works with the deserializer of `toml` alone, which `files::document` uses for JSON too.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for Spanned<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let parsed = toml::Spanned::<T>::deserialize(deserializer)?;
        let range = parsed.span();
        Ok(Self::new(parsed.into_inner(), range))
    }
}

#[cfg(test)]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Spanned<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        T::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        generator.subschema_for::<T>()
    }
}
