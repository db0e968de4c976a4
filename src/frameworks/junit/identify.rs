//! The way back from the name of a result to its test, or to the class whose hook it is.

use super::build::Build;
use super::classes::{self, KnownClass, Match, Role};
use super::hierarchy::Hierarchy;
use super::kotlin::targets;
use super::selection::module_label;
use crate::files::paths;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{Owner, ReportedName, Scope, TestId};

/// What runners call the failure of a class as a whole.
const CLASS_FAILURES: [&str; 4] = [
    "initializationError",
    "executionError",
    "classMethod",
    "unnecessary Mockito stubbings",
];

/// Where Maven and Gradle keep the reports of a module.
const REPORT_FOLDERS: [&str; 3] = [
    "/target/surefire-reports",
    "/target/failsafe-reports",
    "/build/test-results",
];

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { name, .. } = reported else {
        return Vec::new();
    };
    let all = Hierarchy::preloaded(files);
    let mut tests = Vec::new();
    for class in classes_of(reported, origin, &all, files) {
        let methods = methods_of(targets::without_target(name, class, files), class, &all);
        // A superclass that is not abstract has results of its own, so here it only makes a name ambiguous.
        let is_test = |found: &Match| matches!(found.role, Role::Test | Role::SingleTest);
        let is_own = |owner: &KnownClass| owner.is(class) || owner.is_abstract;
        if methods
            .iter()
            .any(|(owner, found)| is_own(owner) && is_test(found))
        {
            tests.extend(methods.iter().map(|(owner, Match { method, case, .. })| {
                files.id(&owner.path, &format!("{}::{method}{case}", owner.spelling))
            }));
        }
    }
    tests.sort();
    tests.dedup();
    tests
}

/// The ids of the classes that a result could be of.
pub fn hosts(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let all = Hierarchy::preloaded(files);
    let id =
        |class: &KnownClass| TestId::undeclared(Owner::File(class.path.clone()), &class.spelling);
    let classes = classes_of(reported, origin, &all, files);
    classes.into_iter().map(id).collect()
}

/// The classes that a result could be of.
fn classes_of<'a>(
    reported: &ReportedName,
    origin: &ResultOrigin,
    all: &'a Hierarchy,
    files: &TestFiles,
) -> Vec<&'a KnownClass> {
    let ReportedName::Case {
        class,
        suites,
        name,
        ..
    } = reported
    else {
        return Vec::new();
    };
    let class = targets::without_task(class, name);
    // With phrased names, the suite may still have the real name of the class or of one around it.
    let is_real = |name: &&String| {
        all.reported_as(name)
            .iter()
            .any(|own| own.binary_name == **name)
    };
    let suite = suites.last().filter(is_real);
    let is_in_suite = |own: &KnownClass| {
        let rest = suite.map_or(Some(""), |suite| own.binary_name.strip_prefix(suite));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
    };
    // Two modules of one build can each have a class of this name.
    let known_module = module_of_reports(origin, files);
    let candidates = all.reported_as(class).iter().map(|own| &**own);
    let in_modules = candidates
        .filter(|own| own.has_real_name(class) || is_in_suite(own))
        .map(|own| {
            (
                own,
                Build::of(&own.path, files).module_of(&own.path).to_owned(),
            )
        })
        .filter(|(own, module)| match origin.binary {
            Some(started) => module_label(module) == started,
            None => known_module.is_none_or(|folder| paths::is_within(&own.path, folder)),
        });
    let nearest = origin.nearest(in_modules.collect(), |(_, module)| module);
    targets::nearest(
        nearest.into_iter().map(|(own, _)| own).collect(),
        name,
        files,
    )
}

fn module_of_reports<'a>(origin: &'a ResultOrigin, files: &TestFiles) -> Option<&'a str> {
    let folder = origin.folder.as_deref()?;
    let mut splits = REPORT_FOLDERS.iter();
    let (module, _) = splits.find_map(|reports| folder.split_once(reports))?;
    // A folder that CI has downloaded reports into is no module.
    let has_sources = !files.below(&paths::join(module, "src")).is_empty();
    has_sources.then_some(module)
}

/// The methods of `class` and its supertypes that `name` could stand for, each with its own class.
fn methods_of<'a>(
    name: &str,
    class: &'a KnownClass,
    all: &'a Hierarchy,
) -> Vec<(&'a KnownClass, Match<'a>)> {
    let owners = all.with_supertypes(class);
    let find = |lookup: fn(&'a KnownClass, &str) -> Vec<Match<'a>>| {
        let mut methods = Vec::new();
        for (position, &owner) in owners.iter().enumerate() {
            let found = lookup(owner, name).into_iter();
            let is_overridden = |method| {
                owners[..position]
                    .iter()
                    .any(|own| own.declared.contains(method))
            };
            let kept = found.filter(|own| !is_overridden(own.method));
            methods.extend(kept.map(|found| (owner, found)));
        }
        methods
    };
    let called = find(KnownClass::called);
    if called.is_empty() {
        find(KnownClass::fitting)
    } else {
        called
    }
}

pub fn scope_of_failure(
    failed: &ReportedName,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<Scope> {
    let ReportedName::Case { class, name, .. } = failed else {
        return None;
    };
    if class.starts_with("Gradle Test Executor") || class.starts_with("Gradle Test Run") {
        return Some(Scope::Run);
    }
    let all = Hierarchy::preloaded(files);
    let known = *classes_of(failed, origin, &all, files).first()?;
    let name = targets::without_target(name, known, files);
    let methods = methods_of(name, known, &all);
    let has_role = |role| methods.iter().any(|(_, found)| found.role == role);
    let is_of_class = CLASS_FAILURES.contains(&name)
        || name == class
        || known.has_real_name(name)
        || known.phrases.iter().any(|phrase| phrase == name)
        || has_role(Role::ClassHook);
    if has_role(Role::SuiteHook) {
        Some(Scope::Run)
    } else if !is_of_class || known.methods.get(name) == Some(&Role::SingleTest) {
        None
    } else if let ReportedName::Case { suites, .. } = failed
        && known.phrases.contains(class)
        && !known.has_real_name(class)
    {
        // A phrased name does not show which classes are nested in this one.
        Some(Scope::Suites(suites.clone()))
    } else {
        Some(Scope::Class {
            class: class.clone(),
            prefix: String::new(),
        })
    }
}

/// Whether one run gives the test just one result, and no case of another test could have its `name`.
pub fn is_reported_once(test: &TestId, name: &str, files: &TestFiles) -> bool {
    classes::of_test(test, files).is_some_and(|class| {
        let role = test
            .name()
            .path
            .last()
            .and_then(|own| class.methods.get(&**own));
        let name = targets::without_target(name, &class, files);
        role == Some(&Role::SingleTest)
            && !class.is_repeated
            && (name.ends_with("()") || class.fitting(name).is_empty())
            && !Hierarchy::preloaded(files).is_in_extended_class(&class)
    })
}

/// If a test has more results than it can give, the rest are cases of a neighbour that happen to
/// have its name.
pub fn lookalikes(test: &TestId, result_count: usize, files: &TestFiles) -> Vec<TestId> {
    let (Some(class), Some(method)) = (classes::of_test(test, files), test.name().path.last())
    else {
        return Vec::new();
    };
    if result_count < 2
        || class.is_abstract
        || class.methods.get(&**method) != Some(&Role::SingleTest)
    {
        return Vec::new();
    }
    let id = |found: Match| {
        files.id(
            &class.path,
            &format!("{}::{}", class.spelling, found.method),
        )
    };
    class.fitting(method).into_iter().map(id).collect()
}
