//! Test results: read from their files, traced back to tests, and joined with the matrix's cells.

mod age;
mod code;
mod collisions;
mod doubts;
mod files;
mod fingerprint;
mod formats;
pub mod guests;
mod ledger;
mod manifest;
mod notes;
mod observe;
mod outside;
mod properties;
mod reach;
mod retries;
mod run;
mod shard;
mod stale;
pub mod verdict;

pub use files::{ResultFile, read, shown};
pub use fingerprint::Fingerprint;
pub use formats::Problem;
pub use ledger::Ledger;
pub use manifest::{Exit, LOG, Manifest};
pub use observe::{Observation, Observations, Source, observe};
pub use properties::unclaimed_properties;
pub use reach::{Reach, configured_paths};
pub use shard::Shard;
pub use stale::{changed_during_run, drop_other_trees};
