//! Charts of one labelled row for each figure.

use super::canvas::{figure, percent};
use crate::model::{Pattern, Percent, Probe, Quantity, Speed, TimeShares};
use crate::reference::METHOD;
use crate::render::document::{Author, NOTABLE, shows_a_rate};
use crate::render::plain;
use crate::verdict::Comparison;
use crate::words::{Caption, Phrase, SPEED_UNIT};
use maud::{Markup, html};

const ROW: f64 = 36.0;
/// The height of the figures under a chart.
const AXIS: f64 = 14.0;
const THINNEST_BAR: f64 = 0.003;
const MOST_PROBES: usize = 8;

/// Each row is a label with its value, and the bar's share of the width.
fn bars(rows: &[(String, f64)]) -> Markup {
    html! {
        @for (index, (label, share)) in rows.iter().enumerate() {
            @let top = index as f64 * ROW;
            text y=(top + 13.0) { (label) }
            rect.ground y=(top + 18.0) width="100%" height="12" {}
            rect.mark y=(top + 18.0) width=(percent(share.max(THINNEST_BAR))) height="12" {
                title { (label) }
            }
        }
    }
}

pub fn time_shares(author: Author<'_>, time: TimeShares) -> Markup {
    let mut rows = Vec::new();
    for (activity, share) in time.at_least(NOTABLE) {
        rows.push((
            author.say(&Phrase::ShareOfTime { share, activity }),
            share.value(),
        ));
    }
    figure(
        rows.len() as f64 * ROW,
        &author.say(&Caption::TimeShares),
        "",
        bars(&rows),
    )
}

/// On a logarithmic scale from 1 MB/s, since the speeds can lie a thousand times apart.
pub fn probes(author: Author<'_>) -> Markup {
    let mut speeds: Vec<(String, Speed)> = Vec::new();
    if let Some(speed) = author
        .judged
        .cross_check
        .as_ref()
        .and_then(|check| check.backup_mb_per_s)
    {
        speeds.push((author.say(&Caption::TheBackup), speed));
    }
    // A commit is judged by its time, and not against the mark.
    let is_drawn = |probe: &&Probe| shows_a_rate(probe) && probe.pattern != Pattern::RandomWrite;
    for probe in author
        .shown_probes()
        .into_iter()
        .filter(is_drawn)
        .take(MOST_PROBES)
    {
        speeds.push((author.profile(probe), probe.mb_per_s));
    }
    let decades = speeds
        .iter()
        .map(|(_, speed)| speed.value().log10().ceil())
        .fold(2.0, f64::max);
    let share = |speed: Speed| speed.value().log10() / decades;
    let row = |(name, speed): &(String, Speed)| {
        (
            format!("{name}: {}", author.words.value(speed)),
            share(*speed),
        )
    };
    let rows: Vec<_> = speeds.iter().map(row).collect();
    let bottom = rows.len() as f64 * ROW;
    let line = percent(share(METHOD.concern_mb_per_s));
    let content = html! {
        (bars(&rows))
        @for top in (0..rows.len()).map(|index| index as f64 * ROW) {
            line.whisker x1=(line) x2=(line) y1=(top + 16.0) y2=(top + 32.0) {}
        }
        text.dim y=(bottom + 10.0) { "1" }
        text x=(line) y=(bottom + 10.0) text-anchor="middle" { (METHOD.concern_mb_per_s.value()) }
        text.dim x="100%" y=(bottom + 10.0) text-anchor="end" { (10f64.powf(decades)) " " (author.words.figure(SPEED_UNIT)) }
    };
    figure(bottom + AXIS, &author.say(&Caption::Probes), "", content)
}

pub fn changes(author: Author<'_>) -> Markup {
    let primaries = author
        .judged
        .comparisons
        .iter()
        .filter(|comparison| comparison.primary);
    let shown: Vec<(&Comparison<'_>, Percent)> = primaries
        .filter_map(|comparison| Some((comparison, comparison.change?)))
        .collect();
    let widest = shown
        .iter()
        .map(|(comparison, change)| change.abs().max(comparison.tolerance))
        .fold(Percent(5.0), Quantity::max);
    // A round figure, with room for the whiskers.
    let reach = Percent((widest.value() * 1.4 / 5.0).ceil() * 5.0);
    let x = |change: Percent| percent(0.5 + change.over(reach) / 2.0);
    let bottom = shown.len() as f64 * ROW;
    let content = html! {
        @for (index, &(comparison, change)) in shown.iter().enumerate() {
            @let top = index as f64 * ROW;
            @let name = plain(&author.say(&comparison.name()));
            @let verdict = author.say(&Phrase::Verdict { verdict: comparison.verdict });
            @let label = format!("{name}: {}, {verdict}", author.words.value(&change));
            text y=(top + 13.0) { (label) }
            rect.ground y=(top + 17.0) width="100%" height="14" {}
            rect.very_fast x=(x(-comparison.tolerance)) y=(top + 17.0)
                width=(percent(comparison.tolerance.over(reach))) height="14" {}
            line.axis x1="50%" x2="50%" y1=(top + 17.0) y2=(top + 31.0) {}
            @if let Some([low, high]) = comparison.interval() {
                line.whisker x1=(x(low)) x2=(x(high)) y1=(top + 24.0) y2=(top + 24.0) {}
            }
            circle.mark cx=(x(change)) cy=(top + 24.0) r="5" { title { (label) } }
        }
        text.dim y=(bottom + 10.0) { "-" (reach.value()) "%" }
        text.dim x="50%" y=(bottom + 10.0) text-anchor="middle" { "0%" }
        text.dim x="100%" y=(bottom + 10.0) text-anchor="end" { "+" (reach.value()) "%" }
    };
    figure(bottom + AXIS, &author.say(&Caption::Changes), "", content)
}
