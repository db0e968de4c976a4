//! Refuses a `{placeholder}` that nothing would fill.

use super::Config;
use crate::diagnostic::{Code, Diagnostic, Span, Spanned, did_you_mean};

/// A value of the config, and the placeholders that it may hold.
type Pattern<'a> = (&'a Spanned<String>, &'a [&'static str]);

/// An error for each value of the config that has an unknown placeholder.
pub fn errors(config: &Config, file: &Span) -> Vec<Diagnostic> {
    let mut axes = Vec::new();
    if !config.revisions.is_empty() {
        axes.push("rev");
    }
    if !config.roles.is_empty() {
        axes.push("role");
    }
    let mut errors = Vec::new();
    for (value, known) in patterns(config, &axes) {
        if let Some(error) = unknown_placeholder(value, known) {
            errors.push(error.at(&file.of(value)));
        }
    }
    errors
}

/// `axes` are the placeholders of the axes that the project names.
fn patterns<'a>(config: &'a Config, axes: &'a [&'static str]) -> Vec<Pattern<'a>> {
    let rev_only: &[&str] = if axes.contains(&"rev") { &["rev"] } else { &[] };
    let mut patterns: Vec<Pattern> = Vec::new();
    for output in config.output.iter().flat_map(|outputs| outputs.iter()) {
        patterns.push((&output.path, axes));
    }
    for set in config.set.iter() {
        patterns.push((&set.path, rev_only));
    }
    for results in config.runner.iter().flat_map(|runner| &runner.results) {
        patterns.push((results, axes));
    }
    for url in config.spec.iter().flat_map(|spec| &spec.url) {
        patterns.push((url, &["rev", "page", "anchor"]));
    }
    let scope_prefixes = config.scope.iter().flat_map(|scope| &scope.id_prefix);
    for prefix in config.id_prefix.iter().chain(scope_prefixes) {
        patterns.push((prefix, &["dir", "path", "file"]));
    }
    if let Some(url) = &config.source_url {
        patterns.push((url, &["path", "line"]));
    }
    if let Some(url) = &config.issue_url {
        patterns.push((url, &["number"]));
    }
    patterns
}

/// The error, with no span, for the first placeholder in `pattern` that is not `known`.
pub fn unknown_placeholder(pattern: &str, known: &[&str]) -> Option<Diagnostic> {
    let name = placeholders(pattern).find(|name| !known.contains(name))?;
    let help = match name {
        "rev" => "list the project's revisions in the config, or remove it".to_owned(),
        "role" => "list the project's roles in the config, or remove it".to_owned(),
        _ => did_you_mean(name, known.iter().copied()),
    };
    let message = format!("`{{{name}}}` has no value here");
    Some(Diagnostic::error(Code::InvalidValue, message, help))
}

/// The names in braces. Only letters make a name, so the `{a,b}` of a glob is not one.
fn placeholders(pattern: &str) -> impl Iterator<Item = &str> {
    let after_braces = pattern.split('{').skip(1);
    after_braces
        .filter_map(|rest| Some(rest.split_once('}')?.0))
        .filter(|name| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic()))
}

#[cfg(test)]
mod tests {
    use super::placeholders;

    #[test]
    fn only_a_word_in_braces_is_a_placeholder() {
        let names: Vec<&str> = placeholders("{rev}/{a,b}/{}/{{role}}/{open").collect();
        assert_eq!(names, ["rev", "role"]);
    }
}
