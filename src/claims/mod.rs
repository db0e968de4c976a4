//! What the project says about its requirements: annotations in source files, and override files.

pub mod annotation;
pub mod binding;
pub mod comments;
pub mod overrides;
mod scan;
mod scopes;
mod sources;
mod target;
mod written;

pub use scan::{Dialect, scan};
pub use scopes::Scopes;
pub use sources::source_files;
pub use written::{files_named_by, resolve_names};
