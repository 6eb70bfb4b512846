//! What disk tests show, alone or beside a backup.

use super::of_backup::{database_argument, for_a_starved_processor};
use super::{Advice, Conclusion, DiskAnswer, Finding, Headline, Reasoning};
use crate::model::{Incident, Measurements, Obstacle, Probe, Route};
use crate::verdict::cache::may_bypass_the_cache;
use crate::verdict::cause::{Proof, shortage_of_processor};
use crate::verdict::faster::workers_to_try;
use crate::verdict::rated::is_slow;
use crate::verdict::{
    Agreement, CrossCheck, DiskVerdict, Duty, Faster, Limit, Part, Parts, Rated, Way, Weakness,
};

/// Of tests with no backup beside them.
pub fn conclude(measured: &Measurements, check: &CrossCheck) -> Conclusion {
    let parts = &check.parts;
    let headline = match parts.weak().first() {
        _ if check.weakest == Limit::Disk => Headline::BothDisksSlow,
        Some(&(duty, part)) => Headline::WeakPart {
            duty,
            is_slow: part.disk == DiskVerdict::Slow,
        },
        None => Headline::Disks { disk: check.disk },
    };
    let mut reasoning = of_weak_parts(parts).unwrap_or_else(|| of_sound_parts(parts));
    let are_pasted = measured.commits.is_empty() && !measured.probes.iter().any(Probe::is_ours);
    let is_from_check = measured
        .incidents
        .iter()
        .any(|incident| matches!(incident, Incident::SampleSkipped { .. }));
    let a_login_would_help = parts.reading.not_tested == Some(Obstacle::NoAccess) && !is_from_check;
    if check.disk == DiskVerdict::Unproven && (are_pasted || a_login_would_help) {
        reasoning.advice = Advice::CheckWithALogin;
    } else if is_from_check && reasoning.advice == Advice::TimeAWholeBackup {
        reasoning.advice = Advice::AllowTheSample;
    }
    Conclusion::new(headline, reasoning, Some(check.disk)).with_parts(parts.clone())
}

impl Conclusion {
    pub(super) fn with_parts(mut self, parts: Parts) -> Self {
        let are_all_sound = parts
            .each()
            .iter()
            .all(|(_, part)| part.disk >= DiskVerdict::LikelyOk);
        let is_any_sound = parts
            .each()
            .iter()
            .any(|(_, part)| part.disk >= DiskVerdict::LikelyOk);
        let were_disks_tested = parts.reading.was_tried() && parts.writing.was_tried();
        match self.answer {
            Some(DiskAnswer::Ok) if are_all_sound && parts.reading.latency_us.is_some() => {
                self.answer = Some(DiskAnswer::OkInAllParts);
            }
            Some(DiskAnswer::Unproven | DiskAnswer::NotTheLimit)
                if is_any_sound && were_disks_tested =>
            {
                self.answer = Some(DiskAnswer::NotAllTested);
            }
            _ => {}
        }
        self.parts = Some(parts);
        self
    }
}

fn of_weak_parts(parts: &Parts) -> Option<Reasoning> {
    let weak = parts.weak();
    let (_, worst) = weak.first()?;
    let mut findings: Vec<Finding> = weak
        .iter()
        .map(|&(duty, part)| weakness(duty, part))
        .collect();
    // One load on one disk is one finding.
    findings.dedup_by(|later, earlier| {
        let is_of_the_database = |finding: &Finding| {
            matches!(
                finding,
                Finding::SharedWithOtherLoad {
                    is_of_backups: false,
                    ..
                }
            )
        };
        is_of_the_database(later) && is_of_the_database(earlier)
    });
    // It would be read as the device of all of them.
    if weak.iter().all(|(_, part)| part.device() == worst.device()) {
        findings.extend(worst.device().map(|name| Finding::Device { name }));
    }
    let advice = if worst.weakness == Some(Weakness::OtherLoad) {
        Advice::FindOtherDiskLoad
    } else {
        Advice::SendToTheHost
    };
    Some(Reasoning { findings, advice })
}

fn weakness(duty: Duty, part: &Part) -> Finding {
    let latency = part.latency_us.unwrap_or_default();
    let is_slow = part.disk == DiskVerdict::Slow;
    match (part.weakness, duty) {
        (Some(Weakness::OtherLoad), _) => Finding::SharedWithOtherLoad {
            is_of_backups: duty == Duty::Writing,
            delivered: part.delivered_mb_per_s,
        },
        (Some(Weakness::Latency), Duty::Committing) if part.tested_by == Some(Way::Server) => {
            Finding::SlowCommits {
                latency,
                count: part.requests_per_second().unwrap_or_default(),
                is_slow,
            }
        }
        (Some(Weakness::Latency), Duty::Committing) => {
            Finding::TestedSlowWrites { latency, is_slow }
        }
        (Some(Weakness::Latency), _) if is_slow => Finding::TestedSlowReads { latency },
        (Some(Weakness::Latency), _) => Finding::TestedSuspect { latency },
        _ if part.reads_page_by_page() => Finding::ReadsPageByPage {
            latency,
            speed: part.mb_per_s.unwrap_or_default(),
        },
        _ => Finding::TestedSlow {
            duty,
            speed: part.mb_per_s.unwrap_or_default(),
        },
    }
}

fn untested(parts: &Parts) -> impl Iterator<Item = Finding> {
    let finding = |(duty, part): (Duty, &Part)| {
        Some(Finding::NotTested {
            duty,
            obstacle: part.not_tested?,
        })
    };
    parts.each().into_iter().filter_map(finding)
}

