//! One run of a job, from starting gbak to cleaning up after it.

use super::destination::{Destination, Kept};
use super::fifo::Unreachable;
use super::job::{Job, Measured};
use super::relay::Relay;
use super::sampler::{Output, Sampler};
use super::supervise::{Listener, Supervised};
use super::target::Target;
use super::{Interrupted, Progress, describe_progress, minder, room};
use crate::model::{Backup, Basis, Bytes, Code, Moment, Note, Status};
use crate::os;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::Path;
use std::time::{Duration, Instant};

/// Free space and Ctrl-C are looked at this often at least.
const GUARD_INTERVAL: Duration = Duration::from_millis(100);
/// A backup that has written its last byte is given this long to exit, even past a sample's end.
const LAST_STEPS: Duration = Duration::from_secs(3);
/// For a server to find its pipe closed.
const TIME_TO_NOTICE: Duration = Duration::from_secs(1);

pub struct Attempt<'a> {
    job: &'a Job,
    target: &'a Target,
    // Dropped in this order: gbak must be gone before its file is.
    gbak: Supervised,
    relay: Option<Relay>,
    destination: Destination,
    listener: Listener,
    started: Moment,
    began: Instant,
}

enum Ending {
    Exited(Instant),
    SampleTaken,
    Stopped(anyhow::Error),
}

impl<'a> Attempt<'a> {
    pub fn run(
        job: &'a Job,
        target: &'a Target,
        statistics: bool,
        pipe_place: &Path,
        progress: Progress<'_>,
    ) -> Result<Measured> {
        super::check_interrupt()?;
        let mut destination =
            Destination::prepare(target, job.connection.route, job.sample.is_some(), pipe_place)?;
        let mut sampler = Sampler::prepare(job.subject(target), false);

        let (mut gbak, process, began) = start(job, &destination, statistics)?;
        let started = Moment::now();
        let relay = destination.start_relay(&mut gbak.child);
        let mut listener = Listener::default();
        gbak.child.stdout.take().into_iter().for_each(|stream| listener.listen(stream));
        gbak.child.stderr.take().into_iter().for_each(|stream| listener.listen(stream));
        sampler.begin(Some(process));
        Self { job, target, gbak, relay, destination, listener, started, began }
            .see_through(sampler, progress)
    }

    fn see_through(mut self, mut sampler: Sampler, progress: Progress<'_>) -> Result<Measured> {
        let ending = self.follow(&mut sampler, progress);
        let (route, evidence) = (sampler.route, sampler.finish());
        let is_sample = matches!(ending, Ending::SampleTaken);
        let (end, relayed) = self.wind_up(ending)?;
        let (exit, on_disk) = (self.gbak.status()?, self.output().bytes);
        let heard = self.listener.finish();

        let cause = heard.transcript.cause_of_failure();
        if cause.as_ref().is_some_and(|error| self.destination.was_out_of_reach(error))
            && relayed == Some(Bytes(0))
        {
            return Err(Unreachable.into());
        }
        let mut backup =
            Backup { started: Some(self.started), route, file: None, ..heard.transcript.into_backup() };
        let is_intact =
            relayed.zip(backup.bytes).is_none_or(|(received, sent)| received == sent || is_sample);
        ensure!(is_intact, "the backup did not arrive whole through the pipe, and was not kept");
        let size = relayed
            .or(backup.bytes)
            .or(on_disk)
            .filter(|&size| size > Bytes(0) && (exit.success() || is_sample));
        if size.is_none() {
            let error =
                if is_sample { Some("gbak wrote nothing in the time given".to_owned()) } else { cause };
            let error = error.or(Some(format!("gbak ended with {exit}")));
            let backup =
                Backup { status: Status::Failed, error, started: backup.started, route, ..Backup::default() };
            return Ok(Measured { backup, raw: heard.raw });
        }

        (backup.status, backup.basis) = if is_sample {
            (Status::Unconfirmed, Some(Basis::Sampled))
        } else {
            (Status::Ok, Some(Basis::Measured))
        };
        (backup.bytes, backup.seconds, backup.error) = (size, Some((end - self.began).into()), None);
        backup.evidence = Some(Box::new(evidence));
        if relayed.is_some() {
            backup.note(
                Code::Relayed,
                "The backup came through a pipe and was written past the cache as it came.",
            );
        }
        let renamed = match self.destination.keep(self.target) {
            None => None,
            Some(Kept::AsAsked(file)) => {
                backup.file = Some(file.display().to_string());
                None
            }
            Some(Kept::Stamped(file)) => Some((
                file,
                Code::Renamed,
                "The server would overwrite any file with the name given, so the backup has the time in its name.",
            )),
            Some(Kept::Displaced(file)) => Some((
                file,
                Code::Displaced,
                "The name given was taken while the backup ran, so the backup has another name.",
            )),
        };
        if let Some((file, code, message)) = renamed {
            backup.file = Some(file.display().to_string());
            backup.notes.push(Note::new(code, message).with_detail(file.display().to_string()));
        }
        Ok(Measured { backup, raw: heard.raw })
    }

