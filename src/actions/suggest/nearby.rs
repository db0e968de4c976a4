//! What the places of a requirement and of its links say of where its tests are.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::files::paths;
use crate::matrix::Matrix;
use crate::model::{Cell, Verb};

/// Each is a share of the best score that the words give.
const SAME_TOP_FOLDER: f32 = 0.25;
const IMPLEMENTATION: f32 = 0.4;
const SAME_AREA: f32 = 0.2;

/// The files whose tests cover something in each area of each file of the catalogue.
pub struct Areas<'a>(FxHashMap<(&'a str, &'a str), FxHashSet<&'a str>>);

pub struct Nearby<'a> {
    top_folder: Option<&'a str>,
    /// The files that implement the requirement.
    implementations: Vec<&'a str>,
    of_area: Option<&'a FxHashSet<&'a str>>,
}

impl<'a> Areas<'a> {
    pub fn of(matrix: &'a Matrix) -> Self {
        let mut files = FxHashMap::<_, FxHashSet<&str>>::default();
        for cell in matrix.cells.iter().filter(|cell| !cell.tests.is_empty()) {
            let row = matrix.requirement(cell);
            let known = files.entry((&*row.span.path, &*row.area)).or_default();
            known.extend(cell.tests.iter().map(|test| test.owner_name()));
        }
        Self(files)
    }

    pub fn near(&'a self, matrix: &'a Matrix, cell: &'a Cell) -> Nearby<'a> {
        let row = matrix.requirement(cell);
        let links = matrix.links(cell).into_iter();
        let implementations = links.filter(|(verb, _)| *verb == Verb::Implements);
        Nearby {
            top_folder: top_folder(&row.span.path),
            implementations: implementations.map(|(_, path)| path).collect(),
            of_area: self.0.get(&(&*row.span.path, &*row.area)),
        }
    }
}

impl Nearby<'_> {
    /// For a test in the file at `path`.
    pub fn bonus(&self, path: &str) -> f32 {
        let signs = [
            (
                self.top_folder.is_some() && self.top_folder == top_folder(path),
                SAME_TOP_FOLDER,
            ),
            (
                self.implementations
                    .iter()
                    .any(|code| is_tested_in(code, path)),
                IMPLEMENTATION,
            ),
            (
                self.of_area.is_some_and(|files| files.contains(path)),
                SAME_AREA,
            ),
        ];
        signs
            .iter()
            .filter(|(holds, _)| *holds)
            .map(|(_, bonus)| bonus)
            .sum()
    }
}

fn top_folder(path: &str) -> Option<&str> {
    Some(path.split_once('/')?.0)
}

/// Whether the file of tests is that of the `code`, or is named after it, or lies in a folder that is.
fn is_tested_in(code: &str, tests: &str) -> bool {
    let stem = paths::stem(code);
    let is_named_after = paths::stem(tests) != stem && paths::stem(tests).contains(stem);
    code == tests || is_named_after || paths::file_name(paths::folder(tests)) == stem
}
