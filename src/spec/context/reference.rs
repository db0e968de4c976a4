//! Tells from its wording whether a sentence leans on the text around it. A wrong yes only makes a
//! row longer, so each test errs that way.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Axis;
use crate::spec::sentences::{keywords, without_code};
use crate::spec::subject::{is_listed, singular};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need {
    Nothing,
    /// Its subject is a thing. On a page about one matter, there is no doubt which.
    HeadingsOfLongPage,
    /// Its subject is whatever its section or its list item is about.
    Headings,
    TextBefore,
}

/// "It", "Otherwise" or "If they", after any word such as "However".
static PRONOUN_OPENING: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ (?: (?: [A-Z][a-z]+ (?: \ [a-z]+ ){0,2} , | Note\ that | Note: | But | And ) \  )?
    (?i: (?: (?: if | when | once | unless | while | where | because | since ) \  )?
         (?: it | they | its | their | this | these | those | such | that\ (?: is | means ) )
       | otherwise | instead | then | else | doing\ so | if\ (?: so | not, ) | in\ (?: that | either | both )\ cases? ) \b"
);
/// The "it" of "It is RECOMMENDED that" stands for nothing.
static EMPTY_PRONOUN: LazyLock<Regex> =
    lazy_regex!(r"^[^.]{0,20}\b[Ii]t is (?:\w+ ){1,3}(?:that|to|for)\b");
/// A condition with no subject, as in "If present,".
static BARE_CONDITION: LazyLock<Regex> = lazy_regex!(
    r"^(?:If|When|Unless|Once) (?:not )?(?:[a-z]+ly )?(?:present|absent|set|empty|true|false|given|[a-z]+ed)\b"
);
static DEMONSTRATIVE: LazyLock<Regex> =
    lazy_regex!(r"(?i)\b(?:this|these|those|such an?|such|that case)\b((?: [\w-]+){0,2})");
static POINTS_BACK: LazyLock<Regex> = lazy_regex!(
    r"^(?:\(|For example|For instance|Specifically:|Therefore:|(?:Other|All other|Any other|Additional) |Meaning|That is|In other words|The only exception)\b|\b(?:in this case|in these cases|listed above|the (?:above|former|latter|aforementioned)|above[.,]|(?:do|does|doing) so)"
);
/// Too short to say what it is about, as in "If validation fails,".
static SHORT_CONDITION: LazyLock<Regex> = lazy_regex!(r"^(?:If|When|Unless)(?: [\w-]+){1,5},");
/// Wordings that go on from the sentence before, if the paragraph has one.
static FOLLOWS_ON: LazyLock<Regex> = lazy_regex!(
    r"^(?:(?:If|When|Unless)(?: [\w-]+){1,5},|Alternatively|Therefore|Thus)|[A-Z]{3} \w+ other \w+"
);
/// A pronoun soon after the keyword, as in "MUST NOT adopt it".
static OBJECT_PRONOUN: LazyLock<Regex> =
    lazy_regex!(r"^(?: NOT)?(?: \w+){1,2} (?:it\b|them\b|both[.,;]|otherwise\.)");
/// "MUST respond with 200" has to say to what, or when.
static ANSWER: LazyLock<Regex> =
    lazy_regex!(r"^(?: NOT| then)? (?:respond|reply|return|answer with)\b");
static OCCASION: LazyLock<Regex> =
    lazy_regex!(r"(?i)\b(?:if|when|whenever|unless|for|to|on|upon|after|before)\b");
static DEFINITE: LazyLock<Regex> =
    lazy_regex!(r"\b[Tt]he ([a-z][a-z-]+)(?: ([a-z][a-z-]+))?(?: ([a-z]+))?");

/// After "this", they name the text itself, or show that the word points at nothing before it.
const NOT_POINTING: &str = "specification spec document section protocol revision page memo standard rfc \
    as that which who in of reason reasons";
/// After a noun, they say which one is meant.
const QUALIFIERS: &str = "of for in that which to from defined described following same";
/// A subject with one of these for its noun could be anything.
const VAGUE_NOUNS: &str = "api function method operation call callback value field parameter option attribute \
    property header argument name label key id identifier type result response request message receiver sender \
    list set object default error format implementation change order string";
