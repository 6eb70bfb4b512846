//! dd's closing lines, in any language.

use super::{Pasted, number, pattern};
use crate::model::{Bytes, Engine, Measurements, Pattern, Probe, Seconds};
use regex::Regex;
use std::sync::LazyLock;

static RECORDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^0-9]*([0-9]+)\+([0-9]+) "));
/// The count of bytes comes first in most languages, and second in older Russian.
static RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[^0-9]*([0-9]+) ?[^0-9].*?[ ,，]([0-9]+(?:[.,][0-9]+)?) ?(?:s|c|с|秒|sec[a-z]*|seg[a-z]*|[sS]ek[a-z]*)[,， ].*/",
    )
});
const ENDLESS_SOURCES: [&str; 3] = ["if=/dev/zero", "if=/dev/urandom", "if=/dev/random"];

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let (mut command, mut failed) = (None, false);
    for (line, &text) in pasted.lines.iter().enumerate() {
        failed |= text.starts_with("dd: ");
        if text.contains("dd ") && (text.contains(" if=") || text.contains(" of=")) {
            command = Some(text);
        }
        // `status=progress` prints look-alikes, but not after the count of records.
        let before = line
            .checked_sub(1)
            .map_or("", |before| pasted.lines[before]);
        let Some(records) = before
            .contains('+')
            .then(|| RECORDS.captures(before))
            .flatten()
        else {
            continue;
        };
        let Some(found) = RESULT.captures(text) else {
            continue;
        };
        if std::mem::take(&mut failed) {
            measured.incidents.push(pasted.failure(line));
            continue;
        }
        let has = |options: &[&str]| {
            command.is_some_and(|command| options.iter().any(|&option| command.contains(option)))
        };
        let (pattern, direct) = match (has(&ENDLESS_SOURCES), has(&["of=/dev/null"])) {
            // No disk takes part.
            (true, true) => continue,
            // A generator of random bytes may be slower than the disk.
            (true, false) if has(&["random"]) => (Pattern::Unknown, None),
            (true, false) => (
                Pattern::SequentialWrite,
                Some(has(&["direct", "datasync", "fsync", "dsync", "oflag=sync"])),
            ),
            (false, true) => (Pattern::SequentialRead, Some(has(&["iflag=direct"]))),
            (false, false) => (Pattern::Unknown, None),
        };
        let figures = found[1].parse().ok().zip(number(&found[2]));
        measured.probes.extend(figures.and_then(|(bytes, seconds)| {
            let block_bytes = records[1]
                .parse()
                .ok()
                .filter(|_| &records[2] == "0")
                .and_then(|count| u64::checked_div(bytes, count))
                .map(Bytes);
            Some(Probe {
                engine: Engine::Dd,
                pattern,
                direct,
                block_bytes,
                depth: Some(1),
                iops: block_bytes.map(|block| bytes as f64 / block.0 as f64 / seconds),
                ..pasted.probe(line, Bytes(bytes), Seconds(seconds))?
            })
        }));
    }
}
