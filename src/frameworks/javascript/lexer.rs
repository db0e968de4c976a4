//! The parts of JavaScript that the shared lexer does not know: regular expressions, templates
//! and JSX. Each becomes one token, so that the brackets and quotes in it are not read as code.

use crate::diagnostic::limits;
use crate::files::paths;
use crate::frameworks::tokens::{Kind, Tokens, is_word_byte, past};

/// An expression follows each of these, so a `/` after one is not a division.
const KEYWORDS_BEFORE_EXPRESSION: [&str; 14] = [
    "return",
    "typeof",
    "instanceof",
    "in",
    "of",
    "new",
    "delete",
    "void",
    "throw",
    "case",
    "do",
    "else",
    "yield",
    "await",
];

/// A file may be read this many times over by attempts that fail, and a few bytes more.
const BACKTRACK_FACTOR: usize = 4;
const BACKTRACK_MINIMUM: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// JavaScript and TSX, in which `<T>` opens an element.
    WithJsx,
    /// Plain TypeScript, in which `<T>value` is a cast.
    WithoutJsx,
}

impl Dialect {
    pub fn of(path: &str) -> Self {
        if paths::extension(path).ends_with("ts") {
            Self::WithoutJsx
        } else {
            Self::WithJsx
        }
    }
}

pub fn lex(text: &str, dialect: Dialect) -> Tokens<'_> {
    let mut lexer = Lexer {
        text,
        dialect,
        depth: 0,
        backtrack_budget: BACKTRACK_FACTOR * text.len() + BACKTRACK_MINIMUM,
    };
    Tokens::lex(text, &mut |tokens, start| {
        lexer.comment_or_literal(tokens, start)
    })
}

struct Lexer<'a> {
    text: &'a str,
    dialect: Dialect,
    /// How many `${...}` or JSX `{...}` are open.
    depth: usize,
    /// How many more bytes may be read after a `<` or a `/` that then turns out to be an operator.
    /// Without a limit, a file full of those would take quadratic time.
    backtrack_budget: usize,
}

#[derive(PartialEq)]
enum Tag {
    /// `<a>`
    Opening,
    /// `<a />`
    SelfClosing,
}

impl<'a> Lexer<'a> {
    /// Takes the comment or literal at `start`, if there is one, and returns its end.
    fn comment_or_literal(&mut self, tokens: &mut Tokens<'a>, start: usize) -> Option<usize> {
        let end = match self.text.as_bytes()[start..] {
            [b'/', b'/' | b'*', ..] => return tokens.slash_comment(start),
            [b'"' | b'\'', ..] => return Some(tokens.line_string(start)),
            [b'`', ..] => {
                let end = self.template_end(tokens, start);
                return Some(tokens.push(Kind::Str, start..end));
            }
            // A `#!` line.
            [b'#', ..] if start == 0 => past(self.text, start, "\n"),
            [b'/', ..] if self.may_open_literal(tokens) => self.regex_end(start)?,
            [b'<', ..] if self.may_open_element(tokens, start) => {
                self.element_end(tokens, start)?
            }
            _ => return None,
        };
        Some(tokens.push(Kind::Literal, start..end))
    }

    fn may_open_literal(&self, tokens: &Tokens) -> bool {
        self.backtrack_budget > 0 && expects_operand(tokens)
    }

    fn may_open_element(&self, tokens: &Tokens, start: usize) -> bool {
        let is_shift = self.text[..start].ends_with('<');
        self.dialect == Dialect::WithJsx && !is_shift && self.may_open_literal(tokens)
    }

    fn backtrack(&mut self, bytes: usize) {
        self.backtrack_budget = self.backtrack_budget.saturating_sub(bytes);
    }

    /// The end of the regular expression at `start`, or `None` if it does not close on its line.
    fn regex_end(&mut self, start: usize) -> Option<usize> {
        let mut offset = start + 1;
        let mut in_class = false;
        while let Some(&byte) = self.text.as_bytes().get(offset) {
            match byte {
                b'\n' => break,
                b'/' if !in_class => return Some(offset + 1),
                b'\\' => offset += 1,
                b'[' => in_class = true,
                b']' => in_class = false,
                _ => {}
            }
            offset += 1;
        }
        self.backtrack(offset - start);
        None
    }

