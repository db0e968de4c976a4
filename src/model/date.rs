//! When a result was produced, as well as that is known.

use std::fmt;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use jiff::{SignedDuration, Timestamp};
use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Date {
    Exact(Timestamp),
    /// The clock of a machine whose time zone is not known, read as if it were UTC.
    Local(Timestamp),
}

/// No time zone is further behind UTC.
const FURTHEST_WEST: SignedDuration = SignedDuration::from_hours(12);

/// Tools that want reproducible output write the start of 1970, or of 1980 in a zip file.
const FIRST_REAL_DATE: Timestamp = Timestamp::constant(631_152_000, 0);

impl Date {
    /// Reads an ISO 8601 date and time, with or without an offset.
    pub fn parse(text: &str) -> Option<Self> {
        if let Ok(time) = text.parse() {
            return Self::exact(time);
        }
        let local: DateTime = text.parse().ok()?;
        // A date with no time could mean any hour of its day.
        let has_time = text.contains(':');
        let local = if has_time { local } else { local.end_of_day() };
        Self::local(Offset::UTC.to_timestamp(local).ok()?)
    }

    /// `None` for a time that only stands in for an unknown one.
    pub fn exact(time: Timestamp) -> Option<Self> {
        (time >= FIRST_REAL_DATE).then_some(Self::Exact(time))
    }

    pub fn local(time: Timestamp) -> Option<Self> {
        (time >= FIRST_REAL_DATE).then_some(Self::Local(time))
    }

    /// The last moment that it could stand for.
    pub fn latest(self) -> Timestamp {
        match self {
            Self::Exact(time) => time,
            Self::Local(time) => time.saturating_add(FURTHEST_WEST).unwrap_or(time),
        }
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exact(time) => time.strftime("%Y-%m-%dT%H:%M:%SZ").fmt(f),
            Self::Local(time) => time.strftime("%Y-%m-%dT%H:%M:%S").fmt(f),
        }
    }
}

impl Serialize for Date {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[cfg(test)]
mod tests {
    use super::Date;

    fn read(text: &str) -> Option<(String, String)> {
        let date = Date::parse(text)?;
        Some((date.to_string(), date.latest().to_string()))
    }

    #[test]
    fn an_offset_makes_a_date_exact() {
        let (shown, latest) = read("2024-05-01T10:00:00+02:00").unwrap();
        assert_eq!([shown, latest], ["2024-05-01T08:00:00Z"; 2]);
    }

    #[test]
    fn a_date_with_no_zone_may_be_twelve_hours_later() {
        let (shown, latest) = read("2024-05-01T10:00:00").unwrap();
        assert_eq!(shown, "2024-05-01T10:00:00");
        assert_eq!(latest, "2024-05-01T22:00:00Z");
        assert_eq!(read("2024-05-01").unwrap().0, "2024-05-01T23:59:59");
    }

    #[test]
    fn a_placeholder_is_no_date() {
        for text in ["1970-01-01T00:00:00Z", "1980-01-01T00:00:00", "", "today"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
