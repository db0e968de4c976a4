//! Follows the README and the manual.
//!
//! In a `console` block, each `$` line is run in that page's own folder, and each line below it must be part of what
//! it prints. A block whose info string has `title=PATH` is saved as that file first.

use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use crate::support::{BINARY, Project, Run, files_in, repository};

fn pages() -> Vec<String> {
    let manual = files_in(&repository("docs"))
        .into_iter()
        .filter(|path| path.ends_with(".md"));
    manual
        .map(|path| format!("docs/{path}"))
        .chain(["README.md".into(), "CONTRIBUTING.md".into()])
        .collect()
}

/// The info string and the text of each fenced code block.
#[cfg(unix)]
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
#[cfg(unix)]
fn shell(project: &Project, line: &str) -> Run {
    let folder = std::path::Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .current_dir(project.root())
        .env("PATH", path)
        .env("CLONE", repository(""))
        .env("GIT_CONFIG_GLOBAL", "/dev/null")
        .env_remove("CARGO_TARGET_DIR");
    for who in ["AUTHOR", "COMMITTER"] {
        shell
            .env(format!("GIT_{who}_NAME"), "test")
            .env(format!("GIT_{who}_EMAIL"), "test");
    }
    Run::of(&mut shell)
}

// req:covers manual-runs
#[cfg(unix)]
#[test]
fn every_transcript_is_true() {
    let mut commands = 0;
    for page in pages() {
        let project = Project::new(&[]);
        for (info, block) in code_blocks(&std::fs::read_to_string(repository(&page)).unwrap()) {
            if let Some((_, file)) = info.split_once(" title=") {
                project.write(file, &block);
            }
            if info != "console" {
                continue;
            }
            for step in format!("\n{block}").split("\n$ ").skip(1) {
                let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
                let run = shell(&project, line);
                assert!(matches!(run.code, Some(0 | 1)), "{page}: {line}: {run:?}");
                for expected in shown.lines().map(str::trim).filter(|line| *line != "…") {
                    // A transcript shows both streams together, as a terminal does.
                    assert!(
                        run.stdout.contains(expected) || run.stderr.contains(expected),
                        "{page}: {line}: expected {expected:?} in {run:?}"
                    );
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 20, "only {commands} commands were found");
}

/// The anchors that GitHub gives the headings of a page.
fn anchors(markdown: &str) -> Vec<String> {
    let mut anchors = Vec::new();
    for (event, range) in Parser::new(markdown).into_offset_iter() {
        if let Event::Start(Tag::Heading { .. }) = event {
            let words = markdown[range]
                .trim_start_matches('#')
                .trim()
                .to_lowercase();
            anchors.push(
                words
                    .replace(' ', "-")
                    .replace(|c: char| !c.is_alphanumeric() && c != '-', ""),
            );
        }
    }
    anchors
}

// req:covers manual-links
#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    for page in pages() {
        for event in Parser::new(&std::fs::read_to_string(repository(&page)).unwrap()) {
            let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = event
            else {
                continue;
            };
            if dest_url.contains("://") {
                continue;
            }
            let (path, anchor) = dest_url.split_once('#').unwrap_or((&dest_url, ""));
            let mut file = repository(&page);
            if !path.is_empty() {
                file.set_file_name(path);
            }
            assert!(file.exists(), "{page}: {dest_url}");
            if !anchor.is_empty() {
                let anchors = anchors(&std::fs::read_to_string(file).unwrap());
                assert!(anchors.iter().any(|it| it == anchor), "{page}: {dest_url}");
            }
        }
    }
}
