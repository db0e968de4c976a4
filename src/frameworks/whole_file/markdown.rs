//! Finds the comments of Markdown and MDX. What looks like one in a code block is only an example.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

use crate::frameworks::tokens::past;

pub fn comments(text: &str) -> Vec<Range<usize>> {
    let mut comments: Vec<Range<usize>> = Vec::new();
    for (event, element) in Parser::new(text).into_offset_iter() {
        let (open, close) = match event {
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => ("<!--", "-->"),
            Event::Start(Tag::Paragraph) if text[element.clone()].starts_with("{/*") => {
                ("/*", "*/")
            }
            _ => continue,
        };
        // A comment with blank lines in it may have run on into this element.
        let previous_end = comments.last().map_or(0, |comment| comment.end);
        let mut offset = element.start.max(previous_end);
        while let Some(distance) = text
            .get(offset..element.end)
            .and_then(|rest| rest.find(open))
        {
            let start = offset + distance;
            offset = past(text, start + open.len(), close);
            comments.push(start..offset);
        }
    }
    comments
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn outline_of_fixture() {
        let text = include_str!("fixture.md.txt");
        insta::assert_snapshot!(describe_outline("checklist.md", text));
    }
}
