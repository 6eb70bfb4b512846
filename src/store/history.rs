//! `--record`: a file that gains one report a line.

use super::saved::{self, RECORD_OPENING};
use super::wire::Outgoing;
use crate::verdict::Judged;
use crate::words::Words;
use anyhow::{Result, ensure};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::Path;

/// Enough to get past a damaged beginning.
const LOOK: u64 = 1 << 20;

/// Fails if a file exists and is something other than a history.
pub fn check(path: &Path) -> Result<()> {
    if !path.is_file() {
        return Ok(());
    }
    let mut head = Vec::new();
    File::open(path)?.take(LOOK).read_to_end(&mut head)?;
    // A crash during the very first write leaves a few letters of it, or zeros.
    let letters: Vec<u8> = head.iter().copied().filter(|&byte| byte != 0).collect();
    let is_stub =
        head.len() < LOOK as usize && RECORD_OPENING.as_bytes().starts_with(letters.trim_ascii());
    let is_history = is_stub || (saved::has_a_record(&head) && saved::is_saved_report(&head));
    ensure!(
        is_history,
        "it is not a gbakmeter history; choose another file"
    );
    Ok(())
}

pub fn append(path: &Path, judged: &Judged<'_>) -> Result<()> {
    let mut line = serde_json::to_vec(&Outgoing::of(judged, Words::english()))?;
    line.push(b'\n');
    let mut file = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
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
    file.write_all(&line)
        .and_then(|()| file.sync_data())
        .inspect_err(|_| {
            file.set_len(length).ok();
        })?;
    Ok(())
}
