//! Takes components, HTML and callout markers out of a page, so that what they hold is read as
//! prose. A Markdown parser would skip it as raw HTML or as indented code.

use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::subject::is_listed;

static MARKUP: LazyLock<Regex> = lazy_regex!(
    r#"(?xm)
    # A code span. It comes first, so that a tag inside one is passed over.
      (?<code>`[^`\n]+`)
    # An MDX comment or preformatted text, with all that it holds.
    | \{/\*(?s:.*?)\*/\}
    | <pre\b(?s:.*?)</pre>
    # A component's tag, such as <Note>, </Note> or <Card title="x" cols={2} />.
    | (?<component></?[A-Z][a-z]\w*(\s+\w+=("[^"]*"|\{[^}]*\}+))*\s*/?>)
    # An element whose text is code, and one whose text is struck out.
    | <(?:code|tt|kbd|samp)(?:\s[^<>]*)?>(?<in_code>(?s:.*?))</(?:code|tt|kbd|samp)>
    | <(?:del|s|strike)>(?s:.*?)</(?:del|s|strike)>
    # Any other HTML tag, or a placeholder such as <name>.
    | (?<tag></?(?<name>(?-u:[a-z][a-z0-9-]*|[A-Z]+))(?<attributes>\s+[\w-]+=[^<>]*)?\s*/?>)
    # The marker of a GitHub alert, or a fence such as :::note.
    | \[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]
    | ^\ *:::.*$"#
);

/// The elements that may have no attribute and no closing tag. They part the words around them.
const BLOCK_ELEMENTS: &str =
    "br hr p li ul ol dl dt dd div tr td th table thead tbody details summary section blockquote";

/// Stands where markup was until the indents are removed, to tell a tag's line from a blank one.
const REMOVED: char = '\u{1}';

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Markdown,
    Mdx,
}

/// A page without its markup. Every line keeps its number.
pub struct Prose<'a> {
    pub text: String,
    line_starts: Vec<usize>,
    file: &'a str,
    file_line_starts: Vec<usize>,
}

impl<'a> Prose<'a> {
    pub fn new(file: &'a str, syntax: Syntax) -> Self {
        let text = dedent_callouts(&remove_markup(file, syntax));
        Self {
            line_starts: line_starts(&text),
            text,
            file,
            file_line_starts: line_starts(file),
        }
    }

    /// The bytes of the file for a `range` of the prose, up to the end of its last line.
    pub fn range_in_file(&self, range: &Range<usize>) -> Range<usize> {
        let first_line = self.line_of(range.start);
        let last_line = self.line_of(range.end.saturating_sub(1).max(range.start));
        let line = line_range(&self.line_starts, first_line, &self.text);
        let file_line = line_range(&self.file_line_starts, first_line, self.file);
        // The column is known unless markup was removed from the rest of the line.
        let rest_of_line = self.text.get(range.start..line.end).unwrap_or_default();
        let start = match self.file[file_line.clone()].strip_suffix(rest_of_line) {
            Some(before) => file_line.start + before.len(),
            None => file_line.start,
        };
        start..line_range(&self.file_line_starts, last_line, self.file).end
    }

    /// Counted from 0.
    fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset) - 1
    }
}

fn line_starts(text: &str) -> Vec<usize> {
    let after_breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
    std::iter::once(0).chain(after_breaks).collect()
}

/// A line of `text` with its line break.
fn line_range(starts: &[usize], line: usize, text: &str) -> Range<usize> {
    let start_of = |line: usize| starts.get(line).copied().unwrap_or(text.len());
    start_of(line)..start_of(line + 1)
}

fn remove_markup(page: &str, syntax: Syntax) -> String {
    let page = page.replace("<sup>", "^").replace("</sup>", "");
    MARKUP
        .replace_all(&page, |markup: &Captures| {
            replacement(markup, &page, syntax)
        })
        .into_owned()
}

fn replacement(markup: &Captures, page: &str, syntax: Syntax) -> String {
    let written = &markup[0];
    // Outside MDX, a tag that is never closed is a placeholder, as in `Bearer <Token>`.
    let is_placeholder = syntax == Syntax::Markdown
        && markup.name("component").is_some()
        && !page.contains(&closing_tag(written));
    if is_placeholder || markup.name("code").is_some() {
        return written.to_owned();
    }
    if let Some(code) = markup.name("in_code") {
        static TAG: LazyLock<Regex> = lazy_regex!(r"</?[a-z][^<>]*>");
        let code = TAG.replace_all(code.as_str(), "");
        let code = code
            .replace("&lt;", "<")
            .replace("&gt;", ">")
            .replace("&quot;", "\"");
        return format!("`{}`", code.replace("&amp;", "&").trim_matches('`'));
    }
    let mut gap = "";
    if let Some(name) = markup.name("name").map(|it| it.as_str()) {
        let is_block = is_listed(BLOCK_ELEMENTS, &name.to_ascii_lowercase());
        let is_element = is_block
            || markup.name("attributes").is_some()
            || written.ends_with("/>")
            || page.contains(&format!("</{name}>"));
        if !is_element {
            return written.to_owned();
        }
        let start = markup.get(0).map_or(0, |all| all.start());
        let follows_word = page[..start].ends_with(|c: char| !c.is_whitespace() && c != '>');
        gap = match written {
            "</dt>" => ": ",
            _ if is_block && follows_word => " ",
            _ => "",
        };
    }
    let line_breaks = "\n".repeat(written.matches('\n').count());
    format!("{gap}{REMOVED}{line_breaks}")
}

