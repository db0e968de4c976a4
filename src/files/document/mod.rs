//! TOML, JSON and YAML read into typed values, with the parsers' errors turned into diagnostics.

mod data;
mod entry;
mod errors;
mod json;
mod toml;
mod yaml;

pub use self::data::Data;
pub use self::entry::Entry;
pub use self::json::{json, json_entries, spanned_json};
pub use self::toml::{toml, toml_entries};
pub use self::yaml::{Node, yaml};
