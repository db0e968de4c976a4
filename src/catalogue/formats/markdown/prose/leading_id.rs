//! The id that opens a heading or a paragraph, and whether it is defined there or only cited.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::formats::markdown::outline::Outline;
use crate::catalogue::restated::Form;
use crate::catalogue::test_plan;
use crate::files::markup::Inline;
use crate::model::Level;

static LEADING_ID: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ [`\[]*
    (?: (?<coded>                                   # FR-UI-008a, Req_3, R1
            (?: [A-Z][A-Z0-9]* | [A-Z][a-z]{1,3} )
            (?: [-_.][A-Z][A-Za-z0-9]* )*
            [-_.]? [0-9]+ (?: [-_.][0-9]+ )* [a-z]? )
      | (?<dotted> [0-9]+ (?: \.[0-9]+ )+ )         # 3.2.1
      | (?<slug> [A-Za-z][A-Za-z0-9]* (?: [-_.][A-Za-z0-9]+ )+ ) )   # ping-reply
    [`\]]*
    # A colon, a full stop, a dash, a space, or the end.
    (?<separator> \s*[:：]\s* | \.\s+ | \s+[-–—]+\s+ | \s*[–—]\s* | \s+ | $ )
    (?<rest> .* )"
);

/// Prefixes of names that look like ids, such as `RFC-2119` and `UTF-8`.
const NOT_ID_PREFIXES: [&str; 18] = [
    "RFC", "ISO", "IEC", "IEEE", "UTF", "SHA", "AES", "HTTP", "TLS", "CVE", "CWE", "IPv", "OAuth",
    "Base", "SEP", "ADR", "PR", "Phase",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum IdKind {
    /// `FR-008a`
    Coded,
    /// `3.2.1`
    Dotted,
    /// `ping-reply`
    Slug,
}

pub struct LeadingId<'a> {
    pub kind: IdKind,
    pub id: &'a str,
    /// The bytes of `id` in the text.
    pub range: Range<usize>,
    /// The punctuation between the id and the rest. Empty if there is only a space.
    pub separator: &'a str,
    pub rest: &'a str,
}

impl<'a> LeadingId<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let captures = LEADING_ID.captures(text)?;
        let (kind, id) = if let Some(id) = captures.name("coded") {
            (IdKind::Coded, id)
        } else if let Some(id) = captures.name("dotted") {
            (IdKind::Dotted, id)
        } else {
            (IdKind::Slug, captures.name("slug")?)
        };
        Some(Self {
            kind,
            id: id.as_str(),
            range: id.range(),
            separator: captures.name("separator")?.as_str().trim(),
            rest: captures.name("rest")?.as_str(),
        })
    }

    /// The id that `inline` defines, if it defines one. `form` is `Heading` or `Paragraph`.
    pub fn defined_by(inline: &'a Inline, form: Form, outline: &Outline) -> Option<Self> {
        if !may_open_with_id(inline) {
            return None;
        }
        let leading = Self::parse(&inline.text)?;
        let stands_out = stands_out(inline, form);
        // "FR-001 is discussed below" cites an id. A definition sets it apart, or starts a sentence
        // after it.
        let is_set_apart = !leading.separator.is_empty()
            || leading.rest.starts_with(char::is_uppercase)
            || (stands_out && !leading.rest.starts_with(char::is_lowercase));
        let names_requirement = match leading.kind {
            IdKind::Coded => !leading.names_something_else(form, outline),
            // Any section may be numbered like this.
            IdKind::Dotted => form != Form::Heading && Level::has_keyword(leading.rest),
            // Any hyphenated word looks like this, and so does the name of an option in backticks.
            IdKind::Slug => {
                stands_out
                    && !leading.separator.is_empty()
                    && Level::has_upper_case_keyword(leading.rest)
                    && !inline.text.starts_with('`')
            }
        };
        (is_set_apart && names_requirement).then_some(leading)
    }

    /// What stands before the number of a coded id: `FR-` for `FR-008a`.
    fn prefix(&self) -> &'a str {
        let mut parts = self.id.split(|c: char| c.is_ascii_digit());
        parts.next().unwrap_or_default()
    }

    /// Whether a coded id is that of a chapter ("V6.1 Passwords"), a standard or a test case.
    fn names_something_else(&self, form: Form, outline: &Outline) -> bool {
        let prefix = self.prefix();
        let is_chapter =
            form == Form::Heading && prefix.len() == 1 && !self.separator.contains(':');
        is_chapter
            || NOT_ID_PREFIXES.contains(&prefix.trim_end_matches(['-', '_', '.']))
            || test_plan::is_test_case(self.id, outline.sections())
    }

    /// The prefix of a coded id that could as well be a name, as `S3` could. Only other ids with that
    /// prefix can confirm it. The longer the prefix, the less else it takes to be sure.
    pub fn doubtful_prefix(&self, inline: &Inline, form: Form) -> Option<&'a str> {
        if self.kind != IdKind::Coded {
            return None;
        }
        let prefix = self.prefix();
        let is_sure = (prefix.len() > 2 && stands_out(inline, form))
            || (prefix.len() > 1 && Level::has_keyword(self.rest));
        if is_sure { None } else { Some(prefix) }
    }
}

/// A quick test of the first word, which spares most paragraphs the regex.
fn may_open_with_id(inline: &Inline) -> bool {
    let first_word = inline.text.split(' ').next().unwrap_or_default();
    first_word.contains(|c: char| c.is_ascii_digit())
        || (inline.opens_marked && first_word.contains(['-', '_', '.']))
}

/// Whether the opening is a heading, or is in bold, code, a link or square brackets.
fn stands_out(inline: &Inline, form: Form) -> bool {
    form == Form::Heading || inline.opens_marked || inline.text.starts_with('[')
}

#[cfg(test)]
mod tests {
    use super::{IdKind, LeadingId};

    #[test]
    fn an_id_is_parted_from_its_separator_and_the_rest() {
        for (text, kind, parts) in [
            ("FR-UI-008a: Go", IdKind::Coded, ["FR-UI-008a", ":", "Go"]),
            ("[Req_3] – Go", IdKind::Coded, ["Req_3", "–", "Go"]),
            ("R1", IdKind::Coded, ["R1", "", ""]),
            ("3.2.1. Go on", IdKind::Dotted, ["3.2.1", ".", "Go on"]),
            ("`ping-reply` Go", IdKind::Slug, ["ping-reply", "", "Go"]),
        ] {
            let leading = LeadingId::parse(text).unwrap();
            assert_eq!(leading.kind, kind, "{text}");
            assert_eq!([leading.id, leading.separator, leading.rest], parts);
        }
        for text in ["3 ways", "Ping: go", "FR-1, FR-2"] {
            assert!(LeadingId::parse(text).is_none(), "{text}");
        }
    }
}
