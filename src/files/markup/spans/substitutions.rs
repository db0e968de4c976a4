//! Text that a document defines once and uses by name: an attribute in AsciiDoc, and a
//! substitution in reStructuredText.

use rustc_hash::FxHashMap;

use super::text::Scanner;
use super::{Span, Style};

const LONGEST_NAME: usize = 64;
/// Definitions can be made of each other, and would grow without bound. A longer one is not used.
const LONGEST_TEXT: usize = 500;

#[derive(Default)]
pub struct Substitutions(FxHashMap<String, String>);

impl Substitutions {
    pub fn define(&mut self, name: &str, text: String) {
        match text.len() <= LONGEST_TEXT {
            true => self.0.insert(name.to_lowercase(), text),
            false => self.0.remove(&name.to_lowercase()),
        };
    }

    /// `path`, with the text of the name that it opens with, as `{parts}/a.adoc` does.
    pub fn in_path(&self, path: &str) -> String {
        let opening = path.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let filled =
            opening.and_then(|(name, rest)| Some(self.0.get(&name.to_lowercase())?.clone() + rest));
        filled.unwrap_or_else(|| path.to_owned())
    }

    /// A name that has no definition stays as it is written.
    pub(super) fn span_at(
        &self,
        scanner: &Scanner,
        at: usize,
        [open, close]: [char; 2],
    ) -> Option<Span> {
        let rest = scanner.text[at..].strip_prefix(open)?;
        let (length, _) = rest
            .char_indices()
            .take(LONGEST_NAME)
            .find(|(_, c)| *c == close)?;
        let text = self.0.get(&rest[..length].to_lowercase())?;
        let end = at + length + 2;
        Some(Span::new(Style::Replaced(text.clone()), at..end, end))
    }
}
