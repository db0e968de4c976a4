//! Passages to requirements that can be read alone: a list is joined to the sentence that leads into it.

use std::sync::LazyLock;

use regex::Regex;

use super::Passage;
use super::sentences::{is_normative, keywords, split};
use crate::diagnostic::limits;

/// A requirement's passage, its text, and its first words as they stand in that passage.
type Found<'a> = (&'a Passage, String, String);

/// The list is a choice, a sequence or a set of examples, so its items mean nothing apart.
static INSEPARABLE: LazyLock<Regex> = lazy_regex!(
    r"(?i)\b((one|any|either|each) of|either|order|steps|sequence|such as|for example|examples?|one or more)\b|e\.g\.,?:$"
);
/// The lead-in is a whole sentence, which points at the list.
static POINTS: LazyLock<Regex> = lazy_regex!(r"(?i)\b(following|follows|these|below|this)\b");
/// The lead-in stops short, and each item finishes it.
static UNFINISHED: LazyLock<Regex> = lazy_regex!(
    r"(?i)\b(that|to|by|for|if|when|with|include|contain|implement|support|validate|verify|ensure|provide|use|consider|check|handle|be|also|always|not)$"
);
static CONDITION: LazyLock<Regex> =
    lazy_regex!(r"^(If|When|Whenever|For|Upon|On|After|Before|While|Unless|In|To|Once|During)\b");

pub fn requirements(passages: &[Passage]) -> Vec<Found<'_>> {
    let mut found = Vec::new();
    read(passages, &Lead::None, 0, &mut found);
    found
}

/// What the items of a list take from the sentence above it.
enum Lead {
    None,
    /// "Servers MUST", which each item finishes.
    Opening(String),
    /// "If the token has expired:", under which the items are sentences of their own.
    Heading(String),
    /// The field that an item describes, which is the subject of any item below that has none.
    Term(String),
}

/// Each passage with those that are nested under it.
fn trees(mut rest: &[Passage]) -> impl Iterator<Item = (&Passage, &[Passage])> {
    std::iter::from_fn(move || {
        let (head, later) = rest.split_first()?;
        let nested;
        (nested, rest) = later.split_at(
            later
                .iter()
                .take_while(|passage| passage.depth > head.depth)
                .count(),
        );
        Some((head, nested))
    })
}

fn read<'a>(passages: &'a [Passage], lead: &Lead, depth: usize, found: &mut Vec<Found<'a>>) {
    for (passage, nested) in trees(passages).filter(|_| depth < limits::NESTING) {
        let sentences = split(&passage.text);
        let mut below = Some(
            passage
                .text
                .split_once(": ")
                .map_or(Lead::None, |(term, _)| Lead::Term(term.to_owned())),
        );
        for (position, sentence) in sentences.iter().enumerate() {
            let text = in_context(
                sentence,
                passage,
                if position == 0 && passage.marker.is_some() {
                    lead
                } else {
                    &Lead::None
                },
            );
            let mut push = |text: String| {
                found.push((
                    passage,
                    text,
                    sentence.split(' ').take(3).collect::<Vec<_>>().join(" "),
                ))
            };
            let stops_at_keyword = keywords(&text)
                .last()
                .is_some_and(|last| matches!(text[last.end..].trim(), "" | "NOT"));
            let leads = position + 1 == sentences.len()
                && !nested.is_empty()
                && (text.ends_with(':')
                    || stops_at_keyword
                    || text.contains("the following") && is_normative(&text));
            if !leads {
                is_normative(&text).then(|| push(finished(&text)));
                continue;
            }
            let stem = text.trim_end_matches([':', '.', ' ']);
            let items: Vec<&Passage> = trees(nested)
                .map(|(item, _)| item)
                .filter(|item| item.marker.is_some())
                .collect();
            below = match keywords(stem).last() {
                None => Some(Lead::Heading(stem.to_owned())),
                Some(last) if is_finished_by_each(stem, &stem[last.end..], &items) => {
                    Some(Lead::Opening(stem.to_owned()))
                }
                Some(last) => {
                    push(format!("{stem}: {}", finished(&run_together(nested))));
                    // Rules that have their own keywords are also requirements of their own.
                    (!INSEPARABLE.is_match(&stem[last.start..]) && !is_choice(&items))
                        .then_some(Lead::None)
                }
            };
        }
        below.inspect(|lead| read(nested, lead, depth + 1, found));
    }
}

