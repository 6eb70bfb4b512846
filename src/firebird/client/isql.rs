//! Firebird's isql, given one statement at a time.
//!
//! It echoes each line as it takes it up. So a comment after a statement comes back as soon as
//! that statement is done. It exits at the first error, which is then its last words.

use super::{Credentials, Row};
use crate::os;
use anyhow::{Context, Result, anyhow};
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::mpsc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

const DONE: &str = "/* done */";
/// Quiet, no commits of its own, errors on standard output, exit at an error.
const SWITCHES: [&str; 8] = [
    "-q",
    "-n",
    "-m",
    "-b",
    "-sqldialect",
    "3",
    "-charset",
    "UTF8",
];
/// It has begun a transaction by then.
const OPENING: &str = "set term ^; set list on^ commit^ set echo on";

/// It ended with no word from a server, so it may not be Firebird's.
#[derive(Debug, thiserror::Error)]
#[error("isql ended without an answer")]
pub struct Silence;

pub struct Isql {
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    /// Dropped when the input is closed.
    in_use: Option<mpsc::Sender<()>>,
    reaper: Option<JoinHandle<()>>,
}

impl Isql {
    /// It is killed after `patience`, so that a server which has stalled does not collect clients.
    pub fn start(
        program: &Path,
        address: &str,
        credentials: &Credentials,
        patience: Duration,
    ) -> Result<Self> {
        let mut command = Command::new(program);
        command.args(SWITCHES);
        if let Some(role) = &credentials.role {
            command.arg("-role").arg(role);
        }
        credentials.pass_to(&mut command);
        command
            .arg(address)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut child = os::spawn_isolated(&mut command)
            .with_context(|| format!("cannot start {}", program.display()))?;
        let output = BufReader::new(child.stdout.take().context("isql has no output")?);
        let (in_use, until_unused) = mpsc::channel();
        let mut isql = Self {
            input: child.stdin.take(),
            output,
            in_use: Some(in_use),
            reaper: Some(std::thread::spawn(move || {
                reap(child, &until_unused, patience)
            })),
        };
        isql.run(OPENING)?;
        Ok(isql)
    }

    pub(super) fn rows(&mut self, query: &str) -> Result<Vec<Row>> {
        let printed = self.run(&format!("{query}^ commit"))?;
        let after_the_echo = printed.get(query.lines().count()..).unwrap_or_default();
        Ok(rows_in(after_the_echo))
    }

    /// Returns the lines that it printed meanwhile.
    pub(super) fn run(&mut self, statement: &str) -> Result<Vec<String>> {
        if let Some(input) = &mut self.input {
            // If it has exited, its output says why.
            input
                .write_all(format!("{statement}^\n{DONE}\n").as_bytes())
                .ok();
        }
        let mut lines = Vec::new();
        for line in self.output.by_ref().split(b'\n') {
            let line = String::from_utf8_lossy(&line?).trim_end().to_owned();
            if line.ends_with(DONE) {
                return Ok(lines);
            }
            lines.push(line);
        }
        Err(error_in(&lines))
    }
}

impl Drop for Isql {
    /// At the end of its input it detaches, so that the server logs no lost connection.
    fn drop(&mut self) {
        self.input = None;
        self.in_use = None;
        self.reaper.take().map(JoinHandle::join);
    }
}

fn reap(mut child: Child, until_unused: &mpsc::Receiver<()>, patience: Duration) {
    let start = Instant::now();
    until_unused.recv_timeout(patience).ok();
    while start.elapsed() < patience && matches!(child.try_wait(), Ok(None)) {
        std::thread::sleep(Duration::from_millis(1));
    }
    child.kill().and_then(|()| child.wait()).ok();
}

/// Each column is a line with a name and a value, and each row a paragraph.
fn rows_in(lines: &[String]) -> Vec<Row> {
    let value = |line: &String| {
        let (_name, value) = line.split_once(' ').unwrap_or_default();
        Some(value.trim().to_owned()).filter(|value| value != "<null>")
    };
    let paragraphs = lines.split(String::is_empty).filter(|row| !row.is_empty());
    paragraphs
        .map(|row| Row(Vec::from_iter(row.iter().map(value)).into_iter()))
        .collect()
}

/// The error follows a line with its SQLSTATE, and goes on in lines that begin with a dash.
fn error_in(lines: &[String]) -> anyhow::Error {
    let mut after = lines
        .iter()
        .skip_while(|line| !line.contains("SQLSTATE"))
        .skip(1);
    let Some(first) = after.next() else {
        return Silence.into();
    };
    let more = after.map_while(|line| line.strip_prefix('-'));
    anyhow!(Vec::from_iter([first.as_str()].into_iter().chain(more)).join("; "))
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(16), ..Default::default() })]
        #[test]
        fn listed_rows_come_back_as_they_were(
            rows in prop::collection::vec(prop::collection::vec(prop::option::of("[a-zа-я0-9.]([a-zа-я0-9. ]{0,9}[a-z])?"), 1..5), 0..4),
        ) {
            let mut lines = vec![String::new()];
            for row in &rows {
                let listed = |value: &Option<String>| format!("{:32}{}", "CAST", value.as_deref().unwrap_or("<null>"));
                lines.extend(row.iter().map(listed).chain([String::new()]));
            }
            let read = rows_in(&lines).into_iter().map(|row| Vec::from_iter(row.0));
            prop_assert_eq!(Vec::from_iter(read), rows);
        }
    }
}
