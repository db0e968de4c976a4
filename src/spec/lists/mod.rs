//! Turns passages into requirements that can be read alone, by joining each list to its lead-in:
//! the sentence that introduces it.

mod lead_in;
mod wording;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::Passage;
use super::sentences::{self, is_normative, starts_with_keyword};
use crate::diagnostic::limits;
use lead_in::ListKind;
use wording::{Extent, continued, punctuated, run_together};

/// A normative sentence, with whatever it needs from its list or table to be read alone.
pub struct Statement<'a> {
    pub text: String,
    pub passage: &'a Passage,
    /// The sentence's own words in the text of `passage`.
    pub range: Range<usize>,
    /// Where its first words are, which may be in a lead-in.
    pub start: Place<'a>,
}

/// A passage, and an offset in its text.
pub type Place<'a> = (&'a Passage, usize);

/// In the order of the passages.
pub fn statements(passages: &[Passage]) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    read(passages, &Context::None, 0, &mut statements);
    statements
}

/// What the items of a list take from the passage above them.
enum Context<'a> {
    None,
    /// "Servers MUST", which each item finishes.
    Opening(String, Place<'a>),
    /// "If the token has expired", under which the items are sentences of their own.
    Heading(String, Place<'a>),
    /// The field that the passage describes, which is the subject of any item that has none.
    Term(String),
}

/// A passage, with those that are nested under it.
struct Node<'a> {
    passage: &'a Passage,
    nested: &'a [Passage],
}

/// The outermost of `passages`.
fn nodes(mut passages: &[Passage]) -> Vec<Node<'_>> {
    let mut nodes = Vec::new();
    while let Some((passage, later)) = passages.split_first() {
        let nested_count = later
            .iter()
            .take_while(|other| other.depth > passage.depth)
            .count();
        let (nested, rest) = later.split_at(nested_count);
        nodes.push(Node { passage, nested });
        passages = rest;
    }
    nodes
}

fn read<'a>(
    passages: &'a [Passage],
    context: &Context<'a>,
    depth: usize,
    statements: &mut Vec<Statement<'a>>,
) {
    if depth >= limits::NESTING {
        return;
    }
    for (position, node) in nodes(passages).into_iter().enumerate() {
        // The definition of a term has no marker.
        let is_definition = position == 0 && !node.passage.is_cell;
        let is_item = node.passage.marker.is_some() || is_definition;
        let context = if is_item { context } else { &Context::None };
        if let Some(inner_context) = read_sentences(&node, context, statements) {
            read(node.nested, &inner_context, depth + 1, statements);
        }
    }
}

/// Reads the node's own passage. Returns the context for the nested passages, or `None` if they
/// are not to be read separately.
fn read_sentences<'a>(
    node: &Node<'a>,
    context: &Context<'a>,
    statements: &mut Vec<Statement<'a>>,
) -> Option<Context<'a>> {
    let passage = node.passage;
    let ranges = with_descriptions(&passage.text);
    for (index, range) in ranges.iter().enumerate() {
        let context = if index == 0 { context } else { &Context::None };
        let text = in_context(&passage.text[range.clone()], passage, context);
        let mut statement = Statement {
            start: match context {
                Context::Opening(words, start) | Context::Heading(words, start)
                    if text.starts_with(words) =>
                {
                    *start
                }
                _ => (passage, range.start),
            },
            text,
            passage,
            range: range.clone(),
        };
        let is_above_list = index + 1 == ranges.len() && !node.nested.is_empty();
        if is_above_list && lead_in::introduces_list(&statement.text) {
            return read_lead_in(statement, node.nested, statements);
        }
        if is_normative(&statement.text) {
            statement.text = punctuated(&statement.text);
            statements.push(statement);
        }
    }
    let is_term = passage.marker.is_some() && ranges.len() == 1 && !passage.text.ends_with('.');
    Some(match passage.text.split_once(": ") {
        Some((term, _)) => Context::Term(term.to_owned()),
        None if is_term && !is_normative(&passage.text) => Context::Term(passage.text.clone()),
        None => Context::None,
    })
}

/// The sentences of `text`. One that only says "REQUIRED." takes in the next, which says what is.
fn with_descriptions(text: &str) -> Vec<Range<usize>> {
    static VERDICT: LazyLock<Regex> = lazy_regex!(
        r"^(?:[^:]{1,80}: |\S+ (?:- )?)?\(?(?:NOT )?(?:REQUIRED|RECOMMENDED|OPTIONAL)\)?(?:,? (?:if|when|unless|for|only) .*)?\.$"
    );
    let mut ranges = sentences::ranges(text);
    if ranges.len() > 1 && VERDICT.is_match(&text[ranges[0].clone()]) {
        ranges[0].end = ranges.remove(1).end;
    }
    ranges
}

