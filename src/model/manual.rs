//! The record of a verification that a person carried out.

use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};

use crate::diagnostic::Span;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ManualRecord {
    pub method: Method,
    pub verdict: ManualVerdict,
    pub by: String,
    pub date: Date,
    /// A path from the project root, or a URL.
    pub evidence: Option<String>,
    /// The last day on which it holds.
    pub expires: Option<Date>,
    #[serde(skip)]
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Method {
    Inspection,
    Test,
    Analysis,
    Demonstration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum ManualVerdict {
    Pass,
    Fail,
}

/// In UTC, so that every machine agrees.
pub fn today() -> Date {
    Offset::UTC.to_datetime(Timestamp::now()).date()
}

impl ManualRecord {
    pub fn has_failed(&self) -> bool {
        self.verdict == ManualVerdict::Fail
    }

    pub fn has_expired(&self, today: Date) -> bool {
        self.expires.is_some_and(|last_day| last_day < today)
    }

    /// Of several records, the greatest decides. That is the newest or, of one day, a failure.
    pub fn precedence(&self) -> impl Ord {
        let soonest_end = std::cmp::Reverse(self.expires.unwrap_or(Date::MAX));
        (
            self.date,
            self.verdict,
            soonest_end,
            self.method,
            &self.by,
            &self.evidence,
        )
    }

    /// "inspection by QA on 2027-01-02, until 2028-01-02".
    pub fn summary(&self) -> String {
        let Self { by, date, .. } = self;
        let failed = if self.has_failed() { "failed " } else { "" };
        let method = match self.method {
            Method::Inspection => "inspection",
            Method::Test => "manual test",
            Method::Analysis => "analysis",
            Method::Demonstration => "demonstration",
        };
        let until = self.expires.map(|day| format!(", until {day}"));
        format!(
            "{failed}{method} by {by} on {date}{}",
            until.unwrap_or_default()
        )
    }

    /// The summary, and then the evidence.
    pub fn describe(&self) -> String {
        match &self.evidence {
            Some(evidence) => format!("{}: {evidence}", self.summary()),
            None => self.summary(),
        }
    }
}
