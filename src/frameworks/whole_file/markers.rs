//! The ways in which the usual frameworks open a test, and skip one.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

pub fn opens_test(line: &str) -> bool {
    static OPENING: LazyLock<Regex> = lazy_regex!(concat!(
        r"(?-u)^(#?\[(Fact|Theory|Test|TestCase|TestMethod)\b|@(Parameterized)?Test\b",
        r"|((public|private|static|async) )*(def|func|fun|function|sub) [tT]est\w*\s*(\(|\{|$)",
        r"|test_\w+\s*\(\)\s*\{|\(deftest |Scenario( Outline)?: ",
        r#"|(it|It|test|testWidgets|specify|scenario)[ (]['"].*(\bdo|\{|function ?\(\))$)"#,
    ));
    OPENING.is_match(line.as_bytes())
}

/// The opening lines of each test that is marked as skipped, from its first attribute.
pub fn skipped_openings(text: &str) -> Vec<Range<usize>> {
    static SKIP: LazyLock<Regex> = lazy_regex!(concat!(
        r#"(?-u)^(\[(Fact|Theory)\(.*\bSkip\s*=\s*"|\[(.*[,\[] ?)?Ignore[\](,]"#,
        r"|(@\S+ +)*@(Disabled|Ignore|ignore|skip)([ (]|$)|@Test\(.*\.disabled\((\x22|\))",
        r#"|x(it|describe|context|specify|test)[ (]['"]|(It|Describe) .* -(Skip|Pending)( |$))"#,
    ));
    let mut openings = Vec::new();
    let (mut first_attribute, mut line_end) = (None, 0);
    for line in text.split_inclusive('\n') {
        line_end += line.len();
        let code = line.trim();
        let start = first_attribute.unwrap_or(line_end - line.trim_start().len());
        let is_skip = SKIP.is_match(code.as_bytes());
        if is_skip {
            openings.push(start..line_end);
        }
        let is_only_attribute = code.starts_with(['@', '[']) && !code.contains('{');
        first_attribute = (is_only_attribute && !is_skip).then_some(start);
    }
    openings
}
