//! Gherkin's keywords in each spoken language.

use std::sync::LazyLock;

use regex::Regex;

use super::behave;
use crate::frameworks::TestFiles;

/// A line for each language, English first: its code, the keywords for each of `KEYWORDS`, and
/// those of steps. These are the keywords that Cucumber's gherkin 43 defines.
const DIALECTS: &str = include_str!("dialects.txt");
const KEYWORDS: [Keyword; 6] = [
    Keyword::Feature,
    Keyword::Rule,
    Keyword::Background,
    Keyword::Scenario,
    Keyword::Outline,
    Keyword::Examples,
];

/// behave has a parser of its own, which allows a little more than Cucumber's.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Grammar {
    #[default]
    Cucumber,
    Behave,
}

impl Grammar {
    pub fn of(path: &str, files: &TestFiles) -> Self {
        behave::base(path, files).map_or(Self::Cucumber, |_| Self::Behave)
    }

    pub fn doc_string_marks(self) -> [&'static str; 2] {
        match self {
            Self::Cucumber => ["\"\"\"", "```"],
            Self::Behave => ["\"\"\"", "'''"],
        }
    }
}

/// What a title opens.
#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Feature,
    Rule,
    Background,
    Scenario,
    Outline,
    Examples,
}

/// A line such as `Scenario: A name`.
#[derive(Clone, Copy)]
pub struct Title<'a> {
    pub keyword: Keyword,
    pub written_keyword: &'a str,
    pub name: &'a str,
}

#[derive(Default)]
pub struct Dialect {
    titles: Vec<(&'static str, Keyword)>,
    /// With the space after them, in the languages that need one.
    steps: Vec<&'static str>,
}

impl Dialect {
    /// The language that the file names. If it names none, its runner may have been told one, so
    /// this takes in each language in which the file opens with a feature.
    pub fn of(text: &str) -> Self {
        static LANGUAGE: LazyLock<Regex> = lazy_regex!(r"^#\s*language\s*:\s*([a-zA-Z_-]+)$");
        let mut lines = text.lines().map(str::trim);
        let mut opening = lines
            .clone()
            .take_while(|it| it.is_empty() || it.starts_with('#'));
        if let Some(named) = opening.find_map(|line| LANGUAGE.captures(line)) {
            return Self::merged(rows().filter(|row| row[0] == &named[1]));
        }
        let first = lines.find(|line| !line.is_empty() && !line.starts_with(['#', '@']));
        let keyword = first.and_then(|line| Some(line.split_once(':')?.0));
        let opens_feature = |row: &Vec<&str>| row[1].split(';').any(|own| Some(own) == keyword);
        match rows().next().filter(opens_feature) {
            Some(english) => Self::merged([english]),
            None => Self::merged(rows().filter(opens_feature)),
        }
    }

    fn merged(rows: impl IntoIterator<Item = Vec<&'static str>>) -> Self {
        let mut dialect = Self::default();
        for row in rows {
            for (words, keyword) in row[1..].iter().zip(KEYWORDS) {
                (dialect.titles).extend(words.split(';').map(|word| (word, keyword)));
            }
            dialect.steps.extend(row[KEYWORDS.len() + 1].split(';'));
        }
        dialect
    }

    pub fn title<'a>(&self, line: &'a str) -> Option<Title<'a>> {
        let (written_keyword, name) = line.split_once(':')?;
        let &(_, keyword) = self.titles.iter().find(|it| it.0 == written_keyword)?;
        Some(Title {
            keyword,
            written_keyword,
            name: name.trim(),
        })
    }

    pub fn is_step(&self, line: &str, grammar: Grammar) -> bool {
        let is_in_other_case = |keyword: &&str| {
            let opening = line.get(..keyword.len()).unwrap_or_default();
            opening.to_lowercase() == keyword.to_lowercase()
        };
        self.steps.iter().any(|keyword| line.starts_with(keyword))
            || (grammar == Grammar::Behave && self.steps.iter().any(is_in_other_case))
    }
}

fn rows() -> impl Iterator<Item = Vec<&'static str>> {
    DIALECTS.lines().map(|line| line.split('|').collect())
}
