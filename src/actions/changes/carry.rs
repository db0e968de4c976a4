//! Extends the evidence of unchanged requirements to another revision. The edits are tried on a
//! copy of the project, in which no cell may get a status that it did not have in the first one.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::rewrite::{self, Rewriter, Syntax};
use super::statement::{Finder, Item, Revs, Statement};
use super::{Fate, Step};
use crate::config::{Project, Require};
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span};
use crate::files::{Draft, Source};
use crate::matrix::Matrix;
use crate::model::{AxisSet, Cell, List};
use crate::workspace::{Purpose, Workspace};

pub struct Carrying {
    pub draft: Draft,
    /// The requirements whose evidence was extended.
    pub ids: BTreeSet<String>,
    /// In the files as they are before the edits.
    pub left: Vec<Left>,
}

/// Something that holds in the first revision, and still does not in the second.
pub struct Left {
    pub span: Span,
    pub ids: Vec<String>,
    pub reason: &'static str,
}

const CHANGED: &str = "changed";
const DROPPED: &str = "dropped";
const SELECTS_CHANGED: &str = "selected together with what has changed";
const HELD_BACK: &str = "unchanged, but has an override that could not be carried";
const TIED: &str = "its tests are those of one revision";
const OF_SCOPE: &str =
    "its [[scope]] has tags of what has changed; end that `rev` in `..` to make those suspect";
const UNEDITABLE: &str = "cannot be edited or split";
const IN_CONFIG: &str = "this setting names the first revision, and not the second";

pub fn carry(workspace: &Workspace, step: Step) -> Result<Carrying> {
    let mut held_back = BTreeSet::new();
    loop {
        let carrying = plan(workspace, step, &held_back)?;
        let tree = Arc::new(carrying.draft.over(&workspace.project.tree));
        let edited = Project::open(tree, &workspace.project.config_span.path)
            .and_then(|project| Workspace::open(project, Purpose::Matrix))
            .and_then(Workspace::without_errors)
            .map_err(|failure| carrying.draft.before_edits(failure))?;
        let wrong = wrongly_changed(&workspace.matrix, &edited.matrix, step);
        let Some(first) = wrong.first() else {
            return Ok(carrying);
        };
        // Each round holds back at least one more, so this ends.
        let known = held_back.len();
        held_back.extend(
            wrong
                .iter()
                .map(|it| workspace.matrix.requirement(it).id.clone()),
        );
        if held_back.len() == known {
            let message = format!(
                "the evidence of {} cannot be carried",
                workspace.matrix.name(&[first])
            );
            let help = "give each of its annotations a line of its own, with only this id";
            let span = workspace.matrix.requirement(first).id_span();
            return Diagnostic::error(Code::Unwritable, message, help)
                .at(&span)
                .fail();
        }
    }
}

/// The cells of `before` that have lost a test, or have another status than carrying should give.
fn wrongly_changed<'a>(before: &'a Matrix, after: &Matrix, step: Step) -> Vec<&'a Cell> {
    let mut wrong = Vec::new();
    for (old_cells, new_cells) in before.cells_by_id().zip(after.cells_by_id()) {
        let fate = Fate::among(before.rows_of(old_cells), step);
        for (old, new) in old_cells.iter().zip(new_cells) {
            let is_source = |it: &&Cell| (it.rev, it.role) == (step.from, new.role);
            let has_status_of_source =
                new_cells.iter().find(is_source).map(Cell::status) == Some(new.status());
            let is_same = old.status() == new.status();
            let is_right = match new.rev == step.to {
                true if fate == Some(Fate::Unchanged) => is_same || has_status_of_source,
                true => is_same && old.tests == new.tests,
                // A cover that names no revision counts for nothing until it has been given one.
                false => old.tests.iter().all(|test| new.tests.contains(test)),
            };
            if !is_right && !new.is_rolled_up() {
                wrong.push(old);
            }
        }
    }
    wrong
}

fn plan(workspace: &Workspace, step: Step, held_back: &BTreeSet<String>) -> Result<Carrying> {
    let finder = Finder {
        workspace,
        step,
        held_back,
    };
    let statements = finder.statements();
    let config_path = &workspace.project.config_span.path;
    let paths = statements.iter().map(|it| &it.claim.span.path);
    let mut sources = BTreeMap::new();
    for path in BTreeSet::from_iter(paths) {
        sources.insert(path, workspace.project.tree.read_lossy(path)?);
    }
    let mut planner = Planner {
        workspace,
        step,
        held_back,
        sources: &sources,
        extended_scopes: BTreeMap::new(),
        edits: BTreeMap::new(),
        ids: BTreeSet::new(),
        left: settings_left(&workspace.project, step),
    };
    planner.choose_scopes(&statements);
    statements.iter().for_each(|it| planner.add(it));

    let mut draft = Draft::default();
    if !planner.extended_scopes.is_empty() {
        let config = workspace.project.tree.read(config_path)?;
        let edits = planner.scope_edits(&config);
        draft.add(config, edits);
    }
    for (path, edits) in planner.edits {
        draft.add(sources[&path].clone(), edits);
    }
    planner.left.sort_by(|a, b| a.span.cmp(&b.span));
    Ok(Carrying {
        draft,
        ids: planner.ids,
        left: planner.left,
    })
}

