//! The syntax of `req:VERB id, id key=value -- remark`.

mod arguments;
mod claim;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

pub use claim::claims_in;

use super::comments::{Block, Line};
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span, Spanned, closest, did_you_mean};
use crate::files::Source;
use crate::model::Verb;
use arguments::Arguments;

/// Finds the files and comments that may hold an annotation. In any case of letters, it matches
/// `req:` before a letter, as in `req:covers`. It also matches what `misspelt` warns of.
///
/// The near misses are sought from their `q`. The search skips ahead by the first few bytes of each
/// alternative, and `req.` and `req_` are on every line of some programs.
pub(super) const MARKER_PATTERN: &str = concat!(
    r"(?i-u:req:(?:[a-z]|[ :](?:cov|imp|doc|dem)))",
    r"|q(?:[-_. ]| : ?|s:)?covers|q[-_](?:implements|documents|demonstrates)|Q[-_ ]COVERS|q[-_ ]Covers"
);

const MARKER: &str = "req:";
const VERBS: [&str; 4] = ["covers", "implements", "documents", "demonstrates"];

/// The range of an id or a value takes in its quotes, if it has any.
#[derive(Debug, Default)]
struct Annotation {
    /// `None` for `covers`.
    link: Option<Verb>,
    ids: Vec<Spanned<String>>,
    rev: Option<Spanned<String>>,
    role: Option<Spanned<String>>,
    case: Option<Spanned<String>>,
    /// The offset after the last argument, and before any remark.
    arguments_end: usize,
}

/// What was read from the first of some comment lines.
struct Parsed {
    /// At least one. An annotation takes the next line too if its own ends in a comma.
    line_count: usize,
    /// `None` if the line is ordinary comment.
    annotation: Result<Option<Annotation>>,
}

/// Reads the annotation on `line`, if there is one. It may go on in the `following` lines.
fn parse(source: &Source, line: &Line, following: &[Line]) -> Parsed {
    let Some((verb, rest)) = split_verb(line.text) else {
        return no_annotation(misspelt(source, line).or_else(|| misplaced(source, line)));
    };
    let verb_start = line.start + MARKER.len();
    if !VERBS.iter().any(|known| known.eq_ignore_ascii_case(verb)) {
        let span = source.span(verb_start..verb_start + verb.len());
        return no_annotation(unknown_verb(verb, rest, span));
    }

    let rest = rest.strip_prefix(':').unwrap_or(rest);
    let mut arguments = Arguments::new(source, rest, line.end() - rest.len());
    let mut line_count = 1;
    for next in following {
        if !arguments.end_in_comma() || next.text.is_empty() || split_verb(next.text).is_some() {
            break;
        }
        arguments.continue_on(next);
        line_count += 1;
    }
    let link = Verb::ALL
        .into_iter()
        .find(|link| link.name().eq_ignore_ascii_case(verb));
    Parsed {
        line_count,
        annotation: arguments.parse(link).map(Some),
    }
}

fn no_annotation(problem: Option<Diagnostic>) -> Parsed {
    Parsed {
        line_count: 1,
        annotation: problem.map_or(Ok(None), Diagnostic::fail),
    }
}

/// Whether a `comment` has an annotation, or something much like one.
pub fn has_marker(comment: &str) -> bool {
    static PATTERN: LazyLock<Regex> =
        lazy_regex!(r"(?i-u)req: ?(covers|implements|documents|demonstrates)");
    PATTERN.is_match(comment.as_bytes())
}

/// Whether an annotation opens `line`.
pub fn opens(line: &Line) -> bool {
    let is_verb =
        |(word, _): (&str, &str)| VERBS.iter().any(|verb| verb.eq_ignore_ascii_case(word));
    !line.fenced && split_verb(line.text).is_some_and(is_verb)
}

/// If `text` opens with the marker and a word, returns that word and what follows it.
fn split_verb(text: &str) -> Option<(&str, &str)> {
    let (marker, rest) = text.split_at_checked(MARKER.len())?;
    let length = rest.bytes().take_while(u8::is_ascii_alphabetic).count();
    (marker.eq_ignore_ascii_case(MARKER) && length > 0).then(|| rest.split_at(length))
}

/// The error for a word that was meant as a verb. Anything else, such as `req:Request,`, is
/// commented-out code.
fn unknown_verb(verb: &str, rest: &str, span: Span) -> Option<Diagnostic> {
    let error = Diagnostic::error(
        Code::UnknownVerb,
        format!("unknown verb `{MARKER}{verb}`"),
        did_you_mean(verb, VERBS),
    )
    .at(&span);
    if let Some(nearest) = closest(verb, VERBS) {
        return Some(error.with_fix(Edit::new(span, nearest)));
    }
    let looks_like_verb =
        verb.bytes().all(|byte| byte.is_ascii_lowercase()) && rest.starts_with(' ');
    looks_like_verb.then_some(error)
}

