//! The MCP suite's SEP files: each row is verified by a check, excluded with a reason, or neither.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use crate::catalogue::mint::IdGenerator;
use crate::catalogue::{Catalogue, Context, Format};
use crate::diagnostic::{OrReport, Result, Span, Spanned};
use crate::files::Source;
use crate::files::document::{self, Node};
use crate::model::{
    Claim, ClaimKind, Cover, Label, Level, Note, Origin, Requirement, Scalar, Target, TestId,
    one_line,
};

pub const FORMAT: Format = Format {
    extensions: &["yaml", "yml"],
    read,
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

fn read(source: &Source, context: &Context) -> Catalogue {
    let mut catalogue = Catalogue::default();
    read_into(&mut catalogue, source, context).or_report(&mut catalogue.diagnostics);
    catalogue
}

fn read_into(catalogue: &mut Catalogue, source: &Source, context: &Context) -> Result<()> {
    let root = document::yaml(source)?;
    // Other YAML files may lie in the catalogue's folder.
    if root.get("sep").is_none() {
        return Ok(());
    }
    let sep: Sep = root.read(source)?;
    let nodes = root.get("requirements").and_then(Node::as_list);
    let area: Arc<str> = format!("SEP-{}", &*sep.number).into();
    let mut id_generator =
        IdGenerator::new(sep.requirements.iter().filter_map(|row| row.check.clone()));
    let mut checks_seen = FxHashSet::default();

    for (row, node) in sep.requirements.iter().zip(nodes.unwrap_or_default()) {
        let mut requirement = requirement(row, &sep, &area, node.span(source), context);
        match &row.check {
            // One check may verify several rows, and only the first can take its name.
            Some(check) if checks_seen.insert(check) => {
                requirement.id = check.clone();
                requirement.written_id = place_of_check(source, node);
            }
            _ => requirement.id = id_generator.mint(&area.to_lowercase(), None, &requirement.text),
        }
        if let Some(check) = &row.check {
            let test = TestId::of_check(context.suite_runner, None, check);
            catalogue.claims.push(cover(&requirement, test));
        }
        catalogue.requirements.push(requirement);
    }
    Ok(())
}

/// The requirement of a row, with no id yet. The files name no revisions or roles, so it has all.
fn requirement(
    row: &Row,
    sep: &Sep,
    area: &Arc<str>,
    span: Span,
    context: &Context,
) -> Requirement {
    let (revs, roles) = (context.axes.revs.all(), context.axes.roles.all());
    let text = one_line(&row.text);
    let mut requirement = Requirement::new(String::new(), text, revs, roles, area.clone(), span);
    requirement.level = Level::of_text(&requirement.text);
    requirement.url = row
        .url
        .as_deref()
        .or(sep.spec_url.as_deref())
        .map(Into::into);
    if let Some(issue) = &row.issue {
        let label = Label::One(issue.0.clone());
        requirement.labels.insert("issue".to_owned(), label);
    }
    if let (None, Some(reason)) = (&row.check, &row.excluded) {
        let text = format!("n/a: {}", one_line(reason));
        requirement.notes.push(Note { roles, text });
    }
    requirement
}

fn place_of_check(source: &Source, row: &Node) -> Spanned<()> {
    match row.get("check") {
        Some(check) => Spanned::new((), check.span(source).range()),
        None => Spanned::default(),
    }
}

fn cover(requirement: &Requirement, test: TestId) -> Claim {
    Claim {
        target: Target {
            ids: vec![requirement.id.clone().into()],
            id_prefix: None,
            revs: Some(requirement.revs),
            roles: Some(requirement.roles),
        },
        kind: ClaimKind::Cover(Cover::Known(test)),
        origin: Origin::Set,
        span: requirement.span.clone(),
    }
}