/// Reads the sentence that introduces `list`. The result is that of `read_sentences`.
fn read_lead_in<'a>(
    sentence: Statement<'a>,
    list: &[Passage],
    statements: &mut Vec<Statement<'a>>,
) -> Option<Context<'a>> {
    let lead_in = sentence.text.trim_end_matches([':', '.', ' ']).to_owned();
    let start = sentence.start;
    let items: Vec<&str> = nodes(list)
        .iter()
        .filter(|node| node.passage.marker.is_some())
        .map(|node| node.passage.text.as_str())
        .collect();
    let inner_context = match lead_in::classify(&lead_in, &items) {
        ListKind::UnderHeading => return Some(Context::Heading(lead_in, start)),
        ListKind::Endings => return Some(Context::Opening(lead_in, start)),
        ListKind::Details => Some(Context::None),
        ListKind::Inseparable => items.is_empty().then_some(Context::None),
    };
    let extent = if inner_context.is_some() {
        Extent::Outline
    } else {
        Extent::Whole
    };
    let text = match run_together(list, extent) {
        details if details.is_empty() => punctuated(&sentence.text),
        details => format!("{lead_in}: {}", punctuated(&details)),
    };
    statements.push(Statement { text, ..sentence });
    inner_context
}

/// `sentence` with the words that it needs from the list's lead-in or from its table row.
fn in_context(sentence: &str, passage: &Passage, context: &Context) -> String {
    let is_verdict = ["REQUIRED", "RECOMMENDED", "OPTIONAL"]
        .iter()
        .any(|it| sentence.starts_with(it));
    match context {
        Context::Heading(term, _) | Context::Term(term) if is_verdict => {
            format!("{term}: {sentence}")
        }
        Context::Opening(opening, _) => continued(opening, sentence),
        Context::Heading(heading, _)
            if starts_with_keyword(sentence) && lead_in::is_subject(heading) =>
        {
            format!("{heading} {sentence}")
        }
        Context::Heading(heading, _)
            if starts_with_keyword(sentence) || lead_in::qualifies_items(heading) =>
        {
            format!("{heading}: {sentence}")
        }
        Context::Term(term) if starts_with_keyword(sentence) => format!("{term} {sentence}"),
        _ => match passage.row_label.as_deref() {
            None | Some("") => sentence.to_owned(),
            Some(label) => format!("{label}: {sentence}"),
        },
    }
}

#[cfg(test)]
mod tests {
    use crate::files::Source;
    use crate::spec::markdown_passages;

    fn statements(markdown: &str) -> Vec<String> {
        super::statements(&markdown_passages(&Source::new("page.md", markdown)))
            .into_iter()
            .map(|statement| statement.text)
            .collect()
    }

    #[test]
    fn each_item_finishes_an_unfinished_lead_in() {
        assert_eq!(
            statements("Servers MUST:\n- Validate input, and\n- OAuth-protect it. It MAY log.\n"),
            [
                "Servers MUST validate input.",
                "Servers MUST OAuth-protect it.",
                "It MAY log.",
            ]
        );
    }

    #[test]
    fn a_choice_or_a_sequence_is_one_requirement() {
        assert_eq!(
            statements("Clients MUST:\n- retry, or\n- stop\n"),
            ["Clients MUST: retry, or stop."]
        );
        assert_eq!(
            statements("Clients MUST follow these steps:\n1. Wait\n2. It MAY retry\n"),
            ["Clients MUST follow these steps: (1) Wait; (2) It MAY retry."]
        );
    }

    #[test]
    fn a_detail_with_its_own_keyword_is_also_a_requirement() {
        assert_eq!(
            statements("Ids MUST obey these rules:\n- They are short\n- They MAY repeat\n"),
            [
                "Ids MUST obey these rules: They are short; They MAY repeat.",
                "They MAY repeat.",
            ]
        );
    }

    #[test]
    fn items_take_a_condition_or_a_subject_from_above() {
        for (markdown, expected) in [
            (
                "If it is late:\n- It MUST stop.",
                "If it is late: It MUST stop.",
            ),
            (
                "Servers that log:\n- MUST flush.",
                "Servers that log MUST flush.",
            ),
            (
                "Rules for ids:\n- MUST be short.",
                "Rules for ids: MUST be short.",
            ),
            ("- `id`: a name\n  - MUST be short", "`id` MUST be short."),
            ("Some more rules:\n- It MUST stop.", "It MUST stop."),
        ] {
            assert_eq!(statements(markdown), [expected]);
        }
    }

    #[test]
    fn a_table_cell_takes_the_label_of_its_row() {
        assert_eq!(
            statements("| Case | Rule |\n|---|---|\n| Late | It MUST stop |\n"),
            ["Late: It MUST stop."]
        );
    }
}
