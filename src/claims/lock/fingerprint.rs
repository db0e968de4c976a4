//! The hash of a requirement's wording. It is stored data, which `docs/evidence.md` defines: a change
//! here would make every user's cells suspect.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use memchr::memchr2;
use regex::Regex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use unicode_normalization::UnicodeNormalization;

use crate::model::{Level, Requirement, one_line};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fingerprint(#[serde(with = "hex")] [u8; 8]);

static LINK: LazyLock<Regex> = lazy_regex!(r"\[([^\[\]]+)\]\([^()\s]*[:/#.][^()\s]*\)");
/// A pair of marks around some words. The marks of `2*3*4` and `a_b_c` are part of the text.
static EMPHASIS: LazyLock<Regex> =
    lazy_regex!(r#"(^|[\s(\["])(?:\*+([^*\s](?:[^*]*[^*\s])?)\*+|_+([^_\s](?:[^_]*[^_\s])?)_+\b)"#);
/// Chinese and Japanese have a space only where a line was wrapped.
static WRAP: LazyLock<Regex> = lazy_regex!(r" ?([\u{3000}-\u{9fff}\u{ff00}-\u{ff5e}]) ?");

impl Fingerprint {
    pub fn of(requirement: &Requirement) -> Self {
        // A level that has no keyword, such as `Desirable`, is known only as it is written.
        let level = match requirement.level {
            Level::Other => requirement.shown_level(),
            level => level.name(),
        };
        Self::of_parts(&[level, "\n", &plain(&requirement.wording())])
    }

    pub fn of_parts(parts: &[&str]) -> Self {
        let mut hasher = Sha256::new();
        parts.iter().for_each(|part| hasher.update(part));
        let digest = hasher.finalize();
        Self(std::array::from_fn(|index| digest[index]))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

/// `text` without its wrapping, emphasis and link targets. A reader of Markdown has taken those out
/// already, but one of CSV or YAML has not.
fn plain(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    let has_markup = memchr2(b'*', b'_', bytes)
        .or(memchr2(b'[', b'`', bytes))
        .is_some();
    if text.is_ascii() && !has_markup && !text.contains("  ") {
        return text.into();
    }
    let mut text = text.to_owned();
    if has_markup {
        // Every second part is code, in which a mark is no markup.
        let parts = text.split('`').zip([false, true].into_iter().cycle());
        text = parts
            .map(|(part, is_code)| {
                if is_code {
                    part.into()
                } else {
                    without_markup(part)
                }
            })
            .collect();
    }
    text = one_line(&text);
    if !text.is_ascii() {
        text = WRAP.replace_all(&text, "$1").nfc().collect();
    }
    text.into()
}

fn without_markup(prose: &str) -> Cow<'_, str> {
    if !prose.contains(['*', '_', '[']) {
        return prose.into();
    }
    let unlinked = LINK.replace_all(prose, "$1");
    EMPHASIS
        .replace_all(&unlinked, "$1$2$3")
        .into_owned()
        .into()
}

#[cfg(test)]
mod tests {
    use super::{Fingerprint, plain};

    // req:covers lock-fingerprint
    #[test]
    fn the_hash_is_the_opening_of_a_sha_256() {
        let fingerprint = Fingerprint::of_parts(&["a", "bc"]);
        assert_eq!(fingerprint.to_string(), "ba7816bf8f01cfea");
    }

    // req:covers lock-fingerprint
    #[test]
    fn only_markup_is_left_out() {
        for (text, expected) in [
            (
                "It **MUST** _not_ (*ever*)  hum.",
                "It MUST not (ever) hum.",
            ),
            (
                "See [the rule](../a.md#b) on `404`.",
                "See the rule on 404.",
            ),
            ("系统应 记录 日志", "系统应记录日志"),
            ("cafe\u{301}", "café"),
            ("`*a*` is `__b__`", "*a* is __b__"),
        ] {
            assert_eq!(plain(text), expected);
        }
        for text in [
            "2*3*4",
            "2 * 3 * 4",
            "a_b_c",
            "_private_name",
            "*.txt",
            "char*",
            "f[0](x)",
        ] {
            assert_eq!(plain(text), text);
        }
    }
}
