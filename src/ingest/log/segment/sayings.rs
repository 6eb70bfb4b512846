//! Where a script's word of a start, an end or a failure belongs.

use super::{LONG_PAUSE, MOMENT, NEXT_NIGHT, Segmenter};
use crate::ingest::log::event::{Event, Kind, Saying};
use crate::ingest::log::run::Work;
use crate::ingest::sentence::{Act, Claim, Subject};
use crate::ingest::stamp::Stamp;
use crate::model::Seconds;

/// What a saying does to the runs.
enum Placing {
    Opens(Work),
    /// It shows more closely where the current run starts.
    Refines,
    /// It joins the current run, as a saying about this subject.
    Joins(Subject),
}

impl Segmenter {
    pub(super) fn push_saying(&mut self, mut event: Event) {
        let Kind::Says(saying) = &mut event.kind else {
            return;
        };
        let Claim { subject, act } = saying.claim;
        let placing = match (subject, act) {
            (Subject::OtherWork, Act::Fails) if self.may_be_piped_into(event.line) => {
                Placing::Joins(Subject::Unnamed)
            }
            (Subject::OtherWork | Subject::Chore, _) | (_, Act::IsNamed) => Placing::Joins(subject),
            _ if self.is_recap(saying, event.stamp) => Placing::Joins(Subject::Unnamed),
            (_, Act::Retries) if self.may_be_retried() => Placing::Opens(self.current.work),
            (_, Act::Retries) => Placing::Joins(Subject::Chore),
            (Subject::Unnamed, Act::Begins) => self.place_unnamed_start(event.stamp),
            (_, Act::Begins) => self.place_start(saying, event.stamp),
            (Subject::Unnamed, _) => self.place_unnamed_end(saying, event.stamp),
            _ => self.place_end(saying, event.stamp),
        };
        match placing {
            Placing::Opens(work) => self.open(work, event.line, event.is_quoted),
            Placing::Refines if self.current.work == Work::Unknown => {
                self.current.work = Work::of(subject)
            }
            Placing::Refines => {}
            Placing::Joins(subject) => saying.claim.subject = subject,
        }
        self.learn_names(saying);
        let starts_run = !act.is_end() && matches!(placing, Placing::Opens(_) | Placing::Refines);
        if starts_run {
            saying.claim.act = Act::Begins;
            self.current.began = event.stamp.or(self.current.began);
        }
        self.append(event);
        if starts_run {
            self.current.start_here();
        }
    }

    fn learn_names(&mut self, saying: &Saying) {
        let run = &mut self.current;
        match saying.claim.subject {
            Subject::Chore => {}
            // What is packed or copied is this run's file.
            Subject::OtherWork if run.names.file.is_none() && run.is_named() => {
                run.names.file.clone_from(&saying.names.file)
            }
            Subject::OtherWork => {}
            subject => {
                run.names.fill_from(&saying.names);
                run.names_gbak |= subject == Subject::Gbak;
                if run.work == Work::Unknown {
                    run.work = Work::of(subject);
                }
            }
        }
    }

    /// A summary at the end of a job gives the start again, with a date that lies behind the latest stamp.
    fn is_recap(&self, saying: &Saying, stamp: Option<Stamp>) -> bool {
        let Some((stamp, now)) = stamp.zip(self.now) else {
            return false;
        };
        let is_dated = stamp.date.is_some() && now.date.is_some();
        let lies_behind = || {
            now.until(stamp).is_none()
                && stamp
                    .until(now)
                    .is_some_and(|span| (MOMENT..NEXT_NIGHT).contains(&span.seconds))
        };
        saying.claim.act == Act::Begins
            && !self.current.conflicts_with(
                saying.names.database.as_deref(),
                saying.names.file.as_deref(),
            )
            && is_dated
            && self.current.began.is_some()
            && self.current.has_ended()
            && lies_behind()
    }

    /// An archiver that fails unannounced, while gbak has not ended, may be the other end of gbak's pipe.
    fn may_be_piped_into(&self, line: usize) -> bool {
        let run = &self.current;
        let was_announced = run
            .trail()
            .iter()
            .any(|event| event.is_other_work() && event.line < line);
        run.is_named() && run.output.is_none() && !run.has_ended() && !was_announced
    }

    fn may_be_retried(&self) -> bool {
        self.current.is_named() && self.current.has_failed() && !self.has_seen_other_work()
    }

    pub(super) fn has_seen_other_work(&self) -> bool {
        self.current.trail().iter().any(Event::is_other_work)
    }

    /// "start", "Job started".
    fn place_unnamed_start(&self, stamp: Option<Stamp>) -> Placing {
        let run = &self.current;
        let is_over =
            run.has_ended() || run.rated().is_some() || self.age_at(stamp) >= Some(LONG_PAUSE);
        match run.work {
            Work::Nothing => Placing::Opens(Work::Unknown),
            _ if is_over => Placing::Opens(Work::Unknown),
            Work::Unknown if self.age_at(stamp) < Some(Seconds::MINUTE) => Placing::Refines,
            // A heading or a command came first, or the start is printed afterwards with the end.
            _ if run.began.is_none() && run.is_located() => Placing::Joins(Subject::Unnamed),
            _ if run.began.is_none() && run.is_named() => Placing::Refines,
            _ if run.output.is_some() || run.work == Work::Unknown => Placing::Opens(Work::Unknown),
            _ => Placing::Joins(Subject::Chore),
        }
    }

