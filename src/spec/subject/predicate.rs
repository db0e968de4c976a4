//! What follows a keyword, and what that says of who has to act.

use std::sync::LazyLock;

use regex::Regex;

use super::noun_phrase::{Words, is_listed};
use crate::model::Axis;

#[derive(Clone, Copy, PartialEq)]
pub enum Predicate {
    /// "MUST retry".
    Action,
    /// "MUST contain a name", "MUST be short". Things are the subjects of these too.
    State,
    /// "MUST be batched", which is done by whoever makes the subject.
    Making,
    /// "MUST be notified", in which someone other than the subject acts.
    Passive,
    /// "is REQUIRED", which describes a thing.
    Verdict,
}

const VERBS_OF_STATE: &str = "contain include have match consist conform comply follow begin start end equal \
    reference refer carry identify appear correspond comprise use relate vary change";
const PARTICIPLES_OF_MAKING: &str = "sent batched included encoded generated omitted formatted";
const IRREGULAR_PARTICIPLES: &str = "sent set made kept held put built done read shown known told left lost run \
    bound found thrown drawn split cut shut";
/// They look like participles, and leave the subject to act.
const ACTIVE_AFTER_BE: &str = "prepared open";

impl Predicate {
    /// `after` is in lower case.
    pub fn of(keyword: &str, after: &str) -> Self {
        if !matches!(keyword, "MUST" | "SHALL" | "SHOULD" | "MAY") {
            return Self::Verdict;
        }
        let is_adverb = |word: &&str| {
            is_listed("not also always never then still either", word)
                || word.ends_with("ly") && !is_listed("apply comply rely reply supply", word)
        };
        let words = after.split([' ', ',', '.']).filter(|it| !it.is_empty());
        let mut words = words.filter(|it| !is_adverb(it));
        // Someone else has to make these so.
        if after.starts_with(" not be able ") || after.starts_with(" receive ") {
            return Self::Passive;
        }
        match (words.next(), words.next()) {
            (Some("be"), Some(word)) if is_listed(PARTICIPLES_OF_MAKING, word) => Self::Making,
            (Some("be"), Some(word)) if is_participle(word) => Self::Passive,
            (Some("be"), Some("able" | "capable" | "aware" | "prepared")) => Self::Action,
            // "Be rate limited".
            (Some("be"), Some(word))
                if !is_listed("a an the", word)
                    && words.next().is_some_and(|it| it.ends_with("ed")) =>
            {
                Self::Passive
            }
            (Some(verb), _) if verb == "be" || is_listed(VERBS_OF_STATE, verb) => Self::State,
            _ => Self::Action,
        }
    }
}

fn is_participle(word: &str) -> bool {
    let last_part = word.rsplit('-').next().unwrap_or(word);
    let is_regular = last_part.ends_with("ed") || last_part.ends_with("en");
    is_regular && !is_listed(ACTIVE_AFTER_BE, word) || is_listed(IRREGULAR_PARTICIPLES, last_part)
}

/// The role in "MUST be logged by the server", which has to follow the verb closely. In "MUST be
/// followed by a frame that is sent by the server", it is another verb's.
pub fn agent<'a>(after_keyword: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static AGENT: LazyLock<Regex> = lazy_regex!(
        r"^(?: (?:not|also|only|always|\w+ly))* be(?: \w+ly)? [\w-]+(?: (?:and|or) \w+)?(?: \w+ly| only)? by ([^,.;:()]*)"
    );
    let phrase = AGENT.captures(after_keyword)?.get(1)?.as_str();
    let words = Vec::from_iter(phrase.split(' ').take_while(|word| *word != "by"));
    Words::new(&words, roles).as_agent()
}
