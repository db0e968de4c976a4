//! Comments as blocks of lines, with their leaders taken off.

use std::ops::Range;

/// What ends a block comment, in one language or another.
const CLOSERS: [&str; 6] = ["*/", "-->", "*)", "-}", "#}", "#>"];
/// The leaders of batch files, which are words. All others are punctuation.
const WORD_LEADERS: [&str; 2] = ["@rem", "rem"];

pub struct Line<'a> {
    pub text: &'a str,
    /// The offset of `text` in its file.
    pub start: usize,
    /// It is part of a fenced code example, or one of the fences.
    pub fenced: bool,
    /// It has a second leader, as a comment does in code that was commented out.
    pub doubled: bool,
}

impl Line<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// Comments with no code and no blank line between them.
pub struct Block<'a> {
    pub span: Range<usize>,
    pub lines: Vec<Line<'a>>,
}

/// The blocks that hold any of `offsets`. Both `comments` and `offsets` must be sorted.
pub fn blocks_at<'a>(
    text: &'a str,
    comments: &[Range<usize>],
    offsets: &[usize],
) -> Vec<Block<'a>> {
    let mut blocks = Vec::new();
    let mut unread = comments;
    for &offset in offsets {
        let index = unread.partition_point(|comment| comment.end <= offset);
        if !unread
            .get(index)
            .is_some_and(|comment| comment.contains(&offset))
        {
            continue;
        }
        let block = block_around(text, unread, index);
        blocks.push(Block {
            span: unread[block.start].start..unread[block.end - 1].end,
            lines: lines(text, &unread[block.clone()]),
        });
        unread = &unread[block.end..];
    }
    blocks
}

/// The block that ends on the line above the code at `offset`.
pub fn block_above<'a>(
    text: &'a str,
    comments: &[Range<usize>],
    offset: usize,
) -> Option<Block<'a>> {
    let last = comments[..comments.partition_point(|comment| comment.start < offset)].last()?;
    text.get(last.end..offset)
        .filter(|gap| is_single_break(gap))?;
    blocks_at(text, comments, &[last.start]).pop()
}

/// The indices of the comments that make one block with the comment at `index`.
fn block_around(text: &str, comments: &[Range<usize>], index: usize) -> Range<usize> {
    let adjoins_previous = |index: usize| {
        let gap = text.get(comments[index - 1].end..comments[index].start);
        gap.is_some_and(is_single_break)
    };
    let mut block = index..index + 1;
    while block.start > 0 && adjoins_previous(block.start) {
        block.start -= 1;
    }
    while block.end < comments.len() && adjoins_previous(block.end) {
        block.end += 1;
    }
    block
}

/// Whether `gap` is white space with no blank line in it.
pub fn is_single_break(gap: &str) -> bool {
    gap.bytes().all(|byte| byte.is_ascii_whitespace())
        && gap.bytes().filter(|&byte| byte == b'\n').count() <= 1
}

fn lines<'a>(text: &'a str, comments: &[Range<usize>]) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    let mut is_in_fence = false;
    for comment in comments {
        let mut line_end = comment.start;
        for (index, raw) in text[comment.clone()].split_inclusive('\n').enumerate() {
            line_end += raw.len();
            let unindented = raw.trim_start();
            let leader = if index == 0 {
                opening_leader(unindented)
            } else {
                continuation_leader(unindented)
            };
            let after_leader = unindented[leader.len()..].trim_start();
            let is_fence = after_leader.starts_with("```") || after_leader.starts_with("~~~");
            if is_fence {
                is_in_fence = !is_in_fence;
            }
            let body = after_leader.trim_start_matches(['/', '#']).trim_start();
            lines.push(Line {
                text: without_closer(body),
                start: line_end - body.len(),
                fenced: is_in_fence || is_fence,
                doubled: body.len() < after_leader.len(),
            });
        }
    }
    lines
}

/// The leader on the first line of a comment. A backtick is no part of it, since it opens code.
fn opening_leader(line: &str) -> &str {
    for word in WORD_LEADERS {
        if let Some(opening) = line.get(..word.len())
            && opening.eq_ignore_ascii_case(word)
        {
            return opening;
        }
    }
    let length = line.find(|c: char| !c.is_ascii_punctuation() || c == '`');
    &line[..length.unwrap_or(line.len())]
}

/// The `*` that the later lines of a block comment may open with.
fn continuation_leader(line: &str) -> &'static str {
    if line.starts_with('*') { "*" } else { "" }
}

fn without_closer(text: &str) -> &str {
    let text = text.trim_end();
    let inside = CLOSERS.iter().find_map(|closer| text.strip_suffix(closer));
    inside.unwrap_or(text).trim_end()
}

/// The lines of a `text` in which each line is a comment of its own.
#[cfg(test)]
pub fn line_comments(text: &str) -> Vec<Line<'_>> {
    lines(text, &tests::comment_lines(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ranges of the lines that open with punctuation.
    pub fn comment_lines(text: &str) -> Vec<Range<usize>> {
        let pattern = regex::Regex::new(r"(?m)^ *[[:punct:]].*$").unwrap();
        pattern.find_iter(text).map(|line| line.range()).collect()
    }

    fn texts<'a>(text: &'a str, lines: &[Line<'a>]) -> Vec<&'a str> {
        for line in lines {
            assert_eq!(&text[line.start..line.end()], line.text);
        }
        lines.iter().map(|line| line.text).collect()
    }

    #[test]
    fn code_or_a_blank_line_ends_a_block() {
        let text = "// a\n// b\n// c\ncode\n// d\n\n// e\n// f\n";
        let offsets = ["b", "c\n", "code", "f"].map(|word| text.find(word).unwrap());
        let blocks = blocks_at(text, &comment_lines(text), &offsets);
        let texts: Vec<&str> = blocks.into_iter().map(|block| &text[block.span]).collect();
        assert_eq!(texts, ["// a\n// b\n// c", "// e\n// f"]);
    }

    #[test]
    fn leaders_and_closers_are_taken_off() {
        let text = "//= a \n  #b\n<!-- c -->\n@REM d\n//`e`\n(* f *)";
        assert_eq!(
            texts(text, &line_comments(text)),
            ["a", "b", "c", "d", "`e`", "f"]
        );
    }

    #[test]
    fn only_a_star_leads_the_later_lines_of_a_block_comment() {
        let text = "/** a\n * b\n - c */";
        let comment = 0..text.len();
        assert_eq!(texts(text, &lines(text, &[comment])), ["a", "b", "- c"]);
    }

    #[test]
    fn fenced_examples_and_second_leaders_are_marked() {
        let lines = line_comments("// ```\n// a\n// ```\n// b\n// // c");
        let fenced: Vec<bool> = lines.iter().map(|line| line.fenced).collect();
        let doubled: Vec<bool> = lines.iter().map(|line| line.doubled).collect();
        assert_eq!(fenced, [true, true, true, false, false]);
        assert_eq!(doubled, [false, false, false, false, true]);
        assert_eq!(lines[4].text, "c");
    }
}
