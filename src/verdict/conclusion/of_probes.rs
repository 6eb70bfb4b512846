//! What disk tests show, alone or beside a backup.

use super::{Advice, Conclusion, Finding, Headline, Reasoning};
use crate::model::Probe;
use crate::verdict::rated::is_slow;
use crate::verdict::{Agreement, CrossCheck, DiskVerdict, Rated, is_concerning};

pub fn conclude(probes: &[Probe], check: Option<&CrossCheck>) -> Conclusion {
    let Some(check) = check.filter(|check| check.disk != DiskVerdict::Unproven) else {
        let advice = if probes.iter().any(Probe::reached_only_memory) {
            Advice::UseRealDisks
        } else if probes.iter().any(Probe::is_ours) {
            Advice::ProbeWithMoreRights
        } else {
            Advice::Probe {
                database: "DATABASE".to_owned(),
            }
        };
        let disk = DiskVerdict::Unproven;
        return Conclusion::new(
            Headline::Disks { disk },
            Reasoning::new(too_little(check), advice),
            Some(disk),
        );
    };
    let headline = match check.disk {
        DiskVerdict::Slow => Headline::SlowDisk {
            weakest: check.weakest,
        },
        disk => Headline::Disks { disk },
    };
    Conclusion::new(headline, reason(check), Some(check.disk))
}

fn too_little(check: Option<&CrossCheck>) -> Finding {
    Finding::TestedTooLittle {
        reads_tested: check.is_some_and(|check| check.random_read_latency_us.is_some()),
        writes_tested: check.is_some_and(|check| check.writes_tested),
    }
}

fn reason(check: &CrossCheck) -> Reasoning {
    let latency = check.random_read_latency_us.unwrap_or_default();
    let device = check.device.clone().map(|name| Finding::Device { name });
    let is_slow = check.disk == DiskVerdict::Slow;
    let slow_writes = check.write_latency_us.filter(|writing| *writing > latency);
    match check.disk {
        DiskVerdict::Slow if check.highest_mb_per_s.is_some_and(is_concerning) => {
            let finding = Finding::TestedSlow {
                weakest: check.weakest,
                speed: check.highest_mb_per_s.unwrap_or_default(),
            };
            Reasoning::new(finding, Advice::SendToTheHost).and(device)
        }
        DiskVerdict::Slow | DiskVerdict::Suspect => {
            let finding = match slow_writes {
                Some(latency) => Finding::TestedSlowWrites { latency, is_slow },
                None if is_slow => Finding::TestedSlowReads { latency },
                None => Finding::TestedSuspect { latency },
            };
            Reasoning::new(finding, Advice::SendToTheHost).and(device)
        }
        DiskVerdict::Unproven => {
            Reasoning::new(too_little(Some(check)), Advice::ProbeWithMoreRights)
        }
        DiskVerdict::LikelyOk => Reasoning::new(
            Finding::TestedLikelyFast { latency },
            Advice::TimeAWholeBackup,
        ),
        DiskVerdict::Ok => Reasoning::new(Finding::TestedFast, Advice::LookBeyondTheDisks),
    }
}

/// Tells one story: whichever of the two decided the verdict gives the finding. `own` is the backup's.
pub fn reason_beside(backup: &Rated<'_>, own: Reasoning, check: &CrossCheck) -> Reasoning {
    let tested = reason(check);
    if !backup.finished() {
        return own.and(tested.findings);
    }
    if backup.disk != check.disk {
        return match backup.disk {
            DiskVerdict::Slow => Reasoning {
                advice: Advice::SendToTheHost,
                ..own
            },
            _ => own,
        };
    }
    if is_slow(backup) && check.disk != DiskVerdict::Slow {
        if backup.limit.is_other_than_a_disk() {
            return own.and(tested.findings);
        }
        if check.backup == Some(Agreement::Slower) {
            let findings = tested.and([Finding::SlowerThanTested]).findings;
            return Reasoning {
                findings,
                advice: Advice::LookAtProcessorAndSwitches,
            };
        }
    }
    // Only beside a slow disk does a backup that outran it need explaining.
    let outran_them = check.backup == Some(Agreement::Faster) && check.disk == DiskVerdict::Slow;
    tested.and(outran_them.then_some(Finding::FasterThanTested))
}

/// Our own tests ran and gave no verdict, so advising them again would lead nowhere.
pub fn reason_after_too_little(own: Reasoning, check: Option<&CrossCheck>) -> Reasoning {
    match own.advice {
        Advice::ProbeForTheHost { .. } => Reasoning {
            advice: Advice::SendToTheHost,
            ..own
        },
        Advice::Probe { .. } => Reasoning {
            advice: Advice::ProbeWithMoreRights,
            ..own
        }
        .and([too_little(check)]),
        _ => own,
    }
}
