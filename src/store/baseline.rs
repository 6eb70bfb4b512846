//! Baselines: dated folders that each hold a report and the raw output behind it.

use super::saved::{self, Keep};
use super::wire::Outgoing;
use crate::model::{Measurements, Moment};
use crate::verdict::Judged;
use crate::words::Words;
use anyhow::{Context, Result};
use std::io::Write;
use std::path::{Path, PathBuf};

pub const REPORT_FILE: &str = "baseline.json";

pub fn is_baseline(folder: &Path) -> bool {
    folder.join(REPORT_FILE).is_file()
}

/// The baselines in a folder, oldest first.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let finished = entries.filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    let mut baselines: Vec<PathBuf> = finished
        .map(|entry| entry.path())
        .filter(|path| is_baseline(path))
        .collect();
    baselines.sort();
    baselines
}

pub fn load(baseline: &Path) -> Result<Measurements> {
    let path = baseline.join(REPORT_FILE);
    let name = path.display().to_string();
    let read = || saved::read(std::fs::File::open(&path)?, &name, Keep::Everything);
    read().with_context(|| format!("cannot read {name}"))
}

/// Fills `staging`, a new folder inside `parent`, and then gives it its dated name in one step.
pub fn save(
    parent: &Path,
    staging: &Path,
    judged: &Judged<'_>,
    raw_outputs: &[(String, Vec<u8>)],
) -> Result<PathBuf> {
    std::fs::create_dir(staging)?;
    let write = |name: &str, content: &[u8]| {
        let mut file = std::fs::File::create_new(staging.join(name))?;
        file.write_all(content).and_then(|()| file.sync_all())
    };
    for (name, content) in raw_outputs {
        write(name, content)?;
    }
    write(
        REPORT_FILE,
        &serde_json::to_vec_pretty(&Outgoing::of(judged, Words::english()))?,
    )?;
    let folder = free_name(parent, judged.measured.created.unwrap_or_else(Moment::now));
    std::fs::rename(staging, &folder)?;
    Ok(folder)
}

fn free_name(parent: &Path, created: Moment) -> PathBuf {
    let date = created.clock().format("%Y-%m-%d_%H%M%S").to_string();
    let mut folder = parent.join(&date);
    let mut number = 1;
    while folder.exists() {
        number += 1;
        folder = parent.join(format!("{date}_{number:02}"));
    }
    folder
}
