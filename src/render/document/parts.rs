//! The three parts of the verdict, and what to ask of the hosting team or to change in the command.

use super::{Author, Block, Section, listed};
use crate::model::{CommitTest, Micros, Retake};
use crate::reference::METHOD;
use crate::verdict::{Advice, Duty, Faster, Part, Rated, Way, Weakness, fio_line};
use crate::words::{Column, Label, Phrase, Title};

impl<'a> Author<'a> {
    /// A line for each part. Without `with_untried`, only for those that this command set out to test.
    pub(super) fn part_facts(self, with_untried: bool) -> Vec<(Label, Option<String>)> {
        let (Some(parts), Some(check)) = (&self.judged.conclusion.parts, &self.judged.cross_check)
        else {
            return Vec::new();
        };
        let tests = check.parts.each().map(|(_, part)| part.was_tried());
        let mut rows = Vec::new();
        for ((duty, part), was_tried) in parts.each().into_iter().zip(tests) {
            if was_tried || with_untried {
                rows.push((Label::Duty { duty }, Some(self.standing(duty, part))));
            }
        }
        rows
    }

    /// Unless the next step already gives it.
    pub(super) fn faster_fact(self, backup: &Rated<'_>) -> (Label, Option<String>) {
        let is_advised = matches!(self.judged.conclusion.advice, Advice::UseThisCommand { .. });
        let phrase =
            Faster::of(backup)
                .filter(|_| !is_advised)
                .map(|faster| Phrase::CommandAndGain {
                    command: faster.command,
                    gain: faster.gain,
                    is_lower_bound: faster.is_lower_bound,
                });
        (Label::Faster, phrase.map(|phrase| self.say(&phrase)))
    }

    fn standing(self, duty: Duty, part: &Part) -> String {
        if let Some(obstacle) = part.not_tested {
            return self.say(&Phrase::NotTested { obstacle });
        }
        let latency = part.latency_us.map(|latency| match duty {
            Duty::Committing => Phrase::CommitTime {
                latency,
                count: part.requests_per_second().unwrap_or_default(),
                is_a_commit: part.tested_by == Some(Way::Server),
            },
            _ => Phrase::PageTime { latency },
        });
        let figures = [
            part.mb_per_s.map(|speed| self.value(&speed)),
            latency.map(|phrase| self.say(&phrase)),
        ];
        self.say(&Phrase::Standing {
            disk: part.disk,
            figures: listed(figures.into_iter().flatten()).unwrap_or_default(),
            way: part.tested_by.unwrap_or(Way::Backup),
        })
    }

    pub(super) fn parts_section(self) -> Section<'a> {
        let mut blocks = vec![self.facts(self.part_facts(true))];
        if let Some(parts) = &self.judged.conclusion.parts
            && parts.committing.tested_by == Some(Way::Server)
            && let [only] = &self.judged.measured.commits[..]
        {
            blocks.push(self.commit_details(only));
        }
        self.section(&Title::Parts, blocks)
    }

    fn commit_details(self, test: &CommitTest) -> Block<'a> {
        self.text(&Phrase::CommitDetails {
            count: test.count,
            typical: test.latency_us,
            fastest: test.p10_latency_us,
            slowest: test.p90_latency_us,
            others: test.other_transactions,
        })
    }

    /// One request for each part at fault. Other load is the customer's own to find first.
    pub(super) fn request_section(self) -> Section<'a> {
        let parts = self.judged.conclusion.parts.as_ref();
        let mut blocks = Vec::new();
        for (duty, part) in parts.map_or_default(|parts| parts.weak()) {
            if part.weakness == Some(Weakness::OtherLoad) {
                continue;
            }
            blocks.extend([
                self.text(&Phrase::Request { duty }),
                self.facts([(Label::Volume, Some(self.volume_of(duty, part)))]),
                self.measured_against_needed(duty, part),
                self.text(&Phrase::Reproduce),
                Block::Command(fio_line(duty, part)),
            ]);
        }
        self.section(&Title::Request, blocks)
    }

    fn volume_of(self, duty: Duty, part: &Part) -> String {
        match &part.volume {
            Some(volume) => format!("{} ({})", volume.mount, volume.label()),
            None => self.say(&Phrase::UnseenVolume { duty }),
        }
    }

    fn measured_against_needed(self, duty: Duty, part: &Part) -> Block<'a> {
        let (quickest, fastest) = (part.needed_latency(), METHOD.concern_mb_per_s);
        let per_second = |latency: Micros| (latency.per_second().round() as u64).to_string();
        let row = |name: Phrase, measured: Option<String>, needed: Phrase| {
            Some(vec![self.say(&name), measured?, self.say(&needed)])
        };
        let rows = [
            row(
                Phrase::Latency { duty },
                part.latency_us.map(|latency| self.value(&latency)),
                Phrase::Under {
                    value: self.value(&quickest),
                },
            ),
            row(
                Phrase::IopsOneAtATime,
                part.latency_us.map(per_second),
                Phrase::Over {
                    value: per_second(quickest),
                },
            ),
            row(
                Phrase::InSequence { duty },
                part.mb_per_s.map(|speed| self.value(&speed)),
                Phrase::OverAndBetter {
                    least: fastest,
                    better: METHOD.very_fast_mb_per_s(),
                },
            ),
        ];
        self.table(
            &[Column::Metric, Column::Measured, Column::Needed],
            rows.into_iter().flatten(),
        )
    }

    pub(super) fn faster_section(self, backup: &Rated<'_>) -> Section<'a> {
        let Some(Faster {
            command,
            gain,
            is_lower_bound,
            sweeps,
        }) = Faster::of(backup)
        else {
            return self.section(&Title::Faster, []);
        };
        let blocks = [
            self.text(&Phrase::FasterCommand {
                gain,
                is_lower_bound,
            }),
            Block::Command(command),
            self.text(&Phrase::WhatServiceMeans),
            self.text(&Phrase::WhatNoGarbageMeans { sweeps }),
        ];
        self.section(&Title::Faster, blocks)
    }

    pub(super) fn experiment_section(self, backup: &Rated<'_>) -> Section<'a> {
        let Some(experiments) = backup.experiments() else {
            return self.section(&Title::Experiments, []);
        };
        let retake = |retake: Option<Retake>| {
            let retake = retake?;
            Some(self.say(&Phrase::Retake {
                size: retake.bytes,
                before: retake.bytes.per(retake.seconds_before)?,
                after: retake.bytes.per(retake.seconds)?,
            }))
        };
        let share = experiments
            .processor
            .map(|test| self.say(&Phrase::OfOneCore { share: test.share }));
        let facts = self.facts([
            (Label::FromCache, retake(experiments.again)),
            (Label::ByService, retake(experiments.by_service)),
            (Label::Processor, share),
        ]);
        self.section(&Title::Experiments, [facts])
    }
}
