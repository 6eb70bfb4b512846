//! Restores, which have a time and no rating.

use super::histories::FEWEST_FOR_A_CHART;
use super::{Author, Block, Figure, Section};
use crate::model::Restore;
use crate::render::shortened;
use crate::verdict::{Age, Recovery, restore_result};
use crate::words::{Column, Label, Phrase, Title};

const MOST_ROWS: usize = 30;

impl<'a> Author<'a> {
    pub fn restores_of(self, recovery: &Recovery) -> impl DoubleEndedIterator<Item = &'a Restore> {
        recovery.rows.iter().map(move |&row| self.restore(row))
    }

    fn restore(self, row: usize) -> &'a Restore {
        &self.judged.measured.restores[row]
    }

    pub(super) fn last_good(self, recovery: &Recovery) -> Option<&'a Restore> {
        Some(self.restore(recovery.last_good?))
    }

    /// Its result, with its error if it failed.
    pub fn latest_restore(self, recovery: &Recovery) -> String {
        let message = self.say(&restore_result(self.restore(recovery.latest)));
        match self.restore_error(recovery) {
            Some(detail) => self.say(&Phrase::WithDetail { message, detail }),
            None => message,
        }
    }

    pub fn restore_error(self, recovery: &Recovery) -> Option<String> {
        let cause = self.restore(recovery.latest).outcome.cause()?;
        Some(shortened(&self.say(cause)))
    }

    /// The latest restore, the last good one, and the trend.
    pub(super) fn recovery_facts(self, recovery: &Recovery) -> Vec<(Label, Option<String>)> {
        let failure =
            (recovery.last_good != Some(recovery.latest)).then(|| self.latest_restore(recovery));
        let good = self
            .last_good(recovery)
            .map(|restore| self.with_its_parts(restore));
        let trend = recovery.duration_percent.zip(recovery.median_seconds);
        let trend = trend.map(|(change, time)| {
            let count = self
                .restores_of(recovery)
                .filter(|restore| restore.is_good())
                .count();
            self.say(&Phrase::RestoreTrend {
                change,
                count,
                time,
            })
        });
        vec![
            (Label::Restore, failure.or(good.clone())),
            (Label::LastGoodRestore, self.last_good_with_age(recovery)),
            (Label::RestoreTime, good.filter(|_| recovery.has_failed)),
            (Label::RestoreTrend, trend),
        ]
    }

    fn with_its_parts(self, restore: &Restore) -> String {
        let result = restore_result(restore);
        match restore.data_time().zip(restore.index_time) {
            Some((data, indexes)) => self.say(&Phrase::DataAndIndexes {
                result,
                data,
                indexes,
            }),
            None => self.say(&result),
        }
    }

    fn last_good_with_age(self, recovery: &Recovery) -> Option<String> {
        let Some(good) = self.last_good(recovery) else {
            return Some(self.say(&Phrase::Never));
        };
        let started = good.started?;
        Some(self.say(&Phrase::Ago {
            date: started.date(),
            age: self.judged.limits.age_of(started).into(),
        }))
    }

    pub(super) fn restore_chart(self, recovery: &'a Recovery) -> Option<Block<'a>> {
        let timed = self
            .restores_of(recovery)
            .filter(|restore| restore.is_good() && restore.seconds().is_some());
        (timed.count() >= FEWEST_FOR_A_CHART)
            .then_some(Block::Figure(Figure::RestoreTimes(recovery)))
    }

    /// For the one screen. Beside a ranking, which has the databases' own, it shows only the others.
    pub(super) fn restore_evidence(self) -> Block<'a> {
        let judged = self.judged;
        let shown: Vec<&Recovery> = match judged.databases.len() {
            0 | 1 => judged.recoveries().collect(),
            _ => judged.stray_recoveries.iter().collect(),
        };
        let [only] = shown[..] else {
            return self.recovery_table(&shown);
        };
        let mut facts = self.recovery_facts(only);
        if judged.measured.has_nothing_to_rate() {
            facts.push((Label::Source, self.input(&self.restore(only.latest).origin)));
        } else if !judged.stray_recoveries.is_empty() {
            return self.recovery_table(&shown);
        }
        self.facts(facts)
    }

    pub(super) fn restore_section(self) -> Section<'a> {
        let judged = self.judged;
        let recoveries: Vec<&Recovery> = judged.recoveries().collect();
        let mut blocks = Vec::new();
        if let [only] = recoveries[..] {
            // Otherwise they stand with its database's nights.
            if judged.subject().is_some() || !judged.stray_recoveries.is_empty() {
                blocks.push(self.facts(self.recovery_facts(only)));
                blocks.extend(self.restore_chart(only));
            }
            blocks.push(self.restore_table(only));
        } else {
            let failed = judged
                .stray_recoveries
                .iter()
                .filter(|stray| stray.has_failed);
            let errors = failed.map(|stray| {
                format!(
                    "{}: {}",
                    self.say(&stray.full_name),
                    self.latest_restore(stray)
                )
            });
            blocks.extend([
                self.recovery_table(&recoveries),
                Block::List(errors.collect()),
            ]);
        }
        self.section(&Title::Restores, blocks)
    }

    /// A row for each database.
    fn recovery_table(self, recoveries: &[&Recovery]) -> Block<'a> {
        let row = |recovery: &&Recovery| {
            let latest = self.restore(recovery.latest);
            let good = self.last_good(recovery).and_then(|restore| restore.started);
            let age = good.map(|started| Age::from(self.judged.limits.age_of(started)));
            vec![
                self.say(&recovery.full_name),
                self.say(&restore_result(latest)),
                self.value(&latest.index_time),
                self.value(&recovery.duration_percent),
                self.value(&age.map(|age| Phrase::AgeAgo { age })),
            ]
        };
        let columns = [
            Column::BackupOf,
            Column::LatestRestore,
            Column::Indexes,
            Column::Change,
            Column::LastGood,
        ];
        self.table(&columns, recoveries.iter().map(row))
    }

    /// A row for each restore, the latest first.
    fn restore_table(self, recovery: &Recovery) -> Block<'a> {
        let row = |restore: &Restore| {
            vec![
                self.value(&restore.started),
                self.say(&restore_result(restore)),
                self.value(&restore.data_time()),
                self.value(&restore.index_time),
                self.value(&self.input(&restore.origin)),
            ]
        };
        let columns = [
            Column::Started,
            Column::Result,
            Column::Data,
            Column::Indexes,
            Column::Source,
        ];
        self.table(
            &columns,
            self.restores_of(recovery).rev().take(MOST_ROWS).map(row),
        )
    }
}
