//! The headings above the block that is being read.

use crate::catalogue::candidate::Section;

#[derive(Default)]
pub struct Outline {
    /// Outermost first.
    headings: Vec<Heading>,
}

struct Heading {
    level: usize,
    title: String,
    /// What it and those above it say of the blocks below.
    section: Section,
    /// It has given its title to a requirement.
    is_requirement: bool,
}

impl Outline {
    /// A heading that defines a requirement does not name a section.
    pub fn push(&mut self, level: usize, title: &str, is_requirement: bool) {
        let section = match (is_requirement, level) {
            (true, _) => self.section(),
            (false, 1) => Section::titled(title),
            (false, _) => self.section().inner(title),
        };
        self.headings.push(Heading {
            level,
            title: title.to_owned(),
            section,
            is_requirement,
        });
    }

    /// Leaves the headings of this level, and those below them.
    pub fn close(&mut self, level: usize) {
        self.headings.retain(|heading| heading.level < level);
    }

    pub fn section(&self) -> Section {
        let last = self.headings.last();
        last.map(|last| last.section.clone()).unwrap_or_default()
    }

    /// The level of the last heading, for a requirement that turns out to stand under it. The first
    /// such requirement gets its title too.
    pub fn give_to_requirement(&mut self) -> (usize, String) {
        let Some(last) = self.headings.pop() else {
            return (1, String::new());
        };
        self.push(last.level, &last.title, true);
        let title = Some(last.title).filter(|_| !last.is_requirement);
        (last.level, title.unwrap_or_default())
    }

    /// Makes the heading of this level the area of what follows, even if it defined a requirement.
    pub fn make_area(&mut self, level: usize) {
        self.close(level + 1);
        if let Some(last) = self.headings.last_mut() {
            last.section.area = last.title.as_str().into();
        }
    }

    /// OpenSpec lists what a change takes away under "REMOVED Requirements".
    pub fn is_in_removed(&self) -> bool {
        let mut sections = self.headings.iter().filter(|heading| heading.level > 1);
        sections.any(|heading| heading.title.starts_with("REMOVED"))
    }
}
