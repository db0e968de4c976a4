//! The tests whose name or comments mention an id.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use aho_corasick::AhoCorasick;
use rayon::prelude::*;

use super::mentions::IdFinder;
use crate::claims::comments::block_above;
use crate::frameworks::{Item, TestFile};
use crate::model::Requirement;
use crate::workspace::LiveTest;

/// Its first two fields are positions among the requirements and the tests.
pub struct Naming {
    pub requirement: usize,
    pub test: usize,
    /// The bare id is also that of other requirements, and nothing in the file says which is meant.
    pub is_ambiguous: bool,
}

pub fn namings(requirements: &[&Requirement], tests: &[LiveTest]) -> Vec<Naming> {
    let finder = IdFinder::new(requirements.iter().map(|row| row.bare_id()));
    let folders = Folders::new(finder.namesakes().map(|row| (row, requirements[row])));
    let in_test = |(position, test): (usize, &LiveTest)| {
        let texts = texts_of(&test.file, test.item()).into_iter();
        let mentions: BTreeSet<&[usize]> = texts.flat_map(|text| finder.find(text)).collect();
        let in_named_folders = LazyCell::new(|| folders.rows_named_by(&test.file));
        let naming = |candidates: &[usize]| {
            let is_candidate = |row: &usize| candidates.binary_search(row).is_ok();
            let meant = match candidates {
                [only] => vec![*only],
                _ => in_named_folders
                    .iter()
                    .copied()
                    .filter(is_candidate)
                    .collect(),
            };
            Some(Naming {
                requirement: *meant.first().or(candidates.first())?,
                test: position,
                is_ambiguous: meant.len() != 1,
            })
        };
        Vec::from_iter(mentions.into_iter().filter_map(naming))
    };
    tests
        .par_iter()
        .enumerate()
        .flat_map_iter(in_test)
        .collect()
}

/// The test's own name, and the comments directly above it or in it, but not in a subtest.
fn texts_of<'f>(file: &'f TestFile, item: &'f Item) -> Vec<&'f str> {
    let (text, comments) = (file.text(), &file.outline.comments);
    let after = &comments[comments.partition_point(|comment| comment.start < item.span.start)..];
    let above = block_above(text, comments, item.span.start);
    let mut texts = Vec::from_iter(above.map(|block| &text[block.span]));
    for comment in after
        .iter()
        .take_while(|comment| comment.start < item.span.end)
    {
        if is_directly_in(file, comment, item) {
            texts.push(&text[comment.clone()]);
        }
    }
    match item.name.case.last() {
        Some(subtest) => texts.push(subtest),
        None => texts.extend(item.name.path.iter().map(|segment| &**segment)),
    }
    texts
}

fn is_directly_in(file: &TestFile, comment: &Range<usize>, item: &Item) -> bool {
    let innermost = file.index().item_around(comment.start);
    innermost.is_some_and(|innermost| innermost.span == item.span)
}

/// The folders of ids such as `004-login/FR-001`. A file names one in full, or as "spec 004".
struct Folders {
    /// `None` if there are more names than it can hold.
    names: Option<AhoCorasick>,
    /// For each of the names, the positions of its requirements.
    rows: Vec<Vec<usize>>,
}

impl Folders {
    fn new<'a>(requirements: impl Iterator<Item = (usize, &'a Requirement)>) -> Self {
        let mut rows_by_name = BTreeMap::<String, Vec<usize>>::new();
        for (row, requirement) in requirements {
            for name in names_of_folder(requirement) {
                rows_by_name.entry(name).or_default().push(row);
            }
        }
        Self {
            names: AhoCorasick::new(rows_by_name.keys()).ok(),
            rows: rows_by_name.into_values().collect(),
        }
    }

    fn rows_named_by(&self, file: &TestFile) -> BTreeSet<usize> {
        let Some(names) = &self.names else {
            return BTreeSet::new();
        };
        let texts = [file.path(), file.text()].into_iter();
        let found = texts.flat_map(|text| names.find_overlapping_iter(text));
        let found: BTreeSet<usize> = found.map(|it| it.pattern().as_usize()).collect();
        found
            .into_iter()
            .flat_map(|name| &self.rows[name])
            .copied()
            .collect()
    }
}

fn names_of_folder(requirement: &Requirement) -> Vec<String> {
    /// The word "spec" without its first letter, which may be a capital.
    const BEFORE_NUMBER: [&str; 3] = ["pec ", "pec-", "pec"];
    let prefix = &requirement.id[..requirement.prefix_len];
    let folder = prefix.trim_end_matches(|c: char| !c.is_alphanumeric());
    let number = &folder[..folder.bytes().take_while(u8::is_ascii_digit).count()];
    let mut names = vec![folder.to_owned()];
    if !number.is_empty() {
        names.extend(BEFORE_NUMBER.map(|word| format!("{word}{number}")));
    }
    names
}