fn of_sound_parts(parts: &Parts) -> Reasoning {
    match parts.verdict() {
        DiskVerdict::Ok => Reasoning::new(Finding::TestedFast, Advice::LookBeyondTheDisks),
        DiskVerdict::LikelyOk if !parts.committing.was_tried() => {
            Reasoning::new(Finding::TestedLikelyFast, Advice::CheckWithALogin).and(untested(parts))
        }
        DiskVerdict::LikelyOk => {
            Reasoning::new(Finding::TestedLikelyFast, Advice::TimeAWholeBackup)
        }
        _ => Reasoning {
            findings: untested(parts).collect(),
            advice: to_test_the_rest(parts),
        },
    }
}

fn to_test_the_rest(parts: &Parts) -> Advice {
    let any = |obstacle| {
        parts
            .each()
            .iter()
            .any(|(_, part)| part.not_tested == Some(obstacle))
    };
    if any(Obstacle::InMemory) {
        Advice::UseRealDisks
    } else if any(Obstacle::BusyProcessor) {
        Advice::FindOtherProcessorLoad
    } else if parts.writing.not_tested.is_some() {
        Advice::GiveAWritableFolder
    } else {
        Advice::AskForAScratchFolder
    }
}

/// Tells one story of a backup and its disks. `own` is what the backup shows by itself.
pub fn reason_beside(
    backup: &Rated<'_>,
    own: Reasoning,
    parts: &Parts,
    check: &CrossCheck,
) -> Reasoning {
    if let Some(tested) = of_weak_parts(parts) {
        return beside_a_weak_disk(backup, own, tested, parts, check);
    }
    let were_disks_tested = check.parts.reading.was_tried() || check.parts.writing.was_tried();
    if !backup.finished() || !were_disks_tested {
        return own;
    }
    let mut reasoning = of_sound_parts(parts);
    if reasoning.advice == Advice::AskForAScratchFolder {
        if !backup.is_from_check() {
            reasoning.advice = Advice::Check {
                database: database_argument(backup),
            };
        } else if backup.route().is_some_and(Route::is_remote) {
            reasoning.advice = Advice::AskForTheFioJob;
        }
    }
    if is_slow(backup) {
        reasoning = beside_a_slow_backup(backup, own, reasoning, check);
    }
    // An open question about the disks comes before a faster backup, unless the backup is slow.
    let is_settled = parts.verdict() != DiskVerdict::Unproven || is_slow(backup);
    let mut reasoning = with_a_faster_way(backup, reasoning, is_settled);
    // The lines on the three parts say it too.
    let is_of_a_gap = |finding: &Finding| matches!(finding, Finding::NotTested { .. });
    if !reasoning.findings.iter().all(is_of_a_gap) && backup.session().is_some() {
        reasoning.findings.retain(|finding| !is_of_a_gap(finding));
    }
    reasoning
}

fn beside_a_weak_disk(
    backup: &Rated<'_>,
    own: Reasoning,
    tested: Reasoning,
    parts: &Parts,
    check: &CrossCheck,
) -> Reasoning {
    if !backup.finished() {
        return own.and(tested.findings);
    }
    if parts.reading.reads_page_by_page() && may_bypass_the_cache(backup) {
        return Reasoning {
            advice: Advice::LetTheSystemCache,
            ..tested.and([Finding::BypassesTheCache])
        };
    }
    // Only the backup showed it, and its own words say how.
    let by_the_backup_alone = |(_, part): &(Duty, &Part)| {
        part.tested_by == Some(Way::Backup)
            && part.weakness == Some(Weakness::Speed)
            && !part.reads_page_by_page()
    };
    if parts.weak().iter().all(by_the_backup_alone) {
        let would_repeat = matches!(
            own.advice,
            Advice::ProbeForTheHost { .. } | Advice::CheckForTheHost { .. }
        );
        let advice = if would_repeat && check.parts.writing.was_tried() {
            tested.advice
        } else {
            own.advice
        };
        return Reasoning { advice, ..own };
    }
    if is_slow(backup) && backup.limit.is_other_than_a_disk() {
        return tested.and(own.findings);
    }
    // Only beside a slow disk does a backup that outran it need explaining.
    let outran_it = check.backup == Some(Agreement::Faster)
        && !backup.limit.is_disk()
        && parts.reading.weakness == Some(Weakness::Speed);
    tested.and(outran_it.then_some(Finding::FasterThanTested))
}

fn beside_a_slow_backup(
    backup: &Rated<'_>,
    own: Reasoning,
    tested: Reasoning,
    check: &CrossCheck,
) -> Reasoning {
    if backup.limit.is_other_than_a_disk() {
        return own.and(tested.findings);
    }
    if check.backup == Some(Agreement::Slower) && check.disk >= DiskVerdict::LikelyOk {
        return Reasoning {
            advice: Advice::LookAtProcessorAndSwitches,
            ..tested.and([Finding::SlowerThanTested])
        };
    }
    // The backup's own advice is to test the disks, which has just been done.
    Reasoning {
        findings: [own.findings, tested.findings].concat(),
        advice: tested.advice,
    }
}

fn with_a_faster_way(backup: &Rated<'_>, mut reasoning: Reasoning, may_advise: bool) -> Reasoning {
    if let (Some(share), Some(evidence)) = (shortage_of_processor(backup), backup.evidence()) {
        if !is_slow(backup) || backup.proof != Proof::ShareOfProcessor {
            reasoning
                .findings
                .insert(0, Finding::ShortOfProcessor { share });
        }
        reasoning.advice = for_a_starved_processor(evidence);
    } else if let Some(Faster {
        command,
        gain,
        is_lower_bound,
        ..
    }) = Faster::of(backup).filter(|_| may_advise)
    {
        reasoning.advice = Advice::UseThisCommand {
            command,
            gain,
            is_lower_bound,
        };
    }
    reasoning.and(workers_to_try(backup).map(|count| Finding::TryWorkers { count }))
}
