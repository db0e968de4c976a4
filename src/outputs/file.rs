//! One generated file: what it holds now, what it should hold, and whether it may be replaced.

use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result, Span, limits, shorten};
use crate::files::generated::{self, MARKUP_MARK, REGION_BEGIN, REGION_END, TEXT_MARK};
use crate::files::{
    Overwrite, Owner, Source, Written, decode_lossy, may_replace, read_file, write_text,
};
use crate::render::hunks::unified;
use crate::render::report::is_report;
use crate::workspace::Protected;

const LINT_OFF: &str = "<!-- markdownlint-disable -->\n<!-- prettier-ignore-start -->\n\n";
const LINT_ON: &str = "\n\n<!-- prettier-ignore-end -->\n";

/// How a file shows that reqmatrix wrote it.
#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    /// By a comment, or by filling the marked region of the user's own file.
    Markdown,
    /// By a comment, in HTML that a user's template gave.
    Markup,
    /// By a first line that says so.
    Text,
    /// By its shape, where the format is one that `is_report` knows.
    None,
}

pub struct OutputFile {
    /// As the user wrote it.
    pub path: String,
    /// With every link followed.
    file: PathBuf,
    old: Old,
    new: String,
    digest: Option<String>,
}

/// What is there now.
enum Old {
    Nothing,
    Generated(String),
    /// The user's own file, with a region that is reqmatrix's to fill.
    WithRegion(String),
    Foreign(String),
}

impl OutputFile {
    pub fn new(path: &str, file: PathBuf, body: String, marking: Marking) -> Result<Self> {
        let bytes = read_old(path, &file)?;
        let mut old = match bytes.as_deref().map(decode_lossy) {
            None => Old::Nothing,
            Some(text) if generated::is_replaceable(&text) || is_report(&text) => {
                Old::Generated(text.into())
            }
            Some(text) => Old::Foreign(text.into()),
        };
        let new = match (marking, &old) {
            (Marking::Markdown, Old::Foreign(text)) => {
                match generated::region(&Source::new(path, text))? {
                    Some(region) => {
                        // The rest of the file is written back, so every byte of it must be text.
                        let text = Source::decode(path, &bytes.unwrap_or_default())?.text;
                        let before = format!(
                            "{}<!-- markdownlint-capture -->\n{LINT_OFF}",
                            &text[..region.start]
                        );
                        let after = format!(
                            "{LINT_ON}<!-- markdownlint-restore -->\n{}",
                            &text[region.end..]
                        );
                        old = Old::WithRegion(text);
                        wrapped(&before, body, &after)
                    }
                    None => whole_markdown_file(body),
                }
            }
            (Marking::Markdown, _) => whole_markdown_file(body),
            // Nothing may stand above an XML declaration.
            (Marking::Markup, _) if !body.starts_with("<?xml") => format!("{MARKUP_MARK}\n{body}"),
            (Marking::Text, _) => format!("{TEXT_MARK}\n{body}"),
            (Marking::Markup | Marking::None, _) => body,
        };
        Ok(Self {
            path: path.to_owned(),
            file,
            old,
            new,
            digest: None,
        })
    }

    pub fn with_digest(self, digest: String) -> Self {
        Self {
            digest: Some(digest),
            ..self
        }
    }

    /// Whether the file is not there yet, and would be one of the `inputs` once it is.
    pub fn would_join(&self, inputs: &Protected) -> bool {
        matches!(self.old, Old::Nothing) && inputs.would_contain(&self.file)
    }

    fn old_text(&self) -> Option<&str> {
        match &self.old {
            Old::Nothing => None,
            Old::Generated(text) | Old::WithRegion(text) | Old::Foreign(text) => Some(text),
        }
    }

    /// The old text was read without any BOM or carriage returns.
    fn is_current(&self) -> bool {
        self.old_text().is_some_and(|old| {
            old == self.new
                || old
                    .lines()
                    .eq(self.new.trim_start_matches('\u{feff}').lines())
        })
    }

    /// Fails if writing the file would lose what a person wrote, or change an input.
    pub fn check_replaceable(&self, inputs: &Protected, overwrite: Overwrite) -> Result<()> {
        let owner = match self.old {
            Old::WithRegion(_) => Owner::Reqmatrix,
            _ if self.is_current() => Owner::Reqmatrix,
            _ if inputs.contains(&self.file) => Owner::Input,
            Old::Foreign(_) => Owner::User,
            Old::Nothing | Old::Generated(_) => Owner::Reqmatrix,
        };
        may_replace(&self.path, owner, overwrite, &self.help_for_foreign_file())
    }

