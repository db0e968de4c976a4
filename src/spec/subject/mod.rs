//! Which roles a sentence addresses.
//!
//! A role that is wrongly left out gets an n/a cell, and nobody tests it. So whenever the grammar
//! is in doubt, the answer is `None`, which means every role.

mod noun_phrase;

use std::ops::Range;

use super::sentences::{keywords, without_code};
use crate::model::{Axis, AxisSet};
use noun_phrase::{Words, is_listed, singular};

/// Words that start a clause which comes before the subject, as in "If it is late, clients MUST".
const CLAUSE_OPENERS: &str = "if when whenever while unless once after before upon on in for to as \
    because since although though however therefore thus otherwise additionally also instead then \
    similarly conversely furthermore finally specifically where until during with without by at \
    under given regardless e.g. i.e. note";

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

/// The names of the roles that are the subjects of the sentence's keywords, or `None` for everyone.
pub fn addressees<'a>(text: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let lowercase = without_code(text).to_ascii_lowercase();
    let mut subjects = Vec::new();
    let mut previous: Option<Range<usize>> = None;
    for keyword in keywords(text) {
        // REQUIRED, RECOMMENDED and OPTIONAL describe a thing, and do not say who acts.
        let is_verb = matches!(&text[keyword.clone()], "MUST" | "SHALL" | "SHOULD" | "MAY");
        if !is_verb || is_passive(&lowercase[keyword.end..]) {
            return None;
        }
        subjects.extend(match previous {
            None => first_subjects(&lowercase[..keyword.start], roles)?,
            Some(previous) => later_subjects(&lowercase[previous.end..keyword.start], roles)?,
        });
        previous = Some(keyword);
    }
    let names: Vec<&str> = roles
        .vocabulary()
        .filter(|name| subjects.contains(name))
        .collect();
    if names.is_empty() || roles.len() != 1 && name_every_role(&names, roles) {
        return None;
    }
    Some(names)
}

fn name_every_role(names: &[&str], roles: &Axis) -> bool {
    let mut named = AxisSet::default();
    for name in names {
        named |= roles.parse(name).unwrap_or_default();
    }
    named == roles.all()
}

/// In "The server MUST be notified", someone other than the subject acts.
fn is_passive(after_keyword: &str) -> bool {
    const ACTIVE_AFTER_BE: [&str; 4] = ["able ", "prepared ", "capable ", "aware "];
    let verb = after_keyword
        .trim_start()
        .trim_start_matches("not ")
        .trim_start_matches("also ")
        .trim_start_matches("only ");
    verb.strip_prefix("be ")
        .is_some_and(|rest| !ACTIVE_AFTER_BE.iter().any(|word| rest.starts_with(word)))
}

/// The subjects in the text before a sentence's first keyword.
fn first_subjects<'a>(text: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let text = with_plain_conjunctions(text);
    let mut subjects = main_subjects(&without_parentheses(&text), roles)?;
    subjects.extend(standalone_roles(last_clause(&text), roles));
    Some(subjects)
}

/// The new subjects in the text between two keywords.
fn later_subjects<'a>(text: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let text = with_plain_conjunctions(text);
    let main_text = without_parentheses(&text);
    // In "Clients MUST wait and MAY retry", the second keyword has the subject of the first.
    let last_word = main_text.split([' ', ',']).rfind(|word| !word.is_empty());
    if last_word.is_none_or(|word| is_listed("and but or then otherwise", word)) {
        return Some(Vec::new());
    }
    let mut subjects = main_subjects(&main_text, roles)?;
    // The words up to the first comma or clause break belong to the keyword before.
    let own_words = if text.contains(CLAUSE_BREAKS) {
        last_clause(&text)
    } else {
        text.split_once(',').map_or("", |(_, rest)| rest)
    };
    subjects.extend(standalone_roles(own_words, roles));
    Some(subjects)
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
        for phrase in segment.split(['(', ')']) {
            let words: Vec<&str> = phrase.split_whitespace().collect();
            standalone.extend(Words::new(&words, roles).as_subject().unwrap_or_default());
        }
    }
    standalone
}