/// What is required of a revision, and how its tests are run, is for a person to say.
fn settings_left(project: &Project, step: Step) -> Vec<Left> {
    let mut lists = Vec::from_iter(project.config.runner.iter().map(|runner| &runner.rev));
    if let Require::Only(selection) = &*project.config.require {
        lists.push(&selection.rev);
    }
    let left = |list: &List| {
        let revs = project.axes.revs.parse(&list.joined()).ok()?;
        let span = project.config_span.of(list.first()?);
        (revs & step.both() == AxisSet::only(step.from)).then_some(Left {
            span,
            ids: Vec::new(),
            reason: IN_CONFIG,
        })
    };
    lists.into_iter().filter_map(left).collect()
}

struct Planner<'a> {
    workspace: &'a Workspace,
    step: Step,
    held_back: &'a BTreeSet<String>,
    sources: &'a BTreeMap<&'a Arc<str>, Source>,
    /// By position, each with the revisions that it has now.
    extended_scopes: BTreeMap<usize, AxisSet>,
    edits: BTreeMap<Arc<str>, Vec<Edit>>,
    ids: BTreeSet<String>,
    left: Vec<Left>,
}

impl<'a> Planner<'a> {
    /// `None` for a statement that cannot be given revisions of its own.
    fn rewriter(&self, statement: &Statement<'a>) -> Option<Rewriter<'a>> {
        let source = self.sources.get(&statement.claim.span.path)?;
        let rewriter = Rewriter {
            claim: statement.claim,
            source,
            syntax: Syntax::of(statement.claim, source)?,
            axis: &self.workspace.matrix.axes.revs,
        };
        let must_split = statement.has_changed_ids() && statement.items.iter().any(Item::can_pass);
        (!statement.is_tied && (!must_split || rewriter.can_split())).then_some(rewriter)
    }

    /// A scope is extended if that carries something, and all in it that must stay behind can say so.
    fn choose_scopes(&mut self, statements: &[Statement<'a>]) {
        let mut blocked = BTreeSet::new();
        for statement in statements {
            let Revs::OfScope(scope, revs) = statement.revs else {
                continue;
            };
            if statement.items.iter().any(Item::can_pass) {
                self.extended_scopes.insert(scope, revs);
            }
            if statement.is_tied
                || statement.has_changed_ids() && self.rewriter(statement).is_none()
            {
                blocked.insert(scope);
            }
        }
        self.extended_scopes.retain(|it, _| !blocked.contains(it));
    }

    fn scope_edits(&self, config: &Source) -> Vec<Edit> {
        let project = &self.workspace.project;
        let edit = |(&position, &revs): (&usize, &AxisSet)| {
            let range = project.config.scope.get(position)?.rev.as_ref()?.range()?;
            let old = config.text.get(range.clone())?;
            let notation = rewrite::notation(&project.axes.revs, revs | self.step.both(), old);
            Some(Edit::new(
                config.span(range),
                rewrite::quoted(&notation, old),
            ))
        };
        self.extended_scopes.iter().filter_map(edit).collect()
    }

    fn add(&mut self, statement: &Statement<'a>) {
        let (passing, staying): (Vec<&Item>, Vec<&Item>) =
            statement.items.iter().partition(|item| item.can_pass());
        // The revisions that it has to be given, to pass and to stay. `None` where it has them.
        let (to_pass, to_stay) = match statement.revs {
            Revs::OfScope(scope, revs) if self.extended_scopes.contains_key(&scope) => {
                (None, Some(revs))
            }
            Revs::Own(revs) | Revs::OfScope(_, revs) => (Some(revs | self.step.both()), None),
            Revs::Implied => (Some(self.step.both()), Some(AxisSet::only(self.step.from))),
        };
        let rewriter = self.rewriter(statement);
        let edit = rewriter.as_ref().and_then(|rewriter| {
            let ids = |items: &[&Item<'a>]| items.iter().filter_map(|it| it.written).collect();
            match (passing.is_empty(), statement.has_changed_ids()) {
                (true, false) => None,
                (true, true) => to_stay.map(|revs| rewriter.set_revs(revs)),
                (false, false) => to_pass.map(|revs| rewriter.set_revs(revs)),
                (false, true) => {
                    Some(rewriter.split([(ids(&passing), to_pass), (ids(&staying), to_stay)]))
                }
            }
        });
        let span = &statement.claim.span;
        self.edits
            .entry(span.path.clone())
            .or_default()
            .extend(edit);

        let unchanged = passing.iter().flat_map(|item| &item.unchanged).copied();
        match statement.revs {
            _ if rewriter.is_some() || to_pass.is_none() => {
                self.ids.extend(unchanged.map(Into::into))
            }
            _ if statement.is_tied => self.leave(span, unchanged, TIED),
            Revs::OfScope(..) => self.leave(span, unchanged, OF_SCOPE),
            _ => self.leave(span, unchanged, UNEDITABLE),
        }
        self.leave_staying(span, &staying);
    }

    fn leave_staying(&mut self, span: &Span, items: &[&Item]) {
        let changed = items.iter().flat_map(|item| &item.changed).copied();
        let (held_back, changed): (Vec<_>, Vec<_>) =
            changed.partition(|id| self.held_back.contains(*id));
        self.leave(span, changed, CHANGED);
        self.leave(span, held_back, HELD_BACK);
        self.leave(
            span,
            items.iter().flat_map(|it| &it.unchanged).copied(),
            SELECTS_CHANGED,
        );
        self.leave(
            span,
            items.iter().flat_map(|it| &it.dropped).copied(),
            DROPPED,
        );
    }

    fn leave<'i>(
        &mut self,
        span: &Span,
        ids: impl IntoIterator<Item = &'i str>,
        reason: &'static str,
    ) {
        let ids: Vec<String> = ids.into_iter().map(str::to_owned).collect();
        if !ids.is_empty() {
            let span = span.clone();
            self.left.push(Left { span, ids, reason });
        }
    }
}
