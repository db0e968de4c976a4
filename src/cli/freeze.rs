use std::collections::BTreeMap;

use super::flags::overwrite;
use super::session::Session;
use crate::catalogue::sets;
use crate::config::{Project, Set, edit};
use crate::diagnostic::{Code, Diagnostic, Result, count};
use crate::files::{Owner, Source, may_replace, write_text};
use crate::model::Cell;
use crate::workspace::{Protected, Purpose};

#[derive(clap::Args)]
pub struct Args {
    /// The revision that has shipped; leave it out in a project that has none
    rev: Option<String>,
    /// Replace a set that is frozen already
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, session: &mut Session) -> Result<()> {
    let workspace = session.workspace(Purpose::Matrix)?;
    let (project, matrix) = (&workspace.project, &workspace.matrix);
    let rev = if matrix.axes.revs.len() == 1 && args.rev.is_none() {
        0
    } else {
        matrix.axes.revs.index(&args.rev.unwrap_or_default())?
    };
    let name = matrix.axes.revs.name(rev);
    let configured = project.config.set.iter().find(|set| set.runner.is_none());
    // An outside suite's sets may have the usual folder.
    let folder = if project.config.set.is_empty() {
        "requirements"
    } else {
        "frozen"
    };
    let default = Set {
        path: format!(
            "{folder}/{}.yaml",
            if name.is_some() { "{rev}" } else { "frozen" }
        )
        .into(),
        runner: None,
    };
    let path = configured.unwrap_or(&default).path_for(name);
    if project.tree.exists(&path) && !args.force {
        let help = "a frozen set should not change; to replace it all the same, pass `--force`";
        return Diagnostic::error(Code::ForeignFile, format!("`{path}` exists already"), help)
            .fail();
    }

    let file = project.tree.resolve(&path)?;
    let is_own_set = workspace
        .sets
        .iter()
        .any(|set| !set.has_runner && set.path == path);
    if !is_own_set && Protected::new(&workspace, &[]).contains(&file) {
        may_replace(&path, Owner::Input, overwrite(args.force), "")?;
    }
    // Waived cells are listed too, so that one counts again when its waiver goes.
    let is_catalogued =
        |cell: &Cell| sets::origin(&workspace.sets, matrix.requirement(cell)).is_none();
    let mut by_role = BTreeMap::<usize, Vec<&str>>::new();
    for cell in matrix
        .cells
        .iter()
        .filter(|cell| cell.rev == rev && cell.is_addressed() && is_catalogued(cell))
    {
        by_role
            .entry(cell.role)
            .or_default()
            .push(&matrix.requirement(cell).id);
    }
    if by_role.is_empty() {
        return super::empty_selection().fail();
    }
    let mut text = String::from(
        "# Frozen by `reqmatrix freeze`. Requirements that this does not list are shown, but not scored.\n",
    );
    for (role, ids) in &by_role {
        text += &format!(
            "{}:\n",
            scalar(matrix.axes.roles.name(*role).unwrap_or("all"))
        );
        text.extend(ids.iter().map(|id| format!("  - {}\n", scalar(id))));
    }
    let config_file = &project.config_span.path;
    let new_config = configured
        .is_none()
        .then(|| config_with_set(project, &default))
        .transpose()?;
    write_text(&file, &text)?;
    session.print_line(&format!(
        "Wrote {path} with {}",
        count(by_role.values().map(Vec::len).sum(), "cell")
    ));
    if let Some(config) = new_config {
        write_text(&project.tree.resolve(config_file)?, &config)?;
        session.print_line(&format!("Added a [[set]] to {config_file}"));
    }
    session.print_next("commit it; `reqmatrix diff` then fails a branch that edits it");
    Ok(())
}

fn config_with_set(project: &Project, set: &Set) -> Result<String> {
    let path = &project.config_span.path;
    let config = if project.tree.exists(path) {
        project.tree.read(path)?
    } else {
        Source::new(path, "")
    };
    edit::with_entry(
        &config,
        "set",
        toml_edit::Table::from_iter([("path", set.path.as_str())]),
    )
}

/// In quotes, unless YAML is sure to read it as the same string.
fn scalar(text: &str) -> String {
    let is_word = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    let is_keyword = [
        "null", "true", "false", "yes", "no", "on", "off", "y", "n", "nan", "inf", "infinity",
    ]
    .contains(&&*text.to_lowercase());
    if is_word && !is_keyword {
        text.to_owned()
    } else {
        serde_json::Value::from(text).to_string()
    }
}
