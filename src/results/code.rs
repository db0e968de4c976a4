//! What a result can depend on in a source file. Annotations and blank lines are left out, so adding
//! one outdates no result.

use std::ops::Range;
use std::rc::Rc;

use crate::claims::annotation;
use crate::frameworks::TestFile;

#[derive(Clone, Copy)]
pub enum Part {
    Whole,
    /// What the tests of other files could call.
    OutsideTests,
}

pub struct Code {
    whole: Rc<str>,
    outside_tests: Rc<str>,
}

impl Code {
    pub fn of(file: &TestFile) -> Self {
        let is_annotation = |comment: &&Range<usize>| {
            file.text()
                .get((*comment).clone())
                .is_some_and(annotation::has_marker)
        };
        let annotations = file.outline.comments.iter().filter(is_annotation);
        let named = file
            .outline
            .items
            .iter()
            .filter(|item| !item.name.is_empty());
        let tests = named.map(|item| &item.span);
        Self {
            whole: lines_of(file.text_outside(annotations.clone())),
            outside_tests: lines_of(file.text_outside(annotations.chain(tests))),
        }
    }

    pub fn part(&self, part: Part) -> Rc<str> {
        match part {
            Part::Whole => self.whole.clone(),
            Part::OutsideTests => self.outside_tests.clone(),
        }
    }
}

fn lines_of<'a>(pieces: impl Iterator<Item = &'a str>) -> Rc<str> {
    let text = String::from_iter(pieces);
    let lines = text.lines().map(str::trim_end).filter(|it| !it.is_empty());
    Vec::from_iter(lines).join("\n").into()
}
