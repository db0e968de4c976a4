//! Sorts the requirements into layers, such as needs, system and software, so that each gets its
//! own totals. A layer is a series of ids, or else a file, or else a depth: the first of those that
//! most links lead out of.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::Hierarchy;
use crate::matrix::Matrix;
use crate::model::{Cell, natural_order};

/// The series of `ZEP-SRS-1` has two words.
const MOST_SERIES_WORDS: usize = 3;
const UNNUMBERED: &str = "other";

/// It is empty in a project that has no parents.
#[derive(Default)]
pub struct Layers {
    /// From the top.
    pub names: Vec<String>,
    /// For each node, an index into `names`.
    of_nodes: Vec<usize>,
    /// For each layer, whether half of its nodes or more have a parent.
    expects_parents: Vec<bool>,
}

#[derive(Clone, Copy)]
enum Scheme {
    Series { words: usize },
    File,
    Depth,
}

#[derive(Default)]
struct Tally {
    nodes: Vec<usize>,
    depth_sum: usize,
    with_parent: usize,
}

impl Layers {
    pub(super) fn of(hierarchy: &Hierarchy, matrix: &Matrix) -> Self {
        let depths = depths(hierarchy);
        let name = |scheme: Scheme, node: usize| scheme.name(matrix, node, depths[node]);
        let parts_most_links = |&scheme: &Scheme| {
            let lists = hierarchy.parents.iter().enumerate();
            let links = lists.flat_map(|(child, list)| list.iter().map(move |&it| (child, it)));
            let crossing = links
                .clone()
                .filter(|&(a, b)| name(scheme, a) != name(scheme, b));
            crossing.count() * 2 > links.count()
        };
        let series = (1..=MOST_SERIES_WORDS).map(|words| Scheme::Series { words });
        let scheme = series.chain([Scheme::File]).find(parts_most_links);

        let mut by_name = FxHashMap::<Cow<str>, Tally>::default();
        for (node, parents) in hierarchy.parents.iter().enumerate() {
            let name = name(scheme.unwrap_or(Scheme::Depth), node);
            let tally = by_name.entry(name).or_default();
            tally.nodes.push(node);
            tally.depth_sum += depths[node];
            tally.with_parent += usize::from(!parents.is_empty());
        }
        Self::from_tallies(by_name.into_iter().collect(), depths.len())
    }

    fn from_tallies(mut tallies: Vec<(Cow<str>, Tally)>, node_count: usize) -> Self {
        let mean_depth = |tally: &Tally| tally.depth_sum as f64 / tally.nodes.len() as f64;
        tallies.sort_by(|(name, tally), (other_name, other)| {
            let by_depth = mean_depth(tally).total_cmp(&mean_depth(other));
            by_depth.then_with(|| natural_order(name, other_name))
        });
        let mut layers = Self {
            of_nodes: vec![0; node_count],
            ..Self::default()
        };
        for (index, (name, tally)) in tallies.into_iter().enumerate() {
            layers.names.push(name.into_owned());
            let expects_parents = tally.with_parent * 2 >= tally.nodes.len();
            layers.expects_parents.push(expects_parents);
            for node in tally.nodes {
                layers.of_nodes[node] = index;
            }
        }
        layers
    }
}

/// For each node, the length of the longest way up from it.
fn depths(hierarchy: &Hierarchy) -> Vec<usize> {
    let mut depths = vec![0; hierarchy.parents.len()];
    for &node in hierarchy.bottom_up.iter().rev() {
        let above = hierarchy.parents[node]
            .iter()
            .map(|&parent| depths[parent] + 1);
        depths[node] = above.max().unwrap_or(0);
    }
    depths
}

impl Scheme {
    fn name(self, matrix: &Matrix, node: usize, depth: usize) -> Cow<'_, str> {
        let requirement = matrix.requirement_of(node);
        match self {
            Self::Series { words } => series(requirement.bare_id(), words)
                .unwrap_or(UNNUMBERED)
                .into(),
            Self::File => (&*requirement.span.path).into(),
            Self::Depth => format!("Layer {}", depth + 1).into(),
        }
    }
}

/// The first `words` of a numbered id that are no numbers, or the type of OpenFastTrace's id.
fn series(id: &str, words: usize) -> Option<&str> {
    if let Some((artifact_type, _)) = id.split_once('~') {
        return Some(artifact_type);
    }
    let is_separator = |c: char| !c.is_alphanumeric();
    let stem = id[..id.rfind(|c: char| c.is_ascii_digit())?].trim_end_matches(char::is_numeric);
    let leading = stem.split_inclusive(is_separator).take(words);
    let named = leading.take_while(|word| word.starts_with(char::is_alphabetic));
    let series = stem[..named.map(str::len).sum()].trim_end_matches(is_separator);
    (!series.is_empty()).then_some(series)
}

impl Matrix {
    /// An index into the names of the layers. `None` in a project that has no parents.
    pub fn layer_of(&self, cell: &Cell) -> Option<usize> {
        let of_nodes = &self.hierarchy.layers.of_nodes;
        (!of_nodes.is_empty()).then(|| of_nodes[self.node_of(cell)])
    }

    pub fn layer_name(&self, layer: Option<usize>) -> Option<&str> {
        Some(&self.hierarchy.layers.names[layer?])
    }

    /// The ids among `cells` that have no parent, in a layer where most do.
    pub fn orphans<'a>(&'a self, cells: impl Iterator<Item = &'a Cell>) -> Vec<&'a str> {
        let Hierarchy {
            layers, parents, ..
        } = &self.hierarchy;
        let is_orphan = |cell: &&Cell| {
            self.layer_of(cell).is_some_and(|layer| {
                layers.expects_parents[layer] && parents[self.node_of(cell)].is_empty()
            })
        };
        let orphans = cells.filter(is_orphan);
        let mut ids: Vec<&str> = orphans.map(|cell| &*self.requirement(cell).id).collect();
        ids.dedup();
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::series;

    #[test]
    fn a_series_is_the_words_before_the_numbers() {
        for (id, words, name) in [
            ("SRS001", 1, Some("SRS")),
            ("L2-014", 1, Some("L2")),
            ("ZEP-SRS-19-1", 1, Some("ZEP")),
            ("ZEP-SRS-19-1", 3, Some("ZEP-SRS")),
            ("FR-8a", 2, Some("FR")),
            ("dsn~log-in", 1, Some("dsn")),
            ("1.2", 1, None),
            ("log-in", 1, None),
        ] {
            assert_eq!(series(id, words), name, "{id}");
        }
    }
}
