//! The MCP suite's SEP files: each row is verified by a check, excluded with a reason, or neither.

use std::sync::Arc;

use serde::Deserialize;

use super::mint::Minter;
use super::{Context, Found};
use crate::diagnostic::{Place, Report};
use crate::model::{
    Claim, ClaimKind, Cover, Label, Level, Note, Origin, Requirement, Target, TestName, Text,
    one_line,
};
use crate::project::{Source, document};

#[derive(Deserialize)]
struct Sep {
    sep: Text,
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
    issue: Option<Text>,
}

pub fn read(source: &Source, context: &Context) -> Found {
    let mut found = Found::default();
    let value = document::yaml::<serde_json::Value>(source)
        .report(&mut found.diagnostics)
        .filter(|value| value.get("sep").is_some());
    let file = Place::whole_file(&source.path);
    let sep = value.and_then(|value| {
        document::from_value::<Sep>(value)
            .map_err(|failure| failure.at(&file))
            .report(&mut found.diagnostics)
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
    let mut minter = Minter::new(requirements.iter().filter_map(|row| row.check.clone()));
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
        let place = starts.next().map_or(file.clone(), |start| {
            source.place(start..start + source.text[start..].find('\n').unwrap_or(0))
        });
        let text = one_line(&text);
        // One check may verify several rows, and only the first can take its name.
        let named = check
            .clone()
            .filter(|check| found.requirements.iter().all(|row| row.id != *check));
        let id = named.unwrap_or_else(|| minter.mint(&area.to_lowercase(), None, &text));
        let mut requirement =
            Requirement::new(id.clone(), text, revs, roles, area.clone(), place.clone());
        requirement.level = Level::of_text(&requirement.text);
        requirement.url = url.or(spec_url.clone()).map(Into::into);
        requirement
            .labels
            .extend(issue.map(|issue| ("issue".to_owned(), Label::One(issue.0))));
        match (check, excluded) {
            (Some(check), _) => {
                let test =
                    TestName::new(context.suite_runner, &format!("{}#{check}", TestName::ANY));
                let target = Target {
                    ids: vec![id],
                    id_prefix: None,
                    revs: Some(revs),
                    roles: Some(roles),
                };
                found.claims.push(Claim {
                    target,
                    kind: ClaimKind::Cover(Cover::Known(test)),
                    origin: Origin::Set,
                    place,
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
