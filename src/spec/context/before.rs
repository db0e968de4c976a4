//! The text before a sentence, where that sentence leans on it.

use std::sync::Arc;

use super::{Surroundings, as_code_span, as_list, reference};
use crate::spec::passage::Passage;
use crate::spec::sentences;

/// No more than these would fit in a context.
const MOST_STEPS: usize = 20;

impl<'a> Surroundings<'a> {
    /// The earlier passages of the section that have text, the nearest first. Its heading is none.
    pub(super) fn earlier(&self) -> impl Iterator<Item = &'a Passage> + use<'a> {
        self.earlier_than(self.position)
    }

    fn earlier_than(&self, position: usize) -> impl Iterator<Item = &'a Passage> + use<'a> {
        let section = &self.passage().section;
        let earlier = self.passages[..position].iter().rev();
        earlier
            .take_while(move |it| Arc::ptr_eq(&it.section, section) && !it.is_heading)
            .filter(|it| !it.text.is_empty())
    }

    /// The sentence before, and the one before that if the first leans on it in turn.
    pub(super) fn sentences_before(&self) -> Vec<&'a str> {
        let text = match self.offset {
            0 => self.leading_passage().map_or("", |it| &it.text),
            offset => self.passage().text[..offset].trim_end(),
        };
        let mut all = sentences::split(text);
        let leans_back = all
            .last()
            .is_some_and(|it| reference::opens_with_pronoun(it) || it.contains(", it "));
        all.split_off(all.len().saturating_sub(if leans_back { 2 } else { 1 }))
    }

    /// An item follows on from its lead-in, and not from the item above.
    fn leading_passage(&self) -> Option<&'a Passage> {
        let own = self.passage();
        let is_item = own.marker.is_some() || own.is_cell;
        self.earlier()
            .find(|it| it.depth < own.depth || it.depth == own.depth && !is_item)
    }

    /// The sentences `before`, with any further one that says what they or `sentence` point at.
    pub(super) fn with_antecedents(&self, sentence: &str, before: Vec<&'a str>) -> Vec<&'a str> {
        if let Some(above) = self.item_pointed_at() {
            let lead_in = before
                .into_iter()
                .filter(|_| self.own_position == self.position);
            return lead_in.chain([above]).collect();
        }
        let further = self
            .condition_above(&before)
            .or_else(|| self.opening_of_section(sentence, &before));
        let further = further.filter(|it| !before.contains(it));
        further.into_iter().chain(before).collect()
    }

    /// The last sentence of the item above, where an item opens with words such as "These messages".
    fn item_pointed_at(&self) -> Option<&'a str> {
        let own = &self.passages[self.own_position];
        let opens_item =
            own.marker.is_some() && (self.offset == 0 || self.own_position != self.position);
        if !opens_item || !reference::opens_with_demonstrative(&own.text) {
            return None;
        }
        let above = self
            .earlier_than(self.own_position)
            .find(|it| it.depth <= own.depth)?;
        sentences::split(&above.text)
            .pop()
            .filter(|_| above.depth == own.depth)
    }

    /// The lead-in of the list, if that is a condition and the sentences `before` open their item.
    fn condition_above(&self, before: &[&str]) -> Option<&'a str> {
        let own = self.passage();
        if own.marker.is_none() || self.offset == 0 || !own.text.starts_with(before.first()?) {
            return None;
        }
        let lead_in = sentences::split(&self.leading_passage()?.text).pop()?;
        (lead_in.ends_with(':') && reference::is_condition(lead_in)).then_some(lead_in)
    }

    /// A paragraph that says "this field", where the one before names none, means what the section
    /// is about.
    fn opening_of_section(&self, sentence: &str, before: &[&str]) -> Option<&'a str> {
        let opens_paragraph =
            self.offset == 0 && self.passage().depth == 0 && !self.passage().is_cell;
        if !opens_paragraph || !reference::points_past(sentence, before) {
            return None;
        }
        let first = self
            .earlier()
            .last()
            .filter(|it| it.depth == 0 && !it.is_cell)?;
        sentences::split(&first.text).first().copied()
    }

    /// The earlier items, where a rule is met "by" numbered steps and this is one of them.
    pub(super) fn steps_before(&self) -> Option<String> {
        let own = &self.passages[self.own_position];
        let is_numbered = own.marker.as_ref()?.starts_with(char::is_numeric);
        let is_step = is_numbered
            && self.own_position != self.position
            && self.passage().text.ends_with(" by:");
        let between = self
            .passages
            .get(self.position + 1..self.own_position)
            .filter(|_| is_step)?;
        let steps = between
            .iter()
            .filter(|it| it.depth == own.depth && it.marker.is_some());
        let steps = as_list(steps.take(MOST_STEPS));
        (!steps.is_empty()).then(|| format!("After: {steps}"))
    }

    /// The block of code that has ended just before the sentence, if it is short.
    pub(super) fn code_before(&self) -> Option<String> {
        let previous = self.passages[..self.position].last()?;
        as_code_span(previous.code.as_ref().filter(|_| self.offset == 0)?)
    }

    /// The list that has ended just before the sentence.
    pub(super) fn list_before(&self) -> Option<String> {
        let own = self.passage();
        let is_listed = |it: &&Passage| it.depth > own.depth;
        let mut items = Vec::from_iter(self.earlier().take_while(is_listed));
        items.reverse();
        (self.offset == 0 && own.marker.is_none()).then(|| as_list(items))
    }
}
