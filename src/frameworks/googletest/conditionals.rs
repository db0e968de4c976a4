//! The parts of a C or C++ file that the preprocessor always leaves out, such as those under `#if 0`.

use std::ops::Range;

#[derive(Default)]
pub struct Conditionals {
    /// The current branch of each `#if` that has not ended, outermost first.
    open: Vec<Branch>,
    /// The bytes of the branches that are never compiled.
    dead: Vec<Range<usize>>,
}

struct Branch {
    start: usize,
    is_dead: bool,
    /// Whether this branch or an earlier one is always taken, so that no later one can be.
    excludes_later_branches: bool,
}

impl Conditionals {
    /// Takes in the directive at `offset`. `directive` is its text after the `#`.
    pub fn add_directive(&mut self, directive: &str, offset: usize) {
        let mut words = directive.split_whitespace();
        let keyword = words.next().unwrap_or_default();
        if keyword.starts_with("if") {
            self.open.push(Branch::new(offset, constant_value(words)));
        } else if keyword.starts_with("el") {
            // `#else`, `#elif`, `#elifdef` or `#elifndef`.
            let previous = self.close_branch(offset);
            let mut branch = Branch::new(offset, constant_value(words));
            if previous.is_some_and(|previous| previous.excludes_later_branches) {
                branch.is_dead = true;
                branch.excludes_later_branches = true;
            }
            self.open.push(branch);
        } else if keyword.starts_with("endif") {
            self.close_branch(offset);
        }
    }

    fn close_branch(&mut self, end: usize) -> Option<Branch> {
        let branch = self.open.pop()?;
        if branch.is_dead {
            self.dead.push(branch.start..end);
        }
        Some(branch)
    }

    /// Whether the byte at `offset` is never compiled.
    pub fn is_dead(&self, offset: usize) -> bool {
        self.dead.iter().any(|range| range.contains(&offset))
    }
}

impl Branch {
    fn new(start: usize, condition: Option<bool>) -> Self {
        Self {
            start,
            is_dead: condition == Some(false),
            excludes_later_branches: condition == Some(true),
        }
    }
}

/// The value of a condition that starts with a constant. `None` if it may depend on the build.
fn constant_value<'a>(mut condition: impl Iterator<Item = &'a str>) -> Option<bool> {
    let first = condition.next()?;
    let operator = condition.next();
    match first {
        "0" | "false" if operator != Some("||") => Some(false),
        "1" | "true" if operator != Some("&&") => Some(true),
        _ => None,
    }
}
