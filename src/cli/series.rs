//! Several backups in a row or at once, all from the same state of the cache.

use super::progress::ProgressLine;
use super::session::Session;
use crate::measure::job::{Job, Measured};
use crate::measure::target::Target;
use crate::model::{Backup, Cache, Code, Note, Trial};
use crate::verdict;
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
        let (line, number) = (ProgressLine::new(), session.report.backups.len() + 1);
        let label = if trial.is_some() { format!("backup {number}") } else { "backup".to_owned() };
        let run = || self.job.run(self.target, &|text| line.show(&format!("{label}: {text}")));
        let results: Vec<Result<Measured>> = std::thread::scope(|scope| {
            let others: Vec<_> = (1..count).map(|_| scope.spawn(run)).collect();
            [run()]
                .into_iter()
                .chain(others.into_iter().map(|other| other.join().map_err(|_| anyhow!("a stream failed"))?))
                .collect()
        });
        for result in results {
            let Measured { mut backup, raw } = result?;
            verdict::rate(&mut backup);
            session.keep_raw("gbak.log", raw);
            session.add_backup(Backup { trial, ..backup });
        }
        Ok(())
    }

    /// A first run may warm the cache for the next. It counts only if the next finds the cache as it did.
    /// `after_each` follows every run that may count.
    pub fn repeat(
        &self,
        session: &mut Session,
        count: usize,
        mut after_each: impl FnMut(&mut Session) -> Result<()>,
    ) -> Result<()> {
        let counted = |session: &Session| {
            session.report.backups.iter().filter(|backup| backup.trial == Some(Trial::Repeat)).count()
        };
        let mut followed = 0;
        while counted(session) < count && !session.has_failed() {
            self.once(session, Some(Trial::Repeat))?;
            let may_warm_up = !self.cold && session.report.backups.len() - counted(session) < MOST_WARM_UPS;
            if let [earlier @ .., last] = &mut session.report.backups[..]
                && may_warm_up
            {
                let is_unsure = last.cache.is_none() && earlier.len() == 1;
                let unlike = earlier.iter_mut().filter(|earlier| earlier.cache != last.cache || is_unsure);
                unlike.for_each(|earlier| earlier.trial = Some(Trial::WarmUp));
            }
            if followed < count && !session.has_failed() {
                followed += 1;
                after_each(session)?;
            }
        }
        let is_warm = session.report.backups.last().is_some_and(|last| last.cache == Some(Cache::Warm));
        if self.job.sample.is_some() && !self.cold && !is_warm {
            let message = "Each sample may find more of the database cached than the last; add --cold to start them alike.";
            session.report.notes.push(Note::new(Code::Unlike, message));
        }
        Ok(())
    }

    /// One backup alone, then `count` at once.
    pub fn streams(&self, session: &mut Session, count: usize) -> Result<()> {
        self.job.require_room(self.target, count)?;
        self.once(session, Some(Trial::Alone))?;
        if let [first] = &mut session.report.backups[..]
            && !self.cold
            && first.cache != Some(Cache::Warm)
            && first.status.finished()
        {
            first.trial = Some(Trial::WarmUp);
            self.once(session, Some(Trial::Alone))?;
        }
        if session.has_failed() { Ok(()) } else { self.at_once(session, count, Some(Trial::Stream)) }
    }
}
