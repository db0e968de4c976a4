//! Messages in their frames. The reader of `lsp_server` ends at the first bad one, and this goes on.

use std::io::{self, BufRead, Read, Write};

use lsp_server::Message;
use serde_json::Value;

use crate::diagnostic::limits;

const LENGTH: &str = "content-length:";
const LONGEST_HEADER: u64 = 1 << 20;
/// A whole file may come in one message, with its text escaped.
const LONGEST_MESSAGE: u64 = 2 * limits::FILE_BYTES;

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let Some(length) = read_headers(input)? else {
        return Some(Err("a message has no valid Content-Length".into()));
    };
    let mut body = Vec::new();
    let mut frame = input.take(length);
    if length > LONGEST_MESSAGE {
        io::copy(&mut frame, &mut io::sink()).ok()?;
        return Some(Err(format!(
            "a message is longer than {LONGEST_MESSAGE} bytes"
        )));
    }
    frame.read_to_end(&mut body).ok()?;
    Some(
        serde_json::from_slice(&body)
            .map_err(|error| format!("a message is not JSON-RPC: {error}")),
    )
}

/// Gives the length that they state. What is left of a bad message may stand before the first.
fn read_headers(input: &mut impl BufRead) -> Option<Option<u64>> {
    let (mut length, mut has_text) = (None, false);
    loop {
        let mut bytes = Vec::new();
        input
            .take(LONGEST_HEADER)
            .read_until(b'\n', &mut bytes)
            .ok()
            .filter(|count| *count > 0)?;
        let line = String::from_utf8_lossy(&bytes).trim().to_ascii_lowercase();
        if line.is_empty() && has_text {
            return Some(length);
        }
        has_text |= !line.is_empty();
        if let Some((_, value)) = line.rsplit_once(LENGTH) {
            length = value.trim().parse().ok();
        }
    }
}

pub fn write(output: &mut impl Write, message: &Value) -> io::Result<()> {
    let body = message.to_string();
    output.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())?;
    output.flush()
}

#[cfg(test)]
mod tests {
    use super::read;

    #[test]
    fn a_good_message_is_read_after_any_bad_one() {
        let good = "Content-Length: 14\r\n\r\n{\"method\":\"a\"}";
        for bad in [
            "Content-Length: 2\r\n\r\n{]",
            "Content-Length: x\r\n\r\n{}",
            "junk\r\n\r\n",
            "Content-Length: 3\r\n\r\n{\"method\":\"a\"}",
        ] {
            let input = format!("{bad}{good}");
            let mut input = input.as_bytes();
            assert!(read(&mut input).unwrap().is_err(), "{bad}");
            assert!(read(&mut input).unwrap().is_ok(), "{bad}");
            assert!(read(&mut input).is_none());
        }
    }
}
