//! The language server in Neovim, set up as the manual says. The steps are in `neovim.lua`.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, Project, Run, repository};

// req:covers lsp-neovim
#[test]
fn neovim_fixes_hovers_completes_and_renames() {
    let manual = std::fs::read_to_string(repository("docs/editors.md")).unwrap();
    let set_up = manual
        .split("```lua")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    let project = Project::new(&[
        ("reqmatrix.toml", ""),
        ("set-up.lua", set_up),
        (
            "catalogue/a.md",
            "| text | id |\r\n|-|-|\r\n| It MUST hum 😀. | lamp-hums |\r\n| It MUST go dark. | lamp-dims |\r\n",
        ),
        (
            "test_lamp.py",
            "# req:covers lamp-hum -- é😀\ndef test_hums():\n    assert 1\n",
        ),
    ]);
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut nvim = Command::new("nvim");
    nvim.args(["--headless", "--clean", "-l"])
        .args([
            repository("tests/tools/neovim.lua"),
            project.path("set-up.lua"),
        ])
        .env(
            "PATH",
            format!("{folder}:{}", std::env::var("PATH").unwrap()),
        )
        .current_dir(project.root());
    Run::of(&mut nvim).exits(0).stdout_has("done");
    assert_eq!(
        project.statuses(),
        ["lamp-dims tested", "lamp-sings tested"]
    );
    assert!(
        project
            .read("catalogue/a.md")
            .contains("😀. | lamp-sings |\r\n")
    );
}
