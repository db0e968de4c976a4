//! The vocabulary of the whole pipeline, as plain data.

mod axis;
mod cell;
mod claim;
mod date;
mod id;
mod level;
pub mod link;
mod manual;
mod many;
mod record;
mod requirement;
mod selection;
mod test_id;
mod text;

pub use axis::{Axes, Axis, AxisSet, NotationError};
pub use cell::{
    Cell, Exemption, Gap, Status, StatusDetail, Suspect, Suspicion, Totals, Unscored, is_zero,
};
pub use claim::{
    Anchor, Claim, ClaimKind, Cover, Origin, ResolvedName, StatusOverride, Target, TestFault, Verb,
    WrittenName,
};
pub use date::Date;
pub use id::{canonical_id, is_hyphen, is_invisible};
pub use level::Level;
pub use manual::{ManualRecord, ManualVerdict, Method, today};
pub use many::{List, ListItem, OneOrMany, Scalar, spanned_items};
pub use record::{Outcome, Record, ReportedName, Scope};
pub use requirement::{Label, Labels, Note, Requirement};
pub use selection::Selection;
pub use test_id::{Notation, Owner, TestId, TestKey, TestName};
pub use text::{fill, natural_order, one_line, texts_with};
