//! The one overall answer of a report, and its next step.

mod of_backup;
mod of_comparisons;
mod of_histories;
mod of_probes;
mod of_restores;
mod statements;

pub use of_histories::{change_finding, finding_of, window_findings};
pub use of_restores::result_of as restore_result;
pub use statements::{Advice, DiskAnswer, Finding, Headline, RestoreResult};

use super::rated::{is_fast, is_slow};
use super::{
    Comparison, CrossCheck, DiskVerdict, History, Limits, Need, Parts, Rated, Recommendation,
    Recovery, Verdict,
};
use crate::model::{Incident, Measurements};
use std::collections::BTreeSet;

#[derive(Debug, Clone, PartialEq)]
pub struct Conclusion {
    pub headline: Headline,
    pub answer: Option<DiskAnswer>,
    pub findings: Vec<Finding>,
    pub advice: Advice,
    pub disk: Option<DiskVerdict>,
    /// Where there were tests, or a backup was watched.
    pub parts: Option<Parts>,
    pub compared: Option<(Verdict, Recommendation)>,
    pub tone: Tone,
}

/// The colour of the headline.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Neutral,
    Doubtful,
    Bad,
}

/// What a conclusion is drawn from.
pub struct Grounds<'a> {
    pub measured: &'a Measurements,
    pub backups: &'a [Rated<'a>],
    pub subject: Option<usize>,
    pub databases: &'a [History],
    pub stray_recoveries: &'a [Recovery],
    pub limits: Limits,
    pub cross_check: Option<&'a CrossCheck>,
    pub comparisons: &'a [Comparison<'a>],
}

/// What was found, and what to do about it.
struct Reasoning {
    findings: Vec<Finding>,
    advice: Advice,
}

impl Reasoning {
    fn new(finding: Finding, advice: Advice) -> Self {
        Self {
            findings: vec![finding],
            advice,
        }
    }

    fn and(mut self, findings: impl IntoIterator<Item = Finding>) -> Self {
        self.findings.extend(findings);
        self
    }
}

impl Conclusion {
    fn new(headline: Headline, reasoning: Reasoning, disk: Option<DiskVerdict>) -> Self {
        let (answer, tone) = match disk {
            None => (None, Tone::Neutral),
            Some(DiskVerdict::Slow) => (Some(DiskAnswer::Slow), Tone::Bad),
            Some(DiskVerdict::Suspect) => (Some(DiskAnswer::Suspect), Tone::Doubtful),
            Some(DiskVerdict::Unproven) => (Some(DiskAnswer::Unproven), Tone::Neutral),
            Some(DiskVerdict::LikelyOk) => (Some(DiskAnswer::LikelyOk), Tone::Good),
            Some(DiskVerdict::Ok) => (Some(DiskAnswer::Ok), Tone::Good),
        };
        let Reasoning { findings, advice } = reasoning;
        Self {
            headline,
            answer,
            findings,
            advice,
            disk,
            parts: None,
            compared: None,
            tone,
        }
    }
}

pub fn conclude(grounds: &Grounds<'_>) -> Conclusion {
    let mut own = of_measurements(grounds);
    // A backup that cannot be restored is no good, however fast it was.
    let attached = grounds
        .databases
        .iter()
        .filter_map(|history| history.recovery.as_ref());
    let mut recoveries = attached.chain(grounds.stray_recoveries);
    let is_told = |finding: &Finding| {
        matches!(
            finding,
            Finding::RestoreFailed | Finding::RestoreOfFailed { .. }
        )
    };
    if let Some(failed) = recoveries.find(|recovery| recovery.has_failed)
        && !own.findings.iter().any(is_told)
    {
        let finding = Finding::RestoreOfFailed {
            name: failed.full_name.clone(),
        };
        // Only a failed backup is more urgent.
        if grounds
            .databases
            .iter()
            .any(|history| history.has(Need::Failed))
        {
            own.findings.push(finding);
        } else {
            own.findings.insert(0, finding);
            own.advice = Advice::RepeatTheRestore;
        }
        own.tone = Tone::Bad;
    }
    if grounds.comparisons.is_empty() {
        return own;
    }
    Conclusion {
        disk: own.disk,
        ..of_comparisons::conclude(grounds)
    }
}

