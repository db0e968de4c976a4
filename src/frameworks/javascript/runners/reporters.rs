//! The reporters that `run` gives to runners whose own leave something out.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A module as a `data:` URL, so that nothing has to be installed in the project. Its comments and
/// indentation are left out, to keep the command short.
pub fn as_url(source: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'.')
        .remove(b'(')
        .remove(b')')
        .remove(b':')
        .remove(b';');
    let lines = source.lines().map(str::trim);
    let code: Vec<&str> = lines.filter(|line| !line.starts_with("//")).collect();
    format!(
        "data:text/javascript,{}",
        utf8_percent_encode(&code.concat(), ESCAPED)
    )
}
