//! Whether a function whose body is `= expression` returns a value, as far as the text shows.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::statements::{statements, without_builder};
use crate::frameworks::junit::header::last_name;
use crate::frameworks::junit::syntax::Returns;
use crate::frameworks::tokens::{Kind, Tokens};

/// The assertions of JUnit, kotlin.test and Kotest that give the exception which they have caught.
const CATCHING_ASSERTIONS: [&str; 6] = [
    "assertThrows",
    "assertFails",
    "assertFailsWith",
    "shouldThrow",
    "shouldThrowAny",
    "shouldThrowExactly",
];

/// In a coroutine, each gives the job that it has started.
const JOB_STARTERS: [&str; 2] = ["launch", "async"];

const ASSERTJ: &str = "org.assertj.";
const JUPITER: &str = "org.junit.jupiter.";
const KOTLIN_TEST: &str = "kotlin.test.";

/// The usual checks of AssertJ that give their assertion back, so that more can follow. A few others
/// give nothing, such as `isNull`, and so may a project's own.
const CHAINING_CHECKS: [&str; 24] = [
    "contains",
    "containsExactly",
    "containsExactlyInAnyOrder",
    "containsOnly",
    "doesNotContain",
    "endsWith",
    "hasMessage",
    "hasMessageContaining",
    "hasSize",
    "isEqualTo",
    "isFalse",
    "isGreaterThan",
    "isGreaterThanOrEqualTo",
    "isInstanceOf",
    "isLessThan",
    "isLessThanOrEqualTo",
    "isNotEmpty",
    "isNotEqualTo",
    "isNotNull",
    "isPresent",
    "isSameAs",
    "isTrue",
    "isZero",
    "startsWith",
];

/// Which library each name of a file is from. Truth and assertk also have an `assertThat`, and
/// theirs gives nothing in the end.
#[derive(Default)]
pub struct Origins<'a> {
    /// `None` for a name of any other library, or of several.
    by_name: FxHashMap<&'a str, Option<&'static str>>,
    wildcards: FxHashSet<&'static str>,
}

impl<'a> Origins<'a> {
    /// Takes in the import of `path`, which the file calls `name`.
    pub fn add(&mut self, name: &'a str, path: &str) {
        let mut libraries = [ASSERTJ, JUPITER, KOTLIN_TEST].into_iter();
        let library = libraries.find(|library| path.starts_with(library));
        if name == "*" {
            self.wildcards.extend(library);
        } else {
            let known = self.by_name.entry(name).or_insert(library);
            *known = library.filter(|_| *known == library);
        }
    }

    fn is_from(&self, name: &str, library: &'static str) -> bool {
        match self.by_name.get(name) {
            Some(&own) => own == Some(library),
            None => self.wildcards.contains(library),
        }
    }
}

pub fn result_of(tokens: &Tokens, expression: Range<usize>, origins: &Origins) -> Returns {
    // `runBlocking` gives the value of its last statement, unless it is told `<Unit>`.
    let passes_on =
        tokens.at(expression.start) == "runBlocking" && tokens.at(expression.start + 1) != "<";
    let gives_value = if passes_on {
        let last = statements(tokens, without_builder(tokens, expression)).last();
        last.is_some_and(|last| starts_job(tokens, &last) || is_value(tokens, &last, origins))
    } else {
        is_value(tokens, &expression, origins)
    };
    if gives_value {
        Returns::Value
    } else {
        Returns::Inferred
    }
}

fn starts_job(tokens: &Tokens, expression: &Range<usize>) -> bool {
    JOB_STARTERS.contains(&tokens.at(expression.start)) && is_one_call(tokens, expression)
}

fn is_value(tokens: &Tokens, expression: &Range<usize>, origins: &Origins) -> bool {
    let Range { start, end } = *expression;
    let is_lambda_or_literal =
        tokens.at(start) == "{" || matches!(tokens.kind(start), Some(Kind::Str | Kind::Literal));
    if is_lambda_or_literal {
        return tokens.after(start) == end;
    }
    let is_from = |library| origins.is_from(tokens.at(start), library);
    match tokens.at(last_name(tokens, start)) {
        "assertThat" | "assertThatThrownBy" => {
            is_from(ASSERTJ) && CHAINING_CHECKS.contains(&last_member(tokens, expression))
        }
        "assertIs" => is_from(KOTLIN_TEST) && is_one_call(tokens, expression),
        "assertInstanceOf" => is_from(JUPITER) && is_one_call(tokens, expression),
        // One that takes no lambda is likely to be a helper of the project's own.
        name => {
            CATCHING_ASSERTIONS.contains(&name)
                && tokens.before(end, 1) == "}"
                && is_one_call(tokens, expression)
        }
    }
}

/// Whether nothing follows the first call in `expression`. A `.let { … }` would decide its value.
fn is_one_call(tokens: &Tokens, expression: &Range<usize>) -> bool {
    let is_arguments = |part: &&str| matches!(*part, "(" | "{");
    let parts = tokens.siblings(expression.clone()).map(|at| tokens.at(at));
    let mut rest = parts.skip_while(|part| !is_arguments(part)).peekable();
    rest.peek().is_some() && rest.all(|part| is_arguments(&part))
}

/// The name of the method or property that `expression` ends with, or `""` if it has another end.
fn last_member<'a>(tokens: &Tokens<'a>, expression: &Range<usize>) -> &'a str {
    let parts = tokens.siblings(expression.clone());
    let last = parts.filter(|&index| tokens.at(index) != "(").last();
    last.filter(|&index| tokens.before(index, 1) == ".")
        .map_or("", |index| tokens.at(index))
}
