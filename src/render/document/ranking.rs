//! The table of all the databases, the most urgent first.

use super::histories::MOST_DETAILED;
use super::{Author, Block, Extent, Section, Table};
use crate::verdict::{History, Need, Rated, Tone};
use crate::words::{Column, Phrase, Title};

impl<'a> Author<'a> {
    pub(super) fn ranking_section(self, extent: Extent) -> Section<'a> {
        let count = self.judged.databases.len();
        let mut blocks = Vec::new();
        if count > 1 && self.judged.subject().is_none() {
            blocks.push(self.ranking(extent));
        }
        if count > MOST_DETAILED && extent != Extent::Whole {
            blocks.push(self.text(&Phrase::OnlyTheWorst {
                count: MOST_DETAILED,
                rest: count - MOST_DETAILED,
            }));
        }
        self.section(&Title::Databases, blocks)
    }

    /// Short of the whole report, it must fit 80 columns.
    pub(super) fn ranking(self, extent: Extent) -> Block<'a> {
        let mut columns = vec![
            Column::Server,
            Column::Database,
            Column::State,
            Column::Speed,
        ];
        columns.extend(match (extent, self.judged.limits.window) {
            (Extent::Whole, _) => vec![
                Column::Median,
                Column::Time,
                Column::Failed,
                Column::Missing,
                Column::Latest,
                Column::Restore,
                Column::Window,
            ],
            (_, Some(_)) => vec![Column::Time, Column::Window],
            (_, None) => vec![Column::Median, Column::Failed, Column::Latest],
        });
        let row = |(history, latest)| {
            let cell = |column| self.cell(column, history, latest, extent);
            columns.iter().map(cell).collect()
        };
        let tones = self
            .judged
            .latest_backups()
            .map(|(history, _)| tone_of(history));
        Block::Table(Table {
            tones: tones.collect(),
            ..self.known_columns(&columns, self.judged.latest_backups().map(row))
        })
    }

    fn cell(
        self,
        column: &Column,
        history: &History,
        latest: &Rated<'_>,
        extent: Extent,
    ) -> String {
        let unless_zero = |count: usize| self.value(&(count > 0).then_some(count));
        match column {
            Column::Server => self.value(&history.server.as_deref().map(str::to_owned)),
            Column::State => match &history.concerns[..] {
                [] => self.result_cell(latest),
                [most_urgent, ..] if extent != Extent::Whole => self.say(most_urgent),
                _ => self.value(&history.concerns),
            },
            Column::Speed => self.speed_cell(latest),
            Column::Median => {
                self.value(&history.median_mb_per_s.map(|speed| self.bare_speed(speed)))
            }
            Column::Time => self.value(&latest.seconds().filter(|_| latest.finished())),
            Column::Failed => unless_zero(history.failed),
            Column::Missing => unless_zero(history.missing_nights.len()),
            Column::Latest => self.value(&latest.started.map(|started| started.date())),
            Column::Restore => {
                let good = history
                    .recovery
                    .as_ref()
                    .and_then(|recovery| self.last_good(recovery));
                self.value(&good.and_then(|restore| restore.seconds()))
            }
            Column::Window => self.value(&history.outgrows_window),
            _ => self.say(&history.name),
        }
    }
}

fn tone_of(history: &History) -> Tone {
    match history.most_urgent() {
        Some(Need::Failed | Need::RestoreFailed | Need::Stale) => Tone::Bad,
        Some(Need::Slow | Need::Slower | Need::Smaller | Need::Window) => Tone::Doubtful,
        Some(Need::Unrated) => Tone::Neutral,
        None => Tone::Good,
    }
}
