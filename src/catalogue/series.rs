//! Tells the ids of requirements in prose from names that are shaped like them, such as `UTF-8` and
//! `RFC-2119`. Requirements are numbered in a series, and names are not.

use super::candidate::Doubt;
use super::hints;
use super::shape::{IdShape, family, is_coded, last_number, states_rule};
use crate::model::Level;

/// A series starts at a number no greater than this, or has steps no greater than `WIDEST_STEP`.
const GREATEST_START: u64 = 2;
const WIDEST_STEP: u64 = 10;
/// The number of a standard has at least this many digits.
const DIGITS_OF_NAME: usize = 3;

/// An id that opens a heading or a paragraph.
pub struct Member<'a> {
    pub id: &'a str,
    pub text: &'a str,
    pub is_heading: bool,
    /// It is a heading, or is in bold, code, a link or brackets.
    pub stands_out: bool,
    /// A heading above it says that it is among requirements.
    pub is_under_requirements: bool,
}

/// Whether the `members` are several, with ids such as `FR-1` that only requirements have.
pub fn is_named(members: &[Member]) -> bool {
    members.len() > 1 && hints::has_requirement_prefix(members[0].id)
}

/// The doubt about the `members` of one file that share a family, if there is any.
pub fn judge(members: &[Member], is_beside_named_series: bool) -> Option<Doubt> {
    let first = members.first()?;
    let rules = members.iter().filter(|member| states_rule(member.text));
    let rules = rules.count();
    let is_number_first =
        first.id.split(['-', '.']).next().map(IdShape::of) == Some(Some(IdShape::Number));
    if is_number_first && IdShape::of(first.id) != Some(IdShape::Number) {
        let is_series_of_rules = rules * 2 >= members.len() && (rules > 1 || !first.is_heading);
        return (!is_series_of_rules).then_some(Doubt::NoRule);
    }
    if hints::has_requirement_prefix(first.id) {
        return None;
    }
    if is_letter_and_number(first.id) {
        return doubt_of_letters(members);
    }
    let is_series = if members.iter().any(|member| member.id != first.id) {
        rules > 1 || is_numbered(members) || members.iter().all(|member| member.is_heading)
    } else {
        let is_reference = is_beside_named_series && rules == 0 && !first.is_heading;
        is_enough_alone(first) && !is_reference
    };
    (!is_series).then_some(Doubt::Alone)
}

/// `R1` or `V6.1`, but neither `R-1` nor `L2-01`.
pub fn is_letter_and_number(id: &str) -> bool {
    let family = family(id);
    let number = &id[family.len()..];
    family.chars().count() == 1
        && number.starts_with(|c: char| c.is_ascii_digit())
        && number
            .split_once('-')
            .is_none_or(|(_, serial)| serial.len() < 2)
}

/// A lone `S1` before a rule has no series to tell by, so its author has to be asked. The text of a
/// heading is a whole section, in which some rule proves little.
fn doubt_of_letters(members: &[Member]) -> Option<Doubt> {
    match members {
        [only] if !only.is_heading && states_rule(only.text) && !only.text.contains('?') => {
            Some(Doubt::Alone)
        }
        _ => (!letters_are_requirements(members)).then_some(Doubt::NoRule),
    }
}

fn letters_are_requirements(members: &[Member]) -> bool {
    let binds = |member: &Member| {
        states_rule(member.text) && Level::of_text(member.text).strength() == Level::Must
    };
    let is_listed_as_one = |member: &Member| member.is_under_requirements && member.stands_out;
    let is_question = |member: &Member| member.text.contains('?');
    members.len() > 1
        && members[0].id.starts_with(char::is_uppercase)
        && !members.iter().all(is_question)
        && (members.iter().any(binds) || members.iter().all(is_listed_as_one))
}

fn is_enough_alone(member: &Member) -> bool {
    let has_separator = has_separator(member.id);
    if is_written_as_word(member.id) {
        return false;
    }
    let signs = [
        is_counted(member.id) && has_separator,
        member.stands_out,
        member.is_heading && has_separator,
        states_rule(member.text),
    ];
    signs.into_iter().filter(|&sign| sign).count() > 1
}

/// Whether `id` is more like the name of a standard or a product, such as `RFC-9000` or `OAuth2`, than
/// like the number of an item.
pub fn may_be_name(id: &str) -> bool {
    let has_long_number = last_number(id).len() >= DIGITS_OF_NAME && !is_counted(id);
    is_coded(id)
        && !is_letter_and_number(id)
        && !hints::has_requirement_prefix(id)
        && (has_long_number || is_written_as_word(id))
}

/// As `Base64` and `STM32` are.
fn is_written_as_word(id: &str) -> bool {
    !has_separator(id) && (id.contains(char::is_lowercase) || !is_counted(id))
}

fn has_separator(id: &str) -> bool {
    !id[family(id).len()..].starts_with(char::is_numeric)
}

/// Whether `id` is numbered as items are that somebody counts: from one, or with leading zeros.
pub fn is_counted(id: &str) -> bool {
    let number = last_number(id);
    hints::has_requirement_prefix(id)
        || number.starts_with('0')
        || number
            .parse()
            .is_ok_and(|value: u64| value <= GREATEST_START)
}

fn is_numbered(members: &[Member]) -> bool {
    let numbers = members.iter().map(|member| last_number(member.id));
    let mut numbers: Vec<u64> = numbers.filter_map(|number| number.parse().ok()).collect();
    numbers.sort_unstable();
    numbers.dedup();
    let has_small_step = |pair: &[u64]| pair[1] - pair[0] <= WIDEST_STEP;
    members.iter().any(|member| is_counted(member.id))
        || (numbers.windows(2).any(has_small_step) && members[0].id.contains(char::is_uppercase))
}
