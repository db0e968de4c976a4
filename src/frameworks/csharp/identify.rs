//! The way back from the name of a result to its test.

use std::sync::LazyLock;

use regex::Regex;

use super::class::{Part, Type};
use super::library::{Library, Test};
use super::members::Members;
use super::rules::is_set_up;
use super::syntax::Method;
use super::types::Types;
use crate::frameworks::{Refusal, ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

const MAY_BE_INCONCLUSIVE: Refusal = Refusal {
    why: "the JUnit logger writes an inconclusive test of NUnit as one that passed",
    help: "use `--logger trx`, or NUnit's own XML",
};

/// This keeps the time for a long name linear.
const MAX_DOTS_IN_TITLE: usize = 16;

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some(assembly) = assembly_of(reported) else {
        return Vec::new();
    };
    let types = Types::of(files);
    let Some((classes, name)) = classes_of(reported, &types) else {
        return Vec::new();
    };
    let mut tests = Vec::new();
    for class in in_assembly(classes, assembly, origin, &types) {
        let members = files.cached(&class.position.to_string(), || {
            Members::of(class, &types, files)
        });
        tests.extend(members.reported_as(&name, files));
    }
    tests.sort();
    tests.dedup();
    tests
}

/// Each part of the classes that a result could be of.
pub fn hosts(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let types = Types::of(files);
    let (Some(assembly), Some((classes, _))) =
        (assembly_of(reported), classes_of(reported, &types))
    else {
        return Vec::new();
    };
    let classes = in_assembly(classes, assembly, origin, &types);
    let parts = classes.iter().flat_map(|class| &class.parts);
    let id = |part: &Part| Some(files.get(&part.path)?.id_named(part.name.clone()));
    parts.filter_map(id).collect()
}

/// The name of the assembly that a result is of. Its innermost suite is that file.
fn assembly_of(reported: &ReportedName) -> Option<&str> {
    let ReportedName::Case { suites, .. } = reported else {
        return None;
    };
    let (name, extension) = suites.last()?.rsplit_once('.')?;
    matches!(&*extension.to_ascii_lowercase(), "dll" | "exe").then_some(name)
}

/// The classes that a result could be of, and its name in them. A logger that splits NUnit's full
/// name at its last dot leaves the start of a title in the class.
fn classes_of<'a>(reported: &ReportedName, types: &'a Types) -> Option<(Vec<&'a Type>, String)> {
    let ReportedName::Case { class, name, .. } = reported else {
        return None;
    };
    let dots = class.rmatch_indices('.').map(|(dot, _)| dot);
    let mut ends = [class.len()]
        .into_iter()
        .chain(dots)
        .take(MAX_DOTS_IN_TITLE);
    ends.find_map(|end| {
        let classes: Vec<_> = types.called(&dotted_name(&class[..end])).collect();
        let name = match class.get(end + 1..) {
            Some(rest) => format!("{rest}.{name}"),
            None => without_class(name, class).to_owned(),
        };
        (!classes.is_empty()).then_some((classes, name))
    })
}

/// `A.B.C` for ``A.B`1+C``, `A.B<Int32>+C("x")` and `A.B+C, Assembly`.
fn dotted_name(class: &str) -> String {
    static DECORATION: LazyLock<Regex> = lazy_regex!(r"(?s)\(.*|<[^(]*>|`[0-9]+|\[.*\]|, .*");
    DECORATION.replace_all(class, "").replace('+', ".")
}

/// The JUnit logger can be told to put the class, with or without its namespace, before the method.
fn without_class<'a>(name: &'a str, class: &str) -> &'a str {
    let simple = class.rsplit('.').next().unwrap_or(class);
    let after = |prefix: &str| name.strip_prefix(prefix)?.strip_prefix('.');
    after(class).or_else(|| after(simple)).unwrap_or(name)
}

/// Two projects can each have a class of one name.
fn in_assembly<'a>(
    mut classes: Vec<&'a Type>,
    assembly: &str,
    origin: &ResultOrigin,
    types: &Types,
) -> Vec<&'a Type> {
    let projects = types.projects.iter();
    let built: Vec<_> = projects
        .filter(|own| own.assembly.eq_ignore_ascii_case(assembly))
        .collect();
    if !built.is_empty() {
        // A file outside every project is compiled by those that import it.
        classes.retain(|class| {
            let compiles = |part: &Part| built.iter().any(|project| project.compiles(&part.path));
            class.project.is_none() || class.parts.iter().any(compiles)
        });
    }
    origin.nearest(classes, |class| class.folder())
}

/// The readers of .NET's own formats put the assembly inside a suite for the run. JUnit XML has none.
pub fn doubt_of_pass(
    id: &TestId,
    reported: &ReportedName,
    files: &TestFiles,
) -> Option<&'static Refusal> {
    if !matches!(reported, ReportedName::Case { suites, .. } if suites.len() == 1) {
        return None;
    }
    let types = Types::of(files);
    let may_be_inconclusive = |test: &Test| {
        let mut methods = types.lineage(test.owner).flat_map(Type::methods);
        // Any method that is no test may be a set-up or a helper of this one.
        let is_shared =
            |method: &Method| method.declaration.attributes.is_empty() || is_set_up(method);
        test.library == Library::NUnit
            && (test.method.body.may_be_inconclusive
                || methods.any(|method| method.body.may_be_inconclusive && is_shared(method)))
    };
    let tests = Test::with_id(&types, id);
    tests
        .iter()
        .any(may_be_inconclusive)
        .then_some(&MAY_BE_INCONCLUSIVE)
}
