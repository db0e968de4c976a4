//! What the tests of the readers share.

use super::{Block, Inline};

type Read = fn(&str, &mut dyn FnMut(Block));

/// One line for each block. A star marks the paragraph that opens an item. It panics on a range
/// that is not valid in `text`.
pub fn outline(text: &str, read: Read) -> Vec<String> {
    let mut lines = Vec::new();
    read(text, &mut |block| lines.push(describe(text, block)));
    lines
}

fn describe(text: &str, block: Block) -> String {
    let plain = |inline: &Inline| checked(text, inline);
    let joined = |cells: &[Inline]| cells.iter().map(plain).collect::<Vec<_>>().join("|");
    match block {
        Block::Heading(level, title) => format!("h{level} {}", plain(title)),
        Block::Paragraph(nesting, inline) => {
            let star = if nesting.opens_item { "*" } else { "" };
            let number = nesting
                .number
                .map_or(String::new(), |number| number.to_string());
            format!("p{}{star}{number} {}", nesting.list_depth, plain(inline))
        }
        Block::TableHead(cells) => format!("head {}", joined(cells)),
        Block::TableRow(cells, range) => {
            assert!(text.get(range).is_some());
            format!("row {}", joined(cells))
        }
        Block::Include(target, _) => format!("include {target}"),
        Block::Fenced(range) => format!("code {}", &text[range]),
        Block::Verbatim(range) => format!("verbatim {}", &text[range]),
        Block::Directive(directive) => {
            assert!(text.get(directive.range.clone()).is_some());
            let options = directive
                .options
                .iter()
                .map(|(name, value)| format!("{name}={}", plain(value)));
            let options = options.collect::<Vec<_>>().join(", ");
            format!(
                "{} {} [{options}] {}",
                directive.name,
                plain(&directive.title),
                directive.body.join(" / ")
            )
        }
    }
}

fn checked(text: &str, inline: &Inline) -> String {
    let whole = inline.locate(0..inline.text.len());
    for range in [inline.range.clone(), inline.text_range.clone(), whole] {
        assert!(text.get(range.clone()).is_some(), "{range:?} of {text:?}");
    }
    inline.text.clone()
}

/// Reads many damaged copies of each sample.
pub fn assert_survives_mutation(samples: &[&str], read: Read) {
    let noise: Vec<char> = "\n\n\n  \t\r\u{a0}é語`*_:.|+-=[]<>{}\\\"#&,1a"
        .chars()
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for sample in samples.iter().cycle().take(1000) {
        let mut chars: Vec<char> = sample.chars().collect();
        for _ in 0..random.usize(1..20) {
            let start = random.usize(..=chars.len());
            let end = chars.len().min(start + random.usize(..4));
            let count = random.usize(..3);
            chars.splice(
                start..end,
                (0..count).map(|_| noise[random.usize(..noise.len())]),
            );
        }
        outline(&String::from_iter(chars), read);
    }
}
