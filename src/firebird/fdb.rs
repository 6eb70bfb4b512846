//! The header page of a database file.

use crate::model::{Bytes, DatabaseFacts};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The smallest page, which also holds the name of the next file.
const HEAD_BYTES: u64 = 1024;
/// A damaged header could name its own file as the next.
const MOST_FILES: usize = 64;
const FORCED_WRITES: u16 = 2;

/// Reads the header without a lock, and closes the file at once: on Windows an open handle can
/// block a first attachment. `None` means that the file is not a database.
pub fn read(path: &Path) -> io::Result<Option<DatabaseFacts>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Ok(None);
    }
    let head = head_of(path)?;
    let Some(facts) = parse(&head) else {
        return Ok(None);
    };
    let next_of = |file: &String| next_file(&head_of(Path::new(file)).ok()?);
    let more_files: Vec<String> = std::iter::successors(next_file(&head), next_of)
        .take(MOST_FILES)
        .collect();
    let sizes = more_files
        .iter()
        .flat_map(std::fs::metadata)
        .chain([metadata]);
    Ok(Some(DatabaseFacts {
        path: Some(path.display().to_string()),
        bytes: Some(sizes.map(|file| Bytes(file.len())).sum()),
        more_files,
        ..facts
    }))
}

fn head_of(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    }
    Ok(head)
}

fn short_at(head: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_ne_bytes(head.get(at..at + 2)?.try_into().ok()?))
}

fn major_structure(head: &[u8]) -> Option<u16> {
    Some(short_at(head, 18)? & 0x7FFF)
}

/// The fixed fields are followed by entries of a tag, a length and a value, up to the tag 0.
fn next_file(head: &[u8]) -> Option<String> {
    let (start, wanted) = match major_structure(head)? {
        11 => (96, 3),
        12 => (132, 2),
        13 => (128, 2),
        _ => return None,
    };
    let mut rest = head.get(start..)?;
    while let [tag @ 1..=u8::MAX, length, after @ ..] = rest {
        let (value, later) = after.split_at_checked(usize::from(*length))?;
        if *tag == wanted {
            return Some(super::text(value).into_owned());
        }
        rest = later;
    }
    None
}

/// The header's facts, or just the size of a file that we may not read.
pub fn facts(path: &Path) -> Option<DatabaseFacts> {
    read(path).unwrap_or_else(|_| {
        let bytes = Some(Bytes(path.metadata().ok()?.len()));
        Some(DatabaseFacts {
            path: Some(path.display().to_string()),
            bytes,
            ..DatabaseFacts::default()
        })
    })
}

pub fn parse(head: &[u8]) -> Option<DatabaseFacts> {
    let short = |at: usize| short_at(head, at);
    let (page, major) = (short(16)?, major_structure(head)?);
    if head[0] != 1 || !page.is_power_of_two() || page < 1024 || !(8..=20).contains(&major) {
        return None;
    }
    let (minor_at, flags_at, buffers_at) = match major {
        ..=11 => (62, 42, 68),
        12 | 13 => (64, 42, 68),
        _ => (20, 22, 32),
    };
    let buffers = u32::from_ne_bytes(head.get(buffers_at..buffers_at + 4)?.try_into().ok()?);
    Some(DatabaseFacts {
        page_bytes: Some(Bytes(page.into())),
        page_buffers: (buffers > 0).then_some(buffers),
        forced_writes: Some(short(flags_at)? & FORCED_WRITES != 0),
        on_disk_structure: Some(format!("{major}.{}", short(minor_at)?)),
        ..DatabaseFacts::default()
    })
}

/// Whether a file is named as the one that takes a database's changes while nbackup has it locked.
pub fn is_delta(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("delta"))
}
