//! duvet's citations in source comments. Each is some lines of `key=value` fields, of which the
//! target needs no key, and then the lines of the quote.

use std::ops::Range;

use super::citation::{Citation, CitationKind};
use super::documents::Format;
use crate::claims::binding::{self, Gaps};
use crate::claims::comments::Block;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span, Spanned, closest, did_you_mean};
use crate::frameworks::TestFile;

const KEYS: [&str; 7] = [
    "source",
    "type",
    "level",
    "format",
    "reason",
    "feature",
    "tracking-issue",
];

/// The types that are suggested in place of an unknown one.
const USUAL_TYPES: [&str; 5] = ["test", "implementation", "implication", "exception", "todo"];

/// How citations are written in some files.
pub struct Style {
    pub field_leader: String,
    pub quote_leader: String,
    /// The type of a citation that has no `type` field.
    pub default_type: String,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            field_leader: "//=".into(),
            quote_leader: "//#".into(),
            default_type: "implementation".into(),
        }
    }
}

pub fn citations(file: &TestFile, block: &Block, style: &Style) -> Vec<Result<Citation>> {
    let lines = lines_of(file.text(), block, style);
    let mut citations = Vec::new();
    let mut rest = &lines[..];
    while !rest.is_empty() {
        let field_lines = leading_lines(rest, Role::Field);
        rest = &rest[field_lines.len().max(1)..];
        // A title after a rule of equals signs has the leader too, but no target or field.
        if field_lines
            .iter()
            .any(|line| line.text.contains(['#', '=']))
        {
            let annotation = Annotation {
                file,
                block,
                field_lines,
                fields: field_lines.iter().map(Field::parse).collect(),
                quote_lines: leading_lines(rest, Role::Quote),
            };
            citations.push(annotation.citation(style));
        }
    }
    citations
}

/// A line of the file, without its leader.
struct Line<'a> {
    role: Role,
    text: &'a str,
    /// The offset of `text` in the file.
    start: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Field,
    Quote,
    Other,
}

impl Line<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// duvet takes a leader to be whatever opens a line, so `*=` in a block comment can be one.
fn lines_of<'a>(text: &'a str, block: &Block, style: &Style) -> Vec<Line<'a>> {
    let before = text[..block.span.start].trim_end_matches([' ', '\t']);
    let follows_code = !before.is_empty() && !before.ends_with(['\n', '\u{feff}']);
    let mut end = block.span.start;
    let lines = text[block.span.clone()].split_inclusive('\n').map(|whole| {
        end += whole.len();
        let line = whole.trim_start();
        let field = line
            .strip_prefix(&style.field_leader)
            .filter(|rest| !rest.starts_with('='));
        let (role, rest) = match (field, line.strip_prefix(&style.quote_leader)) {
            (Some(rest), _) => (Role::Field, rest),
            (_, Some(rest)) => (Role::Quote, rest),
            _ => (Role::Other, line),
        };
        let rest = rest.trim_start_matches([' ', '\t']);
        Line {
            role,
            text: rest.trim_end(),
            start: end - rest.len(),
        }
    });
    lines.skip(usize::from(follows_code)).collect()
}

/// The run of lines at the start of `lines` that have this `role`.
fn leading_lines<'a>(lines: &'a [Line<'a>], role: Role) -> &'a [Line<'a>] {
    &lines[..lines.iter().take_while(|line| line.role == role).count()]
}

struct Field<'a> {
    key: Spanned<&'a str>,
    value: Spanned<&'a str>,
}

impl<'a> Field<'a> {
    fn parse(line: &Line<'a>) -> Self {
        match line.text.split_once('=') {
            // An equals sign may also be part of a URL.
            Some((key, value)) if !key.contains(['/', '#']) => Self {
                key: trimmed(key, line.start),
                value: trimmed(value, line.end() - value.len()),
            },
            _ => Self {
                key: Spanned::from("source"),
                value: trimmed(line.text, line.start),
            },
        }
    }
}

/// `text`, which is at `offset` in the file, without the space around it.
fn trimmed(text: &str, offset: usize) -> Spanned<&str> {
    let start = offset + text.len() - text.trim_start().len();
    let text = text.trim();
    Spanned::new(text, start..start + text.len())
}

/// The lines of one citation.
struct Annotation<'a> {
    file: &'a TestFile,
    block: &'a Block<'a>,
    /// There is at least one.
    field_lines: &'a [Line<'a>],
    /// One for each of the `field_lines`.
    fields: Vec<Field<'a>>,
    quote_lines: &'a [Line<'a>],
}

