//! The files that the matrix linked to when it was last generated.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::Project;
use crate::files::paths;

impl Project {
    /// Whether the matrix, as it was last generated, links to `path` or to a file below it.
    pub fn matrix_links_to(&self, path: &str) -> bool {
        let linked = self
            .linked_from_matrix
            .get_or_init(|| self.read_matrix_links());
        let is_linked = linked
            .binary_search_by(|link| link.as_str().cmp(path))
            .is_ok();
        is_linked || !paths::sorted_below(linked, path, |link| link).is_empty()
    }

    /// Paths from the project root, sorted.
    fn read_matrix_links(&self) -> Vec<String> {
        let outputs = self.outputs_pattern();
        let mut linked = Vec::new();
        for page in self
            .tree
            .files()
            .iter()
            .filter(|path| outputs.is_match(path))
        {
            let text = self.tree.read_output(page).unwrap_or_default();
            for target in link_targets(&text) {
                let path = paths::join(paths::folder(page), &target);
                linked.push(self.tree.shortest(&path));
            }
        }
        linked.sort();
        linked.dedup();
        linked
    }
}

/// The target of each `[text](target)` and `[text](target "title")`.
fn link_targets(markdown: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let after_link_texts = markdown.split("](").skip(1);
    after_link_texts
        .filter_map(|rest| rest.split([')', ' ']).next())
        .map(|target| percent_decode_str(target).decode_utf8_lossy())
}

#[cfg(test)]
mod tests {
    use super::link_targets;

    #[test]
    fn a_target_is_decoded_and_has_no_title() {
        let targets: Vec<_> = link_targets("| [a](a%20b.rs) (no) | [c](../c.go \"C\") |").collect();
        assert_eq!(targets, ["a b.rs", "../c.go"]);
    }
}
