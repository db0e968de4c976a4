//! How Excel shows a value, which it stores apart from its format.

use ssfmt::{DateSystem, FormatOptions, NumberFormat};

/// Excel's own limit on the characters of a format.
const MAX_CODE_LENGTH: usize = 255;
/// Excel keeps 15 digits, so no format adds anything to a larger number.
const MAX_FORMATTED: f64 = 1e15;
/// The day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;
/// ssfmt overflows on a time with more decimals of a second. Excel allows three.
const MAX_ZEROS_IN_TIME: usize = 9;
const ISO_DATE: &str = "yyyy-mm-dd";

#[derive(Clone, Default)]
pub struct CellStyle {
    /// `None` for the general format.
    format: Option<NumberFormat>,
    pub is_struck: bool,
}

impl CellStyle {
    /// A format that is built in has an `id` and needs no `code`.
    pub fn new(id: u32, code: Option<&str>, is_struck: bool) -> Self {
        let code = code.filter(|code| !code.is_empty() && !code.eq_ignore_ascii_case("general"));
        let format = code.or_else(|| built_in_code(id)).and_then(parse_format);
        Self { format, is_struck }
    }

    /// Dates count from 1904 in a workbook that `is_1904`, and otherwise from 1900.
    pub fn show(&self, value: f64, is_1904: bool) -> String {
        let mut options = FormatOptions::default();
        if is_1904 {
            options.date_system = DateSystem::Date1904;
        }
        let shown = (self.format.as_ref())
            .filter(|format| is_in_range(format, value))
            .and_then(|format| format.try_format(value, &options).ok());
        shown.map_or_else(|| general(value), |text| text.trim().to_owned())
    }
}

pub fn show_boolean(value: bool) -> String {
    value.to_string().to_uppercase()
}

fn built_in_code(id: u32) -> Option<&'static str> {
    match id {
        0 => None,
        // These are the dates of East Asian editions.
        27..=31 | 36 | 50..=58 => Some(ISO_DATE),
        _ => ssfmt::format_code_from_id(id),
    }
}

fn parse_format(code: &str) -> Option<NumberFormat> {
    if code == "@" || code.chars().count() > MAX_CODE_LENGTH {
        return None;
    }
    let format = NumberFormat::parse(code).ok()?;
    if format.is_date_format() && names_day_or_year(code) {
        return NumberFormat::parse(ISO_DATE).ok();
    }
    let is_too_precise = format.is_date_format() && code.matches('0').count() > MAX_ZEROS_IN_TIME;
    (!is_too_precise).then_some(format)
}

/// Tells a date from a time. Quotes and brackets hold words, such as `[Red]`.
fn names_day_or_year(code: &str) -> bool {
    let mut placeholders = code.split(['"', '[', ']']).step_by(2);
    placeholders.any(|part| part.contains(['d', 'D', 'y', 'Y']))
}

fn is_in_range(format: &NumberFormat, value: f64) -> bool {
    if format.is_date_format() {
        (0.0..END_OF_DATES).contains(&value)
    } else {
        value.abs() < MAX_FORMATTED
    }
}

/// Rounding to Excel's 15 digits removes the noise of binary fractions.
fn general(value: f64) -> String {
    let rounded = format!("{value:.14e}").parse().unwrap_or(value);
    rounded.to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_shown_in_its_format() {
        for (code, value, shown) in [
            ("General", 1.0, "1"),
            ("General", 1.1 + 0.1, "1.2"),
            ("@", 1.5, "1.5"),
            ("0.00", 1.1, "1.10"),
            ("000", 7.0, "007"),
            ("\"REQ-\"000", 7.0, "REQ-007"),
            ("\\R\\-0", 7.0, "R-7"),
            ("0%", 0.5, "50%"),
            ("d/m/yy", 45_000.0, "2023-03-15"),
            ("d/m/yy", -1.0, "-1"),
            ("hh:mm", 0.5, "12:00"),
            ("s.000000000000", 0.5, "0.5"),
        ] {
            let style = CellStyle::new(164, Some(code), false);
            assert_eq!(style.show(value, false), shown, "{code}");
        }
        assert_eq!(
            CellStyle::new(14, None, false).show(1.0, true),
            "1904-01-02"
        );
    }
}
