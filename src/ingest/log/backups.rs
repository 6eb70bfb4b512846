//! Turns runs, with the lines around them, into backups.

use super::runs::{Item, Origin, Run};
use super::script::ScriptLine;
use super::shell::Listing;
use super::timing::{Setting, Timing};
use crate::firebird::file_set::size_of;
use crate::ingest::date::date_in_name;
use crate::ingest::found::Found;
use crate::ingest::stamp::Stamp;
use crate::model::{
    self, Backup, Basis, Bytes, Details, Failure, Figures, Moment, Outcome, Seconds, Status, Time,
    Tool, file_name,
};
use std::sync::Arc;

/// How many items away a stamp may lie behind other runs.
pub const NEIGHBOURHOOD: usize = 40;

fn lines_of<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<&'a ScriptLine> {
    items.map_while(Item::script).collect()
}

fn first_clock<'a>(items: impl Iterator<Item = &'a Item>) -> Option<Stamp> {
    items
        .take(NEIGHBOURHOOD)
        .take_while(|item| !matches!(item, Item::Gap))
        .find_map(|item| item.script()?.clock())
}

/// Folds each announcement or echoed command into the run that it introduces.
pub fn merge_introductions(items: &mut Vec<Item>) {
    let mut merged: Vec<Item> = Vec::with_capacity(items.len());
    for mut item in items.drain(..) {
        if let Item::Run(run) = &mut item {
            let between = lines_of(merged.iter().rev());
            let position = merged.len().checked_sub(between.len() + 1);
            if let Some(position) = position.filter(|&at| {
                merged[at]
                    .run()
                    .is_some_and(|earlier| introduces(earlier, &between, run))
            }) && let Item::Run(earlier) = merged.remove(position)
            {
                inherit(run, *earlier);
            }
        }
        merged.push(item);
    }
    *items = merged;
}

fn introduces(earlier: &Run, between: &[&ScriptLine], later: &Run) -> bool {
    let differ = |a: Option<&str>, b: Option<&str>| {
        a.zip(b)
            .is_some_and(|(a, b)| !file_name(a).eq_ignore_ascii_case(file_name(b)))
    };
    let first_file = |run: &'_ Run| run.files().first().cloned();
    let has_ended = between.iter().any(|line| {
        let ends = line.says.end && (!line.says.other_work || line.says.backup);
        ends || line.timed.is_some() || (earlier.origin == Origin::Command && line.says.other_work)
    });
    let same_kind =
        earlier.invocation.is_restore == later.invocation.is_restore || later.is_only_errors();
    let is_repeat = earlier.origin == Origin::Command && later.origin != Origin::Output;
    earlier.origin != Origin::Output
        && same_kind
        && !is_repeat
        && !has_ended
        && !differ(earlier.database(), later.database())
        && !differ(first_file(earlier).as_deref(), first_file(later).as_deref())
}

fn inherit(run: &mut Run, earlier: Run) {
    if earlier.origin == Origin::Command {
        run.invocation = earlier.invocation;
    } else {
        run.invocation.database = run
            .invocation
            .database
            .take()
            .or(earlier.invocation.database);
    }
}

/// Adds the backup that the run at `position` stands for, if it stands for one.
pub fn collect(items: &[Item], position: usize, source: &Arc<str>, found: &mut Found) {
    let Some(run) = items[position]
        .run()
        .filter(|run| !run.invocation.is_restore)
    else {
        return;
    };
    let (mut before, after) = (
        lines_of(items[..position].iter().rev()),
        lines_of(items[position + 1..].iter()),
    );
    before.reverse();
    let previous = position
        .checked_sub(before.len() + 1)
        .and_then(|at| items[at].run());
    let next = items.get(position + after.len() + 1).and_then(Item::run);
    let beyond = [
        first_clock(items[..position].iter().rev()),
        first_clock(items[position + 1..].iter()),
    ];
    let setting = Setting {
        run,
        before,
        after,
        previous,
        next,
        beyond,
    };
    if !is_backup(&setting) {
        return;
    }
    let timing = setting.timing();
    let outcome = outcome_of(&setting, &timing);
    let is_known = outcome.figures() != Figures::default() || !outcome.status().finished();
    let mut backup = from_run(
        &setting,
        Backup::new(model::Origin::line(source, run.line), outcome),
    );
    if run.origin != Origin::Output && !is_known {
        return;
    }
    let named_date = backup.file.as_deref().and_then(date_in_name);
    let date = timing.start.and_then(|stamp| stamp.date);
    found.evidence.add(timing.order);
    found.evidence.add(
        date.zip(named_date)
            .and_then(|(date, named)| date.order_matching(named)),
    );
    backup.started = named_date.map(Moment::Date);
    found.add(backup, timing.start);
}

fn is_backup(setting: &Setting<'_>) -> bool {
    let run = setting.run;
    match run.origin {
        Origin::Command => true,
        // Errors alone may be a restore's, or a failed backup's last words.
        Origin::Output if run.is_only_errors() => {
            let last_said = setting
                .before
                .iter()
                .rfind(|line| line.says.backup || line.says.restore);
            let error = run.transcript.error.as_deref();
            let is_restores = error.is_some_and(|error| {
                [
                    "already exists",
                    "backup description record",
                    "could not drop",
                ]
                .iter()
                .any(|words| error.contains(words))
            });
            let is_echo = setting.before.is_empty()
                && setting
                    .previous
                    .is_some_and(|run| run.transcript.error.is_some())
                && !run.has_exited;
            error.is_some()
                && !is_restores
                && !is_echo
                && !last_said.is_some_and(|line| line.says.restore && run.database().is_none())
        }
        Origin::Output => true,
        // Scripts say "backup" of cold copies too: gbak or its file must be named, and an end must follow.
        Origin::Phrase => {
            let names_gbak = setting.before.last().is_some_and(|line| line.says.gbak);
            let names_file = !run.files().is_empty()
                || setting.after.iter().any(|line| line.backup_file.is_some());
            let end = setting.after.iter().find(|line| line.clock().is_some());
            let has_end = end.is_some_and(|line| {
                line.says.end || line.says.failure || (names_gbak && line.says.other_work)
            });
            has_end && (names_gbak || names_file || printed_after(setting).is_some())
        }
    }
}

