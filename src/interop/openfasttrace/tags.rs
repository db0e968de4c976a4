//! OpenFastTrace's coverage tags in source comments, such as `[utest->dsn~log-in~2]`.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::is_test_type;
use crate::claims::binding::Unbound;
use crate::claims::comments::Block;
use crate::claims::tags::places::head::TaggedBlock;
use crate::config::{OpenFastTrace, Project};
use crate::diagnostic::{Result, Spanned};
use crate::files::Globs;
use crate::frameworks::{TestFile, says_todo};
use crate::interop::reference::Reference;
use crate::model::{ClaimKind, Verb};

/// The revision that ends a tag's id. A search for the arrow would stop on every line of some programs.
pub const MARKER_PATTERN: &str = r"~[0-9]+ *[\],>]";

static TAG: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    \[ \s* (?<type> [A-Za-z]+ ) (?: ~ [\w.-]* ~ [0-9]+ )?   # utest, which may have a name of its own
    \s* -> (?<ids> [\w\s.,~-]+ )
    (?: >> [\w\s,]* )? \]                                   # what the tag needs in turn"
);
static ID: LazyLock<Regex> = lazy_regex!(r"([A-Za-z]+~\w[\w.-]*)~([0-9]+)");

pub struct Settings {
    paths: Option<Globs>,
}

#[derive(Clone)]
pub struct CoverageTag {
    /// The `utest` or `impl` before the arrow.
    pub artifact_type: String,
    pub reference: Reference,
}

impl Settings {
    pub fn new(table: &OpenFastTrace, project: &Project) -> Result<Self> {
        let paths = table
            .sources
            .as_ref()
            .map(|globs| project.matcher_of(globs));
        Ok(Self {
            paths: paths.transpose()?,
        })
    }

    pub fn tags_in(&self, file: &TestFile, block: &Block) -> Vec<Result<CoverageTag>> {
        let mut tags = Vec::new();
        if self
            .paths
            .as_ref()
            .is_some_and(|paths| !paths.is_match(file.path()))
        {
            return tags;
        }
        let tagged = TaggedBlock::new(file, block);
        for (index, line) in block
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| !line.fenced)
        {
            // In `//[utest->…]` the bracket was taken for part of the leader.
            let start = line.start - usize::from(file.text()[..line.start].ends_with('['));
            for written in TAG.captures_iter(&file.text()[start..line.end()]) {
                match read(file, &tagged, index, start, &written) {
                    Ok(read) => tags.extend(read.into_iter().map(Ok)),
                    Err(failure) => tags.push(Err(failure)),
                }
            }
        }
        tags
    }
}

/// One for each id and each test of the tag that is `written` on line `index`, which is at `start`.
fn read(
    file: &TestFile,
    block: &TaggedBlock,
    index: usize,
    start: usize,
    written: &Captures,
) -> Result<Vec<CoverageTag>> {
    let whole = written.get_match();
    let before = &file.text()[start..start + whole.start()];
    let (artifact_type, Some(ids)) = (&written["type"], written.name("ids")) else {
        return Ok(Vec::new());
    };
    if before.ends_with('`') || !ID.is_match(ids.as_str()) {
        return Ok(Vec::new());
    }
    let span = file.source.span(start + whole.start()..start + whole.end());
    let kinds = match artifact_type {
        "impl" => vec![ClaimKind::Link(Verb::Implements)],
        _ if is_test_type(artifact_type) => covers(file, block, index, before)
            .or_else(|unbound| unbound.explain("this tag", file.text()).at(&span).fail())?,
        _ => vec![ClaimKind::Link(Verb::Documents)],
    };
    let mut tags = Vec::new();
    for found in ID.captures_iter(ids.as_str()) {
        let id_start = start + ids.start() + found.get_match().start();
        let (_, [id, version]) = found.extract();
        tags.extend(kinds.iter().map(|kind| CoverageTag {
            artifact_type: artifact_type.to_owned(),
            reference: Reference {
                id: Spanned::new(id.to_owned(), id_start..id_start + id.len()),
                version: version.to_owned(),
                kind: kind.clone(),
                span: span.clone(),
            },
        }));
    }
    Ok(tags)
}

fn covers(
    file: &TestFile,
    block: &TaggedBlock,
    index: usize,
    before: &str,
) -> Result<Vec<ClaimKind>, Unbound> {
    if says_todo(before) {
        return Err(Unbound::ToDo);
    }
    let tests = block.tests(index)?;
    Ok(tests.covers(file).map(ClaimKind::Cover).collect())
}
