//! Writes down what a revision requires, as a frozen set.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::catalogue::sets::{self, SetKind};
use crate::config::{Project, Set, edit};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Overwrite, Ownership, Source, may_replace, write_text};
use crate::model::Axis;
use crate::workspace::{Protected, Workspace};

const HEADER: &str = "# Frozen by `reqmatrix freeze`. Requirements that this does not list are shown, but not scored.\n";

/// The ids that a revision requires, by the index of the role.
type IdsByRole<'a> = BTreeMap<usize, Vec<&'a str>>;

/// What freezing a revision will write.
pub struct Plan {
    pub set: NewText,
    pub cell_count: usize,
    /// The config with a `[[set]]` added, if it has none for the project's own catalogue.
    pub config: Option<NewText>,
}

pub struct NewText {
    /// From the project root.
    pub path: String,
    file: PathBuf,
    text: String,
}

impl NewText {
    pub fn write(&self) -> Result<()> {
        write_text(&self.file, &self.text)?;
        Ok(())
    }
}

/// Writes nothing. `None` if the revision has no cells. `rev` may be left out if there is only one.
pub fn plan(
    workspace: &Workspace,
    rev: Option<&str>,
    overwrite: Overwrite,
) -> Result<Option<Plan>> {
    let project = &workspace.project;
    let axes = &workspace.matrix.axes;
    let rev = match rev {
        None if axes.revs.len() == 1 => 0,
        name => axes.revs.index(name.unwrap_or_default())?,
    };
    let configured = project.config.set.iter().find(|set| set.runner.is_none());
    let default = default_set(project, &axes.revs);
    let path = configured.unwrap_or(&default).path_for(axes.revs.name(rev));
    let file = writable_file(workspace, &path, overwrite)?;

    let ids = required_ids(workspace, rev);
    if ids.is_empty() {
        return Ok(None);
    }
    let config = match configured {
        Some(_) => None,
        None => Some(config_with_set(project, &default)?),
    };
    let text = to_yaml(&ids, &axes.roles);
    Ok(Some(Plan {
        set: NewText { path, file, text },
        cell_count: ids.values().map(Vec::len).sum(),
        config,
    }))
}

fn default_set(project: &Project, revs: &Axis) -> Set {
    // An outside suite's sets may be in `requirements` already.
    let folder = if project.config.set.is_empty() {
        "requirements"
    } else {
        "frozen"
    };
    let name = if revs.is_named() { "{rev}" } else { "frozen" };
    Set {
        path: format!("{folder}/{name}.yaml").into(),
        runner: None,
    }
}

/// Where `path` is on disk, provided that a set may be written there.
fn writable_file(workspace: &Workspace, path: &str, overwrite: Overwrite) -> Result<PathBuf> {
    let tree = &workspace.project.tree;
    if tree.exists(path) && overwrite != Overwrite::Forced {
        let help = "a frozen set should not change; to replace it all the same, pass `--force`";
        return Diagnostic::error(Code::ForeignFile, format!("`{path}` exists already"), help)
            .fail();
    }
    let file = tree.resolve(path)?;
    // A set that was frozen earlier is the only input that may be replaced.
    let is_own_set = workspace
        .sets
        .iter()
        .any(|set| set.kind == SetKind::Catalogue && set.path == path);
    if !is_own_set && Protected::new(workspace, &[]).contains(&file) {
        may_replace(path, Ownership::Input, overwrite, "")?;
    }
    Ok(file)
}

/// Waived cells are listed too, so that one counts again when its waiver goes.
fn required_ids(workspace: &Workspace, rev: usize) -> IdsByRole<'_> {
    let matrix = &workspace.matrix;
    let mut ids = IdsByRole::new();
    for cell in matrix.cells.iter().filter(|cell| cell.rev == rev) {
        let requirement = matrix.requirement(cell);
        let is_catalogued = sets::origin(&workspace.sets, requirement).is_none();
        if cell.is_addressed() && is_catalogued {
            ids.entry(cell.role).or_default().push(&requirement.id);
        }
    }
    ids
}

fn config_with_set(project: &Project, set: &Set) -> Result<NewText> {
    let path = &project.config_span.path;
    let config = if project.tree.exists(path) {
        project.tree.read(path)?
    } else {
        Source::new(path, "")
    };
    let entry = toml_edit::Table::from_iter([("path", set.path.as_str())]);
    Ok(NewText {
        path: path.to_string(),
        file: project.tree.resolve(path)?,
        text: edit::with_entry(&config, "set", entry)?,
    })
}

fn to_yaml(ids_by_role: &IdsByRole, roles: &Axis) -> String {
    let mut text = HEADER.to_owned();
    for (role, ids) in ids_by_role {
        text += &format!("{}:\n", yaml_string(roles.name(*role).unwrap_or("all")));
        for id in ids {
            text += &format!("  - {}\n", yaml_string(id));
        }
    }
    text
}

/// In quotes, unless YAML is sure to read it as the same string.
fn yaml_string(text: &str) -> String {
    /// Some version or parser of YAML reads each of these as null, a boolean or a number.
    const KEYWORDS: [&str; 12] = [
        "null", "true", "false", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity",
    ];
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    if is_word && !KEYWORDS.contains(&text.to_lowercase().as_str()) {
        text.to_owned()
    } else {
        // A JSON string is also a YAML string.
        serde_json::Value::from(text).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::yaml_string;

    #[test]
    fn a_string_is_quoted_if_yaml_could_read_it_as_something_else() {
        assert_eq!(yaml_string("auth/basic-1.x"), "auth/basic-1.x");
        assert_eq!(yaml_string("1.10"), r#""1.10""#);
        assert_eq!(yaml_string("No"), r#""No""#);
        assert_eq!(yaml_string("a: \"b\""), r#""a: \"b\"""#);
    }
}
