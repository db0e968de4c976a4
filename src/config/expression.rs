//! Facts, and the minijinja expressions that ask about them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use minijinja::value::{Rest, Serde, ValueKind};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value};
use regex::Regex;

use super::Project;
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, did_you_mean, limits};
use crate::files::document;

const MISSING_KEY: &str =
    "check each key against the fact's file; only the last may be absent, tested by `is defined`";

/// The function that [`guard_orderings`] calls.
const ORDERED: &str = "_ordered";
/// Each operator, and the engine's other names for it as a test.
const ORDERING_TESTS: &[&[&str]] = &[
    &["<", "lt", "lessthan"],
    &["<=", "le"],
    &[">", "gt", "greaterthan"],
    &[">=", "ge"],
];

#[derive(Clone)]
pub struct Facts {
    environment: Environment<'static>,
}

impl Facts {
    pub fn load(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut environment = Environment::new();
        // A missing value must never pass for `false`, since that would waive a cell.
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(limits::EXPRESSION_STEPS));
        environment.add_function(ORDERED, ordered);
        for names in ORDERING_TESTS {
            for name in *names {
                environment.add_test(*name, |left: Value, right: Value| {
                    in_order(&left, names[0], &right)
                });
            }
        }
        for (name, path) in &project.config.facts {
            let fact = project
                .tree
                .read(path)
                .and_then(|source| document::json::<serde_json::Value>(&source));
            if let Some(fact) = fact
                .map_err(|failure| failure.at(&project.config_span))
                .or_report(diagnostics)
            {
                environment.add_global(name.clone(), Value::from(Serde(&fact)));
            }
        }
        Self { environment }
    }

    pub fn holds(&self, expression: &str, rev: Option<&str>, role: Option<&str>) -> Result<bool> {
        let context = BTreeMap::from([("rev", Value::from(rev)), ("role", Value::from(role))]);
        match self.evaluate(expression, context)? {
            None => invalid(expression, "it has no value", MISSING_KEY).fail(),
            // Protocols declare a capability as `{}`, which the engine takes for false.
            Some(value) if value.kind() == ValueKind::Map && !value.is_true() => {
                let help = "to ask whether the key is there, write `is defined` after it";
                invalid(
                    expression,
                    "it gives `{}`, which is neither true nor false",
                    help,
                )
                .fail()
            }
            Some(value) => Ok(value.is_true()),
        }
    }

    /// `None` where the expression ends at a key that is not there.
    pub fn evaluate(
        &self,
        text: &str,
        context: BTreeMap<&'static str, Value>,
    ) -> Result<Option<Value>> {
        let from_engine = |error: Error| {
            let cause = error.detail().map_or(error.kind().to_string(), |detail| {
                format!("{}: {detail}", error.kind())
            });
            let undefined = error.kind() == ErrorKind::UndefinedError;
            invalid(
                text,
                &cause,
                if undefined {
                    MISSING_KEY
                } else {
                    "fix the expression"
                },
            )
        };
        let expression = self
            .environment
            .compile_expression_owned(text.to_owned())
            .map_err(from_engine)?;
        let known: Vec<&str> = self
            .environment
            .globals()
            .map(|(name, _)| name)
            .filter(|name| *name != ORDERED)
            .chain(context.keys().copied())
            .collect();
        if let Some(name) = expression
            .undeclared_variables(false)
            .into_iter()
            .filter(|name| !known.contains(&&**name))
            .min()
        {
            let help = format!(
                "name its file under [facts], or {}",
                did_you_mean(&name, known)
            );
            return invalid(text, &format!("unknown fact `{name}`"), &help).fail();
        }
        let expression = self
            .environment
            .compile_expression_owned(guard_orderings(text))
            .map_err(from_engine)?;
        Ok(Some(
            expression
                .eval(Value::from_pairs(context))
                .map_err(from_engine)?,
        )
        .filter(|value| !value.is_undefined()))
    }
}

/// A string, a word, an attribute, or any other operator or character.
static TOKEN: LazyLock<Regex> = lazy_regex!(
    r#"(?s)"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|is\s+not\s|not\s+in\s|\.?[A-Za-z0-9_]+|[<>=!]=|."#
);

/// Turns `a < b` into `_ordered(a, '<', b)`. The engine orders values of different types by their type, so that
/// `null < 3` and `"5" > 90` would both be true, and it has no hook to change that. `text` must compile.
fn guard_orderings(text: &str) -> String {
    if !text.contains(['<', '>']) {
        return text.to_owned();
    }
    let mut out = String::new();
    // For each open bracket: where its current operand starts in `out`, and whether that has an ordering.
    let mut open = vec![(0, false)];
    let finish = |out: &mut String, operand: Option<(usize, bool)>| {
        if let Some((start, true)) = operand {
            out.insert_str(start, &format!(" {ORDERED}("));
            out.push_str(") ");
        }
    };
    for token in TOKEN.find_iter(text).map(|found| found.as_str()) {
        let binds_more_loosely = matches!(
            token,
            "and" | "or" | "not" | "if" | "else" | "," | ":" | "="
        );
        if binds_more_loosely || matches!(token, ")" | "]" | "}") {
            finish(&mut out, open.pop());
        }
        if let ("<" | "<=" | ">" | ">=", Some((_, has_ordering))) = (token, open.last_mut()) {
            *has_ordering = true;
            out.extend([", '", token, "', "]);
        } else {
            out.push_str(token);
        }
        if binds_more_loosely || matches!(token, "(" | "[" | "{") {
            open.push((out.len(), false));
        }
    }
    finish(&mut out, open.pop());
    out
}

/// `chain` is operands with operators between them.
fn ordered(chain: Rest<Value>) -> Result<bool, Error> {
    let mut links = chain.windows(3).step_by(2);
    links.try_fold(true, |holds, link| {
        Ok(in_order(&link[0], &link[1].to_string(), &link[2])? && holds)
    })
}

fn in_order(left: &Value, operator: &str, right: &Value) -> Result<bool, Error> {
    match (left.kind(), right.kind()) {
        (ValueKind::Undefined, _) | (_, ValueKind::Undefined) => {
            Err(ErrorKind::UndefinedError.into())
        }
        (one, other) if one != other || matches!(one, ValueKind::None | ValueKind::Map) => {
            Err(Error::new(
                ErrorKind::InvalidOperation,
                format!("`{operator}` cannot order {one} and {other}"),
            ))
        }
        _ => Ok(match operator {
            "<" => left < right,
            "<=" => left <= right,
            ">" => left > right,
            _ => left >= right,
        }),
    }
}

fn invalid(expression: &str, cause: &str, help: &str) -> Diagnostic {
    Diagnostic::error(
        Code::Expression,
        format!("cannot evaluate `{expression}`: {cause}"),
        help,
    )
    .focus(expression)
}
