//! Which test a comment belongs to.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::comments::{Block, Line, blocks_at, is_single_break};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::{Lines, line_start};
use crate::frameworks::{Group, Item, ItemKind, Refusal, TestFile, range_around};
use crate::model::{Cover, TestId, TestName};

/// How far below a comment a commented-out test is looked for. Without a limit, a huge block of
/// annotations would take quadratic time.
const LINES_SEARCHED: usize = 1000;

/// The live tests that a comment or a name stands for.
pub struct Bound<'a> {
    pub items: Vec<&'a Item>,
    /// The name of the class, suite or file, if it stands for all of one.
    group: Option<TestName>,
}

impl<'a> Bound<'a> {
    /// `item`, and the other tests that have its source.
    fn to_test(file: &'a TestFile, item: &Item) -> Self {
        Self {
            items: file.outline.sharing_source(item),
            group: None,
        }
    }

    /// One for each of the items, in order.
    pub fn covers(&self, file: &TestFile) -> impl Iterator<Item = Cover> {
        let group: Option<TestId> = self.group.clone().map(|name| file.id_named(name));
        self.items.iter().map(move |item| {
            let test = file.id_of(item);
            match group.clone() {
                Some(group) => Cover::Member { test, group },
                None => Cover::Known(test),
            }
        })
    }
}

/// Why a comment or a name stands for no test that runs.
pub enum Unbound {
    CommentedOut,
    /// It is code, such as an attribute, that was put in a comment.
    Disused,
    /// A blank line stands between the comment and the test below it.
    Detached,
    NoTest,
    /// The file's brackets stop matching at this offset.
    Unbalanced(usize),
    Skipped {
        test: Subject,
        reason: &'static str,
    },
    Refused {
        test: Subject,
        refusal: &'static Refusal,
    },
    /// It is on a part of a live test that proves nothing, for this reason.
    Dead(&'static str),
    /// It is on a class, suite or module that holds nothing like a test.
    EmptyGroup,
    /// A TODO or FIXME stands before it.
    ToDo,
    /// It stands in the middle of a sentence, which may say anything of it.
    InSentence,
}

/// How a diagnostic speaks of a test.
pub enum Subject {
    Named(String),
    /// One among the tests of its file, such as `test("", …)`.
    Untitled,
    WholeFile,
}

impl Subject {
    fn of(file: &TestFile, item: &Item) -> Self {
        if !item.name.is_empty() {
            Self::Named(file.spelling(item))
        } else if file.framework.names_tests() {
            Self::Untitled
        } else {
            Self::WholeFile
        }
    }
}

/// What a blank line between a comment and the test below it does.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    /// The comment does not belong to that test.
    Detach,
    /// One is allowed, as it is above a tag's test.
    OneLine,
    Allowed,
}

/// The tests of the comment on line `index` of `block`: each live test of the group that it is on,
/// or else its one test.
pub fn tests_of<'a>(
    file: &'a TestFile,
    block: &Block,
    index: usize,
    gaps: Gaps,
) -> Result<Bound<'a>, Unbound> {
    if is_disused_code(file, &block.lines[index]) {
        return Err(Unbound::Disused);
    }
    let tests = match group_of(file, block, index, gaps) {
        Some(_) if is_commented_out(file, block, index) => return Err(Unbound::CommentedOut),
        Some(group) => live_tests_in(file, group)?,
        None => Bound::to_test(file, test_of(file, block, index, gaps)?),
    };
    if !file.outline.dead.is_empty() {
        alive_at(file, block.lines[index].start)?;
        part_of_test(file, block, index).map_or(Ok(()), |offset| alive_at(file, offset))?;
    }
    Ok(tests)
}

/// The code in a test that line `index` of `block` follows on its line, or stands directly above.
fn part_of_test(file: &TestFile, block: &Block, index: usize) -> Option<usize> {
    let before = code_before(file.text(), block.span.start).filter(|_| index == 0);
    let below = || code_below(file, block, index, Gaps::Detach);
    let is_in_test = file.index().item_around(block.lines[index].start).is_some();
    before.or_else(below).filter(|_| is_in_test)
}

fn alive_at(file: &TestFile, offset: usize) -> Result<(), Unbound> {
    let dead = file.outline.dead_at(offset);
    dead.map_or(Ok(()), |code| Err(Unbound::Dead(code.reason)))
}

