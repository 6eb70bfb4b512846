//! Runs fio's jobs, on a scratch file of ours and on nothing else.

use super::pace::{Neighbours, WriterAppeared};
use crate::ingest::benchmark;
use crate::measure::pulse::Pulse;
use crate::measure::tool;
use crate::model::{Bytes, Probe};
use crate::os;
use crate::reference::{FIO_BACKUP_JOBS, FIO_SERVER_JOBS};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

pub const WRITE_JOBS: &[&str] = &["sequential-write"];
pub const READ_JOBS: &[&str] = &["sequential-read", "random-read"];
pub const PAGE_WRITE_JOB: &str = "page-write";
pub const DEEP_JOBS: &[&str] = &["deep-random-read", "deep-sequential-read"];

/// A throttled volume's opening burst is over by then.
const RAMP_SECONDS: u64 = 2;

pub fn find() -> Result<PathBuf> {
    let installed = || {
        which::which_in_global(
            "fio",
            Some(Path::new(&std::env::var_os("ProgramFiles")?).join("fio")),
        )
        .ok()?
        .next()
    };
    which::which("fio")
        .ok()
        .or_else(installed)
        .context("fio was not found. Install it, or leave out --fio to use the built-in probe")
}

/// The job file, as a sysadmin would run it.
pub fn job_file(deep_queues: bool) -> String {
    let deep = FIO_SERVER_JOBS.replace(
        "ioengine=libaio",
        &format!("ioengine={}", os::FIO_QUEUE_ENGINE),
    );
    format!("{FIO_BACKUP_JOBS}{}", if deep_queues { &deep } else { "" })
}

pub struct Scratch<'a> {
    pub path: &'a Path,
    /// fio replaces a file that is shorter than it is told.
    pub size: Bytes,
    pub page: Bytes,
}

/// Returns the job's result and fio's own output.
pub fn run(
    fio: &Path,
    job: &str,
    scratch: &Scratch<'_>,
    time: Duration,
    neighbours: &mut Neighbours,
) -> Result<(Probe, Vec<u8>)> {
    // fio splits a path at colons, so it gets a bare name and the folder to work in.
    let (folder, name) = scratch
        .path
        .parent()
        .zip(scratch.path.file_name())
        .context("the scratch file has no name")?;
    let runtime = time.as_secs().saturating_sub(RAMP_SECONDS).max(1);
    let adapt = |line: &str| match line.split_once('=') {
        Some(("filename", _)) => format!("filename={}\nallow_file_create=0", name.display()),
        Some(("size", _)) => format!("size={}", scratch.size.0),
        Some(("runtime", _)) => {
            format!(
                "runtime={runtime}\nramp_time={}",
                time.as_secs().saturating_sub(runtime)
            )
        }
        Some(("bs", "8192")) => format!("bs={}", scratch.page.0),
        _ => line.to_owned(),
    };
    let jobs: Vec<String> = job_file(true).lines().map(adapt).collect();
    let mut command = Command::new(fio);
    command
        .current_dir(folder)
        .args(["--output-format=json", &format!("--section={job}"), "-"]);
    neighbours.begin_test(WRITE_JOBS.contains(&job) || job == PAGE_WRITE_JOB);
    let mut may_go_on = || {
        if neighbours.may_be_writing() {
            Err(WriterAppeared.into())
        } else {
            Ok(())
        }
    };
    let (jobs, pulse) = (jobs.join("\n") + "\n", Pulse::start());
    let mut printed = tool::run(&mut command, &jobs, &mut may_go_on)?;
    // fio counts a standstill of the machine as the disk's time.
    if pulse.has_stood_still() {
        let pulse = Pulse::start();
        printed = tool::run(&mut command, &jobs, &mut may_go_on)?;
        ensure!(
            !pulse.has_stood_still(),
            "this machine stood still twice during fio's {job} job"
        );
    }
    let text = String::from_utf8_lossy(&printed.text);
    let probe = if printed.succeeded {
        benchmark::read(&text, "fio", 0).probes.pop()
    } else {
        None
    };
    let reason = || {
        text.lines()
            .find(|line| line.starts_with("fio:"))
            .unwrap_or("it gave no result")
    };
    Ok((
        probe.with_context(|| format!("fio's {job} job failed: {}", reason()))?,
        printed.text,
    ))
}
