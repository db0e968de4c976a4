//! Vitest, Jest, Mocha, Playwright and node's own runner.

mod detect;
mod groups;
mod jest;
mod mocha;
mod node;
mod playwright;
mod reporters;
mod vitest;

pub use detect::program;
pub use jest::Jest;
pub use mocha::Mocha;
pub use node::Node;
pub use playwright::Playwright;
pub use vitest::Vitest;
