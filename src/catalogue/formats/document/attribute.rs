//! The attributes of a requirement in prose, such as "**Priority:** high".

use crate::catalogue::columns::{Field, is_reference_header, is_usual_header, normalize};
use crate::catalogue::hints;
use crate::config::Columns;

/// A longer run of words before a colon is part of a sentence.
const LONGEST_NAME: usize = 40;

/// They describe the work on a requirement, and not what it asks. So they become labels, and a
/// change to one is no rewording. Any attribute that is not known stays in the text.
const LABELS: [&str; 20] = [
    "status",
    "priority",
    "level",
    "moscow",
    "type",
    "category",
    "domain",
    "tags",
    "owner",
    "author",
    "version",
    "created",
    "updated",
    "last updated",
    "needs",
    "depends",
    "depends on",
    "dependencies",
    "verification",
    "verification method",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Attribute {
    Id,
    Title,
    /// Its name adds nothing to its value, as "Description" does not.
    Text,
    Label,
}

impl Attribute {
    pub fn named(name: &str, config: &Columns) -> Option<Self> {
        if name.len() > LONGEST_NAME {
            return None;
        }
        let words = normalize(name);
        // `REQ_UNIQUE_ID` is itself an id.
        let is_named_id =
            words.ends_with(" id") && name.contains(' ') && hints::names_requirements(&words);
        if is_reference_header(name, config) || LABELS.contains(&&*words) {
            Some(Self::Label)
        } else if is_usual_header(name, Field::Id) || words == "uid" || is_named_id {
            Some(Self::Id)
        } else if matches!(&*words, "title" | "name") {
            Some(Self::Title)
        } else {
            is_usual_header(name, Field::Text).then_some(Self::Text)
        }
    }

    /// The kind and the name of the attribute that opens `text`, and the offset of its value.
    pub fn opening<'a>(text: &'a str, config: &Columns) -> Option<(Self, &'a str, usize)> {
        let mut opening = text.char_indices().take(LONGEST_NAME);
        let (colon, mark) = opening.find(|(_, c)| matches!(c, ':' | '：'))?;
        let name = text[..colon].trim();
        let value = text[colon + mark.len_utf8()..].trim_start();
        Some((Self::named(name, config)?, name, text.len() - value.len()))
    }
}

/// Whether the header of a table says no more than that attributes follow.
pub fn is_bare_header(cells: &[&str]) -> bool {
    let first = normalize(cells.first().unwrap_or(&""));
    cells.len() == 2
        && matches!(
            &*first,
            "" | "attribute" | "field" | "property" | "item" | "key"
        )
}
