//! Tags at the head of a file of tests, which hold for each live test in it.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::comments::all_blocks;

use crate::claims::binding::{self, Bound, Gaps, Unbound, next_code};
use crate::claims::comments::{Block, Line, blocks_at, is_single_break};
use crate::frameworks::{self, TestFile, range_around};

static IMPORT: LazyLock<Regex> = lazy_regex!(
    r"^(import|package|using|use|namespace|from|require|require_relative|# *include)\b"
);

/// How much code may stand above a list of tags, in bytes. This keeps the time linear.
const MAX_IMPORTS: usize = 20_000;

/// A comment that has tags.
pub struct TaggedBlock<'f, 'b> {
    file: &'f TestFile,
    pub block: &'b Block<'b>,
    heads_file: OnceCell<bool>,
}

impl<'f, 'b> TaggedBlock<'f, 'b> {
    pub fn new(file: &'f TestFile, block: &'b Block<'b>) -> Self {
        Self {
            file,
            block,
            heads_file: OnceCell::new(),
        }
    }

    /// The tests of the tag on line `index`.
    pub fn tests(&self, index: usize) -> Result<Bound<'f>, Unbound> {
        let (file, block) = (self.file, self.block);
        match binding::tests_of(file, block, index, Gaps::OneLine) {
            Err(Unbound::NoTest) if *self.heads_file.get_or_init(|| heads_file(file, block)) => {
                binding::tests_of_file(file, block.lines[index].start)
            }
            tests => tests,
        }
    }
}

/// Whether `block` speaks of the whole file, and is not what is left of a test that was deleted.
fn heads_file(file: &TestFile, block: &Block) -> bool {
    let (text, next) = (file.text(), next_code(file, block.span.end));
    let is_above_tests = (file.outline.items.first()).is_some_and(|test| next < test.span.start);
    if !is_above_tests || !frameworks::has_only_tests(file.path()) {
        return false;
    }
    let gap = block.span.end..next;
    let stands_apart =
        || !is_single_break(&text[gap.clone()]) && !opens_commented_out_test(file, &gap);
    let opens_file = || next == next_code(file, 0);
    let is_list = || follows_imports(file, block) && is_only_list_of_its_kind(file, block);
    IMPORT.is_match(&text[next..]) || stands_apart() && (opens_file() || is_list())
}

/// Whether the first comment in `gap` holds a test, which is then what the tags were written for.
fn opens_commented_out_test(file: &TestFile, gap: &Range<usize>) -> bool {
    let first = gap.end - file.text()[gap.clone()].trim_start().len();
    let blocks = blocks_at(file.text(), &file.outline.comments, &[first]);
    let mut lines = blocks.iter().flat_map(|block| &block.lines);
    lines.any(|line| binding::opens_test(file, line))
}

/// Whether `block` is at the top level, with no other code above it than imports.
fn follows_imports(file: &TestFile, block: &Block) -> bool {
    let above = &file.text()[..block.span.start];
    let mut offset = 0;
    let is_import = |line: &str| {
        let start = offset;
        offset += line.len();
        let goes_on = line.starts_with(|c: char| c.is_whitespace() || ")}".contains(c));
        goes_on || IMPORT.is_match(line) || range_around(&file.outline.comments, start).is_some()
    };
    above.len() <= MAX_IMPORTS
        && above.ends_with('\n')
        && above.split_inclusive('\n').all(is_import)
}

/// Whether `block` is several tags and nothing else, in a file whose tests have no such tags of their
/// own. One tag, or one beside prose or beside tagged tests, may well have lost its test.
fn is_only_list_of_its_kind(file: &TestFile, block: &Block) -> bool {
    let [first, others @ ..] = &block.lines[..] else {
        return false;
    };
    let is_alike = |line: &Line| marker_of(line) == marker_of(first);
    let is_on_test = |other: &Block| {
        let below = binding::code_below(file, other, 0, Gaps::Detach);
        let mut offsets = below.into_iter().chain([other.span.start]);
        offsets.any(|offset| file.index().item_around(offset).is_some())
    };
    let tags_a_test = |other: &Block| other.lines.iter().any(is_alike) && is_on_test(other);
    !others.is_empty() && others.iter().all(is_alike) && !all_blocks(file).iter().any(tags_a_test)
}

/// The word that opens a line.
fn marker_of<'a>(line: &Line<'a>) -> Option<&'a str> {
    line.text.split([' ', '\t', '-', '(']).next()
}
