//! Pictures made of letters.

use super::blocks::Lines;
use crate::model::{Quantity, Speed};
use crate::reference::METHOD;
use crate::render::document::{Author, Bucket};
use crate::verdict::History;
use crate::words::Phrase;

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

pub fn sparkline(author: Author<'_>, history: &History) -> String {
    let ramp: Vec<char> = RAMP.chars().collect();
    let top = history.max_mb_per_s.unwrap_or_default();
    let bottom = history
        .min_mb_per_s
        .unwrap_or_default()
        .min(top * HIGHEST_BOTTOM);
    let spark = |bucket: &Bucket<'_>| match bucket.median() {
        Some(speed) => {
            let level = ((speed - bottom).over(top - bottom) * ramp.len() as f64) as usize;
            ramp[level.min(ramp.len() - 1)]
        }
        None if bucket.failed() > 0 => 'x',
        None => ' ',
    };
    let sparks: String = author
        .buckets(history, MOST_SPARKS)
        .iter()
        .map(spark)
        .collect();
    format!("  {sparks}  {:.0}-{top:.0}", bottom.value())
}
