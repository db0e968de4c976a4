//! Requirements outside tables: headings, list items and paragraphs that open with an id.
//!
//! Blocks are read in order. Each one opens a new definition, continues one, or is neither.

mod headings;
mod markers;
mod paragraphs;
mod passage;

use std::ops::Range;

use super::attribute::Attribute;
use super::criteria::Criteria;
use super::definitions::{Definition, Definitions, Grouping, Proof, Reach};
use super::opening::Opening;
use super::outline::Outline;
use crate::catalogue::candidate::{Doubt, Form, Section};
use crate::catalogue::shape::{IdShape, is_coded, states_rule};
use crate::catalogue::table::bare_id;
use crate::catalogue::{Context, Mapper, Record, StruckRow, hints};
use crate::diagnostic::{Diagnostic, Span};
use crate::files::markup::{Inline, Nesting};
use crate::files::{Source, line_start};
use crate::model::one_line;
use passage::Passage;

/// OpenSpec illustrates a requirement under headings such as "Scenario: Expired token".
const SCENARIOS_LABEL: &str = "scenarios";

pub struct Prose<'a> {
    source: &'a Source,
    context: &'a Context<'a>,
    outline: Outline,
    definitions: Definitions,
    /// Set under a heading such as "Requirement 3".
    criteria: Option<Criteria>,
    is_in_scenario: bool,
    /// The depth of the list that a rule has led into. Its items complete the rule.
    list_of_rule: Option<usize>,
    marker_prefixes: Vec<String>,
    /// What looks like a marker where none is read, with its prefix.
    stray_markers: Vec<(String, Record)>,
    retired: Vec<(String, Span)>,
    warnings: Vec<Diagnostic>,
}

