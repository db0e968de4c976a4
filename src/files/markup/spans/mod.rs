//! Inline markup. A dialect only says what starts at an offset, and the rest is shared.

mod asciidoc;
mod myst;
mod rst;
mod substitutions;
mod text;

use std::ops::Range;

use super::InlineBuilder;
use super::line::Line;
pub use substitutions::Substitutions;
use text::{Joined, Scanner};

#[derive(Clone, Copy)]
pub enum Dialect {
    Plain,
    Rst,
    AsciiDoc,
    /// For the title of a directive in Markdown.
    Myst,
}

struct Span {
    style: Style,
    content: Range<usize>,
    /// Where its closing markup ends.
    end: usize,
}

enum Style {
    Emphasis,
    Bold,
    Struck,
    Code,
    /// With its target.
    Link(Range<usize>),
    /// Its content has no markup.
    Literal,
    /// A footnote that is written inside its sentence. It stays there, in parentheses.
    Aside,
    /// It stands for this text.
    Replaced(String),
}

impl Span {
    fn new(style: Style, content: Range<usize>, end: usize) -> Self {
        Self {
            style,
            content,
            end,
        }
    }

    /// Markup that leaves no text.
    fn hidden(end: usize) -> Self {
        Self::new(Style::Literal, end..end, end)
    }
}

/// Adds the plain text of `lines` to `inline`.
pub fn push(
    inline: &mut InlineBuilder,
    file: &str,
    lines: &[Line],
    dialect: Dialect,
    substitutions: &Substitutions,
) {
    let joined = Joined::new(file, lines);
    let mut scanner = Scanner::new(&joined.text);
    let mut open: Vec<Span> = Vec::new();
    let (mut pushed, mut at) = (0, 0);
    loop {
        let limit = open
            .last()
            .map_or(joined.text.len(), |span| span.content.end);
        if at >= limit {
            joined.push(inline, pushed..limit);
            let Some(closed) = open.pop() else { return };
            match closed.style {
                Style::Struck => inline.end_strike(),
                Style::Aside => joined.push_as(inline, ")", limit),
                _ => {}
            }
            (pushed, at) = (closed.end, closed.end);
        } else if let Some(span) =
            span_at(&mut scanner, at, dialect, substitutions).filter(|s| s.end <= limit)
        {
            joined.push(inline, pushed..at);
            let has_markup = start_span(inline, &joined, &span);
            at = if has_markup {
                span.content.start
            } else {
                span.end
            };
            pushed = at;
            open.extend(has_markup.then_some(span));
        } else {
            at += scanner.char_at(at).map_or(1, char::len_utf8);
        }
    }
}

fn span_at(
    scanner: &mut Scanner,
    at: usize,
    dialect: Dialect,
    substitutions: &Substitutions,
) -> Option<Span> {
    match dialect {
        Dialect::Plain => None,
        Dialect::Rst => {
            rst::span_at(scanner, at).or_else(|| substitutions.span_at(scanner, at, ['|', '|']))
        }
        Dialect::AsciiDoc => asciidoc::span_at(scanner, at)
            .or_else(|| substitutions.span_at(scanner, at, ['{', '}'])),
        Dialect::Myst => myst::span_at(scanner, at),
    }
}

/// Gives whether the content is still to be read, for the markup in it.
fn start_span(inline: &mut InlineBuilder, joined: &Joined, span: &Span) -> bool {
    let content = span.content.clone();
    match &span.style {
        Style::Emphasis => {}
        Style::Bold => inline.start_marked(),
        Style::Struck => inline.start_strike(),
        Style::Code => {
            inline.start_marked();
            joined.push_as(inline, "`", content.start - 1);
            joined.push(inline, content.clone());
            joined.push_as(inline, "`", content.end);
        }
        Style::Link(target) => {
            inline.start_link(&joined.text[target.clone()]);
            joined.push(inline, content);
        }
        Style::Literal => joined.push(inline, content),
        Style::Aside => joined.push_as(inline, " (", content.start - 1),
        Style::Replaced(text) => joined.push_as(inline, text, content.start),
    }
    matches!(
        span.style,
        Style::Emphasis | Style::Bold | Style::Struck | Style::Aside
    )
}
