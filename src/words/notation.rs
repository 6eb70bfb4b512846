//! How a language writes figures and dates.
//!
//! The units of `model` write themselves in English, which settles the digits and the unit. A
//! notation only respells that.

use crate::model::Moment;

/// As `model` writes them.
pub const UNITS: [&str; 12] = [
    "B", "KB", "MB", "GB", "TB", "PB", "EB", "MB/s", "ms", "s", "min", "h",
];

pub struct Notation {
    decimal_mark: String,
    date_format: String,
    /// In the order of `UNITS`.
    units: [String; UNITS.len()],
}

pub fn key_of_unit(unit: &str) -> String {
    format!("unit-{}", unit.replace('/', "-per-"))
}

impl Notation {
    /// `message` gives the text under a key.
    pub fn new(message: impl Fn(&str) -> String) -> Self {
        Self {
            decimal_mark: message("decimal-mark"),
            date_format: message("date-format"),
            units: UNITS.map(|unit| message(&key_of_unit(unit))),
        }
    }

    /// `english` holds only numbers and units, such as `28 min 40.5 s`.
    pub fn figure(&self, english: &str) -> String {
        let respell = |word: &str| match UNITS.iter().position(|unit| *unit == word) {
            Some(unit) => self.units[unit].clone(),
            None => word.replace('.', &self.decimal_mark),
        };
        Vec::from_iter(english.split(' ').map(respell)).join(" ")
    }

    /// The reverse of `figure`.
    pub fn in_english(&self, figure: &str) -> String {
        let respell = |word: &str| match self.units.iter().position(|unit| unit == word) {
            Some(unit) => UNITS[unit].to_owned(),
            None => word.replace(&self.decimal_mark, "."),
        };
        Vec::from_iter(figure.split(' ').map(respell)).join(" ")
    }

    /// To the minute.
    pub fn moment(&self, moment: Moment) -> String {
        let date = moment.date().format(&self.date_format);
        match moment.exact_clock() {
            Some(clock) => format!("{date} {}", clock.format("%H:%M")),
            None => date.to_string(),
        }
    }
}

/// Whether a text is a number with its unit, as `model` writes it.
pub fn is_figure(text: &str) -> bool {
    let words: Vec<&str> = text.split(' ').collect();
    words.chunks(2).all(|pair| {
        matches!(pair, [number, unit] if number.parse::<f64>().is_ok() && UNITS.contains(unit))
    })
}
