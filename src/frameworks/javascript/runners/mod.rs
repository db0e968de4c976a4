//! Vitest, Jest and node's own runner.

mod detect;
mod groups;
mod jest;
mod node;
mod reporters;
mod vitest;

pub use jest::Jest;
pub use node::Node;
pub use vitest::Vitest;
