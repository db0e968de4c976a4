//! The requirements in a document's prose, while their texts are being collected.

mod judge;

use super::attribute::Attribute;
use crate::catalogue::Record;
use crate::catalogue::candidate::{Doubt, Form, Section};
use crate::catalogue::record::append;
use crate::catalogue::shape::{states_rule, word_count};
use crate::catalogue::table::bare_id;
use crate::files::markup::Nesting;

/// A longer value is a sentence, and belongs to the text whatever it is called.
const LONGEST_LABEL_WORDS: usize = 8;

/// How far a definition's text goes on.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// To the end of the section of this level. Zero is the whole document.
    Section(usize),
    /// To the end of the list item at this depth.
    Item(usize),
    /// To the next heading or definition.
    Paragraphs,
    /// Through a list that it introduces, and to this offset, where its block quote ends.
    Quote(usize),
    Nothing,
}

impl Reach {
    /// This reach, without the paragraphs that follow.
    pub fn own_paragraph(self) -> Self {
        match self {
            Self::Paragraphs => Self::Quote(0),
            reach => reach,
        }
    }
}

/// What shows that an id is a requirement's.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// Another tool's syntax, or a heading such as "Requirement 3".
    Declared,
    /// It is called a requirement's id, or is set apart before an upper-case keyword.
    Rule,
    /// Only the other ids of its series can.
    Series {
        stands_out: bool,
    },
    Doubted(Doubt),
}

pub struct Definition {
    pub record: Record,
    pub form: Form,
    pub reach: Reach,
    pub proof: Proof,
    pub section: Section,
    pub grouping: Grouping,
}

/// When a definition is no more than a group of the others that stand under it.
#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Never,
    UnlessRule,
    UnlessText,
    Always,
    /// It is the title of its document, and its id could as well be a name.
    Title,
    /// If others stand under any heading of its series, as under "V6.1 Passwords".
    Chapter,
    /// Its rules are numbered below it. A "should" in the story above those is no rule of its own.
    OfCriteria,
}

struct Entry {
    definition: Definition,
    /// The one that it stands in.
    outer: Option<usize>,
    holds_definitions: bool,
    /// The one whose paragraphs it has ended, which goes on if this proves to be only a name that
    /// opens a sentence.
    interrupted: Option<usize>,
}

#[derive(Default)]
pub struct Definitions {
    /// The document declares its items with directives, so its headings only group them.
    pub has_directives: bool,
    entries: Vec<Entry>,
    /// Those that reach the block that is being read, outermost first.
    open: Vec<usize>,
    /// Each piece of text in order, with the innermost definition that it stands in.
    parts: Vec<(usize, String)>,
    /// The label whose name has been read, and whose value is to come.
    pending_label: Option<String>,
}

impl Definitions {
    /// `written` is its opening paragraph, which is part of the outer definition if it proves to be
    /// none itself.
    pub fn add(&mut self, definition: Definition, written: &str) {
        let reach = definition.reach;
        let is_of_paragraphs = |&at: &usize| self.entries[at].definition.reach == Reach::Paragraphs;
        let interrupted = self.open.last().copied().filter(is_of_paragraphs);
        let after_id = written.strip_prefix(&definition.record.id.text);
        let interrupted = interrupted.filter(|_| after_id.is_some_and(|it| it.starts_with(' ')));
        if reach != Reach::Nothing {
            self.pending_label = None;
            self.close(|open| match (open, reach) {
                (Reach::Section(open), Reach::Section(new)) => open >= new,
                (Reach::Item(open), Reach::Item(new)) => open >= new,
                (Reach::Section(_), _) | (Reach::Paragraphs, Reach::Item(_)) => false,
                _ => true,
            });
        }
        let (index, outer) = (self.entries.len(), self.open.last().copied());
        self.entries.push(Entry {
            definition,
            outer,
            holds_definitions: false,
            interrupted,
        });
        if reach != Reach::Nothing {
            self.open.push(index);
            self.parts.push((index, written.to_owned()));
        }
    }

    fn close(&mut self, has_ended: impl Fn(Reach) -> bool) {
        let entries = &self.entries;
        self.open
            .retain(|&at| !has_ended(entries[at].definition.reach));
    }

    pub fn innermost(&mut self) -> Option<&mut Definition> {
        Some(&mut self.entries[*self.open.last()?].definition)
    }

    pub fn is_open(&self) -> bool {
        !self.open.is_empty()
    }

    fn open_definitions(&self) -> impl Iterator<Item = &Definition> {
        self.open.iter().map(|&at| &self.entries[at].definition)
    }

    pub fn is_in_section(&self) -> bool {
        self.open_definitions()
            .any(|open| matches!(open.reach, Reach::Section(_)))
    }

