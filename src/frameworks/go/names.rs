//! The names that `go test` gives subtests.

use rustc_hash::FxHashMap;

/// How often each name has been used among the subtests of one test.
#[derive(Default)]
pub struct SubtestNames(FxHashMap<String, usize>);

impl SubtestNames {
    /// `go test` calls the second `x` `x#01`. An empty name is numbered from `#00`.
    pub fn unique(&mut self, name: &str) -> String {
        let uses = self.0.entry(runtime_name(name)).or_default();
        let earlier_uses = *uses;
        *uses += 1;
        if earlier_uses > 0 || name.is_empty() {
            format!("{name}#{earlier_uses:02}")
        } else {
            name.to_owned()
        }
    }
}

/// A name as `go test` reports it, with `_` for a space and an escape for a control character.
pub fn runtime_name(name: &str) -> String {
    let mut rewritten = String::with_capacity(name.len());
    for character in name.chars() {
        if character.is_whitespace() {
            rewritten.push('_');
        } else if character.is_ascii_control() {
            rewritten += &format!("\\x{:02x}", u32::from(character));
        } else {
            rewritten.push(character);
        }
    }
    rewritten
}

/// Whether `runtime_name` is sure to be right for the string that is written so. Which other
/// characters Go escapes depends on its version of Unicode.
pub fn is_predictable(literal: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_graphic() || c.is_alphanumeric() || " \t\n".contains(c);
    let mut characters = literal.chars();
    while let Some(character) = characters.next() {
        let is_known = match character {
            '\\' if !literal.starts_with('`') => {
                matches!(characters.next(), Some('"' | '\\' | 'n' | 'r' | 't'))
            }
            _ => is_plain(character),
        };
        if !is_known {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_rewritten_as_go_test_does() {
        assert_eq!(runtime_name("a b\tc\u{1}é/d"), r"a_b_c\x01é/d");
    }

    #[test]
    fn a_name_with_a_rare_character_or_escape_is_not_predicted() {
        assert!(is_predictable(r#""é \"a\"\n""#) && is_predictable(r"`\a`"));
        assert!(!is_predictable(r#""\a""#) && !is_predictable("\"\u{200b}\""));
    }
}
