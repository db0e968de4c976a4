//! Comments as blocks of lines, with their leaders taken off.

use std::ops::Range;

pub struct Line<'a> {
    /// What stood before the text, such as `//` or `//=`.
    pub leader: &'a str,
    pub text: &'a str,
    pub start: usize,
    /// It stands in a fenced example.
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

/// The blocks that hold any of `offsets`, which are sorted.
pub fn blocks_at<'a>(
    text: &'a str,
    comments: &[Range<usize>],
    offsets: &[usize],
) -> Vec<Block<'a>> {
    let adjoins = |a: &Range<usize>, b: &Range<usize>| {
        is_single_break(text.get(a.end..b.start).unwrap_or("x"))
    };
    let mut blocks = Vec::new();
    let mut taken = 0;
    for &offset in offsets {
        let hit = comments.partition_point(|comment| comment.end <= offset);
        if hit < taken
            || comments
                .get(hit)
                .is_none_or(|comment| comment.start > offset)
        {
            continue;
        }
        let first = (taken + 1..=hit)
            .rev()
            .find(|&at| !adjoins(&comments[at - 1], &comments[at]))
            .unwrap_or(taken);
        taken = (hit + 1..comments.len())
            .find(|&at| !adjoins(&comments[at - 1], &comments[at]))
            .unwrap_or(comments.len());
        blocks.push(Block {
            span: comments[first].start..comments[taken - 1].end,
            lines: lines(text, &comments[first..taken]),
        });
    }
    blocks
}

pub fn is_single_break(gap: &str) -> bool {
    gap.bytes().all(|byte| byte.is_ascii_whitespace())
        && gap.bytes().filter(|&byte| byte == b'\n').count() <= 1
}

fn lines<'a>(text: &'a str, comments: &[Range<usize>]) -> Vec<Line<'a>> {
    let mut lines = Vec::new();
    let mut fenced = false;
    for comment in comments {
        let mut start = comment.start;
        for (index, raw) in text[comment.clone()].split_inclusive('\n').enumerate() {
            let indented = raw.trim_start();
            let leader = if index == 0 {
                leader(indented)
            } else {
                &indented[..usize::from(indented.starts_with('*'))]
            };
            let rest = indented[leader.len()..].trim_start();
            let body = rest.trim_start_matches(['/', '#']).trim_start();
            let is_fence = rest.starts_with("```") || rest.starts_with("~~~");
            fenced ^= is_fence;
            let closer = ["*/", "-->", "*)", "-}", "#}", "#>"]
                .iter()
                .find_map(|closer| body.trim_end().strip_suffix(closer));
            lines.push(Line {
                leader,
                text: closer.unwrap_or(body).trim_end(),
                start: start + raw.len() - body.len(),
                fenced: fenced || is_fence,
                doubled: body.len() < rest.len(),
            });
            start += raw.len();
        }
    }
    lines
}

fn leader(line: &str) -> &str {
    let word = ["@rem", "rem"].into_iter().find(|word| {
        line.get(..word.len())
            .is_some_and(|it| it.eq_ignore_ascii_case(word))
    });
    let symbols = line.find(|c: char| !c.is_ascii_punctuation() || c == '`');
    &line[..word.map(str::len).or(symbols).unwrap_or(line.len())]
}
