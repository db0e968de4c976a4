//! The tests whose name or comments mention an id.

use std::collections::BTreeSet;
use std::ops::Range;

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
    let in_test = |(position, test): (usize, &LiveTest)| {
        let texts = texts_of(&test.file, test.item()).into_iter();
        let mentions: BTreeSet<&[usize]> = texts.flat_map(|text| finder.find(text)).collect();
        let naming = |candidates: &[usize]| {
            let mut meant = candidates.to_vec();
            if candidates.len() > 1 {
                meant.retain(|&row| names_folder_of(&test.file, requirements[row]));
            }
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

/// Whether `file` names the folder of an id such as `004-login/FR-001`, in full or as "spec 004".
fn names_folder_of(file: &TestFile, requirement: &Requirement) -> bool {
    /// The word "spec" without its first letter, which may be a capital.
    const BEFORE_NUMBER: [&str; 3] = ["pec ", "pec-", "pec"];
    let prefix = &requirement.id[..requirement.prefix_len];
    let folder = prefix.trim_end_matches(|c: char| !c.is_alphanumeric());
    if file.path().contains(folder) || file.text().contains(folder) {
        return true;
    }
    let number = &folder[..folder.bytes().take_while(u8::is_ascii_digit).count()];
    let is_named_after = |word: &&str| file.text().contains(&format!("{word}{number}"));
    !number.is_empty() && BEFORE_NUMBER.iter().any(is_named_after)
}
