//! Which functions `go test` takes for tests, fuzz tests and examples.

use std::sync::LazyLock;

use regex::Regex;

use super::body::{Body, Code, method_at};
use super::functions::{Function, closure_body, first_parameter, last_comment_group};
use super::subtests::with_subtests;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Item, ItemKind, Refusal};
use crate::model::TestName;

const LOWER_CASE: Refusal = Refusal {
    why: "a lower-case letter follows the `Test`, `Fuzz` or `Example` in its name",
    help: "make that letter a capital",
};

const WRONG_SIGNATURE: Refusal = Refusal {
    why: "it does not have the signature that its name calls for",
    help: "write `func TestX(t *testing.T)`, `func FuzzX(f *testing.F)` or `func ExampleX()`",
};

const BENCHMARK: Refusal = Refusal {
    why: "`go test` runs a benchmark only when asked",
    help: "move the cover to a `Test` function",
};

const NO_OUTPUT: Refusal = Refusal {
    why: "an example is run only if its last comment starts with `Output:`",
    help: "end it with an `// Output:` comment that has no other comment directly above",
};

const NO_SEEDS: Refusal = Refusal {
    why: "it has no seed, so `go test` never calls its fuzz target",
    help: "add a seed with `f.Add`, or a file in `testdata/fuzz/NAME/`",
};

/// What a function's name makes it.
#[derive(Clone, Copy)]
enum Role {
    Test,
    Fuzz,
    Example,
    Benchmark,
}

const PREFIXES: [(&str, Role); 4] = [
    ("Test", Role::Test),
    ("Fuzz", Role::Fuzz),
    ("Example", Role::Example),
    ("Benchmark", Role::Benchmark),
];

/// What the tests of a file depend on, apart from their own code.
pub struct Context<'a> {
    pub code: &'a Code<'a>,
    /// What every test in the file inherits.
    pub kind: ItemKind,
    /// Whether the fuzz test of this name has seeds in files.
    pub has_corpus: &'a dyn Fn(&str) -> bool,
}

/// The test that `function` is, and then its subtests. Empty if it does not look like a test.
pub fn items_of<'a>(function: &Function<'a>, context: &Context<'a>) -> Vec<Item> {
    let tokens = context.code.tokens;
    let split = |(prefix, role)| Some((role, function.name.strip_prefix(prefix)?));
    let Some((role, rest)) = PREFIXES.into_iter().find_map(split) else {
        return Vec::new();
    };
    let parameter = function.testing_type(tokens);
    let has_signature = match role {
        Role::Test => parameter == Some("T"),
        Role::Fuzz => parameter == Some("F"),
        Role::Benchmark => parameter == Some("B"),
        Role::Example => function.is_plain(tokens),
    };
    let is_lower_case = rest.starts_with(char::is_lowercase);
    if !has_signature && (is_lower_case || parameter == Some("M")) {
        return Vec::new();
    }
    let mut test = Item {
        name: TestName::default().child(function.name),
        span: function.span(tokens),
        kind: (context.kind)
            .or(ItemKind::refused_if(
                matches!(role, Role::Benchmark),
                &BENCHMARK,
            ))
            .or(ItemKind::refused_if(is_lower_case, &LOWER_CASE))
            .or(ItemKind::refused_if(!has_signature, &WRONG_SIGNATURE)),
        cases: Cases::default(),
    };
    let body = Body::of(context.code, function);
    test.kind = test.kind.or(match role {
        Role::Test => return with_subtests(test, &body),
        Role::Fuzz => body
            .kind()
            .or(kind_of_target(&body, (context.has_corpus)(function.name))),
        Role::Example => {
            ItemKind::refused_if(!has_output(tokens, function), &NO_OUTPUT).or(body.kind())
        }
        Role::Benchmark => ItemKind::Test,
    });
    vec![test]
}

/// Without `-fuzz`, the function that is given to `f.Fuzz` is called once for each seed.
fn kind_of_target(body: &Body, has_corpus: bool) -> ItemKind {
    let tokens = body.code.tokens;
    let is_target = |&index: &usize| method_at(tokens, index, body.variable) == Some("Fuzz");
    let Some(call) = body.uses().find(is_target) else {
        return ItemKind::Test;
    };
    let may_add_seeds = body
        .uses()
        .any(|index| index != call && !body.is_idle(index));
    let keyword = call + 4;
    let target = closure_body(tokens, keyword).map_or(ItemKind::Test, |brace| {
        let variable = first_parameter(tokens, keyword + 1).unwrap_or("_");
        Body::new(body.code, brace, variable).kind()
    });
    target.or(ItemKind::refused_if(
        !may_add_seeds && !has_corpus,
        &NO_SEEDS,
    ))
}

fn has_output(tokens: &Tokens, example: &Function) -> bool {
    static OUTPUT: LazyLock<Regex> = lazy_regex!(r"(?i)^(unordered )?output:");
    // Go drops a comment such as `//go:generate` from the text of its group.
    static DIRECTIVE: LazyLock<Regex> = lazy_regex!(r"^//[a-z0-9]+:[a-z0-9]");
    let group = last_comment_group(tokens, tokens.span(example.body, example.body));
    let comments = group.iter().map(|comment| &tokens.text[comment.clone()]);
    let mut texts = comments
        .filter(|comment| !DIRECTIVE.is_match(comment))
        .map(|comment| comment.get(2..).unwrap_or_default().trim_start());
    texts
        .find(|text| !text.is_empty())
        .is_some_and(|text| OUTPUT.is_match(text))
}
