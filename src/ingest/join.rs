//! Makes one backup of the same backup seen in several places.

use crate::model::{Backup, Basis, Code, Moment, Note, Seconds, Status, file_name};
use std::collections::HashMap;

/// A script's stamp and gbak's header can be this far apart and still mean the same start.
const SAME_START: Seconds = Seconds(120.0);
/// Each backup is held against this many earlier ones, which bounds the work when all look alike.
const MOST_CANDIDATES: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Size(u64),
    Source(String),
    /// A file's name, and the date unless the name is enough.
    Name(String, Option<chrono::NaiveDate>),
    Start(chrono::NaiveDateTime),
}

fn name_of(backup: &Backup) -> Option<String> {
    let name = file_name(backup.file.as_deref().filter(|_| !backup.mode.piped)?).to_lowercase();
    Some(name.strip_suffix(".gz").map(str::to_owned).unwrap_or(name))
}

/// The input and the line in it.
fn place_of(backup: &Backup) -> (&str, Option<usize>) {
    let split =
        backup.source.rsplit_once(':').and_then(|(input, line)| Some((input, Some(line.parse().ok()?))));
    split.unwrap_or((&backup.source, None))
}

fn is_backup_file(backup: &Backup) -> bool {
    backup.file.as_ref() == Some(&backup.source) && backup.session.is_none()
}

pub fn join(backups: &mut Vec<Backup>) {
    // A name that is used night after night links nothing by itself.
    let mut uses: HashMap<String, [usize; 3]> = HashMap::new();
    for (name, backup) in backups.iter().filter_map(|backup| Some((name_of(backup)?, backup))) {
        uses.entry(name).or_default()
            [if is_backup_file(backup) { 2 } else { usize::from(backup.bytes.is_some()) }] += 1;
    }
    // Those kept so far fill the front of the list.
    let mut count = 0;
    let mut seen: HashMap<Key, Vec<usize>> = HashMap::new();
    for position in 0..backups.len() {
        let (backup, joined) = (std::mem::take(&mut backups[position]), &backups[..count]);
        let name = name_of(&backup);
        let name_is_unique = name.as_ref().is_some_and(|name| uses[name].iter().all(|&count| count <= 1));
        let date = backup.started.map(Moment::date).filter(|_| !name_is_unique);
        let is_bare = backup.bytes.is_none() && backup.started.is_none_or(|started| !started.has_time());
        let keys = [
            is_bare.then(|| Key::Source(backup.source.clone())),
            backup.bytes.map(|bytes| Key::Size(bytes.0)),
            name.filter(|_| name_is_unique || date.is_some()).map(|name| Key::Name(name, date)),
            backup.started.filter(|started| started.has_time()).map(|started| Key::Start(started.clock())),
        ];
        let is_same = |row: &usize| is_same(&joined[*row], &backup, name_is_unique);
        let alike = keys.iter().flatten().filter_map(|key| seen.get(key));
        let candidate = alike.flat_map(|rows| rows.iter().copied().rev().take(MOST_CANDIDATES)).find(is_same);
        // Without a size, a log's account can only belong with the one just before it.
        let previous = || joined.len().checked_sub(1).filter(|&row| is_printed_after(&joined[row], &backup));
        let row = candidate.or_else(previous).unwrap_or(joined.len());
        if row < count {
            merge(&mut backups[row], backup);
        } else {
            (backups[row], count) = (backup, count + 1);
        }
        keys.into_iter().flatten().for_each(|key| seen.entry(key).or_default().push(row));
    }
    backups.truncate(count);
}

/// A script times a backup and then prints gbak's own log of it.
fn is_printed_after(account: &Backup, output: &Backup) -> bool {
    let ((first_input, first_line), (second_input, second_line)) = (place_of(account), place_of(output));
    account.status == Status::Unconfirmed
        && account.bytes.is_none()
        && output.status != Status::Unconfirmed
        && (first_input == second_input && first_line < second_line)
        && output.started.is_none_or(|started| !started.has_time())
        && name_of(account).is_some_and(|name| Some(name) == name_of(output))
}

/// The very same record, as when a saved report lies beside its inputs. CSV rounds the time.
fn is_repeat(first: &Backup, second: &Backup) -> bool {
    let millis = |backup: &Backup| backup.seconds.map(|time| (time.0 * 1000.0).round());
    (first.bytes, first.started, first.status, &first.source)
        == (second.bytes, second.started, second.status, &second.source)
        && millis(first) == millis(second)
        && (first.session.is_none() || second.session.is_none() || first == second)
}

