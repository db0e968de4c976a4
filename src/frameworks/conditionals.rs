//! The parts of a file that conditional compilation always leaves out, such as those under `#if 0`.

use super::DeadCode;

#[derive(Default)]
pub struct Conditionals {
    /// The current branch of each `#if` that has not ended, outermost first.
    open: Vec<Branch>,
    /// One for each directive, in order.
    regions: Vec<Region>,
}

/// The text from one directive to the next.
#[derive(Clone, Copy, Default)]
struct Region {
    start: usize,
    /// Where the innermost branch around it starts.
    branch: Option<usize>,
    is_dead: bool,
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
            self.open_branch(Branch::new(offset, constant_value(words)));
        } else if keyword.starts_with("el") {
            // `#else`, `#elif`, `#elifdef` or `#elifndef`.
            let previous = self.open.pop();
            let mut branch = Branch::new(offset, constant_value(words));
            if previous.is_some_and(|previous| previous.excludes_later_branches) {
                branch.is_dead = true;
                branch.excludes_later_branches = true;
            }
            self.open_branch(branch);
        } else if keyword.starts_with("endif") {
            self.open.pop();
        }
        let innermost = self.open.last();
        self.regions.push(Region {
            start: offset,
            branch: innermost.map(|branch| branch.start),
            is_dead: innermost.is_some_and(|branch| branch.is_dead),
        });
    }

    fn open_branch(&mut self, mut branch: Branch) {
        branch.is_dead |= self.open.last().is_some_and(|outer| outer.is_dead);
        self.open.push(branch);
    }

    fn region_at(&self, offset: usize) -> Region {
        let started = self
            .regions
            .partition_point(|region| region.start <= offset);
        self.regions[..started].last().copied().unwrap_or_default()
    }

    /// Whether the byte at `offset` is never compiled.
    pub fn is_dead(&self, offset: usize) -> bool {
        self.region_at(offset).is_dead
    }

    /// All that is never compiled, each part from the directive that opens it.
    pub fn dead_code(&self) -> impl Iterator<Item = DeadCode> {
        let ends = self.regions.iter().skip(1).map(|next| next.start);
        let regions = self.regions.iter().zip(ends.chain([usize::MAX]));
        regions
            .filter(|(region, _)| region.is_dead)
            .map(|(region, end)| DeadCode {
                span: region.start..end,
                reason: "an `#if` always leaves it out",
            })
    }

    /// Whether the bytes at two offsets lie in the same branch.
    pub fn are_compiled_together(&self, first: usize, second: usize) -> bool {
        self.region_at(first).branch == self.region_at(second).branch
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

/// Whether the byte at `offset` is a `#` that is the first thing on its line.
pub fn opens_directive(text: &str, offset: usize) -> bool {
    if text.as_bytes()[offset] != b'#' {
        return false;
    }
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}
