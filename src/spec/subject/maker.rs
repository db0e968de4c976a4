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
        .or_else(|| of_answer(before, context?, roles))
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
    let noun = known_noun(before)?;
    of_clause(condition, |word| singular(word) == noun, roles)
}

/// "This list", after "Servers must return a list."
fn in_sentence_before<'a>(before: &str, context: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let text = context::nearest(context)
        .replace('`', "")
        .to_ascii_lowercase();
    let mut clauses = sentences::split(&text).into_iter().rev();
    // These stand for whatever the last sentence has brought up.
    if before == "this " || before.ends_with("these messages ") {
        return of_clause(clauses.next()?, |_| true, roles);
    }
    let noun = known_noun(before)?;
    clauses.find_map(|clause| of_clause(clause, |word| singular(word) == noun, roles))
}

/// "The response body", after "Servers must reject it."
fn of_answer<'a>(before: &str, context: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static ANSWER: LazyLock<Regex> = lazy_regex!(r"(?:^|, )the (?:\w+ )?response (?:\w+ )?$");
    static ANSWERS: LazyLock<Regex> =
        lazy_regex!(r"\b(?:must|shall|should|may) (?:respond|reply|reject|return)\b");
    let last = sentences::split(context::nearest(context)).pop()?;
    (ANSWER.is_match(before) && ANSWERS.is_match(last))
        .then(|| super::subject_of_context(context, roles))?
}

/// The sender in "MUST be included in each request from client to server".
pub fn sender<'a>(after_keyword: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static FROM: LazyLock<Regex> =
        lazy_regex!(r"^ be \w+(?: in(?: \w+){1,3})? from ([\w ]+?) to (?:\w+ )?\w+[,.]");
    let sender = FROM.captures(after_keyword)?.get(1)?.as_str();
    Words::new(&Vec::from_iter(sender.split(' ')), roles).as_plain_subject()
}

/// The noun of a subject such as "the SSE stream" or "these requests".
fn known_noun(before: &str) -> Option<String> {
    static SUBJECT: LazyLock<Regex> =
        lazy_regex!(r"(?:^|[,:] )(?:the|this|these)(?: \w+){0,2} (\w+) $");
    Some(singular(&SUBJECT.captures(before)?[1]))
}

/// The role that `clause` says makes a thing, where some word of its object `names_thing`.
fn of_clause<'a>(
    clause: &str,
    names_thing: impl Fn(&str) -> bool,
    roles: &'a Axis,
) -> Option<Vec<&'a str>> {
    static MAKES: LazyLock<Regex> = lazy_regex!(
        r"(?x) ^ (?: (?: otherwise | in\ [^,;:]* ) ,\  )? ([^,;:]*?) \  (?: (?: must | shall | should | may | can ) \  (?: also\  )? )?
          (?: (?: send | return | include | provide | attach | assign | initiate | open ) s? | responds?\ .*?with ) \  ([^,;:]*)"
    );
    /// The object is no further than this from its verb.
    const WORDS_OF_AN_OBJECT: usize = 5;
    let (_, [subject, object]) = MAKES.captures(clause)?.extract();
    let mut words = object.split([' ', '.']).take(WORDS_OF_AN_OBJECT);
    words.find(|word| names_thing(word))?;
    Words::new(&Vec::from_iter(without_code(subject).split(' ')), roles).as_subject()
}
