//! Knows our own lines in each language, by the messages that they were made from.

use crate::ingest::quantity::{Context, parse_duration, parse_size};
use crate::ingest::sentence::Subject;
use crate::model::{Basis, Figures, Named, Status, Time};
use crate::reference::Band;
use crate::words::{Filling, Form, Label, Language, SPEED_UNIT, Title, Words, gap};
use aho_corasick::AhoCorasick;
use std::sync::LazyLock;
use strum::VariantArray;
use textwrap::core::display_width;

/// This many words in a row are taken to be ours, where a report is expected.
const TELLING_WORDS: usize = 3;

/// What the figures of a message are.
#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Time,
    LongestTime,
}

/// The messages of `Rating` and `RestoreResult`. Without a size, nothing shows that a file was made.
const RESULTS: [(&str, Subject, Status, Gives); 14] = {
    use {Gives::*, Status::*, Subject::*};
    [
        ("Rating-InBand", Backup, Ok, Time),
        ("Rating-NoBand", Backup, Ok, Time),
        ("Rating-AtLeast", Backup, Ok, LongestTime),
        ("Rating-NoTime", Backup, Ok, Time),
        ("Rating-NoSize", Backup, Unconfirmed, Time),
        ("Rating-NoFigures", Backup, Unconfirmed, Time),
        ("Rating-Failed", Backup, Failed, Time),
        ("Rating-Incomplete", Backup, Incomplete, Time),
        ("RestoreResult-TookAtMost", Restore, Ok, LongestTime),
        ("RestoreResult-Took", Restore, Ok, Time),
        ("RestoreResult-Finished", Restore, Ok, Time),
        ("RestoreResult-InPart", Restore, Ok, Time),
        ("RestoreResult-Failed", Restore, Failed, Time),
        ("RestoreResult-Incomplete", Restore, Incomplete, Time),
    ]
};

/// One language's.
pub struct OwnWords {
    words: &'static Words,
    results: Vec<(Form, Subject, Status, Gives)>,
    /// A label with the gap that follows it in a text report.
    pub database_row: String,
    pub file_row: String,
    pub source_row: String,
    pub next_step: String,
    pub next_step_indent: String,
    pub explanations_title: String,
}

/// A backup's rating up to its bracket, after which the line may be wrapped.
struct Sign {
    language: &'static OwnWords,
    parts: Vec<String>,
}

static ALL: LazyLock<Vec<OwnWords>> =
    LazyLock::new(|| Language::all().iter().map(OwnWords::of).collect());

/// With a search for the last part of each.
static SIGNS: LazyLock<(Vec<Sign>, AhoCorasick)> = LazyLock::new(|| {
    let signs: Vec<Sign> = ALL.iter().flat_map(OwnWords::signs).collect();
    let search = AhoCorasick::new(signs.iter().filter_map(|sign| sign.parts.last()));
    (signs, search.expect("the signs are few and short"))
});

/// The language of a line that holds a backup's rating.
pub fn of_headline(text: &str) -> Option<&'static OwnWords> {
    let (signs, search) = &*SIGNS;
    let mut candidates = search
        .find_overlapping_iter(text)
        .map(|found| &signs[found.pattern()]);
    let sign = candidates.find(|sign| sign.parts.iter().all(|part| text.contains(part)))?;
    Some(sign.language)
}

/// The language of a line that opens a report's next step.
pub fn of_next_step(line: &str) -> Option<&'static OwnWords> {
    // This spares most logs the parsing of the messages.
    line.find(": ")?;
    ALL.iter().find(|language| {
        let advice = line.strip_prefix(&language.next_step);
        advice.is_some_and(|advice| {
            let opening = Vec::from_iter(advice.split(' ').take(TELLING_WORDS));
            language.words.language.has_wording(&opening.join(" "))
        })
    })
}

/// `9.8 MB/s, VERY SLOW (172.3 MB in 17.6 s)`, or any other result in any language.
pub fn result_in(text: &str) -> Option<(Subject, Status, Figures)> {
    match of_headline(text) {
        Some(language) => language.result_in(text),
        None => ALL.iter().find_map(|language| language.result_in(text)),
    }
}

impl OwnWords {
    fn of(language: &'static Language) -> Self {
        let words = language.words();
        let speed = format!("{} {}", gap("speed"), words.figure(SPEED_UNIT));
        let mut results = Vec::new();
        for (key, work, status, gives) in RESULTS {
            for [band, is_rough] in choices_of(key) {
                let given = [("speed", &*speed), ("band", band), ("is_rough", is_rough)];
                results.push((words.form(key, &given), work, status, gives));
            }
        }
        let row = |label: Label| format!("{}  ", words.say(&label));
        let next_step = format!("{} ", words.say(&Title::Next));
        Self {
            words,
            results,
            database_row: row(Label::Database),
            file_row: row(Label::File),
            source_row: row(Label::Source),
            next_step_indent: " ".repeat(display_width(&next_step)),
            next_step,
            explanations_title: words.say(&Title::HowItWasRead),
        }
    }

