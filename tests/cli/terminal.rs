//! Colour, control characters and closed pipes.

use std::process::Stdio;

use crate::support::{Project, Run};

// req:covers terminal-colour
#[test]
fn a_pipe_gets_colour_only_on_request() {
    // `list` prints a cell on stdout, and a warning on stderr.
    let project = Project::with_ids("a", &[("t.rs", "// req:covers a\nfn helper() {}\n")]);
    let (force, forbid) = (("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1"));
    for (line, variables, coloured) in [
        ("list", &[][..], false),
        ("list", &[force], true),
        ("list", &[force, forbid], false),
        ("list --color always", &[forbid], true),
        ("list --color never", &[force], false),
    ] {
        let run = Run::of(project.command(line).envs(variables.iter().copied()));
        run.exits(0)
            .stdout_has("It MUST do a.")
            .stderr_has("not-a-test");
        for stream in [&run.stdout, &run.stderr] {
            assert_eq!(stream.contains("\x1b["), coloured, "{line} {variables:?}");
        }
    }
}

// req:covers terminal-text-stays-text
#[test]
fn users_text_is_never_an_escape_sequence_or_a_ci_command() {
    let text = "::error::x \x1b]0;title\x07 ##[error] ##vso[task]";
    let project = Project::with_ids("a", &[]);
    project
        .commit()
        .append("catalogue/spec.md", &format!("| b | {text} |\n"))
        .write(
            "overrides/o.json",
            serde_json::json!({ "waive": { "id": "a", "reason": text } }).to_string(),
        );
    for line in ["list", "show a", "show b", "diff --base main", "check"] {
        for colour in ["always", "never"] {
            let run = project.run(&format!("{line} --color {colour}"));
            // `check` quotes the row in a diagnostic. The others print the text as a result.
            let shown = if line == "check" {
                &run.stderr
            } else {
                &run.stdout
            };
            assert!(shown.contains("]0;title"), "{line}: {run:?}");
            for command in ["\x1b]", "\x07", "##[", "##vso["] {
                run.stdout_lacks(command).stderr_lacks(command);
            }
            assert!(
                !shown.lines().any(|it| it.trim_start().starts_with("::e")),
                "{line}: {shown}"
            );
        }
    }
}

// req:covers terminal-closed-pipe
#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(
        Project::protocol(&[])
            .command("list --format json")
            .stdout(Stdio::from(writer)),
    );
    assert_eq!(run.exits(0).stderr, "");
}

// req:covers terminal-closed-pipe
#[test]
fn a_closed_pipe_for_diagnostics_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(Project::protocol(&[]).command("check").stderr(writer)).exits(1);
}
