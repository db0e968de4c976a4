//! What each code means. The manual is the one place where that is written.

use super::Code;

const MANUAL: &str = include_str!("../../docs/diagnostics.md");
const FIX_OPENING: &str = "**Fix.** ";

/// Both are Markdown on one line.
pub struct Explanation {
    pub meaning: String,
    pub fix: String,
}

impl Code {
    /// The first and the last paragraph of its entry. A test holds every code to having one.
    pub fn explanation(self) -> Option<Explanation> {
        let manual = MANUAL.replace('\r', "");
        let (_, rest) = manual.split_once(&format!("\n### `{}`\n\n", self.name()))?;
        let entry = rest.split("\n### `").next()?;
        let paragraph = |text: &str| Some(text.split("\n\n").next()?.trim().replace('\n', " "));
        Some(Explanation {
            meaning: paragraph(entry)?,
            fix: paragraph(entry.split_once(FIX_OPENING)?.1)?,
        })
    }
}
