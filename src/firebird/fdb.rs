//! The header page of a database file.

use crate::model::{Bytes, DatabaseFacts};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const HEAD_BYTES: u64 = 128;
const FORCED_WRITES: u16 = 2;

/// Reads the header without a lock, and closes the file at once: on Windows an open handle can
/// block a first attachment. `None` means that the file is not a database.
pub fn read(path: &Path) -> io::Result<Option<DatabaseFacts>> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Ok(None);
    }
    let mut head = Vec::new();
    File::open(path)?.take(HEAD_BYTES).read_to_end(&mut head)?;
    let (path, bytes) = (
        Some(path.display().to_string()),
        Some(Bytes(metadata.len())),
    );
    Ok(parse(&head).map(|facts| DatabaseFacts {
        path,
        bytes,
        ..facts
    }))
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
    let short = |at: usize| Some(u16::from_ne_bytes(head.get(at..at + 2)?.try_into().ok()?));
    let (page, major) = (short(16)?, short(18)? & 0x7FFF);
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
