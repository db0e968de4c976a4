//! Finds the subject of a keyword in the words before it.

use super::noun_phrase::{Words, is_listed, singular};
use crate::model::Axis;

pub enum Subject<'a> {
    Roles(Vec<&'a str>),
    /// It has none of its own, as the second keyword of "MUST wait and MAY retry" has not.
    Shared,
    /// "It" or "they", for something before these words.
    Pronoun,
    /// A thing, or a doubt.
    Other,
}

/// Words that start a clause which comes before the subject, as in "If it is late, clients MUST".
const CLAUSE_OPENERS: &str = "if when whenever while unless once after before upon on in for to as \
    because since although though however therefore thus otherwise additionally also instead then \
    similarly conversely furthermore finally specifically where until during with without by at \
    under given regardless e.g. i.e. note apart unlike that";

/// A verb that shows the words around it to be a whole clause, and no subject.
const FINITE_VERBS: &str = "is are was were has have does do cannot";

/// Other ways to say "and" between two subjects.
const CONJUNCTIONS: [&str; 7] = [
    " as well as ",
    " along with ",
    " together with ",
    " nor ",
    " plus ",
    " & ",
    " and/or ",
];

/// The subject is never before the last of these.
const CLAUSE_BREAKS: [char; 3] = [';', ':', '—'];

/// Up to this many words before a comma may be an item in a list of subjects: "The client, ...".
const MAX_LISTED_SUBJECT_WORDS: usize = 2;

/// `text` is in lower case. Unless it `is_first`, it starts just after another keyword.
pub fn subject<'a>(text: &str, is_first: bool, roles: &'a Axis) -> Subject<'a> {
    let text = with_plain_conjunctions(text).replace(" - ", ";");
    let main_text = without_parentheses(&text);
    let words = main_text.rsplit([' ', ',']).filter(|word| !word.is_empty());
    let last_words = Vec::from_iter(words.take(2));
    // In "MUST try; otherwise, they MUST", the choice is that of one subject.
    let is_alternative = matches!(last_words[..], ["it" | "they", "otherwise"]);
    let is_joined = |word: &&str| is_listed("and but or then otherwise", word);
    if !is_first && (is_alternative || last_words.first().is_none_or(is_joined)) {
        return Subject::Shared;
    }
    // The words up to the first comma or clause break belong to the keyword before.
    let has_own_clause = is_first || text.contains(CLAUSE_BREAKS);
    let own_words = match has_own_clause {
        true => last_clause(&text),
        false => text.split_once(',').map_or("", |(_, rest)| rest),
    };
    match main_subject(&main_text, has_own_clause, roles) {
        Subject::Roles(mut names) => {
            names.extend(standalone_roles(own_words, roles));
            Subject::Roles(names)
        }
        other => other,
    }
}

fn with_plain_conjunctions(text: &str) -> String {
    // The space lets a conjunction match directly after a parenthesis too.
    let mut text = text.replace('(', "( ");
    for conjunction in CONJUNCTIONS {
        text = text.replace(conjunction, " and ");
    }
    text
}

/// Drops what is in parentheses, unless it adds a subject, as "(or client)" does.
fn without_parentheses(text: &str) -> String {
    let mut pieces = text.split('(');
    let mut kept = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (inside, after) = piece.split_once(')').unwrap_or(("", piece));
        if inside.starts_with(" and ") || inside.starts_with(" or ") {
            kept += inside;
        }
        kept += after;
    }
    kept
}

fn last_clause(text: &str) -> &str {
    text.rsplit(CLAUSE_BREAKS).next().unwrap_or(text)
}

fn opens_clause(word: &str) -> bool {
    is_listed(CLAUSE_OPENERS, word)
}

/// The roles that stand by themselves near the subject, outside any condition, such as the client
/// in "The server (like the client) MUST". They may be addressed too.
fn standalone_roles<'a>(clause: &str, roles: &'a Axis) -> Vec<&'a str> {
    let mut standalone = Vec::new();
    for segment in clause.split(',') {
        if segment.split_whitespace().next().is_some_and(opens_clause) {
            continue;
        }
        // What follows a parenthesis goes on with the words before that.
        let asides = segment
            .split('(')
            .map(|it| it.split(')').next().unwrap_or(it));
        for phrase in asides {
            let words: Vec<&str> = phrase.split_whitespace().collect();
            standalone.extend(Words::new(&words, roles).as_subject().unwrap_or_default());
        }
    }
    standalone
}

/// The grammatical subject of the keyword that follows `text`.
fn main_subject<'a>(text: &str, has_own_clause: bool, roles: &'a Axis) -> Subject<'a> {
    let clause = last_clause(text);
    // The words between each pair of commas.
    let segments: Vec<Vec<&str>> = clause
        .split(',')
        .map(|segment| segment.split_whitespace().collect::<Vec<_>>())
        .filter(|words| !words.is_empty())
        .collect();
    let Some(last) = segments.last() else {
        return Subject::Other;
    };
    if let [.., "it" | "they"] | [.., "it" | "they", "also" | "then"] = last[..] {
        return pronoun(text, &segments, has_own_clause, roles);
    }
    let names = if clause.trim_end().ends_with(',') {
        subject_before_aside(&segments, roles)
    } else if subject_may_start_earlier(&segments) {
        None
    } else {
        subject_in(last, has_own_clause || segments.len() > 1, roles)
    };
    names.map_or(Subject::Other, Subject::Roles)
}

