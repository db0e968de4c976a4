//! Gives each sentence of each revision a row: one that has its words, one that it rewords, or a
//! new one.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Conflict, Draft};
use super::rewording::Succession;
use super::{RevisionChanges, cells, rewording};
use crate::catalogue::Catalogue;
use crate::catalogue::columns::Field;
use crate::catalogue::mint::{IdGenerator, significant_words};
use crate::catalogue::quotes::{Matcher, Quote};
use crate::catalogue::shape::family;
use crate::config::Project;
use crate::model::{Axes, AxisSet};
use crate::spec::sentences::key;
use crate::spec::subject::addressees;
use crate::spec::{Revision, Sentence, context};

pub struct Merged<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub changes: Vec<RevisionChanges>,
    /// At most one for each row.
    pub conflicts: Vec<Conflict<'a>>,
    /// Sentences that got no row, because theirs is struck out.
    pub struck: Vec<&'a Sentence>,
}

pub fn merge<'a>(
    project: &'a Project,
    catalogue: &'a Catalogue,
    drafts: Vec<Draft<'a>>,
    revisions: &'a [Revision],
) -> Merged<'a> {
    let live_ids = catalogue
        .requirements
        .iter()
        .map(|row| row.bare_id().to_owned());
    let mut merger = Merger {
        axes: &project.axes,
        matcher: Matcher::new(project),
        id_generator: IdGenerator::new(
            live_ids.chain(catalogue.retired.iter().map(|row| row.id.clone())),
        ),
        struck: catalogue
            .retired
            .iter()
            .map(|row| (key(&row.text), None))
            .collect(),
        drafts,
        conflicts: BTreeMap::new(),
    };
    let (mut changes, mut previous) = (Vec::new(), None);
    for (rev, revision) in revisions
        .iter()
        .enumerate()
        .filter(|(_, revision)| revision.has_pages)
    {
        changes.push(merger.merge_revision(rev, previous.replace(rev), revision));
    }
    Merged {
        drafts: merger.drafts,
        changes,
        conflicts: merger.conflicts.into_values().collect(),
        struck: merger.struck.into_values().flatten().collect(),
    }
}

struct Merger<'a> {
    axes: &'a Axes,
    matcher: Matcher<'a>,
    id_generator: IdGenerator,
    /// The keys of the struck rows, each with its sentence if that is still in the text.
    struck: BTreeMap<String, Option<&'a Sentence>>,
    drafts: Vec<Draft<'a>>,
    /// By draft.
    conflicts: BTreeMap<usize, Conflict<'a>>,
}

/// The work on one revision. Drafts and sentences are named by their indices.
struct Pass<'a> {
    rev: usize,
    previous: Option<usize>,
    sentences: &'a [Sentence],
    /// The sentences that have no row yet.
    free: Vec<usize>,
    row_of_sentence: FxHashMap<usize, usize>,
    /// The ids that have a row in this revision.
    taken_ids: FxHashSet<String>,
    changes: RevisionChanges,
}

impl Pass<'_> {
    fn drop_settled_sentences(&mut self) {
        self.free
            .retain(|sentence| !self.row_of_sentence.contains_key(sentence));
    }
}

impl<'a> Merger<'a> {
    fn merge_revision(
        &mut self,
        rev: usize,
        previous: Option<usize>,
        revision: &'a Revision,
    ) -> RevisionChanges {
        for draft in self.drafts.iter_mut().filter(|it| it.revs.contains(rev)) {
            if let Some(row) = draft.existing() {
                draft.quote.url = row.url_in(rev, &self.axes.revs).map(Into::into);
            }
        }
        let rows = self
            .drafts
            .iter()
            .enumerate()
            .filter(|(_, draft)| draft.revs.contains(rev));
        let quotes: Vec<(usize, &Quote)> = rows.map(|(row, draft)| (row, &draft.quote)).collect();
        let is_new_revision = quotes.is_empty();
        let alignment = self.matcher.align(&quotes, revision);
        let mut pass = Pass {
            rev,
            previous,
            sentences: &revision.sentences,
            free: alignment.unquoted.clone(),
            row_of_sentence: alignment
                .pairs
                .iter()
                .map(|&(row, sentence)| (sentence, row))
                .collect(),
            taken_ids: self.ids_in(rev),
            changes: RevisionChanges {
                rev: self.axes.revs.name(rev).map(str::to_owned),
                ..RevisionChanges::default()
            },
        };
        self.carry_over(&mut pass);
        self.set_struck_sentences_aside(&mut pass);
        self.reword_by_own_id(&mut pass, &alignment.lost);
        self.reword(&mut pass, &alignment.lost);
        self.withdraw_reversed(&mut pass, &alignment.lost, &alignment.unquoted);
        self.add_rows(&mut pass);

        for (&sentence, &row) in &pass.row_of_sentence {
            let (draft, url) = (&mut self.drafts[row], &revision.sentences[sentence].url);
            if !self.conflicts.contains_key(&row) {
                draft.urls.insert(rev, url);
            }
            // The next revision's sentences are held against the newest place of this one.
            draft.quote.url = draft.quote.url.take().map(|_| url.clone());
        }
        if is_new_revision && let Some(previous) = previous {
            let dropped: BTreeSet<String> = self
                .ids_in(previous)
                .difference(&pass.taken_ids)
                .cloned()
                .collect();
            pass.changes.dropped.extend(dropped);
        }
        pass.changes
    }

