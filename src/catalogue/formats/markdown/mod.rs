//! Requirements in Markdown: its front matter, and then its blocks as those of any document.

mod unclosed;

use std::ops::Range;

use super::data::item;
use super::document::Document;
use crate::catalogue::shape::{is_coded, leading_word};
use crate::catalogue::{Catalogue, Mapper, Record};
use crate::diagnostic::{Result, Severity};
use crate::files::document::Data;
use crate::files::markup::Block;
use crate::files::{Source, markdown};

pub fn read(source: &Source, mapper: &mut Mapper) -> Result<()> {
    let mut unclosed_block = read_blocks(source, None, mapper);
    if !mapper.catalogue.has_own_definition()
        && let Some(record) = item::of_file_name(source)
    {
        mapper.catalogue = Catalogue::default();
        unclosed_block = read_blocks(source, Some(record), mapper);
    }
    let Some(block) = unclosed_block else {
        return Ok(());
    };
    // The block may hide requirements, so the file is read again as if it had not been opened.
    mapper.catalogue = Catalogue::default();
    let second_block = read_blocks(
        &unclosed::without_opener(source, block.clone()),
        None,
        mapper,
    );
    let diagnostics = &mut mapper.catalogue.diagnostics;
    diagnostics.push(unclosed::error(source, block).with_severity(Severity::Warning));
    // What a second such block hides stays unread.
    diagnostics.extend(second_block.map(|block| unclosed::error(source, block)));
    Ok(())
}

/// Gives the code fence or the comment that runs to the end of the file, if there is one. `whole` is
/// the requirement that the file is named after.
fn read_blocks(
    source: &Source,
    whole: Option<Record>,
    mapper: &mut Mapper,
) -> Option<Range<usize>> {
    let mut document = Document::new(source, mapper).with_pipe_tables();
    if let Some(mut record) = whole {
        if let Some(fields) = front_matter(source) {
            item::add_fields(&mut record, fields.members().iter());
        }
        document.define_whole(record, false);
    } else if let Some(fields) = front_matter(source) {
        if item::is_doorstop(&fields) && fields.get("id").is_none() {
            document.define_whole(item::of_doorstop(source, &fields), true);
        } else if let Some(record) = item::of_front_matter(source, &fields) {
            document.define_whole(record, false);
        }
    }
    let mut unclosed_block = None;
    markdown::read_document(&source.text, |block| {
        match &block {
            Block::Fenced(range) if unclosed::is_open_fence(&source.text, range.clone()) => {
                unclosed_block = Some(range.clone());
            }
            Block::Verbatim(range) if unclosed::is_open_comment(&source.text[range.clone()]) => {
                unclosed_block = Some(range.clone());
            }
            Block::Verbatim(range) if has_bold_id(&source.text[range.clone()]) => {
                return read_as_prose(source, range.clone(), &mut document);
            }
            _ => {}
        }
        document.read(block);
    });
    document.finish();
    unclosed_block
}

/// Code has no bold text, so such a block is prose that is indented too far.
fn has_bold_id(block: &str) -> bool {
    let mut after_stars = block.split("**").skip(1);
    !block.trim_start().starts_with("<!--") && after_stars.any(|text| is_coded(leading_word(text)))
}

fn read_as_prose(source: &Source, block: Range<usize>, document: &mut Document) {
    let mut end = block.start;
    for line in source.text[block].split_inclusive('\n') {
        end += line.len();
        let start = end - line.trim_start().len();
        markdown::read_part(&source.text, start..end, |block| document.read(block));
    }
}

/// `None` also if it does not parse, since site generators accept much that is not YAML.
fn front_matter(source: &Source) -> Option<Data> {
    const FENCE: usize = "---".len();
    let fenced = markdown::front_matter(&source.text);
    let inside = fenced.get(FENCE..fenced.len().checked_sub(FENCE)?)?;
    // Spaces stand in for the opening fence, so that offsets are those of the file.
    let fields = Source::new(&source.path, " ".repeat(FENCE) + inside);
    if fenced.starts_with('+') {
        Data::of_toml(&fields).ok()
    } else {
        Data::of_yaml(&fields).ok()
    }
}

#[cfg(test)]
mod tests {
    use crate::catalogue::formats::testing::outline;

    #[test]
    fn a_row_that_markdown_would_lose_is_an_error() {
        assert_eq!(
            outline(
                "a.md",
                "| id | text |\n|-|-|\n| a | `x|y` |\nA remark.\n\n| b | B |\n"
            ),
            [
                "a <a> `x",
                "this row has more cells than its header <| a | `x|y` |>",
                "this line is read as a row of the table above <A remark.>",
                "this row is not part of a table <| b | B |>",
            ]
        );
    }

    #[test]
    fn what_an_unclosed_fence_hides_is_still_read() {
        assert_eq!(
            outline("a.md", "```\n\nFR-1: It MUST run."),
            [
                "FR-1 <FR-1> It MUST run.",
                "this code fence or comment is never closed <```\n\nFR-1: It MUST run.>",
            ]
        );
    }

    #[test]
    fn an_id_is_read_whatever_its_hyphen_and_not_where_it_is_cited() {
        let text =
            "- FR-1: It MUST run.\n- FR–2: It MUST stop.\n- See FR-4: later.\n- `FR-5` is cited.\n";
        assert_eq!(
            outline("a.md", text),
            ["FR-1 <FR-1> It MUST run.", "FR-2 <FR–2> It MUST stop."]
        );
    }
}
