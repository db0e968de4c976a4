//! Bringing the catalogue up to the specification's text, while keeping what people have made of it.

mod write;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

pub use write::{Rewritten, rewrite};

use crate::catalogue::Found;
use crate::catalogue::likeness::Likeness;
use crate::catalogue::mint::{Minter, telling_words};
use crate::catalogue::quotes::{Matcher, Quote, one_to_one};
use crate::model::{AxisSet, Requirement};
use crate::project::Project;
use crate::spec::sentences::key;
use crate::spec::subject::addressees;
use crate::spec::{Revision, Sentence};

/// The share of words that makes a sentence a rewording: on the same page, and on another.
const REWORDED: [u32; 2] = [60, 75];

/// A row as it is to be.
pub struct Draft<'a> {
    pub id: String,
    pub quote: Quote,
    pub revs: AxisSet,
    /// The row of the catalogue that it is, if it is not new.
    pub existing: Option<&'a Requirement>,
    /// The sentence that a new row was made from.
    pub sentence: Option<&'a Sentence>,
    /// The draft that it is a rewording of.
    pub rewords: Option<usize>,
    /// The draft that a new row goes below.
    pub follows: Option<usize>,
    /// The sentence that it last stood for, to tell whether its link was edited.
    last_url: Option<&'a str>,
}

/// What happened in one revision, by id.
#[derive(Default, serde::Serialize)]
pub struct News {
    pub rev: Option<String>,
    pub added: Vec<String>,
    pub reworded: Vec<String>,
    pub extended: Vec<String>,
    /// In the revision before, and not in this one.
    pub dropped: Vec<String>,
}

pub struct Extraction<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub news: Vec<News>,
    /// Sentences that got no row, because theirs is struck out.
    pub struck: Vec<&'a Sentence>,
}

struct Merger<'a> {
    project: &'a Project,
    matcher: Matcher<'a>,
    minter: Minter,
    /// The keys of the struck rows, each with its sentence if that is still in the text.
    retired: BTreeMap<String, Option<&'a Sentence>>,
    drafts: Vec<Draft<'a>>,
}

pub fn merge<'a>(project: &'a Project, catalogue: &'a Found, revisions: &'a [Revision]) -> Extraction<'a> {
    let Found { requirements, retired, .. } = catalogue;
    let matcher = Matcher::new(project);
    let draft = |row: &'a Requirement| {
        let (id, quote) = (row.bare_id().to_owned(), Quote::of(row));
        Draft {
            id,
            quote,
            revs: row.revs,
            existing: Some(row),
            sentence: None,
            rewords: None,
            follows: None,
            last_url: None,
        }
    };
    let drafts = requirements.iter().filter(|row| matcher.holds(row)).map(draft).collect();
    let mut merger = Merger {
        project,
        matcher,
        minter: Minter::new(
            requirements.iter().map(|row| row.bare_id().to_owned()).chain(retired.iter().map(|row| row.id.clone())),
        ),
        retired: retired.iter().map(|row| (key(&row.text), None)).collect(),
        drafts,
    };
    let mut news = Vec::new();
    let mut previous = None;
    for (rev, revision) in revisions.iter().enumerate().filter(|(_, revision)| revision.has_pages) {
        news.push(merger.take_in(rev, previous.replace(rev), revision));
    }
    Extraction { drafts: merger.drafts, news, struck: merger.retired.into_values().flatten().collect() }
}

impl<'a> Merger<'a> {
    fn ids_in(&self, rev: usize) -> FxHashSet<String> {
        self.drafts.iter().filter(|draft| draft.revs.contains(rev)).map(|draft| draft.id.clone()).collect()
    }

