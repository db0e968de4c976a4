//! Finds the id and the text among columns whose headers do not say, by what their cells look like.

use rustc_hash::FxHashSet;

use super::row::bare_id;
use crate::catalogue::candidate::Section;
use crate::catalogue::columns::{Assignment, Field};
use crate::catalogue::hints;
use crate::catalogue::shape::{IdShape, could_be_id, family, is_coded, states_rule, word_count};
use crate::config::Columns;
use crate::files::markup::Inline;

/// The share of a column's cells that decides what it holds.
const MOST: f64 = 0.7;
const NEARLY_ALL: f64 = 0.9;
/// A column whose cells have fewer words than this on average holds no sentences.
const SENTENCE_WORDS: f64 = 2.5;

/// What the filled cells of one column look like. Each share is from 0 to 1.
#[derive(Default)]
pub struct Profile {
    filled: usize,
    coded: f64,
    /// Numbers, and slugs such as `ping-reply`.
    other_ids: f64,
    /// Whole numbers, which may only count the rows.
    pub numbers: f64,
    distinct: f64,
    /// The share of the commonest family of ids.
    in_one_family: f64,
    pub has_requirement_prefix: bool,
    pub rules: f64,
    /// Cells that are no more than some ids, as those of a trace table are.
    id_lists: f64,
    mean_words: f64,
}

impl Profile {
    /// One for each column. A row with a single cell is a title, and says nothing of its column.
    pub fn of_columns(rows: &[&[Inline]], width: usize) -> Vec<Self> {
        let is_full =
            |row: &&&[Inline]| row.iter().filter(|cell| !cell.text.is_empty()).count() > 1;
        let rows: Vec<&&[Inline]> = rows.iter().filter(is_full).collect();
        let profile_at = |index: usize| {
            let cells = rows.iter().filter_map(|row| row.get(index));
            let texts = cells.map(|cell| bare_id(&cell.text));
            Self::of(&Vec::from_iter(
                texts.filter(|text| text.contains(char::is_alphanumeric)),
            ))
        };
        (0..width).map(profile_at).collect()
    }

    fn of(texts: &[&str]) -> Self {
        let Some(first) = texts.first() else {
            return Self::default();
        };
        let mean = |total: usize| total as f64 / texts.len() as f64;
        let share =
            |has: &dyn Fn(&str) -> bool| mean(texts.iter().filter(|text| has(text)).count());
        let shapes: Vec<Option<IdShape>> = texts.iter().map(|text| shape_of(text)).collect();
        let share_of =
            |shape: Option<IdShape>| mean(shapes.iter().filter(|it| **it == shape).count());
        let coded = share_of(Some(IdShape::Coded));
        Self {
            filled: texts.len(),
            coded,
            other_ids: 1.0 - coded - share_of(None),
            numbers: share_of(Some(IdShape::Number)),
            distinct: mean(FxHashSet::from_iter(texts).len()),
            in_one_family: share(&|text| family(text) == family(first)),
            has_requirement_prefix: coded >= MOST && hints::has_requirement_prefix(first),
            id_lists: share(&|text| {
                text.split([',', ';', ' '])
                    .all(|word| word.is_empty() || is_coded(word))
            }),
            rules: share(&states_rule),
            mean_words: mean(texts.iter().map(|text| word_count(text)).sum()),
        }
    }

    pub fn has_coded_ids(&self) -> bool {
        self.coded >= MOST
    }

    pub fn has_ids(&self) -> bool {
        self.coded + self.other_ids >= MOST
    }

    pub fn has_sentences(&self) -> bool {
        self.mean_words >= SENTENCE_WORDS && !self.has_id_lists()
    }

    pub fn has_id_lists(&self) -> bool {
        self.id_lists >= MOST
    }

    /// Whether it could hold ids that have no usual shape.
    pub fn has_distinct_words(&self) -> bool {
        self.distinct >= MOST && self.mean_words <= 1.0
    }
}

