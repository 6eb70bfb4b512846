//! Measurements taken now, on this machine.

use crate::measure::backup::own::Measured;
use crate::measure::conditions::Preflight;
use crate::measure::probe::Probed;
use crate::model::{
    Backup, Benchmark, CommitTest, Conditions, Live, Measurements, Moment, Probe, Restore, Trial,
};
use crate::os;
use crate::words::Words;
use anyhow::{Context, Result, ensure};

pub struct Session {
    pub measured: Measurements,
    /// What each run's tool printed, by file name.
    pub raw: Vec<(String, Vec<u8>)>,
    id: Option<String>,
}

impl Session {
    pub fn new() -> Self {
        Self {
            measured: Measurements {
                created: Some(Moment::now()),
                host: os::host_name(),
                ..Measurements::default()
            },
            raw: Vec::new(),
            id: Some(format!("{:016x}", fastrand::u64(..))),
        }
    }

    /// From here on, Ctrl-C lets us clean up before we go.
    pub fn interruptible() -> Result<Self> {
        os::catch_interrupts().context("cannot catch Ctrl-C")?;
        Ok(Self::new())
    }

    pub fn keep_raw(&mut self, name: &str, content: Vec<u8>) {
        self.raw
            .push((format!("{:02}-{name}", self.raw.len() + 1), content));
    }

    pub fn add_backup(&mut self, backup: Backup, trial: Option<Trial>) {
        let live = Live {
            host: self.measured.host.as_deref().map(Into::into),
            session: self.id.clone(),
            trial,
            ..*backup.live.unwrap_or_default()
        };
        self.measured.backups.push(Backup {
            live: live.boxed(),
            ..backup
        });
    }

    pub fn add_restore(&mut self, restore: Restore) {
        self.measured.restores.push(Restore {
            host: self.measured.host.clone(),
            ..restore
        });
    }

    /// Whether a run only warmed the cache shows when the next one is done.
    pub fn set_aside_as_warm_up(&mut self, row: usize) {
        self.measured.backups[row]
            .live
            .get_or_insert_default()
            .trial = Some(Trial::WarmUp);
    }

    pub fn add_benchmark(&mut self, benchmark: Benchmark) {
        self.measured.benchmarks.push(Benchmark {
            session: self.id.clone(),
            started: Some(Moment::now()),
            ..benchmark
        });
    }

    pub fn add_commit_test(&mut self, test: CommitTest) {
        self.measured.commits.push(CommitTest {
            session: self.id.clone(),
            started: Some(Moment::now()),
            ..test
        });
    }

    pub fn add_measured(&mut self, measured: Measured, trial: Option<Trial>) {
        self.keep_raw("gbak.log", measured.raw);
        self.add_backup(measured.backup, trial);
    }

    pub fn add_probes(&mut self, probed: Probed) {
        for probe in probed.probes {
            self.measured.probes.push(Probe {
                session: self.id.clone(),
                started: Some(Moment::now()),
                ..probe
            });
        }
        for (name, content) in probed.raw {
            self.keep_raw(&name, content);
        }
        for incident in probed.incidents {
            if !self.measured.incidents.contains(&incident) {
                self.measured.incidents.push(incident);
            }
        }
    }

    pub fn forget_tests(&mut self) {
        self.measured.probes.clear();
        self.measured.commits.clear();
        self.measured
            .incidents
            .retain(|incident| incident.code() != "skipped");
    }

    pub fn add_preflight(&mut self, preflight: Preflight) {
        self.measured.conditions.push(Conditions {
            session: self.id.clone(),
            values: preflight.conditions.into(),
        });
        self.measured.incidents.extend(preflight.incidents);
    }

    pub fn require_a_result(&self) -> Result<()> {
        let words = Words::english();
        let reasons: Vec<String> = self
            .measured
            .incidents
            .iter()
            .filter_map(|incident| words.detail_of(incident))
            .collect();
        ensure!(
            !self.measured.is_empty(),
            "no test was possible: {}",
            reasons.join("; ")
        );
        Ok(())
    }

    pub fn has_failed(&self) -> bool {
        self.measured.has_failed_backup()
    }
}
