//! Whom a sentence addresses. A wrong answer makes a cell n/a, so every doubt answers "everyone".

use super::sentences::{keywords, without_code};
use crate::model::{Axis, AxisSet};

/// Words that open a clause which comes before the subject.
const OPENERS: &str = "if when whenever while unless once after before upon on in for to as because since although though however \
    therefore thus otherwise additionally also instead then similarly conversely furthermore finally specifically where until \
    during with without by at under given regardless e.g. i.e. note";
/// Words at which the head of a noun phrase is over.
const TAILS: &str = "that which who whose with without of in on for from to at using acting operating wishing not also then therefore \
    thus always still only instead";
const FILLERS: [&str; 12] = [
    "a", "an", "the", "all", "both", "each", "every", "any", "either", "such", "and", "but",
];
/// Other ways to say "and" between two subjects.
const JOINERS: [&str; 7] = [
    " as well as ",
    " along with ",
    " together with ",
    " nor ",
    " plus ",
    " & ",
    " and/or ",
];
/// "Client implementations" are clients.
const KINDS_OF: [&str; 5] = [
    "implementation",
    "application",
    "implementer",
    "implementor",
    "developer",
];

/// The names of the roles that are the subjects of the sentence's keywords, or `None` for everyone.
pub fn addressees<'a>(text: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let lower = without_code(text).to_ascii_lowercase();
    let mut named: Vec<&str> = Vec::new();
    let mut from = 0;
    for keyword in keywords(text) {
        let after = lower[keyword.end..]
            .trim_start()
            .trim_start_matches("not ")
            .trim_start_matches("also ")
            .trim_start_matches("only ");
        let is_passive = after.strip_prefix("be ").is_some_and(|rest| {
            !["able ", "prepared ", "capable ", "aware "]
                .iter()
                .any(|word| rest.starts_with(word))
        });
        if is_passive || !matches!(&text[keyword.clone()], "MUST" | "SHALL" | "SHOULD" | "MAY") {
            return None;
        }
        let spelt_out = JOINERS
            .iter()
            .fold(lower[from..keyword.start].replace('(', "( "), |text, it| {
                text.replace(it, " and ")
            });
        let before = without_remarks(&spelt_out);
        let last_word = before
            .split([' ', ','])
            .rfind(|word| !word.is_empty())
            .unwrap_or_default();
        let shares_subject =
            from > 0 && ["and", "but", "or", "then", "otherwise", ""].contains(&last_word);
        if !shares_subject {
            named.extend(subject(&before, roles)?);
            named.extend(fellows(&spelt_out, from > 0, roles));
        }
        from = keyword.end;
    }
    let in_order: Vec<&str> = roles
        .vocabulary()
        .filter(|role| named.contains(role))
        .collect();
    let covered = in_order
        .iter()
        .filter_map(|role| roles.parse(role).ok())
        .fold(AxisSet::default(), |all, set| all | set);
    (!in_order.is_empty() && (covered != roles.all() || roles.len() == 1)).then_some(in_order)
}

/// A remark such as "(or client)" is part of the subject, and stays.
fn without_remarks(text: &str) -> String {
    let outside = |piece: &str| match piece.split_once(')') {
        Some((remark, rest)) if remark.starts_with(" and ") || remark.starts_with(" or ") => {
            format!("{remark}{rest}")
        }
        split => split.map_or(piece, |(_, rest)| rest).to_owned(),
    };
    text.split('(')
        .enumerate()
        .map(|(at, piece)| {
            if at == 0 {
                piece.to_owned()
            } else {
                outside(piece)
            }
        })
        .collect()
}

/// The roles that stand by themselves near the subject, outside any condition: "The server (like the client)".
/// With `follows_keyword`, the first words finish the clause before.
fn fellows<'a>(before: &str, follows_keyword: bool, roles: &'a Axis) -> Vec<&'a str> {
    let clause = before.rsplit([';', ':', '—']).next().unwrap_or(before);
    let segments = clause
        .split(',')
        .skip(usize::from(follows_keyword && clause == before));
    let is_condition = |text: &&str| {
        text.split_whitespace()
            .next()
            .is_some_and(|word| is_in(OPENERS, word))
    };
    let phrases = segments
        .filter(|it| !is_condition(it))
        .flat_map(|segment| segment.split(['(', ')']));
    phrases
        .filter_map(|it| head(&it.split_whitespace().collect::<Vec<_>>(), roles, false))
        .flatten()
        .collect()
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

