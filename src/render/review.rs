//! One screen of the loop in which `link` walks through the suggestions.

use super::terminal::{Paint, Tone, clean};
use crate::diagnostic::shorten;
use crate::matrix::Matrix;
use crate::model::Cell;
use crate::workspace::LiveTest;

const KEYS: &str = "y link  m link, and stay  n next  p back  s skip  r role  / search  q quit";
/// The requirement's text takes this many lines at most.
const TEXT_LINES: usize = 6;

pub struct Screen<'a> {
    pub matrix: &'a Matrix,
    pub cells: &'a [&'a Cell],
    /// The number of this requirement, and of all.
    pub progress: (usize, usize),
    pub tests: Vec<&'a LiveTest>,
    /// The position of the test whose source is shown.
    pub current: usize,
    pub why: &'a str,
    /// What linking it would do.
    pub outcome: &'a str,
    /// What became of the last key.
    pub notice: &'a str,
}

impl Screen<'_> {
    pub fn text(&self, width: usize, height: usize, paint: Paint) -> String {
        let width = width.max(20) - 1;
        let line = |tone, text: &str| paint.tone(tone, &shorten(text, width));
        let requirement = self.matrix.requirement(self.cells[0]);
        let name = self.matrix.name(self.cells).replace('`', "");
        let (number, total) = self.progress;
        let mut lines = vec![
            line(Tone::Good, self.notice),
            line(
                Tone::Strong,
                &format!("[{number}/{total}] {name}  {}", requirement.shown_level()),
            ),
        ];
        lines.extend(wrapped(
            &shorten(&clean(&requirement.text), TEXT_LINES * width),
            width,
        ));
        lines.push(String::new());
        for (position, test) in self.tests.iter().enumerate() {
            let (mark, tone) = if position == self.current {
                ('>', Tone::Strong)
            } else {
                (' ', Tone::Quiet)
            };
            lines.push(line(tone, &format!("{mark} {} {}", position + 1, test.id)));
        }
        let footer = [
            String::new(),
            line(Tone::Warn, self.outcome),
            line(Tone::Strong, KEYS),
        ];
        match self.tests.get(self.current) {
            Some(test) => {
                lines.extend([
                    line(Tone::Quiet, &format!("    {}", self.why)),
                    String::new(),
                ]);
                let room = height.saturating_sub(lines.len() + footer.len() + 1).max(3);
                lines.extend(source_lines(test, room, width));
            }
            None => lines.push("No test fits. Press / to search for one.".into()),
        }
        lines.extend(footer);
        lines.join("\n") + "\n"
    }
}

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                line.extend([" ", word])
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// No more than `room` lines, of which the last says how many are left out.
fn source_lines(test: &LiveTest, room: usize, width: usize) -> Vec<String> {
    let quote = |line: &str| shorten(&format!("│ {}", clean(&line.replace('\t', "    "))), width);
    let mut lines: Vec<String> = test.source().lines().map(quote).collect();
    if lines.len() > room {
        let more = format!("│ … and {} more lines", lines.len() - room + 1);
        lines.truncate(room - 1);
        lines.push(more);
    }
    lines
}
