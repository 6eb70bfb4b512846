//! How a run ended. The tool's own word comes first; in doubt, a night is not good.

use super::{Case, Entry, Read, answers};
use crate::ingest::log::event::{Event, Kind};
use crate::ingest::log::run::{Run, Work};
use crate::ingest::log::setting::NEIGHBOURS;
use crate::ingest::sentence::{Act, Subject};
use crate::model::{Bytes, Rule, Status, file_name};

pub type Fate = (Rule, Read<Status>);

pub(super) const RULES: &[Entry<Status>] = &[
    Entry {
        rule: Rule::RestoreError,
        apply: restore_error,
        sample: "gbak:restoring table T\ngbak: ERROR:cannot commit index I\ngbak:finishing, closing, and going home",
    },
    Entry {
        rule: Rule::ClosingLine,
        apply: closing_line,
        sample: "gbak:closing file, committing, and finishing. 512 bytes written\nBackup FAILED",
    },
    Entry {
        rule: Rule::GbakError,
        apply: gbak_error,
        sample: "gbak: ERROR:connection lost\nBackup OK",
    },
    Entry {
        rule: Rule::WrapperLine,
        apply: wrapper_line,
        sample: "gbakmeter: a.fdb: FAILED, so no speed",
    },
    Entry {
        rule: Rule::ExitCode,
        apply: exit_code,
        sample: "gbak -b a.fdb a.fbk\nfinished, exit code 1",
    },
    Entry {
        rule: Rule::FailureWord,
        apply: failure_word,
        sample: "gbak -b a.fdb a.fbk\nSicherung nicht erfolgreich",
    },
    Entry {
        rule: Rule::EmptyFile,
        apply: empty_file,
        sample: "gbak -b a.fdb a.fbk\ndone\n-rw-r--r-- 1 fb fb 0 Mar 18 02:10 a.fbk",
    },
    Entry {
        rule: Rule::OutputStops,
        apply: output_stops,
        sample: "gbak:writing tables\nBackup OK",
    },
    Entry {
        rule: Rule::ToolRecord,
        apply: tool_record,
        sample: "BACKUP TASK\nNew Backup File created as \"a.fbk\"",
    },
    Entry {
        rule: Rule::EndWord,
        apply: end_word,
        sample: "02:00:00 gbak started\n02:10:00 finished, no errors",
    },
    Entry {
        rule: Rule::NoEnd,
        apply: no_end,
        sample: "2025-03-17 02:00:00 gbak started\n2025-03-17 02:10:00 done\n2025-03-18 02:00:00 gbak started",
    },
    Entry {
        rule: Rule::NoWordAgainst,
        apply: no_word_against,
        sample: "time gbak -b a.fdb a.fbk\nreal 5m0.000s",
    },
];

pub fn fate_of(case: &Case<'_>) -> Option<Fate> {
    answers(RULES, case).next()
}

/// A restore goes on to its closing line after an index has failed.
fn restore_error(case: &Case<'_>) -> Option<Read<Status>> {
    if case.setting.run.work == Work::Restore {
        gbak_error(case)
    } else {
        None
    }
}

fn closing_line(case: &Case<'_>) -> Option<Read<Status>> {
    Some(Read::at(
        Status::Ok,
        case.setting.run.output.as_ref()?.closing_line?,
    ))
}

fn gbak_error(case: &Case<'_>) -> Option<Read<Status>> {
    Some(Read::at(
        Status::Failed,
        case.setting.run.output.as_ref()?.error_line?,
    ))
}

fn wrapper_line(case: &Case<'_>) -> Option<Read<Status>> {
    let (line, rated) = case.setting.run.rated()?;
    Some(Read::at(rated.status, line))
}

fn exit_code(case: &Case<'_>) -> Option<Read<Status>> {
    first_saying(case, Act::Exits { is_zero: false }, Status::Failed)
}

fn failure_word(case: &Case<'_>) -> Option<Read<Status>> {
    first_saying(case, Act::Fails, Status::Failed)
}

fn tool_record(case: &Case<'_>) -> Option<Read<Status>> {
    first_saying(case, Act::IsConfirmed, Status::Ok)
}

fn first_saying(case: &Case<'_>, act: Act, status: Status) -> Option<Read<Status>> {
    let setting = case.setting;
    // Where another database has just failed, the job's last line is about that one.
    let is_explained = || {
        let earlier = setting
            .earlier
            .iter()
            .rev()
            .take(NEIGHBOURS)
            .filter(|other| other.is_named());
        earlier
            .take_while(|other| setting.run.is_other_step_than(other))
            .any(Run::has_failed)
    };
    let mut success: Option<&Event> = None;
    for event in setting.run.trail().iter().filter(|event| event.is_end()) {
        if success.is_some_and(|success| success.line < event.line) && is_explained() {
            break;
        }
        if event.own_act() == Some(act) {
            return Some(Read::at(status, event.line));
        }
        let has_names = matches!(&event.kind, Kind::Says(saying) if !saying.names.is_empty());
        if !event.own_act()?.is_failure() && (has_names || !event.is_about(Subject::Unnamed)) {
            success = Some(event);
        }
    }
    None
}

fn empty_file(case: &Case<'_>) -> Option<Read<Status>> {
    let run = case.setting.run;
    let name = file_name(run.files().first()?);
    let lists_it_empty = |event: &&Event| matches!(&event.kind, Kind::Listing(listing) if listing.size == Bytes(0) && listing.name == name);
    Some(Read::at(
        Status::Failed,
        run.trail().iter().find(lists_it_empty)?.line,
    ))
}

fn output_stops(case: &Case<'_>) -> Option<Read<Status>> {
    let output = case.setting.run.output.as_ref()?;
    output
        .has_begun
        .then_some(Read::at(Status::Incomplete, output.last_line))
}

fn end_word(case: &Case<'_>) -> Option<Read<Status>> {
    let end = case
        .setting
        .run
        .trail()
        .iter()
        .find(|event| event.is_end())?;
    Some(Read::at(Status::Unconfirmed, end.line))
}

/// The script reports an end on other nights, and nothing at all on this one.
fn no_end(case: &Case<'_>) -> Option<Read<Status>> {
    let setting = case.setting;
    let run = setting.run;
    let start = run.events.iter().find(|event| event.is_start())?;
    let has_a_sign_of_end = case.edges.span().is_some()
        || run
            .trail()
            .iter()
            .any(|event| event.is_a_result() || event.is_other_work());
    let mut neighbours = setting
        .earlier
        .iter()
        .rev()
        .take(4)
        .chain(setting.later.iter().take(4));
    let others_end = neighbours
        .any(|other| other.work == run.work && other.has_ended() && !run.is_other_step_than(other));
    (run.began.is_some() && !has_a_sign_of_end && others_end)
        .then_some(Read::at(Status::Incomplete, start.line))
}

fn no_word_against(case: &Case<'_>) -> Option<Read<Status>> {
    Some(Read::at(Status::Unconfirmed, case.setting.run.line))
}
