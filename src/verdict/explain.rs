//! One backup's verdict in plain words.

use super::band::{figure, is_concerning};
use super::cause;
use crate::model::*;
use crate::reference::known_error;

pub struct Explanation {
    pub finding: String,
    pub next_step: String,
}

fn say(finding: impl Into<String>, next_step: impl Into<String>) -> Explanation {
    Explanation { finding: finding.into(), next_step: next_step.into() }
}

/// Such as "12.5 MB/s, SLOW (21.0 GB in 28 min 40 s)".
pub fn headline(backup: &Backup) -> String {
    let time = backup.seconds.or(backup.at_most_seconds);
    let figures = match (backup.bytes, time) {
        (Some(bytes), Some(time)) => format!("{bytes} in {time}"),
        (Some(bytes), None) => format!("{bytes}, time unknown"),
        (None, Some(time)) => format!("{time}, size unknown"),
        (None, None) => "no size or time".to_owned(),
    };
    let unsure = [Code::EstimatedSize, Code::AssumedClock].iter().any(|&code| backup.has_note(code));
    let about = if unsure { "about " } else { "" };
    match (backup.status, backup.mb_per_s, backup.at_least_mb_per_s) {
        (Status::Failed, ..) => "FAILED, so no speed".to_owned(),
        (Status::Incomplete, ..) => "INCOMPLETE, so no speed".to_owned(),
        (_, Some(speed), _) => {
            let band = backup.band.map_or("not rated".to_owned(), |band| band.to_string().to_uppercase());
            format!("{about}{}, {band} ({figures})", figure(speed))
        }
        (_, _, Some(bound)) => format!("at least {} ({figures} at most)", figure(bound)),
        _ => format!("speed unknown ({figures})"),
    }
}

/// The verdict as an answer, and how sure it is.
pub fn disk_answer(disk: DiskVerdict) -> &'static str {
    match disk {
        DiskVerdict::Slow => "Yes. This was measured, not inferred.",
        DiskVerdict::Suspect => "Possibly. The figures point that way, but do not prove it.",
        DiskVerdict::Unproven => "Unknown. This result does not show the disks' own speed.",
        DiskVerdict::LikelyOk => "Probably not, though a cache could be flattering it.",
        DiskVerdict::Ok => "No. The disks were seen to deliver more than 20 MB/s.",
    }
}

/// A name fit to paste into any shell, or else a placeholder.
pub fn argument(name: Option<&str>, placeholder: &str) -> String {
    let harmless = |letter: char| letter.is_alphanumeric() || "/:._-".contains(letter);
    match name {
        Some(name) if name.starts_with('-') || name.is_empty() => placeholder.to_owned(),
        Some(name) if name.chars().all(harmless) => name.to_owned(),
        Some(name) if name.chars().all(|c| harmless(c) || " \\".contains(c)) && !name.ends_with('\\') => {
            format!("\"{name}\"")
        }
        _ => placeholder.to_owned(),
    }
}

pub fn check_command(backup: &Backup) -> String {
    format!("`gbakmeter check {} BACKUP_FOLDER`", argument(backup.database.as_deref(), "DATABASE"))
}

fn probe_command(backup: &Backup) -> String {
    let path = backup.facts.as_ref().and_then(|facts| facts.path.as_deref());
    format!("`gbakmeter probe {} BACKUP_FOLDER`", argument(path, "DATABASE"))
}

pub fn explain(backup: &Backup) -> Explanation {
    let Some(speed) = backup.mb_per_s else { return without_speed(backup) };
    let check = check_command(backup);
    if backup.tool == Tool::Nbackup {
        return say(
            "nbackup's speed says little about the disks.",
            format!("{check} measures them in a minute."),
        );
    }
    let evidence = backup.evidence.as_deref();
    match evidence {
        _ if backup.has_note(Code::TooShort) && (is_concerning(speed) || !backup.has_note(Code::Cached)) => {
            say(
                "The backup was over too soon to test a disk.",
                format!("{} tests the disks directly.", probe_command(backup)),
            )
        }
        Some(evidence) if is_concerning(speed) => slow(backup, evidence),
        _ if is_concerning(speed) && backup.mode.compressed => say(
            "A compressed backup is usually limited by the processor, and its size hides how much was read.",
            format!("{check} on the server times a plain one and tests the disks."),
        ),
        None if is_concerning(speed) => say(
            "Anything up to 20 MB/s is cause for concern: usually the database disk or the backup disk is too slow. \
             Size and time alone cannot rule out a starved processor or the connection.",
            format!("{check} on the server finds the cause in a minute."),
        ),
        _ => fast(backup),
    }
}

