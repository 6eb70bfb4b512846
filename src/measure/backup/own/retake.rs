//! Takes a sample again: from the cache, and by the server's own route.

use super::{Extent, Job, Measured, Target};
use crate::firebird::version::Release;
use crate::measure::trace::Trace;
use crate::measure::{Interrupted, Progress};
use crate::model::{Retake, Route, Speed};
use crate::os;
use anyhow::Result;
use std::time::Duration;

/// Of table data. A retake that needs longer has not gained much.
const LONGEST_AGAIN: Duration = Duration::from_millis(3000);
const LONGEST_BY_SERVICE: Duration = Duration::from_millis(2000);
/// `-se … stdout` reaches about 15 MB/s, so it can show a gain only on a backup well below that.
const BELOW_STDOUTS_LIMIT: Speed = Speed(10.0);

impl Job {
    /// Adds what the same data take from the cache.
    pub fn take_again(
        &self,
        target: &Target,
        sample: &mut Measured,
        progress: Progress<'_>,
    ) -> Result<()> {
        let job = self.clone();
        if let Some(again) = job.retake(target, &sample.trace, LONGEST_AGAIN, false, progress)? {
            let retake = again.against(&sample.trace);
            sample.add_experiments(|experiments| experiments.again = retake);
            // The route is compared on cached data.
            sample.trace = again;
        }
        Ok(())
    }

    /// Adds what the same data take with `-se`, if the sample went through a connection.
    pub fn take_by_service(
        &self,
        target: &Target,
        sample: &mut Measured,
        progress: Progress<'_>,
    ) -> Result<()> {
        let mut job = self.clone();
        job.connection.route = match self.connection.route {
            Route::LocalServer => Route::LocalService,
            Route::RemoteServer => Route::RemoteService,
            _ => return Ok(()),
        };
        let before = &sample.trace;
        let mut trace = None;
        if os::HAS_FIFOS && !job.connection.route.is_remote() {
            trace = job
                .clone()
                .retake(target, before, LONGEST_BY_SERVICE, false, progress)?;
        }
        let is_held_back = trace.is_none();
        let can_use_stdout = job
            .oldest_release()
            .is_some_and(Release::takes_stdout_from_a_service);
        if is_held_back && can_use_stdout && before.mean_speed() < Some(BELOW_STDOUTS_LIMIT) {
            trace = job.retake(target, before, LONGEST_BY_SERVICE, true, progress)?;
        }
        let retake = trace.and_then(|trace| trace.against(before));
        let retake = retake.map(|retake| Retake {
            is_held_back,
            ..retake
        });
        sample.add_experiments(|experiments| {
            experiments.by_service = retake;
            experiments.service_port = self.connection.port();
        });
        Ok(())
    }

    /// An experiment that fails leaves the sample as good as it was, so only Ctrl-C is an error.
    fn retake(
        mut self,
        target: &Target,
        earlier: &Trace,
        for_the_data: Duration,
        is_held_back: bool,
        progress: Progress<'_>,
    ) -> Result<Option<Trace>> {
        let (Some(first), Some(last)) = (earlier.first(), earlier.last()) else {
            return Ok(None);
        };
        self.extent = Extent::Retake {
            bytes: last.bytes,
            longest: first.at + for_the_data,
            is_held_back,
        };
        match self.attempt(target, progress) {
            Ok(measured) if measured.backup.finished() => Ok(Some(measured.trace)),
            Err(error) if error.is::<Interrupted>() => Err(error),
            _ => Ok(None),
        }
    }
}
