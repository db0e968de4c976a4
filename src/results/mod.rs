//! Test results: read from their files, traced back to tests, and joined with the matrix's cells.

mod collisions;
mod files;
mod formats;
mod manifest;
mod observe;
mod reach;
mod run;
mod shard;
pub mod verdict;

pub use files::{ResultFile, read, shown};
pub use formats::Problem;
pub use manifest::{Exit, Manifest};
pub use observe::{Observation, Observations, observe};
pub use reach::{Reach, configured_paths};
pub use shard::Shard;
