//! Which changes the cells of one requirement show.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::Pair;
use super::{Change, ChangeClass, ChangeDetail, ChangeKind};
use crate::diagnostic::Span;
use crate::model::{Cell, ClaimKind, Status};
use crate::workspace::Workspace;

pub struct Comparer<'a> {
    base: &'a Workspace,
    head: &'a Workspace,
    /// Files that the base could not read whole, so that a row of theirs may only seem new.
    broken: FxHashSet<&'a str>,
    /// The text of a file in the base and now.
    texts: FxHashMap<&'a str, Option<(String, String)>>,
}

impl<'a> Comparer<'a> {
    pub fn new(base: &'a Workspace, head: &'a Workspace) -> Self {
        Self {
            base,
            head,
            broken: base.broken_files.iter().map(|path| &**path).collect(),
            texts: FxHashMap::default(),
        }
    }

    /// The same change in several revisions and roles is one.
    pub fn changes<'p>(&mut self, pairs: impl Iterator<Item = &'p Pair<'a>>) -> Vec<Change>
    where
        'a: 'p,
    {
        let mut alike = BTreeMap::<(ChangeKind, ChangeDetail), Vec<&Pair>>::new();
        for pair in pairs {
            for change in self
                .of_status(pair)
                .into_iter()
                .chain(self.of_wording(pair).into_iter().flatten())
            {
                alike.entry(change).or_default().push(pair);
            }
        }
        alike
            .into_iter()
            .filter_map(|((kind, what), pairs)| self.change(kind, what, &pairs))
            .collect()
    }

    fn of_status(
        &mut self,
        &Pair {
            before,
            after,
            forerunner,
        }: &Pair<'a>,
    ) -> Option<(ChangeKind, ChangeDetail)> {
        let kind = match (before, after) {
            (Some(before), None) if before.is_addressed() => ChangeKind::Removed,
            (_, None) => return None,
            (Some(before), Some(after))
                if before.is_scored() && !after.is_scored() && after.applies() =>
            {
                ChangeKind::NowUnscored
            }
            (Some(before), Some(after))
                if before.status() == after.status() && before.is_scored() == after.is_scored() =>
            {
                return None;
            }
            (None, Some(after)) if !after.is_addressed() => return None,
            (_, Some(after)) => match after.status() {
                Status::Missing if !after.is_scored() => ChangeKind::NowUnscored,
                Status::Missing if before.is_some() => ChangeKind::BecameMissing,
                Status::Missing => ChangeKind::NewMissing,
                Status::Gap => ChangeKind::NewGap,
                status
                    if forerunner
                        .is_some_and(|it| it.status() == status && self.is_inherited(after)) =>
                {
                    ChangeKind::Inherited
                }
                Status::NotApplicable => ChangeKind::NewWaiver,
                Status::Tested => ChangeKind::NowTested,
            },
        };
        let status = |cell: Option<&Cell>| cell.map(|cell| cell.status().name().to_owned());
        let reason = match kind {
            ChangeKind::NowUnscored => {
                after.and_then(|cell| Some(cell.unscored.as_ref()?.describe()))
            }
            ChangeKind::Removed => return Some((kind, ChangeDetail::default())),
            _ => after.and_then(Cell::reason).map(str::to_owned),
        };
        Some((
            kind,
            ChangeDetail {
                before: status(before),
                after: status(after),
                reason,
                issue: after.and_then(Cell::issue).map(str::to_owned),
            },
        ))
    }

    /// Whether a cell of a new revision owes its status only to lines that the base had word for word.
    fn is_inherited(&mut self, cell: &'a Cell) -> bool {
        let matrix = &self.head.matrix;
        if cell.status() == Status::NotApplicable {
            return cell.decided_by.is_none() || self.was_written(matrix.span_of(cell));
        }
        matrix
            .claims_on(cell)
            .filter(|claim| matches!(claim.kind, ClaimKind::Cover(_)))
            .all(|claim| self.was_written(&claim.span))
    }

