//! One run from start to end.

use super::canvas::figure;
use super::plot::Plot;
use crate::model::{Quantity, Share, Slice};
use crate::render::document::Author;
use crate::words::{Caption, Phrase};
use maud::{Markup, html};

/// A slice has few samples, so only its larger shares mean something.
const NOTABLE_IN_A_SLICE: Share = Share(0.1);

pub fn draw(author: Author<'_>, slices: &[Slice]) -> Markup {
    let fastest = slices
        .iter()
        .filter_map(|slice| slice.mb_per_s)
        .reduce(Quantity::max);
    let (Some(fastest), Some(last)) = (fastest, slices.last()) else {
        return html! {};
    };
    let plot = Plot::of_speeds(fastest);
    let mut points = Vec::new();
    let mut columns = Vec::new();
    let mut from = 0.0;
    for slice in slices {
        let to = slice.until.over(last.until);
        if let Some(speed) = slice.mb_per_s {
            points.extend([(from, speed), (to, speed)]);
        }
        columns.push(plot.hover(from, to - from, &describe(author, slice)));
        from = to;
    }
    let times = [
        author.say(&Caption::Start),
        author.words.value(&(last.until / 2.0)),
        author.words.value(&last.until),
    ];
    let content = html! {
        (plot.bands(author))
        (plot.axes(author, &times))
        (plot.line(points.into_iter()))
        @for column in columns { (column) }
    };
    figure(
        plot.height(),
        &author.say(&Caption::Timeline),
        "plot",
        content,
    )
}

fn describe(author: Author<'_>, slice: &Slice) -> String {
    let mut parts = vec![author.say(&Caption::Slice {
        until: slice.until,
        speed: slice.mb_per_s.unwrap_or_default(),
    })];
    for (activity, share) in slice.time.at_least(NOTABLE_IN_A_SLICE) {
        parts.push(author.say(&Phrase::ShareOfTime { share, activity }));
    }
    parts.join(", ")
}
