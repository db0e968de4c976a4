//! tracey's marker of a requirement in Markdown: `r[auth.login+2]`, alone on its line.

use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::{Marker, MarkerMatch, MarkerReach, MarkerSyntax};

pub const MARKER_SYNTAX: MarkerSyntax = MarkerSyntax { read, find };

/// The version of a requirement whose marker gives none.
const FIRST_VERSION: &str = "1";

/// A marker at the start of a paragraph, and the text after it.
static OPENING_MARKER: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ (?<prefix> [a-z][a-z0-9]* )       # r
    \[ (?<id> [\w.-]+ )                 # [auth.login
    (?: \+ (?<version> [0-9]+ ) )?      # +2
    (?: \x20 [^\]]* )? \]               # status=draft]
    \s* (?<text> .* )"
);

/// A marker anywhere, up to its closing bracket or its first attribute. A reference such as
/// `r[impl auth.login]` has neither after its first word, so it does not match.
static ANY_MARKER: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    (?-u:\b) (?<prefix> [a-z][a-z0-9]* )
    \[ (?<id> [A-Za-z0-9_.-]+ ) [+0-9]*
    (?: \] | \x20 [a-z]+ = )"
);

fn read<'a>(first_line: &str, text: &'a str) -> Option<Marker<'a>> {
    if !first_line.trim_end().ends_with(']') {
        return None;
    }
    let captures = OPENING_MARKER.captures(text)?;
    let part = |name: &str| captures.name(name).map(|part| part.as_str());
    Some(Marker {
        reach: MarkerReach::Paragraph {
            prefix: part("prefix")?,
        },
        id: captures.name("id")?.range(),
        version: part("version").unwrap_or(FIRST_VERSION),
        text: part("text")?,
    })
}

fn find(line: &str, from: usize) -> Option<MarkerMatch<'_>> {
    // Every line of prose comes here, and few have a bracket.
    if !line.contains('[') {
        return None;
    }
    let captures = ANY_MARKER.captures_at(line, from)?;
    Some(MarkerMatch {
        prefix: captures.name("prefix")?.as_str(),
        id: captures.name("id")?.as_str(),
        range: captures.get(0)?.range(),
    })
}

#[cfg(test)]
mod tests {
    use super::{Marker, MarkerMatch, MarkerReach, find, read};

    #[test]
    fn a_marker_is_read_only_if_it_has_its_line_to_itself() {
        let marker = |version| Marker {
            reach: MarkerReach::Paragraph { prefix: "r" },
            id: 2..5,
            version,
            text: "Go.",
        };
        assert_eq!(read("r[a.b]", "r[a.b] Go."), Some(marker("1")));
        assert_eq!(read("r[a.b+2 x=y]", "r[a.b+2 x=y] Go."), Some(marker("2")));
        assert_eq!(read("r[a.b] Go.", "r[a.b] Go."), None);
    }

    #[test]
    fn a_marker_is_found_anywhere_but_a_reference_is_not() {
        let line = "r[a] r[impl b] req[c+2 x=y]";
        let marker = |prefix, id, range| Some(MarkerMatch { prefix, id, range });
        assert_eq!(find(line, 0), marker("r", "a", 0..4));
        assert_eq!(find(line, 4), marker("req", "c", 15..25));
    }
}
