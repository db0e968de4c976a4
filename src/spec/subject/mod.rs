//! Which roles a sentence addresses.
//!
//! A role that is wrongly left out gets an n/a cell, and nobody tests it. So whenever the grammar
//! is in doubt, the answer is `None`, which means every role.

mod clause;
mod maker;
mod noun_phrase;
mod predicate;

use std::sync::LazyLock;

use regex::Regex;

use super::context;
use super::sentences::{self, keywords, without_code};
use crate::model::{Axis, AxisSet};
use clause::Subject;
use noun_phrase::Words;
pub use noun_phrase::{is_listed, singular};
pub use predicate::Predicate;

/// A second subject with no keyword of its own: "and clients too", "as must clients".
static ADDS_A_SUBJECT: LazyLock<Regex> = lazy_regex!(
    r"(?x) (?: ,\ and | ; ) (?: \ \w+ ){1,3} \ (?: too | as\ well | likewise ) \.?$
         | \b (?: as | so | nor ) \ (?: must | shall | should | may | do | does ) (?: \ \w+ ){1,3} \.?$
         | ,\ and\ (?: the\ )? (?: \w+\ ){1,2} (?: an? | the ) (?: \ \w+ ){1,2} \.?$
         | \b (?: vice\ versa | same\ (?: goes | applies | holds ) ) \b"
);

/// The names of the roles that have to act on the keywords of a row's `text`, or `None` for everyone.
pub fn addressees<'a>(text: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let (sentence, context) = context::split(text);
    let lowercase = without_code(sentence).to_ascii_lowercase();
    if ADDS_A_SUBJECT.is_match(&lowercase) {
        return None;
    }
    let mut actors: Vec<&str> = Vec::new();
    // The subject of the keyword before, or else of the sentence before.
    let mut topic = context.and_then(|it| subject_of_context(it, roles));
    let mut start = 0;
    for keyword in keywords(sentence) {
        let (before, after) = (&lowercase[start..keyword.start], &lowercase[keyword.end..]);
        let predicate = Predicate::of(&sentence[keyword.clone()], after);
        let subject = match clause::subject(before, start == 0, roles) {
            Subject::Roles(names) => Some(names),
            Subject::Shared => topic.clone(),
            // In "It MUST contain a name", the pronoun is a thing.
            Subject::Pronoun => topic.clone().filter(|_| predicate == Predicate::Action),
            Subject::Other => None,
        };
        let maker = || maker::find(before, context, roles);
        // In "Clients MUST check it: the name MUST match", the second rule spells out the first.
        let spells_out = match start {
            0 => before.starts_with("specifically"),
            _ => before.contains(": the "),
        };
        let spelled_out = || topic.clone().filter(|_| spells_out);
        let of_keyword = match predicate {
            Predicate::Passive => predicate::agent(after, roles).or_else(spelled_out),
            Predicate::Making => predicate::agent(after, roles)
                .or_else(|| maker::sender(after, roles))
                .or_else(maker),
            Predicate::Verdict => None,
            Predicate::State => subject.clone().or_else(maker).or_else(spelled_out),
            Predicate::Action => subject.clone(),
        };
        let of_keyword = of_keyword.or_else(|| label(&lowercase, subject.is_some(), roles))?;
        actors.extend(&of_keyword);
        // A thing's maker sees to all that is said of it: "This list MAY be empty and MAY change".
        topic = subject.or((predicate == Predicate::State).then_some(of_keyword));
        start = keyword.end;
    }
    let names = Vec::from_iter(roles.vocabulary().filter(|name| actors.contains(name)));
    (!names.is_empty() && !are_all_roles(&names, roles)).then_some(names)
}

/// A group keeps its name even if it has every role, so that the config can still narrow it.
fn are_all_roles(names: &[&str], roles: &Axis) -> bool {
    let positions = names.iter().map(|name| roles.position(name));
    roles.len() > 1 && positions.collect::<Option<AxisSet>>() == Some(roles.all())
}

/// "For clients:" says whose the rule is, where that has no role for its subject.
fn label<'a>(sentence: &str, has_subject: bool, roles: &'a Axis) -> Option<Vec<&'a str>> {
    let (label, _) = sentence.strip_prefix("for ")?.split_once(": ")?;
    let words = Vec::from_iter(label.split(' '));
    Words::new(&words, roles)
        .as_plain_subject()
        .filter(|_| !has_subject)
}

