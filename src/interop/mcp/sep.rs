//! The MCP suite's SEP files: each row is verified by a check, excluded with a reason, or neither.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::catalogue::mint::IdGenerator;
use crate::catalogue::{Format, Mapper, Read, Record};
use crate::diagnostic::{Result, Span};
use crate::files::Source;
use crate::files::document::{self, Node};
use crate::files::markup::Inline;
use crate::model::{
    Claim, ClaimKind, Cover, Note, Origin, Requirement, Scalar, Target, TestId, one_line,
};

pub const FORMAT: Format = Format {
    extensions: &["yaml", "yml"],
    read: Read::TextIfRecognised(read),
};

#[derive(Deserialize)]
struct Sep {
    #[serde(rename = "sep")]
    number: Scalar,
    spec_url: Option<String>,
    requirements: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    text: String,
    /// The name of the suite's check that verifies it.
    check: Option<String>,
    /// Why the suite does not verify it.
    excluded: Option<String>,
    url: Option<String>,
    issue: Option<Scalar>,
}

fn read(source: &Source, mapper: &mut Mapper) -> Result<bool> {
    if !source.text.contains("sep") || !source.text.contains("requirements") {
        return Ok(false);
    }
    let root = document::yaml(source)?;
    if root.get("sep").is_none() {
        return Ok(false);
    }
    let sep: Sep = root.read(source)?;
    let nodes = root.get("requirements").and_then(Node::as_list);
    let area: Arc<str> = format!("SEP-{}", &*sep.number).into();
    let mut id_generator =
        IdGenerator::new(sep.requirements.iter().filter_map(|row| row.check.clone()));
    let mut checks_seen = FxHashSet::default();

    for (row, node) in sep.requirements.iter().zip(nodes.unwrap_or_default()) {
        let text = one_line(&row.text);
        let id = match (&row.check, node.get("check")) {
            // One check may verify several rows, and only the first can take its name.
            (Some(check), Some(node)) if checks_seen.insert(check) => {
                let range = node.span(source).range();
                Inline::plain(check, range.clone(), range)
            }
            _ => Inline::unplaced(&id_generator.mint(&area.to_lowercase(), None, &text)),
        };
        let record = Record {
            text,
            area: area.clone(),
            ..record(id, row, node.span(source))
        };
        if let Some(requirement) = mapper.requirement(record) {
            add(requirement, row, &sep, mapper);
        }
    }
    Ok(true)
}

fn record(id: Inline, row: &Row, span: Span) -> Record {
    let mut record = Record::new(id, span);
    let issue = row.issue.iter().map(|issue| issue.0.clone());
    record.attributes = issue.map(|issue| ("issue".to_owned(), issue)).collect();
    record
}

/// Adds the requirement of a row, with its cover or its waiver.
fn add(mut requirement: Requirement, row: &Row, sep: &Sep, mapper: &mut Mapper) {
    let url = row.url.as_deref().or(sep.spec_url.as_deref());
    requirement.url = url.map(Into::into);
    if let Some(check) = &row.check {
        let test = TestId::of_check(mapper.context.suite_runner, None, check);
        mapper.catalogue.claims.push(cover(&requirement, test));
    } else if let Some(reason) = &row.excluded {
        requirement.notes.push(Note {
            roles: requirement.roles,
            text: format!("n/a: {}", one_line(reason)),
        });
    }
    mapper.catalogue.signs.is_declared = true;
    mapper.catalogue.requirements.push(requirement);
}

fn cover(requirement: &Requirement, test: TestId) -> Claim {
    Claim {
        target: Target {
            ids: vec![requirement.id.clone().into()],
            revs: Some(requirement.revs),
            roles: Some(requirement.roles),
            ..Target::default()
        },
        kind: ClaimKind::Cover(Cover::Known(test)),
        origin: Origin::Set,
        span: requirement.span.clone(),
    }
}
