//! SHA-256 over what cells mean. No place, order of input or line ending reaches it.

use sha2::{Digest as _, Sha256};

use super::Matrix;
use crate::model::Cell;

#[derive(Clone, Default)]
pub struct Digest(Sha256);

impl Digest {
    /// Each text ends in a byte that UTF-8 never has, so that no two lists hash alike.
    pub fn add<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> &mut Self {
        for text in texts {
            self.0.update(text);
            self.0.update([0xff]);
        }
        self.0.update([0xfe]);
        self
    }

    pub fn add_cells<'a>(
        &mut self,
        matrix: &Matrix,
        cells: impl IntoIterator<Item = &'a Cell>,
    ) -> &mut Self {
        let mut last_row = None;
        for cell in cells {
            if last_row.replace(cell.row) != Some(cell.row) {
                let row = matrix.requirement(cell);
                self.add([
                    &row.id,
                    &row.text,
                    row.shown_level(),
                    &row.area,
                    row.url.as_deref().unwrap_or_default(),
                ]);
            }
            let unscored = cell.unscored.as_deref();
            let (why_unscored, note) = (
                unscored.map(|it| &*it.reason),
                unscored.and_then(|it| it.note.as_deref()),
            );
            let status = Some(cell.status().name());
            let facts = [
                matrix.rev(cell),
                matrix.role(cell),
                status,
                cell.reason(),
                cell.issue(),
                cell.unless(),
                why_unscored,
                note,
            ];
            self.add(facts.map(Option::unwrap_or_default));
            self.add(cell.tests.iter().map(|test| test.as_str()));
            self.add(
                cell.gap()
                    .iter()
                    .flat_map(|gap| &gap.expected_failures)
                    .map(|test| test.as_str()),
            );
            self.add(
                matrix
                    .links(cell)
                    .into_iter()
                    .flat_map(|(verb, path)| [verb.name(), path]),
            );
            for (key, label) in matrix.labels(cell).iter() {
                self.add([key].into_iter().chain(label.values()).map(String::as_str));
            }
        }
        self
    }

    pub fn hex(&self) -> String {
        hex::encode(self.0.clone().finalize())
    }
}
