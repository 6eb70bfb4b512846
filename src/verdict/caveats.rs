//! The notes that follow from a backup's measurements.

use crate::model::{Backup, Basis, Bytes, Cache, Code, MB, Note, Route, Tool};
use crate::reference::METHOD;

pub fn of(backup: &Backup) -> Vec<Note> {
    if !backup.status.finished() {
        return Vec::new();
    }
    let evidence = backup.evidence.as_deref();
    let volumes = || evidence.into_iter().flat_map(|evidence| evidence.volumes()).map(|used| &used.volume);
    let (rated, mode) = (backup.band.is_some(), backup.mode);
    let sampled = backup.basis == Some(Basis::Sampled);
    let timed = backup.seconds.is_some() || backup.at_most_seconds.is_some();
    let rules = [
        (Code::NoDuration, !timed, "No duration is recorded, so there is no speed."),
        (Code::NoSize, backup.bytes.is_none(), "The backup's size is not recorded, so there is no speed."),
        (
            Code::UpperBound,
            backup.seconds.is_none() && timed,
            "Only an upper bound on the time is known: the stamps are coarse or also enclose other work.",
        ),
        (
            Code::Nbackup,
            backup.tool == Tool::Nbackup,
            "nbackup copies pages in order and does not flush, so gbak's bands do not apply.",
        ),
        (
            Code::Cached,
            matches!(backup.cache, Some(Cache::Warm | Cache::Partly)),
            "Much of the database came from the cache, so the speed flatters its disk.",
        ),
        (
            Code::Sampled,
            sampled,
            "Only the start of a backup was timed; later tables may be faster or slower.",
        ),
        (Code::TooShort, rated && is_too_short(backup), "The backup was too short to say much about a disk."),
        (
            Code::Small,
            rated && !sampled && backup.bytes < Some(METHOD.survey_smallest()),
            "The backup is smaller than any in the published survey, which starts at 5 GB.",
        ),
        (
            Code::BeyondSurvey,
            rated && backup.mb_per_s > Some(METHOD.survey_top_mb_per_s),
            "This is faster than any server in the published survey.",
        ),
        (Code::Piped, mode.piped, "The backup went to a pipe or a device, so no disk write was timed."),
        (
            Code::Compressed,
            mode.compressed,
            "Compression shrinks the file and costs processor time, so the speed understates the disks.",
        ),
        (
            Code::Parallel,
            mode.is_parallel(),
            "Several workers read at once; the bands are for one, so the rating is generous.",
        ),
        (Code::Partial, mode.partial, "Table data was left out, so the speed says little about the disks."),
        (
            Code::GarbageCollection,
            mode.collects_garbage == Some(true),
            "Without -g, gbak also collects garbage, which can make it many times slower.",
        ),
        (
            Code::SameDevice,
            evidence.is_some_and(|evidence| evidence.on_one_disk()),
            "The database and the backup share a disk; the method assumes two.",
        ),
        (
            Code::MemoryVolume,
            volumes().any(|volume| volume.is_memory()),
            "A file was on a memory file system, not on a disk.",
        ),
        (
            Code::NoDevice,
            volumes().any(|volume| volume.device.is_none() && !volume.is_memory()),
            "A volume has no device with counters (a network or overlay file system), so waits on it are unseen.",
        ),
        (Code::OtherLoad, other_load(backup), "Something else was using the same disks."),
        (Code::BusyServer, evidence.is_some() && server_was_shared(backup), "The server had other users."),
        (
            Code::RemoteServer,
            backup.route.is_some_and(Route::is_remote),
            "The server is on another machine: its disks and processor cannot be seen from here.",
        ),
    ];
    rules.into_iter().filter(|rule| rule.1).map(|(code, _, message)| Note::new(code, message)).collect()
}

/// A large backup is evidence however quickly it went.
pub fn is_too_short(backup: &Backup) -> bool {
    backup.seconds < Some(METHOD.rules.shortest_backup_seconds) && backup.bytes < Some(Bytes(256 * MB))
}

pub fn server_was_shared(backup: &Backup) -> bool {
    let attachments = backup.facts.as_ref().and_then(|facts| facts.other_attachments);
    let clients = backup.evidence.as_ref().and_then(|evidence| evidence.other_clients);
    attachments.is_some_and(|count| count > 0) || clients == Some(true)
}

/// Whether the devices moved clearly more than this backup can account for.
pub fn other_load(backup: &Backup) -> bool {
    let (Some(evidence), Some(bytes)) = (backup.evidence.as_deref(), backup.bytes) else { return false };
    let exceeds =
        |seen: Option<Bytes>, own: Bytes| seen > Some(Bytes(own.times(1.5).0.saturating_add(32 * MB)));
    let own_read = evidence.engine_read.or(backup.database_bytes());
    let reads = evidence.database_volume.as_ref().is_some_and(|used| {
        used.read_before == Some(true) || own_read.is_some_and(|own| exceeds(used.read, own))
    });
    let own_writes_known = backup.mode.collects_garbage == Some(false) || !evidence.on_one_disk();
    let writes = evidence.backup_volume.as_ref().is_some_and(|used| exceeds(used.written, bytes));
    reads || (writes && own_writes_known)
}
