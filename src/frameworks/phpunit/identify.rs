//! Traces a case of PHPUnit's JUnit XML back to its test.

use std::sync::Arc;

use super::PhpUnit;
use super::classes::Method;
use super::hierarchy::{Lineage, classes_in, heirs, test_class};
use super::names::short;
use super::outline::test_name;
use crate::frameworks::{
    Framework, Guest, ItemKind, ResultOrigin, TestFile, TestFiles, is_file_of, whole_file,
};
use crate::model::{Owner, ReportedName, Scope, TestId};

pub fn tests(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { name, .. } = reported else {
        return Vec::new();
    };
    let hosts = hosts(reported, origin, files);
    if hosts.is_empty() {
        return whole_file::result_in_file(&PhpUnit, reported, origin, files);
    }
    hosts.iter().map(|host| id_in(host, name, files)).collect()
}

/// The classes that a result could be of. Its file is that of the class, or from PHPUnit 10 that of
/// the method, which the class may have inherited.
fn hosts(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<Arc<Lineage>> {
    let ReportedName::Case {
        class,
        file: Some(file),
        ..
    } = reported
    else {
        return Vec::new();
    };
    if !is_file_of(&PhpUnit, file) {
        return Vec::new();
    }
    let class = class.replace('.', "\\");
    let is_reported = |host: &Arc<Lineage>| host.class().name == class;
    let mut hosts = Vec::new();
    for path in files.reported_as(file, origin) {
        match test_class(&path, files).filter(is_reported) {
            Some(host) => hosts.push(host),
            None => hosts.extend(heirs_of_file(&path, files).into_iter().filter(is_reported)),
        }
    }
    hosts
}

/// The classes that inherit from any class or trait of the file, each once.
fn heirs_of_file(path: &str, files: &TestFiles) -> Vec<Arc<Lineage>> {
    let classes = classes_in(path, files);
    let mut all: Vec<_> = classes.iter().flat_map(|it| heirs(it, files)).collect();
    all.sort_by(|a, b| a.class().path.cmp(&b.class().path));
    all.dedup_by(|a, b| a.class().path == b.class().path);
    all
}

/// The test that `host` reports as `name`, which may end in a data set.
fn id_in(host: &Lineage, name: &str, files: &TestFiles) -> TestId {
    let (method, data_set) = name.split_at(name.find(' ').unwrap_or(name.len()));
    let declared = host.method(method).and_then(|(declarer, method)| {
        let test = test_name(host.class(), declarer, method);
        let spelling = PhpUnit.notation().spell(&test) + data_set;
        let file = files.get(&declarer.path)?;
        file.find(&spelling)?;
        Some(file.id(&PhpUnit.runtime_name(&spelling)))
    });
    declared.unwrap_or_else(|| TestId::undeclared(Owner::File(host.class().path.clone()), name))
}

/// The ids of the classes that a result could be of.
pub fn groups(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let hosts = hosts(reported, origin, files);
    hosts.iter().map(|host| group_id(host)).collect()
}

fn group_id(host: &Lineage) -> TestId {
    let class = host.class();
    TestId::undeclared(Owner::File(class.path.clone()), short(&class.name))
}

/// The live tests that the class of `file` has from its ancestors and its traits.
pub fn guests(file: &TestFile, files: &TestFiles) -> Vec<Guest> {
    let Some(host) = test_class(file.path(), files) else {
        return Vec::new();
    };
    let guest = |method: &Method| {
        let (declarer, _) = host.method(&method.name)?;
        let test = id_in(&host, &method.name, files);
        let kind = files.get(&declarer.path)?.find(test.spelling())?.kind;
        (kind == ItemKind::Test && declarer.name != host.class().name).then(|| Guest {
            host: group_id(&host),
            test,
            is_named: true,
        })
    };
    host.methods().filter_map(guest).collect()
}

/// The classes that `test` could be a test of. There is one, unless packages share a class's name.
pub fn hosts_of(test: &TestId, files: &TestFiles) -> Vec<Arc<Lineage>> {
    let path = test.owner_name();
    let is_named = |host: &Arc<Lineage>| {
        (test.name().path.first()).is_some_and(|class| **class == host.class().name)
    };
    let own = test_class(path, files);
    let is_own = |own: &Arc<Lineage>| {
        let class = test.name().path.first();
        class.is_none_or(|class| **class == *short(&own.class().name))
    };
    match own.filter(is_own) {
        Some(own) => vec![own],
        None => heirs_of_file(path, files)
            .into_iter()
            .filter(is_named)
            .collect(),
    }
}

/// An inherited `test` as a part of the file that runs it, for a cover that names that whole file.
pub fn in_file_of_heir(test: &TestId, files: &TestFiles) -> Vec<TestId> {
    let hosts = hosts_of(test, files);
    let paths = hosts.iter().map(|host| &host.class().path);
    paths
        .filter(|path| &***path != test.owner_name())
        .map(|path| TestId::undeclared(Owner::File(path.clone()), test.spelling()))
        .collect()
}

/// The results that `failed` counts against, if it is a hook that runs after a class's last test.
pub fn scope_of_hook(
    failed: &ReportedName,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<Scope> {
    let ReportedName::Case { class, name, .. } = failed else {
        return None;
    };
    let is_no_test = |host: &Arc<Lineage>| {
        (host.method(name)).is_some_and(|(_, method)| !method.looks_like_test())
    };
    let is_hook =
        name == "tearDownAfterClass" || hosts(failed, origin, files).iter().any(is_no_test);
    is_hook.then(|| Scope::Class {
        class: class.clone(),
        prefix: String::new(),
    })
}
