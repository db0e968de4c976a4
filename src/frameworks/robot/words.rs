//! The names of sections and settings, in each language that Robot Framework can be written in.
//!
//! A language may be chosen on the command line, where it cannot be read, so all are understood.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// A line for each section and setting: its English form, and then every spelling of its name.
const WORDS: &str = include_str!("words.txt");

/// Where a name stands, which decides what it can mean.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    SectionHeader,
    SettingsSection,
    Test,
}

/// The usual English form of a section's header or of a setting, such as `*** Test Cases ***`,
/// `Test Tags` or `[Tags]`. `None` for any that says nothing of tests.
pub fn english(written: &str) -> Option<&'static str> {
    static ENGLISH: LazyLock<FxHashMap<(Place, String), &str>> = LazyLock::new(|| {
        let mut by_name = FxHashMap::default();
        for (english, names) in WORDS.lines().filter_map(|line| line.split_once('|')) {
            let place = split(english).0;
            by_name.extend(names.split('|').map(|it| ((place, key(it)), english)));
        }
        by_name
    });
    let (place, name) = split(written);
    ENGLISH.get(&(place, key(name))).copied()
}

pub fn is_test_setting(cell: &str) -> bool {
    split(cell).0 == Place::Test
}

/// What Robot compares of a tag or a keyword's name. It ignores case, spaces and underscores.
pub fn normalize(name: &str) -> String {
    let kept = name.chars().filter(|&c| !c.is_whitespace() && c != '_');
    kept.flat_map(char::to_lowercase).collect()
}

fn split(written: &str) -> (Place, &str) {
    if written.starts_with('*') {
        return (Place::SectionHeader, written.trim_matches(['*', ' ']));
    }
    let bracketed = written
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix(']'));
    bracketed.map_or((Place::SettingsSection, written), |name| {
        (Place::Test, name)
    })
}

fn key(name: &str) -> String {
    let words: Vec<&str> = name.split_whitespace().collect();
    words.join(" ").to_lowercase()
}
