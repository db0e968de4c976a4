//! SHA-256 over what cells mean. It does not depend on line numbers, line endings or the order of
//! the inputs.

use sha2::{Digest as _, Sha256};

use super::{Direction, Matrix};
use crate::model::{Cell, Requirement, TestId};

// UTF-8 never has these bytes, so no two different lists of texts give the same input.
const END_OF_TEXT: u8 = 0xff;
const END_OF_LIST: u8 = 0xfe;

#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    /// Adds one list of texts.
    pub fn add<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> &mut Self {
        for text in texts {
            self.0.update(text);
            self.0.update([END_OF_TEXT]);
        }
        self.0.update([END_OF_LIST]);
        self
    }

    pub fn add_cells<'a>(
        &mut self,
        matrix: &Matrix,
        cells: impl IntoIterator<Item = &'a Cell>,
    ) -> &mut Self {
        let mut last_row = None;
        for cell in cells {
            let row = (cell.row, matrix.url(cell));
            if last_row.as_ref() != Some(&row) {
                self.add_requirement(matrix.requirement(cell), row.1.as_deref());
                last_row = Some(row);
            }
            self.add_cell(matrix, cell);
        }
        self
    }

    fn add_requirement(&mut self, requirement: &Requirement, url: Option<&str>) {
        self.add([
            &requirement.id,
            &requirement.text,
            requirement.shown_level(),
            &requirement.area,
            url.unwrap_or_default(),
        ]);
    }

    fn add_cell(&mut self, matrix: &Matrix, cell: &Cell) {
        let unscored = cell.unscored.as_deref();
        let fields = [
            matrix.rev(cell),
            matrix.role(cell),
            Some(cell.status().name()),
            cell.reason(),
            cell.issue(),
            cell.unless(),
            unscored.map(|unscored| unscored.reason.as_str()),
            unscored.and_then(|unscored| unscored.note.as_deref()),
        ];
        self.add(fields.map(Option::unwrap_or_default));
        self.add(cell.tests.iter().map(TestId::as_str));
        self.add(cell.expected_failures().iter().map(TestId::as_str));
        let links = matrix.links(cell).into_iter();
        self.add(links.flat_map(|(verb, path)| [verb.name(), path]));
        // These add nothing where there are none, so that the digests of such projects stay the same.
        for direction in [Direction::Up, Direction::Down] {
            let ids = matrix.relative_ids(cell, direction);
            if !ids.is_empty() {
                self.add(ids);
            }
        }
        if let Some(record) = &cell.record {
            self.add([&*record.describe()]);
        }
        for (key, label) in matrix.labels(cell).iter() {
            self.add([key].into_iter().chain(label.values()).map(String::as_str));
        }
    }

    pub fn hex(&self) -> String {
        hex::encode(self.0.clone().finalize())
    }
}
