//! What restores show where there is no backup. They have no band.

use super::{Advice, Conclusion, Finding, Headline, Reasoning, RestoreResult, Tone};
use crate::model::{Restore, Status, Time, Tool, file_name};
use crate::verdict::Name;

pub fn result_of(restore: &Restore) -> RestoreResult {
    match (restore.outcome.status(), restore.outcome.figures().time) {
        (Status::Failed, _) => RestoreResult::Failed,
        (Status::Incomplete, _) => RestoreResult::Incomplete,
        _ if restore.is_partial => RestoreResult::InPart,
        (_, Time::Exact(time, _)) => RestoreResult::Took { time },
        (_, Time::AtMost(time, _)) => RestoreResult::TookAtMost { time },
        (_, Time::Lost | Time::Unknown) => RestoreResult::Finished,
    }
}

pub fn conclude(latest: &Restore) -> Conclusion {
    let name = latest.database.as_deref().map(|database| {
        Name::new(Some(file_name(database)), Tool::Gbak).on(latest.server.as_deref())
    });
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
