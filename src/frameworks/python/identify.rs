//! From a case in pytest's JUnit XML to the test that was declared.

use std::sync::Arc;

use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

/// pytest gives `tests/test_a.py::TestB::test_c` the class `tests.test_a.TestB`. Nothing marks
/// where the module ends, so this takes the longest start of it that leads to a file.
pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    let parts: Vec<&str> = class.split('.').collect();
    for module_length in (1..=parts.len()).rev() {
        let (module, classes) = parts.split_at(module_length);
        let paths = files_of_module(module, origin, files);
        if !paths.is_empty() {
            let spelling = [classes, &[name]].concat().join("::");
            return paths.iter().map(|path| files.id(path, &spelling)).collect();
        }
    }
    Vec::new()
}

/// The files that the parts of a module's dotted name could stand for.
fn files_of_module(module: &[&str], origin: &ResultOrigin, files: &TestFiles) -> Vec<Arc<str>> {
    let plain_path = module.join("/") + ".py";
    let paths = files.reported_as(&plain_path, origin);
    if !paths.is_empty() {
        return paths;
    }
    // A folder may have dots in its name, so `v1.2.test_a` can also be `v1.2/test_a.py`. Look for
    // a file whose path ends like the module, with a dot for some of the slashes.
    let dotted = module.join(".") + ".py";
    let file_name = format!("{}.py", module.last().unwrap_or(&""));
    for path in files.named(&file_name) {
        if let Some(tail) = last_bytes(&path, dotted.len())
            && tail.replace('/', ".") == dotted
            && tail.split('/').count() < module.len()
        {
            return files.reported_as(tail, origin);
        }
    }
    Vec::new()
}

fn last_bytes(text: &str, count: usize) -> Option<&str> {
    text.get(text.len().checked_sub(count)?..)
}