/// `V1.0` numbers the document, and "Rule 1.2" is no plainer an id than a slug is.
fn shape_of(cell: &str) -> Option<IdShape> {
    let number = cell
        .strip_prefix('V')
        .filter(|_| cell.len() < "V1.1.1".len());
    if number.is_some_and(|number| IdShape::of(number) == Some(IdShape::Dotted)) {
        return None;
    }
    IdShape::of(cell).or_else(|| could_be_id(cell).then_some(IdShape::Slug))
}

/// How the id column was found.
#[derive(Clone, Copy, PartialEq)]
pub enum IdFound {
    ByHeader,
    ByShape,
}

pub struct Reading {
    pub id: usize,
    pub id_found: IdFound,
    /// Other columns that could as well hold the ids.
    pub rival_ids: Vec<usize>,
}

/// Gives `assignment` the id and the text that its headers left open. `None` if there are no ids.
pub fn complete(
    assignment: &mut Assignment,
    profiles: &[Profile],
    section: &Section,
    config: &Columns,
) -> Option<Reading> {
    let by_row_number = || {
        let first = profiles.first().filter(|_| section.has_numbered_rows)?;
        (first.numbers >= MOST && first.distinct >= MOST).then_some(Reading {
            id: 0,
            id_found: IdFound::ByShape,
            rival_ids: Vec::new(),
        })
    };
    let reading = find_id(assignment, profiles, config).or_else(by_row_number)?;
    assignment.reassign(Field::Id, reading.id);
    if !assignment.is_configured(Field::Text, config)
        && let Some(text) = find_text(assignment, profiles)
    {
        assignment.reassign(Field::Text, text);
    }
    let has_text = assignment.position(Field::Text).is_some();
    let is_plain = reading.id_found == IdFound::ByHeader || has_text;
    (is_plain || profiles[reading.id].has_requirement_prefix).then_some(reading)
}

fn find_id(assignment: &Assignment, profiles: &[Profile], config: &Columns) -> Option<Reading> {
    let by_header = assignment.position(Field::Id).map(|id| Reading {
        id,
        id_found: IdFound::ByHeader,
        rival_ids: Vec::new(),
    });
    // A column that only numbers the rows gives way to coded ids before the text.
    let numbers_rows = by_header
        .as_ref()
        .is_some_and(|reading| assignment.has_weak_id() && !profiles[reading.id].has_coded_ids());
    if assignment.is_configured(Field::Id, config) || (by_header.is_some() && !numbers_rows) {
        return by_header;
    }
    let references = FxHashSet::from_iter(assignment.references(config));
    let overview = Overview::of(profiles);
    let text = assignment.position(Field::Text);
    let mut ranked: Vec<(Rank, usize)> = Vec::new();
    for (index, profile) in profiles.iter().enumerate() {
        let is_free = matches!(assignment.field_at(index), None | Some(Field::Text));
        let is_in_place = !numbers_rows || (profile.has_coded_ids() && Some(index) <= text);
        if is_free && is_in_place && !references.contains(&index) {
            let rank = Rank::of(&assignment.headers[index], index, profiles, &overview);
            ranked.extend(rank.map(|rank| (rank, index)));
        }
    }
    let Some(best) = ranked.iter().map(|(rank, _)| *rank).max() else {
        return by_header;
    };
    ranked.retain(|(rank, _)| *rank == best);
    let mut columns = ranked.into_iter().map(|(_, index)| index);
    Some(Reading {
        id: columns.next()?,
        id_found: IdFound::ByShape,
        rival_ids: columns.filter(|_| best.is_coded).collect(),
    })
}

/// What the columns of a table show together, which each of them is ranked against.
struct Overview {
    /// How many cells the fullest column has.
    fullest: usize,
    has_rules: bool,
    first_of_sentences: Option<usize>,
}

impl Overview {
    fn of(profiles: &[Profile]) -> Self {
        Self {
            fullest: profiles.iter().map(|it| it.filled).max().unwrap_or(0),
            has_rules: profiles.iter().any(|it| it.rules >= MOST),
            first_of_sentences: profiles.iter().position(Profile::has_sentences),
        }
    }
}

