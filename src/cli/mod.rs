//! One file for each command: arguments in, report out.

mod analyze;
mod baseline;
mod check;
mod compare;
mod database;
mod disks;
mod filter;
mod language;
mod output;
mod probe;
mod progress;
mod rate;
mod report_file;
mod run;
mod series;
mod session;
mod values;
mod watch;
mod wrap;

use crate::measure::serve_as_helper;
use anyhow::{Result, bail};
use clap::{CommandFactory, Parser, Subcommand};
use output::Output;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  gbakmeter check localhost:erp /backup      the answer in 20 seconds
  gbakmeter rate 80GB \"1h 50min\"             rate two numbers
  gbakmeter analyze logs/ -o report.html     years of logs or .fbk files
  gbakmeter run -- gbak -b -g erp erp.fbk    time the nightly command

Exit codes: 0 done; 1 worse, or past --fail-below or --max-age; 2 error;
3 a gate could not be judged.";

/// Answers "is the disk slow?" from Firebird backups.
#[derive(Parser)]
#[command(name = "gbakmeter", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    output: Output,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Run(run::Args),
    Watch(watch::Args),
    Analyze(analyze::Args),
    Rate(rate::Args),
    Probe(probe::Args),
    Baseline(baseline::Args),
    Compare(compare::Args),
    /// Print a shell's completion script
    Completions {
        shell: clap_complete::Shell,
    },
    /// Write the man pages into a folder
    #[command(hide = true)]
    ManPages {
        folder: PathBuf,
    },
}

impl Command {
    fn measures(&self) -> bool {
        matches!(
            self,
            Self::Check(_) | Self::Run(_) | Self::Watch(_) | Self::Probe(_) | Self::Baseline(_)
        )
    }
}

/// Runs the command line, and returns the exit code.
pub fn main() -> i32 {
    let words: Vec<_> = std::env::args_os().collect();
    if let Some(code) = serve_as_helper(&words) {
        return code;
    }
    wrap::hide_command(&words);
    let cli = match Cli::try_parse_from(words) {
        Ok(cli) => cli,
        Err(error) => return output::usage_error(&error),
    };
    dispatch(cli.command, &cli.output).unwrap_or_else(|error| cli.output.fail(&error))
}

fn dispatch(command: Command, output: &Output) -> Result<i32> {
    // Nothing about the report may keep the user's own backup from running.
    if let Command::Run(args) = &command
        && let Some(words) = args.wrapped_command()
    {
        return Ok(wrap::execute(words, args.has_own_options(), output));
    }
    output.check_files()?;
    output.check_language();
    if command.measures()
        && let Some(reason) = crate::os::reason_not_to_measure()
    {
        bail!(
            "{reason}. Run `gbakmeter check HOST:DATABASE` from a newer machine, or `gbakmeter analyze` on the backup's log"
        );
    }
    match command {
        Command::Check(args) => check::execute(&args, output),
        Command::Run(args) => run::execute(&args, output),
        Command::Watch(args) => watch::execute(&args, output),
        Command::Analyze(args) => analyze::execute(&args, output),
        Command::Rate(args) => rate::execute(&args, output),
        Command::Probe(args) => probe::execute(&args, output),
        Command::Baseline(args) => baseline::execute(&args, output),
        Command::Compare(args) => compare::execute(&args, output),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "gbakmeter", &mut script);
            output::print(&script).map(|()| 0)
        }
        Command::ManPages { folder } => {
            Ok(clap_mangen::generate_to(Cli::command(), folder).map(|()| 0)?)
        }
    }
}
