//! The comments that `@tracey:ignore-next-line`, `-start` and `-end` switch off.

use std::ops::Range;

use crate::frameworks::TestFile;

const DIRECTIVE: &str = "@tracey:ignore-";

/// The byte ranges of the ignored comments of one file, in order.
#[derive(Default)]
pub struct Ignored(Vec<Range<usize>>);

impl Ignored {
    /// A comment with a directive is ignored itself, and a block that is never ended lasts to the
    /// end of the file.
    pub fn in_file(file: &TestFile) -> Self {
        let mut ignored = Self::default();
        if !file.text().contains(DIRECTIVE) {
            return ignored;
        }
        let (mut is_in_block, mut ignored_line) = (false, None);
        for comment in &file.outline.comments {
            let text = &file.text()[comment.clone()];
            let says = |word: &str| text.contains(&[DIRECTIVE, word].concat());
            let line = file.line_of(comment.start);
            if says("next-line") {
                ignored_line = Some(line + 1);
            } else if says("start") {
                is_in_block = true;
            } else if says("end") {
                is_in_block = false;
            } else if !is_in_block && ignored_line.take() != Some(line) {
                continue;
            }
            ignored.0.push(comment.clone());
        }
        ignored
    }

    pub fn contains(&self, offset: usize) -> bool {
        let position = self.0.partition_point(|comment| comment.end <= offset);
        self.0
            .get(position)
            .is_some_and(|comment| comment.contains(&offset))
    }
}
