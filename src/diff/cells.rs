//! Which changes the cells of one requirement show.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairs::Pair;
use super::{Change, Class, Kind, What};
use crate::diagnostic::Place;
use crate::load::Loaded;
use crate::model::{Cell, ClaimKind, Status};

pub struct Comparer<'a> {
    base: &'a Loaded,
    head: &'a Loaded,
    /// Files that the base could not read whole, so that a row of theirs may only seem new.
    broken: FxHashSet<&'a str>,
    /// The text of a file in the base and now.
    texts: FxHashMap<&'a str, Option<(String, String)>>,
}

impl<'a> Comparer<'a> {
    pub fn new(base: &'a Loaded, head: &'a Loaded) -> Self {
        let errors = base
            .diagnostics
            .iter()
            .filter(|diagnostic| diagnostic.is_error());
        Self {
            base,
            head,
            broken: errors
                .filter_map(|error| Some(&*error.place.as_ref()?.path))
                .collect(),
            texts: FxHashMap::default(),
        }
    }

    /// The same change in several revisions and roles is one.
    pub fn changes<'p>(&mut self, pairs: impl Iterator<Item = &'p Pair<'a>>) -> Vec<Change>
    where
        'a: 'p,
    {
        let mut alike = BTreeMap::<(Kind, What), Vec<&Pair>>::new();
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
    ) -> Option<(Kind, What)> {
        let kind = match (before, after) {
            (Some(before), None) if before.is_addressed() => Kind::Removed,
            (_, None) => return None,
            (Some(before), Some(after))
                if before.is_scored() && !after.is_scored() && after.applies() =>
            {
                Kind::NowUnscored
            }
            (Some(before), Some(after))
                if before.status() == after.status() && before.is_scored() == after.is_scored() =>
            {
                return None;
            }
            (None, Some(after)) if !after.is_addressed() => return None,
            (_, Some(after)) => match after.status() {
                Status::Missing if !after.is_scored() => Kind::NowUnscored,
                Status::Missing if before.is_some() => Kind::BecameMissing,
                Status::Missing => Kind::NewMissing,
                Status::Gap => Kind::NewGap,
                status
                    if forerunner
                        .is_some_and(|it| it.status() == status && self.is_inherited(after)) =>
                {
                    Kind::Inherited
                }
                Status::NotApplicable => Kind::NewWaiver,
                Status::Tested => Kind::NowTested,
            },
        };
        let status = |cell: Option<&Cell>| cell.map(|cell| cell.status().name().to_owned());
        let reason = match kind {
            Kind::NowUnscored => after.and_then(|cell| Some(cell.unscored.as_ref()?.describe())),
            Kind::Removed => return Some((kind, What::default())),
            _ => after.and_then(Cell::reason).map(str::to_owned),
        };
        Some((
            kind,
            What {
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
            return cell.decided_by.is_none() || self.was_written(matrix.place_of(cell));
        }
        matrix
            .claims_on(cell)
            .filter(|claim| matches!(claim.kind, ClaimKind::Cover(_)))
            .all(|claim| self.was_written(&claim.place))
    }

    fn was_written(&mut self, place: &'a Place) -> bool {
        let (then, now) = (&self.base.project.tree, &self.head.project.tree);
        let read = || {
            Some((
                then.read_lossy(&place.path).ok()?.text,
                now.read_lossy(&place.path).ok()?.text,
            ))
        };
        let texts = self.texts.entry(&place.path).or_insert_with(read);
        let was_there = |(then, now): &(String, String)| {
            then == now
                || now.get(place.range()).is_some_and(|words| {
                    then.match_indices(words)
                        .any(|(at, _)| then[at + words.len()..].starts_with(['\n', ' ']))
                })
        };
        texts.as_ref().is_some_and(was_there)
    }

    fn of_wording(&self, pair: &Pair) -> [Option<(Kind, What)>; 2] {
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
            (Kind::Reworded, &*then.text, &*now.text),
            (Kind::LevelChanged, then.level.name(), now.level.name()),
        ]
        .map(|(kind, before, after)| {
            (is_shown && before != after).then(|| {
                (
                    kind,
                    What {
                        before: Some(before.to_owned()),
                        after: Some(after.to_owned()),
                        ..What::default()
                    },
                )
            })
        })
    }

    fn change(&self, kind: Kind, what: What, pairs: &[&Pair]) -> Option<Change> {
        let is_gone = kind == Kind::Removed;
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
            .map(|claim| &claim.place);
        let place = match kind {
            Kind::Removed => Some(Place::whole_file(&requirement.place.path))
                .filter(|place| self.head.project.tree.exists(&place.path)),
            Kind::Reworded | Kind::LevelChanged | Kind::NewMissing => {
                Some(requirement.place.clone())
            }
            Kind::NowTested | Kind::Inherited if first.status() == Status::Tested => {
                first_cover.cloned()
            }
            _ => Some(matrix.place_of(first).clone()),
        };
        let lost = pairs
            .iter()
            .filter_map(|pair| pair.before)
            .filter(|_| matches!(kind, Kind::BecameMissing | Kind::NewWaiver));
        let tests: BTreeSet<_> = cells
            .iter()
            .copied()
            .chain(lost)
            .flat_map(|cell| &cell.tests)
            .collect();
        let may_be_old = kind == Kind::NewMissing && self.broken.contains(&*requirement.place.path);
        let name = |name: Option<&str>| name.map(str::to_owned);
        Some(Change {
            kind,
            class: if may_be_old {
                Class::Review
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
            place,
            tests: tests.into_iter().cloned().collect(),
            mend: matches!(kind, Kind::BecameMissing | Kind::NewMissing)
                .then(|| matrix.how_to_cover(first)),
        })
    }
}