    fn help_for_foreign_file(&self) -> String {
        if self.new.ends_with(LINT_ON) {
            format!(
                "choose another path, mark a region in it with `{REGION_BEGIN}` and `{REGION_END}`, or replace it with `--force`"
            )
        } else {
            "choose another path, or replace it with `--force`".to_owned()
        }
    }

    /// Call `check_replaceable` first.
    pub fn write(&self) -> Result<Written> {
        if self.old_text() == Some(&self.new) {
            Ok(Written::Unchanged)
        } else {
            write_text(&self.file, &self.new)
        }
    }

    /// Why the file is not what it should be. `command` is the one that writes it.
    pub fn staleness(&self, command: &str) -> Option<Diagnostic> {
        let stale = |why: &str| {
            let help = format!("run `{command}` and commit the result");
            Diagnostic::error(Code::StaleMatrix, format!("`{}` {why}", self.path), help)
        };
        let Some(old) = self.old_text() else {
            return Some(stale("has not been generated"));
        };
        if self.is_current() {
            return None;
        }
        if let Old::Foreign(_) = self.old {
            let refusal = may_replace(
                &self.path,
                Owner::User,
                Overwrite::OwnFiles,
                &self.help_for_foreign_file(),
            );
            return refusal.err()?.at(&Span::whole_file(&self.path)).0.pop();
        }
        let why = if old.lines().any(|line| line.starts_with("<<<<<<< ")) {
            "has merge conflict markers"
        } else if self.has_digests_of(old) {
            "has the right digest, so it was edited by hand or written by another version"
        } else {
            "is out of date"
        };
        let first_change = old
            .bytes()
            .zip(self.new.bytes())
            .take_while(|(a, b)| a == b)
            .count();
        let line_start = memchr::memrchr(b'\n', &old.as_bytes()[..first_change])
            .map_or(0, |newline| newline + 1);
        let span = Span::new(&self.path.as_str().into(), line_start..old.len());
        Some(stale(why).at(&span).detail(short_diff(old, &self.new)))
    }

    fn has_digests_of(&self, old: &str) -> bool {
        match &self.digest {
            Some(digest) if self.new.contains(digest) => old.contains(digest),
            // The mergeable layout has a digest on each row, and none for the whole.
            Some(_) => {
                let old_digests = row_digests(old);
                !old_digests.is_empty() && old_digests == row_digests(&self.new)
            }
            None => false,
        }
    }
}

fn read_old(path: &str, file: &Path) -> Result<Option<Vec<u8>>> {
    file.exists()
        .then(|| read_file(file, path, limits::OUTPUT_BYTES as u64))
        .transpose()
}

fn whole_markdown_file(body: String) -> String {
    wrapped(&format!("{MARKUP_MARK}\n{LINT_OFF}"), body, LINT_ON)
}

/// Works in place, because a matrix may be hundreds of megabytes.
fn wrapped(before: &str, mut body: String, after: &str) -> String {
    body.truncate(body.trim_end().len());
    body.insert_str(0, before);
    body + after
}

fn row_digests(text: &str) -> Vec<&str> {
    text.lines()
        .filter_map(|line| Some(line.strip_suffix("` |")?.rsplit_once("| `")?.1))
        .collect()
}

/// The changed lines. Rows come before totals, since a row says what happened.
fn short_diff(old: &str, new: &str) -> String {
    const MOST_LINES: usize = 12;
    let diff = unified(old, new);
    let changes = diff.iter().filter(|line| !line.starts_with('@'));
    let mut lines: Vec<(&str, &str)> = changes.map(|line| line.trim_end().split_at(1)).collect();
    lines.sort_by_key(|(_, line)| is_total(line));
    let mut shown: String = lines
        .iter()
        .take(MOST_LINES)
        .map(|(sign, line)| format!("{sign} {}\n", shorten(line, 240)))
        .collect();
    if lines.len() > MOST_LINES {
        shown += &format!("… and {} more changed lines\n", lines.len() - MOST_LINES);
    }
    shown
}

/// Whether the line is prose, or a row of a table that ends in counts.
fn is_total(line: &str) -> bool {
    let mut last_cells = line.trim_end_matches([' ', '|']).rsplit("| ").take(3);
    !line.starts_with('|') || last_cells.all(|cell| cell.trim().parse::<u64>().is_ok())
}
