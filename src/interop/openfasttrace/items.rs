//! OpenFastTrace's items in Markdown and reStructuredText: a title, and below it `req~name~2`.

use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::{Marker, MarkerReach, MarkerSyntax};

pub const MARKER_SYNTAX: MarkerSyntax = MarkerSyntax {
    read,
    find: |_, _| None,
};

/// The revision is no part of the id here, so that raising it does not make a new requirement.
static ITEM_ID: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ `? (?<id> (?<type> [A-Za-z]+ ) ~ \w [\w.-]* )     # req~name
    ~ (?<revision> [0-9]+ ) `?                          # ~2
    (?: \s+ (?<text> .* ) | $ )"
);

fn read<'a>(first_line: &str, text: &'a str) -> Option<Marker<'a>> {
    if !first_line.contains('~') || first_line.trim().contains(' ') {
        return None;
    }
    let captures = ITEM_ID.captures(text)?;
    let part = |name: &str| captures.name(name).map(|part| part.as_str());
    let exclusion = exclusion(part("type")?);
    Some(Marker {
        reach: MarkerReach::Section { exclusion },
        id: captures.name("id")?.range(),
        version: part("revision")?,
        text: part("text").unwrap_or_default(),
    })
}

/// Why an item of this type is no requirement, if it is none.
pub fn exclusion(artifact_type: &str) -> Option<&'static str> {
    (artifact_type == "impl" || super::is_test_type(artifact_type))
        .then_some("its type is that of code or of a test")
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn an_id_has_its_line_to_itself_and_loses_its_revision() {
        let text = "`dsn~log.in~2` It shall.";
        let marker = read("`dsn~log.in~2`", text).unwrap();
        assert_eq!(
            [&text[marker.id], marker.version, marker.text],
            ["dsn~log.in", "2", "It shall."]
        );
        assert_eq!(read(text, text), None);
    }
}
