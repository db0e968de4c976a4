//! The cells of one row by field, and the requirement that they make.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use super::axis_cell::AxisCell;
use crate::catalogue::columns::{Column, Field, Layout};
use crate::catalogue::shape::{is_coded, states_rule, word_count};
use crate::catalogue::{Catalogue, StruckRow, TITLE_LABEL};
use crate::diagnostic::{Span, Spanned};
use crate::files::markup::Inline;
use crate::files::paths;
use crate::model::{Axes, AxisSet, Label, Level, Note, Requirement, canonical_id, link};

#[derive(Clone, Copy)]
pub struct Row<'a> {
    layout: &'a Layout,
    /// A row may have fewer cells than there are columns.
    cells: &'a [Inline],
}

/// The revisions and roles that a row applies to.
pub struct Scope {
    revs: AxisSet,
    roles: AxisSet,
}

impl<'a> Row<'a> {
    pub fn new(layout: &'a Layout, cells: &'a [Inline]) -> Self {
        Self { layout, cells }
    }

    fn cell(self, field: Field) -> Option<&'a Inline> {
        self.cells.get(self.layout.position(field)?)
    }

    fn filled_cell(self, field: Field) -> Option<&'a Inline> {
        self.cell(field).filter(|cell| !cell.text.is_empty())
    }

    /// `None` if the field's cell is missing or empty.
    pub fn text(self, field: Field) -> Option<&'a str> {
        self.filled_cell(field).map(|cell| cell.text.as_str())
    }

    pub fn id(self) -> Option<&'a str> {
        self.id_cell().map(|cell| bare_id(&cell.text))
    }

    /// `None` if the cell holds no more than punctuation.
    fn id_cell(self) -> Option<&'a Inline> {
        self.cell(Field::Id)
            .filter(|cell| cell.text.contains(char::is_alphanumeric))
    }

    pub fn is_blank(self) -> bool {
        self.cells.iter().all(|cell| cell.text.is_empty())
    }

    /// Whether it has a text, or a sentence in another cell. A row of totals has neither.
    pub fn has_words(self) -> bool {
        let is_sentence = |cell: &Inline| word_count(&cell.text) > 3;
        self.text(Field::Text)
            .is_some_and(|text| word_count(text) > 0)
            || self.cells.iter().any(is_sentence)
    }

    /// Whether the cell at `column` gives the row a type that requirement tools use for prose.
    pub fn is_heading(self, column: usize) -> bool {
        let kind = self.cells.get(column).map(|cell| cell.text.to_lowercase());
        let is_prose = |kind: &str| matches!(kind, "heading" | "information" | "info" | "folder");
        kind.is_some_and(|kind| is_prose(&kind))
    }

    /// The text of its filled cell, if it has just one.
    pub fn only_text(self) -> Option<&'a str> {
        let mut filled = self.cells.iter().filter(|cell| !cell.text.is_empty());
        match (filled.next(), filled.next()) {
            (Some(only), None) => Some(&only.text),
            _ => None,
        }
    }

    /// How many columns its table has.
    pub fn width(self) -> usize {
        self.layout.columns.len()
    }

    /// Whether its text is struck out, or its id is and has no successor.
    pub fn is_retired(self) -> bool {
        let Some(id) = self.cell(Field::Id) else {
            return false;
        };
        (id.opens_struck && !is_new_id(&id.text))
            || self.cell(Field::Text).is_some_and(Inline::is_struck)
    }

    /// The id that the row strikes out. The text goes with it only if the whole row is retired.
    pub fn struck(self) -> Option<StruckRow> {
        let id_cell = self.cell(Field::Id)?;
        let is_retired = self.is_retired();
        let id = if id_cell.opens_struck {
            &id_cell.struck
        } else if is_retired {
            &id_cell.text
        } else {
            return None;
        };
        let text = match self.cell(Field::Text) {
            Some(cell) if cell.is_struck() => cell.struck.clone(),
            Some(cell) if is_retired => cell.text.clone(),
            _ => String::new(),
        };
        let id = bare_id(id).to_owned();
        Some(StruckRow { id, text })
    }

    /// `None` if either cell has an error. Both errors are reported to `catalogue`.
    pub fn scope(self, span: &Span, axes: &Axes, catalogue: &mut Catalogue) -> Option<Scope> {
        let revs = match self.filled_cell(Field::Revs) {
            Some(cell) => AxisCell::new(cell, span, &axes.revs)
                .parse(&mut catalogue.diagnostics, &mut catalogue.unknown_revisions),
            None => Some(axes.revs.all()),
        };
        let roles = match self.filled_cell(Field::Roles) {
            Some(cell) => AxisCell::new(cell, span, &axes.roles)
                .parse(&mut catalogue.diagnostics, &mut catalogue.unknown_roles),
            None => Some(axes.roles.all()),
        };
        Some(Scope {
            revs: revs?,
            roles: roles?,
        })
    }

    /// `None` if the row has no id.
    pub fn requirement(
        self,
        scope: Scope,
        default_area: &Arc<str>,
        span: Span,
    ) -> Option<Requirement> {
        let id_cell = self.id_cell()?;
        let id_range = bare_id_range(&id_cell.text);
        let id = canonical_id(&id_cell.text[id_range.clone()]).into_owned();
        let title = id_cell.text[id_range.end..].trim_start_matches(|c: char| !c.is_alphanumeric());
        let (text, title) = match self.wording() {
            "" => (title.to_owned(), ""),
            text if states_rule(title) && !Level::has_keyword(text) => (title.to_owned(), text),
            text => (text.to_owned(), title),
        };
        let area = self
            .text(Field::Area)
            .map_or_else(|| default_area.clone(), Arc::from);
        let mut requirement = Requirement::new(id, text, scope.revs, scope.roles, area, span);
        if !id_cell.text_range.is_empty() {
            requirement.written_id = Spanned::new((), id_cell.locate(id_range));
        }
        if let Some(url) = self.url().or(id_cell.link.as_deref()) {
            requirement.url =
                Some(link::map(url, |it| from_root(it, &requirement.span.path)).into());
        }
        self.set_level(&mut requirement);
        self.add_notes_and_labels(&mut requirement);
        if !title.is_empty() {
            requirement.add_label(TITLE_LABEL.to_owned(), Label::One(title.to_owned()));
        }
        requirement.parents = self.parents().collect();
        Some(requirement)
    }

    /// The text, or else the title.
    fn wording(self) -> &'a str {
        let title = || Some(self.cells.get(self.layout.title?)?.text.as_str());
        self.text(Field::Text).or_else(title).unwrap_or_default()
    }

    fn parents(self) -> impl Iterator<Item = String> {
        let cells = self.layout.parents.iter();
        cells
            .map_while(move |&column| self.cells.get(column))
            .flat_map(|cell| cell.text.split([',', ';', '|']))
            .map(str::trim)
            .filter(|item| !item.is_empty())
            .map(str::to_owned)
    }

    fn url(self) -> Option<&'a str> {
        let cell = self.filled_cell(Field::Url)?;
        Some(cell.link.as_ref().unwrap_or(&cell.text))
    }

    fn set_level(self, requirement: &mut Requirement) {
        let Some(cell) = self.text(Field::Level) else {
            requirement.level = Level::of_text(&requirement.text);
            return;
        };
        requirement.set_level(cell);
        // A cell such as "Mandatory", or a typo, must not hide a MUST in the text. Only `other` or a
        // remark in brackets says that there is no level.
        let denies_level = cell.starts_with('(') || cell.eq_ignore_ascii_case("other");
        if requirement.level == Level::Other && !denies_level {
            // A code such as "2" or "LLR" rates something else, where "Won't" and "W" do not.
            let is_code = !cell.contains(char::is_lowercase)
                && (cell.len() > 1 || !cell.contains(char::is_alphabetic));
            let binds = |level: &Level| is_code && level.strength() == Level::Must;
            let in_any_case = Some(Level::of_text(&requirement.text)).filter(binds);
            requirement.level = Level::strongest(&requirement.text)
                .or(in_any_case)
                .unwrap_or(Level::Other);
        }
    }

    fn add_notes_and_labels(self, requirement: &mut Requirement) {
        // Adding to a label sorts its values, so those of a repeated header are added all at once.
        let mut repeated = BTreeMap::<&String, BTreeSet<String>>::new();
        for (column, cell) in self.layout.columns.iter().zip(self.cells) {
            if cell.text.is_empty() {
                continue;
            }
            match column {
                Column::Notes(roles) => requirement.notes.push(Note {
                    roles: *roles,
                    text: cell.text.clone(),
                }),
                Column::Label(key) if requirement.labels.contains_key(key) => {
                    repeated.entry(key).or_default().insert(cell.text.clone());
                }
                Column::Label(key) if !key.is_empty() => {
                    requirement.add_label(key.clone(), Label::One(cell.text.clone()));
                }
                _ => {}
            }
        }
        for (key, values) in repeated {
            requirement.add_label(key.clone(), Label::Many(Vec::from_iter(values)));
        }
        requirement.notes.sort();
    }
}

