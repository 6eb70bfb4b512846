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
    let output = read_apart(tool.child.stdout.take());
    let errors = read_apart(tool.child.stderr.take());
    // A tool that exits without reading says why on its own output.
    if let Some(mut stdin) = tool.child.stdin.take() {
        stdin.write_all(input.as_bytes()).ok();
    }
    while tool.wait(Duration::from_millis(20)).is_none() {
        super::check_interrupt()?;
        may_go_on().inspect_err(|_| drop(tool.child.kill()))?;
    }
    let succeeded = tool.status()?.success();
    Ok(Printed {
        succeeded,
        text: [output, errors]
            .map(|reader| reader.join().unwrap_or_default())
            .concat(),
    })
}

/// On a thread of its own, so that a full pipe never holds the tool up.
fn read_apart(stream: Option<impl Read + Send + 'static>) -> std::thread::JoinHandle<Vec<u8>> {
    std::thread::spawn(move || {
        let mut text = Vec::new();
        if let Some(mut stream) = stream {
            stream.read_to_end(&mut text).ok();
        }
        text
    })
}
