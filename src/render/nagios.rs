//! One status line with performance data, for Nagios, Icinga and Zabbix.

use super::document::Author;
use super::plain;
use crate::model::{Backup, Bytes, Percent, Quantity, Seconds, Speed};
use crate::reference::{Band, METHOD};
use crate::verdict::{DiskVerdict, Gate, History, Judged, Limits, Rated, Verdict, is_concerning};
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
            plain(message).replace(['|', '<', '>', ';'], "?")
        )
    }
}

impl From<Gate> for State {
    fn from(gate: Gate) -> Self {
        match gate {
            Gate::Passed => Self::Ok,
            Gate::Undecided => Self::Unknown,
            Gate::Failed => Self::Critical,
        }
    }
}

pub fn state(judged: &Judged<'_>, limits: Limits) -> State {
    let findings = findings(
        Author {
            judged,
            words: Words::english(),
        },
        limits,
    );
    findings.first().map_or(State::Unknown, |(state, _)| *state)
}

pub fn line(judged: &Judged<'_>, words: &Words, limits: Limits) -> String {
    let author = Author { judged, words };
    let findings = findings(author, limits);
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
    format!(
        "{} | {}",
        state.line(&named.join(", ")),
        performance_data(author, limits)
    )
}

/// The worst first.
fn findings(author: Author<'_>, limits: Limits) -> Vec<(State, String)> {
    let judged = author.judged;
    let mut findings = Vec::new();
    for (history, backup) in judged.latest_backups() {
        let state = state_of_speed(backup, limits).max(limits.freshness(backup).into());
        findings.push((state, describe(author, history, backup, limits)));
    }
    if let Some(state) = state_of_the_whole(judged, limits) {
        findings.push((state, author.headline()));
    }
    // What cannot be read may hold a failure.
    let mut incidents = judged.measured.incidents.iter();
    if let Some(lost) =
        incidents.find(|incident| incident.is_unreadable() || incident.may_hide_the_latest())
    {
        findings.push((State::Warning, author.words.say_with_detail(lost)));
    }
    findings.sort_by_key(|(state, _)| std::cmp::Reverse(*state));
    findings
}

fn state_of_speed(backup: &Rated<'_>, limits: Limits) -> State {
    if !backup.finished() {
        return State::Critical;
    }
    if limits.floor.is_some() {
        return limits.speed(backup).into();
    }
    let is_surely_fast = backup
        .outcome
        .least_speed()
        .is_some_and(|least| !is_concerning(least));
    match backup.band() {
        Some(Band::VerySlow) => State::Critical,
        Some(Band::Slow) => State::Warning,
        _ if backup.disk == DiskVerdict::Slow => State::Warning,
        _ if backup.speed().is_some() || is_surely_fast => State::Ok,
        _ => State::Unknown,
    }
}

/// None where the databases' own states say it all.
fn state_of_the_whole(judged: &Judged<'_>, limits: Limits) -> Option<State> {
    let conclusion = &judged.conclusion;
    let verdict = conclusion.compared.map(|(verdict, _)| verdict);
    Some(match (verdict, conclusion.disk) {
        _ if judged.measured.has_nothing_to_rate() => State::Critical,
        (Some(Verdict::Worse), _) => State::Critical,
        (Some(Verdict::Inconclusive), _) => State::Unknown,
        _ if !judged.backups.is_empty() => return None,
        _ if limits.max_age.is_some() => State::Unknown,
        (None, Some(DiskVerdict::Slow)) => State::Critical,
        (None, Some(DiskVerdict::Suspect)) => State::Warning,
        (None, Some(DiskVerdict::Unproven)) => State::Unknown,
        _ => State::Ok,
    })
}

fn describe(author: Author<'_>, history: &History, backup: &Rated<'_>, limits: Limits) -> String {
    let rating = backup.rating();
    let mut message = match limits.freshness(backup) {
        Gate::Passed => author.say(&rating),
        Gate::Undecided => author.say(&Phrase::Undated { rating }),
        Gate::Failed => author.say(&Phrase::Stale {
            age: limits.age_of(backup).unwrap_or_default(),
            rating,
        }),
    };
    // A warning beside a good rating needs its reason.
    let is_unexplained = backup.disk == DiskVerdict::Slow
        && backup.speed().is_some_and(|speed| !is_concerning(speed));
    let reason = is_unexplained.then(|| author.say(&Phrase::SlowInTests));
    if let Some(detail) = author.short_error(backup).or(reason) {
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
        self.add(name, "age", limits.age_of(backup).map(Seconds::value), "s");
    }
}

fn performance_data(author: Author<'_>, limits: Limits) -> String {
    let judged = author.judged;
    let mut data = PerformanceData(vec![format!("backups={}", judged.backups.len())]);
    for (history, backup) in judged.latest_backups() {
        data.add_backup(&history.label, backup, limits);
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
        let name = comparison.database.as_ref().unwrap_or(&comparison.metric);
        data.add(name, "change", comparison.change.map(Percent::value), "%");
    }
    data.0.join(" ")
}
