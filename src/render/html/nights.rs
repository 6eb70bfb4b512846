//! One database's speed over the nights, with its failures and changes.

use super::canvas::{SpeedPlot, anchor, figure, percent};
use crate::model::{Backup, ChangeKind, History, Report, Speed};
use crate::verdict::{describe_change, headline};
use maud::{Markup, html};

/// More nights than this share a column, which keeps ten years small.
const COLUMNS: usize = 160;
const MOST_LABELLED: usize = 4;

fn when(backup: &Backup, place: usize) -> String {
    backup.started.map_or_else(|| format!("backup {}", place + 1), |started| started.date().to_string())
}

pub fn draw(report: &Report, history: &History) -> Markup {
    let backups: Vec<&Backup> = history.rows.iter().map(|&row| &report.backups[row]).collect();
    let (count, per_column) = (backups.len(), backups.len().div_ceil(COLUMNS));
    let share = |place: f64| place / count as f64;
    let plot = SpeedPlot::reaching(history.max_mb_per_s.unwrap_or_default());
    let columns: Vec<Column> = backups
        .chunks(per_column)
        .enumerate()
        .map(|(index, nights)| Column::new(index * per_column, nights))
        .collect();
    let middle = |column: &Column| share(column.first as f64 + column.count as f64 / 2.0);
    let content = html! {
        (plot.ground(&[0, count / 2, count - 1].map(|place| when(backups[place], place))))
        (plot.line(columns.iter().filter_map(|column| Some((middle(column), column.median?.0)))))
        @for column in &columns {
            @if let Some(speed) = column.median.filter(|_| count <= 60) { circle.mark cx=(percent(middle(column))) cy=(plot.y(speed.0)) r="2.5" {} }
            @if column.failed > 0 { text.failed x=(percent(middle(column))) y=(SpeedPlot::FLOOR - 2.0) text-anchor="middle" { "✕" } }
            (SpeedPlot::hover(share(column.first as f64), share(column.count as f64), &column.text))
        }
        @for change in &history.changes {
            @let at = share(history.rows.iter().position(|&row| row == change.backup).unwrap_or(0) as f64);
            line.event x1=(percent(at)) x2=(percent(at)) y1=(SpeedPlot::CEILING - 6.0) y2=(SpeedPlot::FLOOR) { title { (describe_change(change)) } }
            @if history.changes.len() <= MOST_LABELLED {
                text x=(percent(at)) y="12" text-anchor=(anchor(at)) font-weight="600" {
                    (format!("{:+.0}%", change.percent.0)) @if change.kind == ChangeKind::Drift { " drift" }
                }
            }
        }
    };
    let pooled =
        if per_column > 1 { format!(" Each point is the median of {per_column}.") } else { String::new() };
    figure(
        SpeedPlot::FLOOR + 22.0,
        &format!("Speed, backup by backup.{pooled} ✕ failed; a dashed line marks a change."),
        "plot",
        content,
    )
}

struct Column {
    first: usize,
    count: usize,
    median: Option<Speed>,
    failed: usize,
    text: String,
}

impl Column {
    fn new(first: usize, nights: &[&Backup]) -> Self {
        let mut speeds: Vec<Speed> = nights.iter().filter_map(|night| night.mb_per_s).collect();
        speeds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let failed = nights.iter().filter(|night| !night.status.finished()).count();
        let text = match (nights, speeds.first().zip(speeds.last())) {
            ([only], _) => format!("{}: {}", when(only, first), headline(only)),
            (_, range) => {
                let range = range.map_or("no speed".to_owned(), |(slowest, fastest)| {
                    format!("{:.1} to {fastest}", slowest.0)
                });
                format!("{} backups from {}: {range}, {failed} failed", nights.len(), when(nights[0], first))
            }
        };
        Self { first, count: nights.len(), median: speeds.get(speeds.len() / 2).copied(), failed, text }
    }
}
