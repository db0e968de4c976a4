//! A failure outside any test, such as that of a build or a hook.

use serde::{Deserialize, Serialize};

use crate::model::Scope;

/// A manifest stores it as `(message, output)`, and it is read back with `Scope::Run`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "(String, String)", into = "(String, String)")]
pub struct Problem {
    pub message: String,
    /// What the runner printed.
    pub output: String,
    /// The results that it counts against.
    pub scope: Scope,
}

impl Problem {
    pub fn new(message: impl Into<String>, output: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            output: output.into(),
            scope: Scope::Run,
        }
    }

    pub fn within(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }
}

impl From<(String, String)> for Problem {
    fn from((message, output): (String, String)) -> Self {
        Self::new(message, output)
    }
}

impl From<Problem> for (String, String) {
    fn from(problem: Problem) -> Self {
        (problem.message, problem.output)
    }
}
