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

pub struct IdGlob<'a> {
    pattern: &'a str,
    /// What stands before and after the `*`, if that is the only wildcard. Such globs as `ping-*`
    /// are the usual ones, and are not worth compiling.
    around_star: Option<(&'a str, &'a str)>,
    glob: Glob,
    matcher: OnceCell<GlobMatcher>,
}

impl<'a> IdGlob<'a> {
    pub fn new(pattern: &'a str) -> Result<Self, globset::Error> {
        Ok(Self {
            pattern,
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

    /// The longest that it has.
    pub fn literal(&self) -> Literal<'a> {
        // After a class, a choice or an escape, it takes a parser to tell which text is literal.
        let simple_part = self.pattern.split(['[', '{', '\\']).next();
        let pieces = simple_part.unwrap_or_default().split(WILDCARDS);
        let longest = pieces.max_by_key(|piece| piece.len()).unwrap_or_default();
        if self.pattern.starts_with(longest) {
            Literal::Start(longest)
        } else {
            Literal::Anywhere(longest)
        }
    }
}
