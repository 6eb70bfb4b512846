//! Many backups: each database's nights.

use super::{Author, Block, Extent, Figure, Section, listed, with_content};
use crate::model::{Backup, Percent, Quantity, Seconds, Speed};
use crate::verdict::{
    Finding, History, Rated, change_finding, finding_of, is_whole, median, window_findings,
};
use crate::words::{Column, Label, Phrase, bare_speed};

/// Short of the whole report, only the worst few databases are detailed.
pub(super) const MOST_DETAILED: usize = 5;
const LATEST_ROWS: usize = 10;
const MOST_LISTED: usize = 5;
pub(super) const FEWEST_FOR_A_CHART: usize = 3;
/// Less growth than this is within the noise of a week's backups.
const NOTABLE_GROWTH: Percent = Percent(8.0);

/// Backups in a row that share one place in a chart.
pub struct Bucket<'a> {
    /// The first one's position in its history.
    pub first: usize,
    pub backups: Vec<&'a Rated<'a>>,
}

impl Bucket<'_> {
    pub fn speeds(&self) -> impl Iterator<Item = Speed> {
        self.backups.iter().filter_map(|backup| backup.speed())
    }

    pub fn median(&self) -> Option<Speed> {
        median(self.speeds())
    }

    /// The longest of the whole backups, since that is what must fit the window.
    pub fn time(&self) -> Option<Seconds> {
        let whole = self.backups.iter().filter(|backup| is_whole(backup));
        whole
            .filter_map(|backup| backup.seconds())
            .reduce(Quantity::max)
    }

    pub fn failed(&self) -> usize {
        self.backups
            .iter()
            .filter(|backup| !backup.finished())
            .count()
    }
}

