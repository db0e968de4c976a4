//! Tests whose name or comments mention an id, though no annotation says that they cover it.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::claims::comments::is_single_break;
use crate::claims::source_files;
use crate::diagnostic::Span;
use crate::frameworks::{self, Item, ItemKind, TestFile};
use crate::model::{Cell, Requirement, TestId};
use crate::workspace::Workspace;

pub struct Suggestion<'a> {
    pub test: TestId,
    pub comment_leader: &'static str,
    pub span: Span,
    /// The cells of one requirement that the test does not cover yet.
    pub cells: Vec<&'a Cell>,
    /// The bare id is also that of other requirements, and nothing in the file says which is meant.
    pub is_doubtful: bool,
}

/// Lower-case runs of letters or of digits, so that `FR-001`, `fr_001` and `TestFR001` can meet.
fn words(text: &str) -> Vec<String> {
    let chars: Vec<char> = text.chars().collect();
    let mut words: Vec<String> = Vec::new();
    for (at, &c) in chars
        .iter()
        .enumerate()
        .filter(|(_, c)| c.is_alphanumeric())
    {
        let before = at.checked_sub(1).map_or(' ', |before| chars[before]);
        let opens_camel = c.is_uppercase()
            && (before.is_lowercase() || chars.get(at + 1).is_some_and(|next| next.is_lowercase()));
        words.extend(
            (!before.is_alphanumeric() || before.is_numeric() != c.is_numeric() || opens_camel)
                .then(String::new),
        );
        words
            .last_mut()
            .into_iter()
            .for_each(|word| word.extend(c.to_lowercase()));
    }
    words
}

pub fn suggest<'a>(workspace: &'a Workspace, selected: &[&'a Cell]) -> Vec<Suggestion<'a>> {
    let matrix = &workspace.matrix;
    let applying: Vec<&Cell> = selected
        .iter()
        .copied()
        .filter(|cell| cell.applies())
        .collect();
    let by_id: Vec<&[&Cell]> = applying
        .chunk_by(|a, b| matrix.requirement(a).id == matrix.requirement(b).id)
        .collect();
    let mut by_words = FxHashMap::<Vec<String>, Vec<usize>>::default();
    by_id.iter().enumerate().for_each(|(at, cells)| {
        by_words
            .entry(words(matrix.requirement(cells[0]).bare_id()))
            .or_default()
            .push(at)
    });
    let lengths: BTreeSet<usize> = by_words.keys().map(Vec::len).collect();

    let in_file = |path: &Arc<str>| -> Vec<Suggestion<'a>> {
        let Some(file) = workspace.test_files.get(path) else {
            return Vec::new();
        };
        let mut suggestions = Vec::new();
        for item in file
            .outline
            .items
            .iter()
            .filter(|item| item.kind == ItemKind::Test)
        {
            let test = file.id_of(item);
            let texts = texts_of(&file, item);
            let named: BTreeSet<&Vec<usize>> = texts
                .iter()
                .flat_map(|text| mentions(&words(text), &lengths, &by_words))
                .collect();
            for namesakes in named {
                let is_meant = |at: &&usize| {
                    names_its_folder(matrix.requirement(by_id[**at][0]), path, &file.source.text)
                };
                let meant: Vec<&usize> = namesakes
                    .iter()
                    .filter(|at| namesakes.len() == 1 || is_meant(at))
                    .collect();
                let is_doubtful = meant.len() != 1;
                let cells = by_id[*meant.first().copied().unwrap_or(&namesakes[0])];
                if cells
                    .iter()
                    .all(|cell| !cell.tests.iter().any(|known| test.contains(known)))
                {
                    suggestions.push(Suggestion {
                        test: test.clone(),
                        comment_leader: file.framework.comment_leader(),
                        span: file.source.span(item.span.clone()),
                        cells: cells.to_vec(),
                        is_doubtful,
                    });
                }
            }
        }
        suggestions
    };
    let files = source_files(&workspace.project, &mut Vec::new());
    files
        .par_iter()
        .filter(|path| frameworks::of(path).names_tests())
        .flat_map_iter(in_file)
        .collect()
}

/// The test's own name, and the comments directly above it or in it, but not in a subtest.
fn texts_of<'f>(file: &'f TestFile, item: &'f Item) -> Vec<&'f str> {
    let (text, comments) = (&file.source.text, &file.outline.comments);
    let first_inside = comments.partition_point(|comment| comment.start < item.span.start);
    let mut reached = item.span.start;
    let above = comments[..first_inside].iter().rev().take_while(|comment| {
        let gap = text.get(comment.end..std::mem::replace(&mut reached, comment.start));
        gap.is_some_and(is_single_break)
    });
    let is_own = |comment: &&std::ops::Range<usize>| {
        file.outline
            .around(comment.start)
            .is_some_and(|it| it.span == item.span)
    };
    let inside = comments[first_inside..]
        .iter()
        .take_while(|comment| comment.start < item.span.end)
        .filter(is_own);
    let own_name = if item.name.case.is_empty() {
        &item.name.path[..]
    } else {
        &item.name.case[item.name.case.len() - 1..]
    };
    above
        .chain(inside)
        .map(|comment| &text[comment.clone()])
        .chain(own_name.iter().map(|segment| &**segment))
        .collect()
}

/// A bare number counts only after a word such as "requirement", and an id only if no more of one follows.
fn mentions<'m>(
    words: &[String],
    lengths: &BTreeSet<usize>,
    known: &'m FxHashMap<Vec<String>, Vec<usize>>,
) -> Vec<&'m Vec<usize>> {
    let is_number = |word: &String| word.starts_with(char::is_numeric);
    let mut in_list = false;
    let mut found = Vec::new();
    let mut at = 0;
    while at < words.len() {
        let longest = lengths
            .iter()
            .rev()
            .find_map(|&length| Some((length, known.get(words.get(at..at + length)?)?)));
        let hit = longest.filter(|_| in_list || !is_number(&words[at]));
        in_list = words[at].starts_with("req") || in_list && hit.is_some();
        found.extend(hit.map(|(_, ids)| ids));
        at += hit.map_or(1, |(length, _)| length.max(1));
    }
    found
}

/// Whether the file says which folder's `FR-001` it means, by the folder's name or as "spec 004".
fn names_its_folder(requirement: &Requirement, path: &str, text: &str) -> bool {
    let folder =
        requirement.id[..requirement.prefix_len].trim_end_matches(|c: char| !c.is_alphanumeric());
    let number = folder
        .split(|c: char| !c.is_ascii_digit())
        .next()
        .filter(|number| !number.is_empty());
    let by_number = |number: &str| {
        ["pec ", "pec-", "pec"]
            .iter()
            .any(|lead| text.contains(&format!("{lead}{number}")))
    };
    path.contains(folder) || text.contains(folder) || number.is_some_and(by_number)
}