/// They need no introduction.
const ACTORS: &str = "client server user implementation endpoint peer caller application system";

/// What stands before this many words of a sentence is likely what a pronoun there means.
const WORDS_OF_AN_OPENING: usize = 12;
const WORDS_OF_A_SUBJECT: usize = 5;

pub fn opens_with_pronoun(sentence: &str) -> bool {
    PRONOUN_OPENING.is_match(sentence) && !EMPTY_PRONOUN.is_match(sentence)
}

/// Whether `sentence` promises something that it does not go on to give.
pub fn points_ahead(sentence: &str, has_list_below: bool) -> bool {
    static AHEAD: LazyLock<Regex> = lazy_regex!(r"(?:\b(?:[Tt]he following|as follows)\b[^:]*|:)$");
    static THESE: LazyLock<Regex> = lazy_regex!(r"^[^:]*\b(?:these(?: \w+){1,2}|below)\.$");
    AHEAD.is_match(sentence) || has_list_below && THESE.is_match(sentence)
}

pub fn opens_with_demonstrative(sentence: &str) -> bool {
    DEMONSTRATIVE
        .find(sentence)
        .is_some_and(|it| it.start() == 0)
}

/// Whether `sentence` says "this field" or the like, and the sentences `before` it speak of none.
pub fn points_past(sentence: &str, before: &[&str]) -> bool {
    let known = Vec::from_iter(before.iter().flat_map(|it| words(it)));
    DEMONSTRATIVE.captures_iter(sentence).any(|found| {
        let mut nouns = words(&found[1]).take(1);
        nouns.any(|noun| is_listed(VAGUE_NOUNS, &noun) && !known.contains(&noun))
    })
}

pub fn is_condition(sentence: &str) -> bool {
    static CONDITION: LazyLock<Regex> =
        lazy_regex!(r"^(?:If|When|Whenever|Unless|Once|While|For|On|Upon) ");
    CONDITION.is_match(sentence)
}

/// Whether the words that lead to `sentence` state a condition, and it has none of its own.
pub fn is_under_condition(sentence: &str, leading: &str) -> bool {
    is_condition(leading) && !is_condition(sentence)
}

pub fn is_exception(sentence: &str) -> bool {
    static EXCEPTION: LazyLock<Regex> = lazy_regex!(
        r"^(?:Except|(?:The only|The one|An|One) exception)\b|^(?:However, )?[Tt]his (?:\w+ )?(?:does not apply|only applies|applies only)"
    );
    EXCEPTION.is_match(sentence)
}

/// `previous` is the sentence before it in its paragraph.
pub fn need(sentence: &str, previous: Option<&str>, roles: &Axis) -> Need {
    let prose = without_code(sentence);
    let subject = &prose[..keywords(sentence).first().map_or(0, |it| it.start)];
    match need_by_wording(sentence) {
        _ if previous.is_some_and(|previous| takes_up_a_noun(&prose, previous, roles)) => {
            Need::TextBefore
        }
        _ if previous.is_some() && FOLLOWS_ON.is_match(sentence) => Need::TextBefore,
        _ if presumes_its_things(&prose) => Need::TextBefore,
        Need::Nothing if !is_about_an_actor(subject, roles) => Need::HeadingsOfLongPage,
        Need::Nothing
            if SHORT_CONDITION.is_match(sentence)
                || known_things(&prose, roles).next().is_some() =>
        {
            Need::HeadingsOfLongPage
        }
        need => need,
    }
}

