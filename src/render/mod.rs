//! Every output format. Nothing here decides a status or a result, and nothing reads a file.
//!
//! An output that shows lines and columns has a function that lists the files it points into. The
//! caller reads those into a [`locate::Locator`] first. Users' templates come through a loader that
//! the caller gives to [`template::Templates`].

pub mod accept;
pub mod assess;
mod bars;
pub mod by_test;
mod cells;
mod chain;
pub mod changes;
pub mod check;
pub mod decisions;
pub mod diagnostics;
pub mod diff;
pub mod extract;
pub mod forge;
pub mod hover;
pub mod hunks;
pub mod init;
pub mod json;
mod links;
pub mod list;
pub mod locate;
pub mod matrix;
pub mod report;
pub mod review;
pub mod show;
pub mod suggestions;
pub mod summary;
pub mod template;
pub mod terminal;

/// Joins the parts that are not empty.
fn join_non_empty<T: AsRef<str>>(parts: &[T], separator: &str) -> String {
    let parts = parts.iter().map(AsRef::as_ref);
    let non_empty: Vec<&str> = parts.filter(|part| !part.is_empty()).collect();
    non_empty.join(separator)
}
