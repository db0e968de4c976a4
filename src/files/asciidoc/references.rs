//! A cell that is only `<<anchor>>` shows the text that `[[anchor,text]]` gives it.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::files::markup::Inline;

static LABELLED_ANCHOR: LazyLock<Regex> = lazy_regex!(r"\[\[([^\[\],\s]+), ?([^\[\]\n]+)\]\]");

pub struct Labels<'a>(FxHashMap<&'a str, &'a str>);

impl<'a> Labels<'a> {
    pub fn of(text: &'a str) -> Self {
        let anchors = LABELLED_ANCHOR.captures_iter(text).map(|it| it.extract());
        Self(
            anchors
                .map(|(_, [anchor, label])| (anchor, label))
                .collect(),
        )
    }

    pub fn resolve(&self, cells: &[Inline], text: &str) -> Vec<Inline> {
        let mut cells = cells.to_vec();
        for cell in &mut cells {
            let is_reference = text[..cell.text_range.start].ends_with("<<");
            if let Some(&label) = self.0.get(&*cell.text).filter(|_| is_reference) {
                label.clone_into(&mut cell.text);
            }
        }
        cells
    }
}
