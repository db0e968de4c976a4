//! Finding and reading the config.

use crate::support::{Project, Run};

// req:covers config-found, config-strict
#[test]
fn the_config_is_found_from_below_and_read_strictly() {
    let project = Project::protocol(&[("deep/er/file", "")]);
    Run::of(
        project
            .command("generate")
            .current_dir(project.path("deep/er")),
    )
    .exits(0);
    assert!(project.path("MATRIX.md").exists());
    Run::of(
        project
            .command("list --config ../reqmatrix.toml")
            .current_dir(project.path("deep")),
    )
    .exits(0)
    .stdout_has("ping");
    project.append("reqmatrix.toml", "titel = 'x'\n[require]\nlevl = 'MUST'\n");
    project
        .run("check")
        .exits(2)
        .stderr_has("did you mean `title`?")
        .stderr_has("did you mean `level`?")
        .stderr_has("reqmatrix.toml:5:1");
}

// req:covers config-exact-span
#[test]
fn an_unknown_value_is_underlined_where_it_is_written() {
    let project = Project::protocol(&[(
        "reqmatrix.toml",
        "title = 'server, v4 and v5'\n\
         [require]\narea = 'server'\nrev = ['v1',\n'v4']\n\
         [[scope]]\npaths = '**'\nrev = ['v1',\n'v5']\n",
    )]);
    project
        .run("check")
        .exits(1)
        .has_error("unknown-selector", "unknown area `server`")
        .stderr_has("reqmatrix.toml:5:8")
        .stderr_has("reqmatrix.toml:7:")
        .stderr_has("reqmatrix.toml:11:");
}
