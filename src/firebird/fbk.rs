//! The head and tail of a backup file.

use crate::model::{Bytes, KB};
use chrono::NaiveDateTime;
use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;

/// Enough for a part's label and every attribute.
pub const HEAD_BYTES: usize = 1024;
/// The text that starts each part of a split backup.
pub(super) const PART_LABEL: Bytes = Bytes(100);
/// A finished backup is padded to a multiple of this.
const PADDING: u64 = 512;
/// gbak writes this much at a time, unless its header says otherwise.
const USUAL_BLOCK: u64 = 256 * KB;
const END_MARK: &[u8] = &[0x0A];
const COMPRESSED_END_MARK: &[u8] = &[0, 0, 0xFF, 0xFF];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Part {
    pub number: u32,
    pub of: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Header {
    /// gbak's local clock, cut to whole seconds.
    pub started: Option<NaiveDateTime>,
    pub database: Option<String>,
    pub compressed: bool,
    pub encrypted: bool,
    pub block: Option<Bytes>,
    pub part: Option<Part>,
}

impl Header {
    pub fn parse(head: &[u8]) -> Option<Self> {
        if !head.starts_with(b"InterBase/g") {
            return Self::from_attributes(head);
        }
        let (label, rest) = head.split_at_checked(PART_LABEL.0 as usize)?;
        let number = |at: usize| str::from_utf8(&label[at..at + 4]).ok()?.trim().parse().ok();
        let part = Part {
            number: number(59)?,
            of: number(67)?,
        };
        let first = if part.number == 1 {
            Self::from_attributes(rest).unwrap_or_default()
        } else {
            Self::default()
        };
        // A part's own label can be a second older than the header after it; the parts must agree.
        Some(Self {
            part: Some(part),
            started: date(&label[18..42]),
            ..first
        })
    }

    pub fn read(file: &mut impl Read) -> io::Result<Option<Self>> {
        let mut head = Vec::with_capacity(HEAD_BYTES);
        file.take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        Ok(Self::parse(&head))
    }

    fn from_attributes(head: &[u8]) -> Option<Self> {
        let [0, 2, 4, 1..=32, 0, 0, 0, attributes @ ..] = head else {
            return None;
        };
        let (mut header, mut rest) = (Self::default(), attributes);
        while let [tag @ 1..=u8::MAX, length, after @ ..] = rest {
            let (value, next) = after.split_at_checked(usize::from(*length))?;
            match tag {
                1 => header.started = date(value),
                6 => {
                    header.block = value
                        .try_into()
                        .ok()
                        .map(|size| Bytes(u32::from_le_bytes(size).into()))
                }
                7 => header.database = Some(super::text(value).into_owned()),
                10 => header.compressed = true,
                11 => header.encrypted = true,
                _ => {}
            }
            rest = next;
        }
        header.started.is_some().then_some(header)
    }

    /// How much of the end `ends_properly` needs.
    pub fn tail_bytes(&self) -> u64 {
        self.block_bytes() + 2 * PADDING
    }

    fn block_bytes(&self) -> u64 {
        self.block
            .map_or(USUAL_BLOCK, |block| block.0)
            .clamp(PADDING, 64 * 1024 * KB)
    }
}

/// For a file that cannot be read: a finished backup ends on its padding, and a killed one on a whole block.
pub fn could_be_whole(Bytes(size): Bytes) -> bool {
    size.is_multiple_of(PADDING) && !size.is_multiple_of(USUAL_BLOCK)
}

/// The bytes of a backup: one file, or the parts of a split one in order.
pub struct Body<R> {
    /// Each file, with the range of it that is not a label.
    parts: Vec<(R, Range<u64>)>,
}

impl<R: Read + Seek> Body<R> {
    pub fn new(files: impl IntoIterator<Item = R>, header: &Header) -> io::Result<Self> {
        let start = if header.part.is_some() {
            PART_LABEL.0
        } else {
            0
        };
        let measure = |mut file: R| {
            file.seek(SeekFrom::End(0))
                .map(|end| (file, start..end.max(start)))
        };
        Ok(Self {
            parts: files.into_iter().map(measure).collect::<io::Result<_>>()?,
        })
    }

    pub fn of_one_file(file: R, length: u64) -> Self {
        Self {
            parts: vec![(file, 0..length)],
        }
    }

    pub fn size(&self) -> Bytes {
        Bytes(
            self.parts
                .iter()
                .map(|(_, range)| range.end - range.start)
                .sum(),
        )
    }

    /// The 1024 bytes, or fewer, that end `before_end` before the end.
    pub fn stretch(&mut self, before_end: u64) -> io::Result<Vec<u8>> {
        let (mut bytes, mut skip) = (Vec::new(), before_end);
        for (file, range) in self.parts.iter_mut().rev() {
            let end = range.end.saturating_sub(skip).max(range.start);
            let start = end
                .saturating_sub(2 * PADDING - bytes.len() as u64)
                .max(range.start);
            skip -= range.end - end;
            let mut piece = vec![0; (end - start) as usize];
            file.seek(SeekFrom::Start(start))?;
            file.read_exact(&mut piece)?;
            bytes.splice(..0, piece);
        }
        Ok(bytes)
    }

    /// Whether a backup of `size` was closed; `self` may be only its tail.
    ///
    /// There is no length or checksum: only an end mark, then padding that repeats the block before.
    pub fn ends_properly(&mut self, header: &Header, size: Bytes) -> io::Result<bool> {
        let block = header.block_bytes();
        if size.0 == 0 || !size.0.is_multiple_of(PADDING) {
            return Ok(false);
        }
        if header.encrypted {
            return Ok(!size.0.is_multiple_of(block));
        }
        let mark = if header.compressed {
            COMPRESSED_END_MARK
        } else {
            END_MARK
        };
        let last = self.stretch(0)?;
        let earlier = if size.0 > block {
            self.stretch(block)?
        } else {
            Vec::new()
        };
        let pads_by = |padding: usize| {
            let Some((body, pad)) = last.len().checked_sub(padding).map(|at| last.split_at(at))
            else {
                return false;
            };
            let is_stale = earlier.ends_with(pad) || pad.iter().all(|&byte| byte == 0);
            // The second block is padded with whatever its buffer held. A killed backup ends on a whole block.
            body.ends_with(mark) && (is_stale || (size.0 > block && size.0 < 2 * block))
        };
        Ok((0..PADDING as usize).any(pads_by))
    }
}

/// C's `ctime`, without the weekday.
fn date(bytes: &[u8]) -> Option<NaiveDateTime> {
    NaiveDateTime::parse_from_str(
        str::from_utf8(bytes).ok()?.get(4..)?.trim(),
        "%b %e %H:%M:%S %Y",
    )
    .ok()
}
