//! The expressions of a waiver's `unless` and a criterion's `value`.

use crate::support::Project;

/// A project whose fact `f` has a value of each type.
fn with_facts(config: &str) -> Project {
    let project = Project::with_ids("a", &[]);
    let facts = r#"{"null": null, "text": "5", "n": 2, "or": 1, "all": [1, null], "tools": {}}"#;
    project
        .write("reqmatrix.toml", format!("[facts]\nf = 'f.json'\n{config}"))
        .write("f.json", facts);
    project
}

// req:covers expression-ordering
#[test]
fn only_values_of_one_type_are_ordered() {
    let assess = |value: &str| {
        let criterion = format!(
            "[[assess.criterion]]\nname = 'c'\nvalue = \"{value}\"\nat-least = {{ T1 = true }}\n"
        );
        with_facts(&format!("[assess]\ntiers = ['T1', 'T2']\n{criterion}"))
            .run("assess --at-least T1")
    };
    for value in [
        "f.null < 3",
        "f.text > 90",
        "not f.null >= 3",
        "f.null <= f.null",
        "f.n > 1 and (1 < f.n < f.text)",
        "f.null is lt 3",
        "f.all | select('<', 3) | list | length == 2",
    ] {
        assess(value)
            .exits(2)
            .has_error("expression", "cannot order")
            .stdout_lacks("Reached: T1");
    }
    assess("f.absent < 3").exits(2).stderr_has("is defined");
    for value in [
        "f.n<2.5",
        "1 < f.n <= 2 and not(f.n + 1 > 3)",
        "f.text | float > 4 and f.text >= '4 < é'",
        "f.null is not none and f.null > 1 or f.or < f['n']",
        "f.n > 1 if f.all[:1] | length >= 1 else f.null < 1",
        "tested_rate(id='a') < 1",
    ] {
        assess(value).exits(0);
    }
    assess("3 > f.n > 2").exits(1);

    with_facts("")
        .write(
            "overrides/o.toml",
            "[[waive]]\nid = 'a'\nreason = 'x'\nunless = 'f.null > 3'\n",
        )
        .run("list")
        .exits(2)
        .has_error("expression", "cannot order");
}

// req:covers expression-empty-map
#[test]
fn a_declared_capability_is_not_taken_for_false() {
    let project = with_facts("");
    project.write(
        "overrides/o.toml",
        "[[waive]]\nid = 'a'\nreason = 'no tools'\nunless = 'f.tools'\n",
    );
    project
        .run("list")
        .exits(2)
        .stderr_has("error[expression]")
        .stderr_has("`is defined`");
    project.replace("overrides/o.toml", "f.tools", "f.tools is defined");
    assert_eq!(project.cells("list", "status"), ["a missing"]);
}

// req:covers expression-misspelt-key
#[test]
fn a_key_that_looks_misspelt_waives_nothing_and_meets_no_criterion() {
    let facts =
        r#"{"caps": {"prompts": {}, "http2": 1, "subscribe": 1}, "all": [{"failures": 3}]}"#;
    let gated = |unless: &str| {
        let project = with_facts("");
        let waiver = format!("[[waive]]\nid = 'a'\nreason = 'x'\nunless = \"{unless}\"\n");
        project
            .write("f.json", facts)
            .write("overrides/o.toml", waiver);
        project
    };
    for unless in [
        "f.caps.promts is defined",
        "f['caps']['Prompts'] is defined",
        "'promts' in f.caps",
        "f.caps.prompt is defined and f.caps.prompts.list",
    ] {
        let project = gated(unless);
        project
            .run("list")
            .exits(0)
            .has_warning("expression", "has `prompts` and no");
        assert_eq!(project.statuses(), ["a missing"], "{unless}");
    }
    for unless in [
        "f.caps.tools is defined",
        "f.caps.http3 is defined",
        "f.caps.subscribe and f.caps.unsubscribe is defined",
        "'promts' in f.caps | list",
    ] {
        let project = gated(unless);
        project.run("list").stderr_lacks("warning");
        assert_eq!(project.statuses(), ["a n/a"], "{unless}");
    }
    let criterion = "name = 'c'\nvalue = 'f.all[0].failurs | default(0)'\nat-most = { T1 = 0 }\n";
    with_facts(&format!(
        "[assess]\ntiers = ['T1', 'T2']\n[[assess.criterion]]\n{criterion}"
    ))
    .write("f.json", facts)
    .run("assess --at-least T1")
    .exits(1)
    .has_warning("expression", "has `failures` and no `failurs`");
}

// req:covers inputs-hidden-cause
#[test]
fn a_fact_whose_file_is_broken_is_not_called_unknown() {
    with_facts("")
        .write("f.json", "{")
        .write(
            "overrides/o.toml",
            "[[waive]]\nid = 'a'\nreason = 'x'\nunless = 'f.n'\n",
        )
        .run("list")
        .exits(2)
        .has_error("syntax", "invalid JSON")
        .stderr_lacks("unknown fact");
}
