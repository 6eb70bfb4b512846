//! One run of a job, from starting gbak to cleaning up after it.

use super::destination::{Destination, Target};
use super::job::{Job, Measured};
use super::relay::Relay;
use super::sampler::{Output, Sampler};
use super::supervise::{Listener, Supervised};
use super::{Interrupted, Progress, describe_progress, room};
use crate::model::{Backup, Basis, Bytes, Code, Moment, Note, Status};
use crate::os;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

/// Free space and Ctrl-C are looked at this often at least.
const GUARD_INTERVAL: Duration = Duration::from_millis(100);
/// A backup that has written its last byte is given this long to exit, even past a sample's end.
const LAST_STEPS: Duration = Duration::from_secs(3);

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
        progress: Progress<'_>,
    ) -> Result<Measured> {
        super::check_interrupt()?;
        let mut destination = Destination::prepare(target, job.connection.route, job.sample.is_some())?;
        let mut sampler = Sampler::prepare(job.subject(target), false);

        let (started, began) = (Moment::now(), Instant::now());
        let child = os::spawn_isolated(&mut job.command(&destination, statistics));
        let mut child = child
            .with_context(|| format!("cannot start {}; give its path with --gbak", job.gbak.display()))?;
        let (relay, mut listener) = (destination.start_relay(&mut child), Listener::default());
        child.stdout.take().into_iter().for_each(|stream| listener.listen(stream, io::sink()));
        child.stderr.take().into_iter().for_each(|stream| listener.listen(stream, io::sink()));
        sampler.begin(Some(child.id()));
        Self { job, target, gbak: Supervised::new(child), relay, destination, listener, started, began }
            .see_through(sampler, progress)
    }

    fn see_through(mut self, mut sampler: Sampler, progress: Progress<'_>) -> Result<Measured> {
        let ending = self.follow(&mut sampler, progress);
        let (route, evidence) = (sampler.route, sampler.finish());
        let is_sample = matches!(ending, Ending::SampleTaken);
        let (end, relayed) = self.wind_up(ending)?;
        let (exit, on_disk) = (self.gbak.status()?, self.output().bytes);
        let heard = self.listener.finish();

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
            let error = if is_sample {
                Some("gbak wrote nothing in the time given".to_owned())
            } else {
                backup.error
            };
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
        let kept = self.destination.keep(self.target)?;
        if let Some(file) = kept.as_deref().filter(|&file| file != self.target.path()) {
            let message = "The server would overwrite any file with the name given, so the backup has the time in its name.";
            backup.notes.push(Note::new(Code::Renamed, message).with_detail(file.display().to_string()));
        }
        backup.file = kept.map(|file| file.display().to_string());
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
        let (is_service, has_exited) =
            (self.job.connection.route.is_service(), matches!(ending, Ending::Exited(_)));
        if !has_exited && !is_service {
            os::terminate(&mut self.gbak.child);
        }
        // A server that failed before it opened the pipe never closes it.
        if !has_exited || !self.gbak.status()?.success() {
            self.relay.iter().for_each(Relay::stop);
        }
        let relayed = self.relay.take().map(Relay::finish);
        let flushed = Instant::now();
        if is_service && !self.stop_service() && self.destination.is_servers {
            bail!(
                "stopped, but the server could not be made to: it may go on writing {}",
                self.destination.argument.display()
            );
        }
        self.gbak.stop();
        match (ending, relayed.transpose().context("cannot write the backup")?) {
            (Ending::Stopped(error), _) => Err(error),
            (Ending::Exited(ended), None) => Ok((ended, None)),
            (_, relayed) => Ok((flushed, relayed)),
        }
    }

    /// A signal stops only the service manager's client. The server stops at its next write to a
    /// closed pipe, or when its attachment is cancelled.
    fn stop_service(&mut self) -> bool {
        if self.gbak.wait(Duration::from_secs(u64::from(!self.destination.is_servers))).is_some() {
            return true;
        }
        let port = os::sockets_of(self.gbak.child.id()).first().map(|socket| socket.local_port);
        let Some((monitor, port)) = self.job.connection.monitor().zip(port) else { return false };
        // The server may not have attached yet.
        let mut tries = (0..10).map_while(|_| monitor.cancel_service_from(port).ok());
        tries.any(|_| self.gbak.wait(Duration::from_millis(200)).is_some())
    }
}