/// What the sentence would need wherever it stood.
pub fn need_by_wording(sentence: &str) -> Need {
    let Some(keyword) = keywords(sentence).into_iter().next() else {
        return Need::Nothing;
    };
    let prose = without_code(sentence);
    let subject = &prose[..keyword.start];
    // A name such as `min_rtt` opens a whole sentence in lower case.
    let is_fragment = keyword.start == 0 || first_word(sentence).chars().all(char::is_lowercase);
    let has_only_subject_before = subject.split(' ').count() <= WORDS_OF_A_SUBJECT;
    let is_demonstrative = DEMONSTRATIVE
        .find(&prose)
        .is_some_and(|it| it.start() <= subject.len());
    let leans_back = is_fragment
        || opens_with_pronoun(&prose) && !is_demonstrative
        || BARE_CONDITION.is_match(&prose)
        || POINTS_BACK.is_match(&prose)
        || has_only_subject_before && OBJECT_PRONOUN.is_match(&prose[keyword.end..])
        || has_loose_demonstrative(&prose);
    let is_answer = has_only_subject_before
        && ANSWER.is_match(&prose[keyword.end..])
        && !OCCASION.is_match(&prose);
    if leans_back {
        Need::TextBefore
    } else if subject.ends_with(": ") || has_vague_subject(&sentence[..keyword.start]) || is_answer
    {
        Need::Headings
    } else {
        Need::Nothing
    }
}

fn is_actor(word: &str, roles: &Axis) -> bool {
    is_listed(ACTORS, word)
        || roles
            .vocabulary()
            .any(|role| words(role).any(|it| it == word))
}

/// "Servers", or "If it is late, the client".
fn is_about_an_actor(before_keyword: &str, roles: &Axis) -> bool {
    let clause = before_keyword
        .trim_end_matches([' ', ','])
        .rsplit([',', ':', ';'])
        .next();
    let words = Vec::from_iter(words(clause.unwrap_or_default()));
    let mut near_subject = words.iter().take(3).chain(words.last());
    near_subject.any(|word| is_actor(word, roles))
}

fn first_word(text: &str) -> &str {
    text.split(' ').next().unwrap_or(text)
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let all = text.split(|c: char| !c.is_alphanumeric());
    all.filter(|it| !it.is_empty())
        .map(|it| singular(&it.to_lowercase()))
}

/// "This limit", where the sentence has not spoken of a limit, and does not go on to list it.
fn has_loose_demonstrative(prose: &str) -> bool {
    DEMONSTRATIVE.captures_iter(prose).any(|found| {
        let (Some(all), Some(after)) = (found.get(0), found.get(1)) else {
            return false;
        };
        let earlier: Vec<String> = words(&prose[..all.start()]).collect();
        let nouns: Vec<String> = words(after.as_str()).collect();
        let is_vague = nouns.iter().any(|noun| is_listed(VAGUE_NOUNS, noun));
        let opens_list = prose[all.end()..]
            .trim_start_matches(char::is_alphabetic)
            .starts_with(": ");
        !is_listed(
            NOT_POINTING,
            &first_word(after.as_str().trim_start()).to_lowercase(),
        ) && !opens_list
            && !nouns
                .iter()
                .any(|noun| noun.len() > 3 && earlier.contains(noun))
            && (is_vague || earlier.len() < WORDS_OF_AN_OPENING || prose[all.start()..].len() < 40)
    })
}

/// "Any other keys", "both ways" and "when the field is set" take it as known which are meant.
fn presumes_its_things(prose: &str) -> bool {
    static UNNAMED: LazyLock<Regex> = lazy_regex!(r"\bany other \w+\.$");
    static BARE_NOUN: LazyLock<Regex> = lazy_regex!(r"^(?:If|When|Unless) the (\w+) (?:is|are) ");
    let after_both = prose.split_once(" both ").map(|(_, rest)| rest);
    UNNAMED.is_match(prose)
        || after_both.is_some_and(|rest| !rest.contains(" and "))
        || BARE_NOUN
            .captures(prose)
            .is_some_and(|found| is_listed(VAGUE_NOUNS, &singular(&found[1])))
}

/// "The chain", early in a sentence, where the `previous` one has brought a chain up.
fn takes_up_a_noun(prose: &str, previous: &str, roles: &Axis) -> bool {
    let known: Vec<String> = words(previous).collect();
    known_things(prose, roles).any(|noun| known.contains(&noun))
}