impl Annotation<'_> {
    fn citation(&self, style: &Style) -> Result<Citation> {
        if let Some(field) = self.fields.iter().find(|field| !KEYS.contains(&field.key)) {
            let message = format!("unknown key `{}`, so this citation is ignored", field.key);
            return self.unknown_word(message, &field.key, &KEYS).fail();
        }
        let quote: Vec<&str> = self.quote_lines.iter().map(|line| line.text).collect();
        Ok(Citation {
            target: self.value("source").unwrap_or_default(),
            quote: quote.join(" "),
            kind: self.kind(style)?,
            format: self.value("format").as_deref().and_then(Format::named),
            span: self.span(),
        })
    }

    fn kind(&self, style: &Style) -> Result<CitationKind> {
        let written_type = self.value("type");
        let type_name = written_type.as_ref().unwrap_or(&style.default_type);
        Ok(match &*type_name.to_lowercase() {
            "test" => self.test(),
            "implementation" | "citation" | "implication" => CitationKind::Implementation,
            "exception" => CitationKind::Exception {
                reason: self.value("reason").unwrap_or_default(),
            },
            "todo" => CitationKind::Todo {
                issue: self.value("tracking-issue"),
                reason: self
                    .value("reason")
                    .or_else(|| self.value("feature"))
                    .unwrap_or_default(),
            },
            "spec" => CitationKind::Requirement {
                level: self.value("level"),
            },
            _ => return self.unknown_type(type_name).fail(),
        })
    }

    fn test(&self) -> CitationKind {
        let first_end = self.field_lines[0].end();
        let started = self
            .block
            .lines
            .partition_point(|line| line.start <= first_end);
        // Several citations above one test usually have blank lines between them.
        match binding::tests_of(
            self.file,
            self.block,
            started.saturating_sub(1),
            Gaps::Allowed,
        ) {
            Ok(tests) => CitationKind::Test(tests.covers(self.file).collect()),
            Err(unbound) => {
                let warning = unbound.explain("this test citation", self.file.text());
                CitationKind::UnboundTest(Box::new(warning))
            }
        }
    }

    /// The value of `key`, unless it is empty. A long value repeats its key on each line.
    fn value(&self, key: &str) -> Option<String> {
        let parts: Vec<&str> = self.values(key).map(|part| part.value).collect();
        Some(parts.join(" ")).filter(|value| !value.is_empty())
    }

    fn values(&self, key: &str) -> impl Iterator<Item = &Spanned<&str>> {
        self.fields
            .iter()
            .filter(move |field| field.key.value == key)
            .map(|field| &field.value)
    }

    fn span(&self) -> Span {
        Span::new(self.file.path(), self.range())
    }

    fn range(&self) -> Range<usize> {
        let first = &self.field_lines[0];
        let last = self.quote_lines.last().or(self.field_lines.last());
        first.start..last.unwrap_or(first).end()
    }

    fn unknown_type(&self, name: &str) -> Diagnostic {
        // The name has no place of its own if it is from duvet's config, or from several fields.
        let written = self.values("type").find(|value| value.value == name);
        let word = written.cloned().unwrap_or(Spanned::from(name));
        self.unknown_word(format!("unknown type `{name}`"), &word, &USUAL_TYPES)
    }

    fn unknown_word(&self, message: String, word: &Spanned<&str>, known: &[&str]) -> Diagnostic {
        let span = self.span().of(word);
        let help = did_you_mean(word, known.iter().copied());
        let warning = Diagnostic::warning(Code::MalformedAnnotation, message, help).at(&span);
        match closest(word, known.iter().copied()) {
            Some(nearest) if word.range().is_some() => warning.with_fix(Edit::new(span, nearest)),
            _ => warning,
        }
    }
}

#[cfg(test)]
mod tests {

    use super::{Citation, CitationKind, Edit, Result, Style, citations};
    use crate::claims::comments::blocks_at;

    fn parse(text: &str) -> Vec<Result<Citation>> {
        let file = crate::frameworks::testing::test_file("a_test.go", text);
        let comments = &file.outline.comments;
        let offsets: Vec<usize> = comments.iter().map(|comment| comment.start).collect();
        blocks_at(file.text(), comments, &offsets)
            .iter()
            .flat_map(|block| citations(&file, block, &Style::default()))
            .collect()
    }

    fn describe(text: &str) -> Vec<String> {
        let mut lines = Vec::new();
        for citation in parse(text) {
            let citation = citation.unwrap();
            let kind = match citation.kind {
                CitationKind::Test(tests) => match &tests[0] {
                    crate::model::Cover::Known(test) => format!("test {test}"),
                    other => format!("{other:?}"),
                },
                CitationKind::UnboundTest(_) => "unbound test".to_owned(),
                CitationKind::Implementation => "implementation".to_owned(),
                CitationKind::Exception { reason } => format!("exception ({reason})"),
                CitationKind::Todo { issue, reason } => format!("todo {issue:?} ({reason})"),
                CitationKind::Requirement { level } => format!("requirement {level:?}"),
            };
            lines.push(format!("{kind}: {}: {}", citation.target, citation.quote));
        }
        lines
    }

    #[test]
    fn each_run_of_fields_starts_a_citation() {
        let text = "\
//= https://example.com/a?v=1#one
//# It MUST
//# wait.
//= a.md#two
//= type=exception
//= reason=Too
//= reason = slow

//= a.md#three
//= type=TODO
//= feature=Retry
//= tracking-issue=7
//# It MAY retry.
";
        assert_eq!(
            describe(text),
            [
                "implementation: https://example.com/a?v=1#one: It MUST wait.",
                "exception (Too slow): a.md#two: ",
                "todo Some(\"7\") (Retry): a.md#three: It MAY retry.",
            ]
        );
    }

    #[test]
    fn a_test_citation_is_bound_to_the_test_below_it() {
        let citation = "package a\n\n//= a.md#one\n//= type=test\n//# Wait.\n\n";
        assert_eq!(
            describe(&format!("{citation}func TestWait(t *testing.T) {{}}\n")),
            ["test a_test.go::TestWait: a.md#one: Wait."]
        );
        assert_eq!(
            describe(&format!("{citation}func wait() {{}}\n")),
            ["unbound test: a.md#one: Wait."]
        );
    }

    #[test]
    fn decoration_is_not_a_citation() {
        assert_eq!(describe("//=======\n//= Title\n//=======\n"), [""; 0]);
    }

    #[test]
    fn a_misspelt_key_or_type_has_a_fix() {
        for field in ["tpye=test", "type=tset"] {
            let text = format!("//= a.md#one\n//= {field}\n");
            let warning = parse(&text).remove(0).err().unwrap().0.remove(0);
            assert_eq!(
                Edit::apply(&text, warning.fix),
                "//= a.md#one\n//= type=test\n"
            );
        }
    }
}
