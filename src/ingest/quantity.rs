//! Sizes and durations as people type them.

use crate::model::{Bytes, GB, KB, MB, Seconds};
use crate::reference::{WORDS, WordList};
use crate::words::Trouble;

const LARGEST_SIZE: f64 = (1u64 << 60) as f64;
const LONGEST_TIME: f64 = 100.0 * 366.0 * 86_400.0;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum QuantityError {
    #[error("{}", Trouble::Ambiguous { text: text.clone(), first: first.clone(), second: second.clone() })]
    Ambiguous {
        text: String,
        first: String,
        second: String,
    },
    #[error("{}", Trouble::NotASize { text: .0.clone() })]
    NotASize(String),
    #[error("{}", Trouble::NotADuration { text: .0.clone() })]
    NotADuration(String),
}

/// What a column or a caller knows about values that do not say it themselves.
#[derive(Debug, Clone, Copy)]
pub struct Context {
    /// The worth of a bare number, in bytes or seconds.
    pub unit: Option<f64>,
    pub decimal_mark: Option<char>,
    /// The worth in seconds of the first half of `1:50`.
    pub clock_unit: Option<f64>,
}

impl Context {
    /// Bare numbers are bytes and seconds.
    pub const PLAIN: Self = Self {
        unit: Some(1.0),
        decimal_mark: None,
        clock_unit: None,
    };
}

fn worth(word: &str, units: [(&WordList, f64); 5]) -> Option<f64> {
    units
        .into_iter()
        .find(|(words, _)| words.has(word))
        .map(|(_, worth)| worth)
}

pub fn size_unit(word: &str) -> Option<f64> {
    let (units, [kb, mb, gb]) = (&WORDS.units, [KB, MB, GB].map(|unit| unit as f64));
    worth(
        word,
        [
            (&units.bytes, 1.0),
            (&units.kilobytes, kb),
            (&units.megabytes, mb),
            (&units.gigabytes, gb),
            (&units.terabytes, gb * kb),
        ],
    )
}

pub fn time_unit(word: &str) -> Option<f64> {
    let units = &WORDS.units;
    worth(
        word,
        [
            (&units.milliseconds, 0.001),
            (&units.seconds, 1.0),
            (&units.minutes, 60.0),
            (&units.hours, 3600.0),
            (&units.days, 86_400.0),
        ],
    )
}

fn is_group_space(letter: char) -> bool {
    letter.is_whitespace() || "'’_".contains(letter)
}

/// The mark that a number shows to be decimal, if it shows one.
pub fn decimal_mark_of(text: &str) -> Option<char> {
    let (digits, _) = split_number(text.trim());
    let mark = digits.chars().rfind(|letter| ".,".contains(*letter))?;
    let (whole, fraction) = digits.rsplit_once(mark)?;
    if whole.contains(mark) {
        return Some(if mark == '.' { ',' } else { '.' });
    }
    let could_group =
        fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    (!could_group).then_some(mark)
}

/// The number that a text starts with, and the rest.
fn split_number(text: &str) -> (&str, &str) {
    let end = text.find(|letter: char| {
        !letter.is_ascii_digit() && !".,".contains(letter) && !is_group_space(letter)
    });
    let (digits, rest) = text.split_at(end.unwrap_or(text.len()));
    (
        digits.trim_end_matches(|letter: char| !letter.is_ascii_digit()),
        rest,
    )
}

enum Number {
    Clear(f64),
    /// Such as 1,024.
    GroupedOrDecimal,
}

fn number(digits: &str, known_mark: Option<char>) -> Option<Number> {
    let has_mark = digits.contains(['.', ',']);
    let Some(mark) = decimal_mark_of(digits)
        .or(known_mark)
        .or((!has_mark).then_some('.'))
    else {
        return Some(Number::GroupedOrDecimal);
    };
    let (whole, fraction) = digits.rsplit_once(mark).unwrap_or((digits, "0"));
    let groups: Vec<&str> = whole
        .split(|letter: char| !letter.is_ascii_digit())
        .collect();
    let well_grouped = !digits.is_empty() && groups[1..].iter().all(|group| group.len() == 3);
    if !well_grouped {
        return None;
    }
    format!("{}.{fraction}", groups.concat())
        .parse()
        .ok()
        .map(Number::Clear)
}

fn ambiguous_number(text: &str, digits: &str, unit: &str) -> QuantityError {
    let first = format!("{}{unit}", digits.replace(['.', ','], ""));
    QuantityError::Ambiguous {
        text: text.to_owned(),
        first,
        second: format!("{}0{unit}", digits.replace(',', ".")),
    }
}

pub fn parse_size(text: &str, context: Context) -> Result<Bytes, QuantityError> {
    let invalid = || QuantityError::NotASize(text.to_owned());
    let (digits, word) = split_number(text.trim());
    let unit = if word.is_empty() {
        context.unit
    } else {
        size_unit(word.to_lowercase().trim_end_matches('.'))
    };
    let unit = unit.ok_or_else(invalid)?;
    let value = match number(digits, context.decimal_mark).ok_or_else(invalid)? {
        Number::Clear(value) => value,
        // There are no fractions of a byte.
        Number::GroupedOrDecimal if unit == 1.0 => digits
            .replace(['.', ','], "")
            .parse()
            .map_err(|_| invalid())?,
        Number::GroupedOrDecimal => return Err(ambiguous_number(text, digits, word)),
    };
    let is_sound =
        (1.0..LARGEST_SIZE).contains(&(value * unit)) && (unit > 1.0 || value.fract() == 0.0);
    is_sound
        .then(|| Bytes((value * unit).round() as u64))
        .ok_or_else(invalid)
}

