//! Failures outside a test, which pytest's JUnit XML shows as those of a case.

use std::sync::LazyLock;

use regex::Regex;

use super::Problem;
use crate::model::{ReportedName, Scope};

/// The problem that a failed case stands for, if the `message` of its last error shows one.
pub fn problem_of(reported: &ReportedName, message: &str) -> Option<Problem> {
    let ReportedName::Case { class, name, .. } = reported else {
        return None;
    };
    let (place, stage) = if message.starts_with("collection failure") {
        (
            format!("{class}.{name}").trim_start_matches('.').to_owned(),
            "collection",
        )
    } else {
        (torn_down(class, message)?.to_owned(), "teardown")
    };
    Some(if place.is_empty() {
        Problem::new(format!("the {stage} of pytest's session failed"), message)
    } else {
        Problem::new(format!("the {stage} of `{place}` failed"), message)
            .within(Scope::Dotted(place))
    })
}

/// The class, module or package whose teardown failed, or `""` for the session. The plugin that
/// `run` loads names it. Without that, the traceback shows the hook or the fixture's scope.
fn torn_down<'a>(class: &'a str, message: &'a str) -> Option<&'a str> {
    static NAMED: LazyLock<Regex> = lazy_regex!(r"(?m)^This is the teardown of <(.*)>$");
    static SHOWN: LazyLock<Regex> = lazy_regex!(
        r#"(?m)^\s*@.*fixture\([^)]*scope=["'](class|module|package|session)|(?:def|in) tear[dD]own_?([cC]lass|[mM]odule)\b"#
    );
    if !message.starts_with("failed on ") {
        return None;
    }
    if let Some(named) = NAMED.captures(message) {
        return Some(named.get(1)?.as_str());
    }
    let shown = SHOWN
        .captures(message)
        .filter(|_| message.starts_with("failed on teardown"))?;
    let module = without_classes(class);
    Some(match shown.get(1).or(shown.get(2))?.as_str() {
        "class" | "Class" if module == class => return None,
        "class" | "Class" => class,
        "module" | "Module" => module,
        _ => "",
    })
}

/// Nothing marks where the module ends, but by custom only a class opens with a capital.
fn without_classes(mut dotted: &str) -> &str {
    while let Some((outer, last)) = dotted.rsplit_once('.')
        && last.starts_with(char::is_uppercase)
    {
        dotted = outer;
    }
    dotted
}