/// Each sign is `Some(true)` if it agrees, `Some(false)` if it conflicts and `None` if a side lacks it.
fn is_same(first: &Backup, second: &Backup, name_is_unique: bool) -> bool {
    let is_rounded = first.has_note(Code::Rounded) || second.has_note(Code::Rounded);
    let size =
        first.bytes.zip(second.bytes).map(|(a, b)| a == b || (is_rounded && a.0.abs_diff(b.0) < a.0 / 10));
    let both_measured = first.session.is_some() && second.session.is_some();
    if size == Some(false)
        || both_measured
        || first.tool != second.tool
        || place_of(first).0 == place_of(second).0
    {
        return is_repeat(first, second);
    }
    let clocks = first.started.zip(second.started).filter(|(a, b)| a.has_time() && b.has_time());
    let gap = clocks.map(|(a, b)| Seconds((a.clock() - b.clock()).as_seconds_f64().abs()));
    let start = gap
        .map(|gap| gap <= SAME_START)
        .or(first.started.zip(second.started).map(|(a, b)| a.date() == b.date()));
    let database =
        first.short_name().zip(second.short_name()).map(|(a, b)| a.to_lowercase() == b.to_lowercase());
    let name = name_of(first).zip(name_of(second)).map(|(a, b)| a == b);
    // A file that was cut short afterwards must not hide behind a log's success.
    let is_damaged = |file: &Backup, other: &Backup| {
        is_backup_file(file) && !file.status.finished() && other.bytes.is_some()
    };
    if [start, database].contains(&Some(false)) || is_damaged(first, second) || is_damaged(second, first) {
        return false;
    }
    let (at_once, same_size) = (gap == Some(Seconds(0.0)), size == Some(true));
    let same_time = first.seconds.is_some() && first.seconds == second.seconds;
    match (is_backup_file(first), is_backup_file(second), name) {
        (true, true, _) => {
            at_once
                && same_size
                && (name == Some(true)
                    || same_time
                    || first.has_note(Code::Copied) != second.has_note(Code::Copied)
                        && first.seconds.or(second.seconds).is_some())
        }
        // A file and its log; the file may have been renamed since.
        (true, false, _) | (false, true, _) if same_size => {
            name == Some(true)
                || gap.is_some() && name.is_none()
                || at_once && first.bytes > Some(crate::model::Bytes(crate::model::MB))
        }
        (_, _, Some(false)) => false,
        (false, false, _) if first.bytes.is_some() == second.bytes.is_some() => {
            (same_size && (same_time || gap.is_some() && name == Some(true)))
                // Two jobs can start, and fail, in the same second.
                || (at_once && first.status == second.status && (database.or(name) == Some(true) || same_size))
        }
        // One has the size and the other the time.
        (_, _, name) => {
            (name == Some(true) && (start.is_some() || name_is_unique)) || (at_once && database == Some(true))
        }
    }
}

/// Keeps the better time and the surer status, and fills in what that account lacks.
fn merge(kept: &mut Backup, mut other: Backup) {
    if is_repeat(kept, &other) {
        // A sheet's row holds the least.
        if kept.file.is_none() && kept.session.is_none() {
            *kept = other;
        }
        return;
    }
    // Only gbak's closing line or a file's end mark proves success, and either outranks a script's word.
    let doubt = |backup: &Backup| {
        [Status::Ok, Status::Failed, Status::Incomplete]
            .iter()
            .position(|&status| status == backup.status)
            .unwrap_or(3)
    };
    let weakness = |backup: &Backup| {
        let untimed = (backup.seconds.is_none(), backup.at_most_seconds.is_none());
        (
            untimed,
            backup.basis.unwrap_or(Basis::Stated),
            backup.has_note(Code::AssumedClock),
            is_backup_file(backup),
            doubt(backup),
        )
    };
    if weakness(&other) < weakness(kept) {
        std::mem::swap(kept, &mut other);
    }
    if doubt(&other) < doubt(kept) {
        (kept.status, kept.error) = (other.status, other.error);
        kept.bytes = other.bytes.or(kept.bytes);
    }
    kept.bytes = kept.bytes.or(other.bytes);
    kept.started =
        [kept.started, other.started].into_iter().flatten().min_by_key(|started| !started.has_time());
    kept.database = kept.database.take().or(other.database);
    kept.file = kept.file.take().or(other.file);
    kept.facts = kept.facts.take().or(other.facts);
    kept.mode = kept.mode.or(other.mode);
    if kept.tables.is_empty() {
        kept.tables = other.tables;
    }
    kept.notes.push(
        Note::new(Code::Joined, "The same backup is also recorded elsewhere.").with_detail(other.source),
    );
}