    fn ids_in(&self, rev: usize) -> FxHashSet<String> {
        self.drafts
            .iter()
            .filter(|draft| draft.revs.contains(rev))
            .map(|draft| draft.id.clone())
            .collect()
    }

    fn is_in_previous(&self, row: usize, pass: &Pass) -> bool {
        pass.previous
            .is_some_and(|previous| self.drafts[row].revs.contains(previous))
    }

    /// The rows whose ids have no row in this revision yet.
    fn rows_of_other_revisions(&self, pass: &Pass) -> Vec<usize> {
        (0..self.drafts.len())
            .filter(|&row| !pass.taken_ids.contains(&self.drafts[row].id))
            .collect()
    }

    /// Extends to this revision the rows of others that have the same words.
    fn carry_over(&mut self, pass: &mut Pass<'a>) {
        let mut rows = self.rows_of_other_revisions(pass);
        // The rows of the revision before have the first claim.
        rows.sort_by_key(|&row| !self.is_in_previous(row, pass));
        let quotes = rows.iter().map(|&row| &self.drafts[row].quote).enumerate();
        for (position, sentence) in self.matcher.pair(quotes, pass.sentences, &pass.free) {
            let row = rows[position];
            let id = &self.drafts[row].id;
            if !is_renumbered(id, &pass.sentences[sentence]) && pass.taken_ids.insert(id.clone()) {
                self.extend(row, sentence, pass);
                pass.row_of_sentence.insert(sentence, row);
            }
        }
        pass.drop_settled_sentences();
    }

    fn extend(&mut self, row: usize, sentence: usize, pass: &mut Pass<'a>) {
        let (draft, sentence) = (&mut self.drafts[row], &pass.sentences[sentence]);
        if draft.is_edited(Field::Revs) {
            return self.note_conflict(row, Field::Revs, sentence);
        }
        draft.revs |= AxisSet::only(pass.rev);
        pass.changes.extended.push(draft.id.clone());
    }

    fn set_struck_sentences_aside(&mut self, pass: &mut Pass<'a>) {
        pass.free.retain(|&position| {
            let sentence = &pass.sentences[position];
            let Some(of_struck_row) = self.struck.get_mut(&sentence.key) else {
                return true;
            };
            *of_struck_row = Some(sentence);
            false
        });
    }

    /// The rows that a sentence of this revision may be a rewording of: the `lost` ones, and those
    /// of the revision before.
    fn rows_in_want(&self, pass: &Pass, lost: &[usize]) -> Vec<usize> {
        let settled: FxHashSet<usize> = pass.row_of_sentence.values().copied().collect();
        let is_open = |&row: &usize| {
            let draft = &self.drafts[row];
            draft.may_be_reworded() && draft.revs.contains(pass.rev) && !settled.contains(&row)
        };
        // A row of an earlier revision is not changed by a rewording, so it may well be anyone's.
        let earlier = self.rows_of_other_revisions(pass).into_iter();
        let earlier = earlier.filter(|&row| self.is_in_previous(row, pass));
        lost.iter()
            .copied()
            .filter(is_open)
            .chain(earlier)
            .collect()
    }

    /// A sentence to which the specification gives the id of a row is that row's, whatever it says.
    fn reword_by_own_id(&mut self, pass: &mut Pass<'a>, lost: &[usize]) {
        let rows = self.rows_in_want(pass, lost).into_iter();
        let mut by_id: FxHashMap<String, usize> =
            rows.map(|row| (self.drafts[row].id.clone(), row)).collect();
        let pair = |&position: &usize| {
            Some((
                by_id.remove(pass.sentences[position].own_id.as_ref()?)?,
                position,
            ))
        };
        let pairs = pass.free.iter().filter_map(pair).collect();
        self.give_new_words(pass, pairs);
    }

    fn successions(&self, rows: &[usize], pass: &Pass<'a>, among: &[usize]) -> Vec<Succession> {
        let (drafts, roles) = (&self.drafts, &self.axes.roles);
        rewording::pair(drafts, rows, pass.sentences, among, &self.matcher, roles)
    }

    fn reword(&mut self, pass: &mut Pass<'a>, lost: &[usize]) {
        let successions = self.successions(&self.rows_in_want(pass, lost), pass, &pass.free);
        let keeps_id = |it: &Succession| {
            !it.is_opposite && !is_renumbered(&self.drafts[it.row].id, &pass.sentences[it.sentence])
        };
        let kept = successions.into_iter().filter(keeps_id);
        let pairs = kept.map(|it| (it.row, it.sentence)).collect();
        self.give_new_words(pass, pairs);
    }

