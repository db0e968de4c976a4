//! `<`, `<=`, `>` and `>=` that fail on operands of different types.
//!
//! minijinja orders such values by their type, so `none < 3` and `"5" > 90` are both true, and a
//! wrong `true` waives a cell or meets a tier. It has no hook for its operators, but its tests
//! (`a is lt b`) can be replaced. So the checks are tests, and [`super::syntax_tree`] turns each
//! operator into a call of one.

use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, ErrorKind, Value};

/// The test that stands for one ordering or a chain of them. `a < b <= c` passes it the arguments
/// `a, "<", b, "<=", c`, so each operand is evaluated once.
pub const CHAIN_TEST: &str = "_ordered";

#[derive(Clone, Copy)]
pub enum Operator {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Operator {
    const ALL: [Self; 4] = [
        Self::Less,
        Self::LessOrEqual,
        Self::Greater,
        Self::GreaterOrEqual,
    ];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
        }
    }

    fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|operator| operator.symbol() == symbol)
    }

    /// The names of minijinja's own test for it, as in `a is lt b` and `select("<", 3)`.
    fn test_names(self) -> &'static [&'static str] {
        match self {
            Self::Less => &["<", "lt", "lessthan"],
            Self::LessOrEqual => &["<=", "le"],
            Self::Greater => &[">", "gt", "greaterthan"],
            Self::GreaterOrEqual => &[">=", "ge"],
        }
    }

    fn apply(self, left: &Value, right: &Value) -> Result<bool, Error> {
        if left.is_undefined() || right.is_undefined() {
            return Err(ErrorKind::UndefinedError.into());
        }
        let (left_kind, right_kind) = (left.kind(), right.kind());
        if left_kind != right_kind || matches!(left_kind, ValueKind::None | ValueKind::Map) {
            let symbol = self.symbol();
            let message = format!("`{symbol}` cannot order {left_kind} and {right_kind}");
            return Err(Error::new(ErrorKind::InvalidOperation, message));
        }
        Ok(match self {
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        })
    }
}

pub fn add_tests(environment: &mut Environment) {
    environment.add_test(CHAIN_TEST, chain_holds);
    for operator in Operator::ALL {
        for name in operator.test_names() {
            let test = move |left: Value, right: Value| operator.apply(&left, &right);
            environment.add_test(*name, test);
        }
    }
}

/// Every pair is checked, even after one that is false.
fn chain_holds(chain: Rest<Value>) -> Result<bool, Error> {
    let mut holds = true;
    let mut rest = chain.as_slice();
    while let [left, symbol, right, ..] = rest {
        let Some(operator) = symbol.as_str().and_then(Operator::from_symbol) else {
            let message = "an ordering is chained with `==`, `!=` or `in`; join them with `and`";
            return Err(Error::new(ErrorKind::InvalidOperation, message));
        };
        holds &= operator.apply(left, right)?;
        // The right operand is the left one of the next pair.
        rest = &rest[2..];
    }
    Ok(holds)
}
