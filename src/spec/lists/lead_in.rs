//! Works out from the wording of a lead-in how the list below relates to it.

use std::sync::LazyLock;

use regex::Regex;

use crate::spec::sentences::{ends_at_keyword, is_normative, keywords, split};

/// The list is a choice, a sequence or a set of examples: "MUST use one of", "MUST take these steps".
static INSEPARABLE: LazyLock<Regex> = lazy_regex!(
    r"(?i)\b((one|any|either|each) of|either|order|steps|sequence|such as|for example|examples?|one or more)\b|e\.g\.,?:$"
);

/// The lead-in is a whole sentence that refers to the list: "MUST obey the following rules".
static REFERS_TO_LIST: LazyLock<Regex> =
    lazy_regex!(r"(?i)\b(following|follows|these|below|this)\b");

/// The lead-in ends in a word that needs more after it: "MUST ensure that", "SHOULD include".
static UNFINISHED: LazyLock<Regex> = lazy_regex!(
    r"(?i)\b(that|as|like|to|by|for|if|when|with|include|contain|implement|support|validate|verify|ensure|provide|use|consider|check|handle|be|also|always|not)$"
);

/// The text starts with a condition: "If the token has expired".
static CONDITION: LazyLock<Regex> =
    lazy_regex!(r"^(If|When|Whenever|For|Upon|On|After|Before|While|Unless|In|To|Once|During)\b");

/// A heading that starts with code is a label up to this length, as in "`id` (optional string)".
const MAX_LABEL_WORDS: usize = 3;

pub enum ListKind {
    /// The lead-in has no keyword, so any requirements are in the items.
    UnderHeading,
    /// Each item finishes the lead-in, and makes a requirement with it.
    Endings,
    /// The lead-in and the list are one requirement. An item with its own keyword is another.
    Details,
    /// The lead-in and the list are one requirement, and an item means nothing alone.
    Inseparable,
}

/// Whether the last `sentence` before a list is its lead-in.
pub fn introduces_list(sentence: &str) -> bool {
    sentence.ends_with(':')
        || ends_at_keyword(sentence)
        || sentence.contains("the following") && is_normative(sentence)
}

/// `lead_in` is given without its final colon.
pub fn classify(lead_in: &str, items: &[&str]) -> ListKind {
    let Some(keyword) = keywords(lead_in).pop() else {
        return ListKind::UnderHeading;
    };
    if is_choice(items) || INSEPARABLE.is_match(&lead_in[keyword.end..]) {
        ListKind::Inseparable
    } else if is_finished_by_each_item(lead_in, &lead_in[keyword.end..], items) {
        ListKind::Endings
    } else {
        ListKind::Details
    }
}

fn is_finished_by_each_item(lead_in: &str, after_keyword: &str, items: &[&str]) -> bool {
    let is_unfinished = after_keyword.trim().is_empty()
        || UNFINISHED.is_match(lead_in) && !REFERS_TO_LIST.is_match(after_keyword);
    let is_ordered = lead_in.contains("in this order") || lead_in.contains("in order,");
    // Of several conditions, none may be enough alone.
    let lists_conditions = lead_in.ends_with(" if") || lead_in.ends_with(" when");
    let has_fragment = items.iter().any(|item| !starts_with_requirement(item));
    is_unfinished && has_fragment && !is_ordered && !lists_conditions
}

fn starts_with_requirement(item: &str) -> bool {
    split(item).first().is_some_and(|first| is_normative(first))
}

fn is_choice(items: &[&str]) -> bool {
    items.iter().any(|item| is_alternative(item))
}

fn is_alternative(item: &str) -> bool {
    let lowercase = item.to_lowercase();
    item.starts_with("Or ") || lowercase.trim_end_matches([',', ' ']).ends_with(" or")
}

/// Whether `text` is incomplete without what follows its colon.
pub fn needs_continuation(text: &str) -> bool {
    REFERS_TO_LIST.is_match(text) || UNFINISHED.is_match(text)
}

/// True for "Servers that do X", and false for "If X" and "Constraints on X".
pub fn is_subject(heading: &str) -> bool {
    let last_clause = heading.rsplit(", ").next().unwrap_or(heading);
    let second_word = last_clause.split(' ').nth(1);
    !CONDITION.is_match(last_clause) && !matches!(second_word, Some("on" | "for" | "of"))
}

/// Whether the items hold only under `heading`, because it is a condition or names their topic.
pub fn qualifies_items(heading: &str) -> bool {
    let is_condition = CONDITION.is_match(heading) && !REFERS_TO_LIST.is_match(heading);
    let word_count = heading.split(' ').count();
    let is_label = word_count == 1 || heading.starts_with('`') && word_count <= MAX_LABEL_WORDS;
    is_condition || is_label
}
