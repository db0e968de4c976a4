//! Finds the ids and globs in the config.

use std::sync::LazyLock;

use regex::Regex;

use crate::config::{Project, Require};
use crate::diagnostic::Span;

/// The value of `id=` or `under=` in an expression.
static SELECTOR: LazyLock<Regex> =
    lazy_regex!(r#"\b(?:id|under)\s*=\s*(\[[^\]]*\]|'[^']*'|\\?"[^"]*")"#);
static ITEM: LazyLock<Regex> = lazy_regex!(r#"(?:\{[^}]*\}|[^\[\]'"\\, ])+"#);

/// Each id or glob, with its place.
pub fn patterns(project: &Project) -> Vec<(String, Span)> {
    let (config, file) = (&project.config, &project.config_span);
    let mut lists = Vec::from_iter(config.runner.iter().map(|runner| &runner.id));
    if let Require::Only(selection) = &*config.require {
        lists.extend([&selection.id, &selection.under]);
    }
    let listed = lists.into_iter().flat_map(|list| list.iter());
    let mut patterns = Vec::from_iter(listed.map(|it| (it.value.clone(), file.of(it))));

    let Ok(source) = project.tree.read(&file.path) else {
        return patterns;
    };
    let criteria = config.assess.criterion.iter();
    for range in criteria.filter_map(|criterion| criterion.value.range()) {
        let selectors = SELECTOR.captures_iter(source.text.get(range.clone()).unwrap_or_default());
        for value in selectors.filter_map(|selector| selector.get(1)) {
            let start = range.start + value.start();
            patterns.extend(ITEM.find_iter(value.as_str()).map(|item| {
                let span = source.span(start + item.start()..start + item.end());
                (item.as_str().to_owned(), span)
            }));
        }
    }
    patterns
}
