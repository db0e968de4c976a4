//! Makes candidates of the records and rows of one file, whatever its format.

use std::sync::Arc;

use super::candidate::{Candidate, Doubt, Form};
use super::columns::Layout;
use super::record::Record;
use super::shape::states_rule;
use super::table::Row;
use super::{Catalogue, Context, StruckRow, TITLE_LABEL, doubts};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::markup::Inline;
use crate::model::{Label, Level, Requirement};

const PARENTS_LABEL: &str = "parents";

pub struct Mapper<'a> {
    pub context: &'a Context<'a>,
    pub catalogue: Catalogue,
}

impl<'a> Mapper<'a> {
    pub fn new(context: &'a Context<'a>) -> Self {
        Self {
            context,
            catalogue: Catalogue::default(),
        }
    }

    /// What the file holds. The result is not settled.
    pub fn finish(mut self) -> Catalogue {
        doubts::weigh_in_file(&mut self.catalogue);
        self.catalogue
    }

    /// Adds an item of a format that is made for requirements.
    pub fn add_declared(&mut self, record: Record) {
        self.catalogue.signs.is_declared = true;
        self.add_record(record, Form::Table, None);
    }

    pub(super) fn add_record(&mut self, record: Record, form: Form, doubt: Option<Doubt>) {
        let doubt = record.exclusion.map(Doubt::Excluded).or(doubt);
        if record.id.text.is_empty() {
            if doubt.is_none() {
                self.report_no_id("requirement", &record.span);
            }
        } else if let Some(requirement) = self.requirement(record) {
            self.add(requirement, form, doubt);
        }
    }

    /// `None` if the record has an error, which is then reported.
    pub fn requirement(&mut self, record: Record) -> Option<Requirement> {
        let (text, title) = text_and_title(record.title, record.text);
        let names: Vec<&str> = record.attributes.iter().map(|(name, _)| &**name).collect();
        let layout = Layout::of_attributes(&names, self.context.columns);
        let values = record.attributes.iter().map(|(_, value)| value);
        let mut cells: Vec<Inline> = values.map(|value| Inline::unplaced(value)).collect();
        cells.extend([record.id, Inline::unplaced(&text)]);

        let row = Row::new(&layout, &cells);
        let mut requirement = self.requirement_of_row(row, &record.area, record.span)?;
        if requirement.level == Level::Other && requirement.level_as_written.is_none() {
            // Where a heading's title serves as the id, it may hold the only keyword.
            requirement.level = Level::strongest(&requirement.id).unwrap_or(Level::Other);
        }
        if let Some(title) = title {
            requirement.add_label(TITLE_LABEL.to_owned(), Label::One(title));
        }
        if !record.parents.is_empty() {
            requirement.add_label(
                PARENTS_LABEL.to_owned(),
                Label::Many(record.parents.clone()),
            );
            requirement.parents = [&requirement.parents[..], &record.parents].concat().into();
        }
        requirement.children = record.children.into();
        Some(requirement)
    }

    /// `None` if the row has an error, which is then reported.
    pub(super) fn requirement_of_row(
        &mut self,
        row: Row,
        area: &Arc<str>,
        span: Span,
    ) -> Option<Requirement> {
        let Some(scope) = row.scope(&span, self.context.axes, &mut self.catalogue) else {
            self.mark_broken(row);
            return None;
        };
        row.requirement(scope, area, span)
    }

    pub(super) fn add(&mut self, requirement: Requirement, form: Form, doubt: Option<Doubt>) {
        let is_rule = doubt.is_none() && requirement.level != Level::Other;
        let signs = &mut self.catalogue.signs;
        signs.has_plain_requirements |= is_rule;
        // Nothing can outrank a rule in a table, so most rows skip the comparison of forms.
        if is_rule && form == Form::Table && states_rule(&requirement.text) {
            self.catalogue.requirements.push(requirement);
        } else {
            self.catalogue.tentative.push(Candidate {
                requirement,
                form,
                doubt,
            });
        }
    }

    pub(super) fn add_struck(&mut self, struck: StruckRow, span: &Span) {
        let record = Record::new(Inline::unplaced(&struck.id), span.clone());
        self.add_record(record, Form::Citation, Some(Doubt::STRUCK));
        self.catalogue.retired.push(struck);
    }

    /// Records the id of a row that has an error, so that its uses are not reported as unknown too.
    pub(super) fn mark_broken(&mut self, row: Row) {
        let id = row.id().map(str::to_owned);
        self.catalogue.broken_ids.extend(id);
    }

    pub(super) fn report_no_id(&mut self, what: &str, span: &Span) {
        let message = format!("this {what} has no id, so it is not in the matrix");
        let error = Diagnostic::error(Code::MalformedRow, message, "give it one, or remove it");
        self.catalogue.slips.push(error.at(span));
    }
}

/// A text that states the rule needs no title in front, unless the title states another.
fn text_and_title(title: String, text: String) -> (String, Option<String>) {
    let title_adds_rule = Level::has_upper_case_keyword(&title) && !text.contains(&title);
    if title.is_empty() {
        (text, None)
    } else if text.is_empty() {
        (title, None)
    } else if Level::has_keyword(&text) && !title_adds_rule {
        (text, Some(title))
    } else {
        (format!("{title}: {text}"), None)
    }
}
