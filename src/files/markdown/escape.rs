//! Escapes users' text for Markdown, so that it cannot open a tag, a table cell, a mention or
//! a link with a text of its own.

/// Whether a byte may start a character that needs escaping. Most text has few, so a table lets
/// `escape` copy long runs at once.
const IS_SPECIAL: [bool; 256] = special_bytes();

const fn special_bytes() -> [bool; 256] {
    // 0x7f is DEL, and 0xc2 is the first byte of the control characters U+0080 to U+009F.
    const SYMBOLS: &[u8] = b"\\`*_[]<>|&~$@#\x7f\xc2";
    let mut table = [false; 256];
    let mut control = 0;
    while control < b' ' as usize {
        table[control] = true;
        control += 1;
    }
    let mut index = 0;
    while index < SYMBOLS.len() {
        table[SYMBOLS[index] as usize] = true;
        index += 1;
    }
    table
}

pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    escape(&mut out, text);
    out
}

/// Appends `text` for use inside a line. Code in backticks stays code, and `@name` becomes code so
/// that nobody is notified.
pub fn escape(out: &mut String, text: &str) {
    let mut rest = text;
    while let Some(plain_length) = rest.bytes().position(|byte| IS_SPECIAL[usize::from(byte)]) {
        out.push_str(&rest[..plain_length]);
        rest = &rest[plain_length..];
        let done = &text[..text.len() - rest.len()];
        let previous = done.chars().next_back().unwrap_or(' ');

        rest = match leading_code(rest, previous) {
            Some((content, after_code)) => {
                out.push_str(&code(&content));
                after_code
            }
            None => escape_first_character(out, rest, previous),
        };
    }
    out.push_str(rest);
}

/// Appends the first character of `text`, escaped if it needs to be, and returns the rest.
fn escape_first_character<'a>(out: &mut String, text: &'a str, previous: char) -> &'a str {
    // These backticks are never closed. All are escaped, or the last few could open a shorter span.
    let backticks = leading_backticks(text);
    if backticks > 0 {
        out.push_str(&"\\`".repeat(backticks));
        return &text[backticks..];
    }
    let mut characters = text.chars();
    let Some(character) = characters.next() else {
        return text;
    };
    let rest = characters.as_str();
    let next = characters.next().unwrap_or(' ');
    match character {
        '<' => out.push_str("&lt;"),
        // `snake_case`, `this & that`, `#12` and `me@example.com` mean nothing to Markdown.
        '_' if previous.is_alphanumeric() && next.is_alphanumeric() => out.push('_'),
        '&' if next == ' ' => out.push('&'),
        '#' if next != ' ' && next != '#' => out.push('#'),
        // A mention never gets here, because `leading_code` takes it.
        '@' => out.push('@'),
        _ if character.is_control() => out.push(' '),
        _ if character.is_ascii() => out.extend(['\\', character]),
        _ => out.push(character),
    }
    rest
}

/// The content of the code spans and mentions that open `text`, and what follows them. Spans that
/// touch would run their backticks together, so they are made one.
fn leading_code(text: &str, previous: char) -> Option<(String, &str)> {
    // The `@` of `me@example.com` opens no mention.
    let (first, mut rest) = if previous.is_ascii_alphanumeric() {
        code_span(text)?
    } else {
        code_or_mention(text)?
    };
    let mut content = first.to_owned();
    while let Some((piece, after)) = code_or_mention(rest) {
        content.push_str(piece);
        rest = after;
    }
    Some((content, rest))
}

fn code_or_mention(text: &str) -> Option<(&str, &str)> {
    code_span(text).or_else(|| mention(text))
}

fn leading_backticks(text: &str) -> usize {
    text.bytes().take_while(|&byte| byte == b'`').count()
}

