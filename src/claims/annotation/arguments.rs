//! The ids and `key=value` settings that follow an annotation's verb.

use std::borrow::Cow;
use std::ops::Range;

use super::Annotation;
use crate::claims::comments::Line;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span, Spanned, closest, did_you_mean};
use crate::files::Source;
use crate::model::Verb;

const KEYS: [&str; 3] = ["rev", "role", "case"];

/// The text after the verb, without remarks, and with its lines joined by a space.
pub struct Arguments<'a> {
    source: &'a Source,
    text: Cow<'a, str>,
    /// Where `text` starts in the file.
    start: usize,
    continuations: Vec<Continuation>,
}

/// Where a line after the first starts.
struct Continuation {
    in_text: usize,
    in_file: usize,
}

struct Word<'a> {
    /// Without quotes.
    text: &'a str,
    /// Its bytes in the text of the arguments, with any quotes.
    range: Range<usize>,
}

impl<'a> Arguments<'a> {
    /// `text` is the rest of the verb's line, which starts at the offset `start` of `source`.
    pub fn new(source: &'a Source, text: &'a str, start: usize) -> Self {
        Self {
            source,
            text: without_remark(text).into(),
            start,
            continuations: Vec::new(),
        }
    }

    pub fn end_in_comma(&self) -> bool {
        self.text.ends_with(',')
    }

    pub fn continue_on(&mut self, line: &Line) {
        let text = self.text.to_mut();
        text.push(' ');
        self.continuations.push(Continuation {
            in_text: text.len(),
            in_file: line.start,
        });
        text.push_str(without_remark(line.text));
    }

    pub fn parse(&self, link: Option<Verb>) -> Result<Annotation> {
        let end = self.text.len();
        if self.end_in_comma() {
            let help = "remove the comma, or go on with the ids on the next comment line";
            return malformed("the annotation ends in a comma", help)
                .at(&self.span(&(end - 1..end)))
                .fail();
        }
        let mut annotation = Annotation {
            link,
            arguments_end: self.offset_in_file(end),
            ..Annotation::default()
        };
        let mut position = 0;
        while let Some(skipped) = self.text[position..].find(|c| !is_separator(c)) {
            let word = self.word_at(position + skipped, |c| is_separator(c) || c == '=')?;
            if self.text[word.range.end..].starts_with('=') {
                position = self.read_setting(&word, &mut annotation)?;
            } else {
                // Most annotations have one id, and a large project keeps a great many of them.
                if annotation.ids.is_empty() {
                    annotation.ids.reserve_exact(1);
                }
                annotation.ids.push(self.spanned(&word));
                position = word.range.end;
            }
        }
        if annotation.ids.is_empty() {
            let help = "put an id after the verb";
            return malformed("the annotation names no requirement", help).fail();
        }
        Ok(annotation)
    }

    /// Reads the value of `key` into `annotation`, and returns the position after that value.
    fn read_setting(&self, key: &Word, annotation: &mut Annotation) -> Result<usize> {
        let setting = match &*key.text.to_ascii_lowercase() {
            "rev" => &mut annotation.rev,
            "role" => &mut annotation.role,
            "case" if annotation.link.is_none() => &mut annotation.case,
            "case" => {
                return malformed("only `req:covers` takes a `case`", "remove it")
                    .at(&self.span(&key.range))
                    .fail();
            }
            _ => return unknown_key(key.text, self.span(&key.range)).fail(),
        };
        let value = self.word_at(key.range.end + "=".len(), char::is_whitespace)?;
        if value.text.is_empty() || setting.is_some() {
            let name = key.text;
            let help =
                format!("write it once, as `{name}=VALUE`, with no space after the `=` or a comma");
            return malformed(format!("`{name}` needs exactly one value"), help)
                .at(&self.span(&key.range))
                .fail();
        }
        *setting = Some(self.spanned(&value));
        Ok(value.range.end)
    }

    /// The quoted string at `start`, or else the text up to the first character that `ends_word`.
    fn word_at(&self, start: usize, ends_word: impl Fn(char) -> bool) -> Result<Word<'_>> {
        let rest = &self.text[start..];
        let Some(quote @ ('"' | '\'')) = rest.chars().next() else {
            let length = rest.find(ends_word).unwrap_or(rest.len());
            return Ok(Word {
                text: &rest[..length],
                range: start..start + length,
            });
        };
        let Some((text, after)) = rest[1..].split_once(quote) else {
            return malformed("a quote is never closed", "close it")
                .at(&self.span(&(start..self.text.len())))
                .fail();
        };
        Ok(Word {
            text,
            range: start..self.text.len() - after.len(),
        })
    }

    fn spanned(&self, word: &Word) -> Spanned<String> {
        Spanned::new(word.text.to_owned(), self.range_in_file(&word.range))
    }

    fn span(&self, range: &Range<usize>) -> Span {
        self.source.span(self.range_in_file(range))
    }

    fn range_in_file(&self, range: &Range<usize>) -> Range<usize> {
        self.offset_in_file(range.start)..self.offset_in_file(range.end)
    }

    fn offset_in_file(&self, position: usize) -> usize {
        let started = self
            .continuations
            .partition_point(|line| line.in_text <= position);
        match self.continuations[..started].last() {
            Some(line) => line.in_file + (position - line.in_text),
            None => self.start + position,
        }
    }
}

fn is_separator(c: char) -> bool {
    c == ',' || c.is_whitespace()
}

/// `text` up to the first `--` or `—` that is a word of its own, outside double quotes.
fn without_remark(text: &str) -> &str {
    let mut is_quoted = false;
    for (offset, c) in text.char_indices() {
        if c == '"' {
            is_quoted = !is_quoted;
        } else if c == ' ' && !is_quoted {
            let next_word = text[offset + 1..].split(' ').next();
            if matches!(next_word, Some("--" | "—")) {
                return text[..offset].trim_end();
            }
        }
    }
    text.trim_end()
}

fn unknown_key(key: &str, span: Span) -> Diagnostic {
    let error = malformed(format!("unknown key `{key}`"), did_you_mean(key, KEYS)).at(&span);
    match closest(key, KEYS) {
        Some(nearest) => error.with_fix(Edit::new(span, nearest)),
        None => error,
    }
}

fn malformed(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::MalformedAnnotation, message, help)
}