    /// The end of the template at `start`, or of the text if it never closes.
    fn template_end(&mut self, tokens: &mut Tokens<'a>, start: usize) -> usize {
        let mut offset = start + 1;
        while offset < self.text.len() {
            offset = match self.text.as_bytes()[offset..] {
                [b'`', ..] => return offset + 1,
                [b'\\', ..] => offset + 2,
                [b'$', b'{', ..] => self.embedded_code_end(tokens, offset + 1),
                _ => offset + 1,
            };
        }
        self.text.len()
    }

    /// The end of the code that opens at `brace` in a template or in JSX. Only its comments are kept.
    fn embedded_code_end(&mut self, tokens: &mut Tokens<'a>, brace: usize) -> usize {
        if self.depth >= limits::NESTING {
            return self.text.len();
        }
        let mut inner = Tokens::new(self.text);
        self.depth += 1;
        let close = inner.lex_from(brace + 1, &mut |tokens, start| {
            self.comment_or_literal(tokens, start)
        });
        self.depth -= 1;
        tokens.comments.append(&mut inner.comments);
        (close + 1).min(self.text.len())
    }

    /// The end of the JSX element at `start`. `None` for anything else that opens with `<`, such as
    /// the type parameters of `<T,>(value: T) => value`.
    fn element_end(&mut self, tokens: &mut Tokens<'a>, start: usize) -> Option<usize> {
        let comment_count = tokens.comments.len();
        let mut offset = start;
        if self.skip_element(tokens, &mut offset).is_some() {
            return Some(offset);
        }
        // This text will be read again as code, and its comments with it.
        tokens.comments.truncate(comment_count);
        self.backtrack(offset - start);
        None
    }

    /// Moves `offset` past an element and its children, or as far as they are valid JSX.
    fn skip_element(&mut self, tokens: &mut Tokens<'a>, offset: &mut usize) -> Option<()> {
        let mut open_tags = 0usize;
        loop {
            match self.text.as_bytes().get(*offset..)? {
                [b'<', b'/', ..] => {
                    open_tags = open_tags.checked_sub(1)?;
                    *offset = past(self.text, *offset, ">");
                }
                [b'<', ..] => {
                    if self.skip_tag(tokens, offset)? == Tag::Opening {
                        open_tags += 1;
                    }
                }
                [b'{', ..] => *offset = self.embedded_code_end(tokens, *offset),
                // JSX does not allow these two in text.
                [] | [b'>' | b'}', ..] => return None,
                _ => *offset += 1,
            }
            if open_tags == 0 {
                return Some(());
            }
        }
    }

    /// Moves `offset` past a tag and its attributes, or as far as they are valid JSX.
    fn skip_tag(&mut self, tokens: &mut Tokens<'a>, offset: &mut usize) -> Option<Tag> {
        // A tag may have type arguments, as in `<List<Item> items={items}>`.
        let mut type_depth = 0usize;
        *offset += 1;
        loop {
            let start = *offset;
            *offset = match *self.text.as_bytes().get(start..)? {
                [b'/', b'>', ..] => {
                    *offset += "/>".len();
                    return Some(Tag::SelfClosing);
                }
                [b'>', ..] if type_depth == 0 => {
                    *offset += ">".len();
                    return Some(Tag::Opening);
                }
                [b'<', ..] => {
                    type_depth += 1;
                    start + 1
                }
                [b'>', ..] => {
                    type_depth -= 1;
                    start + 1
                }
                [b'/', ..] => tokens.slash_comment(start)?,
                // The value of an attribute has no escapes, and may span lines.
                [b'"' | b'\'', ..] => past(self.text, start + 1, &self.text[start..=start]),
                [b'{', ..] => self.embedded_code_end(tokens, start),
                [byte, ..] if type_depth > 0 || is_allowed_in_tag(byte) => start + 1,
                _ => return None,
            };
        }
    }
}

fn is_allowed_in_tag(byte: u8) -> bool {
    is_word_byte(byte) || b" \t\n=.:-".contains(&byte)
}

