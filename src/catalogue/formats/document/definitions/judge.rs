//! Gives each definition its whole text, and judges it by the others, once the document is read.

use std::collections::{BTreeMap, BTreeSet};

use super::{Definition, Definitions, Entry, Grouping, Proof, Reach};
use crate::catalogue::candidate::{Doubt, Form};
use crate::catalogue::record::append;
use crate::catalogue::series::{self, Member};
use crate::catalogue::shape::{family, has_blank_number, is_coded, series_key, states_rule};
use crate::catalogue::{Mapper, hints};
use crate::model::Level;

/// A text is handed on past no more doubted ids than this, so that a long run of them stays cheap.
const LONGEST_CHAIN: usize = 16;

impl Definitions {
    /// Judges each definition by its series, and gives them all to `mapper`.
    pub fn finish(mut self, mapper: &mut Mapper) {
        let texts = self.texts();
        self.judge_series(&texts);
        self.judge_inner();
        self.judge_patterns();
        self.note_groups();
        let texts = self.texts();
        let chapters = self.families_of_chapters();
        for (entry, text) in self.entries.into_iter().zip(texts) {
            let mut definition = entry.definition;
            let is_group = match definition.grouping {
                Grouping::Never => false,
                Grouping::UnlessRule => entry.holds_definitions && !states_rule(&text),
                Grouping::UnlessText => entry.holds_definitions && text.is_empty(),
                Grouping::Always | Grouping::Title => entry.holds_definitions,
                Grouping::Chapter => chapters.contains(family(&definition.record.id.text)),
                Grouping::OfCriteria => !Level::has_upper_case_keyword(&text),
            };
            let doubt = match definition.proof {
                Proof::Doubted(doubt) => Some(doubt),
                _ if definition.grouping == Grouping::Title => is_group.then_some(Doubt::Title),
                _ => is_group.then_some(Doubt::Group),
            };
            let signs = &mut mapper.catalogue.signs;
            signs.is_declared |= doubt.is_none() && definition.proof == Proof::Declared;
            signs.is_headed |= doubt.is_none()
                && definition.form < Form::Mention
                && definition.section.names_requirements;
            definition.record.text = text;
            mapper.add_record(definition.record, definition.form, doubt);
        }
    }

    fn families_of_chapters(&self) -> BTreeSet<String> {
        let holders = self.entries.iter().filter(|entry| entry.holds_definitions);
        let holders = holders.map(|entry| &entry.definition);
        let chapters = holders.filter(|it| it.grouping == Grouping::Chapter);
        chapters
            .map(|it| family(&it.record.id.text).to_owned())
            .collect()
    }

    /// The whole text of each. What stands under a doubted id is the outer definition's too.
    fn texts(&self) -> Vec<String> {
        let records = self.entries.iter().map(|entry| &entry.definition.record);
        let mut texts: Vec<String> = records.map(|record| record.text.clone()).collect();
        let mut is_opened = vec![false; texts.len()];
        // A lead-in counts only if something follows it, since it may be that of the next list of ids.
        let mut lead_ins: Vec<Vec<&str>> = vec![Vec::new(); texts.len()];
        for (owner, part) in &self.parts {
            let is_opening = !std::mem::replace(&mut is_opened[*owner], true);
            let takers = std::iter::successors(Some(*owner), |&at| self.passes_text_to(at));
            for taker in takers.take(LONGEST_CHAIN).skip(usize::from(is_opening)) {
                lead_ins[taker].push(part);
                let has_text = !texts[taker].is_empty();
                if !part.ends_with(':') || (!has_text && states_rule(part)) {
                    let parts = lead_ins[taker].drain(..).filter(|part| !part.is_empty());
                    parts.for_each(|part| append(&mut texts[taker], part));
                }
            }
        }
        texts
    }

    fn passes_text_to(&self, index: usize) -> Option<usize> {
        let entry = &self.entries[index];
        match entry.definition.proof {
            Proof::Doubted(Doubt::STRUCK) => None,
            Proof::Doubted(Doubt::Alone | Doubt::NoRule) => entry.interrupted.or(entry.outer),
            Proof::Doubted(_) => entry.outer,
            _ => entry.outer.filter(|_| entry.definition.form > Form::Bare),
        }
    }

