//! `gbakmeter rate`

use super::output::{Ending, Output};
use super::values;
use crate::ingest::estimated_from_database;
use crate::ingest::stamp::Stamp;
use crate::model::{Backup, Basis, Bytes, Figures, Measurements, Origin, Outcome, Seconds, Time};
use anyhow::{Result, bail};

const EXAMPLES: &str = "\
Examples:
  gbakmeter rate 21GB 18m
  gbakmeter rate \"80 GB\" \"1h 50min\"
  gbakmeter rate 8GB 22:00-23:47
  gbakmeter rate --database-size 31GB 0:18:00";

/// Rate a backup's size and time
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, override_usage = "gbakmeter rate [OPTIONS] <SIZE> <TIME>")]
pub struct Args {
    /// The backup's size, such as 21GB, then its duration, such as 18m, 1:50:00 or 22:00-23:47
    #[arg(required = true, value_name = "SIZE TIME")]
    words: Vec<String>,
    /// The size is the database's: estimate the backup as 60% of it
    #[arg(long, value_name = "SIZE", num_args = 0..=1)]
    database_size: Option<Vec<String>>,
}

/// Takes `80 GB 1h 50min` without quotes too.
fn split(words: &[String]) -> Result<(Bytes, Seconds)> {
    let has_unit_apart = words.len() > 2 && words[1].starts_with(char::is_alphabetic);
    let (size, time) = words.split_at(if has_unit_apart { 2 } else { 1 });
    if time.is_empty() {
        bail!("give a size and a time, such as `gbakmeter rate 21GB 18m`");
    }
    let (size, time) = (values::size(&size.join(" "))?, time.join(" "));
    match Stamp::length_of_period(&time) {
        Some(period) => Ok((size, period)),
        None => Ok((size, values::seconds(&time)?)),
    }
}

pub fn execute(args: &Args, output: &Output) -> Result<i32> {
    let (bytes, seconds) = split(
        &[
            args.database_size.clone().unwrap_or_default(),
            args.words.clone(),
        ]
        .concat(),
    )?;
    let mut figures = Figures::new(Some(bytes), Time::Exact(seconds, Basis::Stated));
    if args.database_size.is_some() {
        figures = estimated_from_database(figures);
    }
    let backup = Backup::new(
        Origin::Rate,
        Outcome::Finished {
            figures,
            is_confirmed: true,
        },
    );
    output.finish(
        Measurements {
            backups: vec![backup],
            ..Measurements::default()
        },
        Ending::Done,
    )
}