fn closing_tag(tag: &str) -> String {
    tag.replace("</", "<").replace('<', "</")
}

/// A tag alone on its line, or a MkDocs admonition (`!!! note`), with the indented lines below it.
struct Callout {
    tag_indent: usize,
    /// The indent of the first line of its body, once that is read.
    body_indent: Option<usize>,
}

impl Callout {
    fn added_indent(&self) -> usize {
        self.body_indent.map_or(0, |body| body - self.tag_indent)
    }
}

/// Removes the indent that each callout gives its body, and the `REMOVED` characters.
fn dedent_callouts(text: &str) -> String {
    let mut dedented = String::with_capacity(text.len());
    let mut open: Vec<Callout> = Vec::new();
    for line in text.split_inclusive('\n') {
        let content = line.trim();
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if !content.is_empty() {
            open.retain(|callout| callout.tag_indent < indent);
            for callout in &mut open {
                callout.body_indent.get_or_insert(indent);
            }
        }
        let is_admonition = content.starts_with("!!! ");
        if is_admonition {
            dedented.push('\n');
        } else {
            let added: usize = open.iter().map(Callout::added_indent).sum();
            dedented.extend(line[added.min(indent)..].split(REMOVED));
        }
        let is_only_tags = !content.is_empty() && content.trim_matches([REMOVED, ' ']).is_empty();
        if is_admonition || is_only_tags {
            open.push(Callout {
                tag_indent: indent,
                body_indent: None,
            });
        }
    }
    dedented
}

#[cfg(test)]
mod tests {
    use super::{Prose, Syntax};

    fn prose(file: &str, syntax: Syntax) -> String {
        Prose::new(file, syntax).text
    }

    #[test]
    fn the_body_of_a_callout_loses_its_indent() {
        let component = "<Note kind=\"a\">\n    One\n      two\n</Note>\n    code\n";
        assert_eq!(prose(component, Syntax::Mdx), "\nOne\n  two\n\ncode\n");
        assert_eq!(
            prose("!!! note\n    One\nTwo\n    code\n", Syntax::Markdown),
            "\nOne\nTwo\n    code\n"
        );
    }

    #[test]
    fn removed_markup_keeps_its_line_breaks() {
        assert_eq!(
            prose(
                "a {/* b\nc */} <b>d</b> 2<sup>8</sup>\n:::tip\n",
                Syntax::Mdx
            ),
            "a \n d 2^8\n\n"
        );
    }

    #[test]
    fn code_spans_and_placeholders_are_kept() {
        let text = "`<div>` Bearer <Token>";
        assert_eq!(prose(text, Syntax::Markdown), text);
        assert_eq!(prose(text, Syntax::Mdx), "`<div>` Bearer ");
    }

    #[test]
    fn a_range_is_mapped_back_to_the_file() {
        let file = "<Note>\n    One two\n</Note>\nA <b>b</b>\n";
        let prose = Prose::new(file, Syntax::Mdx);
        assert_eq!(prose.text, "\nOne two\n\nA b\n");
        assert_eq!(&file[prose.range_in_file(&(5..8))], "two\n");
        assert_eq!(&file[prose.range_in_file(&(12..13))], "A <b>b</b>\n");
    }
}
