//! From offsets in a text to its lines.

/// The offset at which each line starts.
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn of(text: &str) -> Self {
        Self(
            std::iter::once(0)
                .chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1))
                .collect(),
        )
    }

    /// Counted from 1.
    pub fn number_at(&self, offset: usize) -> usize {
        self.0.partition_point(|&start| start <= offset)
    }

    /// Where the line with this `index`, counted from 0, starts.
    pub fn start_of(&self, index: usize) -> Option<usize> {
        self.0.get(index).copied()
    }

    /// Where the line that holds `offset` starts.
    pub fn start_at(&self, offset: usize) -> usize {
        self.0[self.number_at(offset) - 1]
    }

    /// Where its line break is, unless it is the last line.
    pub fn end_at(&self, offset: usize) -> Option<usize> {
        self.0.get(self.number_at(offset)).map(|next| next - 1)
    }
}

pub fn line_start(text: &str, at: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..at]).map_or(0, |newline| newline + 1)
}

pub fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}
