//! Where objects stand: under which heading, and below which parents.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Objects;
use super::values::{Definitions, reference};
use super::vocabulary::{self, End, Kind};
use crate::diagnostic::Result;
use crate::diagnostic::limits::Expansion;
use crate::files::xml_tree::Element;
use crate::model::one_line;

/// The identifiers of two objects.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct ParentLink {
    child: String,
    parent: String,
}

/// Gives each object its area. Outside any heading, that is the name of the specification.
pub fn apply_hierarchies(
    root: &Element,
    objects: &mut Objects,
    expansion: &mut Expansion,
) -> Result<()> {
    for specification in root.find_all("SPECIFICATION") {
        let name = one_line(specification.attribute("LONG-NAME").unwrap_or_default());
        place_children(specification, &name.into(), objects, expansion)?;
    }
    Ok(())
}

fn place_children(
    parent: &Element,
    area: &Arc<str>,
    objects: &mut Objects,
    expansion: &mut Expansion,
) -> Result<()> {
    for entry in parent.find_all("SPEC-HIERARCHY") {
        let mut inner_area = area.clone();
        if let Some(object) = objects.find(reference(entry, "OBJECT")) {
            let record = &mut object.record;
            // An object may be listed more than once.
            if record.area.is_empty() {
                record.area = area.clone();
            }
            if matches!(entry.attribute("IS-TABLE-INTERNAL"), Some("true" | "1")) {
                record.exclusion = Kind::Table.exclusion();
            }
            let title = [&record.title, &record.text]
                .into_iter()
                .find(|text| !text.is_empty());
            if let Some(title) = title.filter(|_| object.is_heading) {
                expansion.add(title.len())?;
                inner_area = title.as_str().into();
            }
        }
        place_children(entry, &inner_area, objects, expansion)?;
    }
    Ok(())
}

pub fn parent_links<'a>(
    root: &'a Element,
    definitions: &Definitions<'a>,
    expansion: &mut Expansion,
) -> Result<Vec<ParentLink>> {
    let mut links = Vec::new();
    for relation in root.find_all("SPEC-RELATION") {
        let type_name = definitions.type_name(relation);
        expansion.add(type_name.len())?;
        let (child, parent) = match vocabulary::parent_end(type_name) {
            Some(End::Target) => ("SOURCE", "TARGET"),
            Some(End::Source) => ("TARGET", "SOURCE"),
            None => continue,
        };
        links.push(ParentLink {
            child: reference(relation, child).to_owned(),
            parent: reference(relation, parent).to_owned(),
        });
    }
    Ok(links)
}

/// A parent that was not exported keeps its identifier, so that the link is not lost in silence.
/// A heading is no parent, though Polarion links each item to its own as one.
pub fn apply_links(
    links: Vec<ParentLink>,
    objects: &mut Objects,
    expansion: &mut Expansion,
) -> Result<()> {
    let mut seen = BTreeSet::new();
    for link in links.iter().filter(|link| seen.insert(*link)) {
        let id = match objects.find(&link.parent) {
            Some(parent) if parent.is_heading && parent.record.exclusion.is_some() => continue,
            Some(parent) => parent.record.id.text.clone(),
            None => link.parent.clone(),
        };
        expansion.add(id.len())?;
        if let Some(child) = objects.find(&link.child).filter(|_| !id.is_empty()) {
            child.record.parents.push(id);
        }
    }
    Ok(())
}
