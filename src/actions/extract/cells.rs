//! What `extract` writes into each cell, and whether a cell still holds just that.

use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::columns::Field;
use crate::files::markdown::escape::escaped;
use crate::files::paths;
use crate::model::{Axes, Axis, Level, Requirement, link, one_line};
use crate::spec::sentences::without_code;
use crate::spec::subject::addressees;

/// Each level that the sentence has, in order.
pub fn level_of(sentence: &str) -> String {
    let mut names: Vec<&str> = Vec::new();
    for (_, level) in Level::keywords(&without_code(sentence)) {
        if !names.contains(&level.name()) {
            names.push(level.name());
        }
    }
    names.join(" / ")
}

pub fn roles_of(sentence: &str, roles: &Axis) -> String {
    addressees(sentence, roles).map_or("all".into(), |names| names.join(", "))
}

/// A link as it is written in the catalogue file at `path`.
pub fn link_from(path: &str, url: &str) -> String {
    link::map(url, |url| match url.contains("://") {
        true => url.to_owned(),
        false => paths::relative(paths::folder(path), url),
    })
}

/// Whether `cell` is what `extract` would have written for `row`, but for remarks.
pub fn is_as_written(field: Field, cell: &str, row: &Requirement, axes: &Axes) -> bool {
    let expected = match field {
        Field::Text => row.text.clone(),
        Field::Level => level_of(&row.text),
        Field::Roles => roles_of(&row.text, &axes.roles),
        Field::Revs => axes.revs.spell(row.revs),
        Field::Url => link_from(&row.span.path, row.url.as_deref().unwrap_or_default()),
        Field::Id | Field::Area => return false,
    };
    let expected = escaped(&expected);
    let mut bare = cell.to_owned();
    for remark in remarks(field, cell).filter(|remark| !expected.contains(remark)) {
        bare = bare.replacen(remark, "", 1);
    }
    // Formatters differ on which characters they escape.
    let unescaped = |text: &str| one_line(&text.replace('\\', "").replace("&lt;", "<"));
    unescaped(&bare) == unescaped(&expected)
}

/// The `new` content of a cell, with the remarks that people made in the `old`.
pub fn with_remarks(field: Field, old: &str, new: &str) -> String {
    let kept = remarks(field, old).filter(|remark| !new.contains(remark));
    format!(
        " {} ",
        [new].into_iter().chain(kept).collect::<Vec<_>>().join(" ")
    )
}

/// The HTML comments of a cell and, where the catalogue ignores them, its parentheses.
fn remarks(field: Field, cell: &str) -> impl Iterator<Item = &str> {
    // Code spans and escapes are matched only so that nothing inside them is.
    static COMMENTS: LazyLock<Regex> = lazy_regex!(r"`[^`]*`|\\<|<!--.*?-->");
    static COMMENTS_AND_PARENTHESES: LazyLock<Regex> =
        lazy_regex!(r"`[^`]*`|<!--.*?-->|\((?:[^()]|\([^()]*\))*\)");
    let pattern = if matches!(field, Field::Text | Field::Url) {
        &COMMENTS
    } else {
        &COMMENTS_AND_PARENTHESES
    };
    pattern
        .find_iter(cell)
        .map(|found| found.as_str())
        .filter(|remark| remark.starts_with(['<', '(']))
}
