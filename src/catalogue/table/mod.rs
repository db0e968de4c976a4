//! Reads the rows of a table, whatever format the table came from.

mod axis_cell;
pub mod header;
mod kind;
mod lone_cell;
mod profile;
mod row;

use std::sync::Arc;

use super::candidate::{Doubt, Form, Section};
use super::columns::{Assignment, Field, Layout};
use super::shape::{could_be_id, is_coded, leading_word, outer_ids, states_rule};
use super::{Mapper, hints};
use crate::diagnostic::{Code, Diagnostic, Span, quoted_list};
use crate::files::markup::Inline;
use axis_cell::AxisCell;
use kind::Kind;
use lone_cell::{IdStyle, LoneCell};
use profile::{IdFound, Profile, Reading};
pub use row::{Row, bare_id};

/// How many rows are looked at to tell what a table holds.
pub const SAMPLE_ROWS: usize = 50;

/// As many are enough under a header that names both the id and the text.
const FEW_ROWS: usize = 2;

/// How many rows have to be seen of a table with this `header`. A document may have thousands of
/// short tables, and judging every cell of them would take longer than reading them.
pub fn sample_size(header: &Line) -> usize {
    let has = |names: &[&str]| {
        let mut cells = header.cells.iter();
        cells.any(|cell| {
            names
                .iter()
                .any(|name| cell.text.eq_ignore_ascii_case(name))
        })
    };
    if has(&["id"]) && has(&["text", "description"]) {
        FEW_ROWS
    } else {
        SAMPLE_ROWS
    }
}

/// A header or a row, as a format gives it.
#[derive(Clone)]
pub struct Line {
    pub cells: Vec<Inline>,
    pub span: Span,
}

impl Line {
    pub fn texts(&self) -> Vec<&str> {
        self.cells.iter().map(|cell| cell.text.as_str()).collect()
    }
}

/// A table that has an id column.
pub struct Table {
    layout: Layout,
    id_header: String,
    id_found: IdFound,
    id_style: IdStyle,
    kind: Kind,
    section: Section,
    /// The area of rows that name none. A row that is only a title changes it.
    area: Arc<str>,
    /// The id and the whole text of the last row such as "FR-5 Locking", which is the area of the
    /// rows that are numbered below it.
    group: Option<(String, Arc<str>)>,
}

impl Table {
    /// `None` if the table has no ids. `sample` is its first rows, which this does not read. If
    /// `header` is itself a row, it is read.
    pub fn open(
        header: &Line,
        sample: &[Line],
        section: Section,
        mapper: &mut Mapper,
    ) -> Option<Self> {
        let has_no_header = header::is_row(header, sample);
        let mut rows: Vec<&[Inline]> = sample.iter().map(|line| &*line.cells).collect();
        let mut names = header.texts();
        let numbered: Vec<String>;
        if has_no_header {
            rows.push(&header.cells);
            numbered = (1..=names.len()).map(|n| format!("column {n}")).collect();
            names = numbered.iter().map(String::as_str).collect();
        }
        let config = mapper.context.columns;
        let profiles = Profile::of_columns(&rows, names.len());
        let mut assignment = Assignment::of(&names, config);
        let Some(reading) = profile::complete(&mut assignment, &profiles, &section, config) else {
            note_unrecognised(&names, &profiles, mapper);
            return None;
        };
        let evidence = kind::Evidence::of(&assignment, &reading, &profiles, &section, config);
        let layout = layout_of(assignment, &names, header, mapper)?;
        let kind = evidence.judge(&layout, &mut mapper.catalogue.signs);
        if kind.doubt.is_none() || !mapper.catalogue.signs.has_plain_requirements {
            let warning = ambiguity(&reading, &names, &header.span);
            mapper.catalogue.diagnostics.extend(warning);
        }
        let mut id_style = IdStyle::new(profiles[reading.id].has_ids());
        for cells in rows {
            id_style.learn(Row::new(&layout, cells));
        }
        let mut table = Self {
            layout,
            id_header: names[reading.id].to_owned(),
            id_found: reading.id_found,
            id_style,
            group: None,
            kind,
            area: section.area.clone(),
            section,
        };
        if has_no_header {
            table.read_row(&header.cells, header.span.clone(), mapper);
        }
        Some(table)
    }

    pub fn row<'r>(&'r self, cells: &'r [Inline]) -> Row<'r> {
        Row::new(&self.layout, cells)
    }

