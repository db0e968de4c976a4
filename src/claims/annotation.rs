//! The syntax of `req:VERB id, id key=value -- remark`.

use super::comments::Line;
use crate::diagnostic::{Code, Diagnostic, Result, closest, did_you_mean};
use crate::model::Verb;

/// Finds the files, and the comments, that are worth a closer look.
pub const MARKER: &str = r"(?i-u:req:(?:[a-z]| (?:covers|implements|documents|demonstrates) ))";

const VERBS: [&str; 4] = ["covers", "implements", "documents", "demonstrates"];
const KEYS: [&str; 3] = ["rev", "role", "case"];

#[derive(Debug, Default, PartialEq)]
pub struct Annotation {
    /// `None` for `covers`.
    pub link: Option<Verb>,
    pub ids: Vec<String>,
    pub rev: Option<String>,
    pub role: Option<String>,
    pub case: Option<String>,
}

/// Reads the annotation that opens `lines`, if there is one, and says how many lines it took.
pub fn parse(lines: &[Line]) -> (usize, Result<Option<Annotation>>) {
    let Some((verb, rest)) = lines.first().and_then(|line| split_marker(line.text)) else {
        return (
            1,
            lines
                .first()
                .and_then(|line| misplaced(line.text))
                .map_or(Ok(None), Diagnostic::fail),
        );
    };
    if !VERBS.iter().any(|known| known.eq_ignore_ascii_case(verb)) {
        // Anything else, such as `req:Request,`, is commented-out code.
        let is_meant = closest(verb, VERBS).is_some()
            || verb.bytes().all(|byte| byte.is_ascii_lowercase()) && rest.starts_with(' ');
        let unknown = Diagnostic::error(
            Code::UnknownVerb,
            format!("unknown verb `req:{verb}`"),
            did_you_mean(verb, VERBS),
        );
        return (
            1,
            if is_meant {
                unknown.focus(verb).fail()
            } else {
                Ok(None)
            },
        );
    }
    let mut arguments = without_remark(rest.strip_prefix(':').unwrap_or(rest)).to_owned();
    let mut taken = 1;
    while arguments.ends_with(',') {
        let Some(next) = lines
            .get(taken)
            .filter(|line| !line.text.is_empty() && split_marker(line.text).is_none())
        else {
            let help = "remove the comma, or go on with the ids on the next comment line";
            return (
                taken,
                malformed("the annotation ends in a comma", help).fail(),
            );
        };
        arguments.extend([" ", without_remark(next.text)]);
        taken += 1;
    }
    let link = Verb::ALL
        .into_iter()
        .find(|link| link.name().eq_ignore_ascii_case(verb));
    (taken, read_arguments(&arguments, link).map(Some))
}

fn split_marker(text: &str) -> Option<(&str, &str)> {
    let (marker, rest) = text.split_at_checked("req:".len())?;
    let length = rest
        .find(|c: char| !c.is_ascii_alphabetic())
        .unwrap_or(rest.len());
    (marker.eq_ignore_ascii_case("req:") && length > 0).then(|| rest.split_at(length))
}

/// A marker in the middle of a comment is prose, but whoever did not quote it may have meant more.
fn misplaced(text: &str) -> Option<Diagnostic> {
    let lower = text.to_ascii_lowercase();
    lower.match_indices("req:").find_map(|(at, marker)| {
        let (before, after) = (&lower[..at], lower[at + marker.len()..].trim_start());
        let verb = VERBS.into_iter().find(|verb| {
            after
                .strip_prefix(verb)
                .is_some_and(|rest| rest.starts_with(' '))
        })?;
        let is_quoted = ['`', '"']
            .into_iter()
            .any(|quote| before.matches(quote).count() % 2 == 1);
        (!is_quoted && !before.ends_with(|c: char| c.is_alphanumeric() || c == '\'')).then(|| {
            let help = format!(
                "open the comment line with `req:{verb}`; to speak of one, put it in backticks"
            );
            Diagnostic::warning(
                Code::MisplacedAnnotation,
                "this is not read as an annotation",
                help,
            )
            .focus(&text[at..])
        })
    })
}

fn without_remark(text: &str) -> &str {
    let mut quoted = false;
    let remark = text.char_indices().find(|&(at, c)| {
        quoted ^= c == '"';
        !quoted
            && c == ' '
            && ["--", "—"].contains(&text[at + 1..].split(' ').next().unwrap_or_default())
    });
    text[..remark.map_or(text.len(), |(at, _)| at)].trim()
}

fn read_arguments(mut rest: &str, link: Option<Verb>) -> Result<Annotation> {
    let mut annotation = Annotation {
        link,
        ..Annotation::default()
    };
    let is_separator = |c: char| c == ',' || c.is_whitespace();
    loop {
        rest = rest.trim_start_matches(is_separator);
        if rest.is_empty() {
            break;
        }
        let (word, after) = take(rest, |c| is_separator(c) || c == '=')?;
        let Some(after) = after.strip_prefix('=') else {
            annotation.ids.push(word.to_owned());
            rest = after;
            continue;
        };
        let slot = match &*word.to_ascii_lowercase() {
            "rev" => &mut annotation.rev,
            "role" => &mut annotation.role,
            "case" if link.is_none() => &mut annotation.case,
            "case" => {
                return malformed("only `req:covers` takes a `case`", "remove it")
                    .focus(word)
                    .fail();
            }
            _ => {
                return malformed(format!("unknown key `{word}`"), did_you_mean(word, KEYS))
                    .focus(word)
                    .fail();
            }
        };
        let (value, after) = take(after, char::is_whitespace)?;
        if value.is_empty() || slot.replace(value.to_owned()).is_some() {
            let help =
                format!("write it once, as `{word}=VALUE`, with no space after the `=` or a comma");
            return malformed(format!("`{word}` needs exactly one value"), help)
                .focus(word)
                .fail();
        }
        rest = after;
    }
    if annotation.ids.is_empty() {
        return malformed(
            "the annotation names no requirement",
            "put an id after the verb",
        )
        .fail();
    }
    Ok(annotation)
}

/// A quoted string, or the text up to the first character that `ends` it, and what follows.
fn take(text: &str, ends: impl Fn(char) -> bool) -> Result<(&str, &str)> {
    match text.chars().next() {
        Some(quote @ ('"' | '\'')) => text[1..].split_once(quote).ok_or_else(|| {
            malformed("a quote is never closed", "close it")
                .focus(text)
                .into()
        }),
        _ => Ok(text.split_at(text.find(ends).unwrap_or(text.len()))),
    }
}

fn malformed(message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::MalformedAnnotation, message, help)
}
