//! Follows a page of the manual.
//!
//! In a `console` block, each `$` line is run, and each line below it must be part of what it prints. A block whose
//! info string has `title=PATH` is saved as that file first.

use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{BINARY, Project, Run};

/// The info string and the text of each fenced code block.
fn code_blocks(markdown: &str) -> Vec<(String, String)> {
    let mut blocks = Vec::new();
    let mut events = Parser::new(markdown);
    while let Some(event) = events.next() {
        if let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) = event {
            let mut block = String::new();
            while let Some(Event::Text(text)) = events.next() {
                block += &text;
            }
            blocks.push((info.to_string(), block));
        }
    }
    blocks
}

/// Runs `line` in a shell that has reqmatrix on its path, and a git that can commit.
fn shell(project: &Project, line: &str) -> Run {
    let folder = std::path::Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .current_dir(project.root())
        .env("PATH", path)
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env_remove("CARGO_TARGET_DIR");
    for who in ["AUTHOR", "COMMITTER"] {
        shell
            .env(format!("GIT_{who}_NAME"), "test")
            .env(format!("GIT_{who}_EMAIL"), "test");
    }
    Run::of(&mut shell)
}

/// Follows `markdown` in a new folder, and gives the number of its commands.
pub fn follow(name: &str, markdown: &str, highest_exit_code: i32) -> usize {
    let (project, mut commands) = (Project::new(&[]), 0);
    for (info, block) in code_blocks(markdown) {
        if let Some((_, file)) = info.split_once(" title=") {
            project.write(file, &block);
        }
        if info != "console" {
            continue;
        }
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let run = shell(&project, line);
            let has_run = run.code.is_some_and(|code| code <= highest_exit_code);
            assert!(has_run, "{name}: {line}: {run:?}");
            for expected in shown.lines().map(str::trim).filter(|line| *line != "…") {
                // A transcript shows both streams together, as a terminal does.
                assert!(
                    run.stdout.contains(expected) || run.stderr.contains(expected),
                    "{name}: {line}: expected {expected:?} in {run:?}"
                );
            }
            commands += 1;
        }
    }
    commands
}
