//! The `[[tag]]` table. The doc comments become the descriptions in the config's JSON Schema.

use serde::Deserialize;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::{List, Verb};

/// One way in which the project's files name requirements. It has a `marker` or an `in`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Tag"))]
#[serde(default, deny_unknown_fields)]
pub struct TagEntry {
    /// Ids follow this text in a comment, docstring, attribute or call.
    pub marker: Option<String>,
    /// Any id in this place counts.
    #[serde(rename = "in")]
    pub place: Option<TagPlace>,
    pub verb: TagVerb,
    /// Globs of the files that have such tags. Default: all but documents.
    pub paths: Option<List>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TagPlace {
    /// The name or title of a test, or of its class or suite.
    Name,
    /// The comments above a test and inside it.
    Comment,
}

/// What a tag says of its requirements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum TagVerb {
    #[default]
    Covers,
    Implements,
    Documents,
    Demonstrates,
}

impl TagVerb {
    /// `None` for `covers`.
    pub fn link(self) -> Option<Verb> {
        match self {
            Self::Covers => None,
            Self::Implements => Some(Verb::Implements),
            Self::Documents => Some(Verb::Documents),
            Self::Demonstrates => Some(Verb::Demonstrates),
        }
    }
}

impl TagEntry {
    /// The error, with no span, if its keys do not make sense together.
    pub(super) fn fault(&self) -> Option<Diagnostic> {
        let (message, help) = match (&self.marker, self.place) {
            (None, None) => (
                "this [[tag]] does not say where its ids stand",
                "add a `marker`, or `in = \"name\"`",
            ),
            (Some(_), Some(_)) => (
                "this [[tag]] has both `marker` and `in`",
                "give each a [[tag]] of its own",
            ),
            (Some(marker), None)
                if marker.trim_matches([' ', '*']).is_empty() || marker.contains('\n') =>
            {
                (
                    "this marker is empty, or has several lines",
                    "write the text that stands before the ids",
                )
            }
            _ => return None,
        };
        Some(Diagnostic::error(Code::InvalidValue, message, help))
    }
}

impl crate::model::ListItem for TagEntry {
    const EXPECTED: &str = "a table, or a list of them";
}
