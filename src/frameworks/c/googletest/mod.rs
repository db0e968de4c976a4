//! GoogleTest: its macros, and the names that its tests have when they run.

mod fixtures;
mod identify;
mod instantiations;
mod macros;
mod outline;

pub use identify::{filter, identify, parameter_of};
pub use macros::{Parameter, has_macro};
pub use outline::find;