    fn output(&self) -> Output {
        let size = || {
            self.target
                .folder()
                .and_then(|_| self.destination.argument.metadata().ok())
                .map(|file| Bytes(file.len()))
        };
        let relay = self.relay.as_ref();
        Output {
            bytes: relay.map(Relay::received).or_else(size),
            modified: None,
            relay_is_waiting: relay.map(Relay::is_waiting_for_disk),
        }
    }

    fn follow(&mut self, sampler: &mut Sampler, progress: Progress<'_>) -> Ending {
        let mut written = 0;
        loop {
            if let Some(ended) = self.gbak.wait(sampler.rest().min(GUARD_INTERVAL)) {
                return Ending::Exited(ended);
            }
            let (output, elapsed) = (self.output(), self.began.elapsed());
            sampler.tick(output);
            let now = output.bytes.unwrap_or_default().0;
            if let Some(ending) =
                self.reason_to_stop(Bytes(now.saturating_sub(std::mem::replace(&mut written, now))))
            {
                return ending;
            }
            let heard = self.listener.so_far();
            let done = self.job.share_done(output.bytes, heard.transcript.pages_read(), elapsed);
            progress(describe_progress(output.bytes, elapsed.into(), heard.transcript.current_table(), done));
        }
    }

    fn reason_to_stop(&self, growth: Bytes) -> Option<Ending> {
        if os::interrupted() {
            return Some(Ending::Stopped(Interrupted.into()));
        }
        if let Some(time) = self.job.sample {
            let is_ending = self.relay.as_ref().is_some_and(Relay::has_ended);
            return (self.began.elapsed() >= if is_ending { time + LAST_STEPS } else { time })
                .then_some(Ending::SampleTaken);
        }
        // As much again may be written before the next look, and more before gbak has stopped.
        let is_filling =
            |folder: &&Path| room::usable(folder).is_some_and(|usable| usable < growth.times(2.0));
        let folder = self.target.folder().filter(is_filling)?.display();
        Some(Ending::Stopped(anyhow!(
            "stopped the backup before the disk was full: {folder} has too little free space. Choose another folder"
        )))
    }

    /// Ends gbak and the relay. Returns when the last byte reached the disk, and how many were relayed.
    fn wind_up(&mut self, ending: Ending) -> Result<(Instant, Option<Bytes>)> {
        let has_exited = matches!(ending, Ending::Exited(_));
        // A service's client is left to see the server stop, which it does at its next write to the closed pipe.
        let is_through_fifo = self.job.connection.route.is_service() && self.relay.is_some();
        if !has_exited && !is_through_fifo {
            self.gbak.hint();
        }
        // A server that failed before it opened the pipe never closes it.
        if !has_exited || !self.gbak.status()?.success() {
            self.relay.iter().for_each(Relay::stop);
        }
        let relayed = self.relay.take().map(Relay::finish);
        let flushed = Instant::now();
        if is_through_fifo {
            self.gbak.wait(TIME_TO_NOTICE);
        }
        if !self.gbak.stop() {
            bail!(
                "stopped, but the server has not cancelled the backup to {} yet; a helper process goes on asking",
                self.destination.argument.display()
            );
        }
        if !has_exited && self.destination.is_servers && self.gbak.status()?.success() {
            bail!(
                "stopped, but the server had already finished; its backup is {}",
                self.destination.argument.display()
            );
        }
        match (ending, relayed.transpose().context("cannot write the backup")?) {
            (Ending::Stopped(error), _) => Err(error),
            (Ending::Exited(ended), None) => Ok((ended, None)),
            (_, relayed) => Ok((flushed, relayed)),
        }
    }
}

/// Starts gbak. Returns what to wait for, gbak's own process, and when it began.
fn start(job: &Job, destination: &Destination, statistics: bool) -> Result<(Supervised, u32, Instant)> {
    let mut command = job.command(destination, statistics);
    if destination.is_servers {
        let (minder, process) = minder::start(&command, &job.monitor_for_cancelling()?)?;
        return Ok((Supervised::minder(minder), process, Instant::now()));
    }
    let began = Instant::now();
    let child = os::spawn_isolated(&mut command)
        .with_context(|| format!("cannot start {}; give its path with --gbak", job.gbak.display()))?;
    let process = child.id();
    Ok((Supervised::new(child), process, began))
}
