//! What one backup shows by itself.

use super::{Advice, Finding, Reasoning};
use crate::firebird::address::Address;
use crate::model::{Backup, Evidence, Outcome, Route, Share, Time, Tool, VolumeUse};
use crate::reference::fault_of;
use crate::verdict::cause::{self, Limit, Proof};
use crate::verdict::faster::argument;
use crate::verdict::rated::{is_slow, is_too_short};
use crate::verdict::{DiskVerdict, Rated, cache, disk, load};

/// Steal time or throttling of this much explains a wait for the processor.
const WITHHELD: Share = Share(0.1);
/// A kind of wait that takes this much of the time is why no cause could be named.
const OBSCURING: Share = Share(0.25);
/// A backup that computed for less of its time mostly waited.
const LITTLE_WORK: Share = Share(0.5);
/// Writing to the database for this much of the time is worth a change of the command.
const NOTABLE_GARBAGE: Share = Share(0.1);

pub fn reason(backup: &Rated<'_>) -> Reasoning {
    if backup.speed().is_none() {
        return without_speed(backup);
    }
    if backup.tool == Tool::Nbackup {
        return Reasoning::new(Finding::Nbackup, check(backup));
    }
    // A backup that the cache made short is better explained by the cache.
    if is_too_short(backup) && (is_slow(backup) || !cache::is_cached(backup.cache)) {
        return Reasoning::new(Finding::TooShort, test_the_disks(backup));
    }
    if !is_slow(backup) && !disk::is_held_back(backup, backup.limit) {
        return with_its_switches(backup, fast(backup));
    }
    match backup.evidence() {
        Some(evidence) => by_experiment(backup, evidence).unwrap_or_else(|| slow(backup, evidence)),
        None => slow_by_figures(backup),
    }
}

/// A backup above the line can still lose most of its time to its command.
fn with_its_switches(backup: &Rated<'_>, mut reasoning: Reasoning) -> Reasoning {
    let collects_garbage = backup.mode.collects_garbage == Some(true);
    let by_connection = went_through_a_connection(backup) && backup.experiments().is_none();
    if by_connection && !backup.limit.is_disk() {
        reasoning.findings.push(Finding::WentThroughAConnection);
        if matches!(
            reasoning.advice,
            Advice::KeepAHistory | Advice::CheckIfStillSlow { .. }
        ) {
            reasoning.advice = Advice::MeasureTheService {
                database: database_argument(backup),
            };
        }
    }
    if collects_garbage {
        let written = backup
            .evidence()
            .map(|evidence| evidence.time.database_write_wait);
        match written.filter(|share| *share >= NOTABLE_GARBAGE && !load::server_was_shared(backup))
        {
            Some(share) => {
                reasoning.findings.push(Finding::SpentOnGarbage { share });
                reasoning.advice = Advice::AddNoGarbageSwitch;
            }
            None => reasoning.findings.push(Finding::LacksNoGarbageSwitch),
        }
    }
    reasoning
}

/// None where the counters showed the limit.
fn by_experiment(backup: &Rated<'_>, evidence: &Evidence) -> Option<Reasoning> {
    let experiments = backup.experiments();
    Some(match backup.proof {
        Proof::Counters => return None,
        Proof::DiskTest => Reasoning::new(Finding::AtTheSpeedOfItsDisk, Advice::SendToTheHost),
        Proof::FromCache => {
            let gain = experiments?.again?.gain();
            Reasoning::new(Finding::FasterFromCache { gain }, Advice::SendToTheHost)
        }
        Proof::ShareOfProcessor => {
            let share = cause::shortage_of_processor(backup)?;
            Reasoning::new(
                Finding::ShortOfProcessor { share },
                for_a_starved_processor(evidence),
            )
        }
        Proof::ByService => {
            let gain = experiments?.by_service?.gain();
            Reasoning::new(Finding::FasterByService { gain }, Advice::UseTheService)
        }
        Proof::NothingElse => {
            Reasoning::new(Finding::OnlyTheProcessorIsLeft, for_a_busy_core(backup))
        }
    })
}

