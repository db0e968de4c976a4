//! Facts, and the minijinja expressions that ask about them.

use std::collections::BTreeMap;

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior, Value};

use super::{Project, document};
use crate::diagnostic::{Code, Diagnostic, Report, Result, did_you_mean};
use crate::limits;

const MISSING_KEY: &str = "check each key against the fact's file; only the last may be absent, tested by `is defined`";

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
        for (name, path) in &project.config.facts {
            let fact = project.tree.read(path).and_then(|source| document::json::<serde_json::Value>(&source));
            if let Some(fact) = fact.map_err(|failure| failure.at(&project.config_place)).report(diagnostics) {
                environment.add_global(name.clone(), Value::from(Serde(&fact)));
            }
        }
        Self { environment }
    }

    pub fn holds(&self, expression: &str, rev: Option<&str>, role: Option<&str>) -> Result<bool> {
        let context = BTreeMap::from([("rev", Value::from(rev)), ("role", Value::from(role))]);
        let value = self.evaluate(expression, context)?.map(|value| value.is_true());
        value.ok_or_else(|| invalid(expression, "it has no value", MISSING_KEY).into())
    }

    /// `None` where the expression ends at a key that is not there.
    pub fn evaluate(&self, text: &str, context: BTreeMap<&'static str, Value>) -> Result<Option<Value>> {
        let from_engine = |error: minijinja::Error| {
            let cause = error.detail().map_or(error.kind().to_string(), |detail| format!("{}: {detail}", error.kind()));
            let undefined = error.kind() == minijinja::ErrorKind::UndefinedError;
            invalid(text, &cause, if undefined { MISSING_KEY } else { "mend the expression" })
        };
        let expression = self.environment.compile_expression_owned(text.to_owned()).map_err(from_engine)?;
        let known: Vec<&str> =
            self.environment.globals().map(|(name, _)| name).chain(context.keys().copied()).collect();
        if let Some(name) =
            expression.undeclared_variables(false).into_iter().filter(|name| !known.contains(&&**name)).min()
        {
            let mend = format!("name its file under [facts], or {}", did_you_mean(&name, known));
            return invalid(text, &format!("unknown fact `{name}`"), &mend).fail();
        }
        Ok(Some(expression.eval(Value::from_pairs(context)).map_err(from_engine)?)
            .filter(|value| !value.is_undefined()))
    }
}

fn invalid(expression: &str, cause: &str, mend: &str) -> Diagnostic {
    Diagnostic::error(Code::Expression, format!("cannot evaluate `{expression}`: {cause}"), mend).focus(expression)
}
