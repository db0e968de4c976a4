//! Drafts to the text of the catalogue's files. Only the cells that change are touched.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Draft;
use crate::catalogue::Context;
use crate::catalogue::columns::{self, Column, Field};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::model::{Level, Requirement};
use crate::project::config::DEFAULT_CATALOGUE;
use crate::project::markdown::{self, Block};
use crate::project::{Globs, Project, Source, paths};
use crate::render::markdown::escaped;
use crate::spec::sentences::without_code;
use crate::spec::subject::addressees;
use crate::spec::{Sentence, is_markdown};

pub struct Rewritten {
    pub path: String,
    pub old: String,
    pub new: String,
}

/// A row of a table as it stands in its file.
#[derive(Clone)]
struct Line {
    columns: Arc<[Column]>,
    cells: Vec<Range<usize>>,
    end: usize,
}

struct File {
    source: Source,
    lines: BTreeMap<usize, Line>,
    edits: Vec<(Range<usize>, String)>,
}

impl File {
    fn open(project: &Project, path: &str) -> Result<Self> {
        let source = if project.tree.exists(path) {
            project.tree.read(path)?
        } else {
            Source { path: path.into(), text: String::new() }
        };
        let (mut lines, mut columns) = (BTreeMap::new(), None::<Arc<[Column]>>);
        markdown::read(if is_markdown(path) { &source.text } else { "" }, |block| match block {
            Block::TableHead(cells) => {
                let headers: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
                columns = columns::classify(&headers, &Context::new(project)).ok().flatten().map(Arc::from);
            }
            Block::TableRow(cells, range) => {
                let (cells, end) = (
                    cells.iter().map(|cell| cell.range.clone()).collect(),
                    range.start + source.text[range.clone()].trim_end().len(),
                );
                lines.extend(columns.clone().map(|columns| (range.start, Line { columns, cells, end })));
            }
            _ => {}
        });
        Ok(Self { source, lines, edits: Vec::new() })
    }
}

struct Writer<'a> {
    project: &'a Project,
    drafts: &'a [Draft<'a>],
    files: BTreeMap<String, File>,
    /// The new rows that go directly below each draft, the latest first.
    below: FxHashMap<usize, Vec<usize>>,
}

pub fn rewrite(project: &Project, drafts: &[Draft]) -> Result<Vec<Rewritten>> {
    let mut writer = Writer { project, drafts, files: BTreeMap::new(), below: FxHashMap::default() };
    let mut unplaced = Vec::new();
    for (at, draft) in drafts.iter().enumerate().filter(|(_, draft)| draft.existing.is_none()) {
        draft.follows.map_or(&mut unplaced, |above| writer.below.entry(above).or_default()).push(at);
    }
    for at in 0..drafts.len() {
        unplaced.extend(writer.update(at)?);
    }
    let mut by_file = BTreeMap::<String, Vec<usize>>::new();
    for at in unplaced {
        by_file.entry(home(project, drafts[at].sentence)?).or_default().extend(writer.with_followers(vec![at]));
    }
    by_file.into_iter().try_for_each(|(path, rows)| writer.append(&path, &rows))?;

    let apply = |(path, mut file): (String, File)| {
        file.edits.sort_by_key(|(range, _)| (range.start, range.end));
        let (old, mut new, mut copied) = (file.source.text, String::new(), 0);
        for (range, text) in file.edits {
            new.extend([&old[copied.min(range.start)..range.start], &text]);
            copied = range.end;
        }
        Rewritten { path, new: new + &old[copied..], old }
    };
    Ok(writer.files.into_iter().map(apply).filter(|file| file.old != file.new).collect())
}

/// The catalogue file for a page's rows: one for each page, or the one file that the config names.
fn home(project: &Project, sentence: Option<&Sentence>) -> Result<String> {
    let globs: Vec<&str> =
        project.config.catalogue.as_ref().map_or(vec![DEFAULT_CATALOGUE], |globs| globs.strs().collect());
    let page = sentence.map_or("index", |sentence| &sentence.page);
    let fitting = |glob: &&str| {
        let prefix = Globs::literal_prefix(glob);
        let candidates = [
            prefix.clone(),
            paths::join(&prefix, &format!("{page}.md")),
            paths::join(&prefix, &format!("{}.md", page.replace('/', "-"))),
        ];
        candidates
            .into_iter()
            .find(|path| is_markdown(path) && Globs::new([*glob]).is_ok_and(|glob| glob.is_match(path)))
    };
    globs.iter().find_map(fitting).ok_or_else(|| {
        let message = "`catalogue` names no place where a Markdown file could be written";
        Diagnostic::error(Code::InvalidValue, message, "add a folder to it, such as `catalogue/**`")
            .at(&project.config_place)
            .focus("catalogue")
            .into()
    })
}

