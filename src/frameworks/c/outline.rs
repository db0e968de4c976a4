//! Puts together what each library finds in a file.

use super::lexer::lex;
use super::{googletest, own};
use crate::frameworks::{Outline, TestFiles};

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let code = lex(text);
    let (mut items, groups) = googletest::find(&code, files);
    items.extend(own::find(path, &code, files));
    // The sort is stable, so a library's reading of a macro wins over the config's.
    items.sort_by_key(|item| item.span.start);
    items.dedup_by_key(|item| item.span.start);
    Outline {
        groups,
        ..Outline::new(code.tokens, |_, found| *found = items)
    }
}
