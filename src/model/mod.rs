//! The vocabulary of the whole pipeline, as plain data.

mod axis;
mod cell;
mod claim;
mod level;
mod many;
mod record;
mod requirement;
mod selection;
mod test_id;

pub use axis::{Axes, Axis, AxisSet};
pub use cell::{Cell, Exemption, Gap, Status, StatusDetail, Totals, Unscored};
pub use claim::{
    Claim, ClaimKind, Cover, Origin, ResolvedName, StatusOverride, Target, TestFault, Verb,
    WrittenName,
};
pub use level::Level;
pub use many::{List, OneOrMany, Scalar};
pub use record::{Outcome, Record, ReportedName};
pub use requirement::{Label, Labels, Note, Requirement, natural_order};
pub use selection::Selection;
pub use test_id::{Notation, Owner, TestId, TestKey, TestName};

/// Replaces each `{name}` that has a value, in one pass, so that a value is never read as a placeholder.
pub fn fill(pattern: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = pattern.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece
            .split_once('}')
            .and_then(|(name, rest)| Some((values.iter().find(|v| v.0 == name)?.1, rest)));
        let (value, rest) = known.unwrap_or(("{", piece));
        filled.extend([value, rest]);
    }
    filled
}

/// `text` on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    let text = text.trim();
    // Nearly all text is like this already, and a byte scan is several times faster than splitting.
    if text
        .bytes()
        .fold(true, |plain, byte| plain & (b' '..=b'~').contains(&byte))
        && !text.contains("  ")
    {
        return text.to_owned();
    }
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}
