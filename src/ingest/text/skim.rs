//! Leaves out the middle of each stretch of routine lines, which is nearly all of a verbose log.

use super::routine::{Routine, Stretch, quick_stretch, routine_of};
use memchr::{memchr, memchr_iter, memrchr};

/// Whole lines, and where others were left out.
#[derive(Default)]
pub struct Kept {
    pub text: Vec<u8>,
    pub omissions: Vec<Omission>,
    lines: usize,
}

#[derive(Clone, Copy)]
pub struct Omission {
    /// How many kept lines come before it.
    pub after: usize,
    pub lines: usize,
}

impl Kept {
    pub fn keep(&mut self, lines: &[u8]) {
        self.lines += memchr_iter(b'\n', lines).count();
        self.text.extend_from_slice(lines);
    }

    /// The first and the last line of a stretch are kept, for their stamps and gbak's own clock.
    pub fn skim(&mut self, lines: &[u8]) {
        let (mut kept_from, mut at) = (0, 0);
        while at < lines.len() {
            let line = first_line(&lines[at..]);
            at += line.len();
            let Some(routine) = routine_of(line) else {
                continue;
            };
            let stretch = stretch_of(routine, &lines[at..]);
            if stretch.lines > 1 {
                self.keep(&lines[kept_from..at]);
                self.omissions.push(Omission {
                    after: self.lines,
                    lines: stretch.lines - 1,
                });
                kept_from = memrchr(b'\n', &lines[..at + stretch.bytes - 1])
                    .map_or(0, |newline| newline + 1);
            }
            at += stretch.bytes;
        }
        self.keep(&lines[kept_from..]);
    }

    /// With `-st D` alone, the time is the sum of a column and every line counts.
    pub fn needs_every_line(&self) -> bool {
        let is_first_column = |at: usize| self.text[..at].trim_ascii_end().ends_with(b"gbak:");
        memchr::memmem::find_iter(&self.text, "delta").any(is_first_column)
    }
}

fn first_line(text: &[u8]) -> &[u8] {
    memchr(b'\n', text).map_or(text, |newline| &text[..=newline])
}

fn stretch_of(routine: Routine, text: &[u8]) -> Stretch {
    let mut stretch = Stretch::default();
    loop {
        let line = first_line(&text[stretch.bytes..]);
        if routine_of(line) != Some(routine) {
            return stretch;
        }
        stretch.bytes += line.len();
        stretch.lines += 1;
        let more = quick_stretch(routine, &text[stretch.bytes..]);
        stretch.bytes += more.bytes;
        stretch.lines += more.lines;
    }
}
