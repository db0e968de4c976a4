//! duvet's citations in source comments.

use crate::claims::binding::{self, Gaps};
use crate::claims::comments::Block;
use crate::diagnostic::{Code, Diagnostic, Result, Span, did_you_mean};
use crate::files::Globs;
use crate::frameworks::TestFile;
use crate::model::TestId;

pub struct DuvetStyle {
    pub paths: Globs,
    pub meta: String,
    pub content: String,
    pub default_type: String,
}

/// A duvet annotation, or an entry of one of its TOML files.
pub struct Citation {
    /// A URL or path, then `#` and the section.
    pub target: String,
    pub quote: String,
    pub kind: CitationKind,
    pub span: Span,
}

pub enum CitationKind {
    /// The test, or why there is none.
    Test(Result<TestId, Box<Diagnostic>>),
    Implementation,
    Exception {
        reason: String,
    },
    Todo {
        issue: Option<String>,
        reason: String,
    },
    Requirement {
        level: Option<String>,
    },
}

pub fn citations(file: &TestFile, block: &Block, style: &DuvetStyle) -> Vec<Result<Citation>> {
    let lines = &block.lines;
    let starts = (0..lines.len()).filter(|&at| {
        lines[at].leader == style.meta && (at == 0 || lines[at - 1].leader != style.meta)
    });
    let citation = |start: usize| {
        let quoted = start
            + lines[start..]
                .iter()
                .take_while(|line| line.leader == style.meta)
                .count();
        let end = quoted
            + lines[quoted..]
                .iter()
                .take_while(|line| line.leader == style.content)
                .count();
        let span = Span::new(file.path(), lines[start].start..lines[end - 1].end());
        let fields = lines[start..quoted].iter().map(|line| {
            line.text
                .split_once('=')
                .filter(|(key, _)| !key.contains(['/', '#']))
                .unwrap_or(("source", line.text))
        });
        let values = |wanted: &str| {
            fields
                .clone()
                .filter(|(key, _)| key.trim() == wanted)
                .map(|(_, value)| value.trim())
                .collect::<Vec<_>>()
                .join(" ")
        };
        let malformed = |message: String, help: String| {
            Diagnostic::warning(Code::MalformedAnnotation, message, help)
                .at(&span)
                .fail()
        };
        const KEYS: [&str; 7] = [
            "source",
            "type",
            "level",
            "format",
            "reason",
            "feature",
            "tracking-issue",
        ];
        if let Some((key, _)) = fields.clone().find(|(key, _)| !KEYS.contains(&key.trim())) {
            return malformed(
                format!("unknown key `{key}`, so this citation counts for nothing"),
                did_you_mean(key, KEYS),
            );
        }
        let written = |wanted: &str| Some(values(wanted)).filter(|value| !value.is_empty());
        let kind = match &*written("type")
            .unwrap_or(style.default_type.clone())
            .to_lowercase()
        {
            "test" => {
                // Stacked citations are usually parted by blank lines.
                let test = binding::test_of(file, block, start, Gaps::Allowed)
                    .map(|item| file.id_of(item));
                CitationKind::Test(test.map_err(|unbound| {
                    Box::new(unbound.explain("this test citation", file.text()))
                }))
            }
            "implementation" | "citation" | "implication" => CitationKind::Implementation,
            "exception" => CitationKind::Exception {
                reason: values("reason"),
            },
            "todo" => CitationKind::Todo {
                issue: written("tracking-issue"),
                reason: written("reason").unwrap_or(values("feature")),
            },
            "spec" => CitationKind::Requirement {
                level: written("level"),
            },
            other => {
                return malformed(
                    format!("unknown type `{other}`"),
                    did_you_mean(
                        other,
                        ["test", "implementation", "implication", "exception", "todo"],
                    ),
                );
            }
        };
        let quote = lines[quoted..end]
            .iter()
            .map(|line| line.text)
            .collect::<Vec<_>>()
            .join(" ");
        Ok(Citation {
            target: values("source"),
            quote,
            kind,
            span,
        })
    };
    // `//=====` and `//= Title` are decoration.
    starts
        .filter(|&start| {
            lines[start..]
                .iter()
                .take_while(|line| line.leader == style.meta)
                .any(|line| line.text.contains(['#', '=']))
        })
        .map(citation)
        .collect()
}
