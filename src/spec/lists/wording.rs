//! The capitals and punctuation that make list items read as sentences.

use super::lead_in::needs_continuation;
use crate::spec::Passage;
use crate::spec::sentences::{is_normative, split};

/// The sentence that `item` finishes. A condition that opens the item is set off as an aside.
pub fn continued(opening: &str, item: &str) -> String {
    let has_condition = ["If ", "When ", "Unless "]
        .iter()
        .any(|word| item.starts_with(word));
    let comma = if has_condition && item.contains(", ") {
        ","
    } else {
        ""
    };
    format!(
        "{}{comma} {}",
        opening.trim_end_matches(comma),
        as_continuation(item)
    )
}

/// An item as the rest of a sentence. Names such as `OAuth` and `URIs` keep their capitals.
fn as_continuation(item: &str) -> String {
    let first_word = item.split([' ', '-']).next().unwrap_or(item);
    let is_name = first_word.chars().skip(1).any(char::is_uppercase);
    let mut characters = item.chars();
    match characters.next() {
        Some(first) if !is_name => first.to_lowercase().chain(characters).collect(),
        _ => item.to_owned(),
    }
}

/// What a lead-in says of its list.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    /// The rules in it have rows of their own, so only an item's opening is repeated.
    Outline,
}

/// A list on one line, such as "(1) Wait; (2) Retry".
pub fn run_together(list: &[Passage], extent: Extent) -> String {
    let (mut text, mut item_depth) = (String::new(), usize::MAX);
    for passage in list.iter().filter(|it| it.code.is_none()) {
        if passage.is_cell {
            push_cell(&mut text, passage);
            continue;
        }
        // A list of definitions is represented by its terms.
        let is_definition = passage.marker.is_none() && passage.depth > item_depth;
        if is_definition && extent == Extent::Outline {
            text.truncate(text.trim_end_matches(':').len());
            continue;
        }
        item_depth = if passage.marker.is_some() {
            passage.depth
        } else {
            item_depth
        };
        let is_kept = |&(position, sentence): &(usize, &str)| {
            let opens_item = position == 0 && passage.marker.is_some();
            extent == Extent::Whole || opens_item || !is_normative(sentence)
        };
        let kept = split(&passage.text).into_iter().enumerate().filter(is_kept);
        let kept = Vec::from_iter(kept.map(|(_, sentence)| sentence)).join(" ");
        if !kept.is_empty() {
            text += separator_after(&text);
            text.extend(item_number(passage).map(|number| format!("({number}) ")));
            text += &kept;
        }
    }
    text.trim_start().to_owned()
}

/// Adds a cell to a table that reads "Late, 408; Lost, 404". The header is left out, and so is each
/// rule, which has a row of its own.
fn push_cell(text: &mut String, cell: &Passage) {
    let facts = split(&cell.text).into_iter().filter(|it| !is_normative(it));
    let facts = Vec::from_iter(facts).join(" ");
    if facts.is_empty() || cell.row_label.as_deref() == Some("") {
        return;
    }
    text.truncate(text.trim_end_matches('.').len());
    *text += if cell.row_label.is_some() {
        ", "
    } else {
        separator_after(text)
    };
    *text += &facts;
}

fn separator_after(text: &str) -> &'static str {
    let has_separator =
        text.ends_with(['.', ':', ';', ',']) || text.ends_with(" or") || text.ends_with(" and");
    if text.is_empty() || has_separator {
        " "
    } else {
        "; "
    }
}

fn item_number(passage: &Passage) -> Option<&str> {
    let marker = passage.marker.as_deref()?;
    let is_number = marker.starts_with(|first: char| first.is_ascii_digit());
    is_number.then(|| marker.trim_end_matches(['.', ')']))
}

/// `text` with a full stop in place of the punctuation that joined it to the next item. It keeps
/// a colon that leads to something other than text, such as a code example.
pub fn punctuated(text: &str) -> String {
    let text = text
        .strip_suffix(", and")
        .or(text.strip_suffix("; and"))
        .unwrap_or(text)
        .trim_end_matches([',', ';', ' ']);
    match text.strip_suffix(':') {
        Some(before_colon) if needs_continuation(before_colon) => text.to_owned(),
        Some(before_colon) => format!("{before_colon}."),
        None if has_final_stop(text) => text.to_owned(),
        None => format!("{text}."),
    }
}

fn has_final_stop(text: &str) -> bool {
    text.trim_end_matches([')', '"', '”'])
        .ends_with(['.', '?', '!'])
}

#[cfg(test)]
mod tests {
    use super::punctuated;

    #[test]
    fn a_sentence_gets_one_full_stop() {
        for (text, expected) in [
            ("It MUST wait; and", "It MUST wait."),
            ("It MUST wait:", "It MUST wait."),
            ("It MUST say \"stop.\"", "It MUST say \"stop.\""),
            ("It MUST look like this:", "It MUST look like this:"),
        ] {
            assert_eq!(punctuated(text), expected);
        }
    }
}
