//! Writes other revisions into an annotation or an override, and splits one in two.

use std::ops::Range;

use crate::claims::annotation;
use crate::diagnostic::{Edit, Span, Spanned};
use crate::files::{Source, line_end, line_start, paths};
use crate::model::{Axis, AxisSet, Claim, Origin};

/// How a statement is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Annotation {
        arguments_end: usize,
    },
    /// Under a header such as `[[waive]]`.
    TomlTable,
    TomlInline,
    Json,
}

impl Syntax {
    /// `None` for one that can have no revisions of its own, such as a tag.
    pub fn of(claim: &Claim, source: &Source) -> Option<Self> {
        let opening = source.text.get(claim.span.range())?.chars().next()?;
        match (claim.origin, &*paths::extension(&source.path), opening) {
            (Origin::Annotation { arguments_end, .. }, ..) => {
                Some(Self::Annotation { arguments_end })
            }
            (Origin::Override, "toml", '[') => Some(Self::TomlTable),
            (Origin::Override, "toml", '{') => Some(Self::TomlInline),
            (Origin::Override, "json", '{') => Some(Self::Json),
            _ => None,
        }
    }
}

pub struct Rewriter<'a> {
    pub claim: &'a Claim,
    pub source: &'a Source,
    pub syntax: Syntax,
    pub axis: &'a Axis,
}

impl Rewriter<'_> {
    pub fn set_revs(&self, revs: AxisSet) -> Edit {
        let (source, start) = (self.source, self.claim.span.range().start);
        let written = self.claim.target.written_revs.range();
        let old = written.clone().map_or("", |range| &source.text[range]);
        let notation = notation(self.axis, revs, old);
        let setting = annotation::spell_setting("rev", &notation);
        let string = quoted(&notation, old);
        let (range, text) = match (self.syntax, written) {
            (Syntax::Annotation { .. }, Some(range)) => (range, setting["rev=".len()..].to_owned()),
            (_, Some(range)) => (range, string),
            (Syntax::Annotation { arguments_end: at }, None) => (at..at, format!(" {setting}")),
            (Syntax::TomlTable, None) => {
                let end = line_end(&source.text, start);
                (end..end, format!("\nrev = {string}"))
            }
            (Syntax::TomlInline, None) => (start + 1..start + 1, format!(" rev = {string},")),
            (Syntax::Json, None) => (start + 1..start + 1, format!("\"rev\": {string}, ")),
        };
        Edit::new(source.span(range), text)
    }

    /// Whether a copy of it can stand beside it, as it cannot beside a table that is in no list.
    pub fn can_split(&self) -> bool {
        let (before, own) = self.source.text.split_at(self.claim.span.range().start);
        match self.syntax {
            Syntax::Annotation { .. } => true,
            Syntax::TomlTable => own.starts_with("[["),
            Syntax::TomlInline | Syntax::Json => !before.trim_end().ends_with(['=', ':']),
        }
    }

    /// Puts two in its place. Each has some of its ids, and the revisions given or else its present ones.
    pub fn split(&self, halves: [(Vec<&Spanned<String>>, Option<AxisSet>); 2]) -> Edit {
        let range = self.whole_range();
        let [first, second] = halves.map(|(ids, revs)| {
            let mut edits = self.keep_only(&ids);
            edits.extend(revs.map(|revs| self.set_revs(revs)));
            let moved = |Edit { span, text }| {
                let [start, end] =
                    [span.range().start, span.range().end].map(|it| it - range.start);
                Edit::new(Span::new(&span.path, start..end), text)
            };
            let edits = edits.into_iter().map(moved).collect();
            Edit::apply(&self.source.text[range.clone()], edits)
        });
        let text = [first, self.separator(), second].concat();
        Edit::new(self.source.span(range), text)
    }

    /// A table takes in the comment on its last line, and the tables below it, such as `[label.labels]`.
    fn whole_range(&self) -> Range<usize> {
        let (text, Range { start, end }) = (&self.source.text, self.claim.span.range());
        if self.syntax != Syntax::TomlTable {
            return start..end;
        }
        let mut end = line_end(text, end);
        if text[line_start(text, end)..end]
            .trim_start()
            .starts_with('[')
        {
            let is_value =
                |line: &&str| !line.trim().is_empty() && !line.trim_start().starts_with('[');
            let values = text[end..].split('\n').skip(1).take_while(is_value);
            end += values.map(|line| line.len() + 1).sum::<usize>();
        }
        start..end
    }

    fn keep_only(&self, kept: &[&Spanned<String>]) -> Vec<Edit> {
        let text = &self.source.text;
        let all = Vec::from_iter(self.claim.target.ids.iter().filter_map(Spanned::range));
        let kept = Vec::from_iter(kept.iter().filter_map(|id| id.range()));
        let (Some(first), Some(last)) = (all.first(), all.last()) else {
            return Vec::new();
        };
        let list = first.start..last.end;
        let is_on_one_line = !text[list.clone()].contains('\n');
        if is_on_one_line || matches!(self.syntax, Syntax::Annotation { .. } | Syntax::Json) {
            let ids = Vec::from_iter(kept.into_iter().map(|range| &text[range]));
            return vec![Edit::new(self.source.span(list), ids.join(", "))];
        }
        let removed = all.into_iter().filter(|range| !kept.contains(range));
        let removal = |range| Edit::new(self.source.span(with_its_comma_or_line(text, range)), "");
        removed.map(removal).collect()
    }

    /// What goes between the two halves.
    fn separator(&self) -> String {
        let start = self.claim.span.range().start;
        let before = &self.source.text[line_start(&self.source.text, start)..start];
        let indent = &before[..before.len() - before.trim_start().len()];
        match self.syntax {
            Syntax::TomlTable => "\n\n".into(),
            Syntax::TomlInline | Syntax::Json if indent == before => format!(",\n{indent}"),
            Syntax::TomlInline | Syntax::Json => ", ".into(),
            Syntax::Annotation { .. } => {
                let word = before
                    .trim_end()
                    .rsplit([' ', '\t'])
                    .next()
                    .unwrap_or_default();
                // A block comment or a docstring goes on by itself.
                let opens_block = ["/*", "(*", "{-", "<!", "[[", "\"", "'"]
                    .iter()
                    .any(|it| word.contains(it));
                match before
                    .rfind(word)
                    .filter(|_| !opens_block && !word.is_empty())
                {
                    Some(leader) => format!("\n{indent}{}", &before[leader..]),
                    None => format!("\n{indent}"),
                }
            }
        }
    }
}

