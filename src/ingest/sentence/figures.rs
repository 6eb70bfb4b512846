//! The sizes and durations in a sentence.

use super::{Class, Sentence, Token};
use crate::ingest::quantity::{Context, parse_duration, parse_size, size_unit, time_unit};
use crate::model::{Bytes, Seconds};
use crate::reference::Sense;
use std::ops::Range;

/// A size with no unit is in bytes only if it is too long to be anything else.
const DIGITS_OF_BYTES: usize = 9;
/// "Kept for 14 days" is no duration of a backup.
const DAY: f64 = 86_400.0;
/// How many words and marks may stand between a label and its figure.
const REACH_OF_A_LABEL: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Value {
    Size { size: Bytes, is_rounded: bool },
    Duration(Seconds),
}

#[derive(Debug, Clone)]
pub struct Figure {
    pub value: Value,
    pub tokens: Range<usize>,
}

enum Unit {
    Size(f64),
    Time(f64),
}

impl<'a> Sentence<'a> {
    pub fn figures(&self) -> Vec<Figure> {
        let mut figures: Vec<Figure> = Vec::new();
        let mut at = 0;
        while at < self.tokens.len() {
            let figure = match self.tokens[at].class {
                Class::Number => self.with_unit(at).or_else(|| self.after_label(at)),
                Class::Clock => self.clock_as_duration(at),
                _ => None,
            };
            at = figure.as_ref().map_or(at + 1, |figure| figure.tokens.end);
            figures.extend(figure);
        }
        figures
    }

