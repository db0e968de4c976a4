//! The headings of an RFC, with the anchors that rfc-editor.org gives them.

use std::sync::LazyLock;

use regex::Regex;

use crate::files::markdown::anchor;
use crate::spec::Section;
use crate::spec::sentences::is_normative;

/// Captures the number and the title of `4.1.  Streams`, `Appendix A.  Examples` or `A.2 Retry`.
static NUMBERED: LazyLock<Regex> =
    lazy_regex!(r"^(?:Appendix |Annex )?((?:[A-Z]|[0-9]+)(?:\.[0-9]+)*)[.:]? +(\S.*)$");

/// An unindented line this long is taken for prose, unless it has a section number.
const PROSE_LENGTH: usize = 50;

/// The section that an unindented `line` starts, if it is a heading.
pub fn parse(line: &str, previous: &Section) -> Option<Section> {
    match number_and_title(line) {
        Some((number, title)) => numbered_section(number, title, previous),
        None => unnumbered_section(line),
    }
}

fn number_and_title(line: &str) -> Option<(&str, &str)> {
    let (_, [number, title]) = NUMBERED.captures(line)?.extract();
    // In "A client may wait", the letter is a word.
    let is_word = is_appendix(number)
        && !number.contains('.')
        && !line.starts_with("Appendix")
        && !line.starts_with("Annex");
    if is_word { None } else { Some((number, title)) }
}

fn is_appendix(number: &str) -> bool {
    number.starts_with(char::is_alphabetic)
}

fn numbered_section(number: &str, title: &str, previous: &Section) -> Option<Section> {
    // "1. Clients MUST wait." is an item of a list.
    if title.ends_with('.') && is_normative(title) {
        return None;
    }
    let is_subsection = number.contains('.');
    let chapter = if is_subsection {
        &previous.chapter
    } else {
        title
    };
    let kind = if is_appendix(number) {
        "appendix"
    } else {
        "section"
    };
    Some(Section {
        title: title.to_owned(),
        anchor: format!("{kind}-{number}"),
        level: 0,
        trail: [chapter]
            .into_iter()
            .filter(|_| is_subsection)
            .chain([title])
            .map(Into::into)
            .collect(),
        chapter: chapter.to_owned(),
    })
}

fn unnumbered_section(line: &str) -> Option<Section> {
    if line.len() >= PROSE_LENGTH || line.ends_with(['.', ':']) || is_normative(line) {
        return None;
    }
    Some(Section {
        level: 0,
        trail: vec![line.to_owned()],
        title: line.to_owned(),
        anchor: format!("name-{}", anchor(line)),
        chapter: line.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::{Section, parse};

    fn heading(line: &str) -> Option<String> {
        let previous = Section {
            chapter: "Earlier".into(),
            ..Section::default()
        };
        let Section {
            title,
            anchor,
            chapter,
            ..
        } = parse(line, &previous)?;
        Some(format!("{chapter} > {title} #{anchor}"))
    }

    #[test]
    fn headings_get_their_chapter_and_anchor() {
        for (line, expected) in [
            ("4. Streams", "Streams > Streams #section-4"),
            ("4.1. Limits", "Earlier > Limits #section-4.1"),
            ("Appendix A. Code", "Code > Code #appendix-A"),
            ("A.2 Retry", "Earlier > Retry #appendix-A.2"),
            ("A Note", "A Note > A Note #name-a-note"),
        ] {
            assert_eq!(heading(line).as_deref(), Some(expected));
        }
    }

    #[test]
    fn unindented_prose_is_not_a_heading() {
        for line in ["1. Clients MUST wait.", "A client waits.", "It MAY wait"] {
            assert_eq!(heading(line), None, "{line}");
        }
    }
}
