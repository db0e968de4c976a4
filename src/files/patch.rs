//! Edits a file that a person wrote, and leaves every other byte of it as it is.

use std::ops::Range;
use std::path::PathBuf;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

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
        let real_path = tree.resolve(path)?;
        // A file is replaced and not written to, so the system would not stop this.
        if real_path
            .metadata()
            .is_ok_and(|it| it.permissions().readonly())
        {
            return refusal(
                path,
                "it is read-only",
                "make it writable, or check it out for editing",
            );
        }
        edits.sort_by(|a, b| a.span.cmp(&b.span));
        let after = match Encoding::for_bom(&before) {
            Some((encoding, _)) if encoding != UTF_8 => {
                edit_utf_16(&before, encoding, text, &edits)
            }
            _ => edit_utf_8(&before, text, &edits),
        };
        let Some(after) = after else {
            return refusal(
                path,
                "that part of it is not valid text",
                "save it as UTF-8",
            );
        };
        Ok(Self {
            real_path,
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

/// `None` if an edit comes after bytes of its line that are not UTF-8. The `edits` are in order.
fn edit_utf_8(before: &[u8], text: &str, edits: &[Edit]) -> Option<Vec<u8>> {
    let lines = lines(before, text);
    let (mut after, mut copied) = (Vec::with_capacity(before.len()), 0);
    for edit in edits {
        let Range { start, end } = edit.span.range();
        let start = in_bytes(start, &lines, before, text)?;
        after.extend(before.get(copied..start).unwrap_or_default());
        after.extend(
            edit.text
                .replace('\n', line_ending(before, start))
                .as_bytes(),
        );
        copied = in_bytes(end, &lines, before, text)?;
    }
    after.extend(&before[copied..]);
    Some(after)
}

/// `None` if the file is malformed, and so would not come back as it was. Its BOM is kept as a character.
fn edit_utf_16(
    before: &[u8],
    encoding: &'static Encoding,
    text: &str,
    edits: &[Edit],
) -> Option<Vec<u8>> {
    let decoded = encoding.decode_without_bom_handling_and_without_replacement(before)?;
    let edited = String::from_utf8(edit_utf_8(decoded.as_bytes(), text, edits)?).ok()?;
    let to_bytes = if encoding == UTF_16BE {
        u16::to_be_bytes
    } else {
        u16::to_le_bytes
    };
    Some(edited.encode_utf16().flat_map(to_bytes).collect())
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

/// `None` if the bytes of the line are not its text up to `offset`, as in Latin-1.
fn in_bytes(offset: usize, lines: &[(usize, usize)], bytes: &[u8], text: &str) -> Option<usize> {
    let (in_text, in_bytes) = lines[lines.partition_point(|&(start, _)| start <= offset) - 1];
    let opening = text.as_bytes().get(in_text..offset)?;
    bytes[in_bytes..]
        .starts_with(opening)
        .then_some(in_bytes + opening.len())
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
