//! The three things that a database needs of its disks. The worst one that was tested decides.

mod committing;
mod of_backup;
mod reproduce;
mod transfers;

pub use committing::doubt_about_commits;
pub use reproduce::fio_line;
pub use transfers::typical;

use super::disk::DiskVerdict;
use crate::model::{
    Bytes, CommitTest, Engine, Incident, Micros, Named, Obstacle, Probe, Quantity, Seconds, Share,
    Speed, Volume,
};
use crate::reference::{METHOD, is_concerning};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

/// Read-ahead and a journal make a disk move a little more than a test asks for.
const MORE_THAN_OURS: f64 = 1.1;
/// A backup is smaller than the pages that it reads, and computes between them.
const ABOUT_AS_FAST: Range<f64> = 0.4..1.7;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Duty {
    Reading,
    Committing,
    Writing,
}
impl Named for Duty {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Way {
    DatabaseFile,
    ScratchFile,
    Server,
    Backup,
    OtherTool,
}
impl Named for Way {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Weakness {
    Speed,
    Latency,
    /// The disk gave more than we got.
    OtherLoad,
}
impl Named for Weakness {}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Part {
    /// `Unproven` goes with `not_tested`, and `Slow` and `Suspect` with a `weakness`.
    pub disk: DiskVerdict,
    pub weakness: Option<Weakness>,
    pub not_tested: Option<Obstacle>,
    pub tested_by: Option<Way>,
    /// In sequence.
    pub mb_per_s: Option<Speed>,
    /// Of one page or one commit.
    pub latency_us: Option<Micros>,
    /// To everyone, where other load is the weakness.
    pub delivered_mb_per_s: Option<Speed>,
    pub volume: Option<Arc<Volume>>,
    #[serde(skip)]
    pub page: Option<Bytes>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Parts {
    pub reading: Part,
    pub committing: Part,
    pub writing: Part,
}

impl Part {
    fn untested(obstacle: Obstacle) -> Self {
        Self {
            disk: DiskVerdict::Unproven,
            weakness: None,
            not_tested: Some(obstacle),
            tested_by: None,
            mb_per_s: None,
            latency_us: None,
            delivered_mb_per_s: None,
            volume: None,
            page: None,
        }
    }

    /// With no verdict yet.
    fn tested_as(probe: &Probe) -> Self {
        let way = match probe.engine {
            _ if !probe.is_ours() => Way::OtherTool,
            Engine::Server => Way::Server,
            _ if probe.on_database_file => Way::DatabaseFile,
            _ => Way::ScratchFile,
        };
        Self {
            tested_by: Some(way),
            volume: probe.volume.clone(),
            ..Self::untested(Obstacle::NotRun)
        }
    }

    fn rated(self, disk: DiskVerdict) -> Self {
        Self {
            disk,
            not_tested: None,
            ..self
        }
    }

    fn weak(self, disk: DiskVerdict, weakness: Weakness) -> Self {
        Self {
            weakness: Some(weakness),
            ..self.rated(disk)
        }
    }

    fn unproven(self, obstacle: Obstacle) -> Self {
        Self {
            disk: DiskVerdict::Unproven,
            not_tested: Some(obstacle),
            ..self
        }
    }

    fn under_load(self, delivered: Option<Speed>) -> Self {
        Self {
            delivered_mb_per_s: delivered,
            ..self.weak(DiskVerdict::Suspect, Weakness::OtherLoad)
        }
    }

    /// For a speed at or below the line. What counts is what the disk delivered to everyone.
    fn too_slow(self, probe: &Probe) -> Self {
        let (speed, delivered) = (probe.mb_per_s, probe.delivered_mb_per_s);
        let with_a_whole_core = probe
            .processor_share
            .map_or(speed, |Share(share)| speed / share);
        if is_starved(probe.processor_share) && !is_concerning(with_a_whole_core) {
            self.unproven(Obstacle::BusyProcessor)
        } else if delivered.is_some_and(|all| !is_concerning(all) && all > speed * MORE_THAN_OURS) {
            self.under_load(delivered)
        } else {
            self.weak(DiskVerdict::Slow, Weakness::Speed)
        }
    }