/// Warns of a line that opens with a near miss, such as `req-covers` or `@req:covers`, and an id.
fn misspelt(source: &Source, line: &Line) -> Option<Diagnostic> {
    // Only `covers` may follow a bare space, since Go's comments say that `req implements` an interface.
    static NEAR_MISS: LazyLock<Regex> = lazy_regex!(concat!(
        r"(?i-u)^([@\\]?req(?:(?:[-_]|::?|s:| ?: ?)(covers|implements|documents|demonstrates)|[. ]?(covers)))",
        r"(?:: *| +)[^ =(:]"
    ));
    let found = NEAR_MISS.captures(line.text.as_bytes())?;
    let written = line.text.get(found.get(1)?.range())?;
    let verb = line.text.get(found.get(2).or(found.get(3))?.range())?;
    let right = format!("{MARKER}{}", verb.to_ascii_lowercase());
    let span = source.span(line.start..line.start + written.len());
    let message = format!("`{written}` is not read as an annotation");
    let help = format!("write `{right}`; to speak of one, put it in backticks");
    let warning = Diagnostic::warning(Code::MisplacedAnnotation, message, help).at(&span);
    Some(warning.with_fix(Edit::new(span, right)))
}

/// Warns of a marker and a verb that do not open their line. They are not read, but unless they are
/// quoted their author probably expects them to be.
fn misplaced(source: &Source, line: &Line) -> Option<Diagnostic> {
    let text = line.text.to_ascii_lowercase();
    for (offset, _) in text.match_indices(MARKER) {
        let Some(verb) = opening_verb(text[offset + MARKER.len()..].trim_start()) else {
            continue;
        };
        if ends_in_quotation_or_word(&text[..offset]) {
            continue;
        }
        let help = format!(
            "open the comment line with `{MARKER}{verb}`; to speak of one, put it in backticks"
        );
        let message = "this is not read as an annotation";
        let span = source.span(line.start + offset..line.end());
        return Some(Diagnostic::warning(Code::MisplacedAnnotation, message, help).at(&span));
    }
    None
}

fn opening_verb(text: &str) -> Option<&'static str> {
    let (word, _) = text.split_once(' ')?;
    VERBS.into_iter().find(|&verb| verb == word)
}

fn ends_in_quotation_or_word(text: &str) -> bool {
    let is_open = |quote: char| text.matches(quote).count() % 2 == 1;
    is_open('`') || is_open('"') || text.ends_with(|c: char| c.is_alphanumeric() || c == '\'')
}

/// The offset at which one more id can join a cover of `block` that has just this `rev` and `role`.
/// One with a case or a remark is left alone, since those would then speak of the new id too.
pub fn place_to_join(
    source: &Source,
    block: &Block,
    rev: Option<&str>,
    role: Option<&str>,
) -> Option<usize> {
    let lines = &block.lines;
    (0..lines.len())
        .filter(|&index| opens(&lines[index]))
        .find_map(|index| {
            let parsed = parse(source, &lines[index], &lines[index + 1..]);
            let (annotation, end) = (
                parsed.annotation.ok()??,
                lines[index + parsed.line_count - 1].end(),
            );
            let value = |setting: &Option<Spanned<String>>, wanted| {
                setting.as_ref().map(|it| it.as_str()) == wanted
            };
            let is_alike = value(&annotation.rev, rev)
                && value(&annotation.role, role)
                && annotation.case.is_none();
            let fits = is_alike && annotation.link.is_none() && annotation.arguments_end == end;
            Some(annotation.ids.last()?.range()?.end).filter(|_| fits)
        })
}

/// `id` as an annotation has to write it.
pub fn spell_id(id: &str) -> String {
    quoted_if_it_has(id, &[' ', '=', ','])
}

/// `key=value` as an annotation has to write it.
pub fn spell_setting(key: &str, value: &str) -> String {
    format!("{key}={}", quoted_if_it_has(value, &[' ', '=']))
}

fn quoted_if_it_has(word: &str, special: &[char]) -> String {
    if word.contains(special) {
        format!("\"{word}\"")
    } else {
        word.to_owned()
    }
}

/// The bytes from the start of the first of `lines` to the end of the last.
fn range_of(lines: &[Line]) -> Range<usize> {
    lines.first().map_or(0, |line| line.start)..lines.last().map_or(0, Line::end)
}
