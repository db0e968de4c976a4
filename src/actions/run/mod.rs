//! Running the tests that cover some cells. Nothing else in reqmatrix starts the project's code.

mod child;
mod configuration;
mod custom;
mod execute;
mod folder;
mod kept;
mod plan;
mod process;
mod selection;

pub use execute::{Progress, execute_all};
pub use folder::RunFolder;
pub use plan::plan;
pub use process::Process;
pub use selection::Selected;
