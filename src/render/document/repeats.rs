//! Runs that were repeated in one session.

use super::{Author, Block, Section};
use crate::model::Quantity;
use crate::verdict::{Metric, Rated, Summary};
use crate::words::{Column, Phrase, Title};

impl<'a> Author<'a> {
    pub(super) fn run_section(self) -> Section<'a> {
        let backups = &self.judged.backups;
        if self.judged.subject().is_none() || backups.len() < 2 {
            return self.section(&Title::Runs, []);
        }
        let row = |(index, backup): (usize, &Rated<'_>)| {
            vec![
                self.value(&(index + 1)),
                self.value(&backup.trial().map(|trial| Phrase::Trial { trial })),
                self.speed_cell(backup),
                self.value(&backup.seconds()),
                self.result_cell(backup),
                self.value(&backup.cache.map(|cache| Phrase::Cache { cache })),
            ]
        };
        let columns = [
            Column::Run,
            Column::Part,
            Column::Speed,
            Column::Time,
            Column::Result,
            Column::Cache,
        ];
        let table = self.table(&columns, backups.iter().enumerate().map(row));
        self.section(&Title::Runs, [table].into_iter().chain(self.streams()))
    }

    pub(super) fn streams(self) -> Option<Block<'a>> {
        let streams = self.judged.streams.as_ref()?;
        Some(self.text(&Phrase::Streams {
            count: streams.count,
            each: streams.each_mb_per_s,
            alone: streams.alone_mb_per_s,
            loss: streams.loss,
            published: streams.published_loss,
        }))
    }

    pub(super) fn summary_section(self) -> Section<'a> {
        let summaries = &self.judged.summaries;
        let runs = summaries.first().map_or(0, |summary| summary.runs);
        self.section(
            &Title::Summary { runs },
            [self.summary_table(summaries.iter())],
        )
    }

    pub(super) fn summary_table(self, summaries: impl Iterator<Item = &'a Summary>) -> Block<'a> {
        let row = |summary: &Summary| {
            // Of a single run, the least and the most only repeat its value.
            let of_several = |value: f64| self.value(&(summary.runs > 1).then_some(value));
            vec![
                self.say(&Metric::of_key(&summary.metric)),
                self.value(&summary.mean),
                self.value(
                    &summary
                        .interval
                        .map(|[_, high]| format!("+/-{}", self.value(&(high - summary.mean)))),
                ),
                of_several(summary.min),
                of_several(summary.max),
                self.value(&summary.spread.map(|spread| {
                    self.words
                        .figure(&format!("{:.1}%", spread.value() * 100.0))
                })),
            ]
        };
        let columns = [
            Column::Metric,
            Column::Mean,
            Column::Margin,
            Column::Min,
            Column::Max,
            Column::Spread,
        ];
        self.table(&columns, summaries.map(row))
    }
}
