//! Unity's fixture add-on. Its results are named as GoogleTest's are.

use rustc_hash::FxHashSet;

use super::SKIP_MACROS;
use crate::frameworks::c::found::{File, Found, Test};
use crate::frameworks::c::library::Library;
use crate::frameworks::c::registrations::Pairs;
use crate::frameworks::{ItemKind, Refusal};

const NO_CASE: Refusal = Refusal {
    why: "no `RUN_TEST_CASE` names it",
    help: "add one to the runner of its group",
};

const NO_GROUP: Refusal = Refusal {
    why: "no `RUN_TEST_GROUP` names its group",
    help: "add one",
};

pub fn is_used_in(file: &File) -> bool {
    file.includes(Library::UnityFixture) || file.calls_any(&["TEST_TEAR_DOWN"])
}

pub fn find(file: &File, found: &mut Found) {
    let code = file.code;
    let [cases, runners, groups] =
        ["RUN_TEST_CASE", "TEST_GROUP_RUNNER", "RUN_TEST_GROUP"].map(|name| Pairs::new(name, file));
    let set_ups = code.live_calls().filter(|call| call.name() == "TEST_SETUP");
    let ignored_groups: FxHashSet<&str> = set_ups
        .filter(|call| {
            call.body()
                .is_some_and(|body| code.always_calls(body, SKIP_MACROS))
        })
        .map(|call| code.tokens.at(call.start + 2))
        .collect();
    for call in code
        .calls()
        .filter(|call| matches!(call.name(), "TEST" | "IGNORE_TEST"))
    {
        let Some((path @ [group, _], body)) = call.pair().zip(call.body()) else {
            continue;
        };
        let is_ignored = call.name() != "TEST"
            || ignored_groups.contains(group)
            || code.always_calls(body, SKIP_MACROS);
        let is_group_idle = !groups.has([group, ""]) && runners.has([group, ""]);
        let kind = ItemKind::skipped_if(is_ignored, "it is always ignored")
            .or(code.kind_of(body))
            .or(ItemKind::refused_if(!cases.has(path), &NO_CASE))
            .or(ItemKind::refused_if(is_group_idle, &NO_GROUP));
        found.tests.push(Test::new(
            Library::UnityFixture,
            &path,
            code.tokens.span(call.start, body),
            kind,
        ));
    }
    found.group_by_suite(code.first_arguments(&["TEST_GROUP"]));
}
