//! Finds the documents whose ids the project's tests and code name.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::document::Document;
use crate::catalogue::shape::{coded_words, family};
use crate::files::Tree;
use crate::frameworks;

pub fn count(tree: &Tree, documents: &mut [Document]) {
    let rows = documents.iter().flat_map(|it| &it.requirements);
    // `R1` and `x2` are as likely to be names in the code.
    let is_telling = |id: &&str| family(id).len() > 1 || id.contains('-');
    let ids: FxHashSet<&str> = rows.map(|row| &*row.id).filter(is_telling).collect();
    if ids.is_empty() {
        return;
    }
    let cited_in = |path: &str| -> Vec<String> {
        let text = tree.read_lossy(path).map(|it| it.text).unwrap_or_default();
        let words = coded_words(&text).filter_map(|(_, word)| known_id(word, &ids));
        words.map(str::to_owned).collect()
    };
    let code = tree
        .files()
        .par_iter()
        .filter(|path| frameworks::is_code(path));
    let cited: FxHashSet<String> = code.flat_map_iter(|path| cited_in(path)).collect();
    for document in documents {
        let rows = &document.requirements;
        document.cited_count = rows.iter().filter(|row| cited.contains(&row.id)).count();
    }
}

/// The id that `word` is, or that follows a marker such as `Tests_` in it.
fn known_id<'a>(word: &'a str, ids: &FxHashSet<&str>) -> Option<&'a str> {
    let after_marker = word.split_once('_').map(|(_, rest)| rest);
    [Some(word), after_marker]
        .into_iter()
        .flatten()
        .find(|id| ids.contains(id))
}
