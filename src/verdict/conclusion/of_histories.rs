//! What many backups conclude: the needs are counted, and the most urgent database is explained.

use super::{Advice, Conclusion, Finding, Grounds, Headline, Tone, of_backup, of_one_backup};
use crate::reference::METHOD;
use crate::verdict::attention::counts;
use crate::verdict::history::{Fall, Outgrowing};
use crate::verdict::rated::is_fast;
use crate::verdict::{
    Change, ChangeKind, Concern, DiskVerdict, History, Lengthening, Limits, Need, Rated,
};
use std::collections::HashSet;

pub fn conclude(grounds: &Grounds<'_>, worst: &History) -> Conclusion {
    let latest = &grounds.backups[worst.latest];
    let tested = grounds
        .cross_check
        .filter(|check| check.backup_mb_per_s.is_some());
    let mut conclusion = of_one_backup(latest, tested);
    conclusion.headline = headline(grounds, worst);

    if let Some(fall) = fall_finding(worst)
        && latest.finished()
    {
        // After a fall, a speed above the line is no all-clear.
        if is_fast(latest) && tested.is_none_or(|check| check.disk == DiskVerdict::Unproven) {
            conclusion.findings = vec![Finding::StillFast];
        }
        let database = of_backup::database_argument(latest);
        conclusion.advice = match worst.changes.last().map(|change| change.kind) {
            Some(ChangeKind::Drift) => Advice::LookForDrift { database },
            _ => Advice::AskWhatChanged { database },
        };
        conclusion.findings.insert(0, fall);
        conclusion.doubt();
    }
    conclusion.add_window(worst, grounds.limits);
    for concern in worst.concerns.iter().rev() {
        conclusion.add_concern(worst, concern, latest, grounds.limits);
    }
    if worst.may_be_several {
        conclusion.findings.push(Finding::MayBeSeveral);
    }
    // The answer must not clear the disks while another database is slow.
    let current = grounds.databases.iter().filter(|history| !history.is_past);
    let slow = current.filter(|history| history.has(Need::Slow));
    let slowest = slow
        .map(|history| grounds.backups[history.latest].disk)
        .min();
    if conclusion.disk.is_some() && slowest.is_some() && slowest < conclusion.disk {
        conclusion.disk = slowest;
        conclusion.answer = None;
    }
    conclusion
}

fn headline(grounds: &Grounds<'_>, worst: &History) -> Headline {
    let (name, rating) = (
        worst.full_name.clone(),
        grounds.backups[worst.latest].rating(),
    );
    let count = grounds.backups.len();
    if let [only] = grounds.databases {
        // The rating itself shows a failure and a slow backup.
        let is_unsaid = |concern: &&Concern| {
            ![Need::Failed, Need::Slow, Need::Unrated].contains(&concern.need())
        };
        let concern = only.concerns.iter().find(is_unsaid).cloned();
        return Headline::History {
            name,
            concern,
            count,
            failed: only.failed,
            rating,
        };
    }
    let databases = grounds.databases.len();
    let servers =
        HashSet::<_>::from_iter(grounds.databases.iter().map(|history| &history.server)).len();
    let needs = counts(grounds.databases, grounds.stray_recoveries);
    if needs.is_empty() {
        return Headline::AllWell {
            databases,
            servers,
            name,
            rating,
        };
    }
    let name = worst.most_urgent().map(|_| name);
    Headline::Databases {
        databases,
        servers,
        needs,
        name,
    }
}

/// The last change in speed if that was a fall, or else a recent fall in several steps.
fn fall_finding(history: &History) -> Option<Finding> {
    let last_fall = history
        .changes
        .last()
        .filter(|change| change.percent.is_a_fall());
    let is_enough = |change: &&Change| {
        history.fall.is_none() || change.percent.as_share() >= METHOD.rules.lasting_fall
    };
    last_fall
        .filter(is_enough)
        .map(change_finding)
        .or(history.fall.map(fell_lately))
}

fn fell_lately(fall: Fall) -> Finding {
    Finding::FellLately {
        by: fall.share(),
        days: METHOD.rules.recent_days as u64,
        before: fall.before,
        after: fall.after,
    }
}

impl Conclusion {
    fn doubt(&mut self) {
        if self.tone != Tone::Bad {
            self.tone = Tone::Doubtful;
        }
    }

    /// Whoever gave a window is told its date, however far off.
    pub(super) fn add_window(&mut self, history: &History, limits: Limits) {
        self.findings.extend(window_findings(history, limits));
        if history.has(Need::Window) || history.overruns > Some(0) {
            self.doubt();
        }
    }

