//! A `[[cover]]` that names a class, suite or module holds for each live test in it.

use rustc_hash::FxHashMap;

use crate::config::Config;
use crate::frameworks::{ItemKind, TestFile, TestFiles};
use crate::model::{Claim, ClaimKind, Cover, TestId, TestName};

/// The live tests of each group of one file, by the group's spelling.
struct Members(FxHashMap<String, Vec<TestId>>);

/// Makes a claim for each live test of the group that one of `claims` names, and keeps the others.
pub fn expand_groups(claims: Vec<Claim>, config: &Config, files: &TestFiles) -> Vec<Claim> {
    let mut expanded = Vec::with_capacity(claims.len());
    for claim in claims {
        match tests_of_group(&claim, config, files) {
            Some((group, tests)) => expanded.extend(tests.into_iter().map(|test| Claim {
                kind: ClaimKind::Cover(Cover::Member {
                    test,
                    group: group.clone(),
                }),
                ..claim.clone()
            })),
            None => expanded.push(claim),
        }
    }
    expanded
}

fn tests_of_group(
    claim: &Claim,
    config: &Config,
    files: &TestFiles,
) -> Option<(TestId, Vec<TestId>)> {
    let name = claim.cover()?.written()?.filled(&[]);
    let (path, spelling) = TestId::split(&name);
    if config.is_runner(path) {
        return None;
    }
    let file = files.get(path).filter(|file| !file.declares(spelling))?;
    let members = files.cached(path, || Members::of(&file));
    let tests = members.0.get(spelling)?.clone();
    Some((file.id(spelling), tests))
}

impl Members {
    fn of(file: &TestFile) -> Self {
        let mut members = FxHashMap::<String, Vec<TestId>>::default();
        let items = &file.outline.items;
        // The file alone names a group if its framework takes the file for a module.
        let is_module =
            file.outline.groups.iter().any(|group| {
                group.span.start == 0 && group.span.end >= file.text().trim_end().len()
            });
        for item in items {
            if item.kind != ItemKind::Test || !item.name.case.is_empty() {
                continue;
            }
            let mut group = TestName::default();
            for segment in item.name.path.iter() {
                if is_module || !group.is_empty() {
                    let spelling = file.framework.notation().spell(&group);
                    members.entry(spelling).or_default().push(file.id_of(item));
                }
                group = group.child(segment);
            }
        }
        Self(members)
    }
}
