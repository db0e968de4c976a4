//! What Kotlin's multiplatform plugin adds to a result. It puts the target after the name, as in
//! `works()[jvm]` or `works[js, node]`, and may put the task before the class, as in `jsNodeTest.p.ATest`.

use std::sync::LazyLock;

use regex::Regex;

use crate::frameworks::TestFiles;
use crate::frameworks::junit::build::Build;
use crate::frameworks::junit::classes::KnownClass;

/// What comes before the last brackets of `name`, and the first word in them, if they could name a target.
fn split(name: &str) -> Option<(&str, &str)> {
    static TARGET: LazyLock<Regex> = lazy_regex!(r"^([a-z][A-Za-z0-9]*)(, ?[^\]]+)?\]$");
    let (before, brackets) = name.rsplit_once('[')?;
    Some((before, TARGET.captures(brackets)?.get(1)?.as_str()))
}

/// The `name` of a result of `class` as it would be in any other build.
pub fn without_target<'a>(name: &'a str, class: &KnownClass, files: &TestFiles) -> &'a str {
    let Some((before, _)) = split(name) else {
        return name;
    };
    // JUnit 4's runners put a case in such brackets too.
    let may_be_case = class.has_custom_runner && !before.ends_with(']');
    let may_be_multiplatform = source_set(class, files).is_some_and(|set| set.ends_with("Test"));
    if may_be_multiplatform && !may_be_case && !class.has_display_name(name) {
        before
    } else {
        name
    }
}

/// The `class` of the result called `name`, without any task of that result's target before it.
pub fn without_task<'a>(class: &'a str, name: &str) -> &'a str {
    match (class.split_once('.'), split(name)) {
        (Some((task, rest)), Some((_, target)))
            if task.starts_with(target) && task.ends_with("Test") =>
        {
            rest
        }
        _ => class,
    }
}

/// Each target may have a class of one name. Of those `namesakes`, this keeps the one in the source
/// set of the target of the result called `name`, or else all.
pub fn nearest<'a>(
    mut namesakes: Vec<&'a KnownClass>,
    name: &str,
    files: &TestFiles,
) -> Vec<&'a KnownClass> {
    if namesakes.len() > 1
        && let Some((_, target)) = split(name)
    {
        let is_of_target = |class: &&KnownClass| {
            source_set(class, files).and_then(|set| set.strip_suffix("Test")) == Some(target)
        };
        if namesakes.iter().any(is_of_target) {
            namesakes.retain(is_of_target);
        }
    }
    namesakes
}

fn source_set<'a>(class: &'a KnownClass, files: &TestFiles) -> Option<&'a str> {
    Some(
        Build::of(&class.path, files)
            .layout(&class.path)?
            .source_set,
    )
}