/// The group whose documentation line `index` of `block` is in, or that it stands directly above.
fn group_of<'a>(file: &'a TestFile, block: &Block, index: usize, gaps: Gaps) -> Option<&'a Group> {
    if file.outline.groups.is_empty() || file.outline.unbalanced.is_some() {
        return None;
    }
    // The line decides, since one block may be a class's docstring and the comment on its first test.
    if let Some(group) = file.index().group_documented_at(block.lines[index].start) {
        return Some(group);
    }
    if index == 0 && code_before(file.text(), block.span.start).is_some() {
        return None;
    }
    let next = code_below(file, block, index, gaps)?;
    let group = file.index().group_starting_at(next);
    group.filter(|_| file.outline.starting_at(next).is_none())
}

/// The tests of the comment at `offset`, which speaks of the whole file.
pub fn tests_of_file(file: &TestFile, offset: usize) -> Result<Bound<'_>, Unbound> {
    alive_at(file, offset)?;
    live_outermost(file, file.outline.items.iter(), Some(TestName::default()))
}

fn live_tests_in<'a>(file: &'a TestFile, group: &Group) -> Result<Bound<'a>, Unbound> {
    match &group.name {
        Some(name) if group.is_reopened => {
            let items = file.outline.items.iter();
            let inside = items.filter(|item| item.name.path.starts_with(&name.path));
            live_outermost(file, inside, group.name.clone())
        }
        name => live_outermost(file, file.index().items_in(group).iter(), name.clone()),
    }
}

/// Leaves out the subtests, which run with their tests.
fn live_outermost<'a>(
    file: &TestFile,
    items: impl Iterator<Item = &'a Item> + Clone,
    group: Option<TestName>,
) -> Result<Bound<'a>, Unbound> {
    live_among(file, items.filter(|item| item.name.case.is_empty()), group)
}

/// If none of the `tests` is live, the error is the first one's.
pub fn live_among<'a>(
    file: &TestFile,
    mut tests: impl Iterator<Item = &'a Item> + Clone,
    group: Option<TestName>,
) -> Result<Bound<'a>, Unbound> {
    let live: Vec<&Item> = tests
        .clone()
        .filter(|item| item.kind == ItemKind::Test)
        .collect();
    if live.is_empty() {
        runnable(file, tests.next().ok_or(Unbound::EmptyGroup)?)?;
    }
    Ok(Bound { items: live, group })
}

/// Where the code starts that line `index` of `block` stands directly above. A docstring at the end
/// of one test does not stand above the next.
pub fn code_below(file: &TestFile, block: &Block, index: usize, gaps: Gaps) -> Option<usize> {
    let next = next_code(file, block.span.end);
    let adjoins = match gaps {
        Gaps::Detach => is_single_break(&file.text()[block.span.end..next]),
        Gaps::OneLine => is_one_line_above(file, block.span.end..next),
        Gaps::Allowed => true,
    };
    let around = file.index().item_around(block.lines[index].start);
    (adjoins && around.is_none_or(|item| item.span.contains(&next))).then_some(next)
}

/// Whether the `gap` above some code has one blank line at most, and no test that is commented out.
fn is_one_line_above(file: &TestFile, gap: Range<usize>) -> bool {
    let text = file.text();
    let spacing = &text[gap.clone()];
    let first_comment = gap.end - spacing.trim_start().len();
    if text[gap.start..first_comment].matches('\n').count() > 2 {
        return false;
    }
    if first_comment == gap.end {
        return true;
    }
    let blocks = blocks_at(text, &file.outline.comments, &[first_comment]);
    blocks.first().is_some_and(|block| {
        text.get(block.span.end..gap.end)
            .is_some_and(is_single_break)
            && !block
                .lines
                .iter()
                .take(LINES_SEARCHED)
                .any(|line| opens_test(file, line))
    })
}

/// The tests that the code at `offset` speaks of: the test around it, or else each live test of the
/// group around it.
pub fn tests_around(file: &TestFile, offset: usize) -> Result<Bound<'_>, Unbound> {
    if let Some(offset) = file.outline.unbalanced {
        return Err(Unbound::Unbalanced(offset));
    }
    let index = file.index();
    let tests = match (index.item_around(offset), index.group_around(offset)) {
        // A suite may be declared inside a test.
        (Some(item), Some(group)) if item.span.start < group.span.start => {
            live_tests_in(file, group)
        }
        (Some(item), _) => Ok(Bound::to_test(file, runnable(file, item)?)),
        (None, Some(group)) => live_tests_in(file, group),
        (None, None) => Err(Unbound::NoTest),
    }?;
    alive_at(file, offset)?;
    Ok(tests)
}

