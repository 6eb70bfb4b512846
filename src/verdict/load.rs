//! Who else was using the server and the disks during a backup.

use super::disk::steady_speed;
use crate::model::{Backup, Bytes, MB, Quantity, Speed};
use crate::reference::is_concerning;

/// Read-ahead and a file system's journal add to a backup's own traffic, by this factor and this much.
const OVERHEAD_FACTOR: f64 = 1.5;
const OVERHEAD: Bytes = Bytes(32 * MB);

/// With the part that a sample's size leaves out.
pub fn bytes_moved(backup: &Backup) -> Option<Bytes> {
    let lead = backup
        .experiments()
        .map(|experiments| experiments.lead_bytes);
    Some(backup.size()? + lead.unwrap_or_default())
}

/// By gbak's count, which in a SuperServer includes other users. gbak gives it only now and then.
pub fn bytes_of_pages_read(backup: &Backup) -> Option<Bytes> {
    let counted = backup
        .facts()?
        .page_bytes?
        .times(backup.pages_read()? as f64);
    let Some(at_the_count) = backup
        .experiments()
        .and_then(|experiments| experiments.bytes_at_last_count)
    else {
        return Some(counted);
    };
    Some(counted.times(bytes_moved(backup)?.share_of(at_the_count)?.value()))
}

/// The best guess at how much of the database a backup has read.
pub fn bytes_read(backup: &Backup) -> Option<Bytes> {
    let moved = bytes_moved(backup)?;
    let by_pages = bytes_of_pages_read(backup).filter(|_| !server_was_shared(backup));
    Some(by_pages.unwrap_or(moved).max(moved))
}

pub fn server_was_shared(backup: &Backup) -> bool {
    let attachments = backup.facts().and_then(|facts| facts.other_attachments);
    let clients = backup
        .evidence()
        .and_then(|evidence| evidence.other_clients);
    attachments > Some(0) || clients == Some(true)
}

/// Whether the devices moved clearly more than this backup can account for.
pub fn had_other_load(backup: &Backup) -> bool {
    let (Some(evidence), Some(size)) = (backup.evidence(), bytes_moved(backup)) else {
        return false;
    };
    let exceeds =
        |seen: Option<Bytes>, own: Bytes| seen > Some(own.times(OVERHEAD_FACTOR) + OVERHEAD);
    if let Some(used) = &evidence.database_volume {
        let own_reads = evidence.engine_read.or(backup.database_bytes());
        if used.read_before == Some(true) || own_reads.is_some_and(|own| exceeds(used.read, own)) {
            return true;
        }
    }
    // On one disk, collecting garbage adds writes of an unknown amount.
    let own_writes_are_known =
        backup.mode.collects_garbage == Some(false) || !evidence.on_one_disk();
    own_writes_are_known
        && evidence
            .backup_volume
            .as_ref()
            .is_some_and(|used| exceeds(used.written, size))
}

/// What the disk delivered to everyone, if it was above the line only with other readers' part.
pub fn on_database_disk(backup: &Backup) -> Option<Speed> {
    let evidence = backup.evidence()?;
    let used = evidence.database_volume.as_ref();
    let counted = used.and_then(|used| used.read).or(evidence.machine_read);
    let pages = bytes_of_pages_read(backup);
    let moved = bytes_moved(backup)?;
    let own = evidence
        .engine_read
        .or(pages)
        .or(backup.database_bytes())?
        .max(moved);
    let has_other_readers = server_was_shared(backup)
        || used.is_some_and(|used| used.read_before == Some(true))
        || counted > Some(own.times(OVERHEAD_FACTOR));
    crowding(backup, counted.or(pages)?).filter(|_| has_other_readers)
}

/// The same for other writers.
pub fn on_backup_disk(backup: &Backup) -> Option<Speed> {
    let written = backup.evidence()?.backup_volume.as_ref()?.written?;
    let has_other_writers = written > bytes_moved(backup)?.times(OVERHEAD_FACTOR);
    crowding(backup, written).filter(|_| has_other_writers)
}

/// Scaling the backup's steady speed keeps a burst out of what the disk delivered.
fn crowding(backup: &Backup, for_everyone: Bytes) -> Option<Speed> {
    let factor = for_everyone.share_of(bytes_moved(backup)?)?.value();
    let delivered = steady_speed(backup)? * factor;
    (!is_concerning(delivered)).then_some(delivered)
}