/// Whether what follows a struck id is its successor, as in "~~R-4~~ R-5", and not a remark, as in
/// "~~R-4~~ dropped".
fn is_new_id(text: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && !text.contains(' ')
        && text.contains(|c: char| !c.is_alphabetic())
}

/// The text of an id cell, without backticks or square brackets around it.
pub fn bare_id(text: &str) -> &str {
    &text[bare_id_range(text)]
}

fn bare_id_range(text: &str) -> Range<usize> {
    const PADDING: [char; 2] = ['`', ' '];
    let start = text.len() - text.trim_start_matches(PADDING).len();
    let id = text.trim_matches(PADDING);
    let end = start + id.len();
    if id.starts_with('[') && id.ends_with(']') {
        start + 1..end - 1
    } else {
        start..start + before_title(id).len()
    }
}

/// `R-1` of "R-1: Locking", and otherwise all of `text`.
fn before_title(text: &str) -> &str {
    let Some((id, title)) = text.split_once(' ') else {
        return text
            .strip_suffix(':')
            .filter(|id| is_coded(id))
            .unwrap_or(text);
    };
    let has_mark = id.ends_with(':') || title.starts_with(['-', '–', '—', ':', '(']);
    let id = id.trim_end_matches([':', '`']);
    let is_title = word_count(title) > 0 && (has_mark || title.starts_with(char::is_uppercase));
    if is_title && is_coded(id) && !title.split(' ').any(is_coded) {
        id
    } else {
        text
    }
}

/// A link in `file` as it would be written at the project root, so that any output can follow it.
fn from_root(url: &str, file: &str) -> String {
    let (path, anchor) = url.split_at(url.find('#').unwrap_or(url.len()));
    if path.contains(':') || path.starts_with('/') {
        url.to_owned()
    } else if path.is_empty() {
        format!("{file}{anchor}")
    } else {
        paths::join(paths::folder(file), path) + anchor
    }
}
