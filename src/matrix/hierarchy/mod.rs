//! Which requirements refine which. A node is one requirement in one revision, since a rewording
//! may come with other parents.

mod cycles;
mod layers;
mod links;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Matrix;
use crate::diagnostic::Diagnostic;
use crate::model::{Anchor, Cell, Requirement};
pub use layers::Layers;

/// It is empty in a project that has no parents.
#[derive(Default)]
pub struct Hierarchy {
    /// These two have a sorted list for each node.
    parents: Vec<Vec<usize>>,
    children: Vec<Vec<usize>>,
    /// Those of the links, by child and parent, that are not plain ids.
    anchors: FxHashMap<(usize, usize), Anchor>,
    /// Every node that is neither in a cycle nor above one, each after all its children.
    pub(super) bottom_up: Vec<usize>,
    /// The rows that name a child which is no requirement.
    pub(super) lacking_children: Vec<usize>,
    pub layers: Layers,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Up,
    Down,
}

impl Hierarchy {
    /// `passed_over` has the ids that the catalogue's files have, and that are no requirements.
    pub(super) fn of(
        matrix: &Matrix,
        passed_over: &FxHashSet<&str>,
        slips: &mut Vec<Diagnostic>,
    ) -> Self {
        let links::Resolved {
            links,
            lacking_children,
        } = links::resolve(matrix, passed_over, slips);
        if links.is_empty() {
            return Self {
                lacking_children,
                ..Self::default()
            };
        }
        let mut hierarchy = Self {
            parents: vec![Vec::new(); matrix.node_count()],
            children: vec![Vec::new(); matrix.node_count()],
            lacking_children,
            ..Self::default()
        };
        for link in links {
            hierarchy.parents[link.child].push(link.parent);
            hierarchy.children[link.parent].push(link.child);
            if link.anchor != Anchor::Id {
                hierarchy
                    .anchors
                    .insert((link.child, link.parent), link.anchor);
            }
        }
        hierarchy.bottom_up = hierarchy.sort_bottom_up();
        slips.extend(cycles::errors(&hierarchy, matrix));
        hierarchy.layers = Layers::of(&hierarchy, matrix);
        hierarchy
    }

    fn sort_bottom_up(&self) -> Vec<usize> {
        let mut waiting: Vec<usize> = self.children.iter().map(Vec::len).collect();
        let nodes = 0..waiting.len();
        let mut sorted: Vec<usize> = nodes.filter(|&node| waiting[node] == 0).collect();
        let mut next = 0;
        while let Some(&node) = sorted.get(next) {
            next += 1;
            for &parent in &self.parents[node] {
                waiting[parent] -= 1;
                if waiting[parent] == 0 {
                    sorted.push(parent);
                }
            }
        }
        sorted
    }

    /// The nodes that are in a cycle or above one.
    pub(super) fn tangled(&self) -> Vec<usize> {
        let mut is_sorted = vec![false; self.parents.len()];
        for &node in &self.bottom_up {
            is_sorted[node] = true;
        }
        (0..is_sorted.len())
            .filter(|&node| !is_sorted[node])
            .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.parents.is_empty()
    }

    pub(super) fn anchor(&self, child: usize, parent: usize) -> Anchor {
        *self.anchors.get(&(child, parent)).unwrap_or(&Anchor::Id)
    }

    pub(super) fn next_to(&self, node: usize, direction: Direction) -> &[usize] {
        let lists = match direction {
            Direction::Up => &self.parents,
            Direction::Down => &self.children,
        };
        lists.get(node).map_or(&[], Vec::as_slice)
    }
}

impl Matrix {
    pub(super) fn node_count(&self) -> usize {
        self.cells.len() / self.axes.roles.len()
    }

    /// `rev` must be one of the row's.
    pub(super) fn node_at(&self, row: usize, rev: usize) -> usize {
        self.first_nodes[row] + self.requirements[row].revs.rank(rev)
    }

    pub(super) fn node_of(&self, cell: &Cell) -> usize {
        self.node_at(cell.row, cell.rev)
    }

    /// One for each role.
    pub(super) fn cells_of(&self, node: usize) -> &[Cell] {
        let role_count = self.axes.roles.len();
        &self.cells[node * role_count..][..role_count]
    }

    pub(super) fn requirement_of(&self, node: usize) -> &Requirement {
        self.requirement(&self.cells_of(node)[0])
    }

    /// The cells of the same requirement and revision as `cell`.
    pub fn in_each_role(&self, cell: &Cell) -> &[Cell] {
        self.cells_of(self.node_of(cell))
    }

    /// The position of `cell` in `cells`.
    pub fn index_of(&self, cell: &Cell) -> usize {
        self.node_of(cell) * self.axes.roles.len() + cell.role
    }

    /// The cells of its parents or of its children, in its revision and role.
    pub fn relatives<'a>(
        &'a self,
        cell: &Cell,
        direction: Direction,
    ) -> impl Iterator<Item = &'a Cell> + use<'a> {
        let nodes = match self.hierarchy.is_empty() {
            true => &[],
            false => self.hierarchy.next_to(self.node_of(cell), direction),
        };
        let role = cell.role;
        nodes.iter().map(move |&node| &self.cells_of(node)[role])
    }

    pub fn relative_ids(&self, cell: &Cell, direction: Direction) -> Vec<&str> {
        let relatives = self.relatives(cell, direction);
        relatives.map(|it| &*self.requirement(it).id).collect()
    }

    /// The cells that take their status from their children, each after those below it.
    pub fn rolled_up(&self) -> impl DoubleEndedIterator<Item = &Cell> {
        let nodes = self.hierarchy.bottom_up.iter();
        let cells = nodes.flat_map(|&node| self.cells_of(node));
        cells.filter(|cell| cell.is_rolled_up())
    }

    /// The cells that are not among `selected`, and that some of those take their status from.
    pub fn cells_below<'a>(&'a self, selected: &[&'a Cell]) -> Vec<&'a Cell> {
        let mut pending: Vec<&Cell> = selected
            .iter()
            .copied()
            .filter(|it| it.is_rolled_up())
            .collect();
        if pending.is_empty() {
            return pending;
        }
        let mut known: FxHashSet<usize> = selected.iter().map(|it| self.index_of(it)).collect();
        let mut below = Vec::new();
        while let Some(parent) = pending.pop() {
            for child in self.relatives(parent, Direction::Down) {
                if known.insert(self.index_of(child)) {
                    below.push(child);
                    pending.extend(child.is_rolled_up().then_some(child));
                }
            }
        }
        below.sort_by_key(|cell| self.index_of(cell));
        below
    }

    /// For each node, whether its row is one of `rows` or it is below such a node.
    pub(super) fn subtrees(&self, rows: &[bool]) -> Vec<bool> {
        let nodes = 0..self.node_count();
        let mut is_inside: Vec<bool> = (nodes.clone())
            .map(|node| rows[self.cells_of(node)[0].row])
            .collect();
        let mut pending: Vec<usize> = nodes.filter(|&node| is_inside[node]).collect();
        while let Some(node) = pending.pop() {
            for &child in self.hierarchy.next_to(node, Direction::Down) {
                if !std::mem::replace(&mut is_inside[child], true) {
                    pending.push(child);
                }
            }
        }
        is_inside
    }
}
