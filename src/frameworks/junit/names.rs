//! The names that one method's results may have.
//!
//! | Written by                  | A test                 | A case                               |
//! |-----------------------------|------------------------|--------------------------------------|
//! | Surefire, the launcher      | `method`, `method()`   | `method(int)[1]`, `method{int}[1]`   |
//! | Surefire with phrased names | the display name       | `method(int)[1] red`, or as Gradle's |
//! | Gradle                      | the display name       | `[1] red`, or the test's own pattern |

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::header::{Header, Text};
use crate::frameworks::tokens::Tokens;

/// Each way to split `name` into that of a method and what follows it, with the longest method
/// first. A name in Kotlin's backticks may itself have spaces and parentheses.
pub fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    /// It keeps the time linear in a long name.
    const MAX_METHOD_BYTES: usize = 1000;
    let ends = name.rmatch_indices(['(', '{', '[', ' ', '$']);
    let ends = ends
        .map(|(end, _)| end)
        .filter(|&end| end <= MAX_METHOD_BYTES);
    let ends = std::iter::once(name.len()).chain(ends);
    ends.map(|end| name.split_at(end))
}

/// `rest` without the `$module` that Kotlin puts after the name of an `internal` function.
pub fn past_module(rest: &str) -> &str {
    let is_in_name = |character: char| character.is_alphanumeric() || character == '_';
    let module = rest.strip_prefix('$');
    module.map_or(rest, |module| module.trim_start_matches(is_in_name))
}

/// The case that `rest` names after a method, with its brackets. It is empty for the whole test.
pub fn case_in(rest: &str) -> Option<String> {
    static SHAPE: LazyLock<Regex> =
        lazy_regex!(r"(?s)^(\(.*?\)|\{.*?\})?(?: ?((?:\[\d+\])+)(?:[ (].*)?|(\[.*)| (.+))?$");
    let parts = SHAPE.captures(rest)?;
    match (parts.get(2).or(parts.get(3)), parts.get(4)) {
        (Some(case), _) => Some(case.as_str().to_owned()),
        // Without parameters before it, this is just a phrase that starts with a method's name.
        (None, Some(phrase)) => parts.get(1).map(|_| named_case(phrase.as_str())),
        (None, None) => Some(String::new()),
    }
}

/// A case that is known only by its display name. A number is quoted, so that it is taken for no index.
fn named_case(name: &str) -> String {
    if name.bytes().all(|byte| byte.is_ascii_digit()) {
        format!("[\"{name}\"]")
    } else {
        format!("[{name}]")
    }
}

pub fn display_name(tokens: &Tokens, header: &Header) -> Option<Text> {
    header.annotation("DisplayName")?.text(tokens, "value")
}

/// The display names of a method's results, where those are not fixed.
pub struct Template {
    pattern: String,
    regex: OnceLock<Option<Regex>>,
    has_cases: bool,
}

impl Template {
    pub fn of(tokens: &Tokens, header: &Header, method: &str) -> Option<Self> {
        const ANY: &str = "{}";
        let own = |annotation: &str, default: &str| {
            Some(match header.annotation(annotation)?.text(tokens, "name") {
                Some(Text::Literal(format)) => format,
                Some(Text::Computed) => ANY.to_owned(),
                None => default.to_owned(),
            })
        };
        let format = own("ParameterizedTest", "[{index}]{}")
            .or_else(|| own("RepeatedTest", "repetition {currentRepetition} of {}"))
            .or_else(|| own("TestFactory", ANY))
            .or_else(|| own("TestTemplate", ANY));
        let display = match display_name(tokens, header) {
            Some(Text::Literal(name)) => regex::escape(&name),
            Some(Text::Computed) => ".*".to_owned(),
            None if format.is_none() => return None,
            None => regex::escape(method).replace('_', "[_ ]") + r"(?: ?\(.*\))?",
        };
        let pattern = match &format {
            Some(format) => {
                let case = format_pattern(format, &display);
                format!(r"(?s)^(?:{display} ?\[(\d+)\].*|(?:{display} )??{case})$")
            }
            None if display == ".*" => display,
            None => return None,
        };
        Some(Self {
            pattern,
            regex: OnceLock::new(),
            has_cases: format.is_some(),
        })
    }

    /// The case that `name` stands for, with its brackets, if it fits the template.
    pub fn case_of(&self, name: &str) -> Option<String> {
        let regex = self.regex.get_or_init(|| Regex::new(&self.pattern).ok());
        let parts = regex.as_ref()?.captures(name)?;
        Some(match parts.iter().skip(1).flatten().next() {
            Some(index) => format!("[{}]", index.as_str()),
            None if self.has_cases => named_case(name),
            None => String::new(),
        })
    }
}

/// A regex for the names that the `name` of a `@ParameterizedTest` gives. Its groups are indices.
fn format_pattern(format: &str, display: &str) -> String {
    let mut pattern = String::new();
    let mut rest = format;
    // An apostrophe quotes what follows it, and may or may not be printed.
    let literal = |text: &str| regex::escape(text).replace('\'', "'?");
    while let Some((before, opened)) = rest.split_once('{')
        && let Some((placeholder, after)) = opened.split_once('}')
    {
        // A name is trimmed, so a space beside an empty value may be lost.
        pattern += &literal(before).replace(' ', " ?");
        pattern += match placeholder {
            "index" | "currentRepetition" => r"(\d+)",
            "displayName" => display,
            _ => ".*",
        };
        rest = after;
    }
    pattern + &literal(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_split_into_its_method_and_its_case() {
        let methods = ["plain", "table", "tree", "old", "plain (a)"];
        let split = |name| {
            let mut known = splits(name).filter(|(method, _)| methods.contains(method));
            known.find_map(|(method, rest)| Some(format!("{method} {}", case_in(rest)?)))
        };
        for (name, expected) in [
            ("plain", "plain "),
            ("plain()", "plain "),
            ("plain (a)()", "plain (a) "),
            ("table(String[])[1]", "table [1]"),
            ("table{String}[1]", "table [1]"),
            ("table(int)[1] f(x)", "table [1]"),
            ("table(int) 2", "table [\"2\"]"),
            ("tree()[1][2]", "tree [1][2]"),
            ("old[0: a b]", "old [0: a b]"),
        ] {
            assert_eq!(split(name).as_deref(), Some(expected));
        }
        assert_eq!(split("plain words"), None);
    }
}