/// That of the last sentence of a `context`, or of the one before if that has a pronoun.
fn subject_of_context<'a>(context: &str, roles: &'a Axis) -> Option<Vec<&'a str>> {
    static MODAL: LazyLock<Regex> = lazy_regex!(r"\b(?:must|shall|should|may|can)\b");
    let text = without_code(context::nearest(context));
    for sentence in sentences::split(&text).into_iter().rev() {
        let sentence = sentence.to_ascii_lowercase();
        match clause::subject(&sentence[..MODAL.find(&sentence)?.start()], true, roles) {
            // After "The server MUST tell the client", "it" could be either.
            Subject::Roles(names) => {
                return (!clause::has_other_object(&sentence, &names, roles)).then_some(names);
            }
            Subject::Pronoun => {}
            Subject::Shared | Subject::Other => return None,
        }
    }
    None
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

    // req:covers extract-pronouns
    #[test]
    fn a_pronoun_an_agent_and_a_label_are_followed() {
        check(&[
            ("The server MUST wait; that is, it MUST NOT stop.", "server"),
            ("The server MAY sleep, after which it MUST wake.", "server"),
            (
                "Clients MUST try; otherwise, they MUST use a key.",
                "client",
            ),
            (
                "If a server gets a call from a client, it MUST wait.",
                "server",
            ),
            ("It MAY retry. (Context: A client must wait.)", "client"),
            ("A fault MUST be logged by the server as such.", "server"),
            (
                "A list returned by the server MUST include a name.",
                "server",
            ),
            (
                "This list MAY be empty. (Context: Servers must return a list.)",
                "server",
            ),
            ("For proxies: MUST check the name.", "proxy"),
            ("Servers, acting as gates, MUST wait.", "server"),
            ("The entry is stale and the client SHOULD ask.", "client"),
            ("Servers SHOULD be consistent.", "server"),
        ]);
    }

    #[test]
    fn a_rule_about_a_thing_is_for_its_maker() {
        check(&[
            ("All client messages MUST be sent by post.", "client"),
            (
                "If the server opens a stream: The stream MUST have a name.",
                "server",
            ),
            (
                "These calls MAY be batched. (Context: A proxy may send calls.)",
                "proxy",
            ),
            ("Clients MUST check it: the name MUST match.", "client"),
            (
                "Specifically: Keys MUST NOT be logged. (Context: Servers must guard keys.)",
                "server",
            ),
            (
                "This SHOULD be the newest. (Context: In a hello, the client must send a version.)",
                "client",
            ),
            (
                "The response status MUST be 400. (Context: If it is late, servers must reject it.)",
                "server",
            ),
            (
                "A key MUST be included in each call from client to server.",
                "client",
            ),
        ]);
    }

    #[test]
    fn a_doubt_addresses_everyone() {
        check(&[
            (
                "These calls MUST be checked. (Context: A proxy may send calls.)",
                "everyone",
            ),
            (
                "If the server sends a call, the reply MUST have a name.",
                "everyone",
            ),
            ("The server MUST be notified.", "everyone"),
            (
                "The response MUST be short. (Context: Clients must send a call.)",
                "everyone",
            ),
            (
                "A key MUST be sent from client to server and back.",
                "everyone",
            ),
            (
                "It MUST contain a name. (Context: A client must check the list.)",
                "everyone",
            ),
            (
                "It MUST wait. (Context: A client must call the server.)",
                "everyone",
            ),
            ("A list sent by the client MUST be checked.", "everyone"),
            (
                "A call MUST be followed by a frame sent by the server.",
                "everyone",
            ),
            (
                "The server MUST tell the client, after which it MUST stop.",
                "everyone",
            ),
            ("A server is REQUIRED.", "everyone"),
            ("Clients MUST be rate limited.", "everyone"),
            ("Clients MUST NOT be able to read it.", "everyone"),
            ("The client MUST receive a reply in time.", "everyone"),
            (
                "The client MUST send a hello, and the server a welcome.",
                "everyone",
            ),
            (
                "Servers MUST use TLS; the same goes for clients.",
                "everyone",
            ),
            ("Any peer other than the server MUST wait.", "everyone"),
            ("All but the server MUST wait.", "everyone"),
            ("Servers MUST check input, and clients too.", "everyone"),
            ("Servers MUST check input, as must the client.", "everyone"),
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