    pub fn is_a_paragraph(&self, line: &str) -> bool {
        let words = Vec::from_iter(line.split(' '));
        let mut stretches = words.windows(TELLING_WORDS);
        stretches.any(|stretch| self.words.language.has_wording(&stretch.join(" ")))
    }

    fn signs(&'static self) -> impl Iterator<Item = Sign> {
        let ratings = self
            .results
            .iter()
            .filter(|(_, work, ..)| *work == Subject::Backup);
        ratings.map(move |(form, ..)| {
            let mut parts = Vec::new();
            for part in form.fixed_parts() {
                parts.extend(part.split_inclusive('(').next().map(str::to_owned));
                if part.contains('(') {
                    break;
                }
            }
            Sign {
                language: self,
                parts,
            }
        })
    }

    fn result_in(&self, text: &str) -> Option<(Subject, Status, Figures)> {
        self.results.iter().find_map(|(form, work, status, gives)| {
            Some((*work, *status, self.figures_in(&form.read(text)?, *gives)?))
        })
    }

    /// None if a gap holds more than its figure, as it does in the headline of a history.
    fn figures_in(&self, filling: &Filling<'_>, gives: Gives) -> Option<Figures> {
        let figure = |name| Some(self.words.figure_in_english(filling.get(name)?));
        if figure("speed").is_some_and(|speed| speed.parse::<f64>().is_err()) {
            return None;
        }
        let size = figure("size").and_then(|size| parse_size(&size, Context::PLAIN).ok());
        let time = figure("time").and_then(|time| parse_duration(&time, Context::PLAIN).ok());
        let time = match gives {
            Gives::Time => Time::new(time, None, Basis::Stated),
            Gives::LongestTime => Time::new(None, time, Basis::Stated),
        };
        Some(Figures::new(size, time))
    }
}

/// Each band and roughness, for the one message that has them.
fn choices_of(key: &str) -> Vec<[&'static str; 2]> {
    if key != "Rating-InBand" {
        return vec![["", ""]];
    }
    let bands = Band::VARIANTS.iter().map(|band| band.name());
    Vec::from_iter(bands.flat_map(|band| [[band, "no"], [band, "yes"]]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Bytes, Seconds, Statement};
    use crate::verdict::{Advice, Headline, Rating, RestoreResult};

    #[test]
    fn every_result_is_read_back_in_every_language() {
        for words in Language::all().iter().map(Language::words) {
            let ratings = (0..64).flat_map(Rating::samples);
            let ratings = ratings.map(|rating| Box::new(rating) as Box<dyn Statement>);
            let restores = RestoreResult::samples(0).into_iter();
            for result in ratings.chain(restores.map(|result| Box::new(result) as _)) {
                let text = words.say(&*result);
                let has = |field| result.data().iter().any(|(name, _)| *name == field);
                let (_, work, status, gives) = RESULTS
                    .into_iter()
                    .find(|(key, ..)| *key == result.key())
                    .unwrap();
                let time = has("time").then_some(Seconds(1720.0));
                let time = match gives {
                    Gives::Time => Time::new(time, None, Basis::Stated),
                    Gives::LongestTime => Time::new(None, time, Basis::Stated),
                };
                let figures = Figures::new(has("size").then_some(Bytes(21 << 30)), time);
                assert_eq!(result_in(&text), Some((work, status, figures)), "{text}");
                let language = of_headline(&text).map(|own| own.words.language.code);
                let is_a_backup = work == Subject::Backup;
                assert_eq!(
                    language,
                    is_a_backup.then_some(words.language.code),
                    "{text}"
                );
            }
        }
    }

    #[test]
    fn every_next_step_is_known() {
        for words in Language::all().iter().map(Language::words) {
            for advice in (0..64).flat_map(Advice::samples) {
                let line = format!("{} {}", words.say(&Title::Next), words.say(&advice));
                assert!(of_next_step(&line).is_some(), "{line}");
            }
        }
        assert!(of_next_step("Next: copy it to tape").is_none());
    }

    #[test]
    fn the_headline_of_a_history_is_no_backup() {
        for words in Language::all().iter().map(Language::words) {
            for headline in (0..64).flat_map(Headline::samples) {
                if let Headline::History { .. } = headline {
                    let text = words.say(&headline);
                    assert_eq!(result_in(text.rsplit_once(": ").unwrap().1), None, "{text}");
                }
            }
        }
    }
}
