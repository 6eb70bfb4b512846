//! Reads reports as JSON, one to a file or one to a line. A damaged record costs only itself.

mod block;
mod gather;

use crate::model::Measurements;
use anyhow::Result;
use block::{Blocks, parse};
use gather::Gathered;
use rayon::prelude::*;
use std::io::Read;

/// How every line of a recorded history starts.
pub const RECORD_OPENING: &str = "{\"format\":";
/// This many blocks are parsed side by side.
const WAVE: usize = 8;

/// How much of a long history to hold in memory.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Keep {
    #[default]
    Everything,
    /// Older backups lose their timelines and tables, on which no verdict depends.
    WhatVerdictsNeed,
}

/// Whether a line of a text opens a record. A crash leaves zeros, and trimming a file cuts its first line.
pub fn has_a_record(head: &[u8]) -> bool {
    let opens_record = |at: usize| {
        let opens_line = matches!(head[..at].last(), None | Some(b'\n' | 0));
        opens_line
            && head
                .get(at + RECORD_OPENING.len())
                .is_some_and(u8::is_ascii_digit)
    };
    memchr::memmem::find_iter(head, RECORD_OPENING).any(opens_record)
}

pub fn is_saved_report(head: &[u8]) -> bool {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    let is_a_log = head.starts_with(b"gbak:") || has("\ngbak:");
    (head.trim_ascii_start().starts_with(b"{") && has("\"backups\""))
        || (has_a_record(head) && !is_a_log)
}

/// Reads every report in a stream as one.
pub fn read(stream: impl Read, name: &str, keep: Keep) -> Result<Measurements> {
    let mut blocks = Blocks::new(stream);
    let mut gathered = Gathered::default();
    loop {
        let wave = blocks.next_few(WAVE)?;
        let parsed = match &wave[..] {
            [] => return gathered.finish(name),
            // Starting threads would take longer than a short report does.
            [only] => vec![parse(only)?],
            _ => wave
                .par_iter()
                .map(|block| parse(block))
                .collect::<Result<_>>()?,
        };
        if keep == Keep::WhatVerdictsNeed {
            gathered.thin_out();
        }
        for block in parsed {
            gathered.add(block);
        }
    }
}
