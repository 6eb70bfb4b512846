//! Records from the live machine: run, watch and probe.

pub mod backup;
mod block;
pub mod conditions;
pub mod connection;
pub mod foreign;
mod helper;
pub mod litter;
mod load;
pub mod login;
mod owner;
pub mod probe;
pub mod processor;
mod pulse;
mod room;
mod sample;
mod supervise;
mod tool;
mod trace;

use helper::Helper;
use std::ffi::OsString;

/// Told what is going on, several times a second.
pub type Progress<'a> = &'a (dyn Fn(String) + Sync);

/// The user asked us to stop, and we have cleaned up.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; nothing was left behind")]
pub struct Interrupted;

fn check_interrupt() -> anyhow::Result<()> {
    if crate::os::interrupted() {
        Err(Interrupted.into())
    } else {
        Ok(())
    }
}

/// A command line's words, for reading rather than for running.
pub fn as_text(words: &[OsString]) -> Vec<String> {
    words
        .iter()
        .map(|word| word.to_string_lossy().into_owned())
        .collect()
}

/// Sleeps, but not through Ctrl-C.
pub fn pause(time: std::time::Duration) -> anyhow::Result<()> {
    let start = std::time::Instant::now();
    while let Some(left) = time.checked_sub(start.elapsed()) {
        check_interrupt()?;
        std::thread::sleep(left.min(std::time::Duration::from_millis(50)));
    }
    Ok(())
}

/// Does a helper's work if this process was started as one, and returns its exit code.
pub fn serve_as_helper(words: &[OsString]) -> Option<i32> {
    let [_program, word, arguments @ ..] = words else {
        return None;
    };
    let helper: Helper = word.to_str()?.parse().ok()?;
    crate::os::outlast_interrupts();
    match helper {
        Helper::Sweeper => litter::sweep(arguments.first()?.as_ref()),
        Helper::Minder => return Some(backup::own::mind_service(arguments)),
        Helper::Courier => backup::wrap::pass_errors_on(),
    }
    Some(0)
}