/// Whether an operand comes after the tokens so far. If it does, `/` opens a regular expression
/// and `<` an element. If not, both are operators.
fn expects_operand(tokens: &Tokens) -> bool {
    let Some(last) = tokens.len().checked_sub(1) else {
        return true;
    };
    if matches!(tokens.kind(last), Some(Kind::Str | Kind::Literal)) {
        return false;
    }
    match tokens.at(last) {
        // This is far more likely the end of a block than of an object that is divided.
        "}" => true,
        ")" => ends_with_condition(tokens),
        // `!/a/.test(b)` is a negation, but in TypeScript's `a! / b` the `!` ends the operand.
        "!" => last == 0 || !ends_operand(tokens, last - 1) || tokens.opens_line(last),
        // `a + /b/`, but `a++ / b`.
        sign @ ("+" | "-") => tokens.before(last, 1) != sign,
        _ => !ends_operand(tokens, last),
    }
}

fn ends_operand(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.kind(index), Some(Kind::Word | Kind::Close))
        && !KEYWORDS_BEFORE_EXPRESSION.contains(&tokens.at(index))
}

/// Whether the tokens so far end in `if (...)` or `while (...)`.
fn ends_with_condition(tokens: &Tokens) -> bool {
    let before_group = tokens.earlier_siblings(tokens.len()).nth(1);
    before_group.is_some_and(|keyword| matches!(tokens.at(keyword), "if" | "while"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The strings and other literals of `text`, which must be balanced.
    fn literals(text: &str, dialect: Dialect) -> Vec<&str> {
        let tokens = lex(text, dialect);
        assert_eq!(tokens.unbalanced, None, "{text}");
        tokens.literals().map(|span| &text[span]).collect()
    }

    fn comments(text: &str) -> Vec<&str> {
        let spans = lex(text, Dialect::WithJsx).comments;
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_slash_opens_a_regex_where_an_operand_is_expected() {
        for before in ["", "a =", "return", "if (a)", "{}", "!", "a\n!", "a +"] {
            let text = format!(r"{before} /[/(]\/'/.test(b)");
            assert_eq!(literals(&text, Dialect::WithJsx), [r"/[/(]\/'/"], "{text}");
        }
    }

    #[test]
    fn a_slash_after_an_operand_divides() {
        for before in ["a", "f(a)", "a[0]", "a++", "a--", "a!"] {
            let text = format!("{before} / b / c");
            assert_eq!(literals(&text, Dialect::WithJsx), [""; 0], "{text}");
        }
        assert_eq!(literals("'4' / b / c", Dialect::WithJsx), ["'4'"]);
    }

    #[test]
    fn a_regex_ends_on_its_line() {
        assert_eq!(literals("a = /b\n'c' / d", Dialect::WithJsx), ["'c'"]);
    }

    #[test]
    fn a_template_is_one_token_whatever_it_embeds() {
        let template = r"`a \` ${f(`}`, { b: '`' })} (`";
        assert_eq!(
            literals(&format!("f({template})"), Dialect::WithJsx),
            [template]
        );
        assert_eq!(literals(r"`open \", Dialect::WithJsx), [r"`open \"]);
    }

    #[test]
    fn an_element_is_one_token() {
        for element in [
            "<br />",
            "<>it's (<b>bold</b></>",
            r#"<a title="\" data-x={b > c}>:)</a>"#,
            "<List<A | B> items={[<i />]} />",
        ] {
            assert_eq!(
                literals(&format!("f({element})"), Dialect::WithJsx),
                [element]
            );
        }
    }

    #[test]
    fn other_angle_brackets_are_not_elements() {
        for text in [
            "a <b> c </d",
            "a <<b> c </d",
            "f = <T,>(a: T) => a",
            "f = <T>(a) => a",
        ] {
            assert_eq!(literals(text, Dialect::WithJsx), [""; 0], "{text}");
        }
        assert_eq!(
            literals("a = <T>b; c = '</T>'", Dialect::WithoutJsx),
            ["'</T>'"]
        );
    }

    #[test]
    fn comments_are_found_in_embedded_code_and_not_in_text() {
        assert_eq!(comments("`// no ${a /* yes */}`"), ["/* yes */"]);
        assert_eq!(
            comments("<a /* one */>// no {/* two */}</a>"),
            ["/* one */", "/* two */"]
        );
        assert_eq!(comments("#!/bin/sh // no\n// yes"), ["// yes"]);
    }

    #[test]
    fn a_comment_in_what_was_not_an_element_is_found_once() {
        assert_eq!(comments("f = <T /* once */,>(a) => a"), ["/* once */"]);
    }

    #[test]
    fn deep_templates_do_not_overflow_the_stack() {
        let text = "`${".repeat(100_000);
        assert_eq!(lex(&text, Dialect::WithJsx).len(), 1);
    }
}