/// The tool's own lines may follow an announced backup's end, from a log that the script then prints.
fn printed_after<'a>(setting: &Setting<'a>) -> Option<&'a Run> {
    let next = setting
        .next
        .filter(|next| setting.run.origin == Origin::Phrase && next.origin == Origin::Output);
    next.filter(|_| !setting.after.iter().any(|line| line.says.start))
}

fn outcome_of(setting: &Setting<'_>, timing: &Timing) -> Outcome {
    let run = setting.run;
    let (status, cause) = if run.origin == Origin::Output {
        let said = run.transcript.error.as_deref().map(mask_passwords);
        (
            run.transcript.status(),
            said.map(|text| Failure::Said { text }),
        )
    } else if setting.aftermath().any(|line| line.says.failure) {
        (Status::Failed, Some(Failure::ReportedByScript))
    } else {
        (Status::Unconfirmed, None)
    };
    let mut figures = Figures::new(run.transcript.bytes, Time::Unknown);
    if let Some(time) = run.elapsed.or(run.transcript.total_time()) {
        figures.time = Time::Exact(time, Basis::Statistics);
    } else if status != Status::Incomplete {
        let (seconds, basis) = timing.seconds.unzip();
        figures.time = Time::new(seconds, timing.at_most, basis.unwrap_or(Basis::Stamps));
        figures.doubts.is_rounded = timing.is_by_minutes && basis == Some(Basis::Stamps);
    }
    if figures.size.is_none()
        && status.finished()
        && let Some((size, is_rounded)) = listed_size(setting, timing)
    {
        figures.size = Some(size);
        figures.doubts.is_rounded |= is_rounded;
    }
    Outcome::new(status, figures, cause)
}

fn from_run(setting: &Setting<'_>, bare: Backup) -> Backup {
    let run = setting.run;
    let mut file = run
        .files()
        .first()
        .or(printed_after(setting).and_then(|next| next.files().first()))
        .cloned();
    if file.is_none() && run.origin == Origin::Phrase {
        file = setting
            .after
            .iter()
            .find_map(|line| line.backup_file.clone());
    }
    Backup {
        tool: run.invocation.tool,
        database: if run.is_tangled {
            None
        } else {
            run.database().map(str::to_owned)
        },
        file: if run.is_tangled { None } else { file },
        mode: run.transcript.mode().or(run.invocation.mode),
        details: Details {
            switches: run.invocation.switches.clone(),
            ..run.transcript.details()
        }
        .boxed(),
        ..bare
    }
}

fn mask_passwords(text: &str) -> String {
    let is_switch = |word: &str| {
        ["-pas", "-p", "password", "isc_password"]
            .iter()
            .any(|opening| word.to_lowercase().starts_with(opening))
    };
    let mut is_secret = false;
    let mask = |word| {
        let names_one = is_switch(word) && (word.starts_with('-') || word.contains(['=', ':']));
        let carries_it = names_one && word.trim_end_matches(['=', ':']).contains(['=', ':']);
        if std::mem::replace(&mut is_secret, names_one && !carries_it) || carries_it {
            "***"
        } else {
            word
        }
    };
    text.split(' ').map(mask).collect::<Vec<&str>>().join(" ")
}

/// The size that a listing gives for the backup's own file, and whether it is rounded.
fn listed_size(setting: &Setting<'_>, timing: &Timing) -> Option<(Bytes, bool)> {
    // A file that was not written when the backup ended is an older one, left by a failure.
    let is_fresh = |listing: &&Listing| {
        let (Some(modified), Some(end)) = (listing.modified, timing.end) else {
            return true;
        };
        let near = |from: Stamp, to| {
            from.until(to)
                .is_some_and(|span| span.seconds < Seconds(180.0))
        };
        setting.run.files().len() > 1
            || modified.time.is_none()
            || near(modified, end)
            || near(end, modified)
    };
    let listings = || {
        setting
            .after
            .iter()
            .filter_map(|line| line.listing.as_ref())
            .filter(is_fresh)
    };
    let listed = |file: &String| {
        listings().find(|listing| listing.name.eq_ignore_ascii_case(file_name(file)))
    };
    let extensions: &[&str] = if setting.run.invocation.tool == Tool::Nbackup {
        &[".nbk"]
    } else {
        &[".fbk", ".gbk"]
    };
    let parts: Option<Vec<&Listing>> = match setting.run.files() {
        [] => Some(
            listings()
                .filter(|listing| {
                    extensions
                        .iter()
                        .any(|ending| listing.name.to_lowercase().ends_with(ending))
                })
                .collect::<Vec<_>>(),
        )
        .filter(|all| all.len() == 1),
        files => files.iter().map(listed).collect(),
    };
    if let Some(parts) = parts {
        let lengths: Vec<Bytes> = parts.iter().map(|part| part.bytes).collect();
        return Some((size_of(&lengths), parts.iter().any(|part| part.is_rounded)));
    }
    if setting.run.transcript.mode().piped || setting.run.invocation.mode.piped {
        return None;
    }
    Some((setting.aftermath().find_map(|line| line.size)?, true))
}
