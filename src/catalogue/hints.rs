//! Words that say what a heading, a column or a series of ids is about. They weigh in where shape
//! leaves a doubt, and none of them alone can make a rule disappear.

use std::sync::LazyLock;

use regex::Regex;

use super::shape::family;

/// The stem of "requirement", in several languages.
static REQUIREMENT: LazyLock<Regex> = lazy_regex!(
    r"(?ix) require?ment | requisit | requerimi | exigen | anforderung | lastenheft | pflichtenheft
    | wymagani | požadav | gereksinim | vereiste | kebutuhan | yêu.cầu | требован | вимог
    | 要件 | 需求 | 要求 | 요구
    | (?: ^ | [^a-z] ) (?: reqs? | rqmts? | srs | syrs | prd | frs | nfrs? | krav ) (?: $ | [^a-z] )
    | (?-i: [a-z] Reqs? ) $"
);

/// `FR`, `NFR`, `REQ`, `SRS`, `SWR`, `RNF`, `UR` and the like.
static REQUIREMENT_PREFIX: LazyLock<Regex> =
    lazy_regex!(r"(?i-u)^([a-z]*(req|rq)[a-z]*|n?fr|rn?f|(s|sw|sy|sys|hw|u|b|hl|ll)rs?|frs|prs)$");

static TESTS: LazyLock<Regex> =
    lazy_regex!(r"(?i-u)\btest(s|[ _-]?(cases?|plan|scenarios?|procedures?|suite|id))\b");
static TESTING: LazyLock<Regex> = lazy_regex!(r"(?i-u)\btest");
static TEST_PREFIX: LazyLock<Regex> = lazy_regex!(r"^(TC|TS|TE?ST|[UIA]?T)$");

/// The headers of columns that say how a test goes.
static PROCEDURE: LazyLock<Regex> =
    lazy_regex!(r"^((test )?steps|expected( results?| outcome)?|verifies)$");

static SUMMARY: LazyLock<Regex> =
    lazy_regex!(r"(?i-u)summary|index|coverage|mapping|checklist|contents");
/// These need no other word to say what they list.
static TRACE: LazyLock<Regex> = lazy_regex!(r"(?i-u)traceab|clarification|changelog|at a glance");
/// The words that may stand beside "summary" without saying that it is one of something else.
static NEUTRAL: LazyLock<Regex> = lazy_regex!(
    r"(?i)^(\W*|[\w.]*\d[\w.]*|\w\W*|of|and|the|table|matrix|appendix\W*|executive|test|status|priority|implementation|verification|acceptance|compliance|review)$"
);

static SCALE: LazyLock<Regex> = lazy_regex!(r"(?i)priori[dt]|severi[dt]|legend|leyenda");

/// Whether `title` is that of the key to codes such as `P0` and `P1`.
pub fn names_scale(title: &str) -> bool {
    SCALE.is_match(title)
}

pub fn names_requirements(title: &str) -> bool {
    REQUIREMENT.is_match(title)
}

pub fn has_requirement_prefix(id: &str) -> bool {
    let family = family(id);
    family.is_ascii() && REQUIREMENT_PREFIX.is_match(family)
}

/// "Acceptance tests", but not "Attestation" or "Test requirements".
pub fn names_tests(title: &str) -> bool {
    TESTS.is_match(title) && !names_requirements(title)
}

pub fn mentions_testing(title: &str) -> bool {
    TESTING.is_match(title) && !names_requirements(title)
}

pub fn has_test_prefix(id: &str) -> bool {
    TEST_PREFIX.is_match(family(id))
}

/// `header` is in the form that `columns::normalize` gives.
pub fn names_procedure(header: &str) -> bool {
    PROCEDURE.is_match(header)
}

/// Whether `title` is that of a list of requirements which are defined elsewhere. "Order summary"
/// and "Search index" are not.
pub fn names_summary(title: &str) -> bool {
    let is_about_document = |word: &str| SUMMARY.is_match(word) || NEUTRAL.is_match(word);
    TRACE.is_match(title)
        || (SUMMARY.is_match(title)
            && (names_requirements(title) || title.split(' ').all(is_about_document)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_is_a_whole_word() {
        assert!(names_tests("Acceptance tests") && !mentions_testing("Attestation"));
        assert!(names_requirements("Req. ID") && names_requirements("ModuleReq"));
        assert!(!names_requirements("Request") && !names_requirements("Frequency"));
        assert!(names_summary("7.1 Summary table") && !names_summary("Search index"));
        assert!(has_requirement_prefix("NFR-1") && !has_requirement_prefix("PR-1"));
    }
}
