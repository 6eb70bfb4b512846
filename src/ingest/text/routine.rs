//! Shows that lines are routine: the many in the middle of a backup or a restore.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};

const TAG: &[u8] = b"gbak:";
const OF_A_BACKUP: [&[u8]; 2] = [b"writing ", b"records w"];
const OF_A_RESTORE: [&[u8]; 3] = [b"restoring ", b"records restored", b"activating "];

/// Bytes are tested this many at a time, with one bit for each.
const CHUNK: usize = 64;
/// A word that starts in a chunk may end after it.
const WINDOW: usize = CHUNK + 16;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Routine {
    Backup,
    Restore,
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
    let opens_with = |openings: &[&[u8]]| {
        openings
            .iter()
            .any(|opening| after[columns..].starts_with(opening))
    };
    if opens_with(&OF_A_BACKUP) {
        Some(Routine::Backup)
    } else {
        opens_with(&OF_A_RESTORE).then_some(Routine::Restore)
    }
}

/// The leading lines for which `routine_of` would say `routine`, found many times faster. It may stop early.
pub fn quick_stretch(routine: Routine, text: &[u8]) -> Stretch {
    // Each call is compiled for its own words.
    match routine {
        Routine::Backup => {
            dispatch!(Level::new(), simd => stretch_in_chunks(simd, text, OF_A_BACKUP))
        }
        Routine::Restore => {
            dispatch!(Level::new(), simd => stretch_in_chunks(simd, text, OF_A_RESTORE))
        }
    }
}

/// Adding a bit to a run of ones carries it to the first zero after the run. That moves each tag
/// past the columns to its opening, and on to the end of its line, in all lines of a chunk at once.
#[inline(always)]
fn stretch_in_chunks<S: Simd, const N: usize>(simd: S, text: &[u8], words: [&[u8]; N]) -> Stretch {
    let mut proven = Stretch::default();
    let (mut tags_before, mut is_in_columns, mut is_in_tagged_line) = (0, false, false);
    let mut start = 0;
    while let Some(window) = text[start..].first_chunk::<WINDOW>() {
        let line_ends = places_of(simd, window, b"\n");
        let tags = places_of(simd, window, TAG);
        let mut routine = 0;
        for word in words {
            routine |= places_of(simd, window, word);
        }
        let columns = places_in_columns(simd, window);

        let after_tags = (tags << TAG.len()) | (tags_before >> (CHUNK - TAG.len()));
        let openings = add(columns, after_tags, &mut is_in_columns) & !columns;
        let tagged_ends = add(!line_ends, tags, &mut is_in_tagged_line);
        let faults = (openings & !routine) | (line_ends & !tagged_ends);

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
