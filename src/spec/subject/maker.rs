//! Who makes the thing that a rule describes, and so alone can see to what it is like.

use std::sync::LazyLock;

use regex::Regex;

use super::noun_phrase::{Words, singular};
use crate::model::Axis;
use crate::spec::context;
use crate::spec::sentences::{self, without_code};

/// `before` is what stands before the keyword, in lower case.
pub fn find<'a>(before: &str, context: Option<&str>, roles: &'a Axis) -> Option<Vec<&'a str>> {
    in_subject(before, roles)
        .or_else(|| in_condition(before, roles))
        .or_else(|| in_sentence_before(before, context?, roles))
}

/// "A document returned by the server", "Server-sent events" and "All client messages".
fn in_subject<'a>(before: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static MADE_BY: LazyLock<Regex> = lazy_regex!(
        r"(?x) ^ (?: [^,;:]*? \  (?: (?: sent | returned | issued | generated | produced | published ) \ by | sent\ from ) \  ([^,;:]*)
                   | (?: the\ | a\ | all\  )? (\w+) - (?: sent | issued | generated ) \  [^,;:]*
                   | (?: \w+\  ){0,2} (\w+) \  (?: message | request | notification ) s ) $"
    );
    let (_, [maker]) = MADE_BY.captures(before.trim())?.extract();
    Words::new(&Vec::from_iter(maker.split(' ')), roles).as_agent()
}

/// "If the server opens a stream: The stream".
fn in_condition<'a>(before: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let opening = before
        .strip_prefix("if ")
        .or(before.strip_prefix("when "))?;
    let (condition, _) = opening.rsplit_once([':', ','])?;
    of_clause(condition, &known_noun(before)?, roles)
}

/// "This list", after "Servers must return a list."
fn in_sentence_before<'a>(before: &str, context: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let text = context::nearest(context)
        .replace('`', "")
        .to_ascii_lowercase();
    let noun = known_noun(before)?;
    let mut clauses = sentences::split(&text).into_iter().rev();
    clauses.find_map(|clause| of_clause(clause, &noun, roles))
}

/// The noun of a subject such as "the SSE stream" or "these requests".
fn known_noun(before: &str) -> Option<String> {
    static SUBJECT: LazyLock<Regex> =
        lazy_regex!(r"(?:^|[,:] )(?:the|this|these)(?: \w+){0,2} (\w+) $");
    Some(singular(&SUBJECT.captures(before)?[1]))
}

/// The role that `clause` says makes a `noun`.
fn of_clause<'a>(clause: &str, noun: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static MAKES: LazyLock<Regex> = lazy_regex!(
        r"(?x) ^ ([^,;:]*?) \  (?: (?: must | shall | should | may | can ) \  (?: also\  )? )?
          (?: (?: send | return | include | provide | attach | assign | initiate | open ) s? | responds?\ .*?with ) \  ([^,;:]*)"
    );
    /// The object is no further than this from its verb.
    const WORDS_OF_AN_OBJECT: usize = 5;
    let (_, [subject, object]) = MAKES.captures(clause)?.extract();
    let mut words = object.split([' ', '.']).take(WORDS_OF_AN_OBJECT);
    words.find(|word| singular(word) == noun)?;
    Words::new(&Vec::from_iter(without_code(subject).split(' ')), roles).as_subject()
}

/// The role of a heading such as "Server Requirements", which has whatever is no other role's.
pub fn of_heading<'a>(context: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static DUTIES: LazyLock<Regex> =
        lazy_regex!(r"^(.+?) (?:requirements|responsibilities|behaviou?r)(?: \(.*\))?$");
    let heading = context::names(context).last()?.to_ascii_lowercase();
    let words = Vec::from_iter(DUTIES.captures(&heading)?.get(1)?.as_str().split(' '));
    Words::new(&words, roles).as_plain_subject()
}