impl<'a> Prose<'a> {
    pub fn new(source: &'a Source, context: &'a Context<'a>) -> Self {
        Self {
            source,
            context,
            outline: Outline::default(),
            definitions: Definitions::default(),
            criteria: None,
            is_in_scenario: false,
            list_of_rule: None,
            marker_prefixes: Vec::new(),
            stray_markers: Vec::new(),
            retired: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn section(&self) -> Section {
        self.outline.section()
    }

    pub fn note_directive(&mut self) {
        self.definitions.has_directives = true;
    }

    pub fn is_in_definition(&self) -> bool {
        self.definitions.is_open()
    }

    /// Says that a table of requirements stands here.
    pub fn note_inner_definitions(&mut self) {
        self.definitions.end_paragraphs();
        self.definitions.note_inner_definitions();
    }

    pub fn finish(mut self, mapper: &mut Mapper) {
        self.definitions.finish(mapper);
        self.marker_prefixes.sort();
        self.marker_prefixes.dedup();
        for (prefix, record) in self.stray_markers {
            if self.marker_prefixes.contains(&prefix) {
                mapper.add_record(record, Form::Citation, Some(Doubt::MisplacedMarker));
            }
        }
        for (id, span) in self.retired {
            let text = String::new();
            mapper.add_struck(StruckRow { id, text }, &span);
        }
        mapper.catalogue.diagnostics.append(&mut self.warnings);
        mapper.catalogue.marker_prefixes = self.marker_prefixes;
    }

    /// Makes the whole document the text of `record`.
    pub fn define_whole(&mut self, record: Record, is_declared: bool) {
        let (proof, grouping) = if is_declared {
            (Proof::Declared, Grouping::Never)
        } else if hints::has_test_prefix(&record.id.text) {
            (Proof::Doubted(Doubt::TestCase), Grouping::Never)
        } else {
            (Proof::Rule, Grouping::UnlessRule)
        };
        let mut definition = self.definition(record, Form::Heading, Reach::Section(0), proof);
        definition.grouping = grouping;
        self.definitions.add(definition, "");
    }

    fn definition(&self, mut record: Record, form: Form, reach: Reach, proof: Proof) -> Definition {
        let section = self.section();
        record.area = section.area.clone();
        let is_removed = self.outline.is_in_removed();
        Definition {
            record,
            form: if section.is_summary {
                form.max(Form::Mention)
            } else {
                form
            },
            reach,
            proof: if is_removed {
                Proof::Doubted(Doubt::Excluded("it is listed as removed"))
            } else {
                proof
            },
            section,
            grouping: Grouping::Never,
        }
    }

    /// A record for the id at `range` of `passage`.
    fn record(&self, passage: Passage, range: Range<usize>) -> Record {
        Record::new(passage.id(range), self.source.span(passage.in_file()))
    }

    /// Notes an id that stands where it defines nothing by itself.
    fn cite(&mut self, record: Record, doubt: Doubt) {
        let proof = Proof::Doubted(doubt);
        let definition = self.definition(record, Form::Citation, Reach::Nothing, proof);
        self.definitions.add(definition, "");
    }

    /// Makes the last heading, or what is left of its section, a requirement with the id in `cell`.
    /// `name` is that of the attribute.
    pub fn identify_section(&mut self, name: &str, cell: &Inline) {
        let Some(opening) = Opening::parse(&cell.text) else {
            return;
        };
        let mut record = self.record(Passage::whole(cell), opening.range);
        if states_rule(opening.rest) {
            opening.rest.clone_into(&mut record.text);
        }
        self.define_section(record, proof_of_attribute(name));
    }

    fn define_section(&mut self, mut record: Record, proof: Proof) {
        if self.definitions.is_in(&record.id.text) {
            return;
        }
        let (level, title) = self.outline.give_to_requirement();
        record.title = title;
        let definition = self.definition(record, Form::Heading, Reach::Section(level), proof);
        self.definitions.add(definition, "");
    }

    fn add_text(&mut self, text: &str, is_item: bool) {
        if self.is_in_scenario {
            self.definitions.add_label(SCENARIOS_LABEL, text);
        } else {
            self.definitions.add_text(text, is_item);
        }
    }

    /// Ends the definitions that a table or a code block at `offset` is outside of.
    pub fn meet_block(&mut self, offset: usize) {
        if self.definitions.ends_in_colon() {
            return;
        }
        let text = &self.source.text;
        let is_indented = text[line_start(text, offset)..].starts_with([' ', '\t']);
        let nesting = Nesting {
            list_depth: if is_indented { usize::MAX } else { 0 },
            ..Nesting::default()
        };
        self.definitions.meet_block(nesting, offset);
    }

    /// A row of a table that lists no requirements is part of the definition that it stands in.
    pub fn read_table_row(&mut self, cells: &[Inline]) {
        if !self.definitions.is_open() {
            return;
        }
        if let [name, value] = cells
            && let Some(kind) = Attribute::named(&name.text, self.context.columns)
        {
            if !value.text.is_empty() {
                self.definitions
                    .add_attribute(kind, &name.text, &value.text);
            }
            return;
        }
        let texts = cells.iter().map(|cell| cell.text.as_str());
        let filled =
            texts.filter(|text| !text.is_empty() && !self.definitions.is_in(bare_id(text)));
        let row = Vec::from_iter(filled).join(", ");
        self.add_text(&row, false);
    }

    /// Notes an id that opens a row of a table which has no column of ids.
    pub fn cite_row(&mut self, cells: &[Inline]) {
        if let Some(first) = cells.first().filter(|cell| is_coded(&cell.text)) {
            let record = self.record(Passage::whole(first), 0..first.text.len());
            self.cite(record, Doubt::Misplaced);
        }
    }

    /// Notes the ids of an AsciiDoc table in `cell`, which is read only as that cell's text.
    pub fn cite_nested_table(&mut self, cell: &Inline) {
        const DELIMITER: &str = "!===";
        let source = self.source;
        let written = source.text.get(cell.range.clone()).unwrap_or_default();
        let Some((before, table)) = written.split_once(DELIMITER) else {
            return;
        };
        let mut start = cell.range.start + before.len() + DELIMITER.len();
        let mut inner_cells = table.split('!').peekable();
        while let Some(inner) = inner_cells.next() {
            if let Some(opening) = Opening::parse(inner).filter(|it| it.shape == IdShape::Coded) {
                let next = inner_cells.peek().unwrap_or(&"");
                let mut record = self.record_of_raw(&opening, start);
                record.text = one_line(&format!("{} {next}", record.text));
                self.cite(record, Doubt::InNestedTable);
            }
            start += inner.len() + "!".len();
        }
    }

    /// A record for the `opening` of the text that stands at `offset` in the file.
    fn record_of_raw(&self, opening: &Opening, offset: usize) -> Record {
        let id = offset + opening.range.start..offset + opening.range.end;
        let span = self.source.span(id.clone());
        let mut record = Record::new(Inline::plain(opening.id, id.clone(), id), span);
        record.text = one_line(opening.rest);
        record
    }

    pub fn read_code(&mut self, range: Range<usize>) {
        self.meet_block(range.start);
        if !self.definitions.is_open() {
            return;
        }
        let is_fence = |line: &&str| {
            ["```", "~~~", "----", "...."]
                .iter()
                .any(|it| line.starts_with(it))
        };
        let lines = self.source.text[range].lines();
        let lines = lines.map(|line| line.trim_start_matches([' ', '>']));
        let code = Vec::from_iter(lines.filter(|line| !is_fence(line))).join(" ");
        let code = one_line(&code.replace('`', "'"));
        if !code.is_empty() {
            self.add_text(&format!("`{code}`"), false);
        }
    }

    /// HTML and indented code define nothing, though the author may have meant them to.
    pub fn read_verbatim(&mut self, range: Range<usize>) {
        let source = self.source;
        let mut start = range.start;
        for line in source.text[range.clone()].split_inclusive('\n') {
            let text = after_tags(line);
            let offset = start + line.len() - text.len();
            if let Some(opening) = Opening::parse(text)
                && opening.shape == IdShape::Coded
                && opening.is_set_apart(false)
            {
                self.cite(self.record_of_raw(&opening, offset), Doubt::Misplaced);
            }
            start += line.len();
        }
        if !source.text[range.clone()].trim_start().starts_with('<') {
            self.read_code(range);
        }
    }
}

fn proof_of_attribute(name: &str) -> Proof {
    if hints::names_requirements(name) {
        Proof::Rule
    } else {
        Proof::Series { stands_out: true }
    }
}

fn after_tags(mut line: &str) -> &str {
    while let Some((_, rest)) =
        (line.trim_start().strip_prefix('<')).and_then(|it| it.split_once('>'))
    {
        line = rest;
    }
    line
}
