//! What restores show where there is no backup. They have no band.

use super::{Advice, Conclusion, Finding, Headline, Reasoning, RestoreResult, Tone};
use crate::model::{Moment, Restore, Status, Time, file_name};

pub fn result_of(restore: &Restore) -> RestoreResult {
    match (restore.outcome.status(), restore.outcome.figures().time) {
        (Status::Failed, _) => RestoreResult::Failed,
        (Status::Incomplete, _) => RestoreResult::Incomplete,
        (_, Time::Exact(time, _)) => RestoreResult::Took { time },
        (_, Time::AtMost(time, _)) => RestoreResult::TookAtMost { time },
        (_, Time::Lost | Time::Unknown) => RestoreResult::Finished,
    }
}

/// The oldest first; in the order of the input where any has no date.
pub fn in_order(restores: &[Restore]) -> Vec<&Restore> {
    let mut ordered: Vec<&Restore> = restores.iter().collect();
    if restores.iter().all(|restore| restore.started.is_some()) {
        ordered.sort_by_key(|restore| restore.started.map(Moment::clock));
    }
    ordered
}

pub fn conclude(latest: &Restore) -> Conclusion {
    let name = latest
        .database
        .as_deref()
        .map(|database| file_name(database).to_owned());
    let headline = Headline::Restore {
        name,
        result: result_of(latest),
    };
    if latest.finished() {
        return Conclusion::new(
            headline,
            Reasoning::new(Finding::RestoreAlone, Advice::GiveTheBackupToo),
            None,
        );
    }
    let reasoning = Reasoning::new(Finding::RestoreFailed, Advice::RepeatTheRestore);
    Conclusion {
        tone: Tone::Bad,
        ..Conclusion::new(headline, reasoning, None)
    }
}
