//! The time of day in a stamp, with what follows it: AM or PM, a zone, a year.

use crate::reference::WORDS;
use chrono::NaiveTime;
use std::ops::Range;

pub struct Clock<'a> {
    pub time: NaiveTime,
    pub has_seconds: bool,
    pub digits: Range<usize>,
    zone: Option<&'a str>,
    /// `date` prints the year last.
    pub later_year: Option<&'a str>,
}

impl<'a> Clock<'a> {
    /// None if the text has nothing like a clock, and `Some(None)` if that is a port or no time of day.
    pub fn find(text: &'a str) -> Option<Option<Self>> {
        let bytes = text.as_bytes();
        memchr::memchr_iter(b':', bytes).find_map(|colon| {
            let hour_digits = bytes[..colon]
                .iter()
                .rev()
                .take_while(|byte| byte.is_ascii_digit())
                .count();
            let is_clock = (1..=2).contains(&hour_digits) && sixtieths(&text[colon..]).is_some();
            is_clock.then(|| Self::at(text, colon - hour_digits, colon))
        })
    }

    fn at(text: &'a str, start: usize, colon: usize) -> Option<Self> {
        let hour: u32 = text[start..colon].parse().ok()?;
        let (minute, rest) = sixtieths(&text[colon..])?;
        let seconds = sixtieths(rest);
        let (second, nanos, rest) = match seconds {
            Some((second, rest)) => {
                let (nanos, rest) = fraction(rest);
                (second, nanos, rest)
            }
            None => (0, 0, rest),
        };
        if leading_digits(rest) > 0 {
            return None;
        }
        let digits = start..text.len() - rest.len();
        let (is_afternoon, rest) = half_of_day(rest);
        let hour = match is_afternoon.or_else(|| half_in_other_scripts(text)) {
            Some(is_afternoon) if hour <= 12 => hour % 12 + if is_afternoon { 12 } else { 0 },
            _ => hour,
        };
        let (zone, rest) = zone(rest);
        let year = rest
            .strip_prefix(' ')
            .filter(|year| leading_digits(year) == 4);
        Some(Self {
            time: NaiveTime::from_hms_nano_opt(hour, minute, second, nanos)?,
            has_seconds: seconds.is_some(),
            digits,
            zone,
            later_year: year.map(|year| &year[..4]),
        })
    }

    /// Seconds east of UTC.
    pub fn offset(&self) -> Option<i32> {
        offset_of(self.zone?)
    }

    pub fn offset_is_exact(&self) -> bool {
        self.zone
            .is_some_and(|zone| zone == "Z" || zone == "UTC" || zone.starts_with(['+', '-']))
    }
}

fn leading_digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// A colon and two digits up to 59, and the rest.
fn sixtieths(text: &str) -> Option<(u32, &str)> {
    match text.as_bytes() {
        [b':', tens @ b'0'..=b'5', ones @ b'0'..=b'9', ..] => {
            Some((u32::from((tens - b'0') * 10 + (ones - b'0')), &text[3..]))
        }
        _ => None,
    }
}

/// Nanoseconds, and the rest.
fn fraction(text: &str) -> (u32, &str) {
    let after_mark = text.strip_prefix(['.', ',', ':']).unwrap_or_default();
    let (digits, rest) = after_mark.split_at(leading_digits(after_mark).min(9));
    match digits.parse::<u32>() {
        Ok(number) => (number * 10_u32.pow(9 - digits.len() as u32), rest),
        Err(_) => (0, text),
    }
}

/// Whether PM or AM follows, and the rest. "3:00 amanhã" has neither.
fn half_of_day(text: &str) -> (Option<bool>, &str) {
    let mark = text.trim_prefix([' ', '\u{a0}', '\u{202f}']);
    let rest = mark
        .strip_prefix(['A', 'a', 'P', 'p'])
        .and_then(|rest| rest.trim_start_matches(['.', ' ']).strip_prefix(['M', 'm']));
    match rest {
        Some(rest) if !rest.starts_with(char::is_alphabetic) => (
            Some(mark.starts_with(['P', 'p'])),
            rest.trim_start_matches('.'),
        ),
        _ => (None, text),
    }
}

fn half_in_other_scripts(text: &str) -> Option<bool> {
    let has_any = |marks: &[String]| marks.iter().any(|mark| text.contains(mark));
    if text.is_ascii() {
        None
    } else if has_any(&WORDS.calendar.morning) {
        Some(false)
    } else {
        has_any(&WORDS.calendar.afternoon).then_some(true)
    }
}

/// Z, +01, -0300, +01:00 or a name in capitals, and the rest.
fn zone(text: &str) -> (Option<&str>, &str) {
    let from_zone = text.trim_prefix(' ');
    let length = match from_zone.as_bytes() {
        [
            b'+' | b'-',
            b'0' | b'1',
            b'0'..=b'9',
            b':',
            b'0'..=b'5',
            b'0'..=b'9',
            ..,
        ] => 6,
        [
            b'+' | b'-',
            b'0' | b'1',
            b'0'..=b'9',
            b'0'..=b'5',
            b'0'..=b'9',
            ..,
        ] => 5,
        [b'+' | b'-', b'0' | b'1', b'0'..=b'9', ..] => 3,
        letters => letters
            .iter()
            .take_while(|letter| letter.is_ascii_uppercase())
            .count(),
    };
    let (zone, rest) = from_zone.split_at(length);
    let is_whole_word = !rest.starts_with(char::is_alphanumeric);
    if is_whole_word && (zone == "Z" || (3..=6).contains(&length)) {
        (Some(zone), rest)
    } else {
        (None, text)
    }
}

fn offset_of(zone: &str) -> Option<i32> {
    let Some(digits) = zone.strip_prefix(['+', '-']) else {
        return if zone == "Z" {
            Some(0)
        } else {
            WORDS.calendar.zones.get(zone).map(|minutes| minutes * 60)
        };
    };
    let (hours, minutes) = digits.split_at(2);
    let seconds = hours.parse::<i32>().ok()? * 3600
        + minutes.trim_start_matches(':').parse().unwrap_or(0) * 60;
    Some(if zone.starts_with('-') {
        -seconds
    } else {
        seconds
    })
}
