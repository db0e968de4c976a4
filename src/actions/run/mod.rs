//! Running the tests that cover some cells. Nothing else in reqmatrix starts the project's code.

mod configuration;
mod custom;
mod execute;
mod folder;
mod plan;

pub use execute::execute;
pub use folder::prepare;
pub use plan::{Process, plan};
