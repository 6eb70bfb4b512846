//! `gbakmeter watch`

use super::output::{Ending, Output, Stream, warn};
use super::progress::ProgressLine;
use super::session::Session;
use super::values;
use crate::measure::backup::watch::{Options, Watch};
use crate::verdict::judge;
use anyhow::{Result, ensure};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  gbakmeter watch /backup/erp.fbk                   wait for one backup, or join it
  gbakmeter watch /backup --record history.jsonl    every backup, until stopped";

/// Time backups that something else starts
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A backup file, which need not exist yet, or a folder
    #[arg(value_name = "FILE|FOLDER")]
    path: PathBuf,
    /// Stop after N backups [default: 1 for a file, no limit for a folder]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// Scan instead of waiting for the system's events: every 1 to 15 s, by the number of
    /// files, or less often where that would take over 5% of a core
    #[arg(long)]
    poll: bool,
    /// gbak's time zone, such as +01:00, if it runs elsewhere in another
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true, value_parser = values::utc_offset)]
    utc_offset: Option<chrono::FixedOffset>,
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    output.keep_clear_of(&args.path)?;
    let mut all = Session::interruptible()?.measured;
    let mut watch = Watch::new(
        &args.path,
        Options {
            poll: args.poll,
            zone: args.utc_offset,
        },
    )?;
    let count = args
        .count
        .unwrap_or(if watch.is_of_one_file() { 1 } else { u32::MAX });
    for number in 0..count {
        let line = ProgressLine::new();
        let Some(backup) = watch.next_backup(&|text| line.show(&text), &|text| warn(&text)) else {
            break;
        };
        drop(line);
        let mut session = Session::new();
        session.add_backup(backup, None);
        all.created = session.measured.created;
        all.backups.extend_from_slice(&session.measured.backups);
        let judged = judge(&session.measured, output.limits());
        let recorded = output.record(&judged);
        // A file holds all the backups so far; a stream gets each as it ends.
        let shown = if output.goes_to_file() {
            output.show(&judge(&all, output.limits()), Stream::Stdout)
        } else {
            output.show(
                &judged,
                if number == 0 {
                    Stream::Stdout
                } else {
                    Stream::Continued
                },
            )
        };
        match shown.and(recorded) {
            Err(error) if number + 1 < count => warn(&format!("{error:#}")),
            result => result?,
        }
    }
    ensure!(
        !all.is_empty() || !watch.is_of_one_file(),
        "stopped before a backup had ended"
    );
    Ok(if all.is_empty() {
        0
    } else {
        output.exit_code(&judge(&all, output.limits()), Ending::Done)
    })
}
