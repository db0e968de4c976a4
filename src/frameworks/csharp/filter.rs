//! The `--filter` of `dotnet test` that selects a test, with all its cases.

use super::attributes::has;
use super::class::Type;
use super::library::{Library, Test};
use super::rules::{Rules, has_fixture_arguments};
use super::types::Types;
use crate::frameworks::TestFiles;
use crate::model::TestId;

pub const OR: &str = "|";

/// `None` if no class runs the test.
pub fn of(id: &TestId, files: &TestFiles) -> Option<String> {
    let types = Types::of(files);
    let rules = Rules::new(&types, files);
    let mut conditions = Vec::new();
    for test in Test::with_id(&types, id) {
        let classes = rules.classes_running(&test);
        conditions.extend(classes.map(|class| condition(&test, class, &types)));
    }
    // A guest is named by the class that inherits it, and is run only there.
    for (class, method) in types.classes_of_test(id) {
        let mut by_owner = types
            .lineage(class)
            .map(|owner| Test::called(&types, owner, method));
        let nearest = by_owner.find_map(|mut tests| tests.next());
        let inherited = nearest.filter(|test| test.owner != class);
        conditions.extend(inherited.map(|test| condition(&test, class, &types)));
    }
    conditions.sort();
    conditions.dedup();
    (!conditions.is_empty()).then(|| conditions.join(OR))
}

/// NUnit's full names hold arguments and titles, so only their start is known. `~` is "contains".
fn condition(test: &Test, class: &Type, types: &Types) -> String {
    let (name, method) = (&class.runtime_name, test.name());
    let is_plain = !test.method.has_parameters
        && matches!(&*test.method.return_type, "void" | "Task")
        && !has(test.attributes, "TestCase");
    if test.library != Library::NUnit {
        format!("FullyQualifiedName={name}.{method}")
    } else if has_fixture_arguments(class, types) {
        let outermost = types.outwards(class).last().unwrap_or(class);
        format!("FullyQualifiedName~{}", outermost.runtime_name)
    } else if test.has_computed_names() || test.titles().next().is_some() {
        format!("FullyQualifiedName~{name}.")
    } else if is_plain {
        format!("FullyQualifiedName={name}.{method}")
    } else {
        format!("FullyQualifiedName~{name}.{method}")
    }
}
