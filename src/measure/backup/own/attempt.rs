//! One run of a job, from starting gbak to cleaning up after it.

use super::destination::{Destination, Kept};
use super::extent::{Course, Extent};
use super::fifo::Unreachable;
use super::relay::Relay;
use super::{Job, Measured, Target, minder};
use crate::measure::backup::conclude::{Elapsed, Ending, Files, Observation, Product, conclude};
use crate::measure::backup::describe_progress;
use crate::measure::sample::{Output, Sampler};
use crate::measure::supervise::{Listener, Supervised};
use crate::measure::trace::Trace;
use crate::measure::{Interrupted, Progress, check_interrupt, room};
use crate::model::{Answer, Bytes, Experiments, Failure, MB, Moment, Origin, Remark};
use crate::os;
use crate::words::Trouble;
use anyhow::{Context, Result, anyhow, bail, ensure};
use std::path::Path;
use std::time::{Duration, Instant};

/// Free space and Ctrl-C are looked at this often at least.
const GUARD_INTERVAL: Duration = Duration::from_millis(100);
/// A backup that has written its last byte is given this long to exit, even past a sample's end.
const LAST_STEPS: Duration = Duration::from_secs(3);
/// For a server to find its pipe closed.
const TIME_TO_NOTICE: Duration = Duration::from_secs(1);
const MORE_THAN_METADATA: Bytes = Bytes(16 * MB);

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
    /// When gbak began the first table's data.
    data_began: Option<Duration>,
    /// gbak's latest count of pages, and the backup's size at that moment.
    last_count: Option<(u64, Bytes)>,
}

/// Why we stopped following gbak.
enum Halt {
    Exited(Instant),
    SampleTaken,
    Stopped(anyhow::Error),
}

impl<'a> Attempt<'a> {
    pub fn run(
        job: &'a Job,
        target: &'a Target,
        pipe_place: &Path,
        progress: Progress<'_>,
    ) -> Result<Measured> {
        check_interrupt()?;
        let mut destination =
            Destination::prepare(target, job.connection.route, job.extent, pipe_place)?;
        let mut sampler = Sampler::prepare(job.subject(target), false);

        let (mut gbak, process, began) = start(job, &destination)?;
        let started = Moment::now();
        let relay = destination.start_relay(&mut gbak.child, began);
        let mut listener = Listener::default();
        listener.listen(gbak.child.stdout.take());
        listener.listen(gbak.child.stderr.take());
        sampler.begin(Some(process));
        Self {
            job,
            target,
            gbak,
            relay,
            destination,
            listener,
            started,
            began,
            data_began: None,
            last_count: None,
        }
        .see_through(sampler, progress)
    }

    fn see_through(mut self, mut sampler: Sampler, progress: Progress<'_>) -> Result<Measured> {
        let halt = self.follow(&mut sampler, progress);
        let route = sampler.route;
        let evidence = sampler.finish();
        let is_sample = matches!(halt, Halt::SampleTaken);
        let mut course = self.course();
        let (end, relayed) = self.wind_up(halt)?;
        course.elapsed = end - self.began;
        let exit = self.gbak.status()?;
        let on_disk = self.size_on_disk();
        let heard = self.listener.finish();

        let cause = heard.transcript.cause_of_failure().unwrap_or_default();
        if relayed == Some(Bytes::ZERO) && self.destination.was_out_of_reach(&cause) {
            return Err(Unreachable.into());
        }
        if let (Some(received), Some(sent)) = (relayed, heard.transcript.bytes) {
            ensure!(
                received == sent || is_sample,
                "the backup did not arrive whole through the pipe, and was not kept"
            );
        }
        let counted = match relayed {
            Some(bytes) if self.job.extent != Extent::Whole => {
                Some(course.counted(self.job.extent, bytes, is_sample))
            }
            _ => None,
        };
        let relayed = counted.as_ref().map(|part| part.bytes).or(relayed);
        let elapsed = counted.as_ref().map_or(course.elapsed, |part| part.time);
        let last_table = heard.transcript.current_table().map(str::to_owned);
        let mut observation = Observation {
            origin: Origin::Run,
            order: self.job.order(),
            started: self.started,
            ending: if is_sample {
                Ending::Sampled
            } else if exit.success() {
                Ending::Succeeded
            } else {
                Ending::Failed(Failure::Ended {
                    status: exit.to_string(),
                })
            },
            product: match (relayed, on_disk) {
                (Some(size), _) => Product::Relayed(size),
                (None, Some(size)) => Product::Files(Files::new(size, Answer::CannotTell)),
                (None, None) => Product::OutOfSight,
            },
            elapsed: Elapsed::Exactly(elapsed.into()),
            transcript: heard.transcript,
            route,
            evidence: Some(evidence),
            remarks: Vec::new(),
        };
        if relayed.is_some() {
            observation.remarks.push(Remark::Relayed);
        }
        if self.job.refusal.is_some() {
            observation
                .remarks
                .push(Remark::NoFacts(self.job.refusal.clone()));
        }
        if observation.status().finished()
            && let Some(Kept { file, remark }) = self.destination.keep(self.target)
        {
            observation.order.file = Some(file.display().to_string());
            observation.remarks.extend(remark);
        }
        let mut measured = Measured {
            backup: conclude(observation),
            raw: heard.raw,
            trace: Trace::default(),
            last_table,
        };
        if let Some(counted) = counted {
            measured.trace = counted.trace;
            let bytes_at_last_count = self
                .last_count
                .filter(|_| is_sample)
                .map(|(_, bytes)| bytes);
            measured.add_experiments(|experiments| {
                *experiments = Experiments {
                    bytes_at_last_count,
                    ..counted.experiments
                }
            });
        }
        Ok(measured)
    }