    pub fn id_column(&self) -> Option<usize> {
        self.layout.position(Field::Id)
    }

    /// Whether its rows are requirements, and not perhaps something else with ids.
    pub fn is_sure(&self) -> bool {
        self.kind.doubt.is_none() && !self.kind.is_test_plan
    }

    /// Whether a `line` outside the table, which splits at each `|` into `cells`, looks like one of
    /// its rows.
    pub fn could_hold(&self, line: &str, cells: &[&str]) -> bool {
        let columns = &self.layout.columns;
        let id = self.id_column().and_then(|at| cells.get(at));
        let has_id = id.is_some_and(|id| !id.contains([' ', '`']));
        self.is_sure() && (line.starts_with('|') || (cells.len() == columns.len() && has_id))
    }

    /// Any record of a data file may have an `id`, so there the header alone proves nothing.
    pub fn doubt_unless_plain(&mut self) {
        if !self.kind.is_plain {
            self.kind.doubt.get_or_insert(Doubt::OtherTable);
        }
    }

    /// Puts the rows that follow in another area.
    pub fn set_area(&mut self, area: &Arc<str>) {
        self.area = area.clone();
    }

    /// Gives `mapper` what a row holds: a candidate, a struck id or an error.
    pub fn read_row(&mut self, cells: &[Inline], span: Span, mapper: &mut Mapper) {
        let row = Row::new(&self.layout, cells);
        if let Some(struck) = row.struck() {
            mapper.add_struck(struck, &span);
        }
        if row.is_retired() || row.is_blank() || self.is_header_again(row) {
            return;
        }
        self.id_style.learn(row);
        match self.id_style.judge(row) {
            Some(LoneCell::Title(title)) => self.area = title.into(),
            Some(LoneCell::TitledId { id, whole }) => {
                self.group = Some((id.to_owned(), whole.into()));
                let doubt = self.doubt(id, row).or(Some(Doubt::MayHeadRows));
                if let Some(requirement) = mapper.requirement_of_row(row, &self.area, span) {
                    mapper.add(requirement, Form::Mention, doubt);
                }
            }
            Some(LoneCell::StrayId) if self.is_sure() => {
                let error = stray_id(&self.id_header).at(&span);
                mapper.catalogue.slips.push(error);
            }
            _ => self.read_requirement(row, span, mapper),
        }
    }

    fn read_requirement(&self, row: Row, span: Span, mapper: &mut Mapper) {
        let Some(id) = row.id() else {
            if self.is_sure() && row.has_words() {
                mapper.report_no_id("row", &span);
            }
            return;
        };
        let doubt = self.doubt(id, row);
        let Some(requirement) = mapper.requirement_of_row(row, self.area_of(id), span) else {
            return;
        };
        if self.kind.has_axes && doubt.is_none() {
            mapper.catalogue.requirements.push(requirement);
        } else {
            mapper.add(requirement, self.kind.form, doubt);
        }
    }

    fn area_of(&self, id: &str) -> &Arc<str> {
        match &self.group {
            Some((group, title)) if outer_ids(id).any(|outer| outer == group) => title,
            _ => &self.area,
        }
    }

    /// Reads a row whose cells have shifted. Its requirement is missing until `error` is mended. If
    /// the table has revisions or roles, it is not even known which cells it has.
    pub fn read_overfull_row(&self, line: Line, error: Diagnostic, mapper: &mut Mapper) {
        let (row, error) = (self.row(&line.cells), error.at(&line.span));
        if self.kind.has_axes {
            mapper.mark_broken(row);
            return mapper.catalogue.diagnostics.push(error);
        }
        mapper.catalogue.slips.push(error);
        if let Some(mut requirement) = mapper.requirement_of_row(row, &self.area, line.span) {
            requirement.has_slip = true;
            mapper.add(requirement, self.kind.form, None);
        }
    }

    fn is_header_again(&self, row: Row) -> bool {
        row.text(Field::Id) == Some(&self.id_header) && !is_coded(&self.id_header)
    }

    fn doubt(&self, id: &str, row: Row) -> Option<Doubt> {
        let text = row.text(Field::Text).unwrap_or_default();
        let is_range =
            self.kind.form == Form::Mention && id.contains(' ') && is_coded(leading_word(id));
        if is_range || self.id_found == IdFound::ByShape && !could_be_id(id) {
            Some(Doubt::NotAnId)
        } else if self.section.explains_scale(id) {
            Some(Doubt::SCALE)
        } else if self.kind.lists_test_case(id, text) || self.section.lists_test_case(id, text) {
            Some(Doubt::TestCase)
        } else if self.kind.type_column.is_some_and(|at| row.is_heading(at)) && !states_rule(text) {
            Some(Doubt::Excluded("its type says that it is no requirement"))
        } else {
            self.kind.doubt
        }
    }
}

