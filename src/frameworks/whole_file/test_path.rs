//! Whether the path of a program says that it is a test.

use std::sync::LazyLock;

use regex::Regex;

use super::file_type::{has, switches_off};
use crate::files::paths;

const TEST_WORDS: &str = "e2e selftest selftests test tests testsuite unittest unittests";
/// Product code has folders with these names too, below one of `PRODUCT_FOLDERS`.
const AMBIGUOUS_FOLDERS: &str = "spec specs t testing xt";
const PRODUCT_FOLDERS: &str = "app lib src";
/// The names of files and folders that serve tests, and are none.
const HELPER_WORDS: &str = "\
    base common config conftest data env factories factory fixture fixtures helper helpers init lib libs mock mocks \
    resources setup shared stubs support teardown testdata util utilities utils vendor";

pub fn says_test(path: &str) -> bool {
    let folders: Vec<&str> = paths::folder(path).split('/').collect();
    let stem = paths::stem(path);
    // Maven and Gradle keep the product in `src/main`, whatever its classes are called.
    let is_product = folders.windows(2).any(|pair| pair == ["src", "main"]);
    let is_off =
        folders.iter().any(|folder| switches_off(folder)) || is_set_aside(paths::file_name(path));
    if is_product || is_off || is_helper(stem) {
        return false;
    }
    has("bats rakutest robot t", &paths::extension(path))
        || is_test_name(stem)
        || is_among_tests(&folders)
}

/// Whether the name of a folder says that it holds tests, as `Shop.Tests` and `androidTest` do.
pub fn is_test_folder(name: &str) -> bool {
    let words = words(name);
    let mut ends = words.first().into_iter().chain(words.last());
    ends.any(|word| has(TEST_WORDS, word)) && !is_helper(name)
}

/// Whether `file_name` is like `a.old.sh`, `disabled_a.sh` or `smoke-disabled`. `test_a_disabled.sh`
/// may well test something that is disabled.
fn is_set_aside(file_name: &str) -> bool {
    let mut parts = file_name.trim_start_matches('_').split(['_', '-', '.']);
    let is_disabled = |part: Option<&str>| part.is_some_and(|part| has("disabled", part));
    switches_off(&paths::extension(paths::stem(file_name)))
        || is_disabled(parts.next())
        || parts.next_back().is_some_and(switches_off)
}

fn is_test_name(stem: &str) -> bool {
    let words = words(stem);
    let (Some(&first), Some(&last)) = (words.first(), words.last()) else {
        return false;
    };
    // `TestRunner` and `OpenApiSpec` are as likely to be classes of the product.
    matches!(first, "test" | "tests" | "tst")
        || has(TEST_WORDS, last)
        || matches!(last, "smoke" | "SUITE")
        || (last == "spec" && words.len() > 1)
}

/// Whether one of `folders` holds tests, and none below that holds their helpers.
fn is_among_tests(folders: &[&str]) -> bool {
    let (mut is_among_tests, mut is_in_product) = (false, false);
    for folder in folders {
        if is_test_folder(folder) || (!is_in_product && has(AMBIGUOUS_FOLDERS, folder)) {
            is_among_tests = true;
        } else if is_helper(folder) {
            is_among_tests = false;
        }
        is_in_product |= has(PRODUCT_FOLDERS, folder);
    }
    is_among_tests
}

/// Whether `name` is like `helpers` or `spec_helper`. `helper_test` is the test of one.
fn is_helper(name: &str) -> bool {
    let words = words(name);
    let Some((last, others)) = words.split_last() else {
        return false;
    };
    let is_generic = |word: &&str| has(TEST_WORDS, word) || has("spec", word);
    has(HELPER_WORDS, last) && others.iter().all(is_generic)
}

/// Splits at punctuation and at capitals, so that `latest` is one word and `HTTPTest` two.
fn words(name: &str) -> Vec<&str> {
    static WORD: LazyLock<Regex> = lazy_regex!(r"(?i-u:e2e)|[A-Z]?[a-z]+|SUITE|TESTS?");
    WORD.find_iter(name).map(|word| word.as_str()).collect()
}

#[cfg(test)]
mod tests {
    use super::says_test;

    #[test]
    fn the_conventions_of_each_language_say_test() {
        let paths = "tests/a.sh Shop.Tests/Cart.cs src/CartTests.cs src/test/kotlin/A.kt app/src/androidTest/A.kt \
            spec/a.rb a_spec.lua A.Tests.ps1 test_a.sh test01.sh t/a.pl a.t ci/smoke ci/e2e.sh a_SUITE.erl \
            HTTPTest.swift __tests__/a.coffee test/helpers/a_helper_test.rb tests/test_user_data.sh lib/a/test/b.sh";
        for path in paths.split(' ') {
            assert!(says_test(path), "{path}");
        }
    }

    #[test]
    fn product_code_and_helpers_do_not() {
        let paths = "Pump.cs latest.sh Contest.kt src/Testimonial.cs src/TestRunner.cs PodSpec.cs SmokeAlarm.cs \
            src/main/kotlin/LabTest.kt src/spec/a.rb attestation/a.sh spec/spec_helper.rb test/TestUtils.kt \
            tests/__init__.py tests/fixtures/a.sh spec/support/a.rb test-utils/a.sh tests/disabled/a.sh tests/a.old.sh \
            tests/disabled_a.sh tests/smoke-old";
        for path in paths.split(' ') {
            assert!(!says_test(path), "{path}");
        }
    }
}
