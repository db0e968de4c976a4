//! In reStructuredText the columns of a table and the underline of a title are syntax, so an id of
//! another length needs more edits than its own.

use std::sync::LazyLock;

use regex::Regex;

use crate::diagnostic::{Edit, Span};
use crate::files::{Source, line_end, line_start};

/// The padding at the end of a cell in a grid table.
static GRID_PADDING: LazyLock<Regex> = lazy_regex!(r"( *)\|");
static SIMPLE_BORDER: LazyLock<Regex> = lazy_regex!(r"(?m)^ *=+( +=+)+$");

/// The edits that keep the layout after `edits`. The error is a cell that has no room.
pub fn keep_aligned(source: &Source, edits: &[Edit]) -> Result<Vec<Edit>, Span> {
    let text = &source.text;
    let mut growths: Vec<(Stretch, isize)> = Vec::new();
    for edit in edits {
        let range = edit.span.range();
        let growth =
            edit.text.chars().count() as isize - text[range.clone()].chars().count() as isize;
        for stretch in stretches(text, range.end) {
            match growths.iter_mut().find(|(known, _)| *known == stretch) {
                Some((_, sum)) => *sum += growth,
                None => growths.push((stretch, growth)),
            }
        }
    }
    let edit = |(Stretch { start, end, filler }, growth): (Stretch, isize)| {
        // Padding gives way to the id, and an underline grows with it.
        let change = if filler == ' ' { -growth } else { growth };
        let length = (end - start)
            .checked_add_signed(change)
            .ok_or(source.span(start..end))?;
        Ok(Edit::new(
            source.span(start..end),
            filler.to_string().repeat(length),
        ))
    };
    growths.into_iter().map(edit).collect()
}

/// A run of one character, whose length depends on that of an id.
#[derive(PartialEq)]
struct Stretch {
    start: usize,
    end: usize,
    filler: char,
}

/// Those of an id that ends at `offset`.
fn stretches(text: &str, offset: usize) -> Vec<Stretch> {
    let (start, end) = (line_start(text, offset), line_end(text, offset));
    let padding = |pattern: &Regex| {
        let spaces = pattern.captures(&text[offset..end])?.get(1)?;
        Some(Stretch {
            start: offset + spaces.start(),
            end: offset + spaces.end(),
            filler: ' ',
        })
    };
    if text[start..end].trim_start().starts_with('|') {
        return Vec::from_iter(padding(&GRID_PADDING));
    }
    if let Some(underline) = rule_at(text, end + 1) {
        let overline = start
            .checked_sub(1)
            .and_then(|it| rule_at(text, line_start(text, it)));
        return [underline].into_iter().chain(overline).collect();
    }
    Vec::from_iter(next_simple_column(text, start, offset))
}

/// The spaces before the next column of a simple table, as the border above it has that.
fn next_simple_column(text: &str, line: usize, offset: usize) -> Option<Stretch> {
    let border = SIMPLE_BORDER.find_iter(&text[..line]).last()?.as_str();
    let column = text[line..offset].chars().count();
    let next = column + border.get(column..)?.find(" =")? + 1;
    let (length, _) = text[line..line_end(text, line)].char_indices().nth(next)?;
    let cell = &text[line..line + length];
    // One space has to stay.
    let start = line + cell.trim_end().len() + 1;
    cell.ends_with(' ').then_some(Stretch {
        start,
        end: line + length,
        filler: ' ',
    })
}

/// The line at `start`, if it is one mark of punctuation over and over.
fn rule_at(text: &str, start: usize) -> Option<Stretch> {
    let line = text.get(start..)?.lines().next()?;
    let filler = line.chars().next().filter(char::is_ascii_punctuation)?;
    (line.len() > 2 && line.chars().all(|c| c == filler)).then(|| Stretch {
        start,
        end: start + line.len(),
        filler,
    })
}

#[cfg(test)]
mod tests {
    use super::{Edit, Source, keep_aligned};

    fn renamed(text: &str, new: &str) -> String {
        let source = Source::new("a.rst", text);
        let found = text.match_indices("R-10");
        let mut edits =
            Vec::from_iter(found.map(|(at, _)| Edit::new(source.span(at..at + 4), new)));
        edits.extend(keep_aligned(&source, &edits).unwrap());
        Edit::apply(text, edits)
    }

    #[test]
    fn columns_and_underlines_keep_their_places() {
        assert_eq!(renamed("==== ==\nR-10 No\n", "R-1"), "==== ==\nR-1  No\n");
        assert_eq!(
            renamed("| R-10 R-10   | a |\n", "R-100"),
            "| R-100 R-100 | a |\n"
        );
        assert_eq!(
            renamed("====\nR-10\n====\n", "R-100"),
            "=====\nR-100\n=====\n"
        );
        assert_eq!(renamed("See R-10 too.\n", "R-1"), "See R-1 too.\n");
    }
}
