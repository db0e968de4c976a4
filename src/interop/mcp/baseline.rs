//! The MCP suite's expected-failures file, read as gaps: `ROLE: [SCENARIO, SCENARIO:CHECK]`.

use crate::claims::overrides::KINDS;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::files::document::{self, Node};
use crate::files::{Source, line_end};
use crate::model::{
    Anchor, AxisSet, Claim, ClaimKind, Cover, Origin, StatusOverride, Target, TestId,
};

/// The claims of each entry, or why it has none.
pub fn read(source: &Source, project: &Project) -> Result<Vec<Result<Vec<Claim>>>> {
    let root = document::yaml(source)?;
    if root.is_null() {
        return Ok(Vec::new());
    }
    let suite = project.config.suite_runner();
    let mut claims = Vec::new();
    for (key, entries) in root.members(source)? {
        let roles = read_roles(source, key, project)?;
        let entries = entries.items(source)?;
        // The file may list a role that the project does not play.
        if roles.is_empty() {
            continue;
        }
        for entry in entries {
            claims.push(read_gap(source, entry, roles, suite).map(|gap| vec![gap]));
        }
    }
    Ok(claims)
}

fn read_roles(source: &Source, key: &Node, project: &Project) -> Result<AxisSet> {
    let name = key.as_str().unwrap_or_default();
    let span = key.span(source);
    if KINDS.contains(&name) {
        let message = "a YAML file here is read as a suite's expected failures, by role";
        let help = "write overrides in a `.toml` or `.json` file";
        return Diagnostic::error(Code::Unreadable, message, help)
            .at(&span)
            .fail();
    }
    let roles = project.axes.roles.parse(name);
    roles.map_err(|failure| failure.at(&span))
}

fn read_gap(source: &Source, entry: &Node, roles: AxisSet, suite: &str) -> Result<Claim> {
    let span = entry.span(source);
    let text = entry.as_str().unwrap_or_default();
    let (scenario, check) = match text.split_once(':') {
        Some((scenario, check)) => (scenario, Some(check)),
        None => (text, None),
    };
    if scenario.is_empty() || check == Some("") {
        let message = format!(
            "{} is not an entry",
            entry.read::<serde_json::Value>(source)?
        );
        let help = "write `scenario` or `scenario:check`, with no space after the colon";
        return Diagnostic::error(Code::InvalidValue, message, help)
            .at(&span)
            .fail();
    }
    let test = match check {
        Some(check) => TestId::of_check(suite, Some(scenario), check),
        None => TestId::of_suite(suite, scenario),
    };
    let gap = StatusOverride::Gap {
        issue: None,
        reason: comment_after(source, entry)
            .unwrap_or("expected to fail")
            .to_owned(),
        expected_failures: vec![Cover::Known(test)],
    };
    Ok(Claim {
        target: Target {
            ids: vec![scenario_id(source, entry, scenario)],
            roles: Some(roles),
            ..Target::default()
        },
        kind: ClaimKind::Override(Box::new(gap)),
        origin: Origin::OtherTool(Anchor::Id),
        span,
    })
}

/// The `scenario` that opens `entry`, with a range that leaves out any `:CHECK`.
fn scenario_id(source: &Source, entry: &Node, scenario: &str) -> Spanned<String> {
    match entry.text_range(source) {
        Some(text) => Spanned::new(scenario.to_owned(), text.start..text.start + scenario.len()),
        None => scenario.into(),
    }
}

/// The comment that directly follows an entry on its line.
fn comment_after<'a>(source: &'a Source, entry: &Node) -> Option<&'a str> {
    let rest = source.text.get(entry.text_range(source)?.end..)?;
    let rest = rest[..line_end(rest, 0)].trim_start_matches(['"', '\'', ' ', '\t']);
    if !rest.starts_with('#') {
        return None;
    }
    let (_, comment) = rest.split_once("# ")?;
    Some(comment.trim())
}

#[cfg(test)]
mod tests {
    use super::{AxisSet, ClaimKind, Source, document, read_gap};

    /// The id as it is written, and the reason, of each entry of a list.
    fn gaps(text: &str) -> Vec<String> {
        let source = Source::new("expected.yml", text);
        let root = document::yaml(&source).unwrap();
        let mut gaps = Vec::new();
        for entry in root.items(&source).unwrap() {
            let claim = read_gap(&source, entry, AxisSet::only(0), "suite").unwrap();
            let ClaimKind::Override(gap) = &claim.kind else {
                panic!("not a gap");
            };
            let id = &text[claim.span.of(&claim.target.ids[0]).range()];
            gaps.push(format!("{id}: {}", gap.reason()));
        }
        gaps
    }

    #[test]
    fn each_entry_takes_its_own_comment_as_its_reason() {
        assert_eq!(
            gaps("- ping # slow\n- 'tools:names'  # planned\n- ping\n# not a reason\n"),
            ["ping: slow", "tools: planned", "ping: expected to fail"]
        );
        assert_eq!(gaps("[ping] # of the list\n"), ["ping: expected to fail"]);
    }
}
