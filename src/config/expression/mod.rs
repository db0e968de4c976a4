//! Facts, and the minijinja expressions that ask about them.

mod absent_keys;
mod ordering;
mod syntax_tree;

use std::collections::BTreeMap;

use minijinja::machinery::{self, CodeGenerator};
use minijinja::value::{Serde, ValueKind};
use minijinja::{AutoEscape, Environment, Error, ErrorKind, UndefinedBehavior, Value};

use super::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, did_you_mean, limits};
use crate::files::document;
use absent_keys::{AbsentKeys, Misspelling};

const MISSING_KEY_HELP: &str =
    "check each key against the fact's file; only the last may be absent, tested by `is defined`";

/// The variables and functions that an expression can use besides the facts.
type Context = BTreeMap<&'static str, Value>;

/// The JSON files of `[facts]`. Errors about an expression have no span: the caller adds it.
#[derive(Clone)]
pub struct Facts {
    /// Each fact is one of its globals.
    environment: Environment<'static>,
    names: Vec<String>,
    /// The facts whose files have an error, which has been reported.
    unread: Vec<String>,
}

impl Facts {
    pub fn load(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut facts = Self::empty();
        for (name, path) in &project.config.facts {
            let value = read_json(project, path)
                .map_err(|failure| failure.at(&project.config_span.of(path)));
            match value.or_report(diagnostics) {
                Some(value) => facts.add(name, &value),
                None => facts.unread.push(name.to_string()),
            }
        }
        facts
    }

    fn empty() -> Self {
        let mut environment = Environment::new();
        // A missing value must never pass for `false`, since that would waive a cell.
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_fuel(Some(limits::EXPRESSION_STEPS));
        ordering::add_tests(&mut environment);
        Self {
            environment,
            names: Vec::new(),
            unread: Vec::new(),
        }
    }

    fn add(&mut self, name: &str, value: &serde_json::Value) {
        let value = Value::from(Serde(value));
        self.environment.add_global(name.to_owned(), value);
        self.names.push(name.to_owned());
    }

    /// Whether a waiver's `unless` is true for a revision and a role.
    pub fn holds(&self, expression: &str, rev: Option<&str>, role: Option<&str>) -> Result<bool> {
        let context = Context::from([("rev", Value::from(rev)), ("role", Value::from(role))]);
        let Some(value) = self.evaluate(expression, context)? else {
            return cannot_evaluate(expression, "it has no value", MISSING_KEY_HELP).fail();
        };
        // Protocols declare a capability as `{}`, which minijinja takes for false.
        if value.kind() == ValueKind::Map && !value.is_true() {
            let cause = "it gives `{}`, which is neither true nor false";
            let help = "to ask whether the key is there, write `is defined` after it";
            return cannot_evaluate(expression, cause, help).fail();
        }
        Ok(value.is_true())
    }

    /// `None` if the expression ends at a key that is not there. Fails with only a warning if such a
    /// key looks misspelt.
    pub fn evaluate(&self, expression: &str, context: Context) -> Result<Option<Value>> {
        if expression.len() > limits::EXPRESSION_BYTES {
            let limit = format!("{} bytes", limits::EXPRESSION_BYTES);
            let help = "keep the long part as data, in a file of [facts]";
            return limits::exceeded("the length of the expression", limit, help).fail();
        }
        self.check_names(expression, &context)?;
        let absent = AbsentKeys::default();
        let facts = self.environment.globals();
        let facts = facts.filter(|(name, _)| self.names.iter().any(|fact| fact == name));
        let mut variables =
            BTreeMap::from_iter(facts.map(|(name, value)| (name, absent.watch(value))));
        for (name, value) in context {
            variables.insert(name, value);
        }
        let value = self
            .run(expression, Value::from_pairs(variables))
            .map_err(|error| from_minijinja(expression, &error))?;
        if let Some(misspelling) = absent.misspelling(expression) {
            return misspelt_key(expression, &misspelling).fail();
        }
        Ok(value.filter(|value| !value.is_undefined()))
    }

    /// Refuses an unknown fact before anything runs, because `typo is defined` would just be false.
    fn check_names(&self, expression: &str, context: &Context) -> Result<()> {
        let compiled = self
            .environment
            .compile_expression_owned(expression.to_owned())
            .map_err(|error| from_minijinja(expression, &error))?;
        let names = compiled.undeclared_variables(false).into_iter();
        let Some(unknown) = names.filter(|name| !self.knows(name, context)).min() else {
            return Ok(());
        };
        if self.unread.contains(&unknown) {
            // The error in the fact's own file has been given already.
            return Err(Failure::default());
        }
        // minijinja's own globals, such as `range` and `debug`, are not worth suggesting.
        let facts = self.names.iter().map(String::as_str);
        let suggestion = did_you_mean(&unknown, facts.chain(context.keys().copied()));
        let help = format!("name its file under [facts], or {suggestion}");
        cannot_evaluate(expression, &format!("unknown fact `{unknown}`"), &help).fail()
    }