    /// The most urgent is added last, so that it leads and gives the next step.
    fn add_concern(
        &mut self,
        history: &History,
        concern: &Concern,
        latest: &Rated<'_>,
        limits: Limits,
    ) {
        let is_the_most_urgent = history.concerns.first() == Some(concern);
        let advice = match concern {
            Concern::RestoreFailed => Advice::RepeatTheRestore,
            Concern::Stale { .. } => Advice::FindWhyItStopped,
            Concern::Smaller { .. } => Advice::CheckTheData,
            Concern::Window { .. } | Concern::Overruns { .. } if is_the_most_urgent => {
                self.findings.retain(is_about_time);
                self.advice = window_advice(history, latest);
                return;
            }
            _ => return,
        };
        if is_the_most_urgent {
            // That the backup was fast would read as an all-clear.
            if !history.has(Need::Slow) {
                self.findings.retain(is_about_time);
            }
            self.advice = advice;
        }
        let place = if is_the_most_urgent {
            0
        } else {
            self.findings.len()
        };
        self.findings
            .splice(place..place, finding_of(history, concern, limits));
        if concern.need() <= Need::Stale {
            self.tone = Tone::Bad;
        }
        self.doubt();
    }
}

fn is_about_time(finding: &Finding) -> bool {
    matches!(
        finding,
        Finding::ChangedOnDate { .. }
            | Finding::ChangedAtRecord { .. }
            | Finding::FellLately { .. }
            | Finding::WillOutgrow { .. }
            | Finding::HasOutgrown { .. }
            | Finding::Overran { .. }
            | Finding::Lengthened { .. }
    )
}

fn window_advice(history: &History, latest: &Rated<'_>) -> Advice {
    let database = of_backup::database_argument(latest);
    match history.outgrowing.and_then(|outgrowing| outgrowing.cause) {
        Some(Lengthening::Slowing) => Advice::LookForDrift { database },
        _ => Advice::MakeRoomInTheWindow { database },
    }
}

/// A concern as a whole sentence. None where the rating or the window's own findings say it.
pub fn finding_of(history: &History, concern: &Concern, limits: Limits) -> Option<Finding> {
    Some(match concern.clone() {
        Concern::RestoreFailed => Finding::RestoreFailed,
        Concern::Stale { age } if limits.max_age.is_some() => Finding::TooOld { age },
        Concern::Stale { age } => Finding::Stopped { age },
        Concern::Slower { .. } => fell_lately(history.fall?),
        Concern::Smaller { size, usual } => Finding::Shrank { size, usual },
        Concern::Failed { .. }
        | Concern::Slow { .. }
        | Concern::Window { .. }
        | Concern::Overruns { .. }
        | Concern::Unrated => return None,
    })
}

/// The date and its cause, and the overruns unless they are the rule.
pub fn window_findings(history: &History, limits: Limits) -> Vec<Finding> {
    let mut findings = history.outgrowing.map_or_default(outgrowing_findings);
    if let (Some(window), Some(count @ 1..)) = (limits.window, history.overruns)
        && history
            .outgrowing
            .is_none_or(|outgrowing| outgrowing.range.is_some())
    {
        let days = METHOD.rules.recent_days as u64;
        findings.push(Finding::Overran {
            count,
            days,
            window,
        });
    }
    findings
}

fn outgrowing_findings(outgrowing: Outgrowing) -> Vec<Finding> {
    let Outgrowing {
        window,
        date,
        range,
        cause,
    } = outgrowing;
    let when = match range {
        Some([earliest, latest]) => Finding::WillOutgrow {
            window,
            date,
            earliest,
            latest,
        },
        None => Finding::HasOutgrown { window, date },
    };
    let why = cause.map(|cause| Finding::Lengthened { cause });
    [when].into_iter().chain(why).collect()
}

pub fn change_finding(change: &Change) -> Finding {
    let (kind, before, after) = (change.kind, change.before_mb_per_s, change.after_mb_per_s);
    let (fell, by) = (change.percent.is_a_fall(), change.percent.as_share());
    match change.date {
        Some(date) => Finding::ChangedOnDate {
            kind,
            fell,
            by,
            date,
            before,
            after,
        },
        None => Finding::ChangedAtRecord {
            kind,
            fell,
            by,
            origin: change.source.clone(),
            before,
            after,
        },
    }
}
