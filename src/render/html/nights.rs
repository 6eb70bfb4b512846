//! One database's speed over the nights, with its failures and changes.

use super::Detail;
use super::canvas::{anchor, figure, percent};
use super::plot::{CEILING, Plot};
use crate::model::{Moment, Quantity, Speed};
use crate::render::document::{Author, Bucket};
use crate::verdict::{Change, ChangeKind, History, change_finding};
use crate::words::Caption;
use maud::{Markup, html};

pub const MOST_DOTS: usize = 60;
const MOST_LABELLED: usize = 4;

pub fn draw(author: Author<'_>, history: &History, detail: Detail) -> Markup {
    let buckets = author.buckets(history, detail.most_columns());
    let count = history.rows.len();
    let share = |place: usize| place as f64 / count as f64;
    let middle = |bucket: &Bucket<'_>| share(bucket.first) + share(bucket.backups.len()) / 2.0;
    let dates = dates_along(author, count, |place| {
        author.judged.backups[history.rows[place]].started
    });
    let plot = Plot::of_speeds(history.max_mb_per_s.unwrap_or_default());
    let content = html! {
        (plot.bands(author))
        (plot.axes(author, &dates))
        (plot.line(buckets.iter().filter_map(|bucket| Some((middle(bucket), bucket.median()?)))))
        @for bucket in &buckets {
            @if bucket.failed() > 0 { (plot.failure(middle(bucket))) }
            @if detail == Detail::Full {
                @if count <= MOST_DOTS {
                    @if let Some(speed) = bucket.median() { (plot.dot(middle(bucket), speed)) }
                }
                (plot.hover(share(bucket.first), share(bucket.backups.len()), &describe(author, bucket)))
            }
        }
        @for change in &history.changes {
            @let place = history.rows.iter().position(|&row| row == change.backup).unwrap_or(0);
            (mark(author, &plot, change, share(place), history.changes.len() <= MOST_LABELLED))
        }
    };
    let pooled = buckets.first().map_or(1, |bucket| bucket.backups.len());
    figure(
        plot.height(),
        &author.say(&Caption::Nights { pooled }),
        "plot",
        content,
    )
}

fn mark(
    author: Author<'_>,
    plot: &Plot<Speed>,
    change: &Change,
    at: f64,
    is_labelled: bool,
) -> Markup {
    let label = match change.kind {
        ChangeKind::Step => author.words.value(&change.percent),
        ChangeKind::Drift => author.say(&Caption::Drift {
            change: change.percent,
        }),
    };
    html! {
        line.event x1=(percent(at)) x2=(percent(at)) y1=(CEILING - 6.0) y2=(plot.floor) {
            title { (author.say(&change_finding(change))) }
        }
        @if is_labelled { text x=(percent(at)) y="12" text-anchor=(anchor(at)) font-weight="600" { (label) } }
    }
}

/// Of the first, the middle and the last of `count` runs.
pub fn dates_along(
    author: Author<'_>,
    count: usize,
    start_at: impl Fn(usize) -> Option<Moment>,
) -> [String; 3] {
    [0, count / 2, count - 1].map(|place| when(author, start_at(place), place))
}

pub fn when(author: Author<'_>, started: Option<Moment>, place: usize) -> String {
    match started {
        Some(started) => author.words.value(&started.date()),
        None => author.say(&Caption::NightNumber { number: place + 1 }),
    }
}

fn describe(author: Author<'_>, bucket: &Bucket<'_>) -> String {
    let from = when(author, bucket.backups[0].started, bucket.first);
    if let [only] = bucket.backups[..] {
        return format!("{from}: {}", author.say(&only.rating()));
    }
    let (count, failed) = (bucket.backups.len(), bucket.failed());
    let slowest = bucket.speeds().reduce(Quantity::min);
    let fastest = bucket.speeds().reduce(Quantity::max);
    author.say(&match slowest.zip(fastest) {
        Some((slowest, fastest)) => Caption::Pooled {
            count,
            from,
            failed,
            slowest,
            fastest,
        },
        None => Caption::PooledWithoutSpeed {
            count,
            from,
            failed,
        },
    })
}
