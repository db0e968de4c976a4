//! Bytes to text.

use std::borrow::Cow;
use std::io;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Result, Span, limits};

/// The text of a file, with `\n` for every line ending.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub text: String,
}

impl Source {
    pub fn new(path: &str, text: impl Into<String>) -> Self {
        Self {
            path: path.into(),
            text: text.into(),
        }
    }

    pub fn span(&self, range: Range<usize>) -> Span {
        Span::new(&self.path, range)
    }

    /// Fails on bytes that are not text.
    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self> {
        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(path, with_plain_newlines(text));
        let mut first_fault = memchr::memchr(0, source.text.as_bytes());
        if is_malformed {
            first_fault = first_fault.or(source.text.find(char::REPLACEMENT_CHARACTER));
        }
        let Some(offset) = first_fault else {
            return Ok(source);
        };
        let message = format!("`{path}` is not UTF-8 text");
        let help = match source.text[offset..].starts_with('\0') {
            true => "save it as UTF-8; if it is that already, remove the NUL character here",
            false => "save it as UTF-8",
        };
        Diagnostic::error(Code::Unreadable, message, help)
            .at(&source.span(offset..offset))
            .fail()
    }
}

/// The text of `bytes`, with a replacement character for each that is not text.
pub fn decode_lossy(bytes: &[u8]) -> Cow<'_, str> {
    with_plain_newlines(encoding_rs::UTF_8.decode(bytes).0)
}

fn with_plain_newlines(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr::memchr(b'\r', text.as_bytes()).is_none() {
        return text;
    }
    text.replace("\r\n", "\n").replace('\r', "\n").into()
}

/// The bytes of a regular file that need not be the project's. Errors call it `name`.
pub fn read_file(file: &Path, name: &str, limit: u64) -> Result<Vec<u8>> {
    let metadata = file.metadata().map_err(|error| unreadable(name, &error))?;
    if !metadata.is_file() {
        return not_a_regular_file(name).fail();
    }
    check_size(name, metadata.len(), limit)?;
    std::fs::read(file).map_err(|error| unreadable(name, &error).into())
}

pub fn check_size(name: &str, size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let help = "split the file, or name it under `exclude`";
    limits::exceeded(
        format!("the size of `{name}`"),
        format!("{} MiB", limit >> 20),
        help,
    )
    .fail()
}

pub fn not_a_regular_file(path: &str) -> Diagnostic {
    unreadable(path, &io::Error::other("it is not a regular file"))
}

pub fn unreadable(path: &str, error: &io::Error) -> Diagnostic {
    let message = format!("cannot read `{path}`: {error}");
    Diagnostic::error(Code::Unreadable, message, "check its path and permissions")
}
