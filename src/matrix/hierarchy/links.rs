//! Looks up the ids that requirements give for their parents and their children.

use rustc_hash::FxHashSet;

use crate::catalogue::shape::{IdShape, is_coded, leading_word, series_key};
use crate::catalogue::version_of;
use crate::diagnostic::{Code, Diagnostic};
use crate::matrix::Matrix;
use crate::matrix::ids::{IdError, Ids, Rows};
use crate::model::{Anchor, Requirement, is_hyphen};

/// Between two nodes of one revision.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    pub child: usize,
    pub parent: usize,
    pub anchor: Anchor,
}

/// A word among the parents of a row, which names no requirement.
struct Unknown<'a> {
    row: &'a Requirement,
    word: &'a str,
    error: IdError<'a>,
}

#[derive(Default)]
pub struct Resolved {
    /// Sorted.
    pub links: Vec<Link>,
    /// The rows that name a child which is no requirement.
    pub lacking_children: Vec<usize>,
}

pub fn resolve(
    matrix: &Matrix,
    passed_over: &FxHashSet<&str>,
    slips: &mut Vec<Diagnostic>,
) -> Resolved {
    let requirements = &matrix.requirements;
    if requirements
        .iter()
        .all(|row| row.parents.is_empty() && row.children.is_empty())
    {
        return Resolved::default();
    }
    let ids = Ids::new(requirements);
    let mut resolved = to_children(matrix, &ids, passed_over, slips);
    resolved
        .links
        .extend(to_parents(matrix, &ids, passed_over, slips));
    resolved.links.sort_unstable();
    resolved
        .links
        .dedup_by_key(|link| (link.child, link.parent));
    resolved
}

/// The links that are written at the parent.
fn to_children(
    matrix: &Matrix,
    ids: &Ids,
    passed_over: &FxHashSet<&str>,
    slips: &mut Vec<Diagnostic>,
) -> Resolved {
    let mut resolved = Resolved::default();
    for (index, row) in matrix.requirements.iter().enumerate() {
        for word in &row.children {
            match find(word, row, ids) {
                Ok(children) => {
                    let links = |child| in_each_revision(matrix, child, index..index + 1, None);
                    resolved.links.extend(children.flat_map(links));
                }
                Err(_) if passed_over.contains(word.as_str()) => {}
                Err(error) => {
                    slips.push(unknown_child(row, word, &error));
                    resolved.lacking_children.push(index);
                }
            }
        }
    }
    resolved
}

fn unknown_child(parent: &Requirement, child: &str, error: &IdError) -> Diagnostic {
    let (problem, help) = match error {
        IdError::Unknown => (
            "is no requirement",
            "correct the id, or add its file to `catalogue`",
        ),
        _ => (
            "could be one of several requirements",
            "write the id with its prefix",
        ),
    };
    let message = format!("the child `{child}` of `{}` {problem}", parent.id);
    Diagnostic::error(Code::UnknownParent, message, help).at(&parent.span)
}

/// The links that are written at the child.
fn to_parents(
    matrix: &Matrix,
    ids: &Ids,
    passed_over: &FxHashSet<&str>,
    slips: &mut Vec<Diagnostic>,
) -> Vec<Link> {
    let requirements = &matrix.requirements;
    let (mut links, mut unknown) = (Vec::new(), Vec::new());
    let mut shapes_by_file = FxHashSet::default();
    for (index, row) in requirements.iter().enumerate() {
        for written in row.parents.iter().flat_map(|item| ids_in(item, row, ids)) {
            let (word, version) = split_version(written);
            match find(word, row, ids) {
                Ok(parents) => {
                    shapes_by_file.insert((&row.span.path, IdShape::of(word)));
                    links.extend(in_each_revision(matrix, index, parents, version));
                }
                Err(error) => unknown.push(Unknown { row, word, error }),
            }
        }
    }
    // A column none of whose values is like the catalogue's ids is only a label.
    let series = numbered_series(requirements);
    unknown.retain(|Unknown { row, word, error }| {
        let is_like_an_id = *error != IdError::Unknown
            || series.contains(series_of(word))
            || shapes_by_file.contains(&(&row.span.path, IdShape::of(word)));
        is_like_an_id && !passed_over.contains(word)
    });
    slips.extend(unknown.into_iter().map(|it| it.diagnostic(ids)));
    links
}