/// The roles that are the grammatical subject of the keyword that follows `text`.
fn main_subjects<'a>(text: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let clause = last_clause(text);
    // The words between each pair of commas.
    let segments: Vec<Vec<&str>> = clause
        .split(',')
        .map(|segment| segment.split_whitespace().collect::<Vec<_>>())
        .filter(|words| !words.is_empty())
        .collect();
    let mut subject = segments.last()?.as_slice();
    while let ["and" | "but" | "so" | "then", rest @ ..] = subject {
        subject = rest;
    }
    if matches!(subject, ["it" | "they"] | ["it" | "they", "also" | "then"]) {
        return antecedent(clause, segments.first()?, roles);
    }
    if subject_may_start_earlier(&segments) || opens_clause(subject.first()?) {
        return None;
    }
    Words::new(subject, roles).as_subject()
}

/// What "it" stands for in "If a server receives X, it MUST", provided that the clause mentions no
/// other role.
fn antecedent<'a>(clause: &str, first_segment: &[&str], roles: &'a Axis) -> Option<Vec<&'a str>> {
    let words = match first_segment {
        [opener, rest @ ..] if opens_clause(opener) => rest,
        words => words,
    };
    let subjects = Words::new(words, roles).subject_of_clause()?;
    let mentions_another = roles
        .vocabulary()
        .any(|role| !subjects.contains(&role) && mentions(clause, role));
    if mentions_another {
        return None;
    }
    Some(subjects)
}

fn mentions(clause: &str, role: &str) -> bool {
    let role = role.to_ascii_lowercase();
    clause.split([' ', ',']).any(|word| singular(word) == role)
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::addressees;
    use crate::model::Axes;

    fn check(cases: &[(&str, &str)]) {
        let roles = ["client", "server", "proxy", "auth-server"].map(str::to_owned);
        let axes = Axes::new(Vec::new(), roles.to_vec(), BTreeMap::new()).unwrap();
        for (text, expected) in cases {
            let names = addressees(text, &axes.roles);
            let names = names.map_or("everyone".to_owned(), |names| names.join(" "));
            assert_eq!(names, *expected, "{text}");
        }
    }

    #[test]
    fn the_subject_is_the_head_of_its_phrase() {
        check(&[
            ("Servers MUST answer clients.", "server"),
            ("Proxies that serve a client MAY cache.", "proxy"),
            ("Client implementations SHOULD wait.", "client"),
            ("The auth server MUST sign.", "auth-server"),
            ("If the server is late, the client MUST stop.", "client"),
            ("Clients MUST be able to wait.", "client"),
            ("If a server is late, it MUST stop.", "server"),
        ]);
    }

    #[test]
    fn every_subject_is_found() {
        check(&[
            ("Servers as well as clients MUST wait.", "client server"),
            ("The server (or client) MAY stop.", "client server"),
            ("The server (like the client) MAY stop.", "client server"),
            ("A client/proxy MUST wait.", "client proxy"),
            ("Clients MUST wait and MAY retry.", "client"),
            ("Clients MUST wait; servers MAY stop.", "client server"),
        ]);
    }

    #[test]
    fn a_doubt_addresses_everyone() {
        check(&[
            ("The server MUST be notified.", "everyone"),
            ("A server is REQUIRED.", "everyone"),
            ("The server name MUST match.", "everyone"),
            ("If a server calls a client, it MUST wait.", "everyone"),
            ("Hosts, servers and proxies MUST wait.", "everyone"),
            ("Servers and, at times, clients MUST wait.", "everyone"),
            (
                "Servers that log and clients that ask MUST wait.",
                "everyone",
            ),
        ]);
    }
}
