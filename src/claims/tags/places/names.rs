//! Tags in the names and titles of tests, and of their classes and suites.

use std::ops::Range;

use super::Tag;
use crate::claims::binding::{self, Bound, Unbound};
use crate::claims::tags::Tags;
use crate::claims::tags::ids::Mention;
use crate::files::boundary;
use crate::frameworks::{Item, TestFile};
use crate::model::TestName;

/// How far from a test the text of its name, or of its suite's, is looked for.
const MAX_DISTANCE: usize = 20_000;

pub fn named<'f>(tags: &Tags, file: &'f TestFile, rule: usize) -> Vec<Tag<'f>> {
    let mut reader = NameReader {
        tags,
        file,
        rule,
        found: Vec::new(),
    };
    reader.read_segments(&file.outline.items, 0);
    for header in &file.outline.headers {
        if !header.is_attribute() {
            let span = &header.span;
            let tests = || binding::tests_of_title(file, span.start);
            reader.read(&file.text()[span.clone()], || Ok(span.start), tests);
        }
    }
    reader.found
}

struct NameReader<'t, 'f> {
    tags: &'t Tags<'t>,
    file: &'f TestFile,
    rule: usize,
    found: Vec<Tag<'f>>,
}

impl<'f> NameReader<'_, 'f> {
    /// Reads the segments from `depth` on of `items`, whose names are the same up to there.
    fn read_segments(&mut self, items: &'f [Item], depth: usize) {
        for alike in items.chunk_by(|a, b| segment(a, depth) == segment(b, depth)) {
            let Some(name) = segment(&alike[0], depth) else {
                continue;
            };
            let file = self.file;
            let is_own = segment(&alike[0], depth + 1).is_none();
            // A subtest runs with its test.
            let case_depth = (depth + 1).saturating_sub(alike[0].name.path.len());
            let members = alike
                .iter()
                .filter(|item| item.name.case.len() == case_depth);
            let place = || place_of(file.text(), name, &alike[0].span, is_own);
            let path = &alike[0].name.path;
            let group = || {
                (depth + 1 < path.len()).then(|| TestName {
                    path: path[..=depth].to_vec(),
                    case: Vec::new(),
                })
            };
            self.read(name, place, || {
                binding::live_among(file, members.clone(), group())
            });
            self.read_segments(alike, depth + 1);
        }
    }

    /// `place` gives the offset of `name` in the file, or else that of its test.
    fn read(
        &mut self,
        name: &str,
        place: impl Fn() -> Result<usize, usize>,
        tests: impl Fn() -> Result<Bound<'f>, Unbound>,
    ) {
        let mentions = Mention::all_in(name, 0, &self.tags.index).into_iter();
        for Mention {
            start, mut list, ..
        } in mentions.filter(|it| it.is_telling)
        {
            let span = match place() {
                Ok(offset) => offset + start..offset + list.end,
                Err(offset) => offset..offset,
            };
            list.move_to(&span);
            self.found.push(Tag {
                rules: vec![self.rule],
                span,
                list,
                tests: tests(),
            });
        }
    }
}

fn segment(item: &Item, depth: usize) -> Option<&str> {
    let mut segments = item.name.path.iter().chain(&item.name.case);
    segments.nth(depth).map(|segment| &**segment)
}

/// Where a test's own `name` is written in it, or a suite's before it. If it is written with
/// escapes, the error is the start of the test.
fn place_of(text: &str, name: &str, test: &Range<usize>, is_own: bool) -> Result<usize, usize> {
    let inside = || {
        let end = boundary::floor(text, test.end.min(test.start + MAX_DISTANCE));
        Some(test.start + text.get(test.start..end)?.find(name)?)
    };
    let before = || {
        let start = boundary::ceil(text, test.start.saturating_sub(MAX_DISTANCE));
        Some(start + text.get(start..test.start)?.rfind(name)?)
    };
    let found = if is_own {
        inside()
    } else {
        before().or_else(inside)
    };
    found.ok_or(test.start)
}
