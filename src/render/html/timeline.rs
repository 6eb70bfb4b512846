//! One run from start to end.

use super::canvas::{SpeedPlot, figure};
use crate::model::{Seconds, Share, Slice, Speed};
use maud::{Markup, html};

pub fn draw(slices: &[Slice]) -> Markup {
    let Some(fastest) =
        slices.iter().filter_map(|slice| slice.mb_per_s).map(|speed| speed.0).reduce(f64::max)
    else {
        return html! {};
    };
    let (plot, total) = (SpeedPlot::reaching(Speed(fastest)), slices.last().map_or(1.0, |last| last.until.0));
    let starts = [0.0].into_iter().chain(slices.iter().map(|slice| slice.until.0));
    let spans: Vec<(f64, f64, &Slice)> =
        starts.zip(slices).map(|(from, slice)| (from / total, slice.until.0 / total, slice)).collect();
    let steps = spans
        .iter()
        .filter_map(|&(from, to, slice)| slice.mb_per_s.map(|speed| [(from, speed.0), (to, speed.0)]));
    let content = html! {
        (plot.ground(&["start".to_owned(), Seconds(total / 2.0).to_string(), Seconds(total).to_string()]))
        (plot.line(steps.flatten()))
        @for &(from, to, slice) in &spans {
            @let causes = slice.time.labelled().into_iter().filter(|(_, share)| *share >= Share(0.1)).map(|(label, share)| format!(", {share} {label}"));
            (SpeedPlot::hover(from, to - from, &format!("Up to {}: {}{}", slice.until, slice.mb_per_s.unwrap_or_default(), causes.collect::<String>())))
        }
    };
    figure(
        SpeedPlot::FLOOR + 22.0,
        "How fast the backup file grew during the run. It stands still while it is flushed to the disk.",
        "plot",
        content,
    )
}
