//! What a paragraph or a list item defines.

use std::ops::Range;

use super::passage::Passage;
use super::{Prose, proof_of_attribute};
use crate::catalogue::candidate::{Doubt, Form};
use crate::catalogue::formats::document::attribute::Attribute;
use crate::catalogue::formats::document::criteria::Criterion;
use crate::catalogue::formats::document::definitions::{Proof, Reach};
use crate::catalogue::formats::document::named_heading::NamedHeading;
use crate::catalogue::formats::document::opening::{Opening, closing_id};
use crate::catalogue::shape::{IdShape, is_coded, leading_word, states_rule, word_count};
use crate::catalogue::{Record, hints};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::markup::{Inline, Nesting};
use crate::model::Level;

/// A bold paragraph of no more words than this stands for a heading.
const HEADING_WORDS: usize = 6;

impl Prose<'_> {
    pub fn read_paragraph(&mut self, nesting: Nesting, paragraph: &Inline) {
        self.definitions.meet_block(nesting, paragraph.range.start);
        self.list_of_rule
            .take_if(|depth| *depth > nesting.list_depth);
        if nesting.opens_item && self.definitions.lead_in().is_some_and(states_rule) {
            self.list_of_rule.get_or_insert(nesting.list_depth);
        }
        let marker = self.opening_marker(nesting, paragraph);
        self.note_stray_markers(paragraph, marker.as_ref());
        if let Some(marker) = marker {
            return self.define_marked(marker, nesting, paragraph);
        }
        let expects_numbers =
            self.criteria.is_some() || paragraph.text.starts_with(char::is_numeric);
        let passages = Passage::split(paragraph, expects_numbers, self.context.columns);
        for &passage in &passages {
            self.read_passage(nesting, passage);
        }
        let mut lines = paragraph.line_starts();
        lines.retain(|start| passages.binary_search_by_key(start, |it| it.start).is_err());
        self.cite_line_openers(paragraph, lines);
    }

    /// Notes each id that opens a later line and a sentence, in case the line was meant to define it.
    fn cite_line_openers(&mut self, paragraph: &Inline, line_starts: Vec<usize>) {
        for start in line_starts {
            let id = leading_word(&paragraph.text[start..]);
            let after = paragraph.text[start + id.len()..].trim_start_matches(['.', ' ']);
            if after.starts_with(char::is_uppercase) && is_coded(id) {
                let record = self.record(Passage::whole(paragraph), start..start + id.len());
                self.cite(record, Doubt::Misplaced);
            }
        }
    }

    /// A paragraph below an anchor that gives it the id `id`.
    pub fn read_anchored(&mut self, id: Inline, nesting: Nesting, paragraph: &Inline) {
        self.definitions.meet_block(nesting, paragraph.range.start);
        let mut record = Record::new(id, self.source.span(paragraph.range.clone()));
        record.text.clone_from(&paragraph.text);
        let proof = Proof::Series { stands_out: true };
        let definition = self.definition(record, Form::Paragraph, Reach::Quote(0), proof);
        self.definitions.add(definition, &paragraph.text);
    }

    fn read_passage(&mut self, nesting: Nesting, passage: Passage) {
        // This comes first, because a criterion that is struck out still uses up its number.
        let nesting = Nesting {
            opens_item: nesting.opens_item && passage.is_first(),
            ..nesting
        };
        let criterion = (self.criteria.as_mut()).and_then(|it| {
            it.read(
                nesting,
                passage.text(),
                passage.in_file().start,
                self.source,
            )
        });
        let reach = match nesting.list_depth {
            0 => Reach::Paragraphs,
            depth => Reach::Item(depth),
        };
        if passage.is_first() && is_retired(passage.inline) {
            self.retire(passage.inline, reach);
        } else if let Some(criterion) = criterion {
            self.define_criterion(criterion, reach.own_paragraph(), passage);
        } else if !self.define_by_id(reach, passage) {
            self.report_lost_criterion(nesting, passage);
            self.continue_definition(nesting, passage);
        }
    }

    fn report_lost_criterion(&mut self, nesting: Nesting, passage: Passage) {
        let criteria = self.criteria.as_ref();
        if criteria.is_some_and(|it| it.loses_rule(nesting, passage.text())) {
            let message = "this item states a rule, but is not read as one: it is outside the list of criteria";
            let help = "move it into that list, with a number of its own, or word it as a remark";
            let warning = Diagnostic::warning(Code::UnreadRequirement, message, help);
            self.warnings
                .push(warning.at(&self.source.span(passage.in_file())));
        }
    }

    /// What follows a struck heading or paragraph is retired with it.
    pub(super) fn retire(&mut self, inline: &Inline, reach: Reach) {
        let span = self.source.span(inline.range.clone());
        if let Some(opening) = Opening::parse(&inline.struck) {
            self.retired.push((opening.id.to_owned(), span.clone()));
        }
        let record = Record::new(Inline::default(), span);
        let proof = Proof::Doubted(Doubt::STRUCK);
        let reach = reach.own_paragraph();
        let mut definition = self.definition(record, Form::Citation, reach, proof);
        definition.record.text.clone_from(&inline.struck);
        self.definitions.add(definition, "");
    }

    /// Says whether `passage` opens a definition.
    fn define_by_id(&mut self, reach: Reach, passage: Passage) -> bool {
        let text = passage.text();
        if let Some((id, rest)) = self.named_id(passage) {
            let mut record = self.record(passage, id);
            rest.clone_into(&mut record.text);
            let definition = self.definition(record, Form::Paragraph, reach, Proof::Declared);
            self.definitions.add(definition, text);
            return true;
        }
        let Some(opening) = Opening::parse(text) else {
            return false;
        };
        let stands_out = passage.is_marked || opening.is_bracketed;
        let is_id = opening.shape != IdShape::Slug || opening.is_slug_of_rule(text, stands_out);
        if !is_id || self.definitions.is_in(opening.id) {
            return false;
        }
        let mut record = self.record(passage, opening.range.clone());
        opening.rest.clone_into(&mut record.text);
        let is_inside = self.definitions.is_in_section();
        let links_away =
            passage.is_first() && links_away(passage.inline, &self.source.text, is_inside);
        if let Some(doubt) = self.doubt_of_opening(&opening, passage, reach, links_away) {
            if opening.shape == IdShape::Coded {
                text.clone_into(&mut record.text);
                self.cite(record, doubt);
            }
            return false;
        }
        let proof = match opening.shape {
            IdShape::Slug => Proof::Rule,
            _ => Proof::Series { stands_out },
        };
        // A bare id in a list, or one that links to its own page, is defined elsewhere.
        let is_listed = opening.rest.is_empty() && reach != Reach::Paragraphs;
        let form = if is_listed || links_away {
            Form::Mention
        } else {
            Form::Paragraph
        };
        let reach = if opening.is_enclosed {
            Reach::Quote(0)
        } else {
            reach
        };
        let definition = self.definition(record, form, reach, proof);
        self.definitions.add(definition, text);
        true
    }

    /// Why the id that opens `passage` is only cited there, if it is.
    fn doubt_of_opening(
        &self,
        opening: &Opening,
        passage: Passage,
        reach: Reach,
        links_away: bool,
    ) -> Option<Doubt> {
        let (text, is_item) = (passage.text(), reach != Reach::Paragraphs);
        let stands_out = passage.is_marked || opening.is_bracketed;
        let has_line_to_itself = !is_item && opening.id == text && opening.shape == IdShape::Coded;
        // Inside a requirement, a sentence may well have another's id for its subject.
        let is_subject = self.definitions.is_in_section()
            && !(is_item || stands_out || has_line_to_itself)
            && opening.separator.is_empty()
            && !self.definitions.is_part_of_open(opening.id)
            && !opening.rest.starts_with("The ");
        // An index may be all that lists a requirement, but a link inside a definition is no index.
        let may_be_index =
            hints::has_requirement_prefix(opening.id) && !self.definitions.is_in_section();
        if links_away && !states_rule(opening.rest) && !may_be_index {
            Some(Doubt::Cited)
        } else if has_line_to_itself || (opening.is_set_apart(stands_out) && !is_subject) {
            None
        } else if (stands_out || is_item || is_subject) && !text.starts_with('`') {
            Some(Doubt::Misplaced)
        } else {
            Some(Doubt::Cited)
        }
    }

    /// The attribute that `passage` opens with. A name in bold needs no colon.
    fn attribute<'p>(&self, passage: Passage<'p>) -> Option<(Attribute, &'p str, usize)> {
        let (text, config) = (passage.text(), self.context.columns);
        let in_bold = || {
            let (name, _) = self.source.text[passage.in_file()].split_once("**")?;
            let value = text.strip_prefix(name).filter(|_| passage.is_marked)?;
            let kind = Attribute::named(name, config)?;
            Some((
                kind,
                &text[..name.len()],
                text.len() - value.trim_start().len(),
            ))
        };
        Attribute::opening(text, config).or_else(in_bold)
    }

    /// The id and the text of a paragraph such as "**Requirement 2.1:** It shall log".
    fn named_id<'p>(&self, passage: Passage<'p>) -> Option<(Range<usize>, &'p str)> {
        let text = passage.text();
        let named = NamedHeading::parse(text, "").filter(|named| named.is_requirement)?;
        let (id, rest) = (named.id?, &text[named.title]);
        let is_set_apart = text[id.end..]
            .trim_start()
            .starts_with([':', '：', '-', '–', '—'])
            || (passage.is_marked && !rest.starts_with(char::is_lowercase));
        (is_set_apart && !self.definitions.is_in(&text[id.clone()])).then_some((id, rest))
    }

    pub(super) fn continue_definition(&mut self, nesting: Nesting, passage: Passage) {
        let text = passage.text();
        let completes_rule = self.list_of_rule.is_some() && !passage.is_marked;
        if let Some((kind, name, value_start)) = self.attribute(passage).filter(|_| !completes_rule)
        {
            let value = &text[value_start..];
            let id = leading_word(value.trim_start_matches('`'));
            let is_only_id = id.len() == value.trim_matches('`').len();
            if kind == Attribute::Id && is_only_id && IdShape::of(id).is_some() {
                let start = value_start + value.find(id).unwrap_or_default();
                let record = self.record(passage, start..start + id.len());
                self.define_section(record, proof_of_attribute(name));
            }
            return self.definitions.add_attribute(kind, name, value);
        }
        if let Some((id, sentence)) = closing_id(text) {
            let mut record = self.record(passage, id);
            sentence.clone_into(&mut record.text);
            self.cite(
                record,
                if states_rule(sentence) {
                    Doubt::Misplaced
                } else {
                    Doubt::Cited
                },
            );
        }
        if nesting.list_depth == 0 && self.stands_for_heading(passage) {
            self.definitions.end_paragraphs();
        }
        self.add_text(text, nesting.list_depth > 0);
    }

    fn stands_for_heading(&self, passage: Passage) -> bool {
        let (text, end) = (passage.text(), passage.inline.range.end);
        passage.is_marked
            && word_count(text) <= HEADING_WORDS
            && !text.contains([':', '：'])
            && self.source.text[end..].starts_with("**")
            && !text.to_lowercase().contains("criteria")
    }

    /// A heading that has criteria becomes their area. It stays a requirement too only if it has a
    /// rule of its own.
    fn define_criterion(&mut self, criterion: Criterion, reach: Reach, passage: Passage) {
        if let Some(criteria) = &self.criteria {
            // A subheading such as "Acceptance Criteria" is not the area.
            self.outline.make_area(criteria.heading_level);
            self.definitions.make_group(&criteria.parent);
        }
        let written = criterion.written_id.unwrap_or_default();
        let id = Inline::plain(&criterion.id, written.clone(), written);
        let mut record = Record::new(id, self.source.span(passage.in_file()));
        criterion.text.clone_into(&mut record.text);
        let definition = self.definition(record, Form::Paragraph, reach, Proof::Declared);
        self.definitions.add(definition, "");
    }
}

/// Whether `paragraph` opens with a link to another file. A link to the web may be a requirement's
/// own, unless it `is_inside` another.
fn links_away(paragraph: &Inline, text: &str, is_inside: bool) -> bool {
    let before = text[..paragraph.text_range.start].trim_end_matches(['*', '`']);
    let is_file = |link: &String| !link.starts_with('#') && (is_inside || !link.contains("://"));
    before.ends_with('[') && paragraph.link.as_ref().is_some_and(is_file)
}

/// Struck words at the start retire a paragraph, unless a rule stands after them that has not lost
/// its id.
fn is_retired(paragraph: &Inline) -> bool {
    if !paragraph.opens_struck {
        return false;
    }
    let has_id = |text: &str| {
        Opening::parse(text).is_some_and(|id| id.shape != IdShape::Slug || paragraph.opens_marked)
    };
    let has_lost_id = has_id(&paragraph.struck) && !has_id(&paragraph.text);
    has_lost_id || !Level::has_keyword(&paragraph.text)
}
