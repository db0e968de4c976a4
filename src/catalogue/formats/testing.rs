//! Helpers for the unit tests of the formats.

use super::{BUILT_IN, Context, Read};
use crate::catalogue::{Catalogue, Mapper};
use crate::config::Columns;
use crate::files::{Source, Tree, paths};
use crate::model::Axes;

/// Runs `test` for a project with the revisions `v1` and `v2`, and the roles `client` and `server`.
pub fn with_context<T>(test: impl FnOnce(&Context) -> T) -> T {
    let revisions = vec!["v1".into(), "v2".into()];
    let roles = vec!["client".into(), "server".into()];
    let folder = tempfile::TempDir::new().unwrap();
    test(&Context {
        tree: &Tree::new(folder.path()),
        axes: &Axes::new(revisions, roles, [].into()).unwrap(),
        columns: &Columns::default(),
        suite_runner: "suite",
        markers: &[],
    })
}

/// The catalogue of a project whose only file is `path`.
pub fn read(path: &str, text: &str) -> Catalogue {
    let extension = paths::extension(path);
    let format = BUILT_IN
        .iter()
        .find(|format| format.extensions.contains(&&*extension))
        .unwrap();
    let Read::Text(read) = format.read else {
        panic!("`{path}` is not a text format");
    };
    with_context(|context| {
        let mut mapper = Mapper::new(context);
        read(&Source::new(path, text), &mut mapper).unwrap();
        mapper.finish().settle(context.axes)
    })
}

/// Each requirement as `id <the bytes of its id_span> text`, then each diagnostic as
/// `message <the bytes of its span>`.
pub fn outline(path: &str, text: &str) -> Vec<String> {
    let catalogue = read(path, text);
    let mut lines = Vec::new();
    for row in &catalogue.requirements {
        lines.push(format!(
            "{} <{}> {}",
            row.id,
            &text[row.id_span().range()],
            row.text
        ));
    }
    for diagnostic in catalogue.diagnostics.iter().chain(&catalogue.slips) {
        let range = diagnostic.span.as_ref().unwrap().range();
        lines.push(format!("{} <{}>", diagnostic.message, &text[range]));
    }
    lines
}
