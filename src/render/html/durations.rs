//! How long one database's backups took, or its restores.

use super::Detail;
use super::canvas::figure;
use super::nights::{MOST_DOTS, dates_along, when};
use super::plot::Plot;
use crate::model::{Moment, Quantity, Seconds};
use crate::render::document::Author;
use crate::verdict::{History, Recovery, is_whole};
use crate::words::{Caption, TimeUnit};
use maud::{Markup, html};

/// A window this many times as long as any backup would flatten the line.
const FARTHEST_WINDOW: f64 = 5.0;

struct Run {
    started: Option<Moment>,
    time: Option<Seconds>,
    has_failed: bool,
}

pub fn of_backups(author: Author<'_>, history: &History, detail: Detail) -> Markup {
    let mut runs = Vec::new();
    for backup in author.judged.backups_of(history) {
        runs.push(Run {
            started: backup.started,
            time: if is_whole(backup) {
                backup.seconds()
            } else {
                None
            },
            // The chart of speeds shows the failures.
            has_failed: false,
        });
    }
    let longest = runs
        .iter()
        .filter_map(|run| run.time)
        .fold(Seconds::ZERO, Quantity::max);
    let window = author
        .judged
        .limits
        .window
        .filter(|&window| window <= longest * FARTHEST_WINDOW);
    draw(author, &runs, window, detail, |unit| Caption::Durations {
        unit,
        window,
    })
}

pub fn of_restores(author: Author<'_>, recovery: &Recovery, detail: Detail) -> Markup {
    let mut runs = Vec::new();
    for restore in author.restores_of(recovery) {
        runs.push(Run {
            started: restore.started,
            time: if restore.is_good() {
                restore.seconds()
            } else {
                None
            },
            has_failed: !restore.finished(),
        });
    }
    draw(author, &runs, None, detail, |unit| Caption::RestoreTimes {
        unit,
    })
}

fn draw(
    author: Author<'_>,
    runs: &[Run],
    window: Option<Seconds>,
    detail: Detail,
    caption: impl Fn(TimeUnit) -> Caption,
) -> Markup {
    let pooled = runs.len().div_ceil(detail.most_columns());
    let share = |place: usize| place as f64 / runs.len() as f64;
    let mut points = Vec::new();
    let mut failures = Vec::new();
    for (column, own) in runs.chunks(pooled).enumerate() {
        let first = column * pooled;
        let middle = share(first) + share(own.len()) / 2.0;
        // The longest is what must fit the window.
        let longest = own.iter().filter_map(|run| run.time).reduce(Quantity::max);
        points.extend(longest.map(|time| (first, middle, time)));
        if own.iter().any(|run| run.has_failed) {
            failures.push(middle);
        }
    }
    let top = points
        .iter()
        .map(|&(.., time)| time)
        .fold(window.unwrap_or_default(), Quantity::max);
    let unit = TimeUnit::for_times_up_to(top);
    let plot = Plot::of_times(top, unit);
    let content = html! {
        (plot.axes(author, &dates_along(author, runs.len(), |place| runs[place].started)))
        @if let Some(window) = window { line.window x2="100%" y1=(plot.y(window)) y2=(plot.y(window)) {} }
        (plot.line(points.iter().map(|&(_, middle, time)| (middle, time))))
        @for middle in failures { (plot.failure(middle)) }
        @if detail == Detail::Full {
            @for &(first, middle, time) in &points {
                @if runs.len() <= MOST_DOTS { (plot.dot(middle, time)) }
                @let from = when(author, runs[first].started, first);
                (plot.hover(share(first), (middle - share(first)) * 2.0, &author.say(&Caption::Took { from, time })))
            }
        }
    };
    figure(plot.height(), &author.say(&caption(unit)), "plot", content)
}
