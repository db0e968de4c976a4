//! Proposes roles from the subjects of a specification's sentences.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::config::CONFIG_FILE;
use crate::diagnostic::Span;
use crate::model::{Axes, List};
use crate::spec::sentences::{keywords, without_code};
use crate::spec::subject::{Predicate, addressees, is_listed, singular};

/// The roles that are proposed, if the specification addresses both.
const USUAL_ROLES: [&str; 2] = ["server", "client"];
/// Somebody who acts, by the ending or the whole of the word.
static ACTOR: LazyLock<Regex> = lazy_regex!(
    r"^(?:[a-z]{2,}(?:er|or|ary|ant|ient)|host|proxy|peer|party|endpoint|gateway|application|agent|broker|node)$"
);
/// They end as an actor does, and are things, or mean every role.
const NO_ACTORS: &str = "header parameter identifier number error cursor order member character timer counter buffer \
    layer behavior other latter former implementer implementor developer";
/// Before a role, they say which of that role is meant, and do not make another.
const QUALIFIERS: &str = "a an the all both each every any either such other some no new legacy modern and or but so \
    then otherwise that if when this these same compliant conformant";

#[derive(Default)]
pub struct Roles {
    pub names: List,
    pub groups: Vec<Group>,
}

/// Another subject. Its `members` are the roles that it is taken for until the user says otherwise.
pub struct Group {
    pub name: String,
    pub members: Vec<&'static str>,
    pub sentence_count: usize,
}

impl Roles {
    pub fn of(sentences: &[String]) -> Self {
        let Some(names) = addressed_roles(sentences) else {
            return Self::default();
        };
        let mut counts = BTreeMap::<String, BTreeSet<&str>>::new();
        for sentence in sentences {
            if let Some(subject) = acting_subject(sentence) {
                counts.entry(subject).or_default().insert(sentence);
            }
        }
        let distinct = sentences.iter().collect::<BTreeSet<_>>().len();
        // In a long text, a subject that comes up once is not worth a line.
        counts.retain(|name, sentences| {
            !USUAL_ROLES.contains(&&**name) && sentences.len() > (distinct / 100).min(1)
        });
        let group = |(name, sentences): (String, BTreeSet<&str>)| {
            let own = USUAL_ROLES
                .into_iter()
                .filter(|role| name.ends_with(&format!(" {role}")));
            let members = Some(Vec::from_iter(own)).filter(|it| !it.is_empty());
            Group {
                members: members.unwrap_or(USUAL_ROLES.into()),
                sentence_count: sentences.len(),
                name,
            }
        };
        Self {
            names,
            groups: counts.into_iter().map(group).collect(),
        }
    }
}

/// The usual roles, if each is the subject of some sentence.
fn addressed_roles(sentences: &[String]) -> Option<List> {
    let roles = List::from_iter(USUAL_ROLES);
    let config_span = Span::whole_file(CONFIG_FILE);
    let axes = Axes::from_config(&List::default(), &roles, &BTreeMap::new(), &config_span).ok()?;
    let addressed: BTreeSet<&str> = sentences
        .iter()
        .filter_map(|sentence| addressees(sentence, &axes.roles))
        .flatten()
        .collect();
    (addressed.len() == roles.len()).then_some(roles)
}

/// The word before the first keyword, if that acts. A role has the noun before it too.
fn acting_subject(sentence: &str) -> Option<String> {
    let keyword = keywords(sentence).into_iter().next()?;
    let prose = without_code(sentence);
    let predicate = Predicate::of(
        &sentence[keyword.clone()],
        &prose[keyword.end..].to_lowercase(),
    );
    let mut words = prose[..keyword.start].split_whitespace().rev();
    let head = singular(&words.next()?.to_lowercase());
    if predicate != Predicate::Action || !ACTOR.is_match(&head) || is_listed(NO_ACTORS, &head) {
        return None;
    }
    // "MCP servers" and "conforming servers" are just servers.
    let is_noun = |word: &&str| {
        word.chars().all(char::is_alphabetic)
            && word.chars().skip(1).all(char::is_lowercase)
            && !word.ends_with("ing")
            && !word.ends_with("ed")
            && !is_listed(QUALIFIERS, &word.to_lowercase())
    };
    Some(match words.next().filter(is_noun) {
        Some(noun) if USUAL_ROLES.contains(&&*head) => format!("{} {head}", noun.to_lowercase()),
        _ => head,
    })
}
