//! A person's own words: "our backup is 80 GB and takes 2 hours".

use super::found::Found;
use super::sentence::{Class, Sentence, Subject, Token, Value};
use super::stamp::Stamp;
use crate::model::{
    Backup, Basis, Bytes, Figures, Incident, Origin, Outcome, Remark, Rule, Seconds, Status, Time,
};
use crate::reference::Sense;
use std::sync::Arc;

/// A longer text is a manual, and not a question.
const MOST_LINES: usize = 200;
const MOST_LISTED: usize = 6;

/// A figure, and what the words nearest to it are about.
struct Mention<T> {
    value: T,
    quote: String,
    line: usize,
    topic: Option<Sense>,
}

impl<T> Mention<T> {
    fn is_of_a_backup(&self) -> bool {
        matches!(self.topic, None | Some(Sense::Backup))
    }
}

#[derive(Default)]
struct Mentions {
    sizes: Vec<Mention<Bytes>>,
    times: Vec<Mention<Seconds>>,
    names_a_backup: bool,
    tells_of_failure: bool,
}

pub fn read(lines: &[(usize, String)], name: &Arc<str>, explains: bool, found: &mut Found) {
    if lines.len() > MOST_LINES {
        return;
    }
    let mut mentions = Mentions::default();
    // A line with a whole stamp is a program's.
    let is_typed = |text: &str| {
        Stamp::find(text).is_none_or(|stamp| stamp.date.is_none() || !stamp.has_seconds)
    };
    for (number, text) in lines.iter().filter(|(_, text)| is_typed(text)) {
        mentions.add(*number, &Sentence::new(text));
    }
    match (&mentions.sizes[..], &mentions.times[..]) {
        _ if !mentions.names_a_backup => {}
        ([size], [time])
            if size.is_of_a_backup() && time.is_of_a_backup() && !mentions.tells_of_failure =>
        {
            let backup = backup_of(size, time, Origin::line(name, size.line));
            if explains {
                let used = lines
                    .iter()
                    .filter(|(number, _)| [size.line, time.line].contains(number));
                found.explain(
                    &backup.origin,
                    [Rule::Prose; 3],
                    used.map(|(number, text)| (*number, text.as_str())),
                );
            }
            found.add_hearsay(backup, None);
        }
        _ => found.measured.incidents.extend(mentions.into_question()),
    }
}

fn backup_of(size: &Mention<Bytes>, time: &Mention<Seconds>, origin: Origin) -> Backup {
    let mut figures = Figures::new(Some(size.value), Time::Exact(time.value, Basis::Stated));
    figures.doubts.is_rounded = true;
    Backup {
        remarks: vec![Remark::Understood(Some(format!(
            "\"{}\", \"{}\"",
            size.quote, time.quote
        )))],
        ..Backup::new(origin, Outcome::new(Status::Unconfirmed, figures, None))
    }
}

impl Mentions {
    fn add(&mut self, line: usize, sentence: &Sentence<'_>) {
        self.names_a_backup |= sentence.names(Subject::Backup) || sentence.names(Subject::Gbak);
        self.tells_of_failure |= sentence.mentions_failure();
        for figure in sentence.figures() {
            let quote = sentence.text_between(&figure.tokens).to_owned();
            let topic = topic_of(sentence, figure.tokens.start, figure.tokens.end);
            match figure.value {
                Value::Size { .. } if topic == Some(Sense::Room) => {}
                Value::Size { size, .. } => self.sizes.push(Mention {
                    value: size,
                    quote,
                    line,
                    topic,
                }),
                Value::Duration(value) => {
                    // It takes time to back a database up, and not to be one.
                    let topic =
                        topic.filter(|topic| !matches!(topic, Sense::Database | Sense::Room));
                    self.times.push(Mention {
                        value,
                        quote,
                        line,
                        topic,
                    });
                }
            }
        }
        self.times
            .extend(period_in(sentence).map(|(value, quote)| Mention {
                value,
                quote,
                line,
                topic: None,
            }));
    }

    /// The figures, and the `rate` command for the likeliest two: the present is told last.
    fn into_question(self) -> Option<Incident> {
        let size = self
            .sizes
            .iter()
            .rfind(|size| size.is_of_a_backup())
            .or(self.sizes.last())?;
        let time = self.times.iter().rfind(|time| time.is_of_a_backup())?;
        let option = if size.topic == Some(Sense::Database) {
            "--database-size "
        } else {
            ""
        };
        Some(Incident::SeveralFigures {
            sizes: listed(&self.sizes),
            times: listed(&self.times),
            arguments: format!("{option}\"{}\" \"{}\"", size.value, time.value),
        })
    }
}

fn listed<T>(mentions: &[Mention<T>]) -> String {
    let quotes: Vec<&str> = mentions
        .iter()
        .take(MOST_LISTED)
        .map(|mention| mention.quote.as_str())
        .collect();
    quotes.join("; ")
}

/// The word right after a figure, as in "an 80 GB database", or else the nearest before it.
fn topic_of(sentence: &Sentence<'_>, start: usize, end: usize) -> Option<Sense> {
    let topic = |token: &Token| match token.sense() {
        Some(Sense::Backup | Sense::BackupBegins | Sense::BackupEnds | Sense::Gbak) => {
            Some(Sense::Backup)
        }
        Some(Sense::Restore | Sense::RestoreBegins | Sense::RestoreEnds) => Some(Sense::Restore),
        Some(Sense::OtherWork | Sense::OtherWorkEnds) => Some(Sense::OtherWork),
        Some(sense @ (Sense::Database | Sense::Room)) => Some(sense),
        _ if sentence.text_of(token).to_lowercase().ends_with("fbk") => Some(Sense::Backup),
        _ => None,
    };
    let after = sentence.tokens[end..]
        .iter()
        .find(|token| !token.is(Sense::Filler))
        .and_then(topic);
    let mut before = sentence.tokens[..start].iter().rev();
    after.or_else(|| match before.find_map(topic)? {
        // "The backup of the database is 80 GB."
        Sense::Database
            if before
                .find(|token| !token.is(Sense::Filler))
                .and_then(topic)
                == Some(Sense::Backup) =>
        {
            Some(Sense::Backup)
        }
        nearest => Some(nearest),
    })
}

/// "From 22:00 to 23:47", or 22:00-23:47.
fn period_in(sentence: &Sentence<'_>) -> Option<(Seconds, String)> {
    let is_time_of_day =
        |&at: &usize| sentence.tokens[at].class == Class::Clock && !sentence.is_duration(at);
    let clocks = (0..sentence.tokens.len())
        .filter(is_time_of_day)
        .map(|at| sentence.text_of(&sentence.tokens[at]));
    let quote = clocks.collect::<Vec<&str>>().join("-");
    Some((Stamp::length_of_period(&quote)?, quote))
}
