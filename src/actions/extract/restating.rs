//! Finds the rows that have a sentence of the text in another form than `extract` gives it: with no
//! context, or with the markup, list or table around it. They keep their ids, and get that form.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, LazyLock};

use regex::Regex;

use crate::catalogue::quotes::{Matcher, Quote, one_to_one};
use crate::config::Project;
use crate::files::boundary;
use crate::model::Requirement;
use crate::spec::{Revision, Sentence, context};

/// How far from its sentence the other words of a row are looked for, beyond the row's own length.
const REACH: usize = 1500;

/// For one row, its sentence in each revision that has it in another form.
pub type Forms<'a> = BTreeMap<usize, &'a Sentence>;

/// By position in `rows`.
pub fn find<'a>(
    project: &Project,
    rows: &[&Requirement],
    revisions: &'a [Revision],
) -> BTreeMap<usize, Forms<'a>> {
    let matcher = Matcher::new(project);
    let mut found = BTreeMap::<usize, Forms>::new();
    let mut pages = BTreeMap::<Arc<str>, String>::new();
    for (rev, revision) in revisions.iter().enumerate() {
        let in_rev = rows
            .iter()
            .enumerate()
            .filter(|(_, row)| row.revs.contains(rev));
        let quotes =
            Vec::from_iter(in_rev.map(|(at, row)| (at, Quote::of(row, rev, &project.axes.revs))));
        let alignment = matcher.align(
            &Vec::from_iter(quotes.iter().map(|(at, it)| (*at, it))),
            revision,
        );
        let has_context = |text: &str| context::split(text).1.is_some();
        let mut pairs = alignment.pairs;
        let paired: BTreeSet<usize> = pairs.iter().map(|(row, _)| *row).collect();
        let unpaired = quotes
            .iter()
            .map(|(row, _)| *row)
            .filter(|row| !paired.contains(row));
        let unpaired = Vec::from_iter(unpaired);
        pairs.retain(|&(row, at)| {
            !has_context(&rows[row].text) && has_context(&revision.sentences[at].text)
        });

        let mut candidates = Vec::new();
        for &position in alignment.unquoted.iter().filter(|_| !unpaired.is_empty()) {
            let sentence = &revision.sentences[position];
            let own_words = words(context::split(&sentence.text).0);
            let page = pages
                .entry(sentence.span.path.clone())
                .or_insert_with_key(|path| {
                    project
                        .tree
                        .read_lossy(path)
                        .map(|it| it.text)
                        .unwrap_or_default()
                });
            for &row in &unpaired {
                let (link, text) = (
                    rows[row].url.as_deref().unwrap_or_default(),
                    &rows[row].text,
                );
                let distance = matcher
                    .location(link)
                    .distance_to(&matcher.location(&sentence.url));
                if distance.is_near() && is_form_of(text, &own_words, sentence, page) {
                    candidates.push((distance, Reverse(own_words.len()), row, position));
                }
            }
        }
        candidates.sort_unstable();
        pairs.extend(one_to_one(
            candidates.into_iter().map(|(.., row, at)| (row, at)),
        ));
        for (row, position) in pairs {
            found
                .entry(row)
                .or_default()
                .insert(rev, &revision.sentences[position]);
        }
    }
    found
}

/// A row that a person has edited, or whose sentence has changed, has some word that the `page`
/// lacks there, or lacks one of the sentence's.
fn is_form_of(row: &str, own_words: &[String], sentence: &Sentence, page: &str) -> bool {
    static VERDICT: LazyLock<Regex> =
        lazy_regex!(r"(?:^|: )(?:REQUIRED|RECOMMENDED|OPTIONAL)\b[^.]*\.$");
    let row_words = words(row);
    let lacks_only_description = VERDICT.is_match(row) && own_words.starts_with(&row_words);
    let is_shorter_form = lacks_only_description || has_first_column(row, &sentence.text);
    if !has_in_order(&row_words, own_words) && !is_shorter_form {
        return false;
    }
    let (span, reach) = (sentence.span.range(), REACH + 3 * row.len());
    let around = boundary::floor(page, span.start.saturating_sub(reach))
        ..boundary::floor(page, page.len().min(span.end + reach));
    has_in_order(&words(&page[around]), &row_words)
}

/// Whether `row` is "Use: a; b." for the `sentence` "Use: a, 1; b, 2.", which has a whole table.
fn has_first_column(row: &str, sentence: &str) -> bool {
    let mut names = row.trim_end_matches('.').split("; ");
    let rest = names.next().and_then(|first| sentence.strip_prefix(first));
    let is_table = rest.is_some_and(|rest| rest.starts_with(", ")) && row.contains(": ");
    is_table && names.all(|name| sentence.contains(&format!("; {name}")))
}

/// The numbers that a row gives the items of a list are left out.
fn words(text: &str) -> Vec<String> {
    static WORD: LazyLock<Regex> = lazy_regex!(r"\(\d+\)|[^\W_]+");
    let all = WORD.find_iter(text).map(|word| word.as_str());
    all.filter(|it| !it.starts_with('('))
        .map(str::to_lowercase)
        .collect()
}

fn has_in_order(words: &[String], wanted: &[String]) -> bool {
    let mut rest = words.iter();
    wanted.iter().all(|word| rest.any(|it| it == word))
}