/// The content of the code span that opens `text`, and what follows the span.
fn code_span(text: &str) -> Option<(&str, &str)> {
    /// Without a limit, a text with many unclosed backticks would take quadratic time.
    const MAX_SEARCH_BYTES: usize = 2000;
    let fence = leading_backticks(text);
    if fence == 0 {
        return None;
    }
    let mut offset = fence;
    while offset < MAX_SEARCH_BYTES {
        let mut ahead = text[offset..].bytes().take(MAX_SEARCH_BYTES);
        offset += ahead.position(|byte| byte == b'`')?;
        let backticks = leading_backticks(&text[offset..]);
        if backticks == fence {
            return Some((unpadded(&text[fence..offset]), &text[offset + fence..]));
        }
        offset += backticks;
    }
    None
}

/// Markdown drops one space from each end of a code span that has one at both.
fn unpadded(content: &str) -> &str {
    let inner = content
        .strip_prefix(' ')
        .and_then(|rest| rest.strip_suffix(' '));
    match inner {
        Some(inner) if !inner.trim().is_empty() => inner,
        _ => content,
    }
}

/// The `@user` or `@org/team` that opens `text`, and what follows it.
fn mention(text: &str) -> Option<(&str, &str)> {
    let name = text.strip_prefix('@')?;
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let length = name
        .find(|c: char| !c.is_ascii_alphanumeric() && !"-_/".contains(c))
        .unwrap_or(name.len());
    Some(text.split_at("@".len() + length))
}

/// A code span that is safe in a table cell.
pub fn code(text: &str) -> String {
    let longest_backticks = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_backticks + 1);
    // Padding keeps the text's own backticks off the fence, and its own spaces from being dropped.
    let needs_padding = longest_backticks > 0 || unpadded(text) != text;
    let padding = if needs_padding { " " } else { "" };
    let content = text.replace(char::is_control, " ").replace('|', "\\|");
    format!("{fence}{padding}{content}{padding}{fence}")
}

#[cfg(test)]
mod tests {
    use super::{code, escaped};

    #[test]
    fn harmless_text_is_left_alone() {
        for text in [
            "snake_case",
            "this & that",
            "#12",
            "me@example.com",
            "§ 2 é",
        ] {
            assert_eq!(escaped(text), text);
        }
    }

    #[test]
    fn markup_is_escaped() {
        assert_eq!(escaped("*a* _b_ ~c~ $d$"), r"\*a\* \_b\_ \~c\~ \$d\$");
        assert_eq!(escaped("[a](b) | <i>"), r"\[a\](b) \| &lt;i\>");
        assert_eq!(escaped(r"&amp; \"), r"\&amp; \\");
        assert_eq!(escaped("## Title #"), r"\#\# Title \#");
    }

    #[test]
    fn control_characters_become_spaces() {
        assert_eq!(escaped("a\nb\u{7f}c\u{85}d"), "a b c d");
    }

    #[test]
    fn code_stays_code() {
        assert_eq!(escaped("`*a*` and `b|c`"), r"`*a*` and `b\|c`");
        assert_eq!(escaped("`` a`b ``"), "`` a`b ``");
        assert_eq!(escaped("` a `"), "`a`");
    }

    #[test]
    fn unclosed_backticks_are_escaped() {
        assert_eq!(escaped("``a` *"), r"\`\`a\` \*");
        let long = "a".repeat(3000);
        assert_eq!(escaped(&format!("`{long}`")), format!(r"\`{long}\`"));
    }

    #[test]
    fn a_mention_becomes_code() {
        assert_eq!(escaped("ask @org/the-team."), "ask `@org/the-team`.");
        assert_eq!(escaped("`a`@b`c`"), "`a@bc`");
        assert_eq!(escaped("@ noon"), "@ noon");
    }

    #[test]
    fn a_code_span_keeps_its_backticks_and_spaces() {
        assert_eq!(code("a"), "`a`");
        assert_eq!(code("``a"), "``` ``a ```");
        assert_eq!(code(" a "), "`  a  `");
        assert_eq!(code("  "), "`  `");
        assert_eq!(code("a\n|"), r"`a \|`");
    }
}
