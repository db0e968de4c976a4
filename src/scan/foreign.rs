//! The annotations of duvet and tracey.

use std::sync::LazyLock;

use regex::Regex;

use super::binding::{File, Gaps};
use super::comments::Block;
use crate::diagnostic::{Code, Diagnostic, Result, Span, did_you_mean};
use crate::model::{ClaimKind, Cover, TestId, Verb};
use crate::project::Globs;
use crate::project::config::Tracey;

/// What a project's config says that its comments may hold.
#[derive(Default)]
pub struct Dialects {
    pub duvet: Vec<DuvetStyle>,
    pub tracey: Option<TraceyStyle>,
}

pub struct TraceyStyle {
    paths: Globs,
    prefixes: Vec<String>,
}

impl TraceyStyle {
    pub fn new(tracey: &Tracey) -> Result<Self> {
        let paths = Globs::new(
            tracey
                .sources
                .as_ref()
                .map_or(vec!["**"], |sources| sources.strs().collect()),
        )?;
        Ok(Self {
            paths,
            prefixes: tracey.prefix.strings(),
        })
    }
}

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

impl Dialects {
    /// Patterns that find what is worth a closer look.
    pub fn markers(&self) -> impl Iterator<Item = String> {
        let tracey = self
            .tracey
            .iter()
            .flat_map(|style| &style.prefixes)
            .map(|prefix| format!(r"[ /#*]{}\[", regex::escape(prefix)));
        self.duvet
            .iter()
            .map(|style| regex::escape(&style.meta))
            .chain(tracey)
    }
}

pub fn citations(file: &File, block: &Block, style: &DuvetStyle) -> Vec<Result<Citation>> {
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
        let span = Span::new(file.path, lines[start].start..lines[end - 1].end());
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
        let kind =
            match &*written("type")
                .unwrap_or(style.default_type.clone())
                .to_lowercase()
            {
                "test" => {
                    // Stacked citations are usually parted by blank lines.
                    let test = file
                        .test_of(block, start, Gaps::Allowed)
                        .map(|item| TestId::new(file.path, &item.name));
                    CitationKind::Test(test.map_err(|unbound| {
                        Box::new(unbound.explain("this test citation", file.text))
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

/// A tracey reference: `r[verify auth.login+2]`.
pub struct Reference {
    pub id: String,
    pub version: String,
    pub kind: ClaimKind,
    pub span: Span,
}

pub fn references(file: &File, block: &Block, style: &TraceyStyle) -> Vec<Result<Reference>> {
    const VERBS: [&str; 5] = ["impl", "verify", "depends", "related", "define"];
    static ONLY_REFERENCES: LazyLock<Regex> = lazy_regex!(r"^\W*(?:\w+\[[^\]]*\]\W*(?:and )?)*$");
    let mut found = Vec::new();
    for (index, line) in block
        .lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.fenced && style.paths.is_match(file.path))
    {
        for (open, _) in line.text.match_indices('[') {
            let before = &line.text[..open];
            let prefix = before
                .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
                .next()
                .unwrap_or(before);
            let is_marker = style.prefixes.iter().any(|known| known == prefix)
                && ['`', '"']
                    .iter()
                    .all(|quote| before.matches(*quote).count() % 2 == 0);
            let Some((inside, _)) = line.text[open + 1..].split_once(']').filter(|_| is_marker)
            else {
                continue;
            };
            let (verb, name) = inside.split_once(' ').unwrap_or(("impl", inside));
            if !name.starts_with(char::is_alphanumeric) {
                continue;
            }
            let (id, version) = name.trim().split_once('+').unwrap_or((name.trim(), "1"));
            let span = Span::new(
                file.path,
                line.start + open - prefix.len()..line.start + open + inside.len() + 2,
            );
            let kind = match verb {
                // "TODO: add r[verify x]" speaks of a cover, and is not one.
                "verify" if !ONLY_REFERENCES.is_match(&before[..before.len() - prefix.len()]) => {
                    Err(Diagnostic::warning(
                        Code::MisplacedAnnotation,
                        "this is not read as a cover",
                        "open the comment line with it; to speak of one, put it in backticks",
                    ))
                }
                "verify" => file
                    .test_of(block, index, Gaps::Detach)
                    .map(|item| ClaimKind::Cover(Cover::Known(TestId::new(file.path, &item.name))))
                    .map_err(|unbound| unbound.explain("this reference", file.text)),
                _ if VERBS.contains(&verb) => Ok(ClaimKind::Link(Verb::Implements)),
                _ => Err(Diagnostic::warning(
                    Code::UnknownVerb,
                    format!("unknown verb `{verb}`"),
                    did_you_mean(verb, VERBS),
                )),
            };
            let reference = |kind: ClaimKind| Reference {
                id: id.to_owned(),
                version: version.to_owned(),
                kind,
                span: span.clone(),
            };
            found.push(
                kind.map(reference)
                    .map_err(|diagnostic| diagnostic.at(&span).into()),
            );
        }
    }
    found
}
