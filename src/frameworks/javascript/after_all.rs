//! Playwright reports a failed `afterAll` as a failure of the test before it. Only the stack of the
//! error shows that it was the hook's.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::collection::{Collection, Tool};
use super::lexer::{self, Dialect};
use super::titles::PLAYWRIGHT_SEPARATOR;
use crate::files::paths;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{Record, ReportedName, Scope};

/// A frame such as `at f (/app/a.spec.ts:3:9)`. The groups are its file's name and its line.
static FRAME: LazyLock<Regex> = lazy_regex!(r"(?m)^\s*at (?:.*[/\\])?([^/\\\n]+):(\d+):\d+\)?$");

const TIMEOUT: &str = r#""afterAll" hook timeout"#;

/// The results of the suite whose `afterAll` made the test fail, if one did.
pub fn scope(failed: &Record, origin: &ResultOrigin, files: &TestFiles) -> Option<Scope> {
    match &failed.name {
        ReportedName::Titled { file, titles, .. } => {
            let depth = depth_of_hook(file, &failed.message, origin, files)?;
            Some(Scope::Titles {
                file: file.clone(),
                titles: titles[..depth.min(titles.len().saturating_sub(1))].to_vec(),
            })
        }
        ReportedName::Case { class, name, .. } => {
            let depth = depth_of_hook(class, &failed.message, origin, files)?;
            let suites = name.split_inclusive(PLAYWRIGHT_SEPARATOR);
            let suites = suites.filter(|title| title.ends_with(PLAYWRIGHT_SEPARATOR));
            Some(Scope::Class {
                class: class.clone(),
                prefix: suites.take(depth).collect(),
            })
        }
        _ => None,
    }
}

/// How many suites lie around the outermost `afterAll` of the `reported` file that `message` points to.
fn depth_of_hook(
    reported: &str,
    message: &str,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<usize> {
    if !is_file_of(&super::FRAMEWORK, reported) {
        return None;
    }
    let frames = FRAME.captures_iter(message);
    let lines: Vec<usize> = frames
        .filter(|frame| frame[1] == *paths::file_name(reported))
        .filter_map(|frame| frame[2].parse().ok())
        .collect();
    let entered = entered_functions(message, paths::file_name(reported));
    let mut depths = Vec::new();
    for path in files.reported_as(reported, origin) {
        let hooks = files.cached(&path, || Hook::all_of(&path, files));
        // The error of a timeout has no frames.
        let has_failed = |hook: &&Hook| {
            message.contains(TIMEOUT)
                || lines.iter().any(|line| hook.lines.contains(line))
                || hook
                    .function
                    .as_ref()
                    .is_some_and(|name| entered.contains(&name.as_str()))
        };
        depths.extend(hooks.iter().filter(has_failed).map(|hook| hook.depth));
    }
    depths.into_iter().min()
}

/// The functions in the stacks of `message` that no code in the file called `file_name` has called,
/// so that the runner may have. A test that calls a hook's function itself fails alone.
fn entered_functions<'a>(message: &'a str, file_name: &str) -> Vec<&'a str> {
    static FUNCTION: LazyLock<Regex> = lazy_regex!(r"^\s*at (?:async )?(?:\S+\.)?([\w$]+) [(\[]");
    let (mut functions, mut has_caller) = (Vec::new(), false);
    // A stack lists the callers last.
    for line in message.lines().rev() {
        let frame = FRAME.captures(line);
        if !has_caller {
            functions.extend(
                FUNCTION
                    .captures(line)
                    .and_then(|it| Some(it.get(1)?.as_str())),
            );
        }
        let is_in_stack = line.trim_start().starts_with("at ");
        has_caller = is_in_stack && (has_caller || frame.is_some_and(|it| it[1] == *file_name));
    }
    functions
}

struct Hook {
    lines: Range<usize>,
    /// The name of its function, if that is defined elsewhere.
    function: Option<String>,
    /// How many titles of suites its tests share.
    depth: usize,
}

impl Hook {
    fn all_of(path: &str, files: &TestFiles) -> Vec<Self> {
        let is_of_playwright = || Collection::at(path, files).tool == Tool::Playwright;
        let Some(file) = files.get(path).filter(|_| is_of_playwright()) else {
            return Vec::new();
        };
        let tokens = lexer::lex(file.text(), Dialect::of(path));
        let calls = (0..tokens.len()).filter(|&index| tokens.reads(index, &["afterAll", "("]));
        let hook = |call: usize| {
            let span = tokens.span(call, call + 1);
            Self {
                lines: file.line_of(span.start)..file.line_of(span.end - 1) + 1,
                function: function_passed(&tokens, call + 1).map(str::to_owned),
                depth: depth_at(&file, span.start),
            }
        };
        calls.map(hook).collect()
    }
}

/// The last name of an argument such as `cleanUp` or `db.close`, among those that open at `bracket`.
fn function_passed<'a>(tokens: &Tokens<'a>, bracket: usize) -> Option<&'a str> {
    let is_of_name = |index| tokens.kind(index) == Some(Kind::Word) || tokens.at(index) == ".";
    let mut arguments = tokens.split_at_commas(bracket).into_iter();
    let name = arguments.rfind(|it| !it.is_empty() && it.clone().all(is_of_name))?;
    Some(tokens.before(name.end, 1))
}

/// How many titles of suites the tests share of the innermost suite around `offset`.
fn depth_at(file: &TestFile, offset: usize) -> usize {
    let groups = file.outline.groups.iter();
    let around = groups.filter(|group| group.span.contains(&offset));
    let Some(suite) = around.max_by_key(|group| group.span.start) else {
        return 0;
    };
    let items = file.index().items_in(suite);
    let shared_with_first = |path: &[_]| {
        let pairs = path.iter().zip(&items[0].name.path);
        pairs
            .take_while(|(a, b)| a == b)
            .count()
            .min(path.len().saturating_sub(1))
    };
    items
        .iter()
        .map(|item| shared_with_first(&item.name.path))
        .min()
        .unwrap_or(0)
}
