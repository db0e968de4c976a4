//! A glob of ids.

use std::cell::OnceCell;

use globset::{Glob, GlobMatcher};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

pub fn has_wildcards(text: &str) -> bool {
    text.contains(WILDCARDS)
}

/// Text that every match of a glob is sure to have. It may be empty.
pub enum Literal<'a> {
    Start(&'a str),
    Anywhere(&'a str),
}

impl<'a> Literal<'a> {
    /// The longest that `pattern` has.
    pub fn of(pattern: &'a str) -> Self {
        // From the first class, choice or escape to the last, it takes a parser to tell which text is literal.
        let head = pattern.split(['[', '{', '\\']).next();
        let tail = pattern.rsplit([']', '}']).next();
        let simple_parts = [head, tail.filter(|tail| !tail.contains('\\'))];
        let pieces = simple_parts
            .into_iter()
            .flatten()
            .flat_map(|part| part.split(WILDCARDS));
        let longest = pieces.max_by_key(|piece| piece.len()).unwrap_or_default();
        if head.is_some_and(|head| head.starts_with(longest)) {
            Self::Start(longest)
        } else {
            Self::Anywhere(longest)
        }
    }
}

pub struct IdGlob<'a> {
    /// What stands before and after the `*`, if that is the only wildcard. Such globs as `ping-*`
    /// are the usual ones, and are not worth compiling.
    around_star: Option<(&'a str, &'a str)>,
    glob: Glob,
    matcher: OnceCell<GlobMatcher>,
}

impl<'a> IdGlob<'a> {
    pub fn new(pattern: &'a str) -> Result<Self, globset::Error> {
        Ok(Self {
            around_star: pattern
                .split_once('*')
                .filter(|(head, tail)| !has_wildcards(head) && !has_wildcards(tail)),
            glob: Glob::new(pattern)?,
            matcher: OnceCell::new(),
        })
    }

    pub fn is_match(&self, id: &str) -> bool {
        if let Some((head, tail)) = self.around_star {
            return id
                .strip_prefix(head)
                .is_some_and(|rest| rest.ends_with(tail));
        }
        let matcher = self.matcher.get_or_init(|| self.glob.compile_matcher());
        matcher.is_match(id)
    }
}
