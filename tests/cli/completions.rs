//! `completions`, for each shell.

use crate::support::Project;

// req:covers install-completions
#[test]
fn each_shell_has_completions() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        Project::new(&[])
            .run(&format!("completions {shell}"))
            .exits(0)
            .stdout_has("dry-run");
    }
}
