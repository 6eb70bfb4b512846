//! Reports as JSON, one to a file or one to a line.

use crate::model::{Code, Format, Note, Report};
use anyhow::{Result, bail, ensure};
use serde::Deserialize;

/// How every line of a recorded history starts.
pub const RECORD_OPENING: &str = "{\"format\":";

pub fn is_saved_report(head: &str) -> bool {
    let head = head.trim_start();
    head.starts_with('{') && (head.contains(RECORD_OPENING) || head.contains("\"backups\""))
}

/// Reads every report in a text as one. A record that a crash cut short costs only itself.
pub fn read(text: &str, source: &str) -> Result<Report> {
    #[derive(Deserialize)]
    struct Version {
        format: Format,
    }
    let check = |format: Format| {
        let known = Format::default();
        ensure!(
            format <= known,
            "it is in format {}, and this gbakmeter reads up to {}; upgrade gbakmeter",
            format.0,
            known.0
        );
        Ok(())
    };
    let (mut whole, mut rest, mut line) = (None::<Report>, text.trim_start(), 1);
    let mut damaged = Vec::new();
    while !rest.is_empty() {
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Report>();
        let used = match stream.next() {
            Some(Ok(report)) => {
                check(report.format)?;
                match &mut whole {
                    Some(whole) => whole.absorb(report),
                    None => whole = Some(report),
                }
                stream.byte_offset()
            }
            _ => {
                if let Some(Ok(version)) =
                    serde_json::Deserializer::from_str(rest).into_iter::<Version>().next()
                {
                    check(version.format)?;
                }
                damaged.push(
                    Note::new(Code::Skipped, "A damaged record was skipped.")
                        .with_detail(format!("{source}:{line}")),
                );
                rest.find("\n{").unwrap_or(rest.len())
            }
        };
        let next = rest[used..].trim_start();
        line += memchr::memchr_iter(b'\n', &rest.as_bytes()[..rest.len() - next.len()]).count();
        rest = next;
    }
    let Some(mut whole) = whole else { bail!("it is not a whole gbakmeter report; save it again") };
    whole.notes.extend(damaged);
    Ok(whole)
}
