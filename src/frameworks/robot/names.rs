//! The names under which Robot reports suites and tests.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::folders::INIT_FILE;
use super::suite::Suite;
use crate::files::paths;
use crate::frameworks::TestFiles;

pub struct SuiteName(pub String);

pub fn of_file(path: &str, files: &TestFiles) -> Arc<SuiteName> {
    suite_name(path, paths::stem(path), files)
}

pub fn of_folder(path: &str, files: &TestFiles) -> Arc<SuiteName> {
    let whole = files.tree.root().join(path);
    let name = whole.file_name().unwrap_or_default().to_string_lossy();
    suite_name(&paths::join(path, INIT_FILE), &name, files)
}

/// The `Name` in the file at `settings`, or else what Robot makes of `base_name`.
fn suite_name(settings: &str, base_name: &str, files: &TestFiles) -> Arc<SuiteName> {
    files.cached(settings, || {
        let given = files.source(settings).and_then(|source| {
            let suite = Suite::read(&source.text);
            Some(suite.settings.values("Name")?.first()?.text.to_owned())
        });
        SuiteName(given.unwrap_or_else(|| derived(base_name)))
    })
}

/// `01__log_in` is `Log In`. A name that has a capital keeps its case.
fn derived(base_name: &str) -> String {
    let name = match base_name.split_once("__") {
        Some((_, rest)) if !rest.is_empty() => rest,
        _ => base_name,
    };
    let name = name.replace('_', " ");
    let has_capital = name.chars().any(char::is_uppercase);
    let (mut title, mut is_in_word) = (String::new(), false);
    for c in name.trim().chars() {
        if has_capital || is_in_word {
            title.push(c);
        } else {
            title.extend(c.to_uppercase());
        }
        is_in_word = c.is_lowercase();
    }
    title
}

/// The fixed parts of a test's name as Robot reports it. A variable stands between each two.
pub fn fixed_parts(written: &str) -> Vec<String> {
    static SPECIAL: LazyLock<Regex> = lazy_regex!(r"\\(.?)|[$@&%]\{(?:[^{}]|\{[^{}]*\})*\}+");
    let (mut parts, mut part, mut start) = (Vec::new(), String::new(), 0);
    for special in SPECIAL.captures_iter(written) {
        let whole = special.get_match();
        part += &written[start..whole.start()];
        start = whole.end();
        match special.get(1).map(|escaped| escaped.as_str()) {
            Some("n") => part.push('\n'),
            Some("t") => part.push('\t'),
            Some(escaped) => part += escaped,
            None => parts.push(std::mem::take(&mut part)),
        }
    }
    parts.push(part + &written[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suite_is_named_after_its_file() {
        let names = ["01__log_in", "myAPI_test", "v2x-ok", "a__"].map(derived);
        assert_eq!(names, ["Log In", "myAPI test", "V2X-Ok", "A"]);
    }

    #[test]
    fn variables_part_a_name_and_escapes_do_not() {
        assert_eq!(fixed_parts(r"a ${b${c}} \${d} \#"), ["a ", " ${d} #"]);
    }
}