/// All of `item` if that is an id or one word, and else those of its words that could be ids. A
/// range stays one word, and so is reported.
fn ids_in<'a>(item: &'a str, row: &Requirement, ids: &Ids) -> Vec<&'a str> {
    let is_known = |word: &str| find(word, row, ids).is_ok();
    if is_known(item) {
        return vec![item];
    }
    let is_in_id = |c: char| c.is_alphanumeric() || is_hyphen(c) || "_.~/".contains(c);
    let trimmed = |word: &'a str| word.trim_matches(|c: char| !c.is_alphanumeric());
    let mut words = Vec::new();
    for word in item.split(|c| !is_in_id(c)).map(trimmed) {
        // A slash ends a prefix, or else parts two ids.
        match is_known(word) {
            true => words.push(word),
            false => words.extend(word.split('/').filter(|part| !part.is_empty())),
        }
    }
    if words.len() > 1 {
        words.retain(|word| {
            !series_of(word).is_empty() || IdShape::of(word).is_some() && is_known(word)
        });
    }
    words
}

/// OpenFastTrace ends an id with the version that it means, as in `req~log-in~2`.
fn split_version(word: &str) -> (&str, Option<&str>) {
    match word.rsplit_once('~') {
        Some((id, version)) if id.contains('~') => (id, Some(version)),
        _ => (word, None),
    }
}

/// A relative with the prefix of the `row` that names it comes first.
fn find<'a>(id: &str, row: &Requirement, ids: &Ids<'a>) -> Result<Rows, IdError<'a>> {
    let prefix = &row.id[..row.prefix_len];
    match ids.exact(id, Some(prefix)) {
        // Two layers may each number from 1, and then a child's own number is that of its parent.
        Ok(rows) if prefix.is_empty() || id != row.bare_id() => Ok(rows),
        _ => ids.exact(id, None),
    }
}

fn in_each_revision(
    matrix: &Matrix,
    child: usize,
    parents: Rows,
    version: Option<&str>,
) -> impl Iterator<Item = Link> {
    parents.flat_map(move |parent| {
        let shared = matrix.requirements[child].revs & matrix.requirements[parent].revs;
        let anchor = match (version, version_of(&matrix.requirements[parent])) {
            (Some(named), Some(current)) if named == current => Anchor::Version,
            (Some(_), Some(_)) => Anchor::Outdated,
            _ => Anchor::Id,
        };
        shared.iter().map(move |rev| Link {
            child: matrix.node_at(child, rev),
            parent: matrix.node_at(parent, rev),
            anchor,
        })
    })
}

fn numbered_series(requirements: &[Requirement]) -> FxHashSet<&str> {
    let all = requirements.iter().map(|row| series_of(row.bare_id()));
    all.filter(|series| !series.is_empty()).collect()
}

/// Empty for an id that is neither numbered nor typed.
fn series_of(id: &str) -> &str {
    if is_coded(leading_word(id)) || id.contains('~') {
        series_key(id)
    } else {
        ""
    }
}

impl Unknown<'_> {
    fn diagnostic(self, ids: &Ids) -> Diagnostic {
        let (id, parent) = (&self.row.id, self.word);
        let is_ambiguous = self.error != IdError::Unknown;
        let (explained, nearest) = ids.explain(parent, self.error);
        let (problem, help) = match nearest {
            _ if is_ambiguous => ("could be one of several requirements", explained.help),
            _ if parent.contains("..") => ("is a range", "write each id".into()),
            Some(_) => ("is no requirement", explained.help),
            None => (
                "is no requirement",
                "correct the id, or add its file to `catalogue`; if these are no parents, set `parent = []` under [columns]".into(),
            ),
        };
        let message = format!("the parent `{parent}` of `{id}` {problem}");
        Diagnostic::error(Code::UnknownParent, message, help).at(&self.row.span)
    }
}
