//! The flags that select cells.

use crate::support::Project;

// req:covers selection-flags
#[test]
fn a_selection_narrows_and_a_typo_in_it_is_an_error() {
    let project = Project::protocol(&[]);
    assert_eq!(
        project.cells("list --id 'b*,hello' --rev v3 --status missing", ""),
        ["bye v3 client", "hello v3 server"]
    );
    assert_eq!(
        project.cells("list --area close --role server", "status"),
        ["bye v3 server n/a"]
    );
    project.commit();
    for (typo, code) in [
        ("--rev v4", "unknown-revision"),
        ("--role sever", "unknown-role"),
        ("--level MUTS", "unknown-selector"),
        ("--area cor", "unknown-selector"),
        ("--status tseted", "unknown-selector"),
        ("--label a=b", "unknown-selector"),
        ("--id 'z*'", "unknown-id"),
    ] {
        for command in [
            "list",
            "show ping",
            "check",
            "diff --base main",
            "run",
            "report",
        ] {
            let run = project.run(&format!("{command} {typo}"));
            run.exits(2).stderr_has(&format!("error[{code}]"));
            assert_eq!(run.stdout, "", "{command} {typo}");
        }
    }
}