    fn judge_series(&mut self, texts: &[String]) {
        let mut by_family = BTreeMap::<(&str, bool), (Vec<usize>, Vec<Member>)>::new();
        let mut doubts = Vec::new();
        for (index, (entry, text)) in self.entries.iter().zip(texts).enumerate() {
            let Definition {
                record,
                section,
                reach,
                ..
            } = &entry.definition;
            let Proof::Series { stands_out } = entry.definition.proof else {
                continue;
            };
            let id = record.id.text.as_str();
            let text = if states_rule(text) || record.title.is_empty() {
                text
            } else {
                &record.title
            };
            // The rules below a numbered title do not make the title one.
            let is_numbered = id.starts_with(char::is_numeric) && !record.text.is_empty();
            let text = if is_numbered { &record.text } else { text };
            if section.lists_test_case(id, text) {
                doubts.push((index, Doubt::TestCase));
                continue;
            }
            if section.explains_scale(id) {
                doubts.push((index, Doubt::SCALE));
                continue;
            }
            let is_heading = matches!(reach, Reach::Section(_));
            if is_heading && self.has_directives && !states_rule(text) {
                doubts.push((index, Doubt::Group));
                continue;
            }
            // Numbered sections and numbered paragraphs are two series, as `L2` and `L2-01` are.
            let is_section_number = is_heading && id.starts_with(char::is_numeric) && !is_coded(id);
            let key = (
                series_key(id),
                is_section_number || series::is_letter_and_number(id),
            );
            let (indexes, members) = by_family.entry(key).or_default();
            indexes.push(index);
            members.push(Member {
                id,
                text,
                is_heading,
                stands_out,
                is_under_requirements: section.names_requirements,
            });
        }
        let has_named_series = by_family.values().any(|(_, it)| series::is_named(it));
        for (indexes, members) in by_family.into_values() {
            if let Some(doubt) = series::judge(&members, has_named_series) {
                doubts.extend(indexes.into_iter().map(|index| (index, doubt)));
            }
        }
        for (index, doubt) in doubts {
            self.entries[index].definition.proof = Proof::Doubted(doubt);
        }
    }

    /// Finds the `REQ-XYZ` with which a document shows how its ids are made.
    fn judge_patterns(&mut self) {
        for entry in &mut self.entries {
            let id = &entry.definition.record.id.text;
            if has_blank_number(id) {
                entry.definition.proof = Proof::Doubted(Doubt::PATTERN);
            }
        }
    }

    /// Finds the ids inside a definition that number its parts, or refer to its like in other files.
    fn judge_inner(&mut self) {
        let mut outers_by_id = BTreeMap::<&str, BTreeSet<usize>>::new();
        for entry in &self.entries {
            let outers = outers_by_id.entry(&entry.definition.record.id.text);
            outers.or_default().extend(entry.outer);
        }
        let is_outermost =
            |entry: &&Entry| entry.outer.is_none() && entry.definition.reach != Reach::Nothing;
        let has_one_outermost = self.entries.iter().filter(is_outermost).count() == 1;
        let (mut restarted, mut inner) = (BTreeSet::new(), Vec::new());
        for (index, entry) in self.entries.iter().enumerate() {
            let (Some(outer), Proof::Series { .. }) = (entry.outer, entry.definition.proof) else {
                continue;
            };
            let (id, outer) = (
                &entry.definition.record.id.text,
                &self.entries[outer].definition,
            );
            let outer_id = &outer.record.id.text;
            if matches!(outer.proof, Proof::Doubted(_)) || id.starts_with(outer_id) {
                continue;
            }
            let is_in_whole_file = has_one_outermost && matches!(outer.reach, Reach::Section(_));
            let is_alike = family(id) == family(outer_id);
            let is_first = id[family(id).len()..].trim_start_matches(['-', '_', '0']) == "1";
            if is_first
                && !is_alike
                && !hints::has_requirement_prefix(id)
                && (is_in_whole_file || outers_by_id[&**id].len() > 1)
            {
                restarted.insert(family(id).to_owned());
            }
            let is_rule = states_rule(&entry.definition.record.text);
            inner.push((index, is_in_whole_file && is_alike && !is_rule));
        }
        for (index, is_reference) in inner {
            let definition = &mut self.entries[index].definition;
            if restarted.contains(family(&definition.record.id.text)) {
                definition.proof = Proof::Doubted(Doubt::Part);
            } else if is_reference && !matches!(definition.reach, Reach::Section(_)) {
                definition.form = Form::Mention;
            }
        }
    }

    /// Inner entries come after their outer ones, so one pass from the end reaches the outermost.
    fn note_groups(&mut self) {
        for index in (0..self.entries.len()).rev() {
            let entry = &self.entries[index];
            let definition = &entry.definition;
            let is_defined = !matches!(definition.proof, Proof::Doubted(_));
            let counts = entry.holds_definitions || (is_defined && definition.form < Form::Mention);
            if let (true, Some(outer)) = (counts, entry.outer) {
                self.entries[outer].holds_definitions = true;
            }
        }
    }
}
