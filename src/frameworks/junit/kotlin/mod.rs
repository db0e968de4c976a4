//! What Kotlin does not share with Java: its syntax, and the targets of a multiplatform build.

mod declarations;
mod lexer;
mod statements;
pub mod targets;
mod values;

pub use declarations::read;
pub use lexer::lex;
pub use statements::{always_reached, only_statement};