fn without_speed(backup: &Backup) -> Explanation {
    let error = backup.error.as_deref();
    match (backup.status, error.and_then(known_error)) {
        (Status::Failed | Status::Incomplete, Some(known)) => say(&known.cause, &known.fix),
        (Status::Failed, None) => say("The backup failed.", "Fix the error and run the backup again."),
        (Status::Incomplete, None) => say(
            "Nothing shows that the backup finished: it was killed, its record was cut short, or it is still running.",
            "Do not rely on this backup; make a new one. With -se and -y, errors go to the console, not the log.",
        ),
        _ if backup.has_note(Code::Copied) => say(
            "The file's times are not those of the backup.",
            "Analyze the folder that gbak wrote to, on that machine, or the backup's log.",
        ),
        _ if backup.bytes.is_none() && backup.tool == Tool::Nbackup => say(
            "nbackup prints pages but not their size.",
            "List the .nbk file in the log after the backup (ls -l or dir).",
        ),
        _ => say(
            if backup.bytes.is_none() {
                "The backup's size is not recorded."
            } else {
                "The backup's own duration is not recorded."
            },
            "Add `-v -st T` to the gbak command, or put `gbakmeter run --` in front of it. \
             For past nights, analyze the .fbk files together with the log.",
        ),
    }
}

fn named(role: &str, used: Option<&VolumeUse>) -> String {
    used.map_or(format!("The {role} disk"), |used| format!("The {role} disk ({})", used.volume.label()))
}

fn slow(backup: &Backup, evidence: &Evidence) -> Explanation {
    let (time, probe) = (evidence.time, probe_command(backup));
    let for_the_host = if backup.has_note(Code::OtherLoad) {
        "Find what else was using that disk, and run the backup at another time.".to_owned()
    } else {
        format!("{probe} measures both disks for the hosting team.")
    };
    let move_the_target = "Send the backup to another physical disk, and measure again.";
    match backup.limited_by {
        Limit::DatabaseDisk => say(
            format!(
                "{} is the limit: the backup waited on it {} of the time.",
                named("database", evidence.database_volume.as_ref()),
                Share(time.read_wait.0 + time.database_write_wait.0)
            ),
            for_the_host,
        ),
        Limit::BackupDisk => say(
            format!(
                "{} is the limit: the backup waited on it {} of the time.",
                named("backup", evidence.backup_volume.as_ref()),
                time.write_wait
            ),
            move_the_target,
        ),
        Limit::Disk if evidence.on_one_disk() => say(
            format!(
                "{} also takes the backup, and is the limit: the backup waited on it {} of the time.",
                named("database", evidence.database_volume.as_ref()),
                cause::disk_wait(evidence)
            ),
            move_the_target,
        ),
        Limit::Disk => say(
            format!(
                "The disks are the limit, neither clearly more than the other: the backup waited on them {} of the time.",
                cause::disk_wait(evidence)
            ),
            for_the_host,
        ),
        Limit::Cpu if time.cpu_wait > time.running => say(
            format!(
                "The processor is the limit, not the disks: the backup waited for one {} of the time.",
                time.cpu_wait
            ),
            match (evidence.steal, evidence.throttled) {
                (Some(steal), _) if steal >= Share(0.1) => format!(
                    "Ask the hosting team about steal time: the host withheld {steal} of the processor."
                ),
                (_, Some(throttled)) if throttled >= Share(0.1) => {
                    "Raise the container's processor quota: it was being throttled.".to_owned()
                }
                _ => "Find what else was using the processor, and run the backup at another time.".to_owned(),
            },
        ),
        Limit::Cpu => say(
            format!(
                "The processor is the limit, not the disks: the backup was computing {} of the time.",
                time.running
            ),
            match backup.route {
                _ if backup.mode.compressed => "Measure without -zip, which keeps one core busy.",
                Some(Route::LocalServer) => USE_THE_SERVICE,
                _ => "gbak uses one core: a faster one would help, or -par on Firebird 5.",
            },
        ),
        Limit::Connection => say(
            format!(
                "The connection is the limit, not the disks: gbak made {:.0} round trips per MB.",
                cause::wakeups_per_mb(backup).unwrap_or_default()
            ),
            if backup.mode.piped {
                "With -se, write to a file: stdout passes through the connection."
            } else {
                USE_THE_SERVICE
            },
        ),
        Limit::GarbageCollection => say(
            format!(
                "Garbage collection is the limit: the backup spent {} of the time writing to the database.",
                time.database_write_wait
            ),
            "Add -g to the gbak command, and sweep at another time.",
        ),
        Limit::Unknown => unknown(backup, evidence),
    }
}