/// The tests of the title at `offset`. One in a comment names what is declared below it.
pub fn tests_of_title(file: &TestFile, offset: usize) -> Result<Bound<'_>, Unbound> {
    let comment = range_around(&file.outline.comments, offset);
    tests_around(file, comment.map_or(offset, |it| next_code(file, it.end)))
}

/// The test of the comment on line `index` of `block`: the test whose line it ends, or else the
/// test directly below it, or else the test around it.
pub fn test_of<'a>(
    file: &'a TestFile,
    block: &Block,
    index: usize,
    gaps: Gaps,
) -> Result<&'a Item, Unbound> {
    let outline = &file.outline;
    if let Some(offset) = outline.unbalanced {
        return Err(Unbound::Unbalanced(offset));
    }
    if is_commented_out(file, block, index) {
        return Err(Unbound::CommentedOut);
    }
    if index == 0
        && let Some(offset) = code_before(file.text(), block.span.start)
    {
        return runnable(
            file,
            file.index().item_around(offset).ok_or(Unbound::NoTest)?,
        );
    }
    let below = code_below(file, block, index, gaps).and_then(|next| outline.starting_at(next));
    match below.or_else(|| file.index().item_around(block.lines[index].start)) {
        Some(item) => runnable(file, item),
        // The test that it stood above may have been deleted, and the next one must not inherit it.
        None if outline
            .starting_at(next_code(file, block.span.end))
            .is_some() =>
        {
            Err(Unbound::Detached)
        }
        None => Err(Unbound::NoTest),
    }
}

/// Whether line `index` was commented out with its code, or stands above a test that was.
fn is_commented_out(file: &TestFile, block: &Block, index: usize) -> bool {
    // A docstring has no leader of its own, so a `#` in it is not a second one.
    let line = &block.lines[index];
    if line.doubled && range_around(&file.outline.strings, line.start).is_none() {
        return true;
    }
    let mut below = block.lines[index + 1..].iter().take(LINES_SEARCHED);
    below.any(|line| !line.fenced && opens_test(file, line))
}