/// An item of a TOML list, with its whole line if nothing but its comment is on that.
fn with_its_comma_or_line(text: &str, item: Range<usize>) -> Range<usize> {
    let (start, end) = (line_start(text, item.start), line_end(text, item.end));
    let rest = text[item.end..end].trim_start_matches([',', ' ']);
    if text[start..item.start].trim().is_empty() && (rest.is_empty() || rest.starts_with('#')) {
        start..end + 1
    } else {
        item.start..end - rest.len()
    }
}

/// `revs` in place of the value `old`. A range that was open at its end stays so.
pub fn notation(axis: &Axis, revs: AxisSet, old: &str) -> String {
    let spelt = axis.spell(revs);
    if !old.trim_end_matches(['"', '\'', ']', ' ']).ends_with("..") {
        return spelt;
    }
    let last_run = spelt.rfind(',').map_or(0, |comma| comma + 1);
    let end = spelt[last_run..]
        .find("..")
        .map_or(spelt.len(), |it| last_run + it);
    format!("{}..", &spelt[..end])
}

/// A string of TOML or JSON, in the quotes of the value `old`.
pub fn quoted(text: &str, old: &str) -> String {
    if old.contains('\'') && !old.contains('"') && !text.contains('\'') {
        format!("'{text}'")
    } else {
        serde_json::Value::from(text).to_string()
    }
}