const USE_THE_SERVICE: &str =
    "Use gbak -se (here, --service), so that the data does not pass through a connection.";

fn unknown(backup: &Backup, evidence: &Evidence) -> Explanation {
    let probe = format!("{} tests the disks directly.", probe_command(backup));
    let time = evidence.time;
    let (reason, next_step) = if backup.route.is_some_and(Route::is_remote) {
        let hint = if cause::is_chatty(backup) {
            " gbak made many round trips, so the network may matter."
        } else {
            ""
        };
        (
            format!("from here, the server's disk, its processor and the network look alike.{hint}"),
            format!("Run {} on the server itself.", check_command(backup)),
        )
    } else if !cause::has_enough_samples(evidence) {
        ("there were too few samples.".to_owned(), probe)
    } else if time.database_write_wait >= Share(0.25) && backup.mode.collects_garbage != Some(false) {
        (
            "the database was being written, by garbage collection or by other users.".to_owned(),
            "Add -g to the gbak command, and measure again.".to_owned(),
        )
    } else if time.mixed.0 + time.database_write_wait.0 >= 0.25 {
        (
            "other users' work in the server could not be told from the backup's.".to_owned(),
            format!("Measure at a quiet time or with --service; or {probe}"),
        )
    } else if backup.mode.piped {
        (
            "the program that reads gbak's output may have set the pace.".to_owned(),
            "Time a backup to a plain file.".to_owned(),
        )
    } else if time.unexplained >= Share(0.25) {
        ("this account or system does not show what the backup waited for.".to_owned(), probe)
    } else {
        ("the time was split, with no one cause.".to_owned(), probe)
    };
    say(format!("20 MB/s or less is cause for concern, but the cause is unknown: {reason}"), next_step)
}

fn fast(backup: &Backup) -> Explanation {
    let record = "Nothing needs fixing. Add `--record history.jsonl` to notice a change later.";
    let test = match backup.evidence {
        Some(_) => format!("{} tests the disks past the cache.", probe_command(backup)),
        None => format!("{} on the server tests the disks past the cache.", check_command(backup)),
    };
    let pace = match backup.limited_by {
        Limit::Unknown => String::new(),
        Limit::Cpu => " The processor set the pace, as it does on good disks.".to_owned(),
        Limit::Disk => " The disks set the pace.".to_owned(),
        other => format!(" The {other} set the pace."),
    };
    match backup.disk {
        _ if backup.has_note(Code::MemoryVolume) => say(
            "A file was in memory, so no disk was tested.",
            "Measure with both files on their real disks.",
        ),
        _ if backup.has_note(Code::Cached) => {
            say("The database came from the cache, so this speed does not show what its disk can do.", test)
        }
        DiskVerdict::Ok => {
            say(format!("The data came from and went to real devices, above the 20 MB/s line.{pace}"), record)
        }
        DiskVerdict::LikelyOk => say(
            format!("This is above the 20 MB/s line, so there is no cause for concern.{pace}"),
            format!("If users still find it slow, {test}"),
        ),
        _ => say(
            format!("This is above the 20 MB/s line, but it does not prove the disks: see the notes.{pace}"),
            test,
        ),
    }
}
