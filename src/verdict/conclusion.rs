//! The one overall answer of a report, and its next step.

use super::band::figure;
use super::explain::{check_command, disk_answer, explain, headline};
use super::explain_trend::describe_change;
use crate::model::*;

pub fn conclude(report: &Report) -> Conclusion {
    let mut conclusion = if let Some(backup) = report.subject() {
        of_backup(backup, report.cross_check.as_ref())
    } else if !report.backups.is_empty() {
        of_histories(report)
    } else if !report.probes.is_empty() {
        of_probes(report.cross_check.as_ref())
    } else if let Some(benchmark) = report.benchmarks.first() {
        Conclusion {
            headline: format!("{}: {}", benchmark.tool, counted(report.benchmarks.len(), "run")),
            finding: "A benchmark means most beside another taken after a change.".to_owned(),
            next_step: "Repeat it after the change, then run `gbakmeter compare BEFORE AFTER`.".to_owned(),
            ..Conclusion::default()
        }
    } else if !report.comparisons.is_empty() {
        Conclusion::default()
    } else {
        Conclusion {
            headline: "Nothing found".to_owned(),
            finding: "No backup or benchmark result was found.".to_owned(),
            next_step: "Give gbak logs made with -v, .fbk files, a sheet, or benchmark output.".to_owned(),
            ..Conclusion::default()
        }
    };
    if !report.comparisons.is_empty() {
        conclusion = Conclusion { disk: conclusion.disk, ..of_comparisons(report) };
    } else if let Some(disk) = conclusion.disk {
        conclusion.confidence = format!("Is the disk slow? {}", disk_answer(disk));
    }
    conclusion
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn of_backup(backup: &Backup, probes: Option<&CrossCheck>) -> Conclusion {
    let explanation = explain(backup);
    let name = backup.short_name().map(|name| format!("{name}: ")).unwrap_or_default();
    let mut conclusion = Conclusion {
        headline: name + &headline(backup),
        finding: explanation.finding,
        next_step: explanation.next_step,
        disk: backup.status.finished().then_some(backup.disk),
        ..Conclusion::default()
    };
    let Some(check) = probes.filter(|check| check.disk != DiskVerdict::Unproven) else { return conclusion };
    let probed = of_probes(Some(check));
    conclusion.disk = Some(backup.disk);
    let slow = backup.mb_per_s.is_some_and(super::band::is_concerning);
    let has_other_cause = slow && !backup.limited_by.is_disk() && backup.limited_by != Limit::Unknown;
    match backup.disk {
        _ if !backup.status.finished() => conclusion.finding += &format!(" {}", probed.finding),
        DiskVerdict::Slow if check.disk != DiskVerdict::Slow => conclusion.next_step = SEND_IT.to_owned(),
        DiskVerdict::Ok if check.disk != DiskVerdict::Ok => {}
        _ if has_other_cause && check.disk != DiskVerdict::Slow => {
            conclusion.finding += &format!(" {}", probed.finding)
        }
        _ if slow && check.backup == Some(Agreement::Slower) && backup.disk != DiskVerdict::Slow => {
            conclusion.finding = format!(
                "{} The backup was slower than they allow, so something else held it back.",
                probed.finding
            );
            conclusion.next_step =
                "Check the processor's load during the backup, and try gbak with -g and -se.".to_owned();
        }
        _ => {
            let cached = check.backup == Some(Agreement::Faster);
            let aside = if cached { " The backup was faster than that only because of a cache." } else { "" };
            (conclusion.finding, conclusion.next_step) = (probed.finding + aside, probed.next_step);
        }
    }
    conclusion
}

const SEND_IT: &str = "Send this report to the hosting team and ask about that volume's limits.";

fn of_probes(check: Option<&CrossCheck>) -> Conclusion {
    let disk = check.map_or(DiskVerdict::Unproven, |check| check.disk);
    let device =
        check.and_then(|check| check.device.as_ref()).map(|name| format!(" ({name})")).unwrap_or_default();
    let highest = check.and_then(|check| check.highest_mb_per_s).map(figure).unwrap_or_default();
    let latency = check.and_then(|check| check.random_read_latency_us).unwrap_or_default();
    let (headline, finding, next_step) = match (disk, check.map(|check| check.weakest)) {
        (DiskVerdict::Slow, Some(Limit::Disk)) => {
            ("Reading and writing are both SLOW".to_owned(), format!("Both the database disk{device} and the backup disk are slow: together they allow {highest} at most."), SEND_IT)
        }
        (DiskVerdict::Slow, Some(weakest)) => {
            (format!("The {weakest} is SLOW"), format!("The {weakest}{device} is slow: it delivers {highest} at most."), SEND_IT)
        }
        (DiskVerdict::Suspect, _) => (
            "The database disk is SUSPECT".to_owned(),
            format!("A random read on the database disk{device} takes {latency}, like a hard disk or a crowded volume."),
            SEND_IT,
        ),
        (DiskVerdict::Ok, _) => (
            "The disks are OK".to_owned(),
            "The disks are fine: random reads of the database and flushed writes both exceed 20 MB/s.".to_owned(),
            "If users still find it slow, look at the processor and the queries rather than the disks.",
        ),
        (DiskVerdict::LikelyOk, _) => (
            "The disks are LIKELY OK".to_owned(),
            format!("The disks look fine: a random read takes {latency}."),
            "For proof, time a whole backup of the uncached database: `gbakmeter run DATABASE BACKUP_FOLDER`.",
        ),
        _ => (
            "No verdict on the disks".to_owned(),
            "These results do not show what a backup needs: random reads at depth 1 and flushed writes, past any cache.".to_owned(),
            "Run `gbakmeter probe DATABASE BACKUP_FOLDER` on the real volumes.",
        ),
    };
    Conclusion {
        headline,
        finding,
        next_step: next_step.to_owned(),
        disk: Some(disk),
        ..Conclusion::default()
    }
}

fn of_histories(report: &Report) -> Conclusion {
    let Some((worst, latest)) = report.latest_backups().next() else { return Conclusion::default() };
    let mut conclusion =
        of_backup(latest, report.cross_check.as_ref().filter(|check| check.backup.is_some()));
    let failed: usize = report.databases.iter().map(|history| history.failed).sum();
    let failed = if failed > 0 { format!(", {failed} failed") } else { String::new() };
    let count = counted(report.backups.len(), "backup");
    conclusion.headline = match report.databases.len() {
        1 => format!("{}: {count}{failed}; latest {}", worst.label, headline(latest)),
        databases => {
            format!("{databases} databases, {count}{failed}; worst is {}: {}", worst.label, headline(latest))
        }
    };
    let last_fall = worst.changes.last().filter(|change| change.percent.0 < 0.0);
    if let Some(change) = last_fall.filter(|_| latest.status.finished()) {
        conclusion.finding = format!("{} {}", describe_change(change), conclusion.finding);
        let ask = match change.kind {
            ChangeKind::Step => "Ask what changed on the server or its host that day",
            ChangeKind::Drift => "Look for a filling volume, growing load or a fragmenting database",
        };
        conclusion.next_step = format!("{ask}; {} shows the cause now.", check_command(latest));
    }
    conclusion
}

fn of_comparisons(report: &Report) -> Conclusion {
    let (outcome, recommendation) = super::compare::overall(&report.comparisons);
    let primaries = || report.comparisons.iter().filter(|comparison| comparison.primary);
    let deciding = primaries().filter(|comparison| comparison.verdict == outcome);
    let deciding = deciding.max_by(|a, b| a.percent.0.abs().total_cmp(&b.percent.0.abs()));
    let change = deciding
        .map(|c| {
            if c.percent.0.is_nan() || c.failing.is_some() {
                format!(": {}", c.label().trim_end_matches(" MB/s"))
            } else {
                format!(": {} {}", c.label(), c.percent)
            }
        })
        .unwrap_or_default();
    let unlike = primaries().find_map(|comparison| comparison.unlike.as_ref());
    let suspect = report
        .differences
        .first()
        .map(|difference| format!(" Start with what differs: {}.", difference.condition));
    let failing = primaries().find_map(|comparison| comparison.failing);
    let finding = match (outcome, unlike) {
        _ if failing.is_some() => {
            format!("{} of the backups since the change have failed.", failing.unwrap_or_default())
        }
        (Outcome::Worse, _) => "It got worse, by more than the tolerance and more than the noise.".to_owned(),
        (Outcome::Better, _) => {
            "It got better, by more than the tolerance and more than the noise.".to_owned()
        }
        (Outcome::Same, _) => "Every primary metric is within its tolerance.".to_owned(),
        (_, Some(unlike)) => format!("The two sides are not the same measurement ({unlike})."),
        (_, None) => "The runs are too few or too noisy to tell.".to_owned(),
    };
    let next_step = match (recommendation, primaries().filter_map(|comparison| comparison.more_runs).max()) {
        (Recommendation::Keep, _) => "Keep the change.".to_owned(),
        (Recommendation::RollBack, _) => {
            format!("Roll back, then look for the cause.{}", suspect.unwrap_or_default())
        }
        (Recommendation::Investigate, _) => {
            format!("Investigate before keeping the change.{}", suspect.unwrap_or_default())
        }
        _ if unlike.is_some() => "Rerun one side in the same way as the other.".to_owned(),
        (_, Some(more)) => {
            format!("Rerun: about {} more on each side should settle it.", counted(more, "run"))
        }
        _ if outcome == Outcome::Inconclusive => {
            "Rerun at a quieter time: more runs alone would not settle it.".to_owned()
        }
        _ => "Rerun to confirm: latency rose, though within its tolerance.".to_owned(),
    };
    Conclusion {
        headline: format!("{}{change}", outcome.to_string().to_uppercase()),
        finding,
        confidence: "Each verdict rests on a 95% interval for the difference of the means (Welch)."
            .to_owned(),
        next_step,
        disk: None,
        outcome: Some(outcome),
        recommendation: Some(recommendation),
    }
}