fn is_finished_by_each(stem: &str, after_keyword: &str, items: &[&Passage]) -> bool {
    let is_sentence = |item: &&Passage| {
        split(&item.text)
            .first()
            .is_some_and(|first| is_normative(first))
    };
    let stops_short = after_keyword.trim().is_empty()
        || UNFINISHED.is_match(stem) && !POINTS.is_match(after_keyword);
    let is_inseparable = INSEPARABLE.is_match(after_keyword)
        || stem.contains("in this order")
        || stem.contains("in order,")
        || is_choice(items);
    // Of several conditions, none is enough alone.
    let is_condition = stem.ends_with(" if") || stem.ends_with(" when");
    stops_short
        && !is_inseparable
        && !is_condition
        && !items.is_empty()
        && !items.iter().all(is_sentence)
}

fn is_choice(items: &[&Passage]) -> bool {
    items.iter().any(|item| {
        item.text
            .to_lowercase()
            .trim_end_matches([',', ' '])
            .ends_with(" or")
            || item.text.starts_with("Or ")
    })
}

fn in_context(sentence: &str, passage: &Passage, lead: &Lead) -> String {
    let opens_with_keyword = || {
        keywords(sentence)
            .first()
            .is_some_and(|first| first.start == 0)
    };
    match (lead, &passage.condition) {
        (Lead::Opening(opening), _) => format!("{opening} {}", continued(sentence)),
        (Lead::Heading(subject), _) if opens_with_keyword() && is_subject(subject) => {
            format!("{subject} {sentence}")
        }
        (Lead::Heading(heading), _)
            if CONDITION.is_match(heading) && !POINTS.is_match(heading)
                || opens_with_keyword()
                || is_label(heading) =>
        {
            format!("{heading}: {sentence}")
        }
        (Lead::Term(term), _) if opens_with_keyword() => format!("{term} {sentence}"),
        (_, Some(condition)) if !condition.is_empty() => format!("{condition}: {sentence}"),
        _ => sentence.to_owned(),
    }
}

/// "Servers that do X", and not "If X" or "Constraints on X".
fn is_subject(heading: &str) -> bool {
    let clause = heading.rsplit(", ").next().unwrap_or(heading);
    !CONDITION.is_match(clause) && !matches!(clause.split(' ').nth(1), Some("on" | "for" | "of"))
}

/// A term or a field's name, which the items below it speak of.
fn is_label(heading: &str) -> bool {
    heading.starts_with('`') && heading.split(' ').count() <= 3 || !heading.contains(' ')
}

/// An item as the rest of a sentence. Names such as `OAuth` and `URIs` keep their capitals.
fn continued(item: &str) -> String {
    let word = item.split([' ', '-']).next().unwrap_or(item);
    let mut chars = item.chars();
    match word.chars().skip(1).all(|c| !c.is_uppercase()) {
        true => chars
            .next()
            .into_iter()
            .flat_map(char::to_lowercase)
            .chain(chars)
            .collect(),
        false => item.to_owned(),
    }
}

fn run_together(nested: &[Passage]) -> String {
    let mut text = String::new();
    // Of a table, the first column stands for the whole.
    for passage in nested
        .iter()
        .filter(|passage| passage.condition.is_none() || is_normative(&passage.text))
    {
        let joins = text.is_empty()
            || text.ends_with(['.', ':', ';', ','])
            || text.ends_with(" or")
            || text.ends_with(" and");
        let number = passage
            .marker
            .as_deref()
            .filter(|marker| marker.starts_with(|c: char| c.is_ascii_digit()));
        text += if joins { " " } else { "; " };
        text.extend(number.map(|number| format!("({}) ", number.trim_end_matches(['.', ')']))));
        text += &passage.text;
    }
    text.trim_start().to_owned()
}

/// With a full stop, unless it points on to something that is not text, such as an example.
fn finished(text: &str) -> String {
    let stem = text
        .strip_suffix(", and")
        .or(text.strip_suffix("; and"))
        .unwrap_or(text)
        .trim_end_matches([',', ';', ' ']);
    match stem.strip_suffix(':') {
        Some(lead) if !POINTS.is_match(lead) && !UNFINISHED.is_match(lead) => format!("{lead}."),
        None if !stem
            .trim_end_matches([')', '"', '”'])
            .ends_with(['.', '?', '!']) =>
        {
            format!("{stem}.")
        }
        _ => stem.to_owned(),
    }
}
