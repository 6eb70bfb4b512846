//! Values of options, as people type them.

use crate::ingest::ColumnKind;
use crate::ingest::quantity::{self, Context, QuantityError};
use crate::model::{Bytes, Percent, Seconds, Speed};
use anyhow::{Context as _, Result, anyhow, ensure};
use chrono::{FixedOffset, NaiveDate};
use clap::ValueEnum;
use std::time::Duration;

pub fn size(text: &str) -> Result<Bytes, QuantityError> {
    quantity::parse_size(text, Context::PLAIN)
}

pub fn seconds(text: &str) -> Result<Seconds, QuantityError> {
    quantity::parse_duration(text, Context::PLAIN)
}

/// A bare 6 would more likely be hours than seconds.
pub fn seconds_with_unit(text: &str) -> Result<Seconds> {
    ensure!(
        text.parse::<f64>().is_err(),
        "give it a unit, such as {text}h"
    );
    Ok(seconds(text)?)
}

pub fn duration(text: &str) -> Result<Duration, QuantityError> {
    seconds(text).map(|time| Duration::from_secs_f64(time.0))
}

pub fn duration_or_zero(text: &str) -> Result<Duration, QuantityError> {
    if ["0", "0s"].contains(&text) {
        Ok(Duration::ZERO)
    } else {
        duration(text)
    }
}

fn number(text: &str, unit: &str) -> Result<f64> {
    let number = text
        .trim_end_matches(unit)
        .trim()
        .replace(',', ".")
        .parse()
        .ok();
    number
        .filter(|number: &f64| *number >= 0.0 && number.is_finite())
        .context("give a number, such as 20")
}

pub fn speed(text: &str) -> Result<Speed> {
    number(text, "MB/s").map(Speed)
}

pub fn percent(text: &str) -> Result<Percent> {
    number(text, "%").map(Percent)
}

pub fn date(text: &str) -> Result<NaiveDate> {
    // 25-03-18 would be read as the year 25.
    let date = if text.find('-') == Some(4) {
        text.parse().ok()
    } else {
        None
    };
    date.context("write the date as 2025-03-18")
}

pub fn utc_offset(text: &str) -> Result<FixedOffset> {
    text.parse().ok().context("write the offset as +01:00")
}

pub fn size_unit(word: &str) -> Result<f64> {
    quantity::size_unit(&word.to_lowercase()).context("give B, KB, MB, GB or TB")
}

pub fn duration_unit(word: &str) -> Result<f64> {
    quantity::time_unit(&word.to_lowercase()).context("give s, min or h")
}

pub fn column(text: &str) -> Result<(ColumnKind, String)> {
    let named = text.split_once('=').and_then(|(kind, heading)| {
        Some((
            ColumnKind::from_str(kind, true).ok()?,
            heading.trim().to_owned(),
        ))
    });
    let kinds = ColumnKind::value_variants()
        .iter()
        .filter_map(|kind| Some(kind.to_possible_value()?.get_name().to_owned()));
    named.ok_or_else(|| {
        anyhow!(
            "write KIND=HEADING, where KIND is one of: {}",
            kinds.collect::<Vec<_>>().join(", ")
        )
    })
}
