//! Lists of records, wherever they are in a file. Those with the same place in it make one table,
//! whose headers are their keys.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::inline;
use crate::catalogue::candidate::Section;
use crate::catalogue::columns::{Field, is_usual_header, normalize};
use crate::catalogue::shape::{IdShape, is_coded, leading_word, states_rule};
use crate::catalogue::table::{Line, SAMPLE_ROWS, Table};
use crate::catalogue::{Mapper, hints};
use crate::diagnostic::Span;
use crate::files::document::Data;
use crate::files::markup::Inline;
use crate::files::{Source, paths};

/// Records with more keys than this between them are not of one kind.
const MOST_KEYS: usize = 200;

pub fn read(source: &Source, root: &Data, mapper: &mut Mapper) {
    let mut walk = Walk {
        source,
        lists: Vec::new(),
        positions: FxHashMap::default(),
    };
    let stem = paths::stem(&source.path);
    let place = Place {
        key: stem.to_owned(),
        ..Place::default()
    };
    let has_text = |(key, _): &(Data, Data)| is_usual_header(key.text(), Field::Text);
    if id_of(root).is_some() {
        walk.add_record(root, None, &place);
    } else if is_coded(stem) && root.members().iter().any(has_text) && !holds_records(root) {
        walk.add_record(root, Some(Inline::unplaced(stem)), &place);
    } else {
        walk.visit(root, &place);
    }
    for list in walk.lists {
        list.read(mapper);
    }
}

/// Where a value stands in its file.
#[derive(Clone, Default)]
struct Place {
    /// The key that it is under.
    key: String,
    section: Section,
    /// The id of the record around it.
    parent: Option<String>,
}

struct Walk<'a> {
    source: &'a Source,
    lists: Vec<List>,
    /// In `lists`, by the key that the records are under.
    positions: FxHashMap<String, usize>,
}

impl Walk<'_> {
    fn visit(&mut self, data: &Data, place: &Place) {
        for item in data.items() {
            if !item.members().is_empty() && !is_keyed_by_id(item, place) {
                self.add_record(item, None, place);
            } else if let Some((id, text)) = split_sentence(item, place) {
                self.add_row(vec![("id".into(), id), ("text".into(), text)], item, place);
            } else {
                self.visit(item, place);
            }
        }
        if !is_keyed_by_id(data, place) {
            return self.visit_members(data, place);
        }
        for (key, value) in data.members() {
            if value.members().is_empty() {
                let fields = vec![("id".into(), inline(key)), ("text".into(), inline(value))];
                self.add_row(fields, key, place);
            } else {
                self.add_record(value, Some(inline(key)), place);
            }
        }
    }

    fn visit_members(&mut self, data: &Data, place: &Place) {
        for (key, value) in data.members() {
            if value.items().is_empty() && value.members().is_empty() {
                continue;
            }
            let mut section = place.section.inner(key.text());
            if !place.section.area.is_empty() && hints::names_requirements(key.text()) {
                section.area = place.section.area.clone();
            }
            let inner = Place {
                key: key.text().to_owned(),
                section,
                parent: place.parent.clone(),
            };
            if id_of(value).is_some_and(is_coded) {
                self.add_record(
                    value,
                    None,
                    &Place {
                        key: place.key.clone(),
                        ..inner
                    },
                );
            } else {
                self.visit(value, &inner);
            }
        }
    }

    /// `id` is given if it is not among the record's own fields.
    fn add_record(&mut self, record: &Data, id: Option<Inline>, place: &Place) {
        let id = id.filter(|_| id_of(record).is_none());
        let own_id = id_of(record).or(id.as_ref().map(|id| &*id.text));
        let mut inner = place.clone();
        let title = ["title", "name"].map(|key| record.text_of(key));
        let is_group = record
            .members()
            .iter()
            .any(|(key, value)| hints::names_requirements(key.text()) && holds_records(value));
        let has_rule = record
            .members()
            .iter()
            .any(|(_, it)| states_rule(it.text()));
        if is_group && !has_rule {
            inner.section.area = title
                .into_iter()
                .find(|it| !it.is_empty())
                .unwrap_or("")
                .into();
            return self.visit_members(record, &inner);
        }
        inner.parent = own_id.map(str::to_owned);
        let mut fields = Vec::from_iter(id.map(|id| ("id".to_owned(), id)));
        let plain = record.members().iter().filter(|(_, it)| !holds_records(it));
        fields.extend(plain.map(|(key, value)| (header(key.text()), inline(value))));
        self.add_row(fields, record, place);
        if holds_records(record) {
            self.visit_members(record, &inner);
        }
    }

    fn add_row(&mut self, mut fields: Vec<(String, Inline)>, at: &Data, place: &Place) {
        if let Some(parent) = &place.parent {
            fields.push(("parents".to_owned(), Inline::unplaced(parent)));
        }
        let span = self.source.span(at.range.clone());
        let next = self.lists.len();
        let position = *self.positions.entry(place.key.clone()).or_insert(next);
        if position == next {
            self.lists.push(List::new(place.section.clone(), &span));
        }
        self.lists[position].add(fields, span, &place.section.area);
    }
}