    /// Whether `id` carries on the id of an open definition, as `FR-1.2` does `FR-1`.
    pub fn is_part_of_open(&self, id: &str) -> bool {
        self.open_definitions()
            .any(|open| id.starts_with(&open.record.id.text))
    }

    /// Whether a definition that is open has this id already.
    pub fn is_in(&self, id: &str) -> bool {
        self.open_definitions()
            .any(|open| open.record.id.text == id)
    }

    /// Ends the definitions that a heading of this level is outside of.
    pub fn meet_heading(&mut self, level: usize) {
        self.pending_label = None;
        self.close(|reach| !matches!(reach, Reach::Section(open) if open < level));
    }

    /// Ends the definitions that a block at `offset` is outside of.
    pub fn meet_block(&mut self, nesting: Nesting, offset: usize) {
        let is_awaited = self.awaits_block(nesting);
        self.close(|reach| match reach {
            Reach::Item(depth) => {
                nesting.list_depth < depth || (nesting.list_depth == depth && nesting.opens_item)
            }
            Reach::Quote(end) => offset >= end && !is_awaited,
            _ => false,
        });
    }

    /// Whether the innermost definition has just led up to something with a colon.
    pub fn ends_in_colon(&self) -> bool {
        self.lead_in().is_some()
    }

    /// The last words of the open definition, if they end in a colon.
    pub fn lead_in(&self) -> Option<&str> {
        let (at, part) = self
            .parts
            .last()
            .filter(|(at, _)| self.open.last() == Some(at))?;
        let opening = &self.entries[*at].definition.record.text;
        let latest = if part.is_empty() { opening } else { part };
        latest.ends_with(':').then_some(latest)
    }

    /// Whether the innermost definition has no text yet, or has introduced the list at `nesting`.
    fn awaits_block(&self, nesting: Nesting) -> bool {
        let Some(&index) = self.open.last() else {
            return false;
        };
        let text = &self.entries[index].definition.record.text;
        let latest = self.parts.iter().rev().take_while(|(at, _)| *at == index);
        let mut later_parts = latest.map(|(_, part)| part).take(3).collect::<Vec<_>>();
        later_parts.pop();
        let has_colon = |text: &String| text.ends_with(':') || text.contains(": ");
        (text.is_empty() && later_parts.is_empty())
            || (nesting.list_depth > 0
                && (has_colon(text)
                    || later_parts.len() > 1
                    || later_parts.into_iter().any(has_colon)))
    }

    /// Ends a definition that goes on only until something else starts.
    pub fn end_paragraphs(&mut self) {
        self.close(|reach| reach == Reach::Paragraphs);
    }

    /// Says that the open definition with this `id` has criteria.
    pub fn make_group(&mut self, id: &str) {
        for &index in &self.open {
            let definition = &mut self.entries[index].definition;
            if definition.record.id.text == id {
                definition.grouping = Grouping::OfCriteria;
            }
        }
    }

    pub fn note_inner_definitions(&mut self) {
        if let Some(&index) = self.open.last() {
            self.entries[index].holds_definitions = true;
        }
    }

    /// Adds a paragraph, a list item or a row to the innermost definition.
    pub fn add_text(&mut self, text: &str, is_item: bool) {
        let Some(&index) = self.open.last() else {
            return;
        };
        if let Some(name) = self.pending_label.take() {
            if is_label_value(text) {
                self.add_label(&name, text);
                self.pending_label = is_item.then_some(name);
                return;
            }
            self.parts.push((index, format!("{name}:")));
        }
        if !text.is_empty() {
            self.parts.push((index, text.to_owned()));
        }
    }

    pub fn add_attribute(&mut self, kind: Attribute, name: &str, value: &str) {
        self.pending_label = None;
        let Some(definition) = self.innermost() else {
            return;
        };
        let record = &mut definition.record;
        match kind {
            Attribute::Id if record.id.text == bare_id(value) => {}
            Attribute::Title if record.title.is_empty() || record.title == value => {
                value.clone_into(&mut record.title);
            }
            Attribute::Text => self.add_text(value, false),
            Attribute::Label if value.is_empty() => self.pending_label = Some(name.to_owned()),
            Attribute::Label if is_label_value(value) => self.add_label(name, value),
            _ => self.add_text(&format!("{name}: {value}"), false),
        }
    }

    pub fn add_label(&mut self, name: &str, value: &str) {
        if let Some(definition) = self.innermost() {
            let attributes = &mut definition.record.attributes;
            match attributes.iter_mut().find(|(known, _)| known == name) {
                Some((_, known)) => append(known, value),
                None => attributes.push((name.to_owned(), value.to_owned())),
            }
        }
    }
}

fn is_label_value(text: &str) -> bool {
    word_count(text) <= LONGEST_LABEL_WORDS && !states_rule(text)
}
