//! Requirements outside tables: headings, list items and paragraphs that open with an id.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::Context;
use super::criteria::Criteria;
use super::restated::{self, Form};
use crate::files::markdown::{self, Block, Inline, Nesting};
use crate::files::{Source, paths};
use crate::model::{Label, Level, Requirement};

/// An id such as `FR-008a`, `REQ_UI_3`, `R1` or `3.2.1`, or a slug, and what parts it from the text.
static OPENS_WITH_ID: LazyLock<Regex> = lazy_regex!(
    r"(?x) ^[`\[]* (?: (?<coded>(?:[A-Z][A-Z0-9]*|[A-Z][a-z]{1,3})(?:[-_.][A-Z][A-Za-z0-9]*)*[-_.]?[0-9]+(?:[-_.][0-9]+)*[a-z]?)
                     | (?<dotted>[0-9]+(?:\.[0-9]+)+) | (?<slug>[A-Za-z][A-Za-z0-9]*(?:[-_.][A-Za-z0-9]+)+) )
      [`\]]* (?<mark>\s*[:：]\s* | \.\s+ | \s+[-–—]+\s+ | \s*[–—]\s* | \s+ | $) (?<rest>.*)"
);
/// "Requirement 4.1.1", "Conditional Requirement 4.2.2.1", "Requirement 3: Title" and "Requirement: Title".
static NAMED_HEADING: LazyLock<Regex> = lazy_regex!(
    r"^(?:Conditional )?(?<word>[^\s0-9:：]+)\s*(?<id>[A-Z][\w-]*[0-9]+|[0-9]+(?:\.[0-9]+)*)?\s*(?<mark>[:：.–—-]|$)\s*(?<rest>.*)"
);

const REQUIREMENT_WORDS: [&str; 11] = [
    "requirement",
    "req",
    "要件",
    "需求",
    "要求",
    "요구사항",
    "anforderung",
    "exigence",
    "requisito",
    "требование",
    "wymaganie",
];
/// Names that look like ids.
const STANDARDS: [&str; 18] = [
    "RFC", "ISO", "IEC", "IEEE", "UTF", "SHA", "AES", "HTTP", "TLS", "CVE", "CWE", "IPv", "OAuth",
    "Base", "SEP", "ADR", "PR", "Phase",
];

struct Definition {
    id: String,
    title: String,
    text: String,
    form: Form,
    /// The letters that it shares with its neighbours, where only they can show that it is an id.
    family: Option<String>,
    version: Option<String>,
    area: Arc<str>,
    range: Range<usize>,
    /// The depth of list below which more text is still its own.
    depth: usize,
    /// Where the block quote that it opens ends, all of which is its own.
    quote_end: usize,
}

impl Definition {
    fn append(&mut self, more: &str) {
        let is_parted = self.text.is_empty() || self.text.ends_with(['.', ':', ';', ',']);
        self.text.extend([
            if self.text.is_empty() {
                ""
            } else if is_parted {
                " "
            } else {
                "; "
            },
            more,
        ]);
    }

    fn leads_in(&self) -> bool {
        self.text.ends_with(':') || self.text.contains(": ")
    }
}

#[derive(Default)]
pub struct Prose {
    definitions: Vec<Definition>,
    /// Whether the last definition took the block before, and so can take what continues it.
    is_open: bool,
    /// The level of the last definition, while it is a heading whose section goes on.
    section: Option<usize>,
    /// The headings above, each with its level and whether it defines a requirement.
    headings: Vec<(usize, Arc<str>, bool)>,
    criteria: Option<Criteria>,
    pub read_marker: Option<super::MarkerReader>,
    pub marker_prefixes: Vec<String>,
}

impl Prose {
    pub fn with_markers(read_marker: super::MarkerReader) -> Self {
        Self {
            read_marker: Some(read_marker),
            ..Self::default()
        }
    }

    pub fn area(&self) -> Arc<str> {
        self.headings
            .iter()
            .rfind(|(_, _, defines)| !defines)
            .map_or("".into(), |(_, title, _)| title.clone())
    }

    /// The titles above, but for the document's own.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        self.headings
            .iter()
            .filter(|(level, _, defines)| *level > 1 && !defines)
            .map(|(_, title, _)| &**title)
    }

    /// OpenSpec lists under this heading what a change takes away.
    pub fn is_removed(&self) -> bool {
        self.sections().any(|title| title.starts_with("REMOVED"))
    }

    pub fn heading(&mut self, level: usize, inline: &Inline, source: &Source) {
        self.headings.retain(|(above, ..)| *above < level);
        self.criteria.take_if(|criteria| criteria.level >= level);
        self.criteria
            .iter_mut()
            .for_each(|criteria| criteria.lead_in(&inline.text));
        self.section
            .take_if(|above| *above >= level || inline.opens_struck);
        self.is_open = false;
        let before = self.definitions.len();
        let has_mark_or_digit = inline
            .text
            .contains(|c: char| c.is_ascii_digit() || matches!(c, ':' | '：'));
        if has_mark_or_digit && !inline.opens_struck && !self.is_removed() {
            self.read_heading(level, inline, source);
        }
        let defines = self.definitions.len() > before;
        self.section = defines.then_some(level).or(self.section);
        self.headings
            .push((level, inline.text.as_str().into(), defines));
    }

    fn read_heading(&mut self, level: usize, inline: &Inline, source: &Source) {
        let word = inline
            .text
            .split(|c: char| c.is_ascii_digit() || matches!(c, ' ' | ':' | '：'))
            .next()
            .unwrap_or_default();
        let names_requirement = |word: &str| REQUIREMENT_WORDS.contains(&&*word.to_lowercase());
        let is_code =
            word.is_ascii() && inline.text[word.len()..].starts_with(|c: char| c.is_ascii_digit());
        let is_named = !is_code
            && (names_requirement(word) || word == "Conditional" || source.path.contains(".kiro/"));
        let Some(found) = is_named
            .then(|| NAMED_HEADING.captures(&inline.text))
            .flatten()
        else {
            self.read_id(inline, Form::Heading, 0);
            return;
        };
        let (id, title) = (found.name("id").map(|id| id.as_str()), &found["rest"]);
        let own = names_requirement(&found["word"]).then_some(self.definitions.len());
        let number = id.filter(|id| id.bytes().all(|byte| byte.is_ascii_digit()));
        self.criteria = number.map(|number| Criteria::new(number, level, own));
        match id {
            _ if own.is_none() => {}
            Some(id) => self.define(id, title, "", Form::Heading, inline, 0),
            None if !title.is_empty() => self.define(title, "", "", Form::Heading, inline, 0),
            None => {}
        }
    }

    pub fn paragraph(&mut self, nesting: Nesting, inline: &Inline, source: &Source) {
        let raw = &source.text[inline.range.clone()];
        // Definitions on adjacent lines are one paragraph to Markdown.
        let is_numbered =
            self.criteria.is_some() || inline.text.starts_with(|c: char| c.is_ascii_digit());
        let defines = |line: &str| {
            line.contains(|c: char| c.is_ascii_digit())
                && OPENS_WITH_ID
                    .captures(&line.replace("**", ""))
                    .is_some_and(|it| {
                        it.name("coded").is_some() && it["mark"].contains(':')
                            || is_numbered && it.name("dotted").is_some() && opens_rule(&it["rest"])
                    })
        };
        let starts: Vec<usize> = raw
            .match_indices('\n')
            .map(|(at, _)| at + 1)
            .filter(|&at| defines(raw[at..].lines().next().unwrap_or_default().trim_start()))
            .collect();
        if starts.is_empty() {
            return self.read_paragraph(nesting, inline, raw, source);
        }
        let from = source.text[..inline.range.start]
            .trim_end_matches(['*', '_', '[', '~'])
            .len();
        let bounds: Vec<usize> = [from]
            .into_iter()
            .chain(starts.iter().map(|at| inline.range.start + at))
            .chain([inline.range.end])
            .collect();
        for range in bounds.windows(2).map(|pair| pair[0]..pair[1]) {
            markdown::read(source.text[range.clone()].trim_start(), |block| {
                if let Block::Paragraph(_, part) = block {
                    self.read_paragraph(
                        nesting,
                        &Inline {
                            range: range.clone(),
                            ..part.clone()
                        },
                        "",
                        source,
                    );
                }
            });
        }
    }

    fn read_paragraph(&mut self, nesting: Nesting, inline: &Inline, raw: &str, source: &Source) {
        let is_marker_line = nesting.list_depth == 0
            && raw
                .lines()
                .next()
                .is_some_and(|line| line.trim_end().ends_with(']'));
        let criterion = self
            .criteria
            .as_mut()
            .and_then(|criteria| criteria.id_of(nesting, inline, source));
        if is_retired(inline) {
            self.is_open = false;
        } else if let Some(found) = is_marker_line
            .then(|| self.read_marker?(&inline.text))
            .flatten()
        {
            let known_end = self
                .definitions
                .last()
                .map(|it| it.quote_end)
                .filter(|end| inline.range.start < *end);
            self.define(found.id, "", found.text, Form::Paragraph, inline, 0);
            if let Some(last) = self.definitions.last_mut() {
                last.version = Some(found.version.to_owned());
                last.quote_end =
                    known_end.unwrap_or_else(|| quote_end(&source.text, inline.range.start));
            }
            self.marker_prefixes.push(found.prefix.to_owned());
        } else if let Some((id, skipped)) = criterion {
            self.give_way_to_criteria();
            self.define(
                &id,
                "",
                &inline.text[skipped..],
                Form::Paragraph,
                inline,
                nesting.list_depth,
            );
        } else if !self.read_id(inline, Form::Paragraph, nesting.list_depth) {
            self.take_more(nesting, inline);
        }
    }

    /// The heading becomes the area of its criteria, and stays a requirement only if it has a rule of its own.
    fn give_way_to_criteria(&mut self) {
        let Some(criteria) = &mut self.criteria else {
            return;
        };
        if let Some(own) = criteria.own.take() {
            if self
                .definitions
                .get(own)
                .is_some_and(|it| Level::strongest(&it.text).is_none())
            {
                self.definitions.remove(own);
            }
            self.headings
                .iter_mut()
                .for_each(|(_, _, defines)| *defines = false);
        }
        self.headings.retain(|(above, ..)| *above <= criteria.level);
    }

    /// Whether a heading's definition reaches here. OpenSpec's scenarios only illustrate it.
    fn is_in_section(&self) -> bool {
        self.section.is_some()
            && !self
                .headings
                .last()
                .is_some_and(|(_, title, _)| title.starts_with("Scenario"))
    }

    /// A definition goes on through the lists under it and the rest of its quote, and a heading's through every
    /// normative paragraph of its section.
    fn take_more(&mut self, nesting: Nesting, inline: &Inline) {
        let (is_open, in_section) = (self.is_open, self.is_in_section());
        let Some(last) = self.definitions.last_mut() else {
            return;
        };
        let awaits_rule = in_section
            && Level::keywords(&last.text).next().is_none()
            && Level::of_text(&last.text) == Level::Other;
        let is_first_rule = awaits_rule && Level::of_text(&inline.text) != Level::Other;
        let continues = nesting.list_depth > last.depth && (last.depth > 0 || last.leads_in())
            || nesting.list_depth == last.depth && last.depth > 0 && !nesting.opens_item;
        self.is_open = true;
        if is_first_rule || last.text.is_empty() && (is_open || in_section) {
            last.text = inline.text.clone();
        } else if is_open && continues
            || inline.range.start < last.quote_end
            || in_section && Level::strongest(&inline.text).is_some()
        {
            last.append(&inline.text);
        } else {
            self.is_open = awaits_rule;
        }
    }

    /// A row of a table that holds no requirements may be part of one, as a list may.
    pub fn table_row(&mut self, cells: &[Inline], range: &Range<usize>, source: &Source) {
        let (is_open, in_section) = (self.is_open, self.is_in_section());
        let Some(last) = self.definitions.last_mut() else {
            return;
        };
        let is_indented = source.text[..range.end]
            .trim_end()
            .rsplit('\n')
            .next()
            .is_some_and(|it| it.starts_with(' '));
        if range.start < last.quote_end
            || in_section
                && cells
                    .iter()
                    .any(|cell| Level::strongest(&cell.text).is_some())
            || is_open
                && if last.depth > 0 {
                    is_indented
                } else {
                    last.leads_in()
                }
        {
            last.append(
                &cells
                    .iter()
                    .map(|cell| cell.text.as_str())
                    .collect::<Vec<_>>()
                    .join(", "),
            );
        }
    }

    fn read_id(&mut self, inline: &Inline, form: Form, depth: usize) -> bool {
        let first = inline.text.split(' ').next().unwrap_or_default();
        let may_be_id = first.contains(|c: char| c.is_ascii_digit())
            || inline.opens_marked && first.contains(['-', '_', '.']);
        let Some(found) = may_be_id
            .then(|| OPENS_WITH_ID.captures(&inline.text))
            .flatten()
        else {
            return false;
        };
        let (mark, rest) = (found["mark"].trim(), &found["rest"]);
        let stands_out =
            inline.opens_marked || inline.text.starts_with('[') || form == Form::Heading;
        let is_rule = Level::of_text(rest) != Level::Other;
        // "FR-001 is discussed below" cites an id. A definition sets it apart, or starts a sentence after it.
        let is_set_apart = !mark.is_empty()
            || rest.starts_with(char::is_uppercase)
            || stands_out && !rest.starts_with(char::is_lowercase);
        let (id, family) = match (
            found.name("coded"),
            found.name("dotted"),
            found.name("slug"),
        ) {
            (Some(id), ..) => {
                let family = id
                    .as_str()
                    .split(|c: char| c.is_ascii_digit())
                    .next()
                    .unwrap_or_default();
                let is_sure = stands_out && family.len() > 2 || is_rule && family.len() > 1;
                // "V6.1 Passwords" is a numbered chapter.
                let is_chapter = form == Form::Heading && family.len() == 1 && !mark.contains(':');
                let is_other_thing = is_chapter
                    || STANDARDS.contains(&family.trim_end_matches(['-', '_', '.']))
                    || restated::is_test_case(id.as_str(), self.sections());
                (
                    Some(id).filter(|_| !is_other_thing),
                    (!is_sure).then(|| family.to_owned()),
                )
            }
            (_, Some(id), _) => (Some(id).filter(|_| is_rule && form != Form::Heading), None),
            (.., slug) => (
                slug.filter(|_| {
                    stands_out
                        && !mark.is_empty()
                        && Level::keywords(rest).next().is_some()
                        && !inline.text.starts_with('`')
                }),
                None,
            ),
        };
        let Some(id) = id.filter(|_| is_set_apart) else {
            return false;
        };
        let (title, text) = if form == Form::Heading {
            (rest, "")
        } else {
            ("", rest)
        };
        self.define(id.as_str(), title, text, form, inline, depth);
        self.definitions
            .last_mut()
            .into_iter()
            .for_each(|it| it.family = family.clone());
        true
    }

    fn define(
        &mut self,
        id: &str,
        title: &str,
        text: &str,
        form: Form,
        inline: &Inline,
        depth: usize,
    ) {
        let form = if restated::restates(self.sections()) {
            Form::Mention
        } else {
            form
        };
        let (id, title, text, range) = (
            id.to_owned(),
            title.to_owned(),
            text.to_owned(),
            inline.range.clone(),
        );
        self.definitions.push(Definition {
            id,
            title,
            text,
            form,
            family: None,
            version: None,
            area: self.area(),
            range,
            depth,
            quote_end: 0,
        });
        (self.is_open, self.section) = (true, None);
    }

    pub fn finish(self, source: &Source, context: &Context) -> Vec<(Form, Requirement)> {
        // A doubtful id counts if it has kin, and they are rules or stand where requirements do.
        let mut families = FxHashMap::<Option<&String>, (usize, bool)>::default();
        let in_requirements = |area: &str| {
            [area, paths::stem(&source.path)]
                .iter()
                .any(|it| it.to_lowercase().contains("requirement"))
        };
        for it in &self.definitions {
            let (members, is_normative) = families.entry(it.family.as_ref()).or_default();
            let is_coded = it.family.as_ref().is_some_and(|family| family.len() > 1)
                || Level::of_text(&it.text).strength() == Level::Must;
            (*members, *is_normative) = (
                *members + 1,
                *is_normative
                    || is_coded
                        && (in_requirements(&it.area) || Level::of_text(&it.text) != Level::Other),
            );
        }
        let is_real = |it: &&Definition| {
            it.family.is_none() || matches!(families[&it.family.as_ref()], (2.., true))
        };
        let requirement = |it: &Definition| {
            let needs_no_title = Level::of_text(&it.text) != Level::Other
                && Level::strongest(&it.title).is_none_or(|_| it.text.contains(&it.title));
            let text = [&*it.title, &*it.text]
                .into_iter()
                .skip(usize::from(needs_no_title))
                .filter(|part| !part.is_empty())
                .collect::<Vec<_>>()
                .join(": ");
            let (revs, roles) = (context.axes.revs.all(), context.axes.roles.all());
            let mut requirement = Requirement::new(
                it.id.clone(),
                text,
                revs,
                roles,
                it.area.clone(),
                source.span(it.range.clone()),
            );
            requirement.level = Some(Level::of_text(&requirement.text))
                .filter(|level| *level != Level::Other)
                .unwrap_or(Level::of_text(&it.id));
            requirement.labels.extend(
                it.version
                    .clone()
                    .map(|version| (super::VERSION_LABEL.to_owned(), Label::One(version))),
            );
            (it.form, requirement)
        };
        self.definitions
            .iter()
            .filter(is_real)
            .map(requirement)
            .collect()
    }
}

fn opens_rule(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && (Level::strongest(text).is_some() || text.starts_with("WHEN "))
}

/// Struck words at the start retire a paragraph, unless a rule stands after them that has not lost its id.
fn is_retired(inline: &Inline) -> bool {
    let has_id = |text: &str| {
        OPENS_WITH_ID
            .captures(text)
            .is_some_and(|it| it.name("slug").is_none() || inline.opens_marked)
    };
    inline.opens_struck
        && (Level::of_text(&inline.text) == Level::Other
            || has_id(&inline.struck) && !has_id(&inline.text))
}

/// The end of the quoted lines from the one that holds `at`.
fn quote_end(text: &str, at: usize) -> usize {
    let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let quoted = text[start..]
        .split_inclusive('\n')
        .take_while(|line| line.trim_start().starts_with('>'));
    start + quoted.map(str::len).sum::<usize>()
}
