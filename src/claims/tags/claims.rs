//! Turns the tags of a file into claims.

use std::sync::LazyLock;

use regex::Regex;

use super::ids::Unsettled;
use super::misses::Miss;
use super::places::Tag;
use super::{Rule, Tags};
use crate::claims::Scopes;
use crate::claims::binding::Unbound;
use crate::config::TagPlace;
use crate::diagnostic::{Span, Spanned};
use crate::frameworks::TestFile;
use crate::model::{Claim, ClaimKind, Origin, Target};

pub struct TagClaims<'a> {
    tags: &'a Tags<'a>,
    file: &'a TestFile,
    /// The revisions, roles and id prefix of the file.
    defaults: Target,
}

impl<'a> TagClaims<'a> {
    pub fn new(tags: &'a Tags<'a>, file: &'a TestFile, scopes: &Scopes) -> Self {
        let mut defaults = scopes.complete(Target::default(), file.path());
        if defaults.id_prefix.is_none() {
            defaults.id_prefix = named_feature(tags, file).map(Into::into);
        }
        Self {
            tags,
            file,
            defaults,
        }
    }

    /// The position of the rule that says what `tag` claims. Where one marker both covers and
    /// implements, it covers on a test, and implements in the product's own code.
    fn rule_of(&self, tag: &Tag) -> usize {
        let is_in_product = tag.is_in_product(self.file);
        let is_link = |&rule: &usize| self.tags.rules[rule].entry.verb.link().is_some();
        let mut rules = tag.rules.iter().copied();
        rules
            .find(|rule| is_link(rule) == is_in_product)
            .unwrap_or(tag.rules[0])
    }

    pub fn add(&self, tag: Tag, claims: &mut Vec<Claim>, misses: &mut Vec<Miss>) {
        let rule = &self.tags.rules[self.rule_of(&tag)];
        let span = self.file.source.span(tag.span.clone());
        let written = tag.list.ids.iter().filter(|id| self.is_meant(id, rule));
        let mut written = written.peekable();
        if written.peek().is_none() {
            return;
        }
        let kinds = match (rule.entry.verb.link(), &tag.tests) {
            (Some(_), Err(Unbound::ToDo | Unbound::InSentence)) => return,
            (Some(verb), _) => vec![(ClaimKind::Link(verb), None)],
            (None, Ok(tests)) => {
                let starts = tests.items.iter().map(|test| Some(test.span.start));
                tests
                    .covers(self.file)
                    .map(ClaimKind::Cover)
                    .zip(starts)
                    .collect()
            }
            (None, Err(unbound)) => {
                let warning = unbound.explain("this tag", self.file.text());
                return misses.push(Miss::Unbound(warning.at(&span)));
            }
        };
        let ids: Vec<_> = written
            .filter_map(|id| self.resolve(id, &span, misses))
            .collect();
        let ranges = tag.list.loose_ranges.into_iter();
        misses.extend(ranges.map(|range| Miss::LooseRange(self.file.source.span(range))));
        if ids.is_empty() {
            return;
        }
        let target = Target {
            ids,
            id_prefix: None,
            ..self.defaults.clone()
        };
        claims.extend(kinds.into_iter().map(|(kind, test_start)| Claim {
            target: target.clone(),
            kind,
            origin: Origin::Tag {
                test_start,
                is_in_name: rule.entry.place == Some(TagPlace::Name),
            },
            span: span.clone(),
        }));
    }

    /// A marker such as `@Tag` also takes values that were never meant as ids.
    fn is_meant(&self, id: &str, rule: &Rule) -> bool {
        let index = &self.tags.index;
        index.knows(id) || index.resembles(id) || rule.is_dedicated && index.could_be_id(id)
    }

    /// The whole id that `written` stands for.
    fn resolve(
        &self,
        written: &Spanned<String>,
        tag: &Span,
        misses: &mut Vec<Miss>,
    ) -> Option<Spanned<String>> {
        let prefix = self.defaults.id_prefix.as_deref();
        let id = written.value.clone();
        match self.tags.index.resolve(written, prefix) {
            Ok(requirement) => return Some(written.clone().map(|_| requirement.id.clone())),
            Err(Unsettled::Ambiguous) => misses.push(Miss::Ambiguous(id, tag.of(written))),
            Err(Unsettled::Unknown) if self.tags.index.knows(written) => {
                let prefixed = format!("{}{id}", prefix.unwrap_or_default());
                misses.push(Miss::Unknown(prefixed, tag.of(written)));
            }
            Err(Unsettled::Unknown) => misses.push(Miss::Unknown(id, tag.of(written))),
        }
        None
    }
}

/// The `id-prefix` of the one feature that the file's comments name, as in `Feature: user-login`.
/// Kiro's tests say in that way whose requirements they number.
fn named_feature<'a>(tags: &Tags<'a>, file: &TestFile) -> Option<&'a str> {
    static FEATURE: LazyLock<Regex> = lazy_regex!(r"Feature\**:[* ]+([A-Za-z0-9_-]+)");
    let prefixes = tags.index.prefixes();
    if prefixes.is_empty() {
        return None;
    }
    let names = FEATURE
        .captures_iter(file.text())
        .filter_map(|found| found.get(1));
    let mut names = names.map(|name| name.as_str());
    let name = names
        .next()
        .filter(|first| names.all(|other| other == *first))?;
    let is_named = |prefix: &&&str| prefix.split('/').any(|folder| folder == name);
    let mut named = prefixes.iter().filter(is_named);
    named.next().copied().filter(|_| named.next().is_none())
}
