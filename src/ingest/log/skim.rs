//! Picks the few lines that matter out of a log without looking at the rest.
//!
//! Nearly all of a verbose log is "writing …". Every start and end of a run has the word "file"
//! in it, so one search finds those, and lines are read outwards from each until routine ones begin.

use crate::firebird::output::is_routine;
use anyhow::{Result, ensure};
use memchr::{memchr, memchr_iter, memmem, memrchr};
use std::io::Read;
use std::sync::LazyLock;

pub const LONGEST_LINE: usize = 1 << 20;
/// Small enough to stay in the processor's cache between the read and the search.
const READ_BYTES: usize = 128 << 10;

static ANCHOR: LazyLock<memmem::Finder<'static>> = LazyLock::new(|| memmem::Finder::new(" file"));

/// Whole lines, and how many were skipped before each stretch of them.
#[derive(Default)]
pub struct Kept {
    pub text: Vec<u8>,
    /// Pairs of lines skipped and lines then kept.
    pub stretches: Vec<(usize, usize)>,
}

fn count_lines(bytes: &[u8]) -> usize {
    memchr_iter(b'\n', bytes).count()
}

impl Kept {
    pub fn keep_all(&mut self, lines: &[u8]) {
        self.keep(&[], lines);
    }

    fn keep(&mut self, skipped: &[u8], kept: &[u8]) {
        self.stretches
            .push((count_lines(skipped), count_lines(kept)));
        self.text.extend_from_slice(kept);
    }

    /// Keeps every unusual line that touches an anchor or an edge, and one routine line on each side.
    pub fn skim(&mut self, lines: &[u8]) {
        let start_of = |at: usize| memrchr(b'\n', &lines[..at]).map_or(0, |newline| newline + 1);
        let end_of =
            |at: usize| memchr(b'\n', &lines[at..]).map_or(lines.len(), |newline| at + newline + 1);
        let mut done = 0;
        while done < lines.len() {
            let anchor = if done == 0 {
                0
            } else {
                ANCHOR
                    .find(&lines[done..])
                    .map_or(lines.len() - 1, |at| done + at)
            };
            let (mut start, mut end) = (start_of(anchor), end_of(anchor));
            let mut last_start = start;
            while start > done && !is_routine(&lines[start..end_of(start)]) {
                start = start_of(start - 1);
            }
            while end < lines.len() && !is_routine(&lines[last_start..end]) {
                (last_start, end) = (end, end_of(end));
            }
            self.keep(&lines[done..start], &lines[start..end]);
            done = end;
        }
    }
}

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
            ensure!(
                filled < LONGEST_LINE,
                "it has a line of over 1 MB, so it is not a log"
            );
            buffer.resize(2 * filled, 0);
            continue;
        };
        take(&buffer[..=newline])?;
        buffer.copy_within(newline + 1.., 0);
        filled -= newline + 1;
    }
}