    pub fn text_between(&self, tokens: &Range<usize>) -> &'a str {
        &self.text[self.tokens[tokens.start].range.start..self.tokens[tokens.end - 1].range.end]
    }

    /// The clause that holds a figure, with the label before it.
    pub fn clause_of(&self, figure: &Figure) -> &[Token] {
        let is_comma = |token: &Token| token.class == Class::Comma;
        let before = &self.tokens[..figure.tokens.start];
        let after = &self.tokens[figure.tokens.end..];
        let start = before
            .iter()
            .rposition(is_comma)
            .map_or(0, |comma| comma + 1);
        let length = after.iter().position(is_comma).unwrap_or(after.len());
        &self.tokens[start..figure.tokens.end + length]
    }

    fn unit_at(&self, at: usize) -> Option<Unit> {
        let token = self
            .tokens
            .get(at)
            .filter(|token| matches!(token.class, Class::Word(_)))?;
        let word = self.text_of(token);
        let lower = word.to_lowercase();
        // "MB/s" is a speed, "г." follows a year, and the T of a stamp joins its date and its time.
        let follows = &self.text[token.range.end..];
        if follows.starts_with('/')
            || lower == "г"
            || (word == "T" && follows.starts_with(char::is_numeric))
        {
            return None;
        }
        match (
            size_unit(&lower),
            time_unit(&lower).filter(|unit| *unit < DAY),
        ) {
            // 865M is a size, and 18m a time.
            (Some(_), Some(unit)) if word == lower => Some(Unit::Time(unit)),
            (Some(unit), _) => Some(Unit::Size(unit)),
            (None, unit) => unit.map(Unit::Time),
        }
    }

    /// "6 GB", "2 часа 10 минут".
    fn with_unit(&self, at: usize) -> Option<Figure> {
        match self.unit_at(at + 1)? {
            Unit::Size(unit) => self.size(at, at..at + 2, unit),
            Unit::Time(_) => {
                let (mut total, mut larger) = self.term(at, f64::INFINITY)?;
                let mut end = at + 2;
                // One word, such as "and", may join two terms.
                while let Some((next, (time, unit))) = [end, end + 1]
                    .into_iter()
                    .find_map(|next| Some((next, self.term(next, larger)?)))
                {
                    total += time;
                    larger = unit;
                    end = next + 2;
                }
                // 1h50
                if let Some(next) = self.tokens.get(end)
                    && next.class == Class::Number
                    && next.range.start == self.tokens[end - 1].range.end
                {
                    end += 1;
                    total = parse_duration(self.text_between(&(at..end)), Context::PLAIN).ok()?;
                }
                (total > Seconds::ZERO).then_some(Figure {
                    value: Value::Duration(total),
                    tokens: at..end,
                })
            }
        }
    }

    /// A number with a unit of time below `larger`, and that unit.
    fn term(&self, at: usize, larger: f64) -> Option<(Seconds, f64)> {
        let number = self
            .tokens
            .get(at)
            .filter(|token| token.class == Class::Number)?;
        let Unit::Time(unit) = self.unit_at(at + 1)? else {
            return None;
        };
        let count: f64 = self
            .text_of(number)
            .replace(',', ".")
            .replace(' ', "")
            .parse()
            .ok()?;
        (unit < larger).then_some((Seconds(count * unit), unit))
    }

    fn size(&self, at: usize, tokens: Range<usize>, unit: f64) -> Option<Figure> {
        let context = Context {
            unit: Some(unit),
            ..Context::PLAIN
        };
        let size = parse_size(self.text_of(&self.tokens[at]), context).ok()?;
        Some(Figure {
            value: Value::Size {
                size,
                is_rounded: unit > 1.0,
            },
            tokens,
        })
    }

    /// "Size (MB): 512", "duration_seconds=42.7", "size: 6871947776".
    fn after_label(&self, at: usize) -> Option<Figure> {
        let near = &self.tokens[at.saturating_sub(REACH_OF_A_LABEL)..at];
        let mut since_last_figure = near
            .iter()
            .rev()
            .take_while(|token| !matches!(token.class, Class::Number | Class::Clock));
        let label = since_last_figure.find_map(|token| {
            token
                .sense()
                .filter(|sense| matches!(sense, Sense::Size | Sense::Duration))
        })?;
        let word_before = (0..at).rfind(|&before| !self.tokens[before].is_break())?;
        let digits = self.text_of(&self.tokens[at]);
        match (label, self.unit_at(word_before)) {
            (Sense::Size, Some(Unit::Size(unit))) => self.size(at, at..at + 1, unit),
            (Sense::Size, _) if digits.len() >= DIGITS_OF_BYTES => self.size(at, at..at + 1, 1.0),
            (Sense::Duration, Some(Unit::Time(unit))) => {
                let time = parse_duration(
                    digits,
                    Context {
                        unit: Some(unit),
                        ..Context::PLAIN
                    },
                )
                .ok()?;
                Some(Figure {
                    value: Value::Duration(time),
                    tokens: at..at + 1,
                })
            }
            _ => None,
        }
    }

    /// In "Duration: 00:27:13" and "finished in 0:27:13" the clock is not the time of day.
    pub fn is_duration(&self, at: usize) -> bool {
        let is_part_of_label = |token: &&Token| {
            let sense = token.sense();
            token.is_break()
                || token.class == Class::Word(None)
                || matches!(
                    sense,
                    Some(
                        Sense::Filler | Sense::Time | Sense::Gbak | Sense::Backup | Sense::Restore
                    )
                )
        };
        let mut before = self.tokens[..at]
            .iter()
            .rev()
            .take(REACH_OF_A_LABEL)
            .skip_while(is_part_of_label);
        let is_right_before = |token: &Token| {
            self.text[token.range.end..self.tokens[at].range.start]
                .trim()
                .is_empty()
        };
        before.next().is_some_and(|label| {
            label.is(Sense::Duration) || (label.is(Sense::Within) && is_right_before(label))
        })
    }

    fn clock_as_duration(&self, at: usize) -> Option<Figure> {
        let clock_unit = match self.unit_at(at + 1) {
            _ if !self.is_duration(at) => return None,
            Some(Unit::Time(unit)) => Some(unit),
            _ => None,
        };
        let time = parse_duration(
            self.text_of(&self.tokens[at]),
            Context {
                clock_unit,
                ..Context::PLAIN
            },
        )
        .ok()?;
        Some(Figure {
            value: Value::Duration(time),
            tokens: at..at + 1,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_told_from_dates_speeds_and_times_of_day() {
        for (text, figures) in [
            ("2025-03-18T02:10:00 wrote 6 GB at 10 MB/s", "6442450944"),
            (
                "Размер: 6 871 947 776 байт за 2 часа 10 минут",
                "6871947776 7800s",
            ),
            ("Size (MB): 512, duration_seconds=42.5", "536870912 42.5s"),
            ("02:10:00 finished in 0:10:03", "603s"),
            ("865M in 1 hour and 5 min", "907018240 3900s"),
            (
                "18 марта 2025 г. Start time: 02:00:00, kept for 14 days",
                "",
            ),
        ] {
            let spell = |figure: &Figure| match figure.value {
                Value::Size { size, .. } => size.0.to_string(),
                Value::Duration(time) => format!("{}s", time.0),
            };
            let found: Vec<String> = Sentence::new(text).figures().iter().map(spell).collect();
            assert_eq!(found.join(" "), figures, "{text}");
        }
    }
}
