//! Colour on a real terminal, which `script` from util-linux provides.

use std::process::Command;

use crate::support::{BINARY, Project, Run};

// req:covers terminal-colour
#[test]
fn each_stream_has_colour_only_while_it_is_a_terminal() {
    // `list` prints a cell on stdout, and a warning on stderr.
    let project = Project::with_ids("a", &[("t.rs", "// req:covers a\nfn helper() {}\n")]);
    let on_terminal = |line: &str| {
        let mut script = Command::new("script");
        script
            .args(["--quiet", "--return", "--command", line, "/dev/null"])
            .current_dir(project.root())
            .envs([
                ("REQMATRIX", BINARY),
                ("SHELL", "/bin/sh"),
                ("TERM", "xterm"),
            ]);
        for variable in ["NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE"] {
            script.env_remove(variable);
        }
        Run::of(&mut script)
    };
    for (redirect, on_screen, in_file) in [
        ("2>", "It MUST do a.", "not-a-test"),
        (">", "not-a-test", "It MUST do a."),
    ] {
        on_terminal(&format!("\"$REQMATRIX\" list {redirect}kept.log"))
            .exits(0)
            .stdout_has(on_screen)
            .stdout_has("\x1b[");
        let kept = project.read("kept.log");
        assert!(kept.contains(in_file) && !kept.contains('\x1b'), "{kept}");
    }
    on_terminal("NO_COLOR=1 \"$REQMATRIX\" list")
        .exits(0)
        .stdout_has("It MUST do a.")
        .stdout_has("not-a-test")
        .stdout_lacks("\x1b");
}
