//! Logs with none of gbak's lines, read by the user's own patterns.

use super::budget::Budget;
use super::found::Found;
use super::log::for_each_block;
use super::quantity::{Context, parse_size};
use super::stamp::Stamp;
use crate::model::{Backup, Basis, Status};
use anyhow::{Context as _, Result};
use regex::Regex;
use std::io::Read;

#[derive(Debug, Clone)]
pub struct Patterns {
    pub start: Regex,
    pub end: Regex,
    pub size: Option<Regex>,
}

/// A pattern's first group if it has one, or else the whole line.
fn marked<'a>(pattern: &Regex, line: &'a str) -> Option<&'a str> {
    pattern.captures(line).map(|found| found.get(1).map_or(line, |group| group.as_str()))
}

pub fn read(
    stream: impl Read,
    source: &str,
    patterns: &Patterns,
    size_unit: Option<f64>,
    budget: &Budget<'_>,
) -> Result<Found> {
    let (mut found, mut open, mut number) = (Found::default(), None::<(Backup, Option<Stamp>)>, 0);
    for_each_block(stream, |block| {
        for line in crate::firebird::text(block).lines() {
            number += 1;
            if let Some(text) = marked(&patterns.start, line) {
                budget.spend(1)?;
                let backup = Backup {
                    source: format!("{source}:{number}"),
                    status: Status::Incomplete,
                    ..Backup::default()
                };
                let start = Stamp::find(text).or_else(|| Stamp::find(line));
                found.evidence.add(start.and_then(|stamp| stamp.date?.proves()));
                open.replace((backup, start))
                    .into_iter()
                    .for_each(|(backup, start)| found.add(backup, start));
            }
            let Some((backup, start)) = &mut open else { continue };
            if let Some(text) = marked(&patterns.end, line).filter(|_| backup.status == Status::Incomplete) {
                let span = start
                    .zip(Stamp::find(text).or_else(|| Stamp::find(line)))
                    .and_then(|(start, end)| start.until(end));
                let time = span.map(|span| span.seconds).filter(|time| time.0 > 0.0);
                *(if span.is_some_and(|span| span.may_be_shorter) {
                    &mut backup.at_most_seconds
                } else {
                    &mut backup.seconds
                }) = time;
                (backup.status, backup.basis) = (Status::Unconfirmed, time.map(|_| Basis::Stamps));
            }
            if let Some(text) = patterns
                .size
                .as_ref()
                .and_then(|pattern| marked(pattern, line))
                .filter(|_| backup.bytes.is_none())
            {
                let size = parse_size(text, Context { unit: size_unit.or(Some(1.0)), ..Context::PLAIN });
                backup.bytes = Some(size.with_context(|| format!("line {number}"))?);
            }
        }
        Ok(())
    })?;
    open.into_iter().for_each(|(backup, start)| found.add(backup, start));
    Ok(found)
}
