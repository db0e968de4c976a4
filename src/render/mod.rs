//! Every way of showing things. Nothing here decides a status or a result.

pub mod assess;
pub mod cells;
pub mod diagnostics;
pub mod diff;
pub mod findings;
pub mod hunks;
pub mod json;
pub mod locate;
pub mod matrix;
pub mod report;
pub mod suggestions;
pub mod summary;
pub mod template;
pub mod terminal;