/// A paste has no counters, but its command and the output of `time` are evidence too.
fn slow_by_figures(backup: &Rated<'_>) -> Reasoning {
    if let (Limit::Cpu, Some(share)) = (backup.limit, cause::share_of_computing(backup)) {
        return Reasoning::new(Finding::ProcessorIsLimit { share }, for_a_busy_core(backup));
    }
    if backup.mode.compressed {
        return Reasoning::new(Finding::SlowAndCompressed, check(backup));
    }
    let collects_garbage = backup.mode.collects_garbage == Some(true);
    let (hint, advice) = if went_through_a_connection(backup) {
        (
            Finding::WentThroughAConnection,
            Advice::RepeatWithService { collects_garbage },
        )
    } else if collects_garbage {
        (Finding::LacksNoGarbageSwitch, Advice::AddNoGarbageSwitch)
    } else {
        return Reasoning::new(Finding::SlowByFiguresAlone, check(backup));
    };
    Reasoning::new(Finding::SlowWithOtherSuspect, advice).and([hint])
}

/// gbak's own lines give the address too, but only a command shows that `-se` was not used.
fn went_through_a_connection(backup: &Backup) -> bool {
    let has_command = backup.mode.collects_garbage.is_some();
    let has_server = backup
        .database
        .as_deref()
        .is_some_and(|name| Address::parse(name).server.is_some());
    let is_by_service = backup.route().is_some_and(Route::is_service)
        || backup.switches().iter().any(|switch| switch == "-se");
    has_command && has_server && !is_by_service
}

fn without_speed(backup: &Backup) -> Reasoning {
    let figures = match &backup.outcome {
        Outcome::Failed { cause, .. } => {
            return match cause.as_deref().and_then(fault_of) {
                Some(fault) => {
                    Reasoning::new(Finding::KnownFault { fault }, Advice::Remedy { fault })
                }
                None => Reasoning::new(Finding::Failed, Advice::FixTheError),
            };
        }
        Outcome::Incomplete { .. } => {
            return Reasoning::new(Finding::Incomplete, Advice::MakeANewBackup);
        }
        Outcome::Finished { figures, .. } => figures,
    };
    match (figures.size, figures.time) {
        (_, Time::Lost) => Reasoning::new(Finding::TimeLost, Advice::AnalyzeTheOriginal),
        (None, _) if backup.tool == Tool::Nbackup => {
            Reasoning::new(Finding::NbackupWithoutSize, Advice::ListTheNbackupFile)
        }
        (Some(_), Time::AtMost(..)) => {
            Reasoning::new(Finding::OnlyUpperBound, Advice::RecordSizeAndTime)
        }
        (Some(_), Time::Unknown) => Reasoning::new(Finding::NoTime, Advice::RecordSizeAndTime),
        _ => Reasoning::new(Finding::NoSize, Advice::RecordSizeAndTime),
    }
}

fn fast(backup: &Rated<'_>) -> Reasoning {
    if cache::used_memory_volume(backup) {
        return Reasoning::new(Finding::InMemory, Advice::UseRealDisks);
    }
    if cache::is_cached(backup.cache) {
        return Reasoning::new(Finding::Cached, test_the_disks(backup));
    }
    let reasoning = match backup.disk {
        DiskVerdict::Ok => Reasoning::new(Finding::FastOnRealDisks, Advice::KeepAHistory),
        DiskVerdict::LikelyOk => Reasoning::new(
            Finding::Fast,
            Advice::CheckIfStillSlow {
                database: database_argument(backup),
            },
        ),
        _ => Reasoning::new(Finding::FastButNoProof, test_the_disks(backup)),
    };
    match backup.limit {
        Limit::Unknown => reasoning,
        limit => reasoning.and([Finding::PaceSetBy { limit }]),
    }
}