/// How likely a column is to hold the ids. The fields are compared in order, and greater is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_coded: bool,
    is_before_sentences: bool,
    /// It is headed as ids and the rules come next, so ids further left are those of their parents.
    is_id_of_rules: bool,
    is_all_distinct: bool,
    is_full: bool,
    is_headed_as_requirement: bool,
    has_requirement_prefix: bool,
}

impl Rank {
    fn of(header: &str, index: usize, profiles: &[Profile], overview: &Overview) -> Option<Self> {
        let profile = &profiles[index];
        let Overview {
            fullest,
            has_rules,
            first_of_sentences,
        } = *overview;
        let is_headed_as_requirement = hints::names_requirements(header);
        let is_headed_as_id = header.split(' ').any(|word| matches!(word, "id" | "uid"));
        // Numbers and slugs head all kinds of rows, so they need another sign.
        let is_other_id = profile.has_ids()
            && (is_headed_as_id
                || is_headed_as_requirement
                || (index == 0 && has_rules && profile.in_one_family >= MOST)
                || (index == 0 && profile.mean_words == 0.0 && has_rules));
        let is_coded =
            profile.has_coded_ids() || (is_headed_as_requirement && profile.coded >= 0.5);
        let may_hold_ids =
            (is_coded || is_other_id) && profile.distinct >= MOST && profile.filled * 2 >= fullest;
        may_hold_ids.then_some(Self {
            is_coded,
            is_before_sentences: first_of_sentences.is_none_or(|first| index <= first)
                || is_headed_as_id,
            is_id_of_rules: is_headed_as_id
                && profiles
                    .get(index + 1)
                    .is_some_and(|next| next.rules >= MOST),
            is_all_distinct: profile.distinct == 1.0,
            is_full: profile.filled as f64 >= fullest as f64 * NEARLY_ALL,
            is_headed_as_requirement,
            has_requirement_prefix: profile.has_requirement_prefix,
        })
    }
}

/// The column of sentences, unless the headers name one already. A title gives way to rules.
fn find_text(assignment: &Assignment, profiles: &[Profile]) -> Option<usize> {
    let id = assignment.position(Field::Id)?;
    let holds_notes = |header: &str| header.split(' ').any(|word| word == "as");
    let is_free = |index: &usize| {
        assignment.field_at(*index).is_none() && !holds_notes(&assignment.headers[*index])
    };
    let is_filled = |index: &usize| profiles[*index].filled * 2 >= profiles[id].filled.max(1);
    // A text that follows another column of ids is that of what the row cites.
    let is_own = |index: &usize| {
        let before = index.checked_sub(1).filter(|&before| before != id);
        before.is_none_or(|before| {
            !profiles[before].has_coded_ids() || !assignment.headers[before].ends_with(" id")
        })
    };
    let free: Vec<usize> = (0..profiles.len())
        .filter(is_own)
        .filter(is_free)
        .filter(is_filled)
        .collect();
    let of_rules = free
        .iter()
        .copied()
        .find(|&index| profiles[index].rules >= MOST);
    if let Some(text) = assignment.position(Field::Text) {
        let is_title = matches!(&*assignment.headers[text], "title" | "summary");
        return of_rules.filter(|_| is_title && profiles[text].rules < MOST);
    }
    let words = |index: &usize| profiles[*index].mean_words;
    let longest = free.iter().map(words).fold(0.0, f64::max);
    let is_long =
        |index: &usize| profiles[*index].has_sentences() && words(index) >= longest * MOST;
    let is_named = |index: &usize| {
        let header = &assignment.headers[*index];
        !profiles[*index].has_ids()
            && !profiles[*index].has_id_lists()
            && (hints::names_requirements(header) || header == "name")
    };
    let after_id = free
        .iter()
        .copied()
        .filter(|&index| index > id)
        .find(is_long);
    let anywhere = || free.iter().copied().find(is_long);
    let named = || free.iter().copied().find(is_named);
    of_rules.or(after_id).or_else(anywhere).or_else(named)
}
