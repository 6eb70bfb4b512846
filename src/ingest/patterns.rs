//! Logs with none of gbak's lines, read by the user's own patterns.

use super::Options;
use super::budget::Budget;
use super::found::Found;
use super::quantity::{Context, parse_size};
use super::stamp::Stamp;
use super::text::for_each_block;
use crate::model::{Backup, Basis, Bytes, Figures, Origin, Outcome, Rule, Seconds, Status, Time};
use anyhow::{Context as _, Result};
use regex::Regex;
use std::io::Read;
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Patterns {
    pub start: Regex,
    pub end: Regex,
    pub size: Option<Regex>,
}

/// A pattern's first group if it has one, or else the whole line.
fn marked<'a>(pattern: &Regex, line: &'a str) -> Option<&'a str> {
    pattern
        .captures(line)
        .map(|found| found.get(1).map_or(line, |group| group.as_str()))
}

fn stamp_in(marked: &str, line: &str) -> Option<Stamp> {
    Stamp::find(marked).or_else(|| Stamp::find(line))
}

/// A backup whose start has been seen.
struct Open {
    origin: Origin,
    start: Option<Stamp>,
    /// None until its end is seen.
    time: Option<Time>,
    size: Option<Bytes>,
    /// Those that matched, if they are to be shown.
    lines: Option<Vec<(usize, String)>>,
}

impl Open {
    fn end_at(&mut self, end: Option<Stamp>) {
        let span = self
            .start
            .zip(end)
            .and_then(|(start, end)| start.until(end));
        self.time = Some(match span {
            Some(span) if span.seconds > Seconds::ZERO => span.time(Basis::Stamps),
            _ => Time::Unknown,
        });
    }

    fn note(&mut self, number: usize, line: &str) {
        if let Some(lines) = &mut self.lines {
            lines.push((number, line.to_owned()));
        }
    }

    fn add_to(self, found: &mut Found) {
        if let Some(lines) = &self.lines {
            found.explain(
                &self.origin,
                [Rule::UserPatterns; 3],
                lines.iter().map(|(number, line)| (*number, line.as_str())),
            );
        }
        let status = if self.time.is_some() {
            Status::Unconfirmed
        } else {
            Status::Incomplete
        };
        let figures = Figures::new(self.size, self.time.unwrap_or_default());
        found
            .evidence
            .add(self.start.and_then(|stamp| stamp.date?.proves()));
        found.add(
            Backup::new(self.origin, Outcome::new(status, figures, None)),
            self.start,
        );
    }
}

pub fn read(
    stream: impl Read,
    name: &str,
    patterns: &Patterns,
    options: &Options,
    budget: &Budget<'_>,
) -> Result<Found> {
    let name = Arc::from(name);
    let size_context = Context {
        unit: options.size_unit.or(Context::PLAIN.unit),
        ..Context::PLAIN
    };
    let mut found = Found::default();
    let mut open: Option<Open> = None;
    let mut number = 0;
    for_each_block(stream, |block| {
        for line in crate::firebird::text(block).lines() {
            number += 1;
            if let Some(text) = marked(&patterns.start, line) {
                budget.spend(1)?;
                let next = Open {
                    origin: Origin::line(&name, number),
                    start: stamp_in(text, line),
                    time: None,
                    size: None,
                    lines: options.explains.then(|| vec![(number, line.to_owned())]),
                };
                if let Some(earlier) = open.replace(next) {
                    earlier.add_to(&mut found);
                }
            }
            let Some(backup) = &mut open else { continue };
            if backup.time.is_none()
                && let Some(text) = marked(&patterns.end, line)
            {
                backup.end_at(stamp_in(text, line));
                backup.note(number, line);
            }
            if backup.size.is_none()
                && let Some(pattern) = &patterns.size
                && let Some(text) = marked(pattern, line)
            {
                backup.size =
                    Some(parse_size(text, size_context).with_context(|| format!("line {number}"))?);
                backup.note(number, line);
            }
        }
        Ok(())
    })?;
    if let Some(last) = open {
        last.add_to(&mut found);
    }
    Ok(found)
}
