//! Edits a file that a person wrote, and leaves every other byte of it as it is.

use std::ops::Range;
use std::path::PathBuf;

use super::write::write_bytes;
use super::{Tree, decode_lossy};
use crate::diagnostic::{Code, Diagnostic, Edit, OrReport, Result};

const BOM: &[u8] = "\u{feff}".as_bytes();

pub struct Patch {
    real_path: PathBuf,
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Patch {
    /// The `edits` are for `text`, which has no BOM and plain line endings, and must not overlap.
    pub fn new(tree: &Tree, path: &str, text: &str, mut edits: Vec<Edit>) -> Result<Self> {
        let before = tree.read_bytes(path)?;
        if decode_lossy(&before) != text {
            return refusal(path, "it has just changed", "try again");
        }
        edits.sort_by(|a, b| a.span.cmp(&b.span));
        let lines = lines(&before, text);
        let (mut after, mut copied) = (Vec::with_capacity(before.len()), 0);
        for edit in edits {
            let Range { start, end } = edit.span.range();
            let raw = |offset| in_bytes(offset, &lines, &before, text);
            let (Some(start), Some(end)) = (raw(start), raw(end)) else {
                return refusal(path, "that part of it is not UTF-8", "save it as UTF-8");
            };
            after.extend(before.get(copied..start).unwrap_or_default());
            after.extend(
                edit.text
                    .replace('\n', line_ending(&before, start))
                    .as_bytes(),
            );
            copied = end;
        }
        after.extend(&before[copied..]);
        Ok(Self {
            real_path: tree.resolve(path)?,
            before,
            after,
        })
    }

    pub fn write(&self) -> Result<()> {
        write_bytes(&self.real_path, &self.after).map(drop)
    }

    /// If one cannot be written, the files before it get their old bytes back.
    pub fn write_all(patches: &[Self]) -> Result<()> {
        for (done, patch) in patches.iter().enumerate() {
            if let Err(mut failure) = patch.write() {
                for earlier in &patches[..done] {
                    write_bytes(&earlier.real_path, &earlier.before).or_report(&mut failure.0);
                }
                return Err(failure);
            }
        }
        Ok(())
    }
}

fn refusal<T>(path: &str, why: &str, help: &str) -> Result<T> {
    let message = format!("cannot edit `{path}`, since {why}");
    Diagnostic::error(Code::Unwritable, message, help)
        .in_file(path)
        .fail()
}

/// Where each line starts in the text, and in the bytes.
fn lines(bytes: &[u8], text: &str) -> Vec<(usize, usize)> {
    let in_text = memchr::memchr_iter(b'\n', text.as_bytes());
    let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes);
    let in_bytes = breaks.filter(|&at| !bytes[at..].starts_with(b"\r\n"));
    let first = (0, if bytes.starts_with(BOM) { BOM.len() } else { 0 });
    let later = in_text.zip(in_bytes).map(|(a, b)| (a + 1, b + 1));
    [first].into_iter().chain(later).collect()
}

/// `None` if the bytes of the line are not its text up to `offset`, as in UTF-16.
fn in_bytes(offset: usize, lines: &[(usize, usize)], bytes: &[u8], text: &str) -> Option<usize> {
    let (in_text, in_bytes) = lines[lines.partition_point(|&(start, _)| start <= offset) - 1];
    let opening = text.as_bytes().get(in_text..offset)?;
    let is_utf_16 = bytes.starts_with(b"\xff\xfe") || bytes.starts_with(b"\xfe\xff");
    (!is_utf_16 && bytes[in_bytes..].starts_with(opening)).then_some(in_bytes + opening.len())
}

/// That of the line at `offset`, or else of the one before.
fn line_ending(bytes: &[u8], offset: usize) -> &'static str {
    let next = memchr::memchr2(b'\n', b'\r', &bytes[offset..]).map(|at| offset + at);
    match next.or_else(|| memchr::memrchr2(b'\n', b'\r', bytes)) {
        Some(at) if bytes[at..].starts_with(b"\r\n") || bytes[..=at].ends_with(b"\r\n") => "\r\n",
        Some(at) if bytes[at] == b'\r' => "\r",
        _ => "\n",
    }
}