    fn take_in(&mut self, rev: usize, previous: Option<usize>, revision: &'a Revision) -> News {
        let sentences = &revision.sentences;
        let mut news = News { rev: self.project.axes.revs.name(rev).map(str::to_owned), ..News::default() };
        let claiming: Vec<(usize, &Quote)> = self
            .drafts
            .iter()
            .enumerate()
            .filter(|(_, it)| it.revs.contains(rev))
            .map(|(at, it)| (at, &it.quote))
            .collect();
        let (is_new_revision, alignment) = (claiming.is_empty(), self.matcher.align(&claiming, revision));
        let mut row_of: FxHashMap<usize, usize> = alignment.pairs.iter().map(|&(row, at)| (at, row)).collect();
        let mut taken = self.ids_in(rev);

        // The same words as in another revision. The nearest revision's rows have the first claim.
        let mut elsewhere: Vec<usize> =
            (0..self.drafts.len()).filter(|&at| !taken.contains(&self.drafts[at].id)).collect();
        elsewhere.sort_by_key(|&at| previous.is_none_or(|previous| !self.drafts[at].revs.contains(previous)));
        for (order, at) in self.matcher.pair(
            elsewhere.iter().map(|&at| &self.drafts[at].quote).enumerate(),
            sentences,
            &alignment.unquoted,
        ) {
            let row = elsewhere[order];
            if taken.insert(self.drafts[row].id.clone()) {
                self.extend(row, rev, &sentences[at]);
                news.extended.push(self.drafts[row].id.clone());
                row_of.insert(at, row);
            }
        }

        let mut free: Vec<usize> = alignment.unquoted.into_iter().filter(|at| !row_of.contains_key(at)).collect();
        free.retain(|&at| self.retired.get_mut(&sentences[at].key).map(|it| *it = Some(&sentences[at])).is_none());
        let in_previous = |at: &usize| {
            previous.is_some_and(|previous| self.drafts[*at].revs.contains(previous))
                && !taken.contains(&self.drafts[*at].id)
        };
        let linked = |at: &usize| {
            self.drafts[*at].quote.url.is_some() || self.drafts.iter().all(|draft| draft.quote.url.is_none())
        };
        let forerunners: Vec<usize> =
            alignment.lost.iter().copied().filter(linked).chain(elsewhere.into_iter().filter(in_previous)).collect();
        for (old, at) in self.rewordings(&forerunners, sentences, &free) {
            if self.drafts[old].revs.contains(rev) || taken.insert(self.drafts[old].id.clone()) {
                row_of.insert(at, self.reword(old, rev, &sentences[at]));
                news.reworded.push(self.drafts[old].id.clone());
            }
        }

        free.retain(|at| !row_of.contains_key(at));
        for at in free {
            let on_page = (0..at).rev().take_while(|&before| sentences[before].page == sentences[at].page);
            let follows = on_page.filter_map(|before| row_of.get(&before).copied()).next();
            let id = self.mint(&sentences[at]);
            news.added.push(id.clone());
            row_of.insert(at, self.add(id, rev, &sentences[at], None, follows));
        }
        row_of.into_iter().for_each(|(at, row)| self.drafts[row].last_url = Some(&sentences[at].url));
        if let Some(previous) = previous.filter(|_| is_new_revision) {
            news.dropped = self
                .ids_in(previous)
                .difference(&self.ids_in(rev))
                .cloned()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .collect();
        }
        news
    }

    fn extend(&mut self, row: usize, rev: usize, sentence: &Sentence) {
        let draft = &mut self.drafts[row];
        // A link follows the latest revision, unless someone has pointed it elsewhere.
        if draft.revs.iter().all(|known| known < rev) && draft.quote.url.as_deref() == draft.last_url {
            draft.quote.url = Some(sentence.url.clone());
        }
        draft.revs |= AxisSet::only(rev);
    }

    fn rewordings(&self, rows: &[usize], sentences: &[Sentence], free: &[usize]) -> Vec<(usize, usize)> {
        let roles = &self.project.axes.roles;
        let likeness = Likeness::new(rows.iter().map(|&row| (row, &*self.drafts[row].quote.text)), roles);
        let page = |url: Option<&str>| url.map(|url| self.matcher.location(url).0);
        let before: FxHashMap<usize, _> = rows
            .iter()
            .map(|&row| (row, &self.drafts[row].quote))
            .map(|(row, it)| (row, (page(it.url.as_deref()), addressees(&it.text, roles))))
            .collect();
        let mut candidates = Vec::new();
        for &at in free {
            let (new_page, new_roles) = (page(Some(&sentences[at].url)), addressees(&sentences[at].text, roles));
            for (row, score) in likeness.alike(&sentences[at].text) {
                let (old_page, old_roles) = &before[&row];
                let has_moved = old_page.is_some() && *old_page != new_page;
                // The same duty laid on the other side is another requirement.
                let changes_sides = old_roles
                    .as_ref()
                    .zip(new_roles.as_ref())
                    .is_some_and(|(old, new)| old.iter().all(|role| !new.contains(role)));
                candidates.extend((score >= REWORDED[usize::from(has_moved)] && !changes_sides).then_some((
                    u32::MAX - score,
                    has_moved,
                    row,
                    at,
                )));
            }
        }
        candidates.sort_unstable();
        one_to_one(candidates.into_iter().map(|(_, _, row, at)| (row, at)))
    }

    /// The row that has the new words: a new one, unless the old one stood for this revision alone.
    fn reword(&mut self, old: usize, rev: usize, sentence: &'a Sentence) -> usize {
        let draft = &mut self.drafts[old];
        if draft.revs == AxisSet::only(rev) {
            (draft.quote.text, draft.quote.key) = (sentence.text.clone(), sentence.key.clone());
            return old;
        }
        draft.revs = draft.revs - AxisSet::only(rev);
        let id = draft.id.clone();
        self.add(id, rev, sentence, Some(old), Some(old))
    }

    fn add(
        &mut self,
        id: String,
        rev: usize,
        sentence: &'a Sentence,
        rewords: Option<usize>,
        follows: Option<usize>,
    ) -> usize {
        let quote = Quote { text: sentence.text.clone(), key: sentence.key.clone(), url: Some(sentence.url.clone()) };
        self.drafts.push(Draft {
            id,
            quote,
            revs: AxisSet::only(rev),
            existing: None,
            sentence: Some(sentence),
            rewords,
            follows,
            last_url: None,
        });
        self.drafts.len() - 1
    }

    fn mint(&mut self, sentence: &Sentence) -> String {
        let topic: Vec<String> = telling_words(&sentence.topic).take(2).collect();
        let actors = addressees(&sentence.text, &self.project.axes.roles);
        self.minter.mint(
            &topic.join("-"),
            actors.as_ref().filter(|actors| actors.len() == 1).map(|actors| actors[0]),
            &sentence.text,
        )
    }
}
