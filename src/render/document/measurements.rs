//! Repeated runs, probes and comparisons.

use super::histories::{result_cell, speed_cell};
use super::{Block, Figure, Section, cell, facts, section, table};
use crate::model::{Agreement, Backup, Comparison, CrossCheck, Probe, Report, Summary, Trial, metric_label};
use crate::verdict::figure;

const MOST_PROBES: usize = 30;

/// With as many digits as mean something.
pub fn number(value: f64) -> String {
    if value.is_nan() {
        return "-".to_owned();
    }
    let decimals = [1000.0, 10.0, 1.0].iter().filter(|&&bound| value.abs() < bound).count();
    format!("{value:.decimals$}")
}

pub fn runs(report: &Report) -> Section<'_> {
    let row = |(index, backup): (usize, &Backup)| {
        let part = backup.trial.map_or(String::new(), |trial| {
            if trial == Trial::WarmUp { "warm-up, not counted".to_owned() } else { trial.to_string() }
        });
        vec![
            (index + 1).to_string(),
            part,
            speed_cell(backup),
            cell(backup.seconds),
            result_cell(backup),
            cell(backup.cache),
        ]
    };
    let rows = table(
        &[">run", "part", ">MB/s", ">time", "result", "cache"],
        report.backups.iter().enumerate().map(row),
    );
    let streams = report.streams.as_ref().map(|streams| {
        let (each, alone) = (figure(streams.each_mb_per_s), figure(streams.alone_mb_per_s));
        Block::Text(format!(
            "{} backups at once ran at {each} each, against {alone} alone: a loss of {}. The published desktop lost {} with two.",
            streams.count, streams.loss, streams.published_loss
        ))
    });
    section("Runs", [rows.filter(|_| report.backups.len() > 1), streams])
}

pub fn summaries(report: &Report) -> Section<'_> {
    let row = |summary: &Summary| {
        let interval = summary.interval.map(|[_, high]| format!("+/-{}", number(high - summary.mean)));
        let spread = summary.spread.map(|spread| format!("{:.1}%", spread.0 * 100.0));
        vec![
            metric_label(&summary.metric),
            number(summary.mean),
            cell(interval),
            number(summary.min),
            number(summary.max),
            cell(spread),
        ]
    };
    let runs = report.summaries.first().map_or(0, |summary| summary.runs);
    let rows =
        table(&["metric", ">mean", ">95% CI", ">min", ">max", ">spread"], report.summaries.iter().map(row));
    section(if runs == 1 { "One run".to_owned() } else { format!("Over {runs} runs") }, [rows])
}

pub fn probes(report: &Report) -> Section<'_> {
    let millis =
        |latency: Option<crate::model::Micros>| cell(latency.map(|latency| number(latency.0 / 1000.0)));
    let row = |probe: &Probe| {
        let latencies = [probe.mean_latency_us, probe.p95_latency_us, probe.p99_latency_us].map(millis);
        [probe.profile(), number(probe.mb_per_s.0), cell(probe.iops.map(number))]
            .into_iter()
            .chain(latencies)
            .collect()
    };
    // Repeats are in the summary; the table shows the last of each.
    let is_repeated = |(index, probe): &(usize, &Probe)| {
        probe.session.is_some()
            && report.probes[index + 1..]
                .iter()
                .take(MOST_PROBES)
                .any(|later| later.profile() == probe.profile())
    };
    let shown: Vec<&Probe> = report
        .probes
        .iter()
        .enumerate()
        .filter(|pair| !is_repeated(pair))
        .map(|(_, probe)| probe)
        .take(MOST_PROBES)
        .collect();
    let mut places: Vec<(&str, Option<String>)> = Vec::new();
    for probe in &shown {
        let device = probe.volume.as_ref().map(|volume| format!(" ({})", volume.label())).unwrap_or_default();
        let place = match &probe.target {
            Some(target) if probe.session.is_some() => (
                if probe.pattern.name().ends_with("read") { "reads" } else { "writes" },
                format!("{target}{device}, {}", probe.engine),
            ),
            _ => ("source", format!("{}, {}", probe.source, probe.engine)),
        };
        if !places.contains(&(place.0, Some(place.1.clone()))) {
            places.push((place.0, Some(place.1)));
        }
    }
    let rows = table(
        &["test", ">MB/s", ">IOPS", ">mean ms", ">p95 ms", ">p99 ms"],
        shown.iter().map(|probe| row(probe)),
    );
    let chart = report.cross_check.as_ref().map(|_| Block::Figure(Figure::Probes));
    section(
        "Disk tests",
        [chart, rows, facts(places), report.cross_check.as_ref().and_then(allowance).map(Block::Text)],
    )
}

fn allowance(check: &CrossCheck) -> Option<String> {
    let highest = figure(check.highest_mb_per_s?);
    let range = check.lowest_mb_per_s.map_or(format!("at most {highest}"), |lowest| {
        format!("between {lowest} and {highest}, depending on how scattered the pages are")
    });
    let backup = match check.backup {
        Some(Agreement::Agrees) => " The backup agrees with that.",
        Some(Agreement::Faster) => " The backup was faster, so a cache helped it.",
        Some(Agreement::Slower) => " The backup was slower, so something else limited it.",
        None => "",
    };
    Some(format!(
        "These disks allow a backup {range}.{backup} A short test cannot outlast a cloud volume's burst credit or a host's cache."
    ))
}

pub fn comparisons(report: &Report) -> Vec<Section<'_>> {
    let row = |comparison: &Comparison| {
        let name = comparison.label();
        let interval =
            comparison.interval.map(|[_, high]| format!("+/-{:.1}", high.0 - comparison.percent.0));
        let verdict = format!("{}{}", comparison.verdict, if comparison.primary { "*" } else { "" });
        vec![
            name,
            number(comparison.before),
            number(comparison.after),
            comparison.percent.to_string(),
            cell(interval),
            verdict,
        ]
    };
    let caveat = |comparison: &Comparison| {
        let unlike = comparison.unlike.as_ref().map(|reason| format!("not comparable; {reason}"));
        let more = comparison.more_runs.map(|runs| format!("about {runs} more on each side would settle it"));
        let noise = comparison
            .day_noise
            .map(|noise| format!("the interval includes {:.1}% day-to-day noise", noise.0 * 100.0));
        unlike
            .or(more)
            .or(noise)
            .filter(|_| comparison.primary)
            .map(|caveat| format!("{}: {caveat}.", comparison.label()))
    };
    let first = report.comparisons.first();
    let counts = first.map(|first| {
        format!(
            "* decides the outcome. Runs: {} before, {} after.",
            first.before_runs.len(),
            first.after_runs.len()
        )
    });
    let changed = |difference: &crate::model::Difference| {
        format!(
            "{}: {} -> {}",
            difference.condition,
            cell(difference.before.as_ref()),
            cell(difference.after.as_ref())
        )
    };
    let blocks = [
        first.map(|_| Block::Figure(Figure::Changes)),
        table(
            &["metric", ">before", ">after", ">change", ">95% CI", "verdict"],
            report.comparisons.iter().map(row),
        ),
        counts.map(Block::Text),
        Some(Block::List(report.comparisons.iter().filter_map(caveat).collect())),
    ];
    let differences = Some(Block::List(report.differences.iter().map(changed).collect()));
    vec![section("Before and after", blocks), section("What differs, likeliest cause first", [differences])]
}