/// `words` are the last before the keyword. They may have the end of another clause in front.
fn subject_in<'a>(
    mut words: &[&str],
    opens_own_clause: bool,
    roles: &'a Axis,
) -> Option<Vec<&'a str>> {
    while let ["and" | "but" | "so" | "then" | "otherwise", rest @ ..]
    | ["note", "that", rest @ ..] = words
    {
        words = rest;
    }
    let is_relative = |word: &&str| is_listed("that which who whose where", word);
    let verb = words.iter().position(|word| is_listed(FINITE_VERBS, word));
    let conjunction = words.iter().rposition(|word| is_listed("and but so", word));
    match verb.zip(conjunction) {
        // "The entry is stale and the client"
        Some((verb, conjunction)) if verb < conjunction && !words.iter().any(is_relative) => {
            Words::new(&words[conjunction + 1..], roles).as_plain_subject()
        }
        // "On a mismatch the client"
        _ if opens_own_clause && opens_clause(words.first()?) => {
            let article = words.iter().rposition(|word| is_listed("the a an", word))?;
            let is_object = |word: &&str| {
                is_listed("of by from to for with on in at and or", word) || word.ends_with("ing")
            };
            words[..article].last().filter(|it| !is_object(it))?;
            Words::new(&words[article..], roles).as_plain_subject()
        }
        _ => Words::new(words, roles).as_subject(),
    }
}

/// "Servers, acting as proxies, MUST". An aside that has a role may add a subject.
fn subject_before_aside<'a>(segments: &[Vec<&str>], roles: &'a Axis) -> Option<Vec<&'a str>> {
    let start = segments.iter().position(|it| !opens_clause(it[0]))?;
    let (subject, asides) = segments[start..].split_first()?;
    let adds_subject = |aside: &Vec<&str>| {
        let is_joined = is_listed("and or including like", aside[0]);
        is_joined && aside.len() <= 4 || Words::new(aside, roles).as_subject().is_some()
    };
    Words::new(subject, roles)
        .as_subject()
        .filter(|_| !asides.iter().any(adds_subject))
}

/// What "it" stands for in "If a server receives X, it MUST" and "The server stops; it MUST".
fn pronoun<'a>(
    text: &str,
    segments: &[Vec<&str>],
    has_own_clause: bool,
    roles: &'a Axis,
) -> Subject<'a> {
    let subject_of = |words: &[&str]| {
        let start = words.iter().position(|word| !opens_clause(word))?;
        Words::new(&words[start..], roles).subject_of_clause()
    };
    let is_aside = |words: &&Vec<&str>| {
        words.iter().all(|it| {
            opens_clause(it) || is_listed("is it they which case this example so and but", it)
        })
    };
    let mut clauses = segments.iter().filter(|it| !is_aside(it));
    let own_clause = clauses
        .clone()
        .find(|it| is_listed("if when whenever once unless while after", it[0]));
    match own_clause.or_else(|| clauses.next().filter(|_| has_own_clause)) {
        Some(clause) => match subject_of(clause) {
            Some(names) if !has_other_object(last_clause(text), &names, roles) => {
                Subject::Roles(names)
            }
            _ if is_listed("it they", clause.get(1).unwrap_or(&"")) => Subject::Pronoun,
            _ => Subject::Other,
        },
        None if has_other_object(text, &[], roles) && !has_own_clause => Subject::Other,
        None if has_other_object(text, &[], roles) => {
            let opening = Vec::from_iter(
                text.split([',', ';', '—'])
                    .next()
                    .unwrap_or(text)
                    .split_whitespace(),
            );
            match subject_of(&opening).filter(|names| !has_other_object(text, names, roles)) {
                Some(names) => Subject::Roles(names),
                None => Subject::Other,
            }
        }
        None => Subject::Pronoun,
    }
}

/// Whether `text` has a role besides `subjects` that a pronoun could stand for. It could not for
/// that of "a request from the client" or "the client's request".
pub fn has_other_object(text: &str, subjects: &[&str], roles: &Axis) -> bool {
    let words = Vec::from_iter(text.split([' ', ',', '.', ';']).map(singular));
    let words = Vec::from_iter(
        words
            .iter()
            .filter(|it| !it.is_empty() && !is_listed("the a an", it)),
    );
    let last_word = |role: &str| {
        singular(
            &role
                .rsplit([' ', '-'])
                .next()
                .unwrap_or(role)
                .to_ascii_lowercase(),
        )
    };
    let is_other = |word: &str| {
        roles.vocabulary().any(|role| last_word(role) == word)
            && !subjects.iter().any(|it| last_word(it) == word)
    };
    let follows_source = |at: usize| at > 0 && is_listed("from of by", words[at - 1]);
    (0..words.len()).any(|at| is_other(words[at]) && !follows_source(at))
}

/// Whether a part of the subject may be before the last comma.
fn subject_may_start_earlier(segments: &[Vec<&str>]) -> bool {
    // "Clients, servers and proxies MUST"
    let is_list = match segments {
        [.., previous, _] => {
            previous.len() <= MAX_LISTED_SUBJECT_WORDS && !opens_clause(previous[0])
        }
        _ => false,
    };
    // "Servers and, where present, clients MUST"
    let is_interrupted = segments
        .iter()
        .any(|words| matches!(words[..], [_, .., "and" | "or"]));
    is_list || is_interrupted
}