    /// Takes out of this revision each `lost` row of which a `new` sentence says the opposite, so
    /// that its evidence stops counting there. One that is left with no revision is struck out.
    fn withdraw_reversed(&mut self, pass: &mut Pass<'a>, lost: &[usize], new: &[usize]) {
        let mut rows = self.rows_in_want(pass, lost);
        rows.retain(|&row| self.drafts[row].revs.contains(pass.rev));
        if rows.is_empty() {
            return;
        }
        for succession in self.successions(&rows, pass, new) {
            let draft = &mut self.drafts[succession.row];
            let rest = draft.revs - AxisSet::only(pass.rev);
            let is_edited =
                draft.is_edited(Field::Text) || !rest.is_empty() && draft.is_edited(Field::Revs);
            if succession.is_opposite && !is_edited {
                draft.revs = rest;
                pass.changes.dropped.push(draft.id.clone());
            }
        }
    }

    /// Each of `pairs` is a row and a sentence.
    fn give_new_words(&mut self, pass: &mut Pass<'a>, pairs: Vec<(usize, usize)>) {
        for (old, position) in pairs {
            let (id, sentence) = (self.drafts[old].id.clone(), &pass.sentences[position]);
            if !self.drafts[old].revs.contains(pass.rev) && !pass.taken_ids.insert(id.clone()) {
                continue;
            }
            if let Some(field) = self.edit_in_the_way(old, pass.rev, sentence) {
                self.note_conflict(old, field, sentence);
                pass.row_of_sentence.insert(position, old);
                continue;
            }
            pass.row_of_sentence
                .insert(position, self.row_with_new_words(old, pass.rev, sentence));
            pass.changes.reworded.push(id);
        }
        pass.drop_settled_sentences();
    }

    /// The edited cell that would have to change for `row` to take the words of `sentence`.
    fn edit_in_the_way(&self, row: usize, rev: usize, sentence: &Sentence) -> Option<Field> {
        let (draft, roles) = (&self.drafts[row], &self.axes.roles);
        if !draft.revs.contains(rev) {
            return None;
        }
        let (old, new) = (&draft.quote.text, &sentence.text);
        let changes = [
            (Field::Text, true),
            (Field::Revs, draft.revs != AxisSet::only(rev)),
            // A level that someone set was chosen for the old words.
            (Field::Level, true),
            (
                Field::Roles,
                cells::roles_of(old, roles) != cells::roles_of(new, roles),
            ),
        ];
        changes
            .into_iter()
            .find(|&(field, changes)| changes && draft.is_edited(field))
            .map(|(field, _)| field)
    }

    /// A new row, unless the `old` one stood for this revision alone.
    fn row_with_new_words(&mut self, old: usize, rev: usize, sentence: &'a Sentence) -> usize {
        let draft = &mut self.drafts[old];
        if draft.revs == AxisSet::only(rev) {
            draft.take_words_of(sentence);
            return old;
        }
        draft.revs = draft.revs - AxisSet::only(rev);
        let id = draft.id.clone();
        self.push(Draft::new(id, rev, sentence, Some(old), Some(old)))
    }

    fn add_rows(&mut self, pass: &mut Pass<'a>) {
        for position in std::mem::take(&mut pass.free) {
            let sentence = &pass.sentences[position];
            let mut earlier_on_page = (0..position)
                .rev()
                .take_while(|&earlier| pass.sentences[earlier].page == sentence.page);
            let follows =
                earlier_on_page.find_map(|earlier| pass.row_of_sentence.get(&earlier).copied());
            let own_id = sentence
                .own_id
                .clone()
                .filter(|id| self.id_generator.reserve(id));
            let id = own_id.unwrap_or_else(|| self.mint_id(sentence));
            pass.changes.added.push(id.clone());
            pass.row_of_sentence.insert(
                position,
                self.push(Draft::new(id, pass.rev, sentence, None, follows)),
            );
        }
    }

    fn push(&mut self, draft: Draft<'a>) -> usize {
        self.drafts.push(draft);
        self.drafts.len() - 1
    }

    fn note_conflict(&mut self, draft: usize, field: Field, sentence: &'a Sentence) {
        if let Some(row) = self.drafts[draft].existing() {
            self.conflicts.entry(draft).or_insert(Conflict {
                row,
                field,
                sentence,
            });
        }
    }

    fn mint_id(&mut self, sentence: &Sentence) -> String {
        let topic: Vec<String> = significant_words(&sentence.topic).take(2).collect();
        let actor = match addressees(&sentence.text, &self.axes.roles).as_deref() {
            Some(&[only]) => Some(only),
            _ => None,
        };
        self.id_generator
            .mint(&topic.join("-"), actor, context::split(&sentence.text).0)
    }
}

/// Whether the specification has given the sentence another of its own ids than `id`.
fn is_renumbered(id: &str, sentence: &Sentence) -> bool {
    let own = sentence.own_id.as_deref();
    own.is_some_and(|own| own != id && family(own) == family(id))
}
