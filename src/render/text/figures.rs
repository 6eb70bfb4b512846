//! Pictures made of letters.

use super::blocks::Lines;
use crate::model::{Named, Quantity, Seconds, Speed};
use crate::reference::METHOD;
use crate::render::document::{Author, Bucket};
use crate::verdict::{History, is_whole};
use crate::words::{Phrase, TimeUnit};
use textwrap::core::display_width;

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
    for ((band, from, to), least_width) in METHOD
        .bands_up_to(METHOD.survey_top_mb_per_s)
        .into_iter()
        .zip(BAND_WIDTHS)
    {
        let name = author.say(&Phrase::Band { band });
        let width = least_width.max(display_width(&name) + 1);
        names.push(format!("{name:^width$}"));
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
    let (slowest, fastest) = history
        .min_mb_per_s
        .zip(history.max_mb_per_s)
        .unwrap_or_default();
    let sparks = sparks(
        &author.buckets(history, MOST_SPARKS),
        Bucket::median,
        slowest,
        fastest,
    );
    let range = format!("{:.0}-{fastest:.0}", slowest.value());
    format!("  {sparks}  {}", author.words.figure(&range))
}

pub fn durations(author: Author<'_>, history: &History) -> String {
    let whole = author
        .judged
        .backups_of(history)
        .filter(|backup| is_whole(backup));
    let times: Vec<Seconds> = whole.filter_map(|backup| backup.seconds()).collect();
    let longest = times.iter().copied().fold(Seconds::ZERO, Quantity::max);
    let shortest = times.iter().copied().fold(longest, Quantity::min);
    let unit = TimeUnit::for_times_up_to(longest);
    let [from, to] = [shortest, longest].map(|time| time.over(unit.length()));
    let sparks = sparks(
        &author.buckets(history, MOST_SPARKS),
        Bucket::time,
        shortest,
        longest,
    );
    let decimals = usize::from(to < 10.0);
    let range = format!("{from:.decimals$}-{to:.decimals$} {}", unit.name());
    format!("  {sparks}  {}", author.words.figure(&range))
}

fn sparks<'a, T: Quantity>(
    buckets: &[Bucket<'a>],
    figure_of: fn(&Bucket<'a>) -> Option<T>,
    least: T,
    most: T,
) -> String {
    let top = most.value();
    let bottom = least.value().min(top * HIGHEST_BOTTOM);
    let ramp: Vec<char> = RAMP.chars().collect();
    let spark = |bucket: &Bucket<'a>| match figure_of(bucket) {
        Some(figure) => {
            let height = (figure.value() - bottom) / (top - bottom);
            ramp[((height * ramp.len() as f64) as usize).min(ramp.len() - 1)]
        }
        None if bucket.failed() > 0 => 'x',
        None => ' ',
    };
    buckets.iter().map(spark).collect()
}
