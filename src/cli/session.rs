//! A report of measurements taken now, on this machine.

use crate::measure::conditions::Preflight;
use crate::measure::probe::Probed;
use crate::model::{Backup, Benchmark, Conditions, Moment, Report};
use crate::os;
use anyhow::{Context, Result};

pub struct Session {
    pub report: Report,
    /// What each run's tool printed, by file name.
    pub raw: Vec<(String, Vec<u8>)>,
    id: Option<String>,
}

impl Session {
    pub fn new() -> Self {
        let report = Report { created: Some(Moment::now()), host: os::host_name(), ..Report::default() };
        Self { report, raw: Vec::new(), id: Some(format!("{:016x}", fastrand::u64(..))) }
    }

    /// From here on, Ctrl-C lets us clean up before we go.
    pub fn interruptible() -> Result<Self> {
        os::catch_interrupts().context("cannot catch Ctrl-C")?;
        Ok(Self::new())
    }

    pub fn keep_raw(&mut self, name: &str, content: Vec<u8>) {
        self.raw.push((format!("{:02}-{name}", self.raw.len() + 1), content));
    }

    pub fn add_backup(&mut self, backup: Backup) {
        self.report.backups.push(Backup {
            session: self.id.clone(),
            host: self.report.host.clone(),
            ..backup
        });
    }

    pub fn add_benchmark(&mut self, benchmark: Benchmark) {
        self.report.benchmarks.push(Benchmark {
            session: self.id.clone(),
            started: Some(Moment::now()),
            ..benchmark
        });
    }

    pub fn add_probes(&mut self, probed: Probed) {
        for mut probe in probed.probes {
            (probe.session, probe.started) = (self.id.clone(), Some(Moment::now()));
            self.report.probes.push(probe);
        }
        probed.raw.into_iter().for_each(|(name, content)| self.keep_raw(&name, content));
        self.report.notes.extend(probed.notes);
        self.report.notes.dedup();
    }

    pub fn add_preflight(&mut self, preflight: Preflight) {
        self.report.conditions.push(Conditions { session: self.id.clone(), values: preflight.conditions });
        self.report.notes.extend(preflight.notes);
    }

    pub fn reasons_for_skipping(&self) -> String {
        let reasons: Vec<&str> = self.report.notes.iter().filter_map(|note| note.detail.as_deref()).collect();
        reasons.join("; ")
    }

    pub fn has_failed(&self) -> bool {
        self.report.backups.iter().any(|backup| !backup.status.finished())
    }
}
