//! Ids in the titles of tests whose framework is not known. Such a file is not parsed, so a title
//! could be data, or that of a test that is skipped in some way of its own. They are only told of.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::claims::tags::ids::{IdIndex, Mention};
use crate::diagnostic::count;
use crate::frameworks::{Item, ItemKind, TestFile, range_around};

#[derive(Default)]
pub struct UnreadTitles {
    ids: BTreeSet<String>,
    /// The first file that has one, and that id.
    example: Option<(Arc<str>, String)>,
}

impl UnreadTitles {
    pub fn among(files: &[TestFile], index: &IdIndex) -> Self {
        let mut unread = Self::default();
        for file in files {
            let mentions = title_lines(file).flat_map(|line| Mention::all_in(line, 0, index));
            let ids = mentions
                .filter(|it| it.is_telling)
                .flat_map(|it| it.list.ids);
            for id in ids.map(|id| id.value).filter(|id| index.knows(id)) {
                unread
                    .example
                    .get_or_insert_with(|| (file.path().clone(), id.clone()));
                unread.ids.insert(id);
            }
        }
        unread
    }

    pub fn describe(&self) -> Option<String> {
        let (path, id) = self.example.as_ref()?;
        Some(format!(
            "{} in the titles of tests whose framework is not known, as in {path}; \
             each counts only with a comment such as `req:covers {id}` above its test",
            count(self.ids.len(), "id")
        ))
    }
}

/// The lines that open a test, if the whole file counts as one.
fn title_lines(file: &TestFile) -> impl Iterator<Item = &str> {
    let is_whole = |item: &Item| item.name.is_empty() && item.kind == ItemKind::Test;
    let text = match file.outline.items.first() {
        Some(item) if is_whole(item) => file.text(),
        _ => "",
    };
    let mut end = 0;
    text.split_inclusive('\n').filter(move |line| {
        end += line.len();
        let start = end - line.trim_start().len();
        file.framework.opens_test(line.trim())
            && range_around(&file.outline.comments, start).is_none()
            && file.index().item_around(start).is_some_and(is_whole)
    })
}
