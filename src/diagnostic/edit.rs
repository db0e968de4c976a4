//! A change to a file's text. Fixes and `extract` are both made of these.

use super::Span;

/// Puts `text` in place of the bytes of `span`. An empty span inserts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self {
            span,
            text: text.into(),
        }
    }

    /// `old` with `edits` made to it. They must all be for that text, and must not overlap.
    pub fn apply(old: &str, mut edits: Vec<Self>) -> String {
        edits.sort_by(|a, b| a.span.cmp(&b.span));
        let (mut new, mut copied) = (String::with_capacity(old.len()), 0);
        for Self { span, text } in edits {
            new.extend([
                old.get(copied..span.range().start).unwrap_or_default(),
                &text,
            ]);
            copied = copied.max(span.range().end);
        }
        new + old.get(copied..).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::{Edit, Span};

    #[test]
    fn edits_apply_in_the_order_of_the_text() {
        let edit = |range, text| Edit::new(Span::new(&"a".into(), range), text);
        assert_eq!(
            Edit::apply(
                "one two",
                vec![edit(7..7, "!"), edit(0..3, "1"), edit(7..7, "?")]
            ),
            "1 two!?"
        );
    }
}
