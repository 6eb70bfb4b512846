//! Restores, which have a time and no rating.

use super::{Author, Block, Section};
use crate::model::Restore;
use crate::render::shortened;
use crate::verdict::restore_result;
use crate::words::{Column, Label, Title};

const MOST_ROWS: usize = 30;

impl<'a> Author<'a> {
    fn latest_restore(self) -> Option<&'a Restore> {
        self.judged.restores.last().copied()
    }

    pub fn restore_error(self) -> Option<String> {
        Some(shortened(
            &self.say(self.latest_restore()?.outcome.cause()?),
        ))
    }

    /// Where the headline is of a backup, it takes a line to say how the restore went.
    pub(super) fn restore_facts(self) -> Block<'a> {
        let latest = self.latest_restore();
        let is_in_headline = self.judged.measured.has_nothing_to_rate();
        self.facts([
            (
                Label::Restore,
                latest
                    .filter(|_| !is_in_headline)
                    .map(|restore| self.say(&restore_result(restore))),
            ),
            (Label::Error, self.restore_error()),
            (
                Label::Source,
                latest
                    .filter(|_| is_in_headline)
                    .map(|restore| self.value(&restore.origin)),
            ),
        ])
    }

    /// The latest first.
    pub(super) fn restore_section(self) -> Section<'a> {
        let row = |restore: &Restore| {
            vec![
                self.value(&restore.started),
                self.value(&restore.database),
                self.say(&restore_result(restore)),
                self.value(&restore.origin),
            ]
        };
        let restores = &self.judged.restores;
        let columns = [
            Column::Started,
            Column::Database,
            Column::Result,
            Column::Source,
        ];
        let table = self.table(
            &columns,
            restores.iter().copied().rev().take(MOST_ROWS).map(row),
        );
        self.section(
            &Title::Restores,
            [table, self.facts([(Label::Error, self.restore_error())])],
        )
    }
}
