//! Many backups: a ranking of the databases, then each one's nights.

use super::{Block, Extent, Figure, Section, cell, facts, listed, section, table};
use crate::model::{Backup, History, Report, Speed};
use crate::verdict::{describe_change, describe_growth, figure, headline};

/// A brief report details only the worst few databases.
const MOST_DETAILED: usize = 5;
const LATEST_ROWS: usize = 10;
const MOST_LISTED: usize = 5;

fn bare(speed: Speed) -> String {
    figure(speed).replace(" MB/s", "")
}

pub fn speed_cell(backup: &Backup) -> String {
    cell(backup.mb_per_s.map(bare).or(backup.at_least_mb_per_s.map(|speed| format!(">={}", bare(speed)))))
}

pub fn result_cell(backup: &Backup) -> String {
    if backup.status.finished() { cell(backup.band) } else { backup.status.name().to_uppercase() }
}

pub fn sections(report: &Report, extent: Extent) -> Vec<Section<'_>> {
    let rank = |(history, latest): (&History, &Backup)| {
        let change = history.changes.last().map(|change| change.percent);
        let counts =
            [history.backups, history.failed, history.missing_nights.len()].map(|count| count.to_string());
        [
            history.label.clone(),
            speed_cell(latest),
            result_cell(latest),
            cell(history.median_mb_per_s.map(bare)),
            cell(change),
        ]
        .into_iter()
        .chain(counts)
        .collect()
    };
    let headings = ["database", ">MB/s", "latest", ">median", ">change", ">runs", ">failed", ">missing"];
    let ranking = table(&headings, report.latest_backups().map(rank)).filter(|_| report.databases.len() > 1);
    let detailed = if extent == Extent::Full { usize::MAX } else { MOST_DETAILED };
    let rest = report.databases.len().saturating_sub(detailed);
    let hint = (rest > 0).then(|| {
        Block::Text(format!("The worst {detailed} follow; --database NAME shows any of the other {rest}."))
    });
    let each = report.databases.iter().take(detailed).map(|history| nights(report, history));
    [section("Databases, worst first", [ranking, hint])].into_iter().chain(each).collect()
}

fn last_few(items: Vec<String>) -> Option<String> {
    let earlier = items.len().saturating_sub(MOST_LISTED);
    let shown = listed(items.into_iter().skip(earlier).map(Some))?;
    Some(if earlier > 0 { format!("{shown}, and {earlier} earlier") } else { shown })
}

fn nights<'a>(report: &'a Report, history: &'a History) -> Section<'a> {
    let all = || history.rows.iter().map(|&row| &report.backups[row]);
    let latest = &report.backups[history.latest];
    let at = |speed: Speed| {
        all()
            .find(|backup| backup.mb_per_s == Some(speed))
            .map(|backup| format!("{} ({})", figure(speed), backup.source))
    };
    let is_series = history.rows.len() > 1;
    let failure = |backup: &Backup| {
        backup
            .started
            .map_or(backup.source.clone(), |started| format!("{} ({})", started.date(), backup.source))
    };
    let median = history.median_mb_per_s.zip(history.median_bytes.zip(history.median_seconds));
    let rows = [
        ("latest", Some(format!("{}, {}", headline(latest), latest.source))),
        ("error", latest.error.clone()),
        (
            "median",
            median
                .filter(|_| is_series)
                .map(|(speed, (bytes, time))| format!("{}, typically {bytes} in {time}", figure(speed))),
        ),
        ("slowest", history.min_mb_per_s.filter(|_| is_series).and_then(at)),
        ("fastest", history.max_mb_per_s.filter(|_| is_series).and_then(at)),
        (
            "bands",
            listed(history.bands.iter().map(|(band, count)| Some(format!("{count} {band}"))))
                .filter(|_| is_series),
        ),
        (
            "failed",
            last_few(all().filter(|backup| !backup.status.finished()).map(failure).collect())
                .filter(|_| is_series),
        ),
        ("missing", last_few(history.missing_nights.iter().map(ToString::to_string).collect())),
        ("growth", history.growth.map(describe_growth)),
    ];
    let changes = history
        .changes
        .iter()
        .rev()
        .take(LATEST_ROWS)
        .rev()
        .map(|change| format!("{} ({})", describe_change(change), change.source));
    let row = |backup: &Backup| {
        let started = cell(backup.started.map(|started| started.short()));
        vec![
            started,
            cell(backup.bytes),
            cell(backup.seconds),
            speed_cell(backup),
            result_cell(backup),
            backup.source.clone(),
        ]
    };
    let earlier = history.rows.len().saturating_sub(LATEST_ROWS);
    let is_alone = report.databases.len() == 1 || (earlier == 0 && is_series);
    let recent =
        table(&["started", ">size", ">time", ">MB/s", "result", "source"], all().skip(earlier).map(row))
            .filter(|_| is_alone);
    let more = (earlier > 0 && is_alone)
        .then(|| Block::Text(format!("{earlier} earlier backups are in the CSV and JSON reports.")));
    let chart = (all().filter(|backup| backup.mb_per_s.is_some()).count() > 2)
        .then_some(Block::Figure(Figure::Nights(history)));
    section(&history.label, [chart, facts(rows), Some(Block::List(changes.collect())), recent, more])
}
