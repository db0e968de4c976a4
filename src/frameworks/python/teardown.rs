//! pytest lays the failed teardown of a shared fixture on the last test. A short traceback does not
//! show the fixture's scope, but it points into the source that does.

use std::sync::LazyLock;

use regex::Regex;

use super::identify::identify;
use super::module::{Definition, Module, Namespace, Value};
use crate::files::paths;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{Record, ReportedName, Scope};

/// The results inside the widest scope of a fixture whose teardown made the test fail.
pub fn scope(failed: &Record, origin: &ResultOrigin, files: &TestFiles) -> Option<Scope> {
    // `conftest.py:5: in db`, or with `--tb=native`, `File "conftest.py", line 5`.
    static FRAME: LazyLock<Regex> =
        lazy_regex!(r#"(?m)^(?:\s*File ")?(.+?\.py)(?::|", line )(\d+)"#);
    let ReportedName::Case { class, .. } = &failed.name else {
        return None;
    };
    let (_, traceback) = failed.message.split_once("failed on teardown")?;
    // The plugin that `run` loads has named the scope exactly.
    if traceback.contains("This is the teardown of <") {
        return None;
    }
    let mut widths = Vec::new();
    for frame in FRAME.captures_iter(traceback) {
        for path in files.reported_as(&frame[1], origin) {
            widths.extend(
                frame[2]
                    .parse()
                    .ok()
                    .and_then(|line| width_at(&path, line, files)),
            );
        }
    }
    let width = widths.into_iter().max()?;
    let test = identify(&failed.name, origin, files).pop()?;
    let module = module_of(class, paths::stem(test.file()?))?;
    match width {
        // Outside a class, such a fixture is made for each test.
        Width::Class if module == *class => None,
        Width::Class => Some(Scope::Dotted(class.clone())),
        Width::Module => Some(Scope::Dotted(module)),
        Width::Wider => Some(Scope::Run),
    }
}

/// How many tests share a fixture.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Width {
    Class,
    Module,
    Wider,
}

/// That of the shared fixture which holds this `line`, if one does.
fn width_at(path: &str, line: usize, files: &TestFiles) -> Option<Width> {
    static SCOPE: LazyLock<Regex> =
        lazy_regex!(r#"(?s)fixture\s*\(.*\bscope\s*=\s*["'](class|module|package|session)"#);
    let (file, module) = (files.get(path)?, Module::load(path, files, 0)?);
    let holds_line = |definition: &Definition| {
        let span = &definition.span;
        (file.line_of(span.start)..=file.line_of(span.end.saturating_sub(1))).contains(&line)
    };
    let mut decorators = function_where(&module.namespace, holds_line)?
        .attributes
        .iter();
    let scope = decorators.find_map(|span| SCOPE.captures(file.text().get(span.clone())?))?;
    Some(match &scope[1] {
        "class" => Width::Class,
        "module" => Width::Module,
        _ => Width::Wider,
    })
}

/// The function or method that `fits`, in classes that do too.
fn function_where(
    mut namespace: &Namespace,
    fits: impl Fn(&Definition) -> bool,
) -> Option<&Definition> {
    loop {
        let definition = namespace.definitions.iter().find(|it| fits(it))?;
        match &definition.value {
            Value::Class(class) => namespace = &class.body,
            Value::Function(_) => return Some(definition),
        }
    }
}

/// The start of a result's dotted `class`, through the `stem` of its file.
fn module_of(class: &str, stem: &str) -> Option<String> {
    let parts: Vec<&str> = class.split('.').collect();
    let last = parts.iter().rposition(|part| *part == stem)?;
    Some(parts[..=last].join("."))
}
