//! Reports as JSON, one to a file or one to a line.

use crate::model::{Code, Format, Note, Report};
use anyhow::{Result, bail, ensure};
use serde::Deserialize;

/// How every line of a recorded history starts.
pub const RECORD_OPENING: &str = "{\"format\":";
/// Past this many, damaged records are only counted.
const MOST_NAMED: usize = 20;

/// Whether a line of a text opens a record. A crash leaves zeros, and trimming a file cuts its first line.
pub fn has_a_record(head: &[u8]) -> bool {
    let opens_record = |line: &[u8]| {
        let version = line.strip_prefix(RECORD_OPENING.as_bytes()).and_then(<[u8]>::first);
        version.is_some_and(u8::is_ascii_digit)
    };
    head.split(|&byte| byte == b'\n' || byte == 0).any(opens_record)
}

pub fn is_saved_report(head: &[u8]) -> bool {
    let has = |text: &str| memchr::memmem::find(head, text.as_bytes()).is_some();
    let is_a_log = head.starts_with(b"gbak:") || has("\ngbak:");
    (head.trim_ascii_start().starts_with(b"{") && has("\"backups\"")) || (has_a_record(head) && !is_a_log)
}

fn require_known(format: Format) -> Result<()> {
    let known = Format::default();
    ensure!(
        format <= known,
        "it is in format {}, and this gbakmeter reads up to {}; upgrade gbakmeter",
        format.0,
        known.0
    );
    Ok(())
}

/// The report that a text starts with, and its length. None if it is damaged.
fn first_report(text: &str) -> Result<Option<(Report, usize)>> {
    #[derive(Deserialize)]
    struct Version {
        format: Format,
    }
    // The end of a cut line can be an object too, but only a report has these.
    let opening = text.get(..text.ceil_char_boundary(RECORD_OPENING.len())).unwrap_or_default();
    let mut reports = serde_json::Deserializer::from_str(text).into_iter::<Report>();
    if let Some(Ok(report)) = reports.next().filter(|_| opening.starts_with('{')) {
        let length = reports.byte_offset();
        require_known(report.format)?;
        let is_report = opening == RECORD_OPENING || text[..length].contains("\"backups\"");
        return Ok(is_report.then_some((report, length)));
    }
    if let Some(Ok(version)) = serde_json::Deserializer::from_str(text).into_iter::<Version>().next() {
        require_known(version.format)?;
    }
    Ok(None)
}

/// Where the next report may start after a damaged one.
fn length_of_damage(text: &str) -> usize {
    let mut braces = text.match_indices('{').map(|(at, _)| at).filter(|&at| at > 0);
    braces
        .find(|&at| text[..at].ends_with('\n') || text[at..].starts_with(RECORD_OPENING))
        .unwrap_or(text.len())
}

/// Reads every report in a text as one. A damaged record costs only itself.
pub fn read(text: &str, source: &str) -> Result<Report> {
    let (mut rest, mut line) = (text.trim_start(), 1);
    let mut whole = None::<Report>;
    let mut damaged_lines = Vec::new();
    let mut ends_in_damage = false;
    while !rest.is_empty() {
        let report = first_report(rest)?;
        ends_in_damage = report.is_none();
        let length = match (report, &mut whole) {
            (Some((report, length)), Some(whole)) => {
                // A history has no one date.
                whole.created = None;
                whole.host = whole.host.take().filter(|host| Some(host) == report.host.as_ref());
                whole.absorb(report);
                length
            }
            (Some((report, length)), None) => {
                whole = Some(report);
                length
            }
            (None, _) => {
                damaged_lines.push(line);
                length_of_damage(rest)
            }
        };
        let next = rest[length..].trim_start();
        line += memchr::memchr_iter(b'\n', &rest.as_bytes()[..rest.len() - next.len()]).count();
        rest = next;
    }
    let Some(mut whole) = whole else { bail!("it is not a whole gbakmeter report; save it again") };
    if let Some(line) = damaged_lines.pop_if(|_| ends_in_damage) {
        let note = Note::new(
            Code::DamagedLatest,
            "The last record is damaged, so the latest backup may be missing.",
        );
        whole.notes.push(note.with_detail(format!("{source}:{line}")));
    }
    for line in damaged_lines.iter().take(MOST_NAMED) {
        whole.notes.push(
            Note::new(Code::Skipped, "A damaged record was skipped.").with_detail(format!("{source}:{line}")),
        );
    }
    if let Some(more) = damaged_lines.len().checked_sub(MOST_NAMED).filter(|&more| more > 0) {
        whole.notes.push(Note::new(Code::Skipped, format!("{more} more damaged records were skipped.")));
    }
    Ok(whole)
}