    fn was_written(&mut self, span: &'a Span) -> bool {
        let (then, now) = (&self.base.project.tree, &self.head.project.tree);
        let read = || {
            Some((
                then.read_lossy(&span.path).ok()?.text,
                now.read_lossy(&span.path).ok()?.text,
            ))
        };
        let texts = self.texts.entry(&span.path).or_insert_with(read);
        let was_there = |(then, now): &(String, String)| {
            then == now
                || now.get(span.range()).is_some_and(|words| {
                    then.match_indices(words)
                        .any(|(at, _)| then[at + words.len()..].starts_with(['\n', ' ']))
                })
        };
        texts.as_ref().is_some_and(was_there)
    }

    fn of_wording(&self, pair: &Pair) -> [Option<(ChangeKind, ChangeDetail)>; 2] {
        let Some((before, after)) = pair.before.or(pair.forerunner).zip(pair.after) else {
            return [None, None];
        };
        let (then, now) = (
            self.base.matrix.requirement(before),
            self.head.matrix.requirement(after),
        );
        // A row that addresses none of the project's roles still shows, through the first of them.
        let is_shown = after.is_addressed() || now.roles.is_empty() && after.role == 0;
        [
            (ChangeKind::Reworded, &*then.text, &*now.text),
            (
                ChangeKind::LevelChanged,
                then.level.name(),
                now.level.name(),
            ),
        ]
        .map(|(kind, before, after)| {
            (is_shown && before != after).then(|| {
                (
                    kind,
                    ChangeDetail {
                        before: Some(before.to_owned()),
                        after: Some(after.to_owned()),
                        ..ChangeDetail::default()
                    },
                )
            })
        })
    }

    fn change(&self, kind: ChangeKind, what: ChangeDetail, pairs: &[&Pair]) -> Option<Change> {
        let is_gone = kind == ChangeKind::Removed;
        let matrix = if is_gone {
            &self.base.matrix
        } else {
            &self.head.matrix
        };
        let cells: Vec<&Cell> = pairs
            .iter()
            .filter_map(|pair| if is_gone { pair.before } else { pair.after })
            .collect();
        let (first, requirement) = (*cells.first()?, matrix.requirement(cells.first()?));
        let first_cover = matrix
            .claims_on(first)
            .find(|claim| matches!(claim.kind, ClaimKind::Cover(_)))
            .map(|claim| &claim.span);
        let span = match kind {
            ChangeKind::Removed => Some(Span::whole_file(&requirement.span.path))
                .filter(|span| self.head.project.tree.exists(&span.path)),
            ChangeKind::Reworded | ChangeKind::LevelChanged | ChangeKind::NewMissing => {
                Some(requirement.span.clone())
            }
            ChangeKind::NowTested | ChangeKind::Inherited if first.status() == Status::Tested => {
                first_cover.cloned()
            }
            _ => Some(matrix.span_of(first).clone()),
        };
        let lost = pairs
            .iter()
            .filter_map(|pair| pair.before)
            .filter(|_| matches!(kind, ChangeKind::BecameMissing | ChangeKind::NewWaiver));
        let tests: BTreeSet<_> = cells
            .iter()
            .copied()
            .chain(lost)
            .flat_map(|cell| &cell.tests)
            .collect();
        let may_be_old =
            kind == ChangeKind::NewMissing && self.broken.contains(&*requirement.span.path);
        let name = |name: Option<&str>| name.map(str::to_owned);
        Some(Change {
            kind,
            class: if may_be_old {
                ChangeClass::Review
            } else {
                kind.class()
            },
            id: requirement.id.clone(),
            level: requirement.level,
            scope: matrix.describe(cells.iter().copied()),
            cells: cells
                .iter()
                .map(|cell| (name(matrix.rev(cell)), name(matrix.role(cell))))
                .collect(),
            what,
            span,
            tests: tests.into_iter().cloned().collect(),
            help: matches!(kind, ChangeKind::BecameMissing | ChangeKind::NewMissing)
                .then(|| matrix.how_to_cover(first)),
        })
    }
}
