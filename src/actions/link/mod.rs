//! Writes the annotation that makes a test cover a requirement.

mod place;
mod style;

use std::fmt;

use crate::claims::{annotation, binding};
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Severity, closest, quoted_list};
use crate::files::Patch;
use crate::matrix::{Matrix, TestPatterns};
use crate::model::{Axis, AxisSet, Cell, Selection, Target, TestId};
use crate::workspace::{LiveTest, Workspace};
pub use style::CommentStyle;

/// What an annotation says. A setting is left out where a `[[scope]]` gives it, or there is no choice.
pub struct Cover {
    id: String,
    rev: Option<String>,
    role: Option<String>,
}

impl fmt::Display for Cover {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "req:covers {}", annotation::spell_id(&self.id))?;
        for (key, value) in [("role", &self.role), ("rev", &self.rev)] {
            if let Some(value) = value {
                write!(f, " {}", annotation::spell_setting(key, value))?;
            }
        }
        Ok(())
    }
}

pub struct Request<'a> {
    pub id: &'a str,
    pub test: &'a LiveTest,
    /// As they would be written after `rev=` and `role=`.
    pub rev: Option<&'a str>,
    pub role: Option<&'a str>,
}

pub struct Link {
    pub cover: Cover,
    /// `None` if the test covers those cells already.
    pub edit: Option<Edit>,
}

impl Link {
    pub fn patch(&self, workspace: &Workspace, test: &LiveTest) -> Result<Option<Patch>> {
        let (tree, file) = (&workspace.project.tree, &test.file);
        let patch = |edit| Patch::new(tree, file.path(), file.text(), vec![edit]);
        self.edit.clone().map(patch).transpose()
    }
}

pub fn plan(workspace: &Workspace, request: &Request) -> Result<Link> {
    let (matrix, test) = (&workspace.matrix, request.test);
    let defaults = workspace
        .scopes
        .complete(Target::default(), test.file.path());
    let mut cells = cells_of(matrix, request.id)?;
    let is_covered = |cell: &&Cell| matrix.covers(cell).any(|it| it.contains(&test.id));
    let id = matrix.requirement(cells[0]).id.clone();

    let (revs, roles) = (&matrix.axes.revs, &matrix.axes.roles);
    let rev = narrow(
        &mut cells,
        revs,
        |cell| cell.rev,
        request.rev,
        defaults.revs,
        |all| Ok(all.iter().last().into_iter().collect()),
    )?;
    let covered_roles: AxisSet = cells
        .iter()
        .copied()
        .filter(is_covered)
        .map(|it| it.role)
        .collect();
    let role = narrow(
        &mut cells,
        roles,
        |cell| cell.role,
        request.role,
        defaults.roles,
        |all| {
            if all.len() == 1 {
                Ok(all)
            } else if covered_roles.is_empty() {
                which_role(&id, all, roles)
            } else {
                Ok(covered_roles)
            }
        },
    )?;
    if cells.is_empty() {
        let message = format!("`{id}` does not apply in the revisions and roles named");
        let help = "`reqmatrix show` says where it does; remove its waiver if that is out of date";
        return Diagnostic::error(Code::NoCell, message, help).fail();
    }
    let cover = Cover { id, rev, role };
    if cells.iter().all(is_covered) {
        return Ok(Link { cover, edit: None });
    }
    let Some(edit) = place::edit(workspace, test, &cover) else {
        let message = format!("no comment can be put on `{}` alone", test.id);
        let help = "put the test on lines of its own, or name it in a [[cover]]";
        return Diagnostic::error(Code::Unwritable, message, help)
            .at(&test.span())
            .fail();
    };
    Ok(Link {
        cover,
        edit: Some(edit),
    })
}

