//! The records of the JSON that the HTML page's script reads.
//!
//! They are kept small, because a page may hold a million cells. Each string is stored once and
//! named by its index, and each record is an array of its fields. templates/html/script/data.js
//! reads those in the order in which they are declared here.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};

/// Declares a struct that is written as an array.
macro_rules! record {
    ($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$doc])*
        #[derive(Clone, PartialEq, Eq, Hash)]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $type,)*
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                ($(&self.$field,)*).serialize(serializer)
            }
        }
    };
}

/// An index into the page's strings.
pub type Text = usize;

record!(Row {
    id: Text,
    text: Text,
    level: Text,
    /// As the catalogue words it.
    shown_level: Text,
    area: Text,
    area_title: Text,
});

record!(Cell {
    /// An index into the page's rows.
    row: usize,
    rev: usize,
    role: usize,
    /// An index into the page's verdicts.
    verdict: usize,
    url: Text,
    labels: Vec<Text>,
    /// Indices into the page's sources.
    sources: Vec<usize>,
    /// Counted from 1, and 0 in a project that has no parents.
    layer: usize,
    parents: Vec<Text>,
    children: Vec<Text>,
});

record!(
    /// What many cells have in common.
    Verdict {
        state: Text,
        status: Text,
        result: Text,
        is_scored: bool,
        explanation: Text,
        issue_url: Text,
    }
);

record!(
    /// A test with its results, or a file that is linked to a cell.
    Source {
        verb: Text,
        name: Text,
        url: Text,
        result: Text,
        /// Such as "12 pass / 1 fail".
        note: Text,
        /// The cell would have no test without it.
        is_only_cover: bool,
        problems: Vec<Problem>,
    }
);

record!(
    /// A case or a check that did not pass.
    Problem {
        name: Text,
        outcome: Text,
        message: Text,
    }
);

/// Values, each stored once.
pub struct Pool<T> {
    pub all: Vec<T>,
    positions: FxHashMap<T, usize>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self {
            all: Vec::new(),
            positions: FxHashMap::default(),
        }
    }
}

impl<T: Clone + Eq + Hash> Pool<T> {
    pub fn add<Q>(&mut self, value: &Q) -> usize
    where
        Q: Eq + Hash + ToOwned<Owned = T> + ?Sized,
        T: std::borrow::Borrow<Q>,
    {
        if let Some(&position) = self.positions.get(value) {
            return position;
        }
        self.positions.insert(value.to_owned(), self.all.len());
        self.all.push(value.to_owned());
        self.all.len() - 1
    }
}
