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

/// Each test or class that is marked as skipped, from its first attribute to the end of its body.
pub fn skipped_spans(text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    let (mut first_attribute, mut offset) = (None, 0);
    while let Some(line) = text[offset..].split_inclusive('\n').next() {
        let start = first_attribute.unwrap_or(offset + indent_of(line));
        first_attribute = None;
        if marks_skip(line.trim()) {
            offset += declaration_length(&text[offset..]);
            spans.push(start..offset);
        } else {
            first_attribute = is_only_attributes(line.trim()).then_some(start);
            offset += line.len();
        }
    }
    spans
}

/// The length of the declaration that opens `text`: its attributes, its header, and the lines that
/// are indented below that.
fn declaration_length(text: &str) -> usize {
    let mut header_indent = None;
    let belongs = |line: &&str| {
        let code = line.trim();
        match header_indent {
            Some(indent) => code.is_empty() || code == "{" || indent_of(line) > indent,
            None => {
                let is_comment = code.starts_with("//") || code.starts_with('#');
                if !is_comment && !is_only_attributes(code) {
                    header_indent = Some(indent_of(line));
                }
                true
            }
        }
    };
    text.split_inclusive('\n')
        .take_while(belongs)
        .map(str::len)
        .sum()
}

pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

pub fn is_only_attributes(line: &str) -> bool {
    static ATTRIBUTES: LazyLock<Regex> =
        lazy_regex!(r"(?-u)^((@[\w.-]+(\(([^()]|\([^()]*\))*\))?|\[.*\])\s*)+(//.*)?$");
    line.starts_with(['@', '[']) && ATTRIBUTES.is_match(line.as_bytes())
}

fn marks_skip(line: &str) -> bool {
    static SKIP: LazyLock<Regex> = lazy_regex!(concat!(
        r#"(?-u)^(\[(Fact|Theory)\(.*\bSkip\s*=\s*"|\[(.*[,\[] ?)?Ignore[\](,]"#,
        r"|(@\S+ +)*@(Disabled|Ignore|ignore|skip)([ (]|$)|@Test\(.*\.disabled\((\x22|\))",
        r#"|x(it|describe|context|specify|test)[ (]['"]|(It|Describe) .* -(Skip|Pending)( |$))"#,
    ));
    line.starts_with(['[', '@', 'x', 'I', 'D']) && SKIP.is_match(line.as_bytes())
}
