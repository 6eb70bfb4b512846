//! Shows that lines are routine: the many in the middle of a backup or a restore.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

const TAG: &[u8] = b"gbak:";

/// Bytes are tested this many at a time, with one bit for each.
const CHUNK: usize = 64;
/// A word that starts in a chunk may end after it.
const WINDOW: usize = CHUNK + 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Routine {
    Backup,
    Restore,
}

impl Routine {
    #[inline(always)]
    fn opens(self, message: &[u8]) -> bool {
        match self {
            Self::Backup => message.starts_with(b"writing ") || message.starts_with(b"records w"),
            Self::Restore => {
                message.starts_with(b"restoring ")
                    || message.starts_with(b"records restored")
                    || message.starts_with(b"activating ")
            }
        }
    }
}

/// Whole lines at the start of a text.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Stretch {
    pub bytes: usize,
    pub lines: usize,
}

/// A routine line has gbak's tag, then any columns of figures, then one of a few openings.
pub fn routine_of(line: &[u8]) -> Option<Routine> {
    let colon = memchr::memrchr_iter(b':', line).find(|&colon| line[..=colon].ends_with(TAG))?;
    let after = &line[colon + 1..];
    let columns = after
        .iter()
        .take_while(|byte| matches!(byte, b' ' | b'.' | b'0'..=b'9'))
        .count();
    let kinds = [Routine::Backup, Routine::Restore];
    kinds.into_iter().find(|kind| kind.opens(&after[columns..]))
}

/// The leading lines for which `routine_of` would say `routine`, found many times faster. It may stop early.
pub fn quick_stretch(routine: Routine, text: &[u8]) -> Stretch {
    dispatch!(Level::new(), simd => stretch_in_chunks(simd, routine, text))
}

/// Adding a bit to a run of ones carries it to the first zero after the run. That moves each tag
/// past the columns to its opening, and on to the end of its line, in all lines of a chunk at once.
#[inline(always)]
fn stretch_in_chunks<S: Simd>(simd: S, routine: Routine, text: &[u8]) -> Stretch {
    let mut proven = Stretch::default();
    let (mut tags_before, mut is_in_columns, mut is_in_tagged_line) = (0, false, false);
    let mut start = 0;
    while let Some(window) = text[start..].first_chunk::<WINDOW>() {
        let line_ends = places_of(simd, window, b"\n");
        let tags = places_of(simd, window, TAG);
        let columns = places_in_columns(simd, window);

        let after_tags = (tags << TAG.len()) | (tags_before >> (CHUNK - TAG.len()));
        let openings = add(columns, after_tags, &mut is_in_columns) & !columns;
        let tagged_ends = add(!line_ends, tags, &mut is_in_tagged_line);
        let faults = from_the_first_other(routine, window, openings) | (line_ends & !tagged_ends);

        let before_any_fault = faults.wrapping_sub(1) & !faults;
        let good_ends = line_ends & before_any_fault;
        if good_ends != 0 {
            proven.bytes = start + CHUNK - good_ends.leading_zeros() as usize;
            proven.lines += good_ends.count_ones() as usize;
        }
        if faults != 0 {
            break;
        }
        tags_before = tags;
        start += CHUNK;
    }
    proven
}

/// The openings from the first that is not routine. A chunk has so few that one at a time is quickest.
#[inline(always)]
fn from_the_first_other(routine: Routine, window: &[u8; WINDOW], mut openings: u64) -> u64 {
    while let Some(first) = openings.lowest_one()
        && routine.opens(&window[first as usize..])
    {
        openings ^= 1 << first;
    }
    openings
}

#[inline(always)]
fn add(first: u64, second: u64, carry: &mut bool) -> u64 {
    let (sum, carries) = first.carrying_add(second, *carry);
    *carry = carries;
    sum
}

/// One bit for each place in the chunk at which `word` starts.
#[inline(always)]
fn places_of<S: Simd>(simd: S, window: &[u8; WINDOW], word: &[u8]) -> u64 {
    // Gathering the differences and comparing once is twice as fast as comparing each letter.
    let mut differences = u8x64::splat(simd, 0);
    for (offset, &letter) in word.iter().enumerate() {
        differences |= u8x64::from_slice(simd, &window[offset..offset + CHUNK]) ^ letter;
    }
    differences.simd_eq(0).to_bitmask()
}

#[inline(always)]
fn places_in_columns<S: Simd>(simd: S, window: &[u8; WINDOW]) -> u64 {
    let bytes = u8x64::from_slice(simd, &window[..CHUNK]);
    (bytes.simd_eq(b' ') | bytes.simd_eq(b'.') | (bytes - b'0').simd_le(9)).to_bitmask()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PARTS: [&str; 12] = [
        "gbak:",
        "gbak:",
        "writing ",
        "records written",
        "restoring ",
        "ERROR:",
        "\n",
        "\n",
        "   ",
        "12.500 ",
        "waiting ",
        "x",
    ];

    #[test]
    fn the_quick_test_passes_no_line_that_the_plain_one_would_not() {
        let mut chance = fastrand::Rng::with_seed(13);
        let mut skipped = 0;
        for _ in 0..5000 {
            let kinds = [
                (Routine::Backup, "writing table T"),
                (Routine::Restore, "records restored"),
            ];
            let (routine, message) = kinds[chance.usize(..2)];
            let mut text = String::new();
            for _ in 0..chance.usize(..30) {
                let (prefix, columns) = (
                    "p".repeat(chance.usize(..80)),
                    " 1".repeat(chance.usize(..40)),
                );
                text += &format!("{prefix}gbak:{columns}{message}\n");
            }
            for _ in 0..60 {
                text += PARTS[chance.usize(..PARTS.len())];
            }
            let stretch = quick_stretch(routine, text.as_bytes());
            let lines: Vec<&str> = text[..stretch.bytes].split_inclusive('\n').collect();
            assert_eq!(lines.len(), stretch.lines, "{text}");
            for line in lines {
                assert!(line.ends_with('\n'), "{text}");
                assert_eq!(routine_of(line.as_bytes()), Some(routine), "{text}");
            }
            skipped += stretch.lines;
        }
        assert!(skipped > 5000 * 14, "{skipped}");
    }
}
