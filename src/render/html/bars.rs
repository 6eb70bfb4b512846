//! Charts of one labelled row for each figure.

use super::canvas::{figure, percent};
use crate::model::{Comparison, Report, Share, TimeShares};
use crate::reference::METHOD;
use crate::render::plain;
use maud::{Markup, html};

const ROW: f64 = 36.0;

/// Each row is a label with its value, and the bar's share of the width.
fn bars(rows: &[(String, f64)], caption: &str, overlay: Markup, foot: f64) -> Markup {
    let content = html! {
        @for (index, (label, share)) in rows.iter().enumerate() {
            @let top = index as f64 * ROW;
            text y=(top + 13.0) { (label) }
            rect.ground y=(top + 18.0) width="100%" height="12" {}
            rect.mark y=(top + 18.0) width=(percent(share.max(0.003))) height="12" { title { (label) } }
        }
        (overlay)
    };
    figure(rows.len() as f64 * ROW + foot, caption, "", content)
}

pub fn time_shares(time: TimeShares) -> Markup {
    let shown = time.labelled().into_iter().filter(|(_, share)| *share >= Share(0.005));
    let rows: Vec<_> = shown.map(|(label, share)| (format!("{share} {label}"), share.0)).collect();
    bars(&rows, "Share of the backup's time.", html! {}, 0.0)
}

/// On a logarithmic scale from 1 MB/s, since the speeds can lie a thousand times apart.
pub fn probes(report: &Report) -> Markup {
    let mut seen = std::collections::HashSet::new();
    let mut speeds: Vec<_> = report
        .probes
        .iter()
        .rev()
        .filter(|probe| seen.insert(probe.profile()))
        .take(8)
        .map(|probe| (probe.profile(), probe.mb_per_s))
        .collect();
    speeds.extend(
        report
            .cross_check
            .as_ref()
            .and_then(|check| check.backup_mb_per_s)
            .map(|speed| ("the backup".to_owned(), speed)),
    );
    speeds.reverse();
    let decades = speeds.iter().map(|(_, speed)| speed.0.log10().ceil()).fold(2.0, f64::max);
    let rows: Vec<_> =
        speeds.iter().map(|(name, speed)| (format!("{name}: {speed}"), speed.0.log10() / decades)).collect();
    let (bottom, concern) = (rows.len() as f64 * ROW, percent(METHOD.concern_mb_per_s.0.log10() / decades));
    let axis = html! {
        @for row in 0..rows.len() { line.whisker x1=(concern) x2=(concern) y1=(row as f64 * ROW + 16.0) y2=(row as f64 * ROW + 32.0) {} }
        text.dim y=(bottom + 10.0) { "1" }
        text x=(concern) y=(bottom + 10.0) text-anchor="middle" { (METHOD.concern_mb_per_s.0) }
        text.dim x="100%" y=(bottom + 10.0) text-anchor="end" { (10f64.powf(decades)) " MB/s" }
    };
    bars(&rows, "Speed on a logarithmic scale; the mark is the 20 MB/s line.", axis, 14.0)
}

pub fn changes(comparisons: &[Comparison]) -> Markup {
    let shown: Vec<&Comparison> = comparisons
        .iter()
        .filter(|comparison| comparison.primary && comparison.percent.0.is_finite())
        .collect();
    let widest = shown
        .iter()
        .map(|comparison| comparison.percent.0.abs().max(comparison.tolerance.0))
        .fold(5.0, f64::max);
    let reach = (widest * 1.4 / 5.0).ceil() * 5.0;
    let x = |change: f64| percent(0.5 + change / reach / 2.0);
    let bottom = shown.len() as f64 * ROW;
    let content = html! {
        @for (index, comparison) in shown.iter().enumerate() {
            @let (top, tolerance) = (index as f64 * ROW, comparison.tolerance.0);
            @let label = format!("{}: {}, {}", plain(&comparison.label()), comparison.percent, comparison.verdict);
            text y=(top + 13.0) { (label) }
            rect.ground y=(top + 17.0) width="100%" height="14" {}
            rect.very_fast x=(x(-tolerance)) y=(top + 17.0) width=(percent(tolerance / reach)) height="14" {}
            line.axis x1="50%" x2="50%" y1=(top + 17.0) y2=(top + 31.0) {}
            @if let Some([low, high]) = comparison.interval { line.whisker x1=(x(low.0)) x2=(x(high.0)) y1=(top + 24.0) y2=(top + 24.0) {} }
            circle.mark cx=(x(comparison.percent.0)) cy=(top + 24.0) r="5" { title { (label) } }
        }
        @for (change, anchor) in [(-reach, "start"), (0.0, "middle"), (reach, "end")] {
            text.dim x=(x(change)) y=(bottom + 10.0) text-anchor=(anchor) { (format!("{change:+}%").replace("+0", "0")) }
        }
    };
    figure(bottom + 14.0, "Change with its 95% interval; the shaded middle is the tolerance.", "", content)
}
