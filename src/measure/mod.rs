//! Records from the live machine: run, watch and probe.

mod attempt;
pub mod choice;
pub mod conditions;
pub mod connection;
mod destination;
mod fifo;
pub mod foreign;
pub mod helper;
pub mod job;
pub mod litter;
mod minder;
mod owner;
pub mod probe;
mod relay;
mod room;
mod sampler;
mod supervise;
mod tally;
pub mod target;
mod tool;
pub mod watch;
pub mod wrap;
mod writer;

use crate::model::{Bytes, Seconds};

/// Told what is going on, several times a second.
pub type Progress<'a> = &'a (dyn Fn(String) + Sync);

/// The user asked us to stop, and we have cleaned up.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; nothing was left behind")]
pub struct Interrupted;

fn check_interrupt() -> anyhow::Result<()> {
    if crate::os::interrupted() { Err(Interrupted.into()) } else { Ok(()) }
}

/// A command line's words, for reading rather than for running.
pub fn as_text(words: &[std::ffi::OsString]) -> Vec<String> {
    words.iter().map(|word| word.to_string_lossy().into_owned()).collect()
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

/// Such as "1.2 GB, 35.1 MB/s, ORDERS, about 4 min left".
fn describe_progress(
    bytes: Option<Bytes>,
    elapsed: Seconds,
    table: Option<&str>,
    done: Option<f64>,
) -> String {
    let speed = bytes.and_then(|bytes| bytes.per(elapsed));
    let left =
        done.filter(|done| (0.01..1.0).contains(done)).map(|done| Seconds(elapsed.0 * (1.0 / done - 1.0)));
    let parts = [
        Some(elapsed.to_string()),
        bytes.map(|bytes| bytes.to_string()),
        speed.map(|speed| speed.to_string()),
        table.map(str::to_owned),
        left.map(|left| format!("about {left} left")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
