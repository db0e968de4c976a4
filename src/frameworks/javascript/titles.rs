//! A test's name is its title after those of its suites. This turns such names into patterns.

use std::sync::LazyLock;

use regex::Regex;

use crate::frameworks::runner::regex_literal;

/// What stands between the titles in a name.
pub const SEPARATOR: &str = " > ";

/// What stands between them in Playwright's JUnit XML.
pub const PLAYWRIGHT_SEPARATOR: &str = " › ";

/// The parts of a title that are filled in at run time. The three alternatives match `%s` or `%#`,
/// `${code}`, and `$name` or `$user.name`.
pub static PLACEHOLDER: LazyLock<Regex> =
    lazy_regex!(r"%[sdifjoOpc#$]|\$\{[^}]*\}+|\$[\w#]+(\.\w+)*");

/// The placeholder for code whose text does not matter.
pub const ANY_TITLE: &str = "${…}";

/// Matches any text in a JavaScript regular expression, line breaks included.
const ANY_TEXT: &str = "[^]*";

pub fn has_placeholder(name: &str) -> bool {
    PLACEHOLDER.is_match(name)
}

/// `name` with spaces between its titles, which is how Jest joins them.
pub fn joined_by_spaces(name: &str) -> String {
    name.replace(SEPARATOR, " ")
}

/// The form in which two names are equal if a runner that joins titles with spaces could mean either.
/// A suite with no title may add a space.
pub fn words_of(name: &str) -> String {
    let joined = joined_by_spaces(name);
    joined.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A JavaScript regular expression for every name that the declared `name` can run under.
/// Runners differ on what joins titles, so it accepts both the separator and the pattern `gap`.
pub fn pattern(name: &str, gap: &str) -> String {
    let titles: Vec<String> = name.split(SEPARATOR).map(title_pattern).collect();
    titles.join(&format!("(?:{SEPARATOR}|{gap})"))
}

/// The same as [`pattern`], compiled to match whole names.
pub fn regex(name: &str) -> Option<Regex> {
    let pattern = pattern(name, " ").replace(ANY_TEXT, "(?s:.*)");
    Regex::new(&format!("^{pattern}$")).ok()
}

fn title_pattern(title: &str) -> String {
    // `%%` prints as `%` in a table, and as it is elsewhere. A NUL stands in for it while the title
    // is split, so that `%%s` is not taken for the placeholder `%s`.
    let title = title.replace("%%", "\0");
    let fixed_parts: Vec<String> = PLACEHOLDER
        .split(&title)
        .map(|text| regex_literal(text).replace("\\x00", "%%?"))
        .collect();
    fixed_parts.join(ANY_TEXT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_escapes_the_text_and_leaves_placeholders_open() {
        assert_eq!(
            pattern("sum > adds (1+1)", " "),
            r"sum(?: > | )adds \(1\+1\)"
        );
        assert_eq!(pattern("%i, $a.b and ${c}", " "), "[^]*, [^]* and [^]*");
        assert_eq!(pattern("100%%s", " "), "100%%?s");
    }

    #[test]
    fn a_regex_matches_whole_names() {
        let regex = regex("sum > row %s").unwrap();
        assert!(regex.is_match("sum > row one\ntwo"));
        assert!(regex.is_match("sum row 1"));
        assert!(!regex.is_match("checksum > row 1"));
    }
}
