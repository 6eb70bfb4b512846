//! dd's closing lines, in any language.

use super::{Pasted, number, pattern};
use crate::model::{Bytes, Engine, Measurements, Pattern, Probe, Seconds};
use regex::Regex;
use std::sync::LazyLock;

static RECORDS: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([0-9]+)\+([0-9]+) "));
static RESULT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^([0-9]+) [^0-9].* ([0-9]+(?:[.,][0-9]+)?) (?:s|c|с|sec[a-z]*),? .*/")
});

pub fn read(pasted: &Pasted<'_>, measured: &mut Measurements) {
    let (mut command, mut failed) = (None, false);
    for (line, &text) in pasted.lines.iter().enumerate() {
        failed |= text.starts_with("dd: ");
        if text.contains("dd ") && (text.contains(" if=") || text.contains(" of=")) {
            command = Some(text);
        }
        // `status=progress` prints look-alikes, but not after the count of records.
        let Some(records) = line
            .checked_sub(1)
            .filter(|&before| pasted.lines[before].contains('+'))
            .and_then(|before| RECORDS.captures(pasted.lines[before]))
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
        let (pattern, direct) = match (has(&["if=/dev/zero"]), has(&["of=/dev/null"])) {
            (true, false) => (
                Pattern::SequentialWrite,
                Some(has(&["direct", "datasync", "fsync", "dsync", "oflag=sync"])),
            ),
            (false, true) => (Pattern::SequentialRead, Some(has(&["iflag=direct"]))),
            _ => (Pattern::Unknown, None),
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
                ..pasted.probe(line, Bytes(bytes), Seconds(seconds))?
            })
        }));
    }
}
