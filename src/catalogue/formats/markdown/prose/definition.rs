//! A requirement in prose while its text is being collected, and what it becomes at the end.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::catalogue::VERSION_LABEL;
use crate::catalogue::restated::Form;
use crate::diagnostic::Spanned;
use crate::files::markup::{Inline, Nesting};
use crate::files::{Source, paths};
use crate::model::{Axes, Label, Level, Requirement};

pub struct Definition {
    id: String,
    /// The bytes of the id in the file.
    pub written_id: Option<Range<usize>>,
    /// What follows the id in a heading.
    title: String,
    pub text: String,
    pub form: Form,
    /// Set if it counts only beside other ids with this prefix.
    pub doubtful_prefix: Option<String>,
    pub version: Option<String>,
    pub area: Arc<str>,
    /// The heading or the paragraph that opens it.
    range: Range<usize>,
    /// How deep in lists that paragraph stands.
    pub list_depth: usize,
    /// The end of the block quote that its marker stands in. All of that is part of it.
    pub quote_end: Option<usize>,
}

impl Definition {
    pub fn in_paragraph(id: &str, text: &str, paragraph: &Inline) -> Self {
        Self {
            id: id.to_owned(),
            written_id: None,
            title: String::new(),
            text: text.to_owned(),
            form: Form::Paragraph,
            doubtful_prefix: None,
            version: None,
            area: Arc::default(),
            range: paragraph.range.clone(),
            list_depth: 0,
            quote_end: None,
        }
    }

    /// `id` is the bytes of the id in the heading's text.
    pub fn in_heading(id: Range<usize>, title: &str, heading: &Inline) -> Self {
        Self {
            written_id: Some(heading.locate(id.clone())),
            title: title.to_owned(),
            form: Form::Heading,
            ..Self::in_paragraph(&heading.text[id], "", heading)
        }
    }

    /// Adds a paragraph, a list item or a row to the text.
    pub fn append(&mut self, more: &str) {
        if self.text.ends_with(['.', ':', ';', ',']) {
            self.text.push(' ');
        } else if !self.text.is_empty() {
            self.text.push_str("; ");
        }
        self.text.push_str(more);
    }

    /// Whether the text has a colon, and so introduces a list or a table that follows it.
    pub fn introduces_list(&self) -> bool {
        self.text.ends_with(':') || self.text.contains(": ")
    }

    /// Whether a paragraph that comes straight after it, and stands at `nesting`, is part of it.
    pub fn is_continued_at(&self, nesting: Nesting) -> bool {
        if self.list_depth == 0 {
            return nesting.list_depth > 0 && self.introduces_list();
        }
        let is_in_same_item = nesting.list_depth == self.list_depth && !nesting.opens_item;
        is_in_same_item || nesting.list_depth > self.list_depth
    }

    pub fn quote_holds(&self, offset: usize) -> bool {
        self.quote_end.is_some_and(|end| offset < end)
    }

    /// Whether it shows that the ids with its doubtful `prefix` are those of requirements.
    fn confirms(&self, prefix: &str, source: &Source) -> bool {
        let level = Level::of_text(&self.text);
        // A single letter, as in `Q1`, numbers all kinds of things.
        if prefix.len() <= 1 {
            return level.strength() == Level::Must;
        }
        level != Level::Other
            || mentions_requirements(&self.area)
            || mentions_requirements(paths::stem(&source.path))
    }

    /// The title and the text. A text that states the rule needs no title, unless the title states
    /// another.
    fn full_text(&self) -> String {
        let (title, text) = (&self.title, &self.text);
        let title_adds_rule = Level::has_upper_case_keyword(title) && !text.contains(title);
        if title.is_empty() || (Level::has_keyword(text) && !title_adds_rule) {
            text.clone()
        } else if text.is_empty() {
            title.clone()
        } else {
            format!("{title}: {text}")
        }
    }

    pub fn into_requirement(self, source: &Source, axes: &Axes) -> Requirement {
        let text = self.full_text();
        // Where a heading's title serves as the id, it may hold the only keyword.
        let level = match Level::of_text(&text) {
            Level::Other => Level::of_text(&self.id),
            level => level,
        };
        let (revs, roles) = (axes.revs.all(), axes.roles.all());
        let span = source.span(self.range);
        let mut requirement = Requirement::new(self.id, text, revs, roles, self.area, span);
        requirement.level = level;
        if let Some(range) = self.written_id {
            requirement.written_id = Spanned::new((), range);
        }
        if let Some(version) = self.version {
            requirement.add_label(VERSION_LABEL.to_owned(), Label::One(version));
        }
        requirement
    }
}

fn mentions_requirements(name: &str) -> bool {
    name.to_lowercase().contains("requirement")
}

/// The definitions that share a doubtful prefix.
#[derive(Default)]
struct Series {
    length: usize,
    is_confirmed: bool,
}

/// Drops each definition with a doubtful prefix, unless several have that prefix and one of them
/// reads as a requirement.
pub fn drop_unconfirmed(definitions: &mut Vec<Definition>, source: &Source) {
    let mut by_prefix = FxHashMap::<String, Series>::default();
    for definition in definitions.iter() {
        if let Some(prefix) = &definition.doubtful_prefix {
            let series = by_prefix.entry(prefix.clone()).or_default();
            series.length += 1;
            series.is_confirmed = series.is_confirmed || definition.confirms(prefix, source);
        }
    }
    by_prefix.retain(|_, series| series.length > 1 && series.is_confirmed);
    definitions.retain(|definition| match &definition.doubtful_prefix {
        Some(prefix) => by_prefix.contains_key(prefix),
        None => true,
    });
}
