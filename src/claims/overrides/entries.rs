//! Turns one entry of an overrides file into claims.

use std::sync::Arc;

use super::manual;
use super::schema::{
    Applies, CellKeys, CoverEntry, Gap, KINDS, LabelEntry, LabelValue, Manual, Waive,
};
use crate::claims::Scopes;
use crate::claims::target::parse_list;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::files::document::Entry;
use crate::files::{Tree, paths};
use crate::model::{
    Axes, Axis, AxisSet, Claim, ClaimKind, Cover, Label, Labels, List, Origin, Selection,
    StatusOverride, Target, TestId, WrittenName, one_line,
};

/// A cover makes a claim for each of its tests. Any other entry makes one claim.
pub fn claims(entry: Entry, project: &Project, scopes: &Scopes) -> Result<Vec<Claim>> {
    let reader = EntryReader {
        span: entry.span.clone(),
        axes: &project.axes,
        scopes,
    };
    match entry.key.as_str() {
        "waive" => reader.waive(entry.read()?),
        "applies" => reader.applies(entry.read()?),
        "gap" => reader.gap(entry.read()?),
        "cover" => reader.cover(entry.read()?),
        "manual" => reader.manual(entry.read()?, &project.tree),
        "label" => reader.label(entry.read()?),
        _ => entry.unknown_key(&KINDS).fail(),
    }
}

struct EntryReader<'a> {
    /// The whole entry.
    span: Span,
    axes: &'a Axes,
    scopes: &'a Scopes,
}

impl EntryReader<'_> {
    fn waive(&self, entry: Waive) -> Result<Vec<Claim>> {
        if entry.reason.trim().is_empty() {
            let help = "say why the requirement does not apply";
            return Diagnostic::error(Code::InvalidValue, "a waiver needs a reason", help)
                .at(&self.span.of(&entry.reason))
                .fail();
        }
        let waiver = StatusOverride::Waive {
            reason: one_line(&entry.reason),
            unless: entry
                .unless
                .clone()
                .map(|text| text.map(|text| text.trim().to_owned())),
        };
        self.status_override(entry.cell_keys(), waiver)
    }

    fn applies(&self, entry: Applies) -> Result<Vec<Claim>> {
        let reason = one_line(entry.reason.as_deref().unwrap_or_default());
        self.status_override(entry.cell_keys(), StatusOverride::Applies { reason })
    }

    fn gap(&self, entry: Gap) -> Result<Vec<Claim>> {
        let issue =
            tracked(&entry.issue).map_err(|failure| failure.at(&self.span.of(&entry.issue)))?;
        let tests = entry.test.iter().flat_map(|tests| tests.iter());
        let gap = StatusOverride::Gap {
            issue: Some(issue),
            reason: one_line(entry.reason.as_deref().unwrap_or_default()),
            expected_failures: tests
                .map(|test| Cover::Written(written_name(test)))
                .collect(),
        };
        self.status_override(entry.cell_keys(), gap)
    }

    fn cover(&self, entry: CoverEntry) -> Result<Vec<Claim>> {
        self.refuse_empty("test", &entry.test)?;
        let target = self.target(entry.cell_keys())?;
        let mut claims = Vec::new();
        for test in entry.test.iter() {
            let name = written_name(test);
            // The `[[scope]]` of the test's file fills in what the entry leaves out.
            let target = self.scopes.complete(target.clone(), name.owner_name());
            claims.push(self.claim(target, ClaimKind::Cover(Cover::Written(name))));
        }
        Ok(claims)
    }

    fn manual(&self, entry: Manual, tree: &Tree) -> Result<Vec<Claim>> {
        let target = self.target(entry.cell_keys())?;
        if target.selection.is_some() {
            let help =
                "name each id: a selection would also claim the requirements that are added later";
            return Diagnostic::error(Code::InvalidValue, "a record takes only ids", help)
                .at(&self.span)
                .fail();
        }
        let record = manual::record(&entry, &self.span, tree)?;
        Ok(vec![
            self.claim(target, ClaimKind::Manual(Arc::new(record))),
        ])
    }

    fn label(&self, entry: LabelEntry) -> Result<Vec<Claim>> {
        let target = self.target(entry.cell_keys())?;
        let mut labels = Labels::new();
        for (key, value) in entry.labels {
            labels.insert(key, label(value));
        }
        Ok(vec![self.claim(target, ClaimKind::Label(labels))])
    }

    fn status_override(&self, keys: CellKeys, status: StatusOverride) -> Result<Vec<Claim>> {
        let kind = ClaimKind::Override(Box::new(status));
        Ok(vec![self.claim(self.target(keys)?, kind)])
    }

    fn claim(&self, target: Target, kind: ClaimKind) -> Claim {
        Claim {
            target,
            kind,
            origin: Origin::Override,
            span: self.span.clone(),
        }
    }

    fn target(&self, keys: CellKeys) -> Result<Target> {
        let list = |key: &str, list: Option<&Spanned<List>>| match list {
            Some(list) => self.refuse_empty(key, list).map(|()| list.value.clone()),
            None => Ok(List::default()),
        };
        let selection = Selection {
            id: list("id", keys.id)?,
            area: list("area", keys.area)?,
            level: list("level", keys.level)?,
            label: list("label", keys.label)?,
            ..Selection::default()
        };
        if selection.is_empty() {
            let help = "give it an `id`, or an `area`, `level` or `label`";
            return Diagnostic::error(Code::InvalidValue, "this entry names no requirement", help)
                .at(&self.span)
                .fail();
        }
        let has_only_ids = [keys.area, keys.level, keys.label]
            .iter()
            .all(Option::is_none);
        Ok(Target {
            ids: if has_only_ids {
                selection.id.to_vec()
            } else {
                Vec::new()
            },
            selection: (!has_only_ids).then(|| Box::new(selection)),
            id_prefix: None,
            revs: self.axis_values("rev", keys.rev, &self.axes.revs)?,
            written_revs: Spanned::place_of(keys.rev),
            last_named_rev: keys
                .rev
                .and_then(|rev| self.axes.revs.last_named(&rev.joined())),
            roles: self.axis_values("role", keys.role, &self.axes.roles)?,
        })
    }

    /// `None` if the entry leaves the key out.
    fn axis_values(
        &self,
        key: &str,
        list: Option<&Spanned<List>>,
        axis: &Axis,
    ) -> Result<Option<AxisSet>> {
        let Some(list) = list else {
            return Ok(None);
        };
        self.refuse_empty(key, list)?;
        parse_list(axis, Some(list), &self.span.of(list))
    }

    fn refuse_empty(&self, key: &str, list: &Spanned<List>) -> Result<()> {
        if list.strs().any(|item| !item.trim().is_empty()) {
            return Ok(());
        }
        let message = format!("`{key}` is empty");
        Diagnostic::error(Code::InvalidValue, message, "name at least one")
            .at(&self.span.of(list))
            .fail()
    }
}

