//! Bullet, enumerated, definition and field lists.

use super::blocks::Reader;
use crate::files::markup::directives::Field;
use crate::files::markup::line::{Line, dedent, indented, leading};

#[derive(Clone, Copy)]
enum Marker {
    Bullet,
    Number(u64),
    /// `#`, a letter or a Roman numeral. Such items are counted.
    Counted,
}

impl Reader<'_, '_> {
    pub fn list(&mut self, lines: &[Line]) -> Option<usize> {
        let depth = self.sink.nesting.list_depth;
        let (mut taken, mut number) = (0, None::<u64>);
        while let Some(marker) = item_marker(&lines[taken..]) {
            number = match marker {
                Marker::Bullet => None,
                Marker::Number(number) => Some(number),
                Marker::Counted => Some(number.unwrap_or(0).saturating_add(1)),
            };
            let item = item_lines(&lines[taken..]);
            self.sink.start_item(depth + 1, number);
            self.read_blocks(&item);
            self.sink.continue_at(depth);
            taken += item.len();
            taken += leading(&lines[taken..], |line| line.is_blank()).len();
        }
        (taken > 0).then_some(taken)
    }

    pub fn definition(&mut self, lines: &[Line]) -> Option<usize> {
        lines
            .get(1)
            .filter(|next| !next.is_blank() && next.indent > 0)?;
        if lines[0].text.ends_with("::") {
            return None;
        }
        let depth = self.sink.nesting.list_depth;
        // A term that opens an item is most often text whose next line is indented too far.
        if !self.sink.nesting.opens_item {
            self.sink.start_item(depth + 1, None);
        }
        let term_depth = self.sink.nesting.list_depth;
        self.sink.paragraph(&lines[..1]);
        let definition = indented(&lines[1..], 0);
        self.sink.continue_at(term_depth + 1);
        self.read_indented(definition);
        self.sink.continue_at(depth);
        Some(1 + definition.len())
    }

    /// The name and the first paragraph of the value make one paragraph.
    pub fn field(&mut self, lines: &[Line]) -> Option<usize> {
        let Field { name, value } = Field::parse(lines)?;
        let blank = leading(&value, |line| line.is_blank()).len();
        let text = leading(&value[blank..], |line| {
            !line.is_blank() && !line.text.starts_with(".. ")
        });
        self.sink.label(name);
        self.sink.paragraph(text);
        self.read_indented(&value[blank + text.len()..]);
        Some(value.len())
    }
}

/// The lines of the item that `lines` open with, without its marker.
pub fn item_lines<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let (marker, text) = lines[0].split_word();
    let is_aligned_by_spaces = lines[0].text[marker.end() - lines[0].start..].starts_with(' ');
    let width = if is_aligned_by_spaces {
        text.start - marker.start
    } else {
        usize::MAX
    };
    let mut item = vec![text];
    item.extend(dedent(indented(&lines[1..], 0), width));
    item
}

/// An enumerator counts only if the next line fits, so that `A. Einstein was` can open a paragraph.
fn item_marker(lines: &[Line]) -> Option<Marker> {
    let found = marker(lines.first()?)?;
    let fits = |next: &Line| next.is_blank() || next.indent > 0 || marker(next).is_some();
    (matches!(found, Marker::Bullet) || lines.get(1).is_none_or(fits)).then_some(found)
}

pub fn is_bullet(line: &Line) -> bool {
    matches!(marker(line), Some(Marker::Bullet))
}

fn marker(line: &Line) -> Option<Marker> {
    if line.indent > 0 {
        return None;
    }
    let word = line.split_word().0.text;
    if matches!(word, "*" | "+" | "-" | "•" | "‣" | "⁃") {
        return Some(Marker::Bullet);
    }
    let label = match word.strip_prefix('(') {
        Some(rest) => rest.strip_suffix(')')?,
        None => word.strip_suffix(['.', ')'])?,
    };
    let is_made_of = |set: &str| !label.is_empty() && label.chars().all(|c| set.contains(c));
    if is_made_of("0123456789") {
        return label.parse().ok().map(Marker::Number);
    }
    let is_letter = matches!(label.as_bytes(), [b'#' | b'a'..=b'z' | b'A'..=b'Z']);
    (is_letter || is_made_of("ivx") || is_made_of("IVX")).then_some(Marker::Counted)
}
