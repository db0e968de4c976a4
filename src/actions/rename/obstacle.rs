//! What can keep an id from being renamed, and what the user can do about it.

use super::Names;
use crate::diagnostic::{Code, Diagnostic, Span};

pub enum Obstacle {
    Uneditable,
    InFileName,
    InTestName,
    InRange,
    /// A glob or a selection has one of the two ids, and not the other.
    SelectsOnlyOld,
    SelectsOnlyNew,
    /// It is either the user's own edit, or what is left of a requirement that had the new id.
    HasNewAlready,
    /// An id that is ambiguous now would come to mean this other requirement.
    WouldNameOther(String),
    /// The bare id of this other requirement would no longer be its alone.
    WouldBeAmbiguous(String),
    /// In a table whose columns are syntax.
    NoRoom,
    Misread,
}

impl Obstacle {
    pub fn diagnostic(&self, span: &Span, names: &Names) -> Diagnostic {
        let (old, new, bare) = (&names.old, &names.new, names.new_bare());
        let then_finish =
            |step: &str| format!("{step}, and run this command again with `--finish`");
        let (message, help) = match self {
            Self::Uneditable => (
                format!("`{old}` cannot be changed here"),
                then_finish(&format!("write `{bare}` here yourself")),
            ),
            Self::InFileName => (
                format!("`{old}` is the name of this file"),
                then_finish(&format!("name the file after `{bare}`")),
            ),
            Self::InTestName => (
                format!("`{old}` is in the name of a test"),
                then_finish(&format!("put `{bare}` in that name")),
            ),
            Self::InRange => (
                format!("this tag has `{old}` in a range, or writes other ids short after it"),
                "write each of its ids in full".into(),
            ),
            Self::SelectsOnlyOld => (
                format!("this selects `{old}`, and would not select `{new}`"),
                format!("name `{old}` in full, beside the glob or in its place"),
            ),
            Self::SelectsOnlyNew => (
                format!("this does not select `{old}`, but would select `{new}`"),
                "narrow it, or choose another id".into(),
            ),
            Self::HasNewAlready => (
                format!("this has `{new}` already, and would come to count for what is now `{old}`"),
                "remove it if it is left from another requirement; if it is your own part of this rename, pass `--finish`".into(),
            ),
            Self::WouldNameOther(other) => (
                format!("this is ambiguous now, and would come to mean `{other}`"),
                "write the id that is meant, with its prefix".into(),
            ),
            Self::WouldBeAmbiguous(other) => (
                format!("this means `{other}`, and would no longer"),
                format!("write `{other}` in full here, or choose another id"),
            ),
Self::NoRoom => (format!("`{bare}` does not fit in this column"), "widen the column".into()),
            Self::Misread => (
                format!("with `{new}`, this would be read differently"),
                "choose an id that is shaped like the others in its file".into(),
            ),
        };
        Diagnostic::error(Code::NotRenamed, message, help).at(span)
    }
}
