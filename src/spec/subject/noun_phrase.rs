//! Finds the roles in a noun phrase, such as "all clients and servers that cache".

use crate::model::Axis;

/// Words that follow the head of a noun phrase, as "that" does in "servers that cache".
const AFTER_HEAD: &str = "that which who whose with without of in on for from to at using acting \
    operating wishing not also then therefore thus always still only instead";

const AFTER_AGENT: &str = "as when if before after unless until during upon within so";

/// Articles and the like, which do not change who is meant.
const DETERMINERS: &str = "a an the all both each every any either such and but";

/// With one of these, the role is who is not meant: "any peer other than the server".
const EXCEPTIONS: &str = "than except excepting excluding beside but unlike";

/// Nouns that may follow a role and still mean it: "client implementations" are clients.
const GENERIC_NOUNS: &str = "implementation application implementer implementor developer";

/// A longer run of words that ends in a role is more likely a clause than a name for that role.
const MAX_HEAD_WORDS: usize = 4;

/// How many words after an "and" are searched for a second subject.
const SECOND_SUBJECT_WORDS: usize = 3;

/// Whether `word` is in a `list` of words that are separated by spaces.
pub fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn singular(word: &str) -> String {
    match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None => word.strip_suffix('s').unwrap_or(word).to_owned(),
    }
}

fn is_conjunction(word: &str) -> bool {
    matches!(word, "and" | "or")
}

/// Lower-case words that start with a noun phrase.
pub struct Words<'text, 'roles> {
    written: Vec<&'text str>,
    /// The singular of each of `written`.
    singulars: Vec<String>,
    roles: &'roles Axis,
}

impl<'text, 'roles> Words<'text, 'roles> {
    pub fn new(words: &[&'text str], roles: &'roles Axis) -> Self {
        let mut written = Vec::new();
        for word in words {
            // "client/server" is read as "client and server".
            for (index, part) in word.split('/').enumerate() {
                if index > 0 {
                    written.push("and");
                }
                written.push(part);
            }
        }
        Self {
            singulars: written.iter().map(|word| singular(word)).collect(),
            written,
            roles,
        }
    }

    /// The roles that the words name, where all of them are one subject. `None` if any part of that
    /// subject is not a role.
    pub fn as_subject(&self) -> Option<Vec<&'roles str>> {
        // The head of "servers sending X" is a role, and that of "server names" is not.
        let end = self.end_of_head(|word| word.ends_with("ing"));
        // "Servers that do X and clients that do Y" has a second subject after the first head.
        let rest = end..self.written.len();
        let both = rest.clone().find(|&index| self.written[index] == "both");
        // The "and" after a "both" is inside the clause.
        if (end..both.unwrap_or(rest.end)).any(|index| self.joins_another_role(index)) {
            return None;
        }
        self.roles_before(end)
    }

    /// Like `as_subject`, where nothing may follow the roles.
    pub fn as_plain_subject(&self) -> Option<Vec<&'roles str>> {
        (self.end_of_head(|_| false) == self.written.len()).then(|| self.as_subject())?
    }

    /// The roles that open the words, as they do after "by". "The server name" is none.
    pub fn as_agent(&self) -> Option<Vec<&'roles str>> {
        self.roles_before(
            self.end_of_head(|word| is_listed(AFTER_AGENT, word) || word.ends_with("ing")),
        )
    }

    /// The roles that are the subject, where the words go on to a verb: "a server receives X".
    pub fn subject_of_clause(&self) -> Option<Vec<&'roles str>> {
        self.roles_before(self.end_of_head(|_| true))
    }

    /// The index of the first word after the head. A word that follows a role is such a word if it
    /// `is_verb`.
    fn end_of_head(&self, is_verb: fn(&str) -> bool) -> usize {
        for (index, word) in self.written.iter().enumerate().skip(1) {
            if is_listed(AFTER_HEAD, word) || is_verb(word) && self.follows_whole_role(index) {
                return index;
            }
        }
        self.written.len()
    }

    /// Whether a role ends before the word at `index`, and that word does not add to it.
    fn follows_whole_role(&self, index: usize) -> bool {
        !is_conjunction(self.written[index])
            && !is_listed(GENERIC_NOUNS, &self.singulars[index])
            && self.role_at_end(&self.singulars[..index]).is_some()
    }

    /// Whether the word at `index` is a conjunction with a role soon after it.
    fn joins_another_role(&self, index: usize) -> bool {
        let after = &self.singulars[index + 1..];
        let mut lengths = 1..=after.len().min(SECOND_SUBJECT_WORDS);
        is_conjunction(self.written[index])
            && lengths.any(|length| self.role_at_end(&after[..length]).is_some())
    }

    /// The role of each part of the head, which ends at `end`.
    fn roles_before(&self, end: usize) -> Option<Vec<&'roles str>> {
        // A conjunction at the very start leaves an empty part before it.
        let empty_parts = match self.written[..] {
            ["and" | "or", _, ..] => 1,
            _ => 0,
        };
        self.singulars[..end]
            .split(|word| is_conjunction(word))
            .skip(empty_parts)
            .map(|part| self.role_of(part))
            .collect()
    }

    fn role_of(&self, part: &[String]) -> Option<&'roles str> {
        if part.iter().skip(1).any(|word| is_listed(EXCEPTIONS, word)) {
            return None;
        }
        let significant: Vec<String> = part
            .iter()
            .filter(|word| !is_listed(DETERMINERS, word) && !is_listed(GENERIC_NOUNS, word))
            .cloned()
            .collect();
        if significant.is_empty() {
            // The project may have a role or a group named "application".
            return self.role_at_end(part);
        }
        if significant.len() > MAX_HEAD_WORDS {
            return None;
        }
        self.role_at_end(&significant)
    }

    /// The role with the longest name that `singulars` ends with.
    fn role_at_end(&self, singulars: &[String]) -> Option<&'roles str> {
        self.roles
            .vocabulary()
            .filter(|role| singulars.ends_with(&words_of_role(role)))
            .max_by_key(|role| role.len())
    }
}

fn words_of_role(role: &str) -> Vec<String> {
    role.to_ascii_lowercase()
        .split([' ', '-'])
        .map(singular)
        .collect()
}
