//! Requirements outside tables: headings, list items and paragraphs that open with an id.
//!
//! Blocks are read in order. Each one opens a new definition, continues the last one, or is neither.

mod adjacent;
mod criteria;
mod definition;
mod leading_id;
mod named_heading;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::outline::{Heading, Outline};
use crate::catalogue::restated::Form;
use crate::catalogue::{Catalogue, Context, Marker};
use crate::files::markdown;
use crate::files::markup::{Block, Inline, Nesting};
use crate::files::{Source, line_start};
use crate::model::Level;
use adjacent::SplitAt;
use criteria::{Criteria, Criterion};
use definition::Definition;
use leading_id::{IdKind, LeadingId};
use named_heading::NamedHeading;

pub struct Prose<'a> {
    source: &'a Source,
    context: &'a Context<'a>,
    outline: Outline,
    definitions: Vec<Definition>,
    /// Nothing has come between the last definition and the next block, which can so continue it.
    is_open: bool,
    /// If the last definition is a heading, its level, until its section ends.
    section_level: Option<usize>,
    /// Set under a heading such as "Requirement 3".
    criteria: Option<Criteria>,
    marker_prefixes: Vec<String>,
}

impl<'a> Prose<'a> {
    pub fn new(source: &'a Source, context: &'a Context<'a>) -> Self {
        Self {
            source,
            context,
            outline: Outline::default(),
            definitions: Vec::new(),
            is_open: false,
            section_level: None,
            criteria: None,
            marker_prefixes: Vec::new(),
        }
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Adds the requirements that were read to the file's `catalogue`.
    pub fn finish(mut self, catalogue: &mut Catalogue) {
        catalogue.marker_prefixes = self.marker_prefixes;
        definition::drop_unconfirmed(&mut self.definitions, self.source);
        for definition in self.definitions {
            let form = definition.form;
            let requirement = definition.into_requirement(self.source, self.context.axes);
            catalogue.tentative.push((form, requirement));
        }
    }

    fn define(&mut self, mut definition: Definition) {
        definition.area = self.outline.area();
        if self.outline.is_in_summary() {
            definition.form = Form::Mention;
        }
        self.definitions.push(definition);
        self.is_open = true;
        self.section_level = None;
    }

    pub fn read_heading(&mut self, level: usize, heading: &Inline) {
        self.outline.close(level);
        self.criteria
            .take_if(|criteria| criteria.heading_level >= level);
        if let Some(criteria) = &mut self.criteria {
            criteria.read_lead_in(&heading.text);
        }
        self.section_level
            .take_if(|open| *open >= level || heading.opens_struck);
        self.is_open = false;

        let definition = self.heading_definition(level, heading);
        let is_requirement = definition.is_some();
        if let Some(definition) = definition {
            self.define(definition);
            self.section_level = Some(level);
        }
        self.outline.push(Heading {
            level,
            title: heading.text.as_str().into(),
            is_requirement,
        });
    }

    /// What a heading defines. One such as "Requirement 3" also starts the numbering of criteria.
    fn heading_definition(&mut self, level: usize, heading: &Inline) -> Option<Definition> {
        let text = &heading.text;
        let may_define = text.contains(|c: char| c.is_ascii_digit() || matches!(c, ':' | '：'));
        if !may_define || heading.opens_struck || self.outline.is_in_removed() {
            return None;
        }
        let Some(named) = NamedHeading::parse(text, &self.source.path) else {
            return self.definition_by_id(heading, Form::Heading);
        };
        let own_index = named.is_requirement.then_some(self.definitions.len());
        self.criteria = match named.id.clone().map(|id| &text[id]) {
            Some(id) if is_whole_number(id) => Some(Criteria::new(id, level, own_index)),
            _ => None,
        };
        if !named.is_requirement {
            return None;
        }
        match named.id {
            Some(id) => Some(Definition::in_heading(id, &text[named.title], heading)),
            // OpenSpec has no ids, so the title serves as one.
            None if !named.title.is_empty() => {
                Some(Definition::in_heading(named.title, "", heading))
            }
            None => None,
        }
    }

    /// What a heading or a paragraph defines by opening with an id.
    fn definition_by_id(&self, inline: &Inline, form: Form) -> Option<Definition> {
        let leading = LeadingId::defined_by(inline, form, &self.outline)?;
        let mut definition = if form == Form::Heading {
            Definition::in_heading(leading.range.clone(), leading.rest, inline)
        } else {
            Definition::in_paragraph(leading.id, leading.rest, inline)
        };
        definition.doubtful_prefix = leading.doubtful_prefix(inline, form).map(str::to_owned);
        definition.written_id = Some(inline.locate(leading.range));
        Some(definition)
    }

    pub fn read_paragraph(&mut self, nesting: Nesting, paragraph: &Inline) {
        let is_numbered =
            self.criteria.is_some() || paragraph.text.starts_with(|c: char| c.is_ascii_digit());
        let split_at = if is_numbered {
            SplitAt::CodedAndDottedIds
        } else {
            SplitAt::CodedIds
        };
        let parts = adjacent::split(&self.source.text, paragraph.range.clone(), split_at);
        if parts.is_empty() {
            let marker = self.opening_marker(nesting, paragraph);
            self.read_single(nesting, paragraph, marker);
        }
        for part in parts {
            self.read_part(nesting, part);
        }
    }

    fn opening_marker<'p>(&self, nesting: Nesting, paragraph: &'p Inline) -> Option<Marker<'p>> {
        if nesting.list_depth > 0 {
            return None;
        }
        let first_line = self.source.text[paragraph.range.clone()].lines().next()?;
        (self.context.marker.read)(first_line, &paragraph.text)
    }

    /// Reads some lines of a paragraph as a paragraph of their own.
    fn read_part(&mut self, nesting: Nesting, part: Range<usize>) {
        let text = &self.source.text;
        // With their indent, the lines could be read as code.
        let start = part.end - text[part.clone()].trim_start().len();
        markdown::read_part(text, start..part.end, |block| {
            if let Block::Paragraph(_, paragraph) = block {
                let mut paragraph = paragraph.clone();
                paragraph.range = part.clone();
                self.read_single(nesting, &paragraph, None);
            }
        });
    }

    /// Reads a paragraph that has at most one definition.
    fn read_single(&mut self, nesting: Nesting, paragraph: &Inline, marker: Option<Marker>) {
        // This comes first, because a criterion that is struck out still uses up its number.
        let criterion = match &mut self.criteria {
            Some(criteria) => criteria.read(nesting, paragraph, self.source),
            None => None,
        };
        if is_retired(paragraph) {
            self.is_open = false;
        } else if let Some(marker) = marker {
            self.define_marked(marker, paragraph);
        } else if let Some(criterion) = criterion {
            self.define_criterion(criterion, nesting, paragraph);
        } else if let Some(mut definition) = self.definition_by_id(paragraph, Form::Paragraph) {
            definition.list_depth = nesting.list_depth;
            self.define(definition);
        } else {
            self.continue_last(nesting, paragraph);
        }
    }

    fn define_marked(&mut self, marker: Marker, paragraph: &Inline) {
        let id = &paragraph.text[marker.id.clone()];
        let mut definition = Definition::in_paragraph(id, marker.text, paragraph);
        definition.written_id = Some(paragraph.locate(marker.id));
        definition.version = Some(marker.version.to_owned());
        definition.quote_end = match self.definitions.last() {
            // One quote may hold many markers, and is scanned only for the first.
            Some(last) if last.quote_holds(paragraph.range.start) => last.quote_end,
            _ => Some(quote_end(&self.source.text, paragraph.range.start)),
        };
        self.define(definition);
        self.marker_prefixes.push(marker.prefix.to_owned());
    }

    fn define_criterion(&mut self, criterion: Criterion, nesting: Nesting, paragraph: &Inline) {
        self.make_heading_an_area();
        let mut definition = Definition::in_paragraph(&criterion.id, criterion.text, paragraph);
        definition.written_id = criterion.written_id;
        definition.list_depth = nesting.list_depth;
        self.define(definition);
    }

    /// A heading that has criteria becomes their area. It stays a requirement too only if it has a
    /// rule of its own.
    fn make_heading_an_area(&mut self) {
        let Some(criteria) = &mut self.criteria else {
            return;
        };
        if let Some(index) = criteria.heading_definition.take() {
            let heading = self.definitions.get(index);
            if heading.is_some_and(|heading| !Level::has_upper_case_keyword(&heading.text)) {
                self.definitions.remove(index);
            }
            self.outline.treat_all_as_sections();
        }
        // A subheading such as "Acceptance Criteria" is not the area.
        self.outline.close(criteria.heading_level + 1);
    }

    /// Whether the last definition is a heading whose section reaches here. A scenario only
    /// illustrates it.
    fn is_in_section(&self) -> bool {
        self.section_level.is_some() && !self.outline.is_in_scenario()
    }

    /// Adds a paragraph to the last definition, if it belongs there. A definition goes on through the
    /// lists under it and the rest of its quote. A heading's takes every rule in its section.
    fn continue_last(&mut self, nesting: Nesting, paragraph: &Inline) {
        let is_in_section = self.is_in_section();
        let Some(last) = self.definitions.last_mut() else {
            return;
        };
        // A heading's first rule replaces any introduction that came before it.
        let awaits_rule = is_in_section && !Level::has_keyword(&last.text);
        let is_first_rule = awaits_rule && Level::has_keyword(&paragraph.text);
        let is_first_text = last.text.is_empty() && (self.is_open || is_in_section);
        if is_first_rule || is_first_text {
            last.text.clone_from(&paragraph.text);
            self.is_open = true;
        } else if (self.is_open && last.is_continued_at(nesting))
            || last.quote_holds(paragraph.range.start)
            || (is_in_section && Level::has_upper_case_keyword(&paragraph.text))
        {
            last.append(&paragraph.text);
            self.is_open = true;
        } else {
            self.is_open = awaits_rule;
        }
    }

    /// A row of a table that holds no requirements may be part of the last definition, as a list may.
    pub fn read_table_row(&mut self, cells: &[Inline], range: Range<usize>) {
        let is_in_section = self.is_in_section();
        let Some(last) = self.definitions.last_mut() else {
            return;
        };
        let is_attached = if last.list_depth > 0 {
            ends_in_indented_line(&self.source.text[..range.end])
        } else {
            last.introduces_list()
        };
        let is_rule = |cell: &Inline| Level::has_upper_case_keyword(&cell.text);
        if (self.is_open && is_attached)
            || last.quote_holds(range.start)
            || (is_in_section && cells.iter().any(is_rule))
        {
            let texts: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
            last.append(&texts.join(", "));
        }
    }
}

fn is_whole_number(id: &str) -> bool {
    id.bytes().all(|byte| byte.is_ascii_digit())
}

fn ends_in_indented_line(text: &str) -> bool {
    let text = text.trim_end();
    text[line_start(text, text.len())..].starts_with(' ')
}

/// Struck words at the start retire a paragraph, unless a rule stands after them that has not lost
/// its id.
fn is_retired(paragraph: &Inline) -> bool {
    if !paragraph.opens_struck {
        return false;
    }
    let has_id = |text: &str| {
        LeadingId::parse(text).is_some_and(|id| id.kind != IdKind::Slug || paragraph.opens_marked)
    };
    let has_lost_id = has_id(&paragraph.struck) && !has_id(&paragraph.text);
    has_lost_id || !Level::has_keyword(&paragraph.text)
}

/// The end of the quoted lines, from the line that holds `offset` on.
fn quote_end(text: &str, offset: usize) -> usize {
    let start = line_start(text, offset);
    let quoted_lines = text[start..]
        .split_inclusive('\n')
        .take_while(|line| line.trim_start().starts_with('>'));
    start + quoted_lines.map(str::len).sum::<usize>()
}