impl<'a> Author<'a> {
    /// A history in `most` buckets or fewer.
    pub fn buckets(self, history: &History, most: usize) -> Vec<Bucket<'a>> {
        let size = history.rows.len().div_ceil(most);
        let bucket = |(index, rows): (usize, &[usize])| Bucket {
            first: index * size,
            backups: rows.iter().map(|&row| &self.judged.backups[row]).collect(),
        };
        history.rows.chunks(size).enumerate().map(bucket).collect()
    }

    pub(super) fn bare_speed(self, speed: Speed) -> String {
        self.words.figure(&bare_speed(speed))
    }

    pub(super) fn speed_cell(self, backup: &Backup) -> String {
        match (backup.speed(), backup.outcome.least_speed()) {
            (Some(speed), _) => self.bare_speed(speed),
            (None, Some(least)) => format!(">={}", self.bare_speed(least)),
            (None, None) => self.value(&None::<Speed>),
        }
    }

    pub(super) fn result_cell(self, backup: &Rated<'_>) -> String {
        if backup.finished() {
            self.value(&backup.band().map(|band| Phrase::Band { band }))
        } else {
            self.say(&Phrase::Status {
                status: backup.status(),
            })
        }
    }

    pub(super) fn history_sections(self, extent: Extent) -> Vec<Section<'a>> {
        let databases = &self.judged.databases;
        let count = if extent == Extent::Whole {
            databases.len()
        } else {
            MOST_DETAILED
        };
        let section = |(rank, history)| Section {
            rank: (databases.len() > 1).then_some(rank),
            ..self.nights(history)
        };
        databases
            .iter()
            .take(count)
            .enumerate()
            .map(section)
            .collect()
    }

    fn nights(self, history: &'a History) -> Section<'a> {
        let latest = &self.judged.backups[history.latest];
        let source = self.input(&latest.origin);
        let mut facts = vec![
            (
                Label::Latest,
                listed([self.say(&latest.rating())].into_iter().chain(source)),
            ),
            (Label::Error, self.error_of(latest)),
            (Label::Window, self.window(history)),
        ];
        if history.rows.len() > 1 {
            facts.extend([
                (Label::Median, self.median(history)),
                (
                    Label::Slowest,
                    self.backup_at(history, history.min_mb_per_s),
                ),
                (
                    Label::Fastest,
                    self.backup_at(history, history.max_mb_per_s),
                ),
                (Label::Bands, self.bands(history)),
                (Label::Failed, self.failures(history, true)),
                (Label::Missing, self.missing(history)),
                (Label::Growth, self.growth(history)),
            ]);
        }
        if let Some(recovery) = &history.recovery {
            facts.extend(self.recovery_facts(recovery));
        }
        let recent_changes = &history.changes[history.changes.len().saturating_sub(LATEST_ROWS)..];
        let changes = recent_changes
            .iter()
            .map(|change| self.say(&change_finding(change)));

        let mut blocks = Vec::from_iter(self.concerns(history));
        blocks.extend(self.chart(history));
        blocks.extend(self.duration_chart(history));
        blocks.extend([self.facts(facts), Block::List(changes.collect())]);
        blocks.extend(
            history
                .recovery
                .as_ref()
                .and_then(|recovery| self.restore_chart(recovery)),
        );
        let earlier = history.rows.len().saturating_sub(LATEST_ROWS);
        let is_a_short_series = earlier == 0 && history.rows.len() > 1;
        if self.judged.databases.len() == 1 || is_a_short_series {
            blocks.push(self.backup_table(self.judged.backups_of(history).skip(earlier).collect()));
            if earlier > 0 {
                blocks.push(self.text(&Phrase::EarlierElsewhere { count: earlier }));
            }
        }
        Section {
            title: self.say(&history.full_name),
            rank: None,
            blocks: with_content(blocks),
        }
    }

    /// A lone database has them in the conclusion.
    fn concerns(self, history: &History) -> Option<Block<'a>> {
        let limits = self.judged.limits;
        let findings = history
            .concerns
            .iter()
            .filter_map(|concern| finding_of(history, concern, limits));
        let findings: Vec<Finding> = findings.collect();
        let is_needed = self.judged.databases.len() > 1 && !findings.is_empty();
        is_needed.then(|| Block::Text(self.words.say_all(&findings)))
    }

    /// None unless a window was given.
    fn window(self, history: &History) -> Option<String> {
        let window = self.judged.limits.window?;
        let found = window_findings(history, self.judged.limits);
        let no_date = history
            .outgrowing
            .is_none()
            .then(|| self.no_forecast(history, window));
        let sentences = found.iter().map(|finding| self.say(finding)).chain(no_date);
        Some(Vec::from_iter(sentences).join(" "))
    }

    pub(super) fn no_forecast(self, history: &History, window: Seconds) -> String {
        let mut backups = self.judged.backups_of(history);
        let timed = backups.rfind(|backup| is_whole(backup) && backup.seconds().is_some());
        self.say(&match timed.and_then(|backup| backup.seconds()) {
            Some(time) => Phrase::NoForecast { window, time },
            None => Phrase::NoTimeForWindow { window },
        })
    }

    pub(super) fn duration_chart(self, history: &'a History) -> Option<Block<'a>> {
        let backups = self.judged.backups_of(history);
        let timed = backups.filter(|backup| is_whole(backup) && backup.seconds().is_some());
        (timed.count() >= FEWEST_FOR_A_CHART).then_some(Block::Figure(Figure::Durations(history)))
    }

    pub(super) fn chart(self, history: &'a History) -> Option<Block<'a>> {
        let timed = self
            .judged
            .backups_of(history)
            .filter(|backup| backup.speed().is_some())
            .count();
        (timed >= FEWEST_FOR_A_CHART).then_some(Block::Figure(Figure::Nights(history)))
    }

    /// Rows from one input show only their line in it.
    fn backup_table(self, backups: Vec<&Rated<'_>>) -> Block<'a> {
        let is_one_input = backups
            .windows(2)
            .all(|pair| pair[0].origin.name() == pair[1].origin.name());
        let row = |backup: &Rated<'_>| {
            vec![
                self.value(&backup.started),
                self.value(&backup.size()),
                self.value(&backup.seconds()),
                self.speed_cell(backup),
                self.result_cell(backup),
                if is_one_input {
                    self.value(&backup.origin.line_number())
                } else {
                    self.value(&self.input(&backup.origin))
                },
            ]
        };
        let place = if is_one_input {
            Column::Line
        } else {
            Column::Source
        };
        let columns = [
            Column::Started,
            Column::Size,
            Column::Time,
            Column::Speed,
            Column::Result,
            place,
        ];
        self.table(&columns, backups.into_iter().map(row))
    }

    pub(super) fn median(self, history: &History) -> Option<String> {
        Some(self.say(&Phrase::Typically {
            speed: history.median_mb_per_s?,
            size: history.median_bytes?,
            time: history.median_seconds?,
        }))
    }

    fn backup_at(self, history: &History, speed: Option<Speed>) -> Option<String> {
        let speed = speed?;
        let backup = self
            .judged
            .backups_of(history)
            .find(|backup| backup.speed() == Some(speed))?;
        Some(format!(
            "{} ({})",
            self.value(&speed),
            self.place_of(backup, true)
        ))
    }

    /// Its date, its line, or both.
    fn place_of(self, backup: &Backup, with_line: bool) -> String {
        match backup.started {
            Some(started) if with_line && backup.session().is_none() => {
                format!("{}, {}", self.value(&started.date()), backup.origin)
            }
            Some(started) => self.value(&started.date()),
            None => self.value(&backup.origin),
        }
    }

    fn bands(self, history: &History) -> Option<String> {
        listed(
            history
                .bands
                .iter()
                .map(|(&band, &count)| self.say(&Phrase::NightsInBand { count, band })),
        )
    }

    pub(super) fn failures(self, history: &History, with_lines: bool) -> Option<String> {
        let failed = self
            .judged
            .backups_of(history)
            .filter(|backup| !backup.finished());
        let separator = if with_lines { "; " } else { ", " };
        self.last_few(
            failed
                .map(|backup| self.place_of(backup, with_lines))
                .collect(),
            separator,
        )
    }

    pub(super) fn missing(self, history: &History) -> Option<String> {
        self.last_few(
            history
                .missing_nights
                .iter()
                .map(|date| self.value(date))
                .collect(),
            ", ",
        )
    }

    fn last_few(self, items: Vec<String>, separator: &str) -> Option<String> {
        let count = items.len().saturating_sub(MOST_LISTED);
        let list = items[count..].join(separator);
        match (items.len(), count) {
            (0, _) => None,
            (_, 0) => Some(list),
            _ => Some(self.say(&Phrase::AndEarlier { list, count })),
        }
    }

    pub(super) fn growth(self, history: &History) -> Option<String> {
        let growth = history.growth?;
        if growth.size_percent.abs() < NOTABLE_GROWTH
            && growth.duration_percent.abs() < NOTABLE_GROWTH
        {
            return None;
        }
        let takes_longer = growth.duration_percent >= NOTABLE_GROWTH;
        Some(self.say(&Phrase::Grown {
            size: growth.size_percent,
            time: growth.duration_percent,
            is_larger: takes_longer && growth.size_percent >= NOTABLE_GROWTH,
            is_slower: takes_longer && growth.speed_percent <= -NOTABLE_GROWTH,
        }))
    }
}
