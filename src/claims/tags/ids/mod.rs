//! The catalogue's ids as tags write them: looked up, listed after a marker, or mentioned in a text.

mod index;
mod list;
mod mentions;
mod parts;

pub use index::{IdIndex, Unsettled};
pub use list::IdList;
pub use mentions::Mention;
pub use parts::parts;
