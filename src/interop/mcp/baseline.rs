//! The MCP suite's expected-failures file, read as gaps: `ROLE: [SCENARIO, SCENARIO:CHECK]`.

use std::collections::BTreeMap;

use crate::claims::overrides::KINDS;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::files::{Source, document};
use crate::model::{Claim, ClaimKind, Cover, Origin, StatusOverride, Target, TestId};

pub fn read(source: &Source, project: &Project) -> Result<Vec<Result<Vec<Claim>>>> {
    let (file, places) = (Span::whole_file(&source.path), document::yaml_items(source));
    let mut claims = Vec::new();
    for (role, entries) in
        document::yaml::<Option<BTreeMap<String, Option<Vec<serde_json::Value>>>>>(source)?
            .unwrap_or_default()
    {
        if KINDS.contains(&&*role) {
            let message = "a YAML file here is read as a suite's expected failures, by role";
            let help = "write overrides in a `.toml` or `.json` file";
            return Diagnostic::error(Code::Unreadable, message, help)
                .at(&file)
                .focus(role)
                .fail();
        }
        let roles = project
            .axes
            .roles
            .parse(&role)
            .map_err(|failure| failure.at(&file))?;
        let gap = |entry: serde_json::Value| {
            let text = entry.as_str().unwrap_or_default();
            let (scenario, check) = text
                .split_once(':')
                .map_or((text, None), |(scenario, check)| (scenario, Some(check)));
            if scenario.is_empty() || check == Some("") {
                let help = "write `scenario` or `scenario:check`, with no space after the colon";
                let key = entry
                    .as_object()
                    .and_then(|map| map.keys().next())
                    .map_or(text, String::as_str);
                return Diagnostic::error(
                    Code::InvalidValue,
                    format!("{entry} is not an entry"),
                    help,
                )
                .at(&file)
                .focus(key)
                .fail();
            }
            let span = places.get(text).unwrap_or(&file).clone();
            let remark = source
                .text
                .get(span.range().end..)
                .and_then(|rest| rest.lines().next()?.split_once("# "))
                .map(|(_, remark)| remark.trim());
            let suite = project.config.suite_runner();
            let expected_failures = vec![Cover::Known(match check {
                Some(check) => TestId::of_check(suite, Some(scenario), check),
                None => TestId::of_suite(suite, scenario),
            })];
            let status_override = StatusOverride::Gap {
                issue: None,
                reason: remark.unwrap_or("expected to fail").to_owned(),
                expected_failures,
            };
            let target = Target {
                ids: vec![scenario.to_owned().into()],
                roles: Some(roles),
                ..Target::default()
            };
            Ok(vec![Claim {
                target,
                kind: ClaimKind::Override(Box::new(status_override)),
                origin: Origin::OtherTool,
                span,
            }])
        };
        claims.extend(
            entries
                .into_iter()
                .flatten()
                .filter(|_| !roles.is_empty())
                .map(gap),
        );
    }
    Ok(claims)
}
