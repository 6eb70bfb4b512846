//! Several backups in a row or at once, all from the same state of the cache.

use super::progress::ProgressLine;
use super::session::Session;
use crate::measure::backup::own::{Extent, Job, Target};
use crate::model::{Incident, Trial};
use crate::verdict::{Cache, cache_of};
use anyhow::{Result, anyhow};

/// How many runs may be spent on warming the cache.
const MOST_WARM_UPS: usize = 3;

pub struct Series<'a> {
    pub job: &'a Job,
    pub target: &'a Target,
    /// Drop the database from the cache before each run.
    pub cold: bool,
}

impl Series<'_> {
    pub fn once(&self, session: &mut Session, trial: Option<Trial>) -> Result<()> {
        self.at_once(session, 1, trial)
    }

    fn at_once(&self, session: &mut Session, count: usize, trial: Option<Trial>) -> Result<()> {
        self.job.require_room(self.target, count)?;
        if self.cold {
            self.job.drop_cache()?;
        }
        let line = ProgressLine::new();
        let label = match trial {
            Some(_) => format!("backup {}", session.measured.backups.len() + 1),
            None => "backup".to_owned(),
        };
        let run = || {
            self.job
                .run(self.target, &|text| line.show(&format!("{label}: {text}")))
        };
        let results = std::thread::scope(|scope| {
            let others: Vec<_> = (1..count).map(|_| scope.spawn(run)).collect();
            let mut results = vec![run()];
            for other in others {
                results.push(
                    other
                        .join()
                        .unwrap_or_else(|_| Err(anyhow!("a stream failed"))),
                );
            }
            results
        });
        for result in results {
            session.add_measured(result?, trial);
        }
        Ok(())
    }

    /// `after_each` follows every run that may count.
    pub fn repeat(
        &self,
        session: &mut Session,
        count: usize,
        mut after_each: impl FnMut(&mut Session) -> Result<()>,
    ) -> Result<()> {
        let mut followed = 0;
        while runs_as(session, Trial::Repeat) < count && !session.has_failed() {
            self.once(session, Some(Trial::Repeat))?;
            if !self.cold && runs_as(session, Trial::WarmUp) < MOST_WARM_UPS {
                set_aside_warm_ups(session);
            }
            if followed < count && !session.has_failed() {
                followed += 1;
                after_each(session)?;
            }
        }
        if self.job.extent != Extent::Whole && !self.cold && !last_was_warm(session) {
            session.measured.incidents.push(Incident::SamplesUnlike);
        }
        Ok(())
    }

    /// One backup alone, then `count` at once.
    pub fn streams(&self, session: &mut Session, count: usize) -> Result<()> {
        self.job.require_room(self.target, count)?;
        self.once(session, Some(Trial::Alone))?;
        if !self.cold && !last_was_warm(session) && !session.has_failed() {
            session.set_aside_as_warm_up(0);
            self.once(session, Some(Trial::Alone))?;
        }
        if session.has_failed() {
            Ok(())
        } else {
            self.at_once(session, count, Some(Trial::Stream))
        }
    }
}

fn runs_as(session: &Session, trial: Trial) -> usize {
    session
        .measured
        .backups
        .iter()
        .filter(|backup| backup.trial() == Some(trial))
        .count()
}

fn last_was_warm(session: &Session) -> bool {
    session.measured.backups.last().and_then(cache_of) == Some(Cache::Warm)
}

/// A run may warm the cache for the next. It counts only if the last found the cache as it did.
fn set_aside_warm_ups(session: &mut Session) {
    let caches: Vec<Option<Cache>> = session.measured.backups.iter().map(cache_of).collect();
    let [earlier @ .., last] = &caches[..] else {
        return;
    };
    // Where the cache cannot be seen, the first run is taken to have warmed it.
    let is_unseen_first = last.is_none() && earlier.len() == 1;
    for (row, cache) in earlier.iter().enumerate() {
        if cache != last || is_unseen_first {
            session.set_aside_as_warm_up(row);
        }
    }
}
