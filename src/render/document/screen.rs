//! The evidence that decided the answer, for a report that must fit one screen.

use super::{Author, Block, Extent, with_content};
use crate::model::Probe;
use crate::reference::is_concerning;
use crate::render::shortened;
use crate::verdict::{Cache, DiskVerdict, History, Limit, Proof, Rated, Verdict};
use crate::words::Label;

const MOST_DIFFERENCES: usize = 3;

impl<'a> Author<'a> {
    /// Where the disks were tested, the cache's speed against other servers' disks says nothing.
    pub fn deciding_rating(self) -> Vec<Block<'a>> {
        let is_fast =
            |backup: &Rated<'_>| backup.speed().is_some_and(|speed| !is_concerning(speed));
        let has_weak_part = self.judged.conclusion.disk <= Some(DiskVerdict::Suspect);
        let is_misleading =
            |backup| is_fast_by_the_cache(backup) || (has_weak_part && is_fast(backup));
        if self.tests_decided() && self.judged.subject().is_some_and(is_misleading) {
            return Vec::new();
        }
        self.rating()
    }

    /// The most important first: the end is cut off if there is no room.
    pub fn deciding_evidence(self) -> Vec<Block<'a>> {
        let judged = self.judged;
        if !judged.comparisons.is_empty() {
            return with_content(self.of_comparisons());
        }
        let mut blocks = match (judged.subject(), &judged.databases[..]) {
            (Some(backup), _) => vec![self.of_backup(backup)],
            (None, []) => vec![self.facts(self.part_facts(false))],
            (None, [only]) => self.of_history(only),
            (None, [worst, ..]) => vec![self.errors_of(worst), self.ranking(Extent::Usual)],
        };
        // One list lines up as a whole.
        match (blocks.last_mut(), self.restore_evidence()) {
            (Some(Block::Facts(facts)), Block::Facts(more)) => facts.extend(more),
            (_, restores) => blocks.push(restores),
        }
        blocks.extend(self.streams());
        if judged.summaries.is_empty() {
            // Beside a backup, the parts say all that the table would.
            let has_own_tests = judged.measured.probes.iter().any(Probe::is_ours);
            match (judged.subject(), &judged.databases[..]) {
                (Some(_), _) => {}
                (None, [_, ..]) if has_own_tests => blocks.push(self.facts(self.part_facts(false))),
                (None, _) => blocks.push(self.probe_table(false)),
            }
        } else {
            let has_primary = judged.summaries.iter().any(|summary| summary.is_primary);
            let is_alone = judged.backups.is_empty() && judged.measured.probes.is_empty();
            let shown = judged
                .summaries
                .iter()
                .filter(move |summary| summary.is_primary || is_alone || !has_primary);
            blocks.push(self.summary_table(shown));
        }
        with_content(blocks)
    }

    pub fn short_error(self, backup: &Rated<'_>) -> Option<String> {
        self.error_of(backup).map(|error| shortened(&error))
    }

    fn error_fact(self, backup: &Rated<'_>) -> (Label, Option<String>) {
        (Label::Error, self.short_error(backup))
    }

    fn errors_of(self, history: &History) -> Block<'a> {
        let of_restore = history
            .recovery
            .as_ref()
            .and_then(|recovery| self.restore_error(recovery));
        let of_backup = self.short_error(&self.judged.backups[history.latest]);
        self.facts([(Label::Error, of_backup.or(of_restore))])
    }

    fn of_backup(self, backup: &Rated<'_>) -> Block<'a> {
        let mut facts = vec![self.error_fact(backup)];
        facts.extend(self.part_facts(false));
        facts.push(self.faster_fact(backup));
        // Time spent in round trips counts as computing, so there the shares would contradict the finding.
        let is_by_counters = backup.proof == Proof::Counters && backup.limit != Limit::Connection;
        if backup.speed().is_some_and(is_concerning) && is_by_counters {
            facts.push((
                Label::Time,
                backup
                    .evidence()
                    .and_then(|evidence| self.time_shares(evidence)),
            ));
        } else if is_fast_by_the_cache(backup) {
            facts.push((Label::ReadFromDisk, self.read_from_disk(backup)));
        }
        if let Some(input) = self.input(&backup.origin) {
            facts.push((Label::Source, Some(input)));
        } else if backup.finished() && !backup.mode.piped {
            facts.push((Label::File, backup.file.as_deref().map(str::to_owned)));
        }
        self.facts(facts)
    }

    fn of_history(self, history: &'a History) -> Vec<Block<'a>> {
        let latest = &self.judged.backups[history.latest];
        let mut blocks = Vec::from_iter(self.chart(history));
        if self.judged.limits.window.is_some() {
            blocks.extend(self.duration_chart(history));
        }
        // A date is among the findings.
        let window = match (history.outgrowing, self.judged.limits.window) {
            (None, Some(window)) => Some(self.no_forecast(history, window)),
            _ => None,
        };
        blocks.push(
            self.facts([
                self.error_fact(latest),
                (Label::Window, window),
                (Label::Failed, self.failures(history, false)),
                (Label::Missing, self.missing(history)),
                (Label::Median, self.median(history)),
                (Label::Growth, self.growth(history)),
                (
                    Label::Latest,
                    latest.started.map(|started| self.value(&started)),
                ),
                (
                    Label::Source,
                    latest
                        .origin
                        .line_number()
                        .map(|_| self.value(&latest.origin)),
                ),
            ]),
        );
        blocks
    }

    fn of_comparisons(self) -> [Block<'a>; 2] {
        let mut primaries: Vec<_> = self
            .judged
            .comparisons
            .iter()
            .filter(|comparison| comparison.primary)
            .collect();
        primaries.sort_by_key(|comparison| {
            (
                comparison.verdict != Verdict::Worse,
                comparison.verdict != Verdict::Inconclusive,
            )
        });
        let differences = self
            .judged
            .measured
            .differences
            .iter()
            .take(MOST_DIFFERENCES);
        [
            self.comparison_table(primaries.into_iter(), false),
            self.facts(
                differences.map(|difference| (Label::Differs, Some(self.difference(difference)))),
            ),
        ]
    }
}

fn is_fast_by_the_cache(backup: &Rated<'_>) -> bool {
    matches!(backup.cache, Some(Cache::Warm | Cache::Partly))
        && backup.speed().is_some_and(|speed| !is_concerning(speed))
}
