//! Whether a test runs, and has to pass.

use rustc_hash::FxHashSet;

use super::lexer::Cell;
use super::suite::{Suite, Test};
use super::tags::has_tag;
use super::words::normalize;
use crate::frameworks::script::says_unwritten;
use crate::frameworks::{ItemKind, Refusal};

const SKIP_TAGS: [(&str, &str); 3] = [
    ("robot:skip", "it has the tag `robot:skip`"),
    ("robot:exclude", "it has the tag `robot:exclude`"),
    (
        "robot:skip-on-failure",
        "it has the tag `robot:skip-on-failure`",
    ),
];
/// The keywords that check nothing.
const IDLE: [&str; 6] = [
    "nooperation",
    "comment",
    "log",
    "logmany",
    "logtoconsole",
    "settags",
];
const EMPTY: Refusal = Refusal {
    why: "it has no steps",
    help: "write the test, or record a [[gap]] until then",
};
const PASSES_AT_ONCE: Refusal = Refusal {
    why: "it calls `Pass Execution` before it checks anything",
    help: "remove that step, or record a [[gap]]",
};

/// What a file or a folder passes on to the tests in it.
#[derive(Clone, Copy, Default)]
pub struct Inherited {
    /// Which of `SKIP_TAGS` its `Test Tags` give.
    tags: [bool; SKIP_TAGS.len()],
    suite_hook_skips: bool,
    setup_skips: bool,
    teardown_skips: bool,
}

impl Inherited {
    /// What `suite` passes on, where it lies in a folder that passes on `self`.
    pub fn with(self, suite: &Suite) -> Self {
        let skips = |setting| {
            suite
                .settings
                .values(setting)
                .map(|step| comes_to_skip(step, suite))
        };
        let tags = suite.settings.values("Test Tags").unwrap_or_default();
        let gives = |tag| tags.iter().any(|cell| normalize(cell.text) == tag);
        Self {
            tags: std::array::from_fn(|at| self.tags[at] || gives(SKIP_TAGS[at].0)),
            suite_hook_skips: self.suite_hook_skips
                || [skips("Suite Setup"), skips("Suite Teardown")].contains(&Some(true)),
            setup_skips: skips("Test Setup").unwrap_or(self.setup_skips),
            teardown_skips: skips("Test Teardown").unwrap_or(self.teardown_skips),
        }
    }
}

/// `source` is the text of `test`, and `inherited` is what its own file passes on.
pub fn of(test: &Test, source: &str, suite: &Suite, inherited: Inherited) -> ItemKind {
    let of_tags = SKIP_TAGS.iter().zip(inherited.tags);
    let of_tags = of_tags.map(|(&(tag, reason), is_inherited)| {
        ItemKind::skipped_if(has_tag(test, suite, tag, is_inherited), reason)
    });
    let skips = |setting, default| {
        test.settings
            .values(setting)
            .map_or(default, |step| comes_to_skip(step, suite))
    };
    let hook_skips = inherited.suite_hook_skips
        || skips("[Setup]", inherited.setup_skips)
        || skips("[Teardown]", inherited.teardown_skips);
    let of_hooks = ItemKind::skipped_if(hook_skips, "a setup or teardown of it is `Skip`");
    let of_steps = match template(test, suite) {
        // Its steps are the arguments of the template.
        Some(template) => kind_of_steps(&[template], source, suite),
        None => kind_of_steps(&unconditional_steps(&test.steps), source, suite),
    };
    of_tags
        .fold(ItemKind::Test, ItemKind::or)
        .or(of_hooks)
        .or(ItemKind::refused_if(
            test.steps.is_empty() && !suite.is_data_driven(),
            &EMPTY,
        ))
        .or(of_steps)
}

fn template<'a>(test: &'a Test, suite: &'a Suite) -> Option<&'a [Cell<'a>]> {
    let own = test.settings.values("[Template]");
    let template = own.or(suite.settings.values("Test Template"))?;
    (!template.first()?.text.eq_ignore_ascii_case("none")).then_some(template)
}

fn kind_of_steps(steps: &[&[Cell]], source: &str, suite: &Suite) -> ItemKind {
    let keywords = steps.iter().map(|step| keyword(step));
    let mut effective = keywords.filter(|keyword| !IDLE.contains(&keyword.as_str()));
    let of_first = match effective.next().as_deref() {
        Some("passexecution") => ItemKind::Refused(&PASSES_AT_ONCE),
        None | Some("fail") if says_unwritten(source) => ItemKind::PLACEHOLDER,
        _ => ItemKind::Test,
    };
    let skips = steps.iter().any(|step| comes_to_skip(step, suite));
    ItemKind::skipped_if(skips, "it calls `Skip`").or(of_first)
}

/// The steps that lie in no branch or loop. The step that opens such a block stands for it.
fn unconditional_steps<'a>(all: &'a [Vec<Cell<'a>>]) -> Vec<&'a [Cell<'a>]> {
    let mut steps = Vec::new();
    let mut depth = 0_usize;
    for step in all {
        let opener = step[0].text;
        if depth == 0 && !["GROUP", "END"].contains(&opener) {
            steps.push(&step[..]);
        }
        match opener {
            "FOR" | "WHILE" | "TRY" => depth += 1,
            // An `IF` with more than a condition is inline, and has no `END`.
            "IF" if step.len() <= 2 => depth += 1,
            "GROUP" if depth > 0 => depth += 1,
            "END" => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    steps
}

/// Whether `step` is a `Skip`, or calls a keyword of the file that always comes to one.
fn comes_to_skip(step: &[Cell], suite: &Suite) -> bool {
    let (mut waiting, mut seen) = (vec![step], FxHashSet::default());
    while let Some(step) = waiting.pop() {
        if is_skip(step) {
            return true;
        }
        if let Some((name, steps)) = suite.keywords.get_key_value(&keyword(step))
            && seen.insert(name)
        {
            let end = steps.iter().position(|step| may_leave(step));
            waiting.extend(unconditional_steps(&steps[..end.unwrap_or(steps.len())]));
        }
    }
    false
}

/// Whether the steps of a keyword that come after `step` may not run.
fn may_leave(step: &[Cell]) -> bool {
    step.iter().any(|cell| {
        let name = normalize(cell.text);
        cell.text == "RETURN"
            || ["returnfromkeyword", "andreturn", "passexecution"]
                .iter()
                .any(|it| name.contains(it))
    })
}

fn is_skip(step: &[Cell]) -> bool {
    let is_true = |cell: &Cell| cell.text == "True" || normalize(cell.text) == "${true}";
    match keyword(step).as_str() {
        "skip" => true,
        "skipif" => step.get(1).is_some_and(is_true),
        _ => false,
    }
}

/// The normalised name of the keyword that `step` calls, without a `Given` or its library's name.
fn keyword(step: &[Cell]) -> String {
    let written = step.first().map_or("", |cell| cell.text);
    let name = normalize(without_bdd_prefix(written).unwrap_or(written));
    name.strip_prefix("builtin.").unwrap_or(&name).to_owned()
}

pub fn without_bdd_prefix(step: &str) -> Option<&str> {
    let (first, rest) = step.split_once(' ')?;
    let mut prefixes = ["given", "when", "then", "and", "but"].iter();
    prefixes
        .any(|prefix| prefix.eq_ignore_ascii_case(first))
        .then_some(rest)
}
