//! Drafts to the text of the catalogue's files. Only the cells that change are touched.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cells;
use super::draft::{Draft, DraftOrigin};
use super::table::{TableFile, Tables};
use crate::catalogue::columns::{Column, Field};
use crate::catalogue::quotes::Matcher;
use crate::catalogue::shape::is_coded;
use crate::config::{DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span};
use crate::files::markdown::escape::escaped;
use crate::files::markdown::is_markdown;
use crate::files::{Globs, Overwrite, paths};
use crate::model::Requirement;
use crate::spec::Sentence;

/// The columns of a table that `extract` starts.
const OWN_COLUMNS: [(Field, &str); 7] = [
    (Field::Id, "id"),
    (Field::Revs, "revs"),
    (Field::Roles, "roles"),
    (Field::Level, "level"),
    (Field::Area, "area"),
    (Field::Text, "text"),
    (Field::Url, "url"),
];

pub struct FileChange {
    pub path: String,
    pub old: String,
    pub new: String,
}

pub fn rewrite(
    project: &Project,
    drafts: &[Draft],
    tables: &mut Tables,
    overwrite: Overwrite,
) -> Result<Vec<FileChange>> {
    let mut writer = Writer {
        project,
        drafts,
        overwrite,
        matcher: Matcher::new(project),
        followers: FxHashMap::default(),
    };
    // New rows that have no row to go below.
    let mut unplaced = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        match draft.origin {
            DraftOrigin::New {
                follows: Some(above),
                ..
            } => writer.followers.entry(above).or_default().push(index),
            DraftOrigin::New { follows: None, .. } => unplaced.push(index),
            DraftOrigin::Existing { .. } => {}
        }
    }

    let mut edits = BTreeMap::<String, Vec<Edit>>::new();
    for (index, draft) in drafts.iter().enumerate() {
        let Some(row) = draft.existing() else {
            continue;
        };
        let in_file = edits.entry(row.span.path.to_string()).or_default();
        in_file.extend(writer.changed_cells(index, row, tables));
        let followers = writer.followers.get(&index).cloned().unwrap_or_default();
        match tables
            .row_of(row)
            .filter(|(cells, _)| writer.has_room(&cells.columns))
        {
            Some((cells, _)) => {
                let rows = writer.rows(
                    &writer.with_followers(followers),
                    &cells.columns,
                    &row.span.path,
                );
                in_file.push(Edit::new(
                    Span::new(&row.span.path, cells.end..cells.end),
                    rows,
                ));
            }
            None => unplaced.extend(followers),
        }
    }

    let mut appended = BTreeMap::<String, Vec<usize>>::new();
    for index in unplaced {
        if let DraftOrigin::New { sentence, .. } = drafts[index].origin {
            appended
                .entry(home_of(sentence, project)?)
                .or_default()
                .extend(writer.with_followers(vec![index]));
        }
    }
    for (path, rows) in appended {
        let edit = writer.append(tables.open(project, &path)?, &rows);
        edits.entry(path).or_default().push(edit);
    }

    let mut files = Vec::new();
    for (path, edits) in edits {
        let old = tables.open(project, &path)?.source.text.clone();
        files.push(FileChange {
            path,
            new: Edit::apply(&old, edits),
            old,
        });
    }
    files.retain(|file| file.old != file.new);
    Ok(files)
}

/// The catalogue file for a new row: one for each page, or the one file that the config names.
fn home_of(sentence: &Sentence, project: &Project) -> Result<String> {
    let page = &sentence.page;
    let globs = project
        .config
        .catalogue
        .as_ref()
        .map_or(vec![DEFAULT_CATALOGUE], |globs| globs.strs().collect());
    let outputs = project.outputs_pattern();
    for glob in globs {
        let (prefix, matcher) = (Globs::literal_prefix(glob), Globs::new([glob])?);
        let nested = paths::join(&prefix, &format!("{page}.md"));
        let flat = paths::join(&prefix, &format!("{}.md", page.replace('/', "-")));
        let fits = |path: &String| {
            is_markdown(path)
                && matcher.is_match(path)
                && !outputs.is_match(path)
                && **path != *sentence.span.path
        };
        if let Some(path) = [prefix, nested, flat].into_iter().find(fits) {
            return Ok(path);
        }
    }
    let message = "`catalogue` names no place where a Markdown file could be written";
    let help = "add a folder to it, such as `catalogue/**`";
    let span = match project
        .config
        .catalogue
        .as_ref()
        .and_then(|globs| globs.first())
    {
        Some(glob) => project.config_span.of(glob),
        None => project.config_span.clone(),
    };
    Diagnostic::error(Code::InvalidValue, message, help)
        .at(&span)
        .fail()
}

