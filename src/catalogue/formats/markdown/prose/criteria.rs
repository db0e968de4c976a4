//! Kiro's acceptance criteria: the items under "Requirement 3" are 3.1, 3.2 and so on.

use crate::files::Source;
use crate::files::markdown::{Inline, Nesting};
use crate::model::Level;

pub struct Criteria {
    /// The number and the level of the heading.
    pub parent: String,
    pub level: usize,
    /// The heading's own definition, which the criteria replace.
    pub own: Option<usize>,
    /// The last number that was given out, and the last that was written.
    last: u64,
    last_written: Option<u64>,
    /// The words above the list call it criteria, so that its items need no numbers.
    is_announced: bool,
    /// The list is one of notes, or a second one that opens with no rule.
    is_aside: bool,
}

impl Criteria {
    pub fn new(parent: &str, level: usize, own: Option<usize>) -> Self {
        Self {
            parent: parent.into(),
            level,
            own,
            last: 0,
            last_written: None,
            is_announced: false,
            is_aside: false,
        }
    }

    /// Takes note of a heading or a paragraph that a list may follow.
    pub fn lead_in(&mut self, text: &str) {
        let text = text.to_lowercase();
        self.is_announced = text.contains("criteria");
        self.is_aside = !self.is_announced && text.starts_with("note");
    }

    /// The id of a paragraph that is a criterion, and the length of any number that its text opens with.
    pub fn id_of(
        &mut self,
        nesting: Nesting,
        inline: &Inline,
        source: &Source,
    ) -> Option<(String, usize)> {
        let (first, _) = inline.text.split_once(' ').unwrap_or_default();
        let opens_with_id =
            first.contains(|c: char| c.is_ascii_digit()) && first.contains(['-', '.', ':']);
        let dotted = first
            .trim_end_matches(['.', ':'])
            .strip_prefix(&self.parent)
            .and_then(|it| it.strip_prefix('.'));
        let (number, skipped) = match (
            dotted.and_then(|number| number.parse().ok()),
            nesting.number,
        ) {
            (Some(number), _)
                if !inline.text[first.len() + 1..].starts_with(char::is_lowercase) =>
            {
                (number, first.len() + 1)
            }
            _ if nesting.list_depth == 0 => {
                self.lead_in(&inline.text);
                return None;
            }
            _ if nesting.list_depth > 1 || !nesting.opens_item => return None,
            (_, Some(shown)) => {
                let is_rule = Level::strongest(&inline.text).is_some();
                self.is_aside |= shown == 1 && self.last > 0 && !is_rule && !self.is_announced;
                if self.is_aside && !is_rule {
                    return None;
                }
                // A deleted criterion leaves a hole, and covers name the number that is written. Only where every
                // item is "1." does the position count.
                let written = written_number(&source.text[..inline.range.start]);
                let repeats = std::mem::replace(&mut self.last_written, written) == written;
                (written.filter(|_| !repeats).unwrap_or(shown), 0)
            }
            (_, None) if self.is_announced && !opens_with_id => (self.last.saturating_add(1), 0),
            (_, None) => return None,
        };
        self.last = number;
        Some((format!("{}.{number}", self.parent), skipped))
    }
}

/// The number of the item whose text starts where `before` ends.
fn written_number(before: &str) -> Option<u64> {
    let line = before
        .rsplit('\n')
        .next()?
        .trim_start_matches([' ', '\t', '>']);
    line.split(['.', ')']).next()?.parse().ok()
}
