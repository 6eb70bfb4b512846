//! One status line with performance data, for Nagios, Icinga and Zabbix.

use super::document::Author;
use super::plain;
use crate::model::{Backup, Bytes, Percent, Quantity, Seconds, Speed};
use crate::reference::{Band, METHOD, is_concerning};
use crate::verdict::{
    Concern, DiskVerdict, Gate, Headline, History, Judged, Limits, Rated, Verdict,
};
use crate::words::{Phrase, Words};
use std::collections::HashSet;

pub const OPENING: &str = "GBAKMETER ";
const MOST_NAMED: usize = 3;

/// In rising order of severity, which is not the order of the codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "UPPERCASE")]
pub enum State {
    Ok,
    Unknown,
    Warning,
    Critical,
}

impl State {
    pub fn exit_code(self) -> i32 {
        match self {
            Self::Ok => 0,
            Self::Warning => 1,
            Self::Critical => 2,
            Self::Unknown => 3,
        }
    }

    /// A bar would start the performance data, and some front ends show the line as HTML.
    pub fn line(self, message: &str) -> String {
        format!(
            "{OPENING}{self} - {}",
            plain(message)
                .replace(['|', '<', '>'], "?")
                .replace(';', ",")
        )
    }
}

pub fn state(judged: &Judged<'_>) -> State {
    let findings = findings(Author {
        judged,
        words: Words::english(),
    });
    findings.first().map_or(State::Unknown, |(state, _)| *state)
}

pub fn line(judged: &Judged<'_>, words: &Words) -> String {
    let author = Author { judged, words };
    let findings = findings(author);
    let state = findings.first().map_or(State::Unknown, |(state, _)| *state);
    let mut named: Vec<String> = findings
        .iter()
        .take(MOST_NAMED)
        .map(|(_, message)| message.clone())
        .collect();
    if findings.len() > MOST_NAMED {
        named.push(words.say(&Phrase::AndMore {
            count: findings.len() - MOST_NAMED,
        }));
    }
    let mut message = named.join(", ");
    // Those that are not named are still counted.
    if let Headline::Databases { needs, .. } = &judged.conclusion.headline
        && findings.len() > MOST_NAMED
    {
        message = format!("{}: {message}", words.value(needs));
    }
    format!("{} | {}", state.line(&message), performance_data(author))
}

/// The worst first.
fn findings(author: Author<'_>) -> Vec<(State, String)> {
    let judged = author.judged;
    let mut findings = Vec::new();
    for (history, backup) in judged.latest_backups() {
        let states = history
            .concerns
            .iter()
            .map(|concern| state_of(concern, judged.limits));
        findings.push((
            states.max().unwrap_or(State::Ok),
            describe(author, history, backup),
        ));
    }
    for stray in &judged.stray_recoveries {
        let state = if stray.has_failed {
            State::Critical
        } else {
            State::Ok
        };
        findings.push((
            state,
            format!(
                "{}: {}",
                stray.full_name.label(),
                author.latest_restore(stray)
            ),
        ));
    }
    findings.extend(state_of_the_whole(author));
    // What cannot be read may hold a failure.
    let incidents = judged.measured.incidents.iter();
    let lost =
        incidents.filter(|incident| incident.is_unreadable() || incident.may_hide_the_latest());
    if let Some(lost) = lost.min_by_key(|incident| !incident.is_an_empty_server()) {
        let state = if lost.is_an_empty_server() {
            State::Critical
        } else {
            State::Warning
        };
        findings.push((state, author.words.say_with_detail(lost)));
    }
    findings.sort_by_key(|(state, _)| std::cmp::Reverse(*state));
    findings
}

fn state_of(concern: &Concern, limits: Limits) -> State {
    match concern {
        Concern::Failed { .. } | Concern::RestoreFailed | Concern::Stale { .. } => State::Critical,
        Concern::Slow { band, .. } if limits.floor.is_some() || *band == Some(Band::VerySlow) => {
            State::Critical
        }
        Concern::Slow { .. }
        | Concern::Slower { .. }
        | Concern::Smaller { .. }
        | Concern::Window { .. }
        | Concern::Overruns { .. } => State::Warning,
        Concern::Unrated => State::Unknown,
    }
}

/// None where the databases' own states say it all.
fn state_of_the_whole(author: Author<'_>) -> Option<(State, String)> {
    let Judged {
        measured,
        limits,
        conclusion,
        ..
    } = author.judged;
    if measured.has_nothing_to_rate() && !measured.restores.is_empty() {
        // A machine for restore tests has no backups, but a gate asks for one.
        let state = if limits.is_a_gate() {
            State::Critical
        } else {
            State::Ok
        };
        return Some((state, author.say(&Phrase::NoBackups)));
    }
    let verdict = conclusion.compared.map(|(verdict, _)| verdict);
    let state = match (verdict, conclusion.disk) {
        _ if measured.is_empty() => State::Critical,
        (Some(Verdict::Worse), _) => State::Critical,
        (Some(Verdict::Inconclusive), _) => State::Unknown,
        _ if !measured.backups.is_empty() => return None,
        _ if limits.max_age.is_some() => State::Unknown,
        (None, Some(DiskVerdict::Slow)) => State::Critical,
        (None, Some(DiskVerdict::Suspect)) => State::Warning,
        (None, Some(DiskVerdict::Unproven)) => State::Unknown,
        _ => State::Ok,
    };
    Some((state, author.headline()))
}

