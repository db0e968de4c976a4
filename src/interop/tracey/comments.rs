//! tracey's references in source comments.

use std::sync::LazyLock;

use regex::Regex;

use crate::claims::binding::{self, Gaps};
use crate::claims::comments::Block;
use crate::config::Tracey;
use crate::diagnostic::{Code, Diagnostic, Result, Span, did_you_mean};
use crate::files::Globs;
use crate::frameworks::TestFile;
use crate::model::{ClaimKind, Cover, Verb};

pub struct Settings {
    paths: Globs,
    prefixes: Vec<String>,
}

impl Settings {
    pub fn new(table: &Tracey) -> Result<Self> {
        let paths = Globs::new(
            table
                .sources
                .as_ref()
                .map_or(vec!["**"], |sources| sources.strs().collect()),
        )?;
        Ok(Self {
            paths,
            prefixes: table.prefix.strings(),
        })
    }

    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.prefixes
            .iter()
            .map(|prefix| format!(r"[ /#*]{}\[", regex::escape(prefix)))
    }
}

/// A tracey reference: `r[verify auth.login+2]`.
pub struct Reference {
    pub id: String,
    pub version: String,
    pub kind: ClaimKind,
    pub span: Span,
}

pub fn references(file: &TestFile, block: &Block, style: &Settings) -> Vec<Result<Reference>> {
    const VERBS: [&str; 5] = ["impl", "verify", "depends", "related", "define"];
    static ONLY_REFERENCES: LazyLock<Regex> = lazy_regex!(r"^\W*(?:\w+\[[^\]]*\]\W*(?:and )?)*$");
    let mut found = Vec::new();
    for (index, line) in block
        .lines
        .iter()
        .enumerate()
        .filter(|(_, line)| !line.fenced && style.paths.is_match(file.path()))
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
                file.path(),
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
                "verify" => binding::test_of(file, block, index, Gaps::Detach)
                    .map(|item| ClaimKind::Cover(Cover::Known(file.id_of(item))))
                    .map_err(|unbound| unbound.explain("this reference", file.text())),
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
