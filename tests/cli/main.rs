//! The real binary on throwaway projects. These need only Rust and git.

#[path = "../support/mod.rs"]
mod support;

mod annotations;
mod catalogue;
mod commands;
mod matrix;
mod overrides;
