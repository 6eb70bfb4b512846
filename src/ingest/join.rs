//! Makes one backup of the same backup seen in several places.

use crate::model::{Backup, Basis, Code, Moment, Seconds, Status, file_name};
use std::collections::HashMap;

/// A script's stamp and gbak's header can be this far apart and still mean the same start.
const SAME_START: Seconds = Seconds(120.0);
/// Each backup is held against this many earlier ones, which bounds the work when all look alike.
const MOST_CANDIDATES: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Size(u64),
    /// A file's name, and the date if there is one.
    Name(String, Option<chrono::NaiveDate>),
    Start(chrono::NaiveDateTime),
}

fn stem(backup: &Backup) -> Option<String> {
    let name = file_name(backup.file.as_deref().filter(|_| !backup.mode.piped)?).to_lowercase();
    Some(name.strip_suffix(".gz").map(str::to_owned).unwrap_or(name))
}

fn input_of(backup: &Backup) -> &str {
    let line = backup.source.rsplit_once(':').filter(|(_, line)| line.parse::<usize>().is_ok());
    line.map_or(&backup.source, |(input, _)| input)
}

pub fn join(backups: Vec<Backup>) -> Vec<Backup> {
    // A name that is used night after night links nothing by itself.
    let mut uses: HashMap<(String, bool), usize> = HashMap::new();
    for backup in &backups {
        if let Some(name) = stem(backup) {
            *uses.entry((name, backup.bytes.is_some())).or_default() += 1;
        }
    }
    let is_unique = |name: &str| {
        uses.get(&(name.to_owned(), false)) == Some(&1) && uses.get(&(name.to_owned(), true)) <= Some(&2)
    };

    let mut joined: Vec<Backup> = Vec::with_capacity(backups.len());
    let mut seen: HashMap<Key, Vec<usize>> = HashMap::new();
    for backup in backups {
        let name = stem(&backup);
        let by_name_alone = name.as_deref().is_some_and(is_unique);
        let date = backup.started.map(Moment::date).filter(|_| !by_name_alone);
        let keys = [
            backup.bytes.map(|bytes| Key::Size(bytes.0)),
            name.filter(|_| by_name_alone || date.is_some()).map(|name| Key::Name(name, date)),
            backup.started.filter(|started| started.has_time()).map(|started| Key::Start(started.clock())),
        ];
        let mut candidates = keys
            .iter()
            .flatten()
            .filter_map(|key| seen.get(key))
            .flat_map(|rows| rows.iter().rev().take(MOST_CANDIDATES));
        let row = match candidates.find(|&&row| is_same(&joined[row], &backup, by_name_alone)) {
            Some(&row) => {
                merge(&mut joined[row], backup);
                row
            }
            None => {
                joined.push(backup);
                joined.len() - 1
            }
        };
        keys.into_iter().flatten().for_each(|key| seen.entry(key).or_default().push(row));
    }
    joined
}

fn is_same(first: &Backup, second: &Backup, by_name_alone: bool) -> bool {
    if first.session.is_some() && second.session.is_some() {
        return first == second;
    }
    fn agree<T: PartialEq>(first: Option<T>, second: Option<T>) -> Option<bool> {
        first.zip(second).map(|(first, second)| first == second)
    }
    let is_rounded = first.has_note(Code::Rounded) || second.has_note(Code::Rounded);
    let size =
        first.bytes.zip(second.bytes).map(|(a, b)| a == b || (is_rounded && a.0.abs_diff(b.0) < a.0 / 10));
    let gap = first.started.zip(second.started).filter(|(a, b)| a.has_time() && b.has_time());
    let gap = gap.map(|(a, b)| Seconds((a.clock() - b.clock()).as_seconds_f64().abs()));
    let date = agree(first.started.map(Moment::date), second.started.map(Moment::date));
    let database =
        first.short_name().zip(second.short_name()).map(|(a, b)| a.to_lowercase() == b.to_lowercase());
    let name = agree(stem(first), stem(second));
    let is_conflict = [size, database, gap.map(|gap| gap <= SAME_START).or(date)].contains(&Some(false));
    if is_conflict || first.tool != second.tool {
        return false;
    }
    let is_file = |backup: &Backup| backup.file.as_ref() == Some(&backup.source);
    let is_timed = |backup: &Backup| backup.seconds.or(backup.at_most_seconds).is_some();
    let completes = is_file(first) != is_file(second) || first.bytes.is_some() != second.bytes.is_some();
    if input_of(first) == input_of(second) && first != second {
        // In one log, only a script's account and the output that it then prints are the same backup.
        let line = |backup: &Backup| backup.source.rsplit(':').next()?.parse::<usize>().ok();
        let is_silent = first.status == Status::Unconfirmed && second.status != Status::Unconfirmed;
        return name == Some(true)
            && is_silent
            && is_timed(first)
            && line(first) < line(second)
            && (by_name_alone || gap.is_none());
    }
    let same_moment = gap == Some(Seconds(0.0))
        && size != Some(false)
        && (name != Some(false)
            || (is_file(first)
                && is_file(second)
                && (first.has_note(Code::Copied) || second.has_note(Code::Copied))));
    let same_figures = size == Some(true)
        && name != Some(false)
        && first.seconds.is_some()
        && first.seconds == second.seconds;
    let is_linked = completes
        && name == Some(true)
        && (size == Some(true) || gap.is_some() || date.is_some() || by_name_alone);
    let is_renamed = completes && size == Some(true) && gap.is_some() && name.is_none();
    (same_moment && (size.or(database) == Some(true) || first.status == second.status && !is_file(first)))
        || same_figures
        || is_linked
        || is_renamed
}

/// Keeps the better time and the surer status, and fills in what the first lacks.
fn merge(kept: &mut Backup, mut other: Backup) {
    if *kept == other {
        return;
    }
    let quality = |backup: &Backup| {
        (
            backup.seconds.is_none(),
            backup.at_most_seconds.is_none(),
            backup.basis.unwrap_or(Basis::Stated),
            backup.has_note(Code::AssumedClock),
        )
    };
    if quality(&other) < quality(kept) {
        std::mem::swap(kept, &mut other);
    }
    // A log's closing line or error outranks a script's silence, and a file that was cut short later.
    let sureness = |status| {
        [Status::Unconfirmed, Status::Incomplete, Status::Failed, Status::Ok]
            .iter()
            .position(|&rank| rank == status)
    };
    if sureness(other.status) > sureness(kept.status) {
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
        crate::model::Note::new(Code::Joined, "The same backup is also recorded elsewhere.")
            .with_detail(other.source),
    );
}
