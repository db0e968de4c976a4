//! The language server, under a run of keystrokes.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use serde_json::json;

use crate::editor::Editor;

const EDITS: usize = 1000;
const FILE: &str = "src/d0/f7.rs";

/// `program` is reqmatrix. Each edit adds a letter to an id, or takes it away again.
pub fn print_table(program: &str, root: &Path) {
    let mut command = Command::new(program);
    command.arg("lsp");
    let mut editor = Editor::start(command, root);
    let text = std::fs::read_to_string(root.join(FILE)).expect("a file of the tree");
    let mut lines = text.lines().enumerate();
    let (line, annotation) = lines
        .find(|(_, it)| it.contains("req:covers"))
        .expect("an annotation");
    editor.open(FILE, &text);
    editor.wait_for(|it| it["params"]["version"] == 0);
    let at = editor.at(FILE, line, annotation.len() - 1);
    let (mut times, mut memory) = ([const { Vec::new() }; 3], Vec::new());
    for edit in 0..EDITS {
        let typed = text.replacen(
            annotation,
            &format!("{annotation}{}", "x".repeat(1 - edit % 2)),
            1,
        );
        let started = Instant::now();
        let version = editor.change(FILE, json!({ "text": typed }));
        let completion = editor.request("textDocument/completion", at.clone());
        times[0].push(started.elapsed());
        editor.wait_for(|it| it["params"]["version"] == version);
        times[1].push(started.elapsed());
        assert_eq!(editor.diagnostics[FILE].len(), 1 - edit % 2);
        assert!(completion["result"]["items"][0].is_object());
        if edit % 2 == 1 {
            let started = Instant::now();
            assert!(editor.request("textDocument/hover", at.clone())["result"].is_object());
            times[2].push(started.elapsed());
        }
        if [EDITS / 10, EDITS - 1].contains(&edit) {
            memory
                .extend(peak_kibibytes(editor.server.id()).map(|it| format!("{} MiB", it / 1024)));
        }
    }
    println!("\n| In an editor | Median | 99th percentile |\n|---|--:|--:|");
    for (name, mut times) in [
        "Completion, on a keystroke",
        "Diagnostics, on a keystroke",
        "Hover",
    ]
    .into_iter()
    .zip(times)
    {
        times.sort();
        let [median, slow] =
            [50, 99].map(|it| times[times.len() * it / 100].as_secs_f64() * 1000.0);
        println!("| {name} | {median:.1} ms | {slow:.1} ms |");
    }
    println!(
        "\nPeak memory after {} and {EDITS} edits: {}",
        EDITS / 10,
        memory.join(", ")
    );
}

/// Only Linux says.
fn peak_kibibytes(process: u32) -> Option<usize> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    status
        .split("VmHWM:")
        .nth(1)?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}