fn header(key: &str) -> String {
    if is_id_key(key) && !is_usual_header(key, Field::Id) {
        return "id".to_owned();
    }
    key.to_owned()
}

fn is_id_key(key: &str) -> bool {
    is_usual_header(key, Field::Id) || matches!(&*normalize(key), "uid" | "requirementid")
}

fn id_of(record: &Data) -> Option<&str> {
    let mut members = record.members().iter();
    let (_, id) = members.find(|(key, it)| !it.text().is_empty() && is_id_key(key.text()))?;
    Some(id.text())
}

/// Whether there is a record with an id and a text of its own anywhere inside `data`.
fn holds_records(data: &Data) -> bool {
    let is_record = |it: &Data| id_of(it).is_some() && it.members().len() > 1;
    let values = data.members().iter().map(|(_, value)| value);
    let mut inside = data.items().iter().chain(values);
    inside.any(|it| is_record(it) || holds_records(it))
}

/// Whether `data` is a map from ids to records or sentences.
fn is_keyed_by_id(data: &Data, place: &Place) -> bool {
    let is_named = hints::names_requirements(&place.key);
    let is_sentence = |value: &Data| value.text().contains(' ');
    let is_entry = |(key, value): &&(Data, Data)| {
        let (key, fields) = (key.text(), value.members());
        let has_text_key = fields
            .iter()
            .any(|(key, _)| is_usual_header(key.text(), Field::Text));
        let has_sentence = is_sentence(value) || fields.iter().any(|(_, it)| is_sentence(it));
        if is_coded(key) {
            !fields.is_empty() || has_sentence
        } else if key.starts_with(|c: char| c.is_ascii_digit()) {
            is_named && has_sentence
        } else {
            is_named && has_text_key && IdShape::of(key).is_some()
        }
    };
    let members = data.members();
    members.iter().filter(is_entry).count() * 2 > members.len()
}

/// The id and the text of a string such as "FR-1: It shall log", in a list of requirements.
fn split_sentence(item: &Data, place: &Place) -> Option<(Inline, Inline)> {
    let id = leading_word(item.text());
    let text = item.text()[id.len()..].strip_prefix(':')?;
    let is_listed = place.section.names_requirements && place.parent.is_none() && is_coded(id);
    let range = item.range.clone();
    is_listed.then(|| {
        (
            Inline::plain(id, range.clone(), range),
            Inline::unplaced(text),
        )
    })
}

/// The records under one key.
struct List {
    section: Section,
    header: Line,
    rows: Vec<Line>,
    areas: Vec<Arc<str>>,
}

impl List {
    fn new(section: Section, first: &Span) -> Self {
        Self {
            section,
            header: Line {
                cells: Vec::new(),
                span: first.clone(),
            },
            rows: Vec::new(),
            areas: Vec::new(),
        }
    }

    fn add(&mut self, fields: Vec<(String, Inline)>, span: Span, area: &Arc<str>) {
        let names = &mut self.header.cells;
        let mut cells = vec![Inline::default(); names.len()];
        for (key, value) in fields {
            match names.iter().position(|name| name.text == key) {
                Some(column) => cells[column] = value,
                None if names.len() < MOST_KEYS => {
                    names.push(Inline::unplaced(&key));
                    cells.push(value);
                }
                None => {}
            }
        }
        self.rows.push(Line { cells, span });
        self.areas.push(area.clone());
    }

    fn read(self, mapper: &mut Mapper) {
        let sample = &self.rows[..self.rows.len().min(SAMPLE_ROWS)];
        let Some(mut table) = Table::open(&self.header, sample, self.section, mapper) else {
            return;
        };
        table.doubt_unless_plain();
        for (row, area) in self.rows.into_iter().zip(&self.areas) {
            table.set_area(area);
            table.read_row(&row.cells, row.span, mapper);
        }
    }
}
