//! The paragraphs that another tool's marker makes requirements.

use super::Prose;
use super::passage::Passage;
use crate::catalogue::candidate::Form;
use crate::catalogue::formats::document::definitions::{Proof, Reach};
use crate::catalogue::{Marker, MarkerReach, VERSION_LABEL};
use crate::files::line_start;
use crate::files::markup::{Inline, Nesting};

impl Prose<'_> {
    pub(super) fn opening_marker<'p>(
        &self,
        nesting: Nesting,
        paragraph: &'p Inline,
    ) -> Option<Marker<'p>> {
        if nesting.list_depth > 0 {
            return None;
        }
        let first_line = self.source.text[paragraph.range.clone()].lines().next()?;
        let mut syntaxes = self.context.markers.iter();
        syntaxes.find_map(|syntax| (syntax.read)(first_line, &paragraph.text))
    }

    /// Notes each marker that opens a line of `paragraph`, other than the one that is `read`.
    pub(super) fn note_stray_markers(&mut self, paragraph: &Inline, read: Option<&Marker>) {
        let text = &paragraph.text;
        if !text.contains('[') {
            return;
        }
        let first = read.is_none().then_some(0);
        let starts: Vec<usize> = first.into_iter().chain(paragraph.line_starts()).collect();
        let ends = starts.iter().copied().skip(1).chain([text.len()]);
        for (&start, end) in starts.iter().zip(ends) {
            let mut syntaxes = self.context.markers.iter();
            let found = syntaxes.find_map(|syntax| (syntax.find)(&text[..end], start));
            if let Some(marker) = found.filter(|marker| marker.range.start == start) {
                let mut record = self.record(Passage::whole(paragraph), marker.range);
                marker.id.clone_into(&mut record.id.text);
                self.stray_markers.push((marker.prefix.to_owned(), record));
            }
        }
    }

    pub(super) fn define_marked(&mut self, marker: Marker, nesting: Nesting, paragraph: &Inline) {
        let mut record = self.record(Passage::whole(paragraph), marker.id);
        let version = (VERSION_LABEL.to_owned(), marker.version.to_owned());
        record.attributes.push(version);
        match marker.reach {
            MarkerReach::Paragraph { prefix } => {
                marker.text.clone_into(&mut record.text);
                let start = paragraph.range.start;
                let end = match self.definitions.innermost().map(|last| last.reach) {
                    // One quote may hold many markers, and is scanned only for the first.
                    Some(Reach::Quote(end)) if start < end => end,
                    _ => quote_end(&self.source.text, start),
                };
                let reach = Reach::Quote(end);
                let definition = self.definition(record, Form::Paragraph, reach, Proof::Declared);
                self.definitions.add(definition, "");
                self.marker_prefixes.push(prefix.to_owned());
            }
            MarkerReach::Section { exclusion } => {
                record.exclusion = exclusion;
                self.define_section(record, Proof::Declared);
                if !marker.text.is_empty() {
                    let rest = Inline::unplaced(marker.text);
                    self.continue_definition(nesting, Passage::whole(&rest));
                }
            }
        }
    }
}

/// The end of the quoted lines, from the line that holds `offset` on.
fn quote_end(text: &str, offset: usize) -> usize {
    let start = line_start(text, offset);
    let quoted_lines = text[start..]
        .split_inclusive('\n')
        .take_while(|line| line.trim_start().starts_with('>'));
    start + quoted_lines.map(str::len).sum::<usize>()
}
