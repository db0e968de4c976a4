//! The MCP suite's SEP files: each row is verified by a check, excluded with a reason, or neither.

use std::sync::Arc;

use serde::Deserialize;

use crate::catalogue::mint::IdGenerator;
use crate::catalogue::{Catalogue, Context, Format};
use crate::diagnostic::{OrReport, Span};
use crate::files::{Source, document};
use crate::model::{
    Claim, ClaimKind, Cover, Label, Level, Note, Origin, Requirement, Scalar, Target, TestId,
    one_line,
};

#[derive(Deserialize)]
struct Sep {
    sep: Scalar,
    spec_url: Option<String>,
    requirements: Vec<Row>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    text: String,
    check: Option<String>,
    excluded: Option<String>,
    url: Option<String>,
    issue: Option<Scalar>,
}

pub const FORMAT: Format = Format {
    extensions: &["yaml", "yml"],
    read,
};

fn read(source: &Source, context: &Context) -> Catalogue {
    let mut found = Catalogue::default();
    let value = document::yaml::<serde_json::Value>(source)
        .or_report(&mut found.diagnostics)
        .filter(|value| value.get("sep").is_some());
    let file = Span::whole_file(&source.path);
    let sep = value.and_then(|value| {
        document::from_value::<Sep>(value)
            .map_err(|failure| failure.at(&file))
            .or_report(&mut found.diagnostics)
    });
    let Some(Sep {
        sep,
        spec_url,
        requirements,
    }) = sep
    else {
        return found;
    };

    let (revs, roles) = (context.axes.revs.all(), context.axes.roles.all());
    let area: Arc<str> = format!("SEP-{}", &*sep).into();
    let mut id_generator =
        IdGenerator::new(requirements.iter().filter_map(|row| row.check.clone()));
    let mut starts = source
        .text
        .match_indices("\n")
        .map(|(at, _)| at + 1)
        .filter(|&at| source.text[at..].trim_start_matches(' ').starts_with("- "));
    for Row {
        text,
        check,
        excluded,
        url,
        issue,
    } in requirements
    {
        let span = starts.next().map_or(file.clone(), |start| {
            source.span(start..start + source.text[start..].find('\n').unwrap_or(0))
        });
        let text = one_line(&text);
        // One check may verify several rows, and only the first can take its name.
        let named = check
            .clone()
            .filter(|check| found.requirements.iter().all(|row| row.id != *check));
        let id = named.unwrap_or_else(|| id_generator.mint(&area.to_lowercase(), None, &text));
        let mut requirement =
            Requirement::new(id.clone(), text, revs, roles, area.clone(), span.clone());
        requirement.level = Level::of_text(&requirement.text);
        requirement.url = url.or(spec_url.clone()).map(Into::into);
        requirement
            .labels
            .extend(issue.map(|issue| ("issue".to_owned(), Label::One(issue.0))));
        match (check, excluded) {
            (Some(check), _) => {
                let test = TestId::of_check(context.suite_runner, None, &check);
                let target = Target {
                    ids: vec![id.into()],
                    id_prefix: None,
                    revs: Some(revs),
                    roles: Some(roles),
                };
                found.claims.push(Claim {
                    target,
                    kind: ClaimKind::Cover(Cover::Known(test)),
                    origin: Origin::Set,
                    span,
                });
            }
            (None, Some(reason)) => requirement.notes.push(Note {
                roles,
                text: format!("n/a: {}", one_line(&reason)),
            }),
            (None, None) => {}
        }
        found.requirements.push(requirement);
    }
    found
}