    fn course(&self) -> Course {
        Course {
            trace: self.relay.as_ref().map_or_default(Relay::trace),
            elapsed: self.began.elapsed(),
            data_began: self.data_began,
        }
    }

    fn size_on_disk(&self) -> Option<Bytes> {
        // A remote server's path may name another file here.
        self.target.folder()?;
        Some(Bytes(self.destination.argument.metadata().ok()?.len()))
    }

    fn output(&self) -> Output {
        match &self.relay {
            Some(relay) => Output {
                bytes: Some(relay.received()),
                modified: None,
                relay_is_waiting: Some(relay.is_waiting_for_disk()),
            },
            None => Output {
                bytes: self.size_on_disk(),
                ..Output::default()
            },
        }
    }

    fn follow(&mut self, sampler: &mut Sampler, progress: Progress<'_>) -> Halt {
        let mut written = Bytes::ZERO;
        loop {
            if let Some(ended) = self.gbak.wait(sampler.rest().min(GUARD_INTERVAL)) {
                return Halt::Exited(ended);
            }
            let output = self.output();
            let elapsed = self.began.elapsed();
            sampler.tick(output);
            let now = output.bytes.unwrap_or_default();
            if self.data_began.is_none() && self.has_begun_the_data(now) {
                self.data_began = Some(elapsed);
            }
            if let Some(halt) = self.reason_to_stop(now, now - written) {
                return halt;
            }
            written = now;
            let heard = self.listener.so_far();
            if let Some(pages) = heard.transcript.pages_read()
                && self.last_count.is_none_or(|(before, _)| pages > before)
            {
                self.last_count = Some((pages, now));
            }
            let done = self
                .job
                .share_done(output.bytes, heard.transcript.pages_read(), elapsed);
            progress(describe_progress(
                output.bytes,
                elapsed.into(),
                heard.transcript.current_table(),
                done,
            ));
        }
    }

    /// gbak's lines can come late, or in another language.
    fn has_begun_the_data(&self, received: Bytes) -> bool {
        received >= MORE_THAN_METADATA
            || self.listener.so_far().transcript.current_table().is_some()
    }

    fn reason_to_stop(&self, received: Bytes, growth: Bytes) -> Option<Halt> {
        if os::interrupted() {
            return Some(Halt::Stopped(Interrupted.into()));
        }
        let extent = self.job.extent;
        if extent != Extent::Whole {
            let is_ending = self.relay.as_ref().is_some_and(Relay::has_ended);
            let grace = if is_ending {
                LAST_STEPS
            } else {
                Duration::ZERO
            };
            let elapsed = self.began.elapsed().saturating_sub(grace);
            let is_reached = extent.is_reached(elapsed, received, || self.course());
            return is_reached.then_some(Halt::SampleTaken);
        }
        let folder = self.target.folder()?;
        // As much again may be written before the next look, and more before gbak has stopped.
        if room::usable(folder)? >= growth.times(2.0) {
            return None;
        }
        Some(Halt::Stopped(anyhow!(Trouble::RanOutOfRoom {
            folder: folder.display().to_string()
        })))
    }

    /// Ends gbak and the relay. Returns when the last byte reached the disk, and how many were relayed.
    fn wind_up(&mut self, halt: Halt) -> Result<(Instant, Option<Bytes>)> {
        let has_exited = matches!(halt, Halt::Exited(_));
        // A service's client is left to see the server stop, which it does at its next write to the closed pipe.
        let is_through_fifo =
            self.job.connection.route.is_service() && !self.destination.must_be_cancelled;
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
        match (
            halt,
            relayed.transpose().context("cannot write the backup")?,
        ) {
            (Halt::Stopped(error), _) => Err(error),
            (Halt::Exited(ended), None) => Ok((ended, None)),
            (_, relayed) => Ok((flushed, relayed)),
        }
    }
}

/// Starts gbak. Returns what to wait for, gbak's own process, and when it began.
fn start(job: &Job, destination: &Destination) -> Result<(Supervised, u32, Instant)> {
    let mut command = job.command(destination);
    if destination.must_be_cancelled {
        let (minder, process) = minder::start(&command, &job.monitor_for_cancelling()?)?;
        return Ok((Supervised::minder(minder), process, Instant::now()));
    }
    let began = Instant::now();
    let child = os::spawn_isolated(&mut command).with_context(|| {
        format!(
            "cannot start {}; give its path with --gbak",
            job.gbak.path.display()
        )
    })?;
    let process = child.id();
    Ok((Supervised::new(child), process, began))
}