fn describe(author: Author<'_>, history: &History, backup: &Rated<'_>) -> String {
    let rating = backup.rating();
    let age = history.concerns.iter().find_map(|concern| match concern {
        Concern::Stale { age } => Some(age.clone()),
        _ => None,
    });
    let mut message = match (age, author.judged.limits.freshness(backup)) {
        (Some(age), _) => author.say(&Phrase::Stale { age, rating }),
        (None, Gate::Undecided) => author.say(&Phrase::Undated { rating }),
        (None, _) => author.say(&rating),
    };
    // A warning beside a good rating needs its reason.
    let is_unexplained = backup.disk == DiskVerdict::Slow
        && backup.speed().is_some_and(|speed| !is_concerning(speed));
    let reason = is_unexplained.then(|| author.say(&Phrase::SlowInTests));
    let mut details = Vec::from_iter(author.short_error(backup).or(reason));
    for concern in &history.concerns {
        details.extend(match concern {
            Concern::RestoreFailed => history
                .recovery
                .as_ref()
                .map(|recovery| author.latest_restore(recovery)),
            Concern::Slower { .. } | Concern::Smaller { .. } | Concern::Window { .. } => {
                Some(author.say(concern))
            }
            _ => None,
        });
    }
    let is_the_rule = history
        .outgrowing
        .is_some_and(|outgrowing| outgrowing.range.is_none());
    if let (Some(count @ 1..), false) = (history.overruns, is_the_rule) {
        details.push(author.say(&Concern::Overruns { count }));
    }
    if !details.is_empty() {
        let detail = details.join(", ");
        message = author.say(&Phrase::WithDetail { message, detail });
    }
    format!("{}: {message}", history.label)
}

struct PerformanceData(Vec<String>);

impl PerformanceData {
    /// `rest` is the unit, and the thresholds if any.
    fn add(&mut self, name: &str, metric: &str, value: Option<f64>, rest: &str) {
        let Some(value) = value.filter(|value| value.is_finite()) else {
            return;
        };
        let name = name.replace(
            |letter: char| !letter.is_alphanumeric() && !".-".contains(letter),
            "_",
        );
        self.0.push(format!(
            "'{name}_{metric}'={}{rest}",
            (value * 1000.0).round() / 1000.0
        ));
    }

    fn add_backup(&mut self, name: &str, backup: &Backup, limits: Limits) {
        let thresholds = match limits.floor {
            Some(floor) => format!(";;{}:;0", floor.value()),
            None => format!(
                ";{}:;{}:;0",
                METHOD.concern_mb_per_s.value(),
                METHOD.very_slow_mb_per_s().value()
            ),
        };
        self.add(
            name,
            "mb_per_s",
            backup.speed().map(Speed::value),
            &thresholds,
        );
        self.add(name, "size", backup.size().map(Bytes::value), "B");
        self.add(name, "duration", backup.seconds().map(Seconds::value), "s");
        let age = backup.started.map(|started| limits.age_of(started));
        self.add(name, "age", age.map(Seconds::value), "s");
    }
}

fn performance_data(author: Author<'_>) -> String {
    let judged = author.judged;
    let mut data = PerformanceData(vec![format!("backups={}", judged.backups.len())]);
    for (history, backup) in judged.latest_backups() {
        data.add_backup(&history.label, backup, judged.limits);
    }
    for recovery in judged.recoveries() {
        let Some(good) = recovery.last_good.map(|row| &judged.measured.restores[row]) else {
            continue;
        };
        let age = good.started.map(|started| judged.limits.age_of(started));
        data.add(
            &recovery.full_name.label(),
            "restore_duration",
            good.seconds().map(Seconds::value),
            "s",
        );
        data.add(
            &recovery.full_name.label(),
            "restore_age",
            age.map(Seconds::value),
            "s",
        );
    }
    let mut seen = HashSet::new();
    for probe in judged
        .measured
        .probes
        .iter()
        .rev()
        .filter(|probe| seen.insert(probe.profile()))
    {
        data.add(
            &author.profile(probe).replace(", ", " "),
            "mb_per_s",
            Some(probe.mb_per_s.value()),
            "",
        );
    }
    let commit = judged
        .measured
        .commits
        .last()
        .map(|test| test.latency_us.milliseconds());
    data.add("commit", "latency", commit, "ms");
    for summary in &judged.summaries {
        data.add(&summary.metric, "mean", Some(summary.mean), "");
    }
    for comparison in &judged.comparisons {
        let label = comparison.full_name().map(|name| name.label());
        let name = label.as_ref().unwrap_or(&comparison.metric);
        data.add(name, "change", comparison.change.map(Percent::value), "%");
    }
    data.0.join(" ")
}
