//! The records, numbers and strings of BIFF8, the binary format of xls, as [MS-XLS] defines them.
//! Each function gives `None` where the bytes run out.

/// A record that holds what did not fit into the one before.
const CONTINUE: u16 = 0x003C;

const HAS_WIDE_CHARACTERS: u8 = 0x01;
const HAS_PHONETICS: u8 = 0x04;
const HAS_RUNS: u8 = 0x08;

/// A record, which is read from its start on.
pub struct Record<'a> {
    pub kind: u16,
    data: &'a [u8],
    /// The `CONTINUE` records that follow it.
    continued: &'a [u8],
}

/// Takes the next record off `stream`.
pub fn next_record<'a>(stream: &mut &'a [u8]) -> Option<Record<'a>> {
    let (kind, data) = next_piece(stream)?;
    let rest = *stream;
    while stream.starts_with(&CONTINUE.to_le_bytes()) {
        next_piece(stream)?;
    }
    Some(Record {
        kind,
        data,
        continued: &rest[..rest.len() - stream.len()],
    })
}

fn next_piece<'a>(stream: &mut &'a [u8]) -> Option<(u16, &'a [u8])> {
    let (&[a, b, c, d], rest) = stream.split_first_chunk()?;
    let (data, rest) = rest.split_at_checked(u16::from_le_bytes([c, d]).into())?;
    *stream = rest;
    Some((u16::from_le_bytes([a, b]), data))
}

impl Record<'_> {
    pub fn has_bytes(&self, count: usize) -> bool {
        self.data.len() + self.continued.len() >= count
    }

    pub fn byte(&mut self) -> Option<u8> {
        while self.data.is_empty() {
            self.data = next_piece(&mut self.continued)?.1;
        }
        self.data.split_off_first().copied()
    }

    pub fn bytes<const N: usize>(&mut self) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        for byte in &mut bytes {
            *byte = self.byte()?;
        }
        Some(bytes)
    }

    pub fn u16(&mut self) -> Option<u16> {
        self.bytes().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Option<u32> {
        self.bytes().map(u32::from_le_bytes)
    }

    pub fn skip(&mut self, count: u32) -> Option<()> {
        (0..count).try_for_each(|_| self.byte().map(drop))
    }

    /// An `RkNumber`: an integer or the top of a float, which may be in hundredths.
    pub fn packed_number(&mut self) -> Option<f64> {
        let bits = self.u32()?;
        let (is_in_hundredths, is_integer) = (bits & 1 != 0, bits & 2 != 0);
        let value = if is_integer {
            f64::from(bits.cast_signed() >> 2)
        } else {
            f64::from_bits(u64::from(bits & !3) << 32)
        };
        Some(if is_in_hundredths {
            value / 100.0
        } else {
            value
        })
    }

    pub fn string(&mut self) -> Option<String> {
        let length = self.u16()?;
        self.string_of(length)
    }

    pub fn short_string(&mut self) -> Option<String> {
        let length = self.byte()?;
        self.string_of(length.into())
    }

    /// The parts of a string, each with its font. The first has none, since it has that of its cell.
    pub fn rich_string(&mut self) -> Option<Vec<(String, Option<u16>)>> {
        let length = self.u16()?;
        self.parts_of(length)
    }

    fn string_of(&mut self, length: u16) -> Option<String> {
        Some(
            self.parts_of(length)?
                .into_iter()
                .map(|(text, _)| text)
                .collect(),
        )
    }

    fn parts_of(&mut self, length: u16) -> Option<Vec<(String, Option<u16>)>> {
        let mut flags = self.byte()?;
        let runs = if flags & HAS_RUNS == 0 {
            0
        } else {
            self.u16()?
        };
        let phonetic_bytes = if flags & HAS_PHONETICS == 0 {
            0
        } else {
            self.u32()?
        };
        let mut units = Vec::new();
        for _ in 0..length {
            // Where the characters go on in another record, that says again how wide they are.
            if self.data.is_empty() {
                flags = self.byte()?;
            }
            units.push(match flags & HAS_WIDE_CHARACTERS {
                0 => self.byte()?.into(),
                _ => self.u16()?,
            });
        }
        let (mut parts, mut start, mut font) = (Vec::new(), 0, None);
        for _ in 0..runs {
            let end = usize::from(self.u16()?).clamp(start, units.len());
            parts.push((String::from_utf16_lossy(&units[start..end]), font));
            (start, font) = (end, Some(self.u16()?));
        }
        parts.push((String::from_utf16_lossy(&units[start..]), font));
        self.skip(phonetic_bytes)?;
        Some(parts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_can_widen_in_the_record_that_continues_it() {
        let mut stream: &[u8] = &[0xFC, 0, 4, 0, 2, 0, 0, b'a', 0x3C, 0, 3, 0, 1, 0xA9, 0x03];
        assert_eq!(next_record(&mut stream).unwrap().string().unwrap(), "aΩ");
        assert!(stream.is_empty());
    }
}