pub fn parse_duration(text: &str, context: Context) -> Result<Seconds, QuantityError> {
    let lower = text.trim().to_lowercase();
    let seconds = if lower.contains(':') {
        clock(&lower, context)?
    } else {
        sum_of_terms(&lower, context)?
    };
    seconds
        .filter(|seconds| *seconds > 0.0 && *seconds < LONGEST_TIME)
        .map(Seconds)
        .ok_or_else(|| QuantityError::NotADuration(text.to_owned()))
}

/// `1:50:00`, or `1:50` where the context or a unit after it says which is meant.
fn clock(text: &str, context: Context) -> Result<Option<f64>, QuantityError> {
    let (digits, word) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let part = |part: &str| {
        part.trim()
            .replace(',', ".")
            .parse::<f64>()
            .ok()
            .filter(|part| *part >= 0.0)
    };
    let Some(parts) = digits.split(':').map(part).collect::<Option<Vec<f64>>>() else {
        return Ok(None);
    };
    let unit = if word.is_empty() {
        context.clock_unit
    } else {
        time_unit(word)
    };
    Ok(match (&parts[..], unit) {
        ([_, smaller @ ..], _) if smaller.iter().any(|part| *part >= 60.0) => None,
        ([hours, minutes, seconds], _) if hours.fract() == 0.0 => {
            Some(hours * 3600.0 + minutes * 60.0 + seconds)
        }
        ([large, small], Some(unit @ (60.0 | 3600.0))) => {
            Some(large * unit + small * (unit / 60.0))
        }
        ([large, small], _) => {
            let (first, second) = (format!("{large}h{small}m"), format!("{large}m{small}s"));
            return Err(QuantityError::Ambiguous {
                text: text.to_owned(),
                first,
                second,
            });
        }
        _ => None,
    })
}

/// `1h 50min`, `7m42,318s` or `1h50`.
fn sum_of_terms(text: &str, context: Context) -> Result<Option<f64>, QuantityError> {
    let (mut rest, mut sum, mut last_unit) = (text, 0.0, None::<f64>);
    while !rest.is_empty() {
        let (digits, after) = split_number(rest);
        let (word, after) = after.split_at(
            after
                .find(|letter: char| !letter.is_alphabetic())
                .unwrap_or(after.len()),
        );
        let unit = match (word, last_unit) {
            ("", None) => context.unit,
            ("", Some(larger)) => [60.0, 3600.0].contains(&larger).then_some(larger / 60.0),
            _ => time_unit(word),
        };
        // Three decimals after a point are how programs print seconds, and a thousand minutes after an hour make no sense.
        let mark = context.decimal_mark.or(digits
            .chars()
            .find(|&letter| letter == '.' || (letter == ',' && last_unit.is_some())));
        match (
            number(digits, mark),
            unit.filter(|unit| last_unit.is_none_or(|last| *unit < last)),
        ) {
            (Some(Number::Clear(value)), Some(unit)) => {
                sum += value * unit;
                last_unit = Some(unit);
            }
            (Some(Number::GroupedOrDecimal), Some(_)) => {
                return Err(ambiguous_number(text, digits, word));
            }
            _ => return Ok(None),
        }
        rest = after
            .trim_start_matches([' ', ',', '.', '\u{a0}'])
            .trim_start_matches("and ");
    }
    Ok(Some(sum))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_as_people_type_them() {
        for (text, bytes) in [
            ("21GB", 21 * GB),
            ("80 GB", 80 * GB),
            ("8,5G", 8 * GB + 512 * MB),
            ("124 ГБ", 124 * GB),
            ("0.125gb", 128 * MB),
            ("1.024,5 MiB", GB + 512 * KB),
            ("6.871.947.776", 6_871_947_776),
            ("31\u{a0}457\u{a0}812 КБ", 31_457_812 * KB),
            ("1,024", 1024),
        ] {
            assert_eq!(parse_size(text, Context::PLAIN), Ok(Bytes(bytes)), "{text}");
        }
    }

    #[test]
    fn durations_as_people_type_them() {
        for (text, seconds) in [
            ("18m", 1080.0),
            ("1h 50min", 6600.0),
            ("1h50", 6600.0),
            ("1:00:00", 3600.0),
            ("1:50 h", 6600.0),
            ("42 мин", 2520.0),
            ("1,5 Std.", 5400.0),
            ("7m42,250s", 462.25),
            ("143.862", 143.862),
            ("1 hour and 5 minutes", 3900.0),
        ] {
            assert_eq!(
                parse_duration(text, Context::PLAIN),
                Ok(Seconds(seconds)),
                "{text}"
            );
        }
    }

    #[test]
    fn ambiguous_values_show_both_spellings() {
        let size = parse_size("1,024GB", Context::PLAIN)
            .unwrap_err()
            .to_string();
        assert_eq!(size, "`1,024GB` is ambiguous: write `1024GB` or `1.0240GB`");
        let time = parse_duration("1:50", Context::PLAIN)
            .unwrap_err()
            .to_string();
        assert_eq!(time, "`1:50` is ambiguous: write `1h50m` or `1m50s`");
    }

    #[test]
    fn nonsense_is_refused() {
        for text in [
            "",
            "0",
            "-5",
            "GB",
            "1e400",
            "nan",
            "1 2",
            "1,2,3",
            "5 parsecs",
            "1:75:00",
            "5m 3h",
        ] {
            assert!(parse_size(text, Context::PLAIN).is_err(), "{text}");
            assert!(parse_duration(text, Context::PLAIN).is_err(), "{text}");
        }
    }
}
