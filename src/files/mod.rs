//! The project's files: which there are, what they hold, and how to write one without losing
//! anything.

mod absent;
pub mod archive;
pub mod asciidoc;
pub mod boundary;
mod commit;
pub mod document;
mod draft;
pub mod generated;
pub mod git;
mod globs;
pub mod history;
pub mod include;
mod lfs;
mod lines;
mod listing;
pub mod markdown;
pub mod markup;
mod objects;
mod patch;
pub mod paths;
pub mod rst;
mod source;
mod store;
mod tree;
mod walk;
pub mod workbook;
mod working;
mod write;
pub mod xml_tree;

pub use absent::{Absence, Absent};
pub use draft::Draft;
pub use globs::Globs;
pub use lines::{Lines, line_end, line_start};
pub use patch::Patch;
pub use source::{Source, decode_lossy, read_file, unreadable};
pub use tree::{Contents, Matches, Tree};
pub use walk::files_below;
pub use working::real_path;
pub use write::{Overwrite, Ownership, Written, may_replace, write_bytes, write_text};
