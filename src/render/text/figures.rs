//! Pictures made of letters.

use super::blocks::Lines;
use crate::model::{Named, Quantity, Speed};
use crate::reference::METHOD;
use crate::render::document::{Author, Bucket};
use crate::verdict::History;
use crate::words::{Phrase, TimeUnit};

const BAND_WIDTHS: [usize; 4] = [10, 10, 22, 14];
const MOST_SPARKS: usize = 60;
/// Older Windows consoles have no block letters.
const RAMP: &str = if cfg!(windows) {
    "_.-~=+*#"
} else {
    "▁▂▃▄▅▆▇█"
};
/// The lowest spark stands for this part of the highest, or less, so that noise does not fill the height.
const HIGHEST_BOTTOM: f64 = 0.6;

/// The bands, with a mark that always lies inside the right one.
pub fn scale(author: Author<'_>, speed: Speed) -> Lines {
    let mut names = Vec::new();
    let mut marks = String::new();
    for ((band, from, to), width) in METHOD
        .bands_up_to(METHOD.survey_top_mb_per_s)
        .into_iter()
        .zip(BAND_WIDTHS)
    {
        names.push(format!("{:^width$}", author.say(&Phrase::Band { band })));
        let start = format!("{:.0}", from.value());
        // Each figure but the first begins under the bar before its band.
        let room = width + usize::from(names.len() > 1) - start.len();
        let mut mark = String::new();
        if band == METHOD.band_of(speed) {
            let place = ((speed - from).over(to - from) * room as f64) as usize;
            mark = " ".repeat(place.min(room - 1)) + "^";
        }
        marks += &format!("{start}{mark:room$}");
    }
    vec![format!("  {}", names.join("|")), format!("  {marks}")]
}

pub fn speeds(author: Author<'_>, history: &History) -> String {
    let top = history.max_mb_per_s.unwrap_or_default();
    let bottom = history
        .min_mb_per_s
        .unwrap_or_default()
        .min(top * HIGHEST_BOTTOM);
    let sparks = sparks(
        &author.buckets(history, MOST_SPARKS),
        Bucket::median,
        bottom,
        top,
    );
    format!("  {sparks}  {:.0}-{top:.0}", bottom.value())
}

pub fn durations(author: Author<'_>, history: &History) -> String {
    let buckets = author.buckets(history, MOST_SPARKS);
    let times = || buckets.iter().filter_map(Bucket::time);
    let top = times().reduce(Quantity::max).unwrap_or_default();
    let bottom = times().fold(top * HIGHEST_BOTTOM, Quantity::min);
    let unit = TimeUnit::for_times_up_to(top);
    let [from, to] = [bottom, top].map(|time| time.over(unit.length()));
    let sparks = sparks(&buckets, Bucket::time, bottom, top);
    format!("  {sparks}  {from:.0}-{to:.0} {}", unit.name())
}

fn sparks<'a, T: Quantity>(
    buckets: &[Bucket<'a>],
    figure_of: fn(&Bucket<'a>) -> Option<T>,
    bottom: T,
    top: T,
) -> String {
    let ramp: Vec<char> = RAMP.chars().collect();
    let spark = |bucket: &Bucket<'a>| match figure_of(bucket) {
        Some(figure) => {
            let height = (figure.value() - bottom.value()) / (top.value() - bottom.value());
            ramp[((height * ramp.len() as f64) as usize).min(ramp.len() - 1)]
        }
        None if bucket.failed() > 0 => 'x',
        None => ' ',
    };
    buckets.iter().map(spark).collect()
}