    /// For a latency at or above the lower limit.
    fn too_late(self, latency: Micros, delivered: Option<Speed>, processor: Option<Share>) -> Self {
        if is_starved(processor) {
            self.unproven(Obstacle::BusyProcessor)
        } else if delivered.is_some_and(|all| !is_concerning(all)) {
            self.under_load(delivered)
        } else if latency >= METHOD.rules.slow_latency_us {
            self.weak(DiskVerdict::Slow, Weakness::Latency)
        } else {
            self.weak(DiskVerdict::Suspect, Weakness::Latency)
        }
    }

    pub fn is_weak(&self) -> bool {
        self.weakness.is_some()
    }

    /// Whether it reads slowly because nothing reads ahead, so that each page waits for the disk.
    pub fn reads_page_by_page(&self) -> bool {
        let (Some(speed), Some(latency), Some(page)) = (self.mb_per_s, self.latency_us, self.page)
        else {
            return false;
        };
        let one_by_one = page.per(Seconds(latency.seconds())).unwrap_or_default();
        self.weakness == Some(Weakness::Speed)
            && matches!(self.tested_by, Some(Way::Server | Way::Backup))
            && ABOUT_AS_FAST.contains(&speed.over(one_by_one))
    }

    /// The longest that a request may take.
    pub fn needed_latency(&self) -> Micros {
        let usual = METHOD.rules.suspect_latency_us;
        match self.page {
            Some(page) if self.reads_page_by_page() => {
                usual.min(METHOD.concern_mb_per_s.time_for(page).into())
            }
            _ => usual,
        }
    }

    pub fn was_tried(&self) -> bool {
        self.not_tested != Some(Obstacle::NotRun)
    }

    /// One after another, rounded to two digits.
    pub fn requests_per_second(&self) -> Option<u64> {
        let exact = self.latency_us?.per_second();
        let step = 10f64.powf((exact.log10().floor() - 1.0).max(0.0));
        Some(((exact / step).round() * step) as u64)
    }

    pub fn device(&self) -> Option<String> {
        self.volume.as_ref()?.device.clone()
    }
}

pub fn is_starved(share: Option<Share>) -> bool {
    share.is_some_and(|share| share < METHOD.rules.starved_share)
}

fn worst(parts: impl IntoIterator<Item = Part>) -> Option<Part> {
    parts.into_iter().min_by_key(|part| part.disk)
}

impl Parts {
    /// From the tests of one session. `incidents` say why some were not made.
    pub fn of_tests(probes: &[&Probe], commits: &[&CommitTest], incidents: &[Incident]) -> Self {
        let parts = Self {
            reading: transfers::reading(probes, incidents),
            committing: committing::committing(probes, commits, incidents),
            writing: transfers::writing(probes, incidents),
        };
        parts.with_one_load()
    }

    /// Work that crowds the database's disk also holds up its commits.
    fn with_one_load(mut self) -> Self {
        if self.reading.weakness == Some(Weakness::OtherLoad) && self.committing.is_weak() {
            self.committing = self.committing.under_load(self.reading.delivered_mb_per_s);
        }
        self
    }

    pub fn each(&self) -> [(Duty, &Part); 3] {
        [
            (Duty::Reading, &self.reading),
            (Duty::Committing, &self.committing),
            (Duty::Writing, &self.writing),
        ]
    }

    /// The worst first.
    pub fn weak(&self) -> Vec<(Duty, &Part)> {
        let mut weak = self.each().to_vec();
        weak.retain(|(_, part)| part.is_weak());
        weak.sort_by_key(|(_, part)| part.disk);
        weak
    }

    /// Commits that nobody tried to test keep the answer from `Ok`, but not from `LikelyOk`.
    pub fn verdict(&self) -> DiskVerdict {
        let committing = if self.committing.was_tried() {
            self.committing.disk
        } else {
            DiskVerdict::LikelyOk
        };
        self.reading.disk.min(self.writing.disk).min(committing)
    }
}