    /// "Backup started", "running gbak".
    fn place_start(&self, saying: &Saying, stamp: Option<Stamp>) -> Placing {
        let run = &self.current;
        let subject = saying.claim.subject;
        let work =
            if subject == Subject::Gbak && self.awaits(Work::Restore, stamp) && run.is_named() {
                Work::Restore
            } else {
                Work::of(subject)
            };
        let names = &saying.names;
        if !self.awaits(work, stamp)
            || run.conflicts_with(names.database.as_deref(), names.file.as_deref())
        {
            return Placing::Opens(work);
        }
        let is_at_once = self.age_at(stamp) < Some(Seconds::MINUTE);
        if run.command.is_some() {
            return if is_at_once && run.trail().is_empty() {
                Placing::Refines
            } else {
                Placing::Opens(work)
            };
        }
        // A job announces itself, does other things, and then announces the backup itself.
        let tells_more = (subject == Subject::Gbak && !run.names_gbak)
            || (run.names.is_empty() && !names.is_empty());
        let was_busy = run.trail().iter().any(|event| event.claim().is_some());
        let is_repeat = run.events.iter().any(
            |event| matches!(&event.kind, Kind::Says(earlier) if earlier.wording == saying.wording),
        );
        if is_at_once || (!is_repeat && (tells_more || was_busy || run.work == Work::Unknown)) {
            Placing::Refines
        } else {
            Placing::Opens(work)
        }
    }

    /// "done", "ERROR", "exit code 1": about whatever was begun last.
    fn place_unnamed_end(&self, saying: &Saying, stamp: Option<Stamp>) -> Placing {
        let run = &self.current;
        if self.is_end_of_another_run(saying, stamp) {
            return Placing::Opens(if saying.names.file.is_some() {
                Work::Backup
            } else {
                Work::Unknown
            });
        }
        let is_done = run.has_ended() || run.is_located();
        let latest_other = run
            .trail()
            .iter()
            .rev()
            .filter_map(Event::claim)
            .find(|claim| match claim.subject {
                Subject::Chore => run.has_ended(),
                subject => subject == Subject::OtherWork,
            });
        let is_failure = saying.claim.act.is_failure();
        match latest_other {
            // Before anything shows that gbak is done, a failure may well be its own.
            Some(_) if is_failure && !is_done => Placing::Joins(Subject::Unnamed),
            Some(other) if is_failure || !other.act.is_end() => Placing::Joins(other.subject),
            // "Connection OK", right after the start.
            _ if !is_failure
                && run.output.is_none()
                && stamp.is_some()
                && self.age_at(stamp).is_some_and(|age| age < MOMENT) =>
            {
                Placing::Joins(Subject::Chore)
            }
            _ => Placing::Joins(Subject::Unnamed),
        }
    }

    /// "Backup finished", "restore failed", "gbak returned 1".
    fn place_end(&self, saying: &Saying, stamp: Option<Stamp>) -> Placing {
        let run = &self.current;
        let subject = saying.claim.subject;
        match (run.work, subject) {
            _ if run.work == Work::Nothing || self.is_end_of_another_run(saying, stamp) => {
                Placing::Opens(Work::of(subject))
            }
            (Work::Backup, Subject::Restore) => Placing::Opens(Work::Restore),
            // The job as a whole is called a backup, and its test restore came last.
            (Work::Restore, Subject::Backup) if run.has_ended() => Placing::Joins(Subject::Chore),
            _ => Placing::Joins(subject),
        }
    }

    /// Some scripts print one line a night, and no start.
    fn is_end_of_another_run(&self, saying: &Saying, stamp: Option<Stamp>) -> bool {
        let run = &self.current;
        let names = &saying.names;
        if run.is_named() && run.conflicts_with(names.database.as_deref(), names.file.as_deref()) {
            return true;
        }
        if run.work == Work::Nothing {
            return names.file.is_some();
        }
        let pause = self.pause_before(stamp);
        let is_repeat = |event: &Event| {
            event.is_end()
                && matches!(&event.kind, Kind::Says(earlier) if earlier.wording == saying.wording)
        };
        let has_only_ends = !run.is_located()
            && !run.events.iter().any(Event::is_start)
            && !self.has_seen_other_work();
        let is_named = saying.claim.subject != Subject::Unnamed || !names.is_empty();
        run.has_ended()
            && (pause >= Some(LONG_PAUSE)
                || (is_named
                    && pause >= Some(Seconds::MINUTE)
                    && (has_only_ends || run.trail().iter().any(is_repeat))))
    }
}
