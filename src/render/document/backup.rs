//! One backup in detail.

use super::{Author, Block, Figure, Section, listed};
use crate::model::{Backup, Evidence, Quantity, Seconds, Share, VolumeUse};
use crate::reference::METHOD;
use crate::verdict::Rated;
use crate::words::{Column, Label, Phrase, Title};

const MOST_TABLES: usize = 5;
/// A smaller share of the time is within the error of sampling.
pub const NOTABLE: Share = Share(0.02);
const NOTABLE_FLUSH: Seconds = Seconds(0.5);
const FEWEST_SLICES: usize = 3;

impl<'a> Author<'a> {
    /// The report's one speed, against the published ones.
    pub(super) fn rating(self) -> Vec<Block<'a>> {
        let Some(backup) = self.rated_backup() else {
            return Vec::new();
        };
        let (Some(speed), Some(share)) = (backup.speed(), backup.share_of_reference()) else {
            return Vec::new();
        };
        let reference = METHOD.reference.speed();
        let mut blocks = vec![
            Block::Figure(Figure::Scale(speed)),
            self.text(&Phrase::OfReference { share, reference }),
        ];
        // A small backup is like none of the published ones, whatever its speed.
        if backup.size() >= Some(METHOD.survey_smallest())
            && let Some(case) = backup.nearest_case()
        {
            blocks.push(self.text(&Phrase::NearestCase {
                size: case.size(),
                time: case.time(),
            }));
        }
        if backup.is_sample() {
            blocks.push(self.text(&match backup.projection() {
                Some([least, most]) => Phrase::Projection { least, most },
                None => Phrase::NoProjection,
            }));
        }
        blocks
    }

    fn rated_backup(self) -> Option<&'a Rated<'a>> {
        match (self.judged.subject(), &self.judged.databases[..]) {
            _ if !self.judged.comparisons.is_empty() => None,
            (Some(subject), _) => Some(subject),
            (None, [only]) => Some(&self.judged.backups[only.latest]),
            (None, _) => None,
        }
    }

    pub fn error_of(self, backup: &Backup) -> Option<String> {
        backup.outcome.cause().map(|cause| self.say(cause))
    }

    pub(super) fn error_section(self, backup: &Backup) -> Section<'a> {
        self.section(&Title::Error, self.error_of(backup).map(Block::Text))
    }

    pub(super) fn time_section(self, backup: &'a Backup) -> Section<'a> {
        let Some(evidence) = backup.evidence() else {
            return self.section(&Title::WhereTheTimeWent, []);
        };
        let shares = self.time_shares(evidence);
        let samples = self.say(&Phrase::Samples {
            count: evidence.samples,
        });
        let notable = |share: Option<Share>| {
            share
                .filter(|share| *share >= NOTABLE)
                .map(|share| self.value(&share))
        };
        let mut blocks = Vec::new();
        if shares.is_some() {
            blocks.push(Block::Figure(Figure::TimeShares(evidence.time)));
        }
        blocks.push(
            self.facts([
                (
                    Label::Time,
                    shares.map(|shares| format!("{shares} ({samples})")),
                ),
                (Label::ReadFromDisk, self.read_from_disk(backup)),
                (
                    Label::FinalFlush,
                    evidence
                        .flush
                        .filter(|time| *time >= NOTABLE_FLUSH)
                        .map(|time| self.value(&time)),
                ),
                (
                    Label::DatabaseDisk,
                    evidence
                        .database_volume
                        .as_ref()
                        .map(|used| self.traffic(used)),
                ),
                (
                    Label::BackupDisk,
                    evidence
                        .backup_volume
                        .as_ref()
                        .map(|used| self.traffic(used)),
                ),
                (Label::StealTime, notable(evidence.steal)),
                (Label::Throttled, notable(evidence.throttled)),
            ]),
        );
        if evidence.timeline.len() >= FEWEST_SLICES {
            blocks.push(Block::Figure(Figure::Timeline(&evidence.timeline)));
        }
        self.section(&Title::WhereTheTimeWent, blocks)
    }

    /// None if nothing was seen.
    pub(super) fn time_shares(self, evidence: &Evidence) -> Option<String> {
        if evidence.time.unexplained > Share(1.0) - NOTABLE {
            return None;
        }
        let shares = evidence.time.at_least(NOTABLE).into_iter();
        listed(shares.map(|(activity, share)| self.say(&Phrase::ShareOfTime { share, activity })))
    }

    /// A count that is larger than the database is mostly other programs', and says nothing.
    pub(super) fn read_from_disk(self, backup: &Backup) -> Option<String> {
        let evidence = backup.evidence()?;
        let database = backup.database_bytes()?;
        let read = evidence
            .engine_read
            .or(evidence.database_volume.as_ref().and_then(|used| used.read))?;
        if read > database {
            return None;
        }
        Some(self.say(&Phrase::OfDatabase {
            read,
            database,
            is_exact: evidence.engine_read.is_some(),
        }))
    }

    fn traffic(self, used: &VolumeUse) -> String {
        let counters = [
            used.read.map(|size| Phrase::Read { size }),
            used.written.map(|size| Phrase::Written { size }),
            used.busy.map(|share| Phrase::Busy { share }),
        ];
        let traffic = self
            .phrases(counters)
            .unwrap_or_else(|| self.say(&Phrase::NoCounters));
        format!("{}: {traffic}", used.volume.label())
    }

    fn phrases(self, phrases: impl IntoIterator<Item = Option<Phrase>>) -> Option<String> {
        listed(
            phrases
                .into_iter()
                .flatten()
                .map(|phrase| self.say(&phrase)),
        )
    }

    pub(super) fn table_section(self, backup: &Backup) -> Section<'a> {
        let rows = backup.tables().iter().take(MOST_TABLES).map(|table| {
            // A sample's own time leaves out its start.
            let observed = backup
                .evidence()
                .map_or_default(|evidence| evidence.observed);
            let total = backup.seconds().map(|time| time.max(observed));
            let share = total.map(|total| Share(table.seconds.over(total)));
            vec![
                table.name.clone(),
                self.value(&table.seconds),
                self.value(&share),
                self.value(&table.records),
            ]
        });
        let table = self.table(
            &[Column::Table, Column::Time, Column::Share, Column::Records],
            rows,
        );
        self.section(&Title::SlowestTables, [table])
    }

    pub(super) fn backup_section(self, backup: &Backup) -> Section<'a> {
        let route = backup
            .route()
            .map(|route| self.say(&Phrase::Route { route }));
        let switches = (!backup.switches().is_empty()).then(|| backup.switches().join(" "));
        let other_users = backup.facts().and_then(|facts| facts.other_attachments);
        let facts = self.facts([
            (
                Label::Database,
                backup.database.as_deref().map(str::to_owned),
            ),
            (Label::Size, self.database_size(backup)),
            (Label::Settings, self.settings(backup)),
            (
                Label::OtherUsers,
                other_users.map(|count| count.to_string()),
            ),
            (Label::Gbak, listed(route.into_iter().chain(switches))),
            (
                Label::File,
                backup
                    .file
                    .as_deref()
                    .filter(|file| *file != backup.origin.name())
                    .map(str::to_owned),
            ),
            (
                Label::Started,
                backup.started.map(|started| self.value(&started)),
            ),
            (Label::Source, self.source(backup)),
        ]);
        self.section(&Title::Backup, [facts])
    }

    fn database_size(self, backup: &Backup) -> Option<String> {
        let database = backup.database_bytes()?;
        let mut parts = vec![self.value(&database)];
        if !backup.is_sample()
            && let Some(share) = backup.size().and_then(|size| size.share_of(database))
        {
            parts.push(self.say(&Phrase::BackupShare { share }));
        }
        listed(parts)
    }

    fn settings(self, backup: &Backup) -> Option<String> {
        let facts = backup.facts()?;
        self.phrases([
            facts.page_bytes.map(|size| Phrase::Pages { size }),
            facts.page_buffers.map(|count| Phrase::Buffers {
                count: count.into(),
            }),
            facts
                .forced_writes
                .map(|is_on| Phrase::ForcedWrites { is_on }),
            facts
                .on_disk_structure
                .clone()
                .map(|version| Phrase::Structure { version }),
            facts
                .server_version
                .clone()
                .map(|version| Phrase::Server { version }),
        ])
    }

    /// None for a backup that the reader has just run or typed.
    fn source(self, backup: &Backup) -> Option<String> {
        let input = self.input(&backup.origin)?;
        let basis = backup
            .basis()
            .map(|basis| self.say(&Phrase::TimeFrom { basis }));
        listed([input].into_iter().chain(basis))
    }
}