fn slow(backup: &Rated<'_>, evidence: &Evidence) -> Reasoning {
    let time = evidence.time;
    let for_the_host = if load::had_other_load(backup) || backup.disk == DiskVerdict::Suspect {
        Advice::FindOtherDiskLoad
    } else if backup.route() != Some(Route::Embedded) {
        Advice::CheckForTheHost {
            database: database_argument(backup),
        }
    } else {
        Advice::ProbeForTheHost {
            database: file_argument(backup),
        }
    };
    match backup.limit {
        Limit::DatabaseDisk => {
            let finding = Finding::DatabaseDiskIsLimit {
                share: time.on_database_disk(),
            };
            Reasoning::new(finding, for_the_host).and(device(evidence.database_volume.as_ref()))
        }
        Limit::BackupDisk => {
            let finding = Finding::BackupDiskIsLimit {
                share: time.write_wait,
            };
            Reasoning::new(finding, Advice::MoveTheBackup)
                .and(device(evidence.backup_volume.as_ref()))
        }
        Limit::Disk if evidence.on_one_disk() => {
            let finding = Finding::SharedDiskIsLimit {
                share: time.on_any_disk(),
            };
            Reasoning::new(finding, Advice::MoveTheBackup)
                .and(device(evidence.database_volume.as_ref()))
        }
        Limit::Disk => Reasoning::new(
            Finding::BothDisksAreLimit {
                share: time.on_any_disk(),
            },
            for_the_host,
        ),
        Limit::Cpu if time.cpu_wait > time.running => Reasoning::new(
            Finding::WaitedForProcessor {
                share: time.cpu_wait,
            },
            for_a_starved_processor(evidence),
        ),
        Limit::Cpu => Reasoning::new(
            Finding::ProcessorIsLimit {
                share: time.running,
            },
            for_a_busy_core(backup),
        ),
        Limit::Connection => {
            let round_trips = cause::round_trips_per_mb(backup)
                .unwrap_or_default()
                .round() as u64;
            let advice = if backup.mode.piped {
                Advice::WriteAFileWithService
            } else {
                Advice::UseTheService
            };
            Reasoning::new(Finding::ConnectionIsLimit { round_trips }, advice)
        }
        Limit::GarbageCollection => Reasoning::new(
            Finding::GarbageIsLimit {
                share: time.database_write_wait,
            },
            Advice::AddNoGarbageSwitch,
        ),
        Limit::Unknown => {
            let why = why_unknown(backup, evidence);
            Reasoning::new(Finding::SlowForUnknownCause, why.advice).and(why.findings)
        }
    }
}

fn device(used: Option<&VolumeUse>) -> Option<Finding> {
    Some(Finding::Device {
        name: used?.volume.device.clone()?,
    })
}

pub fn for_a_starved_processor(evidence: &Evidence) -> Advice {
    match evidence.steal {
        Some(share) if share >= WITHHELD => Advice::AskAboutStealTime { share },
        _ if evidence.throttled >= Some(WITHHELD) => Advice::RaiseTheQuota,
        _ => Advice::FindOtherProcessorLoad,
    }
}

fn for_a_busy_core(backup: &Backup) -> Advice {
    if backup.mode.compressed {
        Advice::LeaveOutZip
    } else if backup.route() == Some(Route::LocalServer) {
        Advice::UseTheService
    } else {
        Advice::UseMoreCores
    }
}

fn why_unknown(backup: &Backup, evidence: &Evidence) -> Reasoning {
    let time = evidence.time;
    if backup.route().is_some_and(Route::is_remote) {
        let hint = cause::is_chatty(backup).then_some(Finding::ManyRoundTrips);
        Reasoning::new(Finding::ServerIsRemote, check(backup)).and(hint)
    } else if !cause::has_enough_samples(evidence) {
        Reasoning::new(Finding::TooFewSamples, test_the_disks(backup))
    } else if time.database_write_wait >= OBSCURING && backup.mode.collects_garbage != Some(false) {
        Reasoning::new(Finding::DatabaseWasWritten, Advice::AddNoGarbageSwitch)
    } else if time.mixed + time.database_write_wait >= OBSCURING {
        Reasoning::new(Finding::MixedWithOtherUsers, Advice::MeasureWhenQuiet)
    } else if backup.mode.piped {
        Reasoning::new(Finding::ReaderMaySetThePace, Advice::UseAPlainFile)
    } else if let Some(share) = evidence
        .computing_at_most
        .filter(|&most| most < LITTLE_WORK)
    {
        Reasoning::new(Finding::MostlyWaited { share }, test_the_disks(backup))
    } else if time.unexplained >= OBSCURING {
        Reasoning::new(Finding::WaitsAreHidden, test_the_disks(backup))
    } else {
        Reasoning::new(Finding::NoSingleCause, test_the_disks(backup))
    }
}

fn check(backup: &Backup) -> Advice {
    Advice::Check {
        database: database_argument(backup),
    }
}

/// `probe` needs the right to read the file, which only the embedded engine's user is known to have.
fn test_the_disks(backup: &Backup) -> Advice {
    if backup.route() == Some(Route::Embedded) {
        Advice::Probe {
            database: file_argument(backup),
        }
    } else {
        check(backup)
    }
}

pub fn database_argument(backup: &Backup) -> String {
    argument(backup.database.as_deref())
}

fn file_argument(backup: &Backup) -> String {
    argument(backup.facts().and_then(|facts| facts.path.as_deref()))
}