struct Writer<'a> {
    project: &'a Project,
    drafts: &'a [Draft<'a>],
    overwrite: Overwrite,
    matcher: Matcher<'a>,
    /// The new rows that go directly below each draft.
    followers: FxHashMap<usize, Vec<usize>>,
}

impl Writer<'_> {
    /// The drafts of `pending`, last first, each with all that follow it.
    fn with_followers(&self, mut pending: Vec<usize>) -> Vec<usize> {
        let mut ordered = Vec::new();
        while let Some(index) = pending.pop() {
            ordered.push(index);
            pending.extend(self.followers.get(&index).into_iter().flatten());
        }
        ordered
    }

    /// A project with no revisions or roles needs no column for them.
    fn own_columns(&self) -> impl Iterator<Item = (Field, &'static str)> {
        OWN_COLUMNS.into_iter().filter(|(field, _)| match field {
            Field::Revs => self.project.axes.revs.is_named(),
            Field::Roles => self.project.axes.roles.is_named(),
            _ => true,
        })
    }

    /// Whether a table has the columns that a new row needs. Its level and area can be left out.
    fn has_room(&self, columns: &[Column]) -> bool {
        self.own_columns().all(|(field, _)| {
            matches!(field, Field::Level | Field::Area) || columns.contains(&Column::Field(field))
        })
    }

    /// The replacements for the cells of an existing `row` that its draft changes.
    fn changed_cells(&self, index: usize, row: &Requirement, tables: &Tables) -> Vec<Edit> {
        let (draft, roles) = (&self.drafts[index], &self.project.axes.roles);
        let (old, new) = (&row.text, &draft.quote.text);
        let derived = cells::roles_of(new, roles);
        let has_other_roles = match self.overwrite {
            Overwrite::Forced if draft.is_quote => {
                roles.parse(&derived).is_ok_and(|it| it != row.roles)
            }
            _ => old != new && cells::roles_of(old, roles) != derived,
        };
        let changes = [
            (Field::Revs, draft.revs != row.revs),
            (Field::Text, old != new),
            (Field::Url, self.url(index).as_deref() != row.url.as_deref()),
            (
                Field::Level,
                old != new && cells::level_of(old) != cells::level_of(new),
            ),
            (Field::Roles, has_other_roles),
        ];
        let Some((table_row, text)) = tables.row_of(row) else {
            return Vec::new();
        };
        if draft.revs.is_empty() {
            let struck = |range: Range<usize>| {
                let cell = cells::with_remarks(
                    Field::Id,
                    &text[range.clone()],
                    &format!("~~{}~~", escaped(&draft.id)),
                );
                Edit::new(Span::new(&row.span.path, range), cell)
            };
            return Vec::from_iter(table_row.cell(Field::Id).map(struck));
        }
        let mut replacements = Vec::new();
        for (field, _) in changes
            .into_iter()
            .filter(|&(field, changes)| changes && !draft.is_edited(field))
        {
            let Some(range) = table_row.cell(field) else {
                continue;
            };
            let content = self.cell(index, field, &row.span.path);
            replacements.push(Edit::new(
                Span::new(&row.span.path, range.clone()),
                cells::with_remarks(field, &text[range], &content),
            ));
        }
        replacements
    }

    /// Puts `rows` at the end of the file's last table, or else in a new table.
    fn append(&self, file: &TableFile, rows: &[usize]) -> Edit {
        let (path, text) = (&file.source.path, &file.source.text);
        if let Some(last) = file.last_row().filter(|last| self.has_room(&last.columns)) {
            return Edit::new(
                file.source.span(last.end..last.end),
                self.rows(rows, &last.columns, path),
            );
        }
        let (columns, names): (Vec<Column>, Vec<&str>) = self
            .own_columns()
            .map(|(field, name)| (Column::Field(field), name))
            .unzip();
        let title = if text.trim().is_empty() {
            // A title such as `format_v1.0.0` would be read as one more requirement.
            let name = paths::stem(path);
            let opening = if is_coded(name) { "The rules of " } else { "" };
            format!("# {opening}{}", escaped(name))
        } else {
            String::new()
        };
        let header = format!("| {} |\n|{}", names.join(" | "), "---|".repeat(names.len()));
        Edit::new(
            file.source.span(text.trim_end().len()..text.len()),
            format!("{title}\n\n{header}{}\n", self.rows(rows, &columns, path)),
        )
    }

    /// Each row on a new line.
    fn rows(&self, rows: &[usize], columns: &[Column], path: &str) -> String {
        let mut text = String::new();
        for &index in rows {
            let cells: Vec<String> = columns
                .iter()
                .map(|column| self.new_cell(index, column, path))
                .collect();
            text += &format!("\n| {} |", cells.join(" | "));
        }
        text
    }

    fn new_cell(&self, index: usize, column: &Column, path: &str) -> String {
        match column {
            Column::Field(field) => self.cell(index, *field, path),
            Column::Label(key) => {
                let label = self
                    .reworded_row(index)
                    .and_then(|(_, row)| row.labels.get(key));
                label.map_or(String::new(), |label| escaped(&label.values().join(", ")))
            }
            // Notes are not carried to a rewording, because a waiver was given for the old words.
            Column::Notes(_) => String::new(),
        }
    }

    /// The catalogue's row that a new one is a rewording of, through any rewordings between.
    fn reworded_row(&self, index: usize) -> Option<(&Draft<'_>, &Requirement)> {
        let DraftOrigin::New {
            rewords: Some(mut index),
            ..
        } = self.drafts[index].origin
        else {
            return None;
        };
        loop {
            match self.drafts[index].origin {
                DraftOrigin::New { rewords, .. } => index = rewords?,
                DraftOrigin::Existing { row, .. } => return Some((&self.drafts[index], row)),
            }
        }
    }

    fn cell(&self, index: usize, field: Field, path: &str) -> String {
        let draft = &self.drafts[index];
        escaped(&match field {
            Field::Id => draft.id.clone(),
            Field::Revs => self.project.axes.revs.spell(draft.revs),
            Field::Level => self.level(index),
            Field::Roles => self.roles(index),
            Field::Text => draft.quote.text.clone(),
            Field::Area => match (self.reworded_row(index), &draft.origin) {
                (Some((_, row)), _) | (None, &DraftOrigin::Existing { row, .. }) => {
                    row.area.to_string()
                }
                (None, DraftOrigin::New { sentence, .. }) => sentence.area.to_string(),
            },
            Field::Url => cells::link_from(path, &self.url(index).unwrap_or_default()),
        })
    }

    fn url(&self, index: usize) -> Option<String> {
        self.drafts[index].url(&self.matcher, &self.project.axes.revs)
    }

    /// A rewording keeps a level that someone set, as long as the specification's own is the same.
    fn level(&self, index: usize) -> String {
        let derived = cells::level_of(&self.drafts[index].quote.text);
        match self.reworded_row(index) {
            Some((old, row))
                if old.is_edited(Field::Level) && cells::level_of(&row.text) == derived =>
            {
                row.shown_level().to_owned()
            }
            _ => derived,
        }
    }

    /// Likewise for the roles.
    fn roles(&self, index: usize) -> String {
        let roles = &self.project.axes.roles;
        let derived = cells::roles_of(&self.drafts[index].quote.text, roles);
        let is_kept = |row: &Requirement| {
            let were_set =
                !row.roles.is_empty() && roles.parse(&derived).is_ok_and(|set| set != row.roles);
            were_set && cells::roles_of(&row.text, roles) == derived
        };
        match self.reworded_row(index) {
            Some((_, row)) if is_kept(row) => roles.spell(row.roles),
            _ => derived,
        }
    }
}