/// The cells of one id, which are never none.
fn cells_of<'a>(matrix: &'a Matrix, id: &str) -> Result<Vec<&'a Cell>> {
    let cells = matrix.select(&Selection {
        id: [id].into_iter().collect(),
        ..Selection::default()
    })?;
    if cells
        .iter()
        .any(|cell| matrix.requirement(cell).id != matrix.requirement(cells[0]).id)
    {
        let message = format!("`{id}` names several requirements");
        return Diagnostic::error(Code::AmbiguousId, message, "link one at a time").fail();
    }
    Ok(cells)
}

/// Keeps the `cells` that the link is for along one axis, and gives the setting to write, if any.
/// That is what was `asked`, or else the scope's `default`, or else what `choose` takes.
fn narrow(
    cells: &mut Vec<&Cell>,
    axis: &Axis,
    position: impl Fn(&Cell) -> usize,
    asked: Option<&str>,
    default: Option<AxisSet>,
    choose: impl FnOnce(AxisSet) -> Result<AxisSet>,
) -> Result<Option<String>> {
    cells.retain(|cell| cell.applies());
    let possible: AxisSet = cells.iter().map(|cell| position(cell)).collect();
    let (chosen, setting) = match (asked, default) {
        (Some(asked), _) => (axis.parse(asked)?, Some(asked.to_owned())),
        (None, Some(default)) if !(default & possible).is_empty() => (default, None),
        _ if possible.is_empty() => (possible, None),
        _ => {
            let chosen = choose(possible)?;
            let names: Vec<&str> = chosen.iter().filter_map(|it| axis.name(it)).collect();
            (chosen, (axis.len() > 1).then(|| names.join(",")))
        }
    };
    cells.retain(|cell| chosen.contains(position(cell)));
    Ok(setting)
}

fn which_role(id: &str, possible: AxisSet, roles: &Axis) -> Result<AxisSet> {
    let names = quoted_list(possible.iter().filter_map(|role| roles.name(role)));
    let message = format!("`{id}` has several roles, and only you know which the test verifies");
    let help = format!("pass `--role` with some of {names}, or give the test's folder a [[scope]]");
    Diagnostic::error(Code::UnscopedCover, message, help).fail()
}

/// The one live test that `name` means: its whole id, or a part that no other test has.
pub fn find_test(workspace: &Workspace, name: &str) -> Result<LiveTest> {
    let (path, spelling) = TestId::split(name);
    let file = workspace
        .test_files
        .get(path)
        .filter(|_| workspace.project.tree.is_listed(path));
    let mut tests = workspace.live_tests_in(file.as_ref().map(|file| &**file.path()));
    if let Some(position) = tests.iter().position(|test| test.id.as_str() == name) {
        return Ok(tests.swap_remove(position));
    }
    let pattern = TestPatterns::new([name]);
    let (mut named, others): (Vec<_>, Vec<_>) = tests
        .into_iter()
        .partition(|it| !it.is_subtest() && pattern.admit(&it.id));
    if named.len() == 1 {
        return Ok(named.swap_remove(0));
    }
    let dead = file.as_ref().and_then(|file| {
        binding::runnable(file, file.find(spelling)?)
            .err()
            .map(|it| (it, file))
    });
    let error = match (dead, named.len()) {
        (Some((unbound, file)), 0) => unbound
            .explain("a link to this test", file.text())
            .with_severity(Severity::Error),
        (None, 0) => {
            let help = match closest(name, others.iter().map(|test| test.id.as_str())) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => {
                    "write it as `PATH::NAME`; `reqmatrix list --unlinked` shows the names".into()
                }
            };
            Diagnostic::error(
                Code::UnknownTest,
                format!("there is no test `{name}`"),
                help,
            )
        }
        (_, number) => {
            let help = format!(
                "write one of {}",
                quoted_list(named.iter().map(|it| it.id.as_str()))
            );
            Diagnostic::error(
                Code::UnknownTest,
                format!("`{name}` could be any of {number} tests"),
                help,
            )
        }
    };
    error.fail()
}
