//! Follows the README and the manual. On the page of diagnostics, each entry has a folder of its own, which starts with
//! the files at the top of the page. The tutorials need pytest, so `tests/tools` follows those.

use pulldown_cmark::{Event, Parser, Tag};

#[cfg(unix)]
use crate::support::transcript::follow;
use crate::support::{files_in, repository};

fn pages() -> Vec<String> {
    let manual = files_in(&repository("docs"))
        .into_iter()
        .filter(|path| path.ends_with(".md"));
    manual
        .map(|path| format!("docs/{path}"))
        .chain(["README.md".into(), "CONTRIBUTING.md".into()])
        .collect()
}

#[cfg(unix)]
const DIAGNOSTICS: &str = "docs/diagnostics.md";

// req:covers manual-runs
#[cfg(unix)]
#[test]
fn every_transcript_is_true() {
    let is_plain = |page: &String| page != DIAGNOSTICS && !page.starts_with("docs/tutorials/");
    let pages = pages().into_iter().filter(is_plain);
    let read = |page: &str| std::fs::read_to_string(repository(page)).unwrap();
    let commands: usize = pages.map(|page| follow(&page, &read(&page), 1)).sum();
    assert!(commands > 20, "only {commands} commands were found");
}

// req:covers manual-runs
#[cfg(unix)]
#[test]
fn every_example_of_a_diagnostic_is_true() {
    let page = std::fs::read_to_string(repository(DIAGNOSTICS)).unwrap();
    let mut parts = page.split("\n### `");
    let starter = parts.next().unwrap();
    let follow_entry = |entry: &str| {
        let code = entry.split('`').next().unwrap();
        follow(code, &format!("{starter}\n{entry}"), 2)
    };
    let commands: usize = parts.map(follow_entry).sum();
    assert!(commands > 90, "only {commands} commands were found");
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
