//! What a metric's key, such as `random_read_4k_depth32_iops`, stands for.

use super::FullName;
use crate::model::{Bytes, KB, Named, Pattern, Probe, statements};
use strum::VariantArray;

pub const BACKUP_METRIC: &str = "backup_mb_per_s";
pub const COMMIT_METRIC: &str = "commit_latency_us";
pub const PAGE_WRITE_METRIC: &str = "page_write_latency_us";

statements! {
    pub enum Metric {
        Backup,
        Commit,
        PageWrite,
        OfDatabase { name: FullName },
        OfTest { pattern: Pattern, unit: String },
        OfOtherTest { pattern: Pattern, block: Bytes, depth: u64, unit: String },
        OfTool { key: String },
    }
}

impl Metric {
    pub fn of_key(key: &str) -> Self {
        match key {
            BACKUP_METRIC => return Self::Backup,
            COMMIT_METRIC => return Self::Commit,
            PAGE_WRITE_METRIC => return Self::PageWrite,
            _ => {}
        }
        for &pattern in Pattern::VARIANTS {
            if let Some(rest) = key.strip_prefix(pattern.name())
                && let Some(rest) = rest.strip_prefix('_')
            {
                return Self::of_other_test(pattern, rest).unwrap_or(Self::OfTest {
                    pattern,
                    unit: rest.to_owned(),
                });
            }
        }
        Self::OfTool {
            key: key.to_owned(),
        }
    }

    fn of_other_test(pattern: Pattern, rest: &str) -> Option<Self> {
        let (kilobytes, rest) = rest.split_once("k_depth")?;
        let (depth, unit) = rest.split_once('_')?;
        Some(Self::OfOtherTest {
            pattern,
            block: Bytes(KB).times(kilobytes.parse().ok()?),
            depth: depth.parse().ok()?,
            unit: unit.to_owned(),
        })
    }
}

/// How the keys of a probe's metrics begin. The plainest profile of a pattern has no block and depth in them.
pub fn key_of_probe(probe: &Probe, is_plainest: bool) -> String {
    let pattern = probe.pattern.name();
    if is_plainest {
        return pattern.to_owned();
    }
    let kilobytes = probe.block_bytes.unwrap_or_default().0 / KB;
    format!("{pattern}_{kilobytes}k_depth{}", probe.depth.unwrap_or(1))
}
