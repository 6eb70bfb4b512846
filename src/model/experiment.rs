//! Experiments that need only a database login.

use super::{Bytes, Gain, Micros, Moment, Named, Quantity, Seconds, Share, Speed, Volume};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use strum::{IntoStaticStr, VariantArray};

/// Empty transactions, timed through the server. The time of the connection is taken out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CommitTest {
    pub database: Option<String>,
    pub count: u64,
    /// The median.
    pub latency_us: Micros,
    pub p10_latency_us: Micros,
    pub p90_latency_us: Micros,
    pub round_trip_us: Micros,
    /// The transactions that everybody else began meanwhile.
    pub other_transactions: u64,
    pub seconds: Seconds,
    /// Measured only where it could explain a slow commit.
    pub processor_share: Option<Share>,
    /// What the disk moved for everyone meanwhile.
    pub delivered_mb_per_s: Option<Speed>,
    pub volume: Option<Arc<Volume>>,
    pub started: Option<Moment>,
    pub session: Option<String>,
}

/// What was learned by watching a sample closely, and by taking it again.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Experiments {
    /// The speed for most of the time: without an opening burst or a pause.
    pub steady_mb_per_s: Option<Speed>,
    /// What the sample's size leaves out: the metadata, and the opening burst.
    pub lead_bytes: Bytes,
    /// How far the backup had got when gbak last counted its pages.
    pub bytes_at_last_count: Option<Bytes>,
    /// A single standstill, which the sample's time leaves out.
    pub paused: Option<Seconds>,
    /// The least that the table in which the sample ended can hold.
    pub last_table: Option<Bytes>,
    /// The most that the tables which it did not reach can hold.
    pub other_tables: Option<Bytes>,
    /// Another gbak was making a backup on this machine.
    pub beside_a_backup: bool,
    pub processor: Option<ProcessorTest>,
    /// From the cache, against the first time.
    pub again: Option<Retake>,
    /// With `-se`, against the time before it.
    pub by_service: Option<Retake>,
    /// Of the server that made that one.
    pub service_port: Option<u16>,
}

/// The same stretch of a backup, made twice.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Retake {
    pub bytes: Bytes,
    pub seconds_before: Seconds,
    pub seconds: Seconds,
    /// It came through `-se … stdout`, which has a low limit of its own.
    pub is_held_back: bool,
}

impl Retake {
    pub fn gain(self) -> Gain {
        Gain(self.seconds_before.over(self.seconds))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ProcessorTest {
    /// Of one core, what a busy thread gets. The lower of the server's and our own.
    pub share: Share,
    /// On the server's machine, if that is this one.
    pub idle_cores: Option<u32>,
}

/// Why a part of the disks was not tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[derive(IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    NotRun,
    NoAccess,
    Cached,
    InMemory,
    NoLogin,
    NoAnswer,
    ForcedWritesOff,
    ReadOnly,
    Triggers,
    TooFar,
    BusyProcessor,
    OtherUsers,
}
impl Named for Obstacle {}
