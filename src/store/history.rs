//! `--record`: a file that gains one report a line.

use super::saved::RECORD_OPENING;
use crate::model::Report;
use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Fails if a file exists and is something other than a history.
pub fn check(path: &Path) -> Result<()> {
    let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return Ok(()) };
    let mut head = Vec::new();
    file.take(RECORD_OPENING.len() as u64).read_to_end(&mut head)?;
    // The first record may have been cut short, and a second appended after it.
    let first = head.windows(2).position(|pair| pair == b"\n{").map_or(&head[..], |end| &head[..end]);
    let is_history = RECORD_OPENING.as_bytes().starts_with(first);
    ensure!(is_history, "it is not a gbakmeter history; choose another file");
    Ok(())
}

pub fn append(path: &Path, report: &Report) -> Result<()> {
    let mut line = serde_json::to_vec(report)?;
    line.push(b'\n');
    let mut file = File::options().read(true).append(true).create(true).open(path)?;
    // Where locks are not supported, a single appending write is still whole on a local disk.
    file.lock().ok();
    let length = file.metadata()?.len();
    if length > 0 {
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        if last != *b"\n" {
            line.insert(0, b'\n');
        }
    }
    file.write_all(&line).and_then(|()| file.sync_data()).inspect_err(|_| {
        file.set_len(length).ok();
    })?;
    Ok(())
}
