//! One status line with performance data, for Nagios, Icinga and Zabbix.

use super::plain;
use crate::model::{Backup, Code, DiskVerdict, History, Outcome, Report};
use crate::reference::METHOD;
use crate::verdict::{Gate, Limits, headline, is_concerning};

pub const OPENING: &str = "GBAKMETER ";
const MOST_NAMED: usize = 3;
const LONGEST_REASON: usize = 200;

/// In rising order of severity, which is not the order of the codes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
            "{OPENING}{} - {}",
            format!("{self:?}").to_uppercase(),
            plain(message).replace(['|', '<', '>', ';'], "?")
        )
    }
}

fn of_backup(history: &History, backup: &Backup, limits: Limits) -> (State, String) {
    let known = backup.mb_per_s.or(backup.at_least_mb_per_s.filter(|&bound| !is_concerning(bound)));
    let speed = match (limits.floor, limits.speed(backup)) {
        _ if !backup.status.finished() => State::Critical,
        (Some(_), Gate::Failed) => State::Critical,
        (Some(_), Gate::Undecided) => State::Unknown,
        (Some(_), Gate::Passed) => State::Ok,
        (None, _) if backup.band == METHOD.bands.first().map(|lowest| lowest.band) => State::Critical,
        (None, _) if backup.band.is_some() && known.is_some_and(is_concerning) => State::Warning,
        (None, _) if backup.disk == DiskVerdict::Slow => State::Warning,
        (None, _) => {
            if known.is_some() {
                State::Ok
            } else {
                State::Unknown
            }
        }
    };
    let (age, remark) = match limits.freshness(backup) {
        Gate::Passed => (State::Ok, String::new()),
        Gate::Undecided => (State::Unknown, "date unknown, ".to_owned()),
        Gate::Failed => {
            (State::Critical, format!("STALE, {} old, ", limits.age_of(backup).unwrap_or_default()))
        }
    };
    let reason = backup.error.as_ref().filter(|_| !backup.status.finished());
    let reason = reason.map(|error| format!(" ({})", error.chars().take(LONGEST_REASON).collect::<String>()));
    (speed.max(age), format!("{}: {remark}{}{}", history.label, headline(backup), reason.unwrap_or_default()))
}

pub fn status(report: &Report, limits: Limits) -> (State, String) {
    let mut findings: Vec<(State, String)> =
        report.latest_backups().map(|(history, backup)| of_backup(history, backup, limits)).collect();
    let overall = match (report.conclusion.outcome, report.conclusion.disk) {
        _ if report.is_empty() => Some(State::Critical),
        (Some(Outcome::Worse), _) => Some(State::Critical),
        (Some(Outcome::Inconclusive), _) => Some(State::Unknown),
        _ if !findings.is_empty() => None,
        _ if limits.max_age.is_some() => Some(State::Unknown),
        (None, Some(DiskVerdict::Slow)) => Some(State::Critical),
        (None, Some(DiskVerdict::Suspect)) => Some(State::Warning),
        (None, Some(DiskVerdict::Unproven)) => Some(State::Unknown),
        _ => Some(State::Ok),
    };
    findings.extend(overall.map(|state| (state, report.conclusion.headline.clone())));
    // An input that cannot be read may hold a failure.
    findings.extend(
        report
            .notes
            .iter()
            .find(|note| matches!(note.code, Code::Unreadable | Code::DamagedLatest))
            .map(|note| (State::Warning, note.to_string())),
    );
    findings.sort_by_key(|(state, _)| std::cmp::Reverse(*state));

    let state = findings.first().map_or(State::Unknown, |(state, _)| *state);
    let mut named: Vec<String> =
        findings.iter().take(MOST_NAMED).map(|(_, message)| message.clone()).collect();
    named.extend((findings.len() > MOST_NAMED).then(|| format!("and {} more", findings.len() - MOST_NAMED)));
    (state, format!("{} | {}", state.line(&named.join(", ")), performance_data(report, limits).join(" ")))
}

fn performance_data(report: &Report, limits: Limits) -> Vec<String> {
    let mut data = vec![format!("backups={}", report.backups.len())];
    let mut add = |name: &str, metric: &str, value: Option<f64>, rest: &str| {
        let name: String = name
            .chars()
            .map(|letter| if letter.is_alphanumeric() || ".-".contains(letter) { letter } else { '_' })
            .collect();
        data.extend(
            value
                .filter(|value| value.is_finite())
                .map(|value| format!("'{name}_{metric}'={}{rest}", (value * 1000.0).round() / 1000.0)),
        );
    };
    let thresholds = match (limits.floor, METHOD.bands.first()) {
        (None, Some(lowest)) => format!(";{}:;{}:;0", METHOD.concern_mb_per_s.0, lowest.up_to.0),
        (floor, _) => format!(";;{}:;0", floor.unwrap_or_default().0),
    };
    for (history, backup) in report.latest_backups() {
        add(&history.label, "mb_per_s", backup.mb_per_s.map(|speed| speed.0), &thresholds);
        add(&history.label, "size", backup.bytes.map(|bytes| bytes.0 as f64), "B");
        add(&history.label, "duration", backup.seconds.map(|time| time.0), "s");
        add(&history.label, "age", limits.age_of(backup).map(|age| age.0), "s");
    }
    let mut seen = std::collections::HashSet::new();
    for probe in report.probes.iter().rev().filter(|probe| seen.insert(probe.profile())) {
        add(&probe.profile().replace(", ", " "), "mb_per_s", Some(probe.mb_per_s.0), "");
    }
    for summary in &report.summaries {
        add(&summary.metric, "mean", Some(summary.mean), "");
    }
    for comparison in &report.comparisons {
        add(
            comparison.database.as_ref().unwrap_or(&comparison.metric),
            "change",
            Some(comparison.percent.0),
            "%",
        );
    }
    data
}
