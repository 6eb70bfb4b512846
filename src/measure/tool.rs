//! Runs another benchmark and keeps what it printed.

use super::supervise::Supervised;
use crate::os;
use anyhow::{Context, Result};
use std::io::{Read, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

pub struct Printed {
    pub succeeded: bool,
    /// Standard output, then standard error.
    pub text: Vec<u8>,
}

/// It is stopped as soon as `may_go_on` fails.
pub fn run(
    command: &mut Command,
    input: &str,
    mut may_go_on: impl FnMut() -> Result<()>,
) -> Result<Printed> {
    let child = os::spawn_isolated(
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped()),
    );
    let mut tool = Supervised::new(child.with_context(|| {
        format!(
            "cannot start {}; is it installed?",
            command.get_program().display()
        )
    })?);
    let streams = [
        tool.child.stdout.take().map(os::into_file),
        tool.child.stderr.take().map(os::into_file),
    ];
    let readers = streams.map(|stream| {
        let mut text = Vec::new();
        std::thread::spawn(move || {
            stream
                .and_then(|mut stream| stream.read_to_end(&mut text).ok())
                .map(|_| text)
        })
    });
    // A tool that exits without reading says why on its own output.
    tool.child
        .stdin
        .take()
        .map(|mut stdin| stdin.write_all(input.as_bytes()));
    while tool.wait(Duration::from_millis(20)).is_none() {
        super::check_interrupt()?;
        may_go_on().inspect_err(|_| drop(tool.child.kill()))?;
    }
    let succeeded = tool.status()?.success();
    Ok(Printed {
        succeeded,
        text: readers
            .into_iter()
            .filter_map(|reader| reader.join().ok()?)
            .flatten()
            .collect(),
    })
}