/// `None` if a header has an error, which is then reported.
fn layout_of(
    assignment: Assignment,
    names: &[&str],
    header: &Line,
    mapper: &mut Mapper,
) -> Option<Layout> {
    let misspelt = match assignment.into_layout(names, mapper.context) {
        Ok(layout) => return Some(layout),
        Err(misspelt) => misspelt,
    };
    let (roles, catalogue) = (&mapper.context.axes.roles, &mut mapper.catalogue);
    AxisCell::new(&header.cells[misspelt.column], &header.span, roles).report(
        misspelt.error,
        &mut catalogue.diagnostics,
        &mut catalogue.unknown_roles,
    );
    None
}

/// Keeps the header of the widest table whose first column could hold ids of an unusual shape.
fn note_unrecognised(names: &[&str], profiles: &[Profile], mapper: &mut Mapper) {
    let [first, others @ ..] = profiles else {
        return;
    };
    let has_text = first.has_ids() && others.iter().any(Profile::has_sentences);
    let is_headed = names[1..]
        .iter()
        .any(|name| hints::names_requirements(name));
    let may_hold_ids = first.has_distinct_words() && (has_text || is_headed);
    let known = &mut mapper.catalogue.unrecognised_header;
    if may_hold_ids && names.len() > known.len() {
        let filled = names.iter().filter(|name| !name.is_empty());
        *known = filled.map(|&name| name.to_owned()).collect();
    }
}

fn stray_id(id_header: &str) -> Diagnostic {
    let message = format!("this row has only an id, which is not in the column `{id_header}`");
    let help = "move it to that column, or into the row that it belongs to";
    Diagnostic::error(Code::MalformedRow, message, help)
}

fn ambiguity(reading: &Reading, names: &[&str], span: &Span) -> Option<Diagnostic> {
    if reading.rival_ids.is_empty() {
        return None;
    }
    let taken = names[reading.id];
    let rivals = quoted_list(reading.rival_ids.iter().map(|&index| names[index]));
    let message = format!("the ids are read from `{taken}`, but could be those of {rivals}");
    let help = format!("say in reqmatrix.toml which is meant:\n[columns]\nid = {taken:?}");
    Some(Diagnostic::warning(Code::AmbiguousColumns, message, help).at(span))
}

#[cfg(test)]
mod tests {
    use crate::catalogue::formats::testing::{outline, read};
    use crate::diagnostic::Edit;

    #[test]
    fn an_id_is_located_inside_its_markup() {
        let text = "| id | text |\n|-|-|\n| **`[a-1]`** | A |\n| [b\\_2](x) | B |\n\
                    | ~~c-3~~ c-4 | C |\n| ~~d-5~~ (dropped) | D |\n";
        assert_eq!(
            outline("a.md", text),
            ["a-1 <a-1> A", "b_2 <b\\_2> B", "c-4 <c-4> C"]
        );
        let retired = read("a.md", text).retired;
        let retired: Vec<_> = retired.iter().map(|row| (&*row.id, &*row.text)).collect();
        assert_eq!(retired, [("c-3", ""), ("d-5", "D")]);
    }

    #[test]
    fn unknown_names_are_returned_and_point_at_their_cell() {
        let text = "| id | text | revs | roles |\n|-|-|-|-|\n| a | A sever | v1, next | sever |\n\n\
                    | id | as clint |\n|-|-|\n";
        assert_eq!(
            outline("a.md", text),
            [
                "unknown revision `next` <v1, next>",
                "unknown role `sever` <sever>",
                "unknown role `clint` <as clint>",
            ]
        );
        let catalogue = read("a.md", text);
        assert_eq!(catalogue.unknown_revisions, ["next"]);
        assert_eq!(catalogue.unknown_roles, ["sever", "clint"]);
        assert_eq!(catalogue.broken_ids, ["a"]);
        let fixes = catalogue
            .diagnostics
            .into_iter()
            .flat_map(|error| error.fix);
        assert_eq!(
            Edit::apply(text, fixes.collect()),
            text.replace("| sever |", "| server |")
        );
    }
}
