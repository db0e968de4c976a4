//! Notices when an expression asks a fact for a key that is not there, beside one that is nearly it.
//!
//! To minijinja, `capabilities.promts is defined` is just false, and that would waive a cell. So each
//! fact is wrapped in an object that records the keys that are asked of it.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::Value;
use minijinja::value::{Enumerator, Object, ObjectRepr, ValueKind};

use crate::diagnostic::closest;

/// An expression can ask for keys in a loop, and each is compared with all those of its map.
const MOST_RECORDED: usize = 25;

/// The keys that one evaluation did not find, each with the map that lacks it.
#[derive(Clone, Debug, Default)]
pub struct AbsentKeys(Arc<Mutex<Vec<(String, Value)>>>);

pub struct Misspelling {
    pub written: String,
    pub present: String,
}

impl AbsentKeys {
    /// A value that is the same to an expression, and records here what it lacks at any depth.
    pub fn watch(&self, value: Value) -> Value {
        if !matches!(value.kind(), ValueKind::Map | ValueKind::Seq) {
            return value;
        }
        Value::from_object(Watched {
            value,
            absent: self.clone(),
        })
    }

    /// A key that the `expression` also names is no correction, since its author knows of both, unless
    /// it is just one letter off. Nor is one that differs only in a number, as `http2` does from `http3`.
    pub fn misspelling(&self, expression: &str) -> Option<Misspelling> {
        let is_in_key = |c: char| c.is_alphanumeric() || c == '_';
        let named: BTreeSet<&str> = expression.split(|c| !is_in_key(c)).collect();
        self.lock().iter().find_map(|(written, map)| {
            let keys: Vec<Value> = map.try_iter().ok()?.collect();
            let keys = keys.iter().filter_map(Value::as_str);
            let is_other_word =
                |key: &str| named.contains(key) && strsim::osa_distance(key, written) > 1;
            let others = keys.filter(|key| !is_other_word(key) && !differ_in_numbers(key, written));
            Some(Misspelling {
                present: closest(written, others)?.to_owned(),
                written: written.clone(),
            })
        })
    }

    fn record(&self, key: &Value, map: &Value) {
        let mut absent = self.lock();
        if let Some(key) = key.as_str().filter(|_| absent.len() < MOST_RECORDED) {
            absent.push((key.to_owned(), map.clone()));
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(String, Value)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn differ_in_numbers(a: &str, b: &str) -> bool {
    a.replace(char::is_numeric, "") == b.replace(char::is_numeric, "")
}

/// A map or a list of a fact.
#[derive(Debug)]
struct Watched {
    value: Value,
    absent: AbsentKeys,
}

impl Watched {
    fn is_map(&self) -> bool {
        self.value.kind() == ValueKind::Map
    }
}

impl Object for Watched {
    fn repr(self: &Arc<Self>) -> ObjectRepr {
        if self.is_map() {
            ObjectRepr::Map
        } else {
            ObjectRepr::Seq
        }
    }

    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        let found = self.value.as_object()?.get_value(key);
        if found.is_none() && self.is_map() {
            self.absent.record(key, &self.value);
        }
        found.map(|value| self.absent.watch(value))
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        if !self.is_map() {
            return Enumerator::Seq(self.value.len().unwrap_or(0));
        }
        Enumerator::Values(self.value.try_iter().into_iter().flatten().collect())
    }
}
