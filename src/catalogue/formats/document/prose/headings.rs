//! What a heading defines.

use super::passage::Passage;
use super::{Prose, SCENARIOS_LABEL};
use crate::catalogue::candidate::{Doubt, Form};
use crate::catalogue::formats::document::attribute::Attribute;
use crate::catalogue::formats::document::criteria::Criteria;
use crate::catalogue::formats::document::definitions::{Definition, Grouping, Proof, Reach};
use crate::catalogue::formats::document::named_heading::NamedHeading;
use crate::catalogue::formats::document::opening::{Opening, closing_id, ids_in_heading};
use crate::catalogue::series::{is_letter_and_number, may_be_name};
use crate::catalogue::shape::{IdShape, states_rule, word_count};
use crate::files::markup::Inline;
use crate::files::paths;

/// A numbered heading is itself a rule only if it has this many words. "2.1 What you must do" is not.
const RULE_WORDS: usize = 6;

impl Prose<'_> {
    pub fn read_heading(&mut self, level: usize, heading: &Inline) {
        self.outline.close(level);
        self.definitions.meet_heading(level);
        self.is_in_scenario = false;
        self.list_of_rule = None;
        self.criteria.take_if(|open| open.heading_level >= level);
        if let Some(criteria) = &mut self.criteria {
            criteria.read_lead_in(&heading.text);
        }
        if heading.opens_struck {
            self.retire(heading, Reach::Section(level));
            return self.outline.push(level, &heading.text, false);
        }
        let definition = self.heading_definition(level, heading);
        let is_own_title = definition
            .as_ref()
            .is_some_and(|definition| self.definitions.is_in(&definition.record.id.text));
        // A heading that may only group requirements is their area.
        let is_requirement = definition
            .as_ref()
            .is_some_and(|it| it.grouping == Grouping::Never);
        match definition {
            Some(definition) if is_own_title => {
                self.read_subheading(level, &definition.record.title)
            }
            Some(definition) => self.definitions.add(definition, &heading.text),
            None => {
                self.cite_ids_in(heading);
                self.read_subheading(level, &heading.text);
            }
        }
        self.outline.push(level, &heading.text, is_requirement);
    }

    /// A heading inside a definition is part of it.
    fn read_subheading(&mut self, level: usize, title: &str) {
        let Some(outer) = self.definitions.innermost().filter(|_| !title.is_empty()) else {
            return;
        };
        let name = title.trim_end_matches(':');
        let own_title = &mut outer.record.title;
        if own_title.is_empty() && (level == 1 || outer.reach == Reach::Section(0)) {
            title.clone_into(own_title);
        } else if level == 1 && title.contains(&*own_title) {
            // The page's heading repeats the title in its front matter.
        } else if title.starts_with("Scenario:") {
            self.is_in_scenario = true;
            self.definitions.add_label(SCENARIOS_LABEL, title);
        } else if let Some(kind @ (Attribute::Text | Attribute::Label)) =
            Attribute::named(name, self.context.columns)
        {
            self.definitions.add_attribute(kind, name, "");
        } else {
            self.definitions
                .add_attribute(Attribute::Text, name, &format!("{name}:"));
        }
    }

    fn cite_ids_in(&mut self, heading: &Inline) {
        for range in ids_in_heading(&heading.text) {
            let record = self.record(Passage::whole(heading), range);
            self.cite(record, Doubt::Misplaced);
        }
    }

    /// A heading such as "Requirement 3" also starts the numbering of criteria.
    fn heading_definition(&mut self, level: usize, heading: &Inline) -> Option<Definition> {
        let text = &heading.text;
        let has_number_or_title =
            text.contains(|c: char| c.is_ascii_digit() || matches!(c, ':' | '：'));
        let named = has_number_or_title.then(|| NamedHeading::parse(text, &self.source.path));
        let Some(named) = named.flatten() else {
            return self.definition_by_id(level, heading);
        };
        let number = named.id.clone().map(|id| &text[id]);
        let number = number.filter(|id| IdShape::of(id) == Some(IdShape::Number));
        self.criteria = number.map(|number| Criteria::new(number, level));
        // OpenSpec has no ids, so the title serves as one.
        let (id, title) = match named.id {
            _ if !named.is_requirement => return None,
            Some(id) => (id, &text[named.title]),
            None if !named.title.is_empty() && text.contains([':', '：']) => (named.title, ""),
            None => return None,
        };
        let mut record = self.record(Passage::whole(heading), id);
        title.clone_into(&mut record.title);
        let mut definition = self.definition(
            record,
            Form::Heading,
            Reach::Section(level),
            Proof::Declared,
        );
        if level == 1 {
            // A title that serves as an id is that of the document, if others stand under it.
            definition.grouping = if title.is_empty() {
                Grouping::Always
            } else {
                Grouping::UnlessRule
            };
        }
        Some(definition)
    }

    fn definition_by_id(&self, level: usize, heading: &Inline) -> Option<Definition> {
        let text = &heading.text;
        let id_attribute =
            Attribute::opening(text, self.context.columns).filter(|it| it.0 == Attribute::Id);
        let opening =
            id_attribute.map_or_else(|| Opening::parse(text), |(.., at)| Opening::at(text, at));
        let opening = opening.filter(|opening| match opening.shape {
            IdShape::Coded => opening.is_set_apart(true),
            IdShape::Dotted => states_rule(opening.rest) && word_count(opening.rest) >= RULE_WORDS,
            IdShape::Slug => opening.is_slug_of_rule(text, true),
            IdShape::Number => false,
        });
        let (id, title, form, grouping) = match opening {
            Some(opening) => {
                let grouping =
                    if is_letter_and_number(opening.id) && !opening.separator.contains(':') {
                        Grouping::Chapter
                    } else if text.starts_with(char::is_numeric) && opening.range.start > 0 {
                        Grouping::UnlessText
                    } else if level == 1 && id_attribute.is_none() && may_be_name(opening.id) {
                        Grouping::Title
                    } else {
                        Grouping::Never
                    };
                (opening.range, opening.rest, Form::Heading, grouping)
            }
            None => {
                let (id, title) = closing_id(text)?;
                (id, title, Form::Citation, Grouping::Always)
            }
        };
        let mut record = self.record(Passage::whole(heading), id);
        title.clone_into(&mut record.title);
        let proof = Proof::Series { stands_out: true };
        // The file of one requirement is all about it, whatever the levels of its headings.
        let is_whole_file = paths::stem(&self.source.path) == record.id.text
            || (level == 1 && id_attribute.is_some());
        let reach = Reach::Section(if is_whole_file { 0 } else { level });
        let mut definition = self.definition(record, form, reach, proof);
        definition.grouping = grouping;
        Some(definition)
    }
}