    fn knows(&self, name: &str, context: &Context) -> bool {
        context.contains_key(name) || self.environment.globals().any(|(global, _)| global == name)
    }

    /// What `minijinja::Expression::eval` does, but with each ordering checked.
    fn run(&self, expression: &str, variables: Value) -> Result<Option<Value>, Error> {
        let parsed = machinery::parse_expr(expression)?;
        let mut generator = CodeGenerator::new("<expression>", expression);
        generator.compile_expr(&syntax_tree::with_checked_orderings(&parsed));
        let (instructions, blocks) = generator.finish();
        let (value, _state) = machinery::eval(
            &self.environment,
            &instructions,
            variables,
            &blocks,
            &mut machinery::make_string_output(&mut String::new()),
            AutoEscape::None,
        )?;
        Ok(value)
    }
}

fn read_json(project: &Project, path: &str) -> Result<serde_json::Value> {
    document::json(&project.tree.read(path)?)
}

fn from_minijinja(expression: &str, error: &Error) -> Diagnostic {
    let cause = match error.detail() {
        Some(detail) => format!("{}: {detail}", error.kind()),
        None => error.kind().to_string(),
    };
    let help = match error.kind() {
        ErrorKind::UndefinedError => MISSING_KEY_HELP,
        _ => "fix the expression",
    };
    cannot_evaluate(expression, &cause, help)
}

/// The key may be absent in earnest, so this stops no command. The expression still has no value.
fn misspelt_key(expression: &str, Misspelling { written, present }: &Misspelling) -> Diagnostic {
    let message =
        format!("`{expression}` is not used, since the fact has `{present}` and no `{written}`");
    let help = format!(
        "did you mean `{present}`? If not, ask for the key with `'{written}' in MAP | list`"
    );
    Diagnostic::warning(Code::Expression, message, help)
}

fn cannot_evaluate(expression: &str, cause: &str, help: &str) -> Diagnostic {
    let message = format!("cannot evaluate `{expression}`: {cause}");
    Diagnostic::error(Code::Expression, message, help)
}

#[cfg(test)]
mod tests {
    use super::{Context, Diagnostic, Facts};

    fn facts() -> Facts {
        let mut facts = Facts::empty();
        let fact = serde_json::json!({ "n": 2, "null": null, "text": "5", "list": [1, 2, 3] });
        facts.add("f", &fact);
        facts
    }

    fn error(expression: &str) -> Diagnostic {
        let failure = facts().holds(expression, None, None).expect_err(expression);
        failure.0[0].clone()
    }

    #[test]
    fn an_ordering_is_checked_wherever_it_stands() {
        for expression in [
            "X",
            "not (X)",
            "true and X",
            "(X) == true",
            "true == (X) == true",
            "0 < (1 if X else 2) < 3",
            "X if true",
            "1 if false else X",
            "[X]",
            "(X, 1)",
            "{'k': X}.k",
            "{X: 1}",
            "f.list[(X) | int]",
            "f.list[(X) | int:]",
            "f.list[:(X) | int]",
            "f.list[::(X) | int]",
            "f.absent | default(X)",
            "(X) is true",
            "true is eq(X)",
            "dict(k=X)",
            "dict(**{'k': X})",
            "range(*[(X) | int])",
        ] {
            // minijinja works out an ordering of two constants when it compiles.
            for ordering in ["f.null < 3", "'5' > 90", "1 < 2 <= '3'"] {
                let message = error(&expression.replace('X', ordering)).message;
                assert!(message.contains("cannot order"), "{message}");
            }
        }
    }

    #[test]
    fn every_other_expression_has_the_value_that_minijinja_gives_it() {
        let facts = facts();
        for expression in [
            "[1 < 2, 2 < 2, 2 <= 2, 3 <= 2, 3 > 2, 2 > 2, 2 >= 2, 1 >= 2]",
            "[1 < f.n <= 2, 3 > f.n > 2, 1 > f.n < 3, f.n == 2 != 3]",
            "[true or f.null < 1, false and f.null < 1, 1 if f.n > 1 else f.null < 1]",
            "[-f.n, not f.n, f.n - 1, f.n not in f.list, f.text ~ '<']",
            "[f.list[1:], f.list[:1], f.list[::2], f['n'], (1, f.n), {'k': f.n}]",
            "[f.list | join('-'), f.n is divisibleby(2), range(*[1, 3]) | list, dict(a=1, **f)]",
        ] {
            let plain = facts.environment.compile_expression(expression).unwrap();
            let expected = plain.eval(()).unwrap();
            let actual = facts.evaluate(expression, Context::new()).unwrap();
            assert_eq!(actual, Some(expected), "{expression}");
        }
    }

    #[test]
    fn a_chain_cannot_mix_orderings_with_other_comparisons() {
        assert!(
            error("1 < f.n == 2")
                .message
                .contains("join them with `and`")
        );
    }

    #[test]
    fn only_facts_and_the_context_are_suggested_for_an_unknown_name() {
        assert_eq!(
            error("debugg is defined").help,
            "name its file under [facts], or use one of `f`, `rev`, `role`"
        );
    }
}
