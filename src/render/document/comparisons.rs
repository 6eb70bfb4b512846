//! Before and after a change.

use super::{Author, Block, Figure, Section};
use crate::model::{Difference, Quantity};
use crate::verdict::{Comparison, DiskAnswer};
use crate::words::{Column, Phrase, Title};

impl<'a> Author<'a> {
    pub(super) fn comparison_sections(self) -> Vec<Section<'a>> {
        let comparisons = &self.judged.comparisons;
        let Some(first) = comparisons.first() else {
            return Vec::new();
        };
        let runs = Phrase::PrimaryAndRuns {
            before: first.before_runs.len(),
            after: first.after_runs.len(),
        };
        let remarks = comparisons
            .iter()
            .filter(|comparison| comparison.primary)
            .filter_map(remark);
        let blocks = [
            Block::Figure(Figure::Changes),
            self.comparison_table(comparisons.iter(), true),
            self.text(&runs),
            self.text(&DiskAnswer::ByStatistics),
            Block::List(remarks.map(|remark| self.say(&remark)).collect()),
        ];
        let differences = self
            .judged
            .measured
            .differences
            .iter()
            .map(|difference| self.difference(difference));
        vec![
            self.section(&Title::BeforeAndAfter, blocks),
            self.section(&Title::WhatDiffers, [Block::List(differences.collect())]),
        ]
    }

    pub(super) fn comparison_table(
        self,
        comparisons: impl Iterator<Item = &'a Comparison<'a>>,
        marks_primary: bool,
    ) -> Block<'a> {
        let row = |comparison: &Comparison<'_>| {
            let mut verdict = self.say(&Phrase::Verdict {
                verdict: comparison.verdict,
            });
            if marks_primary && comparison.primary {
                verdict.push('*');
            }
            vec![
                self.say(&comparison.name()),
                self.value(&comparison.before),
                self.value(&comparison.after),
                self.value(&comparison.change),
                self.value(
                    &comparison
                        .margin
                        .map(|margin| self.words.figure(&format!("+/-{:.1}", margin.value()))),
                ),
                verdict,
            ]
        };
        let columns = [
            Column::Metric,
            Column::Before,
            Column::After,
            Column::Change,
            Column::Margin,
            Column::Verdict,
        ];
        self.table(&columns, comparisons.map(row))
    }

    pub(super) fn difference(self, difference: &Difference) -> String {
        let key = &difference.condition;
        let [before, after] = [&difference.before, &difference.after]
            .map(|value| self.value(&value.as_ref().map(|value| self.condition_value(key, value))));
        format!("{}: {before} -> {after}", self.words.term(key))
    }
}

fn remark(comparison: &Comparison<'_>) -> Option<Phrase> {
    let metric = comparison.name();
    if let Some(mismatch) = comparison.mismatch.clone() {
        return Some(Phrase::NotComparable { metric, mismatch });
    }
    if let Some(count) = comparison.more_runs {
        return Some(Phrase::MoreRuns { metric, count });
    }
    Some(Phrase::DayNoise {
        metric,
        noise: comparison.day_noise?,
    })
}
