//! A row with one filled cell, which may be the title of the rows below or a requirement's id.

use rustc_hash::FxHashSet;

use super::row::Row;
use crate::catalogue::columns::Field;
use crate::catalogue::shape::{could_be_id, family, is_coded, leading_word};
use crate::model::Level;

#[derive(Clone, Copy)]
pub enum LoneCell<'a> {
    /// It names the area of the rows below.
    Title(&'a str),
    /// An id like the table's others, and then words, as in "FR-5 Locking". That is a requirement,
    /// unless others are numbered below it.
    TitledId { id: &'a str, whole: &'a str },
    /// An id like the table's others, in another column than theirs.
    StrayId,
}

/// What the ids of a table look like, as far as its rows have been seen.
pub struct IdStyle {
    /// Most have a usual shape, so a cell that has none is not an id.
    are_shaped: bool,
    families: FxHashSet<String>,
    has_lower_case: bool,
}

impl IdStyle {
    pub fn new(are_shaped: bool) -> Self {
        Self {
            are_shaped,
            families: FxHashSet::default(),
            has_lower_case: false,
        }
    }

    /// A row with one filled cell teaches nothing, since it is what has to be judged.
    pub fn learn(&mut self, row: Row) {
        let Some(id) = row.id().filter(|_| row.only_text().is_none()) else {
            return;
        };
        self.has_lower_case |= id.starts_with(char::is_lowercase);
        if !self.has_family_of(id) && id.starts_with(char::is_alphabetic) && could_be_id(id) {
            self.families.insert(family(id).to_owned());
        }
    }

    fn has_family_of(&self, id: &str) -> bool {
        self.families.contains(family(id))
    }

    /// `None` for a row that is read as any other is.
    pub fn judge<'a>(&self, row: Row<'a>) -> Option<LoneCell<'a>> {
        let text = row.only_text()?;
        if Level::has_keyword(text) {
            return None;
        }
        let Some(id) = row.id() else {
            return self.judge_outside_ids(text, row);
        };
        let opening = leading_word(id);
        if opening != id && is_coded(opening) && self.has_family_of(opening) {
            // A word in lower case, as in "FR-100 series", would be taken for a part of the id.
            if id[opening.len()..]
                .trim_start()
                .starts_with(char::is_lowercase)
            {
                return Some(LoneCell::Title(text));
            }
            return Some(LoneCell::TitledId {
                id: opening,
                whole: text,
            });
        }
        if could_be_id(id) && self.has_family_of(id) {
            return (id != text && text.contains(' '))
                .then_some(LoneCell::TitledId { id, whole: text });
        }
        // A title of one word opens with a capital, so among ids in lower case this is one more.
        if self.has_lower_case && text.starts_with(char::is_lowercase) && !text.contains(' ') {
            return None;
        }
        let is_word = self.are_shaped && text.chars().all(char::is_alphabetic);
        let is_phrase = text.contains(' ') || is_word;
        (is_phrase && row.width() > 1).then_some(LoneCell::Title(text))
    }

    fn judge_outside_ids<'a>(&self, text: &'a str, row: Row) -> Option<LoneCell<'a>> {
        if is_coded(text) && self.has_family_of(text) {
            return Some(LoneCell::StrayId);
        }
        // A text that opens in lower case carries on the row above.
        let is_continuation =
            row.text(Field::Text).is_some() && text.starts_with(char::is_lowercase);
        (!is_continuation).then_some(LoneCell::Title(text))
    }
}
