//! The headings above the block that is being read.

use std::sync::Arc;

use crate::catalogue::restated;

#[derive(Default)]
pub struct Outline {
    /// Outermost first.
    headings: Vec<Heading>,
}

pub struct Heading {
    pub level: usize,
    pub title: Arc<str>,
    /// It defines a requirement, so it does not name a section.
    pub is_requirement: bool,
}

impl Outline {
    pub fn push(&mut self, heading: Heading) {
        self.headings.push(heading);
    }

    /// Leaves the headings of this level, and those below them.
    pub fn close(&mut self, level: usize) {
        self.headings.retain(|heading| heading.level < level);
    }

    /// Lets every heading above name a section, even one that defined a requirement.
    pub fn treat_all_as_sections(&mut self) {
        for heading in &mut self.headings {
            heading.is_requirement = false;
        }
    }

    /// The title of the innermost section, which is the area of the requirements in it.
    pub fn area(&self) -> Arc<str> {
        match self
            .headings
            .iter()
            .rfind(|heading| !heading.is_requirement)
        {
            Some(heading) => heading.title.clone(),
            None => "".into(),
        }
    }

    /// The titles of the sections, without the document's own.
    pub fn sections(&self) -> impl Iterator<Item = &str> {
        self.headings
            .iter()
            .filter(|heading| heading.level > 1 && !heading.is_requirement)
            .map(|heading| &*heading.title)
    }

    pub fn is_in_summary(&self) -> bool {
        self.sections().any(restated::is_summary_title)
    }

    /// OpenSpec lists what a change takes away under "REMOVED Requirements".
    pub fn is_in_removed(&self) -> bool {
        self.sections().any(|title| title.starts_with("REMOVED"))
    }

    /// OpenSpec illustrates a requirement under headings such as "Scenario: Expired token".
    pub fn is_in_scenario(&self) -> bool {
        self.headings
            .last()
            .is_some_and(|heading| heading.title.starts_with("Scenario"))
    }
}
