//! Baselines: dated folders that each hold a report and the raw output behind it.

use crate::model::{Moment, Report};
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
    let mut baselines: Vec<PathBuf> =
        finished.map(|entry| entry.path()).filter(|path| is_baseline(path)).collect();
    baselines.sort();
    baselines
}

pub fn load(baseline: &Path) -> Result<Report> {
    let path = baseline.join(REPORT_FILE);
    let name = path.display().to_string();
    let text = std::fs::read_to_string(&path).map_err(anyhow::Error::from);
    let mut report = text
        .and_then(|text| super::saved::read(&text, &name))
        .with_context(|| format!("cannot read {name}"))?;
    crate::verdict::judge(&mut report);
    Ok(report)
}

/// Fills `staging`, a new folder inside `parent`, and then gives it its dated name in one step.
pub fn save(
    parent: &Path,
    staging: &Path,
    report: &Report,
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
    write(REPORT_FILE, &serde_json::to_vec_pretty(report)?)?;
    let date = report.created.unwrap_or_else(Moment::now).clock().format("%Y-%m-%d_%H%M%S").to_string();
    let names = std::iter::once(date.clone()).chain((2..).map(|number| format!("{date}_{number:02}")));
    let folder =
        names.map(|name| parent.join(name)).find(|folder| !folder.exists()).context("no name is free")?;
    std::fs::rename(staging, &folder)?;
    Ok(folder)
}