fn label(value: LabelValue) -> Label {
    match value {
        LabelValue::Flag(flag) => Label::One(flag.to_string()),
        LabelValue::One(text) => Label::One(text.0),
        LabelValue::Many(texts) => Label::Many(texts.into_iter().map(|text| text.0).collect()),
    }
}

fn written_name(test: &Spanned<String>) -> Box<WrittenName> {
    Box::new(WrittenName {
        literal: String::new(),
        pattern: test.clone().map(|test| with_normal_path(&test)),
    })
}

/// `./tests/a.rs::name` becomes `tests/a.rs::name`. The name is left as it is.
fn with_normal_path(test: &str) -> String {
    let (path, _) = TestId::split(test);
    paths::normalize(path) + &test[path.len()..]
}

/// A gap's issue in its usual spelling. "TODO" or "none" tracks nothing, so it is an error, which
/// has no span.
pub fn tracked(issue: &str) -> Result<String> {
    let issue = issue.trim();
    if is_number(issue) {
        return Ok(format!("#{issue}"));
    }
    let is_url = issue.starts_with("https://") || issue.starts_with("http://");
    // Such as `#77`, `owner/repo#77`, `PROJ-77`, or GitLab's `!77`.
    let is_key = issue
        .rsplit_once(['#', '-', '!'])
        .is_some_and(|(_, number)| is_number(number));
    if (is_url || is_key) && !issue.contains(char::is_whitespace) {
        return Ok(issue.to_owned());
    }
    let message = format!("`{issue}` does not name an issue");
    let help = "write `#77`, a URL, or a tracker key such as `PROJ-77`";
    Diagnostic::error(Code::InvalidValue, message, help).fail()
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{Scopes, claims, tracked};
    use crate::config::{CONFIG_FILE, Project};
    use crate::files::{Source, Tree, document};

    #[test]
    fn an_error_points_at_the_value() {
        let folder = tempfile::tempdir().unwrap();
        let config = toml::from_str("revisions = ['v1']\nroles = ['server']").unwrap();
        let tree = Arc::new(Tree::new(folder.path()));
        let project = Project::with_config(tree, config, CONFIG_FILE).unwrap();
        for (text, underlined) in [
            ("applies = { id = 'v9', rev = ['v1', 'v9'] }", "'v9'"),
            ("applies = { id = 'a', role = 'sever' }", "'sever'"),
            ("applies = { id = 'a', role = [] }", "[]"),
            ("waive = { id = 'a', reason = ' ' }", "' '"),
            ("gap = { id = 'a', issue = 'TODO' }", "'TODO'"),
            ("cover = { id = 'a', test = [''] }", "['']"),
        ] {
            let source = Source::new("o.toml", text);
            let entry = document::toml_entries(&source).unwrap().remove(0);
            let failure = claims(entry, &project, &Scopes::default()).unwrap_err();
            let start = text.rfind(underlined).unwrap();
            let expected = source.span(start..start + underlined.len());
            assert_eq!(failure.0[0].span, Some(expected), "{text}");
        }
    }

    #[test]
    fn an_issue_is_a_number_a_url_or_a_key() {
        assert_eq!(tracked(" 77 ").unwrap(), "#77");
        for issue in ["#77", "a/b#77", "PROJ-77", "!77", "https://example.com/x"] {
            assert_eq!(tracked(issue).unwrap(), issue);
        }
        for issue in ["", "TODO", "#", "see #77", "PROJ-x"] {
            assert!(tracked(issue).is_err(), "{issue}");
        }
    }
}
