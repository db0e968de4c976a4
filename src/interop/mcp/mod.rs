//! The MCP conformance suite: its SEP files, its expected failures, and its folders of results.

mod baseline;
mod checks;
mod scenario;
mod sep;

pub use baseline::read as read_baseline;
pub use checks::{FILE as CHECKS_FILE, read as read_checks};
pub use scenario::{Scenario, keep_newest_runs, unwritten_check_files, with_axes_of};
pub use sep::FORMAT as SEP_FORMAT;
