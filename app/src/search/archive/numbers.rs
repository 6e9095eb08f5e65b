//! Numbers under 2^30, as one 16-bit unit or two. That is nearly as small as bytes, and quicker to read.

const MORE: usize = 0x8000;

#[cfg(not(target_arch = "wasm32"))]
pub fn write(bytes: &mut Vec<u8>, number: usize) {
    assert!(number < MORE * MORE, "the limits on stories keep every number far below this");
    if number < MORE {
        bytes.extend((number as u16).to_le_bytes());
    } else {
        bytes.extend(((number % MORE + MORE) as u16).to_le_bytes());
        bytes.extend(((number / MORE) as u16).to_le_bytes());
    }
}

/// Writes a length, then the bytes.
#[cfg(not(target_arch = "wasm32"))]
pub fn write_part(bytes: &mut Vec<u8>, part: &[u8]) {
    write(bytes, part.len());
    bytes.extend(part);
}

#[derive(Clone, Debug, Default)]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// Reads a length, then that many bytes.
    pub fn part(&mut self) -> Option<&'a [u8]> {
        let length = self.next()?;
        let (part, rest) = self.0.split_at_checked(length)?;
        self.0 = rest;
        Some(part)
    }

    pub fn rest(&self) -> &'a [u8] {
        self.0
    }

    #[inline(always)]
    fn unit(&mut self) -> Option<usize> {
        let [low, high, rest @ ..] = self.0 else { return None };
        self.0 = rest;
        Some(u16::from_le_bytes([*low, *high]).into())
    }
}

impl Iterator for Reader<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let low = self.unit()?;
        Some(if low < MORE { low } else { low - MORE + self.unit()? % MORE * MORE })
    }
}