/// The nouns that the opening of a sentence gives a "the" and does not explain.
fn known_things<'a>(prose: &'a str, roles: &'a Axis) -> impl Iterator<Item = String> + 'a {
    DEFINITE.captures_iter(prose).flat_map(move |found| {
        let start = found.get(0).map_or(0, |all| all.start());
        let earlier: Vec<String> = words(&prose[..start]).collect();
        let phrase = Vec::from_iter(found.iter().skip(1).flatten().map(|it| it.as_str()));
        let mut nouns = Vec::from_iter(phrase.iter().take(2).map(|word| singular(word)));
        let is_unexplained = earlier.len() < WORDS_OF_AN_OPENING
            && !phrase.iter().any(|word| is_listed(QUALIFIERS, word))
            && !nouns.iter().any(|noun| is_actor(noun, roles));
        nouns.retain(|noun| is_unexplained && noun.len() > 2 && !earlier.contains(noun));
        nouns
    })
}

/// "The API", "Names" or "`Shutdown`", with nothing to say which.
fn has_vague_subject(before_keyword: &str) -> bool {
    static SUBJECT: LazyLock<Regex> = lazy_regex!(
        r"(?:^|, |: )(?:(?:[Tt]he|[Aa]n?|[Ee]ach) )?(`[^`]+` ?)?(?:(\w+) )?(?:(\w+) )?$"
    );
    let Some(subject) = SUBJECT.captures(before_keyword) else {
        return false;
    };
    let is_definite = subject[0].to_lowercase().contains("the ");
    let is_vague =
        |noun: regex::Match| is_listed(VAGUE_NOUNS, &singular(&noun.as_str().to_lowercase()));
    match (subject.get(1), subject.get(2), subject.get(3)) {
        (Some(_), None, _) => true,
        (_, Some(noun), None) => {
            is_vague(noun) && (is_definite || !noun.as_str().ends_with("mplementations"))
        }
        (_, _, Some(noun)) => is_definite && is_vague(noun),
        (None, None, None) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{Need, need};
    use crate::model::Axes;

    fn check(expected: Need, sentences: &[&str]) {
        let axes = Axes::new(Vec::new(), vec!["lamp".into()], Default::default()).unwrap();
        for sentence in sentences {
            let previous = "A lamp has a chain.";
            assert_eq!(
                need(sentence, Some(previous), &axes.roles),
                expected,
                "{sentence}"
            );
        }
    }

    #[test]
    fn a_pronoun_or_a_noun_from_the_sentence_before_needs_that() {
        check(
            Need::TextBefore,
            &[
                "It MUST hum.",
                "However, they MAY stop.",
                "Otherwise, a lamp MUST stop.",
                "If present, a lamp MUST obey.",
                "Lamps MUST support this method.",
                "Lamps MUST NOT adopt it.",
                "The chain MUST hold.",
                "If there is a mismatch, a lamp MUST stop.",
                "MUST NOT be used.",
                "Lamps MUST support both modes.",
                "Lamps MUST NOT accept any other keys.",
                "When the field is present in a call that arrives, a lamp MAY hum.",
            ],
        );
    }

    #[test]
    fn a_vague_subject_needs_its_headings() {
        check(
            Need::HeadingsOfLongPage,
            &[
                "Tool names MUST be short.",
                "A fan MUST spin.",
                "Lamps MUST omit the header.",
                "It is RECOMMENDED that lamps hum.",
            ],
        );
        check(
            Need::Headings,
            &[
                "The API MUST block.",
                "`Flush` MAY fail.",
                "Names MUST be short.",
                "The lamp MUST respond with 200.",
            ],
        );
    }

    #[test]
    fn a_sentence_that_stands_alone_needs_nothing() {
        check(
            Need::Nothing,
            &[
                "The lamp MUST hum.",
                "Lamps MUST follow this specification.",
                "Lamps MUST take these steps: wait; stop.",
                "A lamp with a limit MUST keep to this limit.",
                "Lamps MAY use colours such as red.",
                "Lamps MUST both hum and glow.",
            ],
        );
    }
}
