//! One record from two accounts of a backup.

use super::sameness::is_repeat;
use crate::model::{Backup, Basis, Details, Figures, Outcome, Remark, Status, is_bare};

/// A failure outranks all. Only gbak's closing line or a file's end mark shows that an incomplete one ended.
fn doubt_about_status(backup: &Backup) -> u8 {
    match backup.status() {
        Status::Failed => 0,
        Status::Ok => 1,
        Status::Incomplete => 2,
        Status::Unconfirmed => 3,
    }
}

/// The lower, the better the account's time.
fn weakness(backup: &Backup) -> impl Ord {
    let Figures { time, doubts, .. } = backup.figures();
    (
        time.exact().is_none(),
        time.upper_bound().is_none(),
        time.basis().unwrap_or(Basis::Stated),
        doubts.clock_is_assumed,
        backup.is_from_its_file(),
        doubt_about_status(backup),
    )
}

/// A bare file name would go on to fit the backups of its namesakes too.
fn with_the_fuller_name<'a>(better: &'a Backup, other: &'a Backup) -> &'a Backup {
    let fullness = |backup: &Backup| {
        let name = backup.database.as_deref();
        name.map(|name| !is_bare(name))
    };
    if fullness(other) > fullness(better) {
        other
    } else {
        better
    }
}

/// Has the better time and the surer status, and what else either account knows.
pub fn merged(earlier: &Backup, later: &Backup) -> Backup {
    if is_repeat(earlier, later) {
        // A sheet's row holds the least.
        let is_a_row = earlier.file.is_none()
            && earlier
                .evidence()
                .is_none_or(|evidence| evidence.timeline.is_empty());
        return if is_a_row {
            later.clone()
        } else {
            earlier.clone()
        };
    }
    let (better, other) = if weakness(later) < weakness(earlier) {
        (later, earlier)
    } else {
        (earlier, later)
    };
    let surer = if doubt_about_status(other) < doubt_about_status(better) {
        other
    } else {
        better
    };
    let size = surer.size().or(better.size()).or(other.size());
    let details = |backup: &Backup| backup.details.as_deref().cloned().unwrap_or_default();
    Backup {
        origin: better.origin.clone(),
        saved_in: better.saved_in.clone(),
        server: better.server.clone(),
        tool: better.tool,
        database: with_the_fuller_name(better, other).database.clone(),
        file: better.file.clone().or(other.file.clone()),
        started: [better.started, other.started]
            .into_iter()
            .flatten()
            .min_by_key(|started| !started.has_time()),
        outcome: Outcome::new(
            surer.status(),
            Figures {
                size,
                ..better.figures()
            },
            surer.outcome.cause().cloned(),
        ),
        mode: better.mode.or(other.mode),
        remarks: [
            &better.remarks[..],
            &[Remark::AlsoRecorded(Some(other.origin.clone()))],
        ]
        .concat(),
        details: Details::or(details(better), details(other)).shared(),
        live: better.live.clone(),
    }
}
