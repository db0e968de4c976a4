//! The comments, literals and directives of C#.

use crate::diagnostic::limits;
use crate::files::line_end;
use crate::frameworks::conditionals::{Conditionals, opens_directive};
use crate::frameworks::tokens::{Kind, Tokens, is_word_byte, past, past_unescaped_on_line};

pub fn lex(text: &str) -> (Tokens<'_>, Conditionals) {
    let mut directives = Directives::default();
    let tokens = Tokens::lex(text, &mut |tokens, start| match text.as_bytes()[start..] {
        [b'#', ..] if opens_directive(text, start) => Some(directives.read(tokens, start)),
        [b'"', ..] => Some(tokens.push(Kind::Str, start..string_end(text, start, 0))),
        [b'\'', ..] => Some(tokens.line_string(start)),
        // `@class` is a name.
        [b'@', next, ..] if is_word_byte(next) && next != b'$' => {
            let name = text[start + 1..].bytes().take_while(|&it| is_word_byte(it));
            Some(tokens.push(Kind::Word, start..start + 1 + name.count()))
        }
        _ => tokens.slash_comment(start),
    });
    (tokens, directives.conditionals)
}

#[derive(Default)]
struct Directives {
    conditionals: Conditionals,
    /// How many brackets were open at each `#if` that has not ended.
    depths: Vec<usize>,
}

impl Directives {
    /// Takes in the directive at `start`, and gives the offset at which code goes on.
    fn read(&mut self, tokens: &Tokens, start: usize) -> usize {
        let end = line_end(tokens.text, start);
        let directive = tokens.text[start + 1..end].trim_start();
        self.conditionals.add_directive(directive, start);
        if directive.starts_with("if") {
            self.depths.push(tokens.depth());
        } else if directive.starts_with("endif") {
            self.depths.pop();
        } else if directive.starts_with("el") && self.depths.last() != Some(&tokens.depth()) {
            // The last branch opened or closed a bracket, and the others would do so again.
            return next_endif(tokens.text, end);
        }
        end
    }
}

/// The start of the line of the `#endif` that ends the conditional around `offset`.
fn next_endif(text: &str, mut offset: usize) -> usize {
    let mut nested = 0;
    for line in text[offset..].split_inclusive('\n') {
        match line.trim_start().strip_prefix('#').map(str::trim_start) {
            Some(directive) if directive.starts_with("if") => nested += 1,
            Some(directive) if directive.starts_with("endif") && nested == 0 => break,
            Some(directive) if directive.starts_with("endif") => nested -= 1,
            _ => {}
        }
        offset += line.len();
    }
    offset
}

/// The offset after the string whose first `"` is at `quote`, and which lies in `depth` others.
fn string_end(text: &str, quote: usize, depth: usize) -> usize {
    let bytes = text.as_bytes();
    let prefix = &text[text[..quote].trim_end_matches(['@', '$']).len()..quote];
    let (is_verbatim, is_interpolated) = (prefix.contains('@'), prefix.contains('$'));
    if !is_verbatim && text[quote..].starts_with(r#"""""#) {
        let after = text.len() - text[quote..].trim_start_matches('"').len();
        return past(text, after, &text[quote..after]);
    }
    let mut offset = quote + 1;
    while offset < bytes.len() {
        offset = match bytes[offset..] {
            [b'"', b'"', ..] if is_verbatim => offset + 2,
            [b'"', ..] => return offset + 1,
            [b'\n', ..] if !is_verbatim => return offset,
            [b'\\', ..] if !is_verbatim => offset + 2,
            [b'{', b'{', ..] => offset + 2,
            [b'{', ..] if is_interpolated && depth < limits::NESTING => {
                interpolation_end(text, offset + 1, depth)
            }
            _ => offset + 1,
        };
    }
    text.len()
}

/// The offset after the `}` of the interpolation whose code starts at `offset`.
fn interpolation_end(text: &str, mut offset: usize, depth: usize) -> usize {
    let mut brackets = 0_usize;
    while let Some(&byte) = text.as_bytes().get(offset) {
        offset += 1;
        match byte {
            b'"' => offset = string_end(text, offset - 1, depth + 1),
            b'\'' => offset = past_unescaped_on_line(text, offset, "'"),
            b'}' if brackets == 0 => break,
            b':' if text[offset..].starts_with(':') => offset += 1,
            // What follows is a format, in which a quote is only text.
            b':' if brackets == 0 => return past(text, offset, "}"),
            b'(' | b'[' | b'{' => brackets += 1,
            b')' | b']' | b'}' => brackets = brackets.saturating_sub(1),
            _ => {}
        }
    }
    offset
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_string_ends_where_it_should() {
        for (prefix, literal) in [
            ("", r#""a\"{""#),
            ("", r#""""#),
            ("@", "\"\"\"a\\\n\""),
            ("$", r#""{{{f("}", '"')}{d:h'm}""#),
            ("@$", r#""\{(a ? "b" : "c")}""""#),
            ("$$", "\"\"\"\"\n\"\"\" {\n\"\"\"\""),
        ] {
            let text = format!("{prefix}{literal} \"next\"");
            let (tokens, _) = lex(&text);
            let strings: Vec<_> = tokens.strings().map(|span| &text[span]).collect();
            assert_eq!(strings, [literal, "\"next\""]);
        }
    }

    #[test]
    fn a_bracket_that_each_branch_opens_is_read_once() {
        let (tokens, _) = lex("#if A\na {\n#else\n#if B\n#endif\nb {\n#endif\n}\n#region it's (\n");
        assert_eq!(tokens.spelled(0..9), "a{}");
        assert_eq!(tokens.unbalanced, None);
    }

    #[test]
    fn nested_strings_do_not_overflow_the_stack() {
        let text = "$\"{".repeat(100_000);
        assert_eq!(lex(&text).0.kind(1), Some(Kind::Str));
    }
}