/// The roles that `before`, the words up to a keyword, has as its subject.
fn subject<'a>(before: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let clause = before.rsplit([';', ':', '—']).next()?;
    let segments: Vec<Vec<&str>> = clause
        .split(',')
        .map(|segment| segment.split_whitespace().collect::<Vec<_>>())
        .filter(|words| !words.is_empty())
        .collect();
    let last = segments.last()?;
    let last = &last[last
        .iter()
        .take_while(|word| ["and", "but", "so", "then"].contains(word))
        .count()..];
    if matches!(last, ["it" | "they"] | ["it" | "they", "also" | "then"]) {
        // "If a server receives X, it MUST": only where no other role could be "it".
        let opening = segments.first()?;
        let named = head(
            opening.get(usize::from(is_in(OPENERS, opening[0]))..)?,
            roles,
            true,
        )?;
        let mentioned = |role: &str| {
            clause
                .split([' ', ','])
                .any(|word| singular(word) == role.to_ascii_lowercase())
        };
        return roles
            .vocabulary()
            .all(|role| named.contains(&role) || !mentioned(role))
            .then_some(named);
    }
    // In "Clients, servers and proxies MUST" the subject starts before the last comma.
    let earlier_subject = segments.len() > 1
        && segments[segments.len() - 2].len() <= 2
        && !is_in(OPENERS, segments[segments.len() - 2][0]);
    // "Servers and, where present, clients MUST"
    let is_interrupted = segments
        .iter()
        .any(|words| matches!(words[..], [_, .., "and" | "or"]));
    (!earlier_subject && !is_interrupted && !is_in(OPENERS, last.first()?))
        .then(|| head(last, roles, false))
        .flatten()
}

fn singular(word: &str) -> String {
    word.strip_suffix("ies").map_or_else(
        || word.strip_suffix('s').unwrap_or(word).to_owned(),
        |stem| format!("{stem}y"),
    )
}

/// The roles that head the noun phrase which opens `words`. With `has_verb`, the phrase ends at its first role.
fn head<'a>(words: &[&str], roles: &'a Axis, has_verb: bool) -> Option<Vec<&'a str>> {
    let role_ending = |phrase: &[String]| {
        let ends = |role: &&str| {
            let wanted: Vec<String> = role
                .to_ascii_lowercase()
                .split([' ', '-'])
                .map(singular)
                .collect();
            phrase.ends_with(&wanted)
        };
        roles
            .vocabulary()
            .filter(ends)
            .max_by_key(|role| role.len())
    };
    let words: Vec<&str> = words
        .iter()
        .flat_map(|word| word.split('/').flat_map(|part| ["and", part]).skip(1))
        .collect();
    let singulars: Vec<String> = words.iter().map(|word| singular(word)).collect();
    let ends_phrase = |at: usize| {
        let follows_role = role_ending(&singulars[..at]).is_some()
            && !["and", "or"].contains(&words[at])
            && !KINDS_OF.contains(&&*singulars[at]);
        is_in(TAILS, words[at]) || follows_role && (has_verb || words[at].ends_with("ing"))
    };
    let end = (1..words.len())
        .find(|&at| ends_phrase(at))
        .unwrap_or(words.len());
    // A second subject may hide behind the first one's clause: "servers that do X and clients that do Y".
    let hides_another = |at: usize| {
        ["and", "or"].contains(&words[at])
            && (at + 2..=(at + 4).min(words.len()))
                .any(|to| role_ending(&singulars[at + 1..to]).is_some())
    };
    if !has_verb && (end..words.len()).any(hides_another) {
        return None;
    }
    let role_of = |phrase: &[String]| {
        let kept: Vec<String> = phrase
            .iter()
            .filter(|word| !FILLERS.contains(&word.as_str()) && !KINDS_OF.contains(&word.as_str()))
            .cloned()
            .collect();
        role_ending(&kept).filter(|_| kept.len() <= 4)
    };
    singulars[..end]
        .split(|word| word == "and" || word == "or")
        .skip(usize::from(matches!(words[..], ["and" | "or", _, ..])))
        .map(role_of)
        .collect()
}
