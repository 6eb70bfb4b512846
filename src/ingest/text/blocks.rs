//! A text in blocks of whole lines, and a large file in portions that can be read side by side.

use crate::words::Trouble;
use anyhow::{Result, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::memrchr;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

const LONGEST_LINE: usize = 1 << 20;
/// Small enough to stay in the processor's cache between the read and the search.
const READ_BYTES: usize = 128 << 10;
/// Each worker's share of a large file at one time, which bounds the memory.
const PORTION_BYTES: u64 = 4 << 20;

/// Hands over a stream in blocks of whole lines.
pub fn for_each_block(
    mut stream: impl Read,
    mut take: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let (mut buffer, mut filled) = (vec![0; READ_BYTES], 0);
    loop {
        let read = stream.read(&mut buffer[filled..])?;
        filled += read;
        if read == 0 && filled == 0 {
            return Ok(());
        } else if read == 0 {
            buffer[filled] = b'\n';
            return take(&buffer[..filled + usize::from(buffer[filled - 1] != b'\n')]);
        } else if filled < buffer.len() {
            continue;
        }
        let Some(newline) = memrchr(b'\n', &buffer) else {
            ensure!(filled < LONGEST_LINE, Trouble::LongLine);
            buffer.resize(2 * filled, 0);
            continue;
        };
        take(&buffer[..=newline])?;
        buffer.copy_within(newline + 1.., 0);
        filled -= newline + 1;
    }
}

#[derive(Clone, Copy)]
pub struct LargeFile<'a> {
    pub path: &'a Path,
    pub length: u64,
    /// Little-endian, as PowerShell writes it.
    pub is_utf16: bool,
}

impl LargeFile<'_> {
    pub fn portions(self) -> u64 {
        self.length.div_ceil(PORTION_BYTES)
    }

    /// The lines that start within one portion.
    pub fn portion(self, number: u64) -> io::Result<impl Read> {
        let mut file = File::open(self.path)?;
        let end = self.line_start_from(&file, (number + 1) * PORTION_BYTES)?;
        let start = self.line_start_from(&file, number * PORTION_BYTES)?;
        file.seek(SeekFrom::Start(start))?;
        Ok(decoded(file.take(end.saturating_sub(start)), self.is_utf16))
    }

    fn line_start_from(self, mut file: &File, offset: u64) -> io::Result<u64> {
        let newline: &[u8] = if self.is_utf16 { b"\n\0" } else { b"\n" };
        let width = newline.len() as u64;
        let Some(mut at) = offset.checked_sub(width) else {
            return Ok(0);
        };
        file.seek(SeekFrom::Start(at))?;
        let mut rest = BufReader::with_capacity(1024, file.take(width * LONGEST_LINE as u64));
        let letter = &mut [0; 2][..newline.len()];
        while letter != newline {
            match rest.read_exact(letter) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Ok(at + width - 1);
                }
                result => result?,
            }
            at += width;
        }
        Ok(at)
    }
}

/// UTF-16 as UTF-8, and all else as it is. A byte-order mark tells which, unless `is_utf16`.
pub fn decoded(stream: impl Read, is_utf16: bool) -> impl Read {
    DecodeReaderBytesBuilder::new()
        .encoding(is_utf16.then_some(encoding_rs::UTF_16LE))
        .utf8_passthru(true)
        .strip_bom(true)
        .build(stream)
}
