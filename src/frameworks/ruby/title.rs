//! The description of a test or a group, of which Ruby may compute some or all.

use std::ops::Range;

use super::lexer::interpolation_end;
use super::syntax::constant;
use crate::frameworks::tokens::Tokens;

/// In a pattern, stands for any text.
pub const ANY: char = '\0';

#[derive(Clone, Default)]
pub struct Title {
    /// As it stands in a test's name, with `#{code}` for what is computed.
    pub text: String,
    /// As the runner reports it, with [`ANY`] for what is computed.
    pub pattern: String,
    /// As minitest reports it, where that differs.
    pub minitest_pattern: Option<String>,
    /// It is the name of a class or a module.
    pub is_constant: bool,
}

impl Title {
    pub fn fixed(text: &str) -> Self {
        Self {
            text: text.to_owned(),
            pattern: text.to_owned(),
            ..Self::default()
        }
    }

    /// The title that is the value of `argument`.
    pub fn of(tokens: &Tokens, argument: Range<usize>) -> Self {
        if let Some((name, _)) = constant(tokens, argument.start).filter(|it| it.1 == argument.end)
        {
            let is_constant = true;
            return Self {
                is_constant,
                ..Self::fixed(&name)
            };
        }
        Self::of_literals(tokens, argument.clone()).unwrap_or_else(|| {
            let mut title = Self::default();
            title.add_code(&tokens.text[tokens.span(argument.start, argument.end - 1)]);
            title
        })
    }

    /// Strings may be joined by `+`, or by standing side by side.
    fn of_literals(tokens: &Tokens, argument: Range<usize>) -> Option<Self> {
        let mut title = Self::default();
        for literal in argument
            .map(|index| tokens.at(index))
            .filter(|it| *it != "+")
        {
            let unmarked = [":", "%q", "%Q", "%"]
                .iter()
                .find_map(|it| literal.strip_prefix(it));
            let quoted = unmarked.unwrap_or(literal);
            if literal.starts_with(':') && !quoted.starts_with(['"', '\'']) {
                title.add_fixed(quoted);
            } else if literal.starts_with("%q")
                || (quoted.starts_with('\'') && !literal.starts_with('%'))
            {
                title.add_plain(between_delimiters(quoted)?, &quoted[..1]);
            } else if literal.starts_with('%') || quoted.starts_with('"') {
                title.add_interpolated(between_delimiters(quoted)?)?;
            } else {
                return None;
            }
        }
        Some(title)
    }

    fn add_fixed(&mut self, text: &str) {
        self.text += text;
        self.pattern += text;
    }

    fn add_code(&mut self, code: &str) {
        self.text += &format!("#{{{}}}", on_one_line(code));
        self.pattern.push(ANY);
    }

    fn add_plain(&mut self, inside: &str, delimiter: &str) {
        let escaped = format!("\\{delimiter}");
        let pieces = inside
            .split(r"\\")
            .map(|it| it.replace(&escaped, delimiter));
        self.add_fixed(&pieces.collect::<Vec<_>>().join(r"\"));
    }

    fn add_interpolated(&mut self, mut rest: &str) -> Option<()> {
        while let Some(start) = rest.find(['\\', '#']) {
            self.add_fixed(&rest[..start]);
            rest = &rest[start..];
            let length = if rest.starts_with("#{") {
                let end = interpolation_end(rest, 2, 0)?;
                self.add_code(&rest[2..end - 1]);
                end
            } else if rest.starts_with("#@") || rest.starts_with("#$") {
                return None;
            } else if rest.starts_with('#') {
                self.add_fixed("#");
                1
            } else {
                let escaped = rest[1..].chars().next()?;
                self.add_fixed(&unescaped(escaped)?);
                1 + escaped.len_utf8()
            };
            rest = &rest[length..];
        }
        self.add_fixed(rest);
        Some(())
    }

    pub fn is_computed(&self) -> bool {
        self.pattern.contains(ANY)
    }

    /// What RSpec puts between this title and the `next`, so that `Cart` and `#total` read as one.
    pub fn separator(&self, next: &Self) -> &'static str {
        let is_member = ["#", "::", "."]
            .iter()
            .any(|it| next.pattern.starts_with(it));
        if self.is_constant && is_member {
            ""
        } else {
            " "
        }
    }

    /// The title of a group that is given this description and then an `addition`.
    pub fn with_addition(mut self, addition: &Self) -> Self {
        let separator = self.separator(addition);
        self.minitest_pattern = Some([&*self.pattern, &addition.pattern].join("::"));
        self.add_fixed(separator);
        self.text += &addition.text;
        self.pattern += &addition.pattern;
        self.is_constant = addition.is_constant;
        self
    }
}

fn between_delimiters(quoted: &str) -> Option<&str> {
    let inside = quoted.get(1..quoted.len().checked_sub(1)?)?;
    quoted
        .starts_with(|c: char| c.is_ascii_punctuation())
        .then_some(inside)
}

/// What a backslash makes of a character. `None` for a control code or a number, which leaves the
/// whole title to the run.
fn unescaped(character: char) -> Option<String> {
    Some(match character {
        'n' => "\n".into(),
        'r' => "\r".into(),
        't' => "\t".into(),
        's' => " ".into(),
        '\n' => String::new(),
        _ if character.is_ascii_digit() || "abcefuvxCM".contains(character) => return None,
        _ => character.into(),
    })
}

pub fn on_one_line(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `text` is what `pattern` may come to.
pub fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, later)) = pattern.split_once(ANY) else {
        return pattern == text;
    };
    let (middle, last) = later.rsplit_once(ANY).unwrap_or(("", later));
    let inside = text
        .strip_prefix(first)
        .and_then(|it| it.strip_suffix(last));
    let rest = inside.and_then(|inside| {
        let mut pieces = middle.split(ANY);
        pieces.try_fold(inside, |rest, piece| Some(rest.split_once(piece)?.1))
    });
    rest.is_some()
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn the_fixed_pieces_of_a_pattern_come_in_order_and_do_not_overlap() {
        assert!(fits("a\0b\0c", "a1b2c") && fits("\0", "") && fits("a", "a"));
        assert!(!fits("a\0a", "a") && !fits("\0b\0a\0", "ab") && !fits("a", "ab"));
    }
}
