//! The real binary on throwaway projects. These need only Rust and git.

#[path = "../support/mod.rs"]
mod support;

mod annotations;
mod attribution;
#[cfg(unix)]
mod base;
mod catalogue;
mod commands;
mod diff;
mod documents;
mod extract;
mod extract_edits;
#[cfg(unix)]
mod inputs;
mod languages;
mod manual;
mod matrix;
mod output;
mod overrides;
mod peers;
mod properties;
mod report;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod sturdiness;
mod suites;
#[cfg(unix)]
mod writes;
