//! What the project says about its requirements: annotations and tags in source files, override files
//! and the lock file.

pub mod annotation;
pub mod binding;
pub mod comments;
mod groups;
pub mod lock;
mod memo;
pub mod overrides;
mod scan;
mod scopes;
mod sources;
mod submodules;
pub mod tags;
mod target;
pub mod unread;
mod written;

pub use groups::expand_groups;
pub use memo::Memo;
pub use scan::{Dialect, Keep, scan};
pub use scopes::Scopes;
pub use sources::source_files;
pub use written::{files_named_by, resolve_names};
