//! Tells a rule from its opposite, which may well have the same words.

use std::collections::BTreeSet;

use super::sentences::without_code;
use super::subject::{is_listed, singular};
use crate::model::Level;

const NEGATIONS: &str = "no not never neither nor none cannot without unless";
const NEGATING_PREFIXES: [&str; 6] = ["un", "in", "im", "dis", "non", "de"];
/// The words of each side say the opposite of those of the other. They are the starts of words.
const OPPOSITES: [(&str, &str); 13] = [
    (
        "accept allow permit honor honour process",
        "reject refus deny deni forbid ignor discard drop prohibit",
    ),
    (
        "includ keep retain preserv add",
        "omit exclud remov delet strip",
    ),
    ("enabl", "disabl"),
    ("present", "absent missing"),
    ("true", "false"),
    ("valid fresh", "expir stale"),
    ("before", "after"),
    ("least minimum more greater", "most maximum less fewer"),
    ("start open continu", "stop close abort"),
    ("succe", "fail"),
    ("increas", "decreas"),
    ("send", "receiv"),
    ("same", "different"),
];

/// A wrong yes costs an id that was worth keeping. A wrong no lets a test pass for its opposite.
pub fn are_opposite(old: &str, new: &str) -> bool {
    let (old_words, new_words) = (words(old), words(new));
    let lost = Vec::from_iter(old_words.difference(&new_words));
    let gained = Vec::from_iter(new_words.difference(&old_words));
    let is_only_negated =
        lost.len() + gained.len() <= 3 && negation_count(old) != negation_count(new);
    let (old_orders, new_orders) = (orders(old), orders(new));
    let is_reversed = |(is_ban, verb): &(bool, String)| {
        new_orders.contains(&(!is_ban, verb.clone()))
            && !new_orders.contains(&(*is_ban, verb.clone()))
    };
    old_orders.first().map(|it| it.0) != new_orders.first().map(|it| it.0)
        || old_orders.iter().any(is_reversed)
        || is_only_negated
        || lost
            .iter()
            .any(|a| gained.iter().any(|b| negates(a, b) || negates(b, a)))
}

/// Whether one text orders what the other bans, with keywords in any letter case. Unlike
/// `are_opposite`, it allows for one being only a part of the other.
pub fn contradict(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|text| orders(&text.to_ascii_uppercase()));
    // "It shall log errors, and shall not log keys" agrees with either half of itself.
    let is_reversed_in = |(is_ban, verb): &(bool, String), others: &[(bool, String)]| {
        let has = |wanted: bool, is_verb: fn(&str, &str) -> bool| {
            let mut others = others.iter();
            others.any(|(is_ban, other)| *is_ban == wanted && is_verb(verb, other))
        };
        let is_antonym = |a: &str, b: &str| negates(a, b) || negates(b, a);
        !has(*is_ban, are_forms_of_a_verb)
            && (has(!is_ban, are_forms_of_a_verb) || has(*is_ban, is_antonym))
    };
    a.iter().any(|order| is_reversed_in(order, &b))
        && b.iter().any(|order| is_reversed_in(order, &a))
}

/// As "lock" and "locked" are.
fn are_forms_of_a_verb(a: &str, b: &str) -> bool {
    let is_participle =
        |long: &str, short: &str| matches!(long.strip_prefix(short), Some("d" | "ed"));
    !a.is_empty() && (a == b || is_participle(a, b) || is_participle(b, a))
}

fn all_words(text: &str) -> impl Iterator<Item = String> {
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '-');
    parts
        .filter(|it| !it.is_empty())
        .map(|it| singular(&it.to_lowercase()))
}

fn words(text: &str) -> BTreeSet<String> {
    all_words(text).collect()
}

fn negation_count(text: &str) -> usize {
    let is_negation = |word: &String| is_listed(NEGATIONS, word) || word == "unles";
    all_words(text).filter(is_negation).count()
}

/// For each keyword, whether it bans something, and the word after it.
fn orders(text: &str) -> Vec<(bool, String)> {
    let prose = without_code(text);
    let order = |(range, level): (std::ops::Range<usize>, Level)| {
        let mut after = all_words(&prose[range.end..]).peekable();
        let is_negated = after
            .next_if(|word| matches!(&**word, "not" | "never"))
            .is_some();
        let is_ban = is_negated || matches!(level, Level::MustNot | Level::ShouldNot);
        let verb = after.find(|word| word != "be").unwrap_or_default();
        (is_ban, verb)
    };
    Level::keywords(&prose).map(order).collect()
}

fn negates(a: &str, b: &str) -> bool {
    let has_prefix = |prefix: &&str| {
        a.strip_prefix(prefix)
            .is_some_and(|rest| rest.trim_start_matches('-') == b)
    };
    let is_among = |starts: &str, word: &str| {
        starts
            .split(' ')
            .any(|it| word.starts_with(it) && word.len() <= it.len() + 3)
    };
    b.len() > 3 && NEGATING_PREFIXES.iter().any(has_prefix)
        || OPPOSITES
            .iter()
            .any(|(one, other)| is_among(one, a) && is_among(other, b))
}

#[cfg(test)]
mod tests {
    use super::are_opposite;

    #[test]
    fn a_ban_a_negation_or_an_antonym_makes_the_opposite() {
        for (old, new) in [
            ("It MAY send a query.", "It MUST NOT send a query."),
            ("It MUST send a query.", "It MUST never send a query."),
            (
                "It MUST log and MUST NOT stop.",
                "It MUST stop and MUST NOT log.",
            ),
            (
                "If it is signed, it MUST stop.",
                "If it is not signed, it MUST stop.",
            ),
            (
                "It MUST accept a late frame.",
                "It MUST reject a late frame.",
            ),
            (
                "It MUST log a valid frame.",
                "It MUST log an invalid frame.",
            ),
        ] {
            assert!(are_opposite(old, new) && are_opposite(new, old), "{new}");
        }
    }

    #[test]
    fn another_level_or_number_is_the_same_sense() {
        for (old, new) in [
            ("It SHOULD wait 30 seconds.", "It MUST wait 90 seconds."),
            ("It SHOULD NOT hum.", "It MUST NOT hum at night."),
            (
                "It MUST log each frame.",
                "It MUST log each frame, and MUST NOT change what it logs.",
            ),
        ] {
            assert!(!are_opposite(old, new), "{new}");
        }
    }
}