/// Whether `line` is an attribute, a call or an option that was commented out.
pub fn is_disused_code(file: &TestFile, line: &Line) -> bool {
    static CODE: LazyLock<Regex> = lazy_regex!(
        r#"(?x)^(
            ( \[ (\w+ ,\ ?)* | \*\ ? | await\  )? [\w.:!$>-]+ \( .* ["'`] .* [)\],;{] $   # Trait("a", "b")
            | \[ (\w+ ,\ ?)* [\w.:]+ \( .* \] $                                        # [Category(Ids.A)]
            | \{?\ ? ( \w+ :\ ? \[? )? ["'`] @                                          # tag: '@a'
            | \{?\ ? \w+ :\ ? [\[{]? .* ["'] [\ \]}]* (, | \ do) $                      # req: "a",
        )"#
    );
    let text = file.text();
    let Some(comment) = range_around(&file.outline.comments, line.start) else {
        return false;
    };
    // Nobody switches code off by making documentation of it.
    let opens_with = |leaders: &[&str]| {
        leaders
            .iter()
            .any(|it| text[comment.start..].starts_with(it))
    };
    if !opens_with(&["//", "/*", "#"]) || opens_with(&["///", "//!", "/**"]) {
        return false;
    }
    // A sign that follows the leader at once was taken for part of it.
    let leader = text[comment.start..line.start].trim_end_matches(['@', '[', '{', '"', '\'']);
    let code = &text[comment.start + leader.len()..line.end()];
    // The pattern is slow to compile, and most projects have no annotation that could fit it.
    let may_be_code = code.contains(['"', '\'', '`', '[']);
    file.framework.names_tests()
        && (file.framework.opens_attribute(code) || may_be_code && CODE.is_match(code))
}

pub fn opens_test(file: &TestFile, line: &Line) -> bool {
    // The line's text has lost the `#` of a Rust attribute along with its leader.
    let text = if file.text()[..line.start].ends_with('#') {
        &file.text()[line.start - 1..line.end()]
    } else {
        line.text
    };
    // Most lines are prose, which has none of these and is not worth the framework's closer look.
    let may_be_code = text.contains(['(', '[', '@', '`']) || !file.framework.names_tests();
    may_be_code && file.framework.opens_test(text)
}

/// The last byte of the code that stands before `offset` on its line, if any does. A closing `;`
/// does not count, because it lies outside the test that it ends.
fn code_before(text: &str, offset: usize) -> Option<usize> {
    let start = line_start(text, offset);
    let code = text[start..offset].trim_end();
    if code.is_empty() {
        return None;
    }
    Some(start + code.trim_end_matches(';').len().saturating_sub(1))
}

/// The first offset from `offset` that is neither space nor comment.
pub fn next_code(file: &TestFile, offset: usize) -> usize {
    let (text, comments) = (file.text(), &file.outline.comments);
    let skip_space = |offset: usize| text.len() - text[offset..].trim_start().len();
    let mut next = skip_space(offset);
    for comment in &comments[comments.partition_point(|comment| comment.start < offset)..] {
        if comment.start != next {
            break;
        }
        next = skip_space(comment.end);
    }
    next
}

/// `item`, if it is a test that runs and has to pass.
pub fn runnable<'a>(file: &TestFile, item: &'a Item) -> Result<&'a Item, Unbound> {
    match Unbound::of_kind(item.kind, || Subject::of(file, item)) {
        Some(unbound) => Err(unbound),
        None => Ok(item),
    }
}

impl Unbound {
    /// `None` for a live test or case.
    pub fn of_kind(kind: ItemKind, test: impl FnOnce() -> Subject) -> Option<Self> {
        match kind {
            ItemKind::Test => None,
            ItemKind::Skipped(reason) => Some(Self::Skipped {
                test: test(),
                reason,
            }),
            ItemKind::Refused(refusal) => Some(Self::Refused {
                test: test(),
                refusal,
            }),
        }
    }

    /// Whether it has nothing to do with any test, as a comment in the product's code has not.
    pub fn is_off_tests(&self) -> bool {
        matches!(
            self,
            Self::NoTest
                | Self::EmptyGroup
                | Self::Refused {
                    test: Subject::WholeFile,
                    ..
                }
        )
    }

    /// A warning that `subject` covers nothing. `text` is that of the test's file.
    pub fn explain(&self, subject: &str, text: &str) -> Diagnostic {
        let message = format!("{subject} covers nothing: {}", self.cause(text));
        Diagnostic::warning(self.code(), message, self.help())
    }

    fn code(&self) -> Code {
        match self {
            Self::Unbalanced(_) => Code::Syntax,
            Self::Skipped { .. } | Self::Dead(_) => Code::SkippedTest,
            Self::ToDo | Self::InSentence => Code::MisplacedAnnotation,
            _ => Code::NotATest,
        }
    }

    fn cause(&self, text: &str) -> String {
        match self {
            Self::CommentedOut => "its test is commented out".into(),
            Self::Disused => "it is code that is commented out".into(),
            Self::Detached => "a blank line parts it from the test below".into(),
            Self::NoTest => "it is not on a test".into(),
            Self::Unbalanced(offset) => {
                let line = Lines::of(text).number_at(*offset);
                format!("the bracket on line {line} has no partner or lies too deep")
            }
            Self::Skipped { test, reason } => match test {
                Subject::Named(name) => format!("`{name}` never has to pass, since {reason}"),
                _ => format!("its test never has to pass, since {reason}"),
            },
            Self::Refused { test, refusal } => {
                let why = refusal.why;
                match test {
                    Subject::Named(name) => {
                        format!("`{name}` does not count as a test, since {why}")
                    }
                    Subject::Untitled => format!("the test does not count, since {why}"),
                    Subject::WholeFile => format!("the file does not count as a test, since {why}"),
                }
            }
            Self::Dead(reason) => format!("what it is on never has to pass, since {reason}"),
            Self::EmptyGroup => "what it is on holds no test".into(),
            Self::ToDo => "its line says that there is work to do".into(),
            Self::InSentence => "it stands in the middle of a sentence".into(),
        }
    }

    fn help(&self) -> &'static str {
        match self {
            Self::Disused => "take it out of its comment, or delete it",
            Self::Detached => "remove the blank line",
            Self::ToDo | Self::InSentence => {
                "open a comment line with it; to speak of one, put it in backticks"
            }
            Self::Refused { refusal, .. } => refusal.help,
            Self::Skipped { .. } | Self::Dead(_) => {
                "lift the skip, move the cover to a test that runs, or record a [[gap]]"
            }
            Self::NoTest | Self::EmptyGroup => {
                "put it directly above a test or inside one; code that is not a test takes `req:implements`"
            }
            Self::Unbalanced(_) => "fix the file, so that its tests can be named",
            Self::CommentedOut => "move it to a test that runs, or record a [[gap]]",
        }
    }
}
