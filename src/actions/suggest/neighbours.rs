//! Requirements that stand together in a document tend to be tested in one file. So a test moves up
//! if its file also fits the rows around the requirement, which helps most where a row says little.

use rayon::prelude::*;

use super::rank::Candidate;
use crate::model::Requirement;

/// How many rows on each side count.
const REACH: usize = 3;
/// A neighbour counts this power of how well the file fits it, so a weak fit counts for little.
const FIT_POWER: i32 = 3;

/// For each requirement, how well each file of its candidates fits it. Sorted by file.
type FileFits = Vec<(usize, f32)>;

pub struct Neighbours<'a> {
    fits: Vec<FileFits>,
    /// The positions of the requirements, in the order in which they are written.
    in_order: Vec<usize>,
    /// For each requirement, where `in_order` has it.
    places: Vec<usize>,
    requirements: &'a [&'a Requirement],
    file_of: &'a [usize],
}

impl<'a> Neighbours<'a> {
    /// `lists` has the candidates of each of the `requirements`, and `file_of` the file of each test.
    pub fn new(
        requirements: &'a [&'a Requirement],
        lists: &[&[Candidate]],
        file_of: &'a [usize],
    ) -> Self {
        let mut in_order = Vec::from_iter(0..requirements.len());
        in_order.sort_by_key(|&row| &requirements[row].span);
        let mut places = vec![0; in_order.len()];
        for (place, &row) in in_order.iter().enumerate() {
            places[row] = place;
        }
        Self {
            fits: lists.par_iter().map(|it| file_fits(it, file_of)).collect(),
            in_order,
            places,
            requirements,
            file_of,
        }
    }

    /// From 0 to 1, how well the file of `test` fits the neighbours of the requirement at `row`.
    pub fn support(&self, row: usize, test: usize) -> f32 {
        let place = self.places[row];
        let around = place.saturating_sub(REACH)..(place + REACH + 1).min(self.in_order.len());
        let document = &self.requirements[row].span.path;
        let rows = self.in_order[around].iter().copied();
        let rows = rows.filter(|&other| self.requirements[other].span.path == *document);
        let fit = |other: usize| {
            let fits = &self.fits[other];
            let position = fits.binary_search_by_key(&self.file_of[test], |&(file, _)| file);
            Some(fits[position.ok()?].1)
        };
        let others = rows.clone().filter(|&other| other != row);
        others.filter_map(fit).sum::<f32>() / rows.count() as f32
    }
}

/// A file fits as its best test does.
fn file_fits(candidates: &[Candidate], file_of: &[usize]) -> FileFits {
    let best = candidates.iter().map(|it| it.score).fold(0.0, f32::max);
    let fit = |it: &Candidate| (file_of[it.test], (it.score / best).powi(FIT_POWER));
    let mut fits: FileFits = candidates.iter().map(fit).collect();
    fits.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    fits.dedup_by_key(|&mut (file, _)| file);
    fits
}