fn of_measurements(grounds: &Grounds<'_>) -> Conclusion {
    let measured = grounds.measured;
    let worst = grounds.databases.first();
    if let (Some(row), Some(history)) = (grounds.subject, worst)
        && !history.has(Need::RestoreFailed)
    {
        let mut conclusion = of_one_backup(&grounds.backups[row], grounds.cross_check);
        conclusion.add_window(history, grounds.limits);
        return conclusion;
    }
    if let Some(worst) = worst {
        return of_histories::conclude(grounds, worst);
    }
    if let Some(check) = grounds.cross_check {
        return of_probes::conclude(measured, check);
    }
    if let Some(worst) = grounds.stray_recoveries.first() {
        return of_restores::conclude(&measured.restores[worst.latest]);
    }
    if measured.benchmarks.is_empty() {
        return of_nothing(&measured.incidents);
    }
    let tools: BTreeSet<&str> = measured
        .benchmarks
        .iter()
        .map(|run| run.tool.as_str())
        .collect();
    let headline = Headline::Benchmark {
        tool: Vec::from_iter(tools).join(", "),
        count: measured.benchmarks.len(),
    };
    Conclusion::new(
        headline,
        Reasoning::new(Finding::BenchmarkAlone, Advice::RepeatAfterTheChange),
        None,
    )
}

fn of_nothing(incidents: &[Incident]) -> Conclusion {
    for incident in incidents {
        if let Incident::SeveralFigures {
            sizes,
            times,
            arguments,
        } = incident.clone()
        {
            let reasoning = Reasoning::new(
                Finding::SeveralFigures { sizes, times },
                Advice::Rate { arguments },
            );
            return Conclusion::new(Headline::SeveralFigures, reasoning, None);
        }
    }
    let is_own_report = |incident: &Incident| matches!(incident, Incident::OwnReport { .. });
    let reasoning = if incidents.iter().any(is_own_report) {
        Reasoning::new(Finding::OnlyOwnReport, Advice::GiveASavedReport)
    } else {
        Reasoning::new(Finding::NothingFound, Advice::GiveOtherInput)
    };
    Conclusion::new(Headline::NothingFound, reasoning, None)
}

fn of_one_backup(backup: &Rated<'_>, tested: Option<&CrossCheck>) -> Conclusion {
    let with_backup = |tests: &Parts| tests.with_backup(backup, backup.cache, backup.limit);
    let parts = match tested {
        Some(check) => Some(with_backup(&check.parts)),
        None => backup
            .evidence()
            .map(|_| with_backup(&Parts::of_tests(&[], &[], &[]))),
    };
    let mut reasoning = of_backup::reason(backup);
    if let (Some(parts), Some(check)) = (&parts, tested) {
        reasoning = of_probes::reason_beside(backup, reasoning, parts, check);
    }
    let has_verdict =
        backup.finished() || tested.is_some_and(|check| check.disk != DiskVerdict::Unproven);
    let headline = headline_of(backup, parts.as_ref());
    let mut conclusion = Conclusion::new(headline, reasoning, has_verdict.then_some(backup.disk));
    if backup.disk == DiskVerdict::Unproven
        && is_slow(backup)
        && backup.limit.is_other_than_a_disk()
    {
        conclusion.answer = Some(DiskAnswer::NotTheLimit);
    }
    if !backup.finished() {
        conclusion.tone = Tone::Bad;
    } else if is_slow(backup) && conclusion.tone != Tone::Bad {
        conclusion.tone = Tone::Doubtful;
    }
    match parts {
        Some(parts) => conclusion.with_parts(parts),
        None => conclusion,
    }
}

fn headline_of(backup: &Rated<'_>, parts: Option<&Parts>) -> Headline {
    let rating = backup.rating();
    let Some(name) = backup.short_name().map(str::to_owned) else {
        return Headline::Backup { rating };
    };
    // A good rating must not stand above a slow disk.
    let weak = parts.map_or_default(Parts::weak);
    match weak.first() {
        Some(&(duty, part)) if is_fast(backup) => Headline::WeakPartBeside {
            name,
            duty,
            is_slow: part.disk == DiskVerdict::Slow,
        },
        _ => Headline::NamedBackup { name, rating },
    }
}