impl Writer<'_> {
    fn file(&mut self, path: &str) -> Result<&mut File> {
        Ok(match self.files.entry(path.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(File::open(self.project, path)?),
        })
    }

    fn with_followers(&self, mut pending: Vec<usize>) -> Vec<usize> {
        let mut ordered = Vec::new();
        while let Some(at) = pending.pop() {
            ordered.push(at);
            pending.extend(self.below.get(&at).into_iter().flatten());
        }
        ordered
    }

    /// The columns of a table that `extract` writes. A new row needs them all, but for level and area.
    fn own_fields(&self) -> Vec<(Field, &'static str)> {
        let axes = &self.project.axes;
        let all = [
            (Field::Id, "id"),
            (Field::Revs, "revs"),
            (Field::Roles, "roles"),
            (Field::Level, "level"),
            (Field::Area, "area"),
            (Field::Text, "text"),
            (Field::Url, "url"),
        ];
        all.into_iter()
            .filter(|(field, _)| {
                (*field != Field::Revs || axes.revs.is_named()) && (*field != Field::Roles || axes.roles.is_named())
            })
            .collect()
    }

    fn has_room(&self, columns: &[Column]) -> bool {
        self.own_fields()
            .into_iter()
            .all(|(field, _)| matches!(field, Field::Level | Field::Area) || columns.contains(&Column::Field(field)))
    }

    /// Edits an existing row, and puts the new rows that follow it below it. Returns those that have no room there.
    fn update(&mut self, at: usize) -> Result<Vec<usize>> {
        let (draft, followers) = (&self.drafts[at], self.below.get(&at).cloned().unwrap_or_default());
        let Some(row) = draft.existing else { return Ok(Vec::new()) };
        let changed = [
            (Field::Revs, draft.revs != row.revs),
            (Field::Text, draft.quote.text != row.text),
            (Field::Url, draft.quote.url.as_deref() != row.url.as_deref()),
        ];
        let mut changed: Vec<Field> =
            changed.into_iter().filter(|(_, has_changed)| *has_changed).map(|(field, _)| field).collect();
        if changed.is_empty() && followers.is_empty() {
            return Ok(Vec::new());
        }
        let path = &row.place.path;
        let line = self.file(path)?.lines.get(&row.place.range().start).cloned();
        let cell_of = |field: Field| {
            line.as_ref()
                .and_then(|line| line.cells.get(line.columns.iter().position(|it| *it == Column::Field(field))?))
        };
        if changed
            .iter()
            .any(|field| cell_of(*field).is_none_or(|cell| line.as_ref().is_some_and(|line| cell.start >= line.end)))
        {
            let message = format!("`{}` has changed in the text, but its row has no cell to say so in", row.id);
            return Diagnostic::error(
                Code::MalformedRow,
                message,
                "keep it in a Markdown table with `revs` and `text` columns",
            )
            .at(&row.place)
            .fail();
        }
        if changed.contains(&Field::Text) {
            // A level or roles that follow from the old words, and so were not edited, follow the new ones.
            let roles = addressees(&row.text, &self.project.axes.roles).map_or("all".into(), |names| names.join(", "));
            changed.extend(
                Some(Field::Roles).filter(|_| self.project.axes.roles.parse(&roles).is_ok_and(|set| set == row.roles)),
            );
            changed.extend(Some(Field::Level).filter(|_| level(&row.text) != level(&draft.quote.text)));
        }
        let cells: Vec<(Field, Range<usize>, String)> = changed
            .into_iter()
            .filter_map(|field| Some((field, cell_of(field)?.clone(), self.cell(at, field, path))))
            .collect();
        let old = &self.file(path)?.source.text;
        let mut edits: Vec<(Range<usize>, String)> = cells
            .into_iter()
            .map(|(field, range, new)| (range.clone(), with_remarks(field, old.get(range).unwrap_or_default(), &new)))
            .collect();
        let roomy = line.as_ref().filter(|line| self.has_room(&line.columns));
        edits.extend(
            roomy.map(|line| {
                (line.end..line.end, self.rows(&self.with_followers(followers.clone()), &line.columns, path))
            }),
        );
        let unplaced = if roomy.is_some() { Vec::new() } else { followers };
        self.file(path)?.edits.extend(edits);
        Ok(unplaced)
    }

    fn append(&mut self, path: &str, rows: &[usize]) -> Result<()> {
        let file = self.file(path)?;
        let (last, end, is_blank) = (
            file.lines.values().next_back().cloned(),
            file.source.text.trim_end().len(),
            file.source.text.trim().is_empty(),
        );
        let length = file.source.text.len();
        let edit = match last.filter(|line| self.has_room(&line.columns)) {
            Some(line) => (line.end..line.end, self.rows(rows, &line.columns, path)),
            None => {
                let (columns, names): (Vec<Column>, Vec<&str>) =
                    self.own_fields().into_iter().map(|(field, name)| (Column::Field(field), name)).unzip();
                let title = if is_blank { format!("# {}", escaped(paths::stem(path))) } else { String::new() };
                (
                    end..length,
                    format!(
                        "{title}\n\n| {} |\n|{}{}\n",
                        names.join(" | "),
                        "---|".repeat(names.len()),
                        self.rows(rows, &columns, path)
                    ),
                )
            }
        };
        self.file(path)?.edits.push(edit);
        Ok(())
    }

    /// Each row on a new line. Notes are not carried to a rewording: a waiver was given for the old words.
    fn rows(&self, rows: &[usize], columns: &[Column], path: &str) -> String {
        let row = |&at: &usize| {
            let cell = |column: &Column| match column {
                Column::Field(field) => self.cell(at, *field, path),
                Column::Label(key) => self
                    .ancestor(at)
                    .and_then(|row| row.labels.get(key))
                    .map_or(String::new(), |it| escaped(&it.values().join(", "))),
                Column::Notes(_) => String::new(),
            };
            format!("\n| {} |", columns.iter().map(cell).collect::<Vec<_>>().join(" | "))
        };
        rows.iter().map(row).collect()
    }

    /// The catalogue's row that a new one is a rewording of, through any rewordings between.
    fn ancestor(&self, at: usize) -> Option<&Requirement> {
        std::iter::successors(self.drafts[at].rewords, |&at| self.drafts[at].rewords)
            .find_map(|at| self.drafts[at].existing)
    }

    fn cell(&self, at: usize, field: Field, path: &str) -> String {
        let (draft, axes) = (&self.drafts[at], &self.project.axes);
        let text = match field {
            Field::Id => draft.id.clone(),
            Field::Revs => axes.revs.spell(draft.revs),
            Field::Level => level(&draft.quote.text),
            Field::Text => draft.quote.text.clone(),
            Field::Area => self
                .ancestor(at)
                .map(|row| &row.area)
                .or(draft.sentence.map(|it| &it.area))
                .map(ToString::to_string)
                .unwrap_or_default(),
            Field::Roles => {
                let derived = |text: &str| addressees(text, &axes.roles).map_or("all".into(), |names| names.join(", "));
                let edited = self.ancestor(at).filter(|row| {
                    !row.roles.is_empty() && axes.roles.parse(&derived(&row.text)).is_ok_and(|set| set != row.roles)
                });
                edited
                    .filter(|row| derived(&row.text) == derived(&draft.quote.text))
                    .map_or_else(|| derived(&draft.quote.text), |row| axes.roles.spell(row.roles))
            }
            Field::Url => {
                let url = draft.quote.url.as_deref().unwrap_or_default();
                if url.contains("://") { url.to_owned() } else { paths::relative(paths::folder(path), url) }
            }
        };
        escaped(&text)
    }
}

/// The new content of a cell, with what people noted in the old: comments, and remarks where a cell may have them.
fn with_remarks(field: Field, old: &str, new: &str) -> String {
    static REMARK: LazyLock<Regex> = lazy_regex!(r"`[^`]*`|<!--.*?-->|\((?:[^()]|\([^()]*\))*\)");
    static COMMENT: LazyLock<Regex> = lazy_regex!(r"`[^`]*`|\\<|<!--.*?-->");
    let pattern = if matches!(field, Field::Text | Field::Url) { &COMMENT } else { &REMARK };
    let remarks = pattern.find_iter(old).map(|found| found.as_str());
    let kept = remarks.filter(|remark| remark.starts_with(['<', '(']) && !new.contains(remark));
    format!(" {} ", [new].into_iter().chain(kept).collect::<Vec<_>>().join(" "))
}

/// Each level that the sentence has, in order.
fn level(text: &str) -> String {
    let mut names: Vec<&str> = Vec::new();
    for name in Level::keywords(&without_code(text)).map(|(_, level)| level.name()) {
        names.extend((!names.contains(&name)).then_some(name));
    }
    names.join(" / ")
}
