//! Makes a backup or a restore of each run that is one.

use super::edges::Edges;
use super::event::{Event, Kind};
use super::rules::{self, Case, Read, Timing};
use super::run::{Run, Work};
use super::setting::Setting;
use crate::firebird::output::error_of_a_restore;
use crate::ingest::date::date_in_name;
use crate::ingest::found::{Found, Record};
use crate::ingest::secrets::mask_passwords;
use crate::ingest::stamp::Stamp;
use crate::model::{
    Backup, Details, Explanation, Facet, Failure, Figures, Moment, Origin, Outcome, Quote, Reason,
    Restore, Rule, Seconds, Status,
};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A name is looked for among this many backups, to be stored once.
const RECENT_BACKUPS: usize = 8;

/// How sure it is that a run is gbak's. Scripts say "backup" of cold copies and of other products too.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// gbak, its file or its database is named.
    Sure,
    /// It counts in a log that has a sure run. Elsewhere it is hearsay.
    Likely,
    /// It counts only if a sure run starts with the same words.
    ByWording(u64),
}

pub struct Records {
    source: Arc<str>,
    pub found: Found,
    /// The text of the lines that a rule may yet use, if they are to be shown.
    pub quotable: Option<BTreeMap<usize, String>>,
    in_doubt: Vec<(Record, Standing)>,
    sure_wordings: FxHashSet<u64>,
    has_sure_run: bool,
}

impl Records {
    pub fn new(source: &Arc<str>, explains: bool) -> Self {
        Self {
            source: source.clone(),
            found: Found::default(),
            quotable: explains.then(BTreeMap::new),
            in_doubt: Vec::new(),
            sure_wordings: FxHashSet::default(),
            has_sure_run: false,
        }
    }

    pub fn add(&mut self, setting: Setting<'_>) {
        let run = setting.run;
        if run.work == Work::Nothing {
            return;
        }
        let case = Case {
            setting,
            edges: Edges::of(setting),
        };
        let Some(fate @ (status_rule, Read { value: status, .. })) = rules::fate_of(&case) else {
            return;
        };
        let timing = if status == Status::Incomplete {
            None
        } else {
            rules::timing_of(&case)
        };
        let measure = if status.finished() && run.work != Work::Restore {
            rules::size_of(&case)
        } else {
            None
        };
        let mut figures = Figures::new(
            measure.map(|(_, read)| read.value.size),
            timing.map_or_default(|(_, read)| read.value.time),
        );
        figures.doubts.is_rounded = measure.is_some_and(|(_, read)| read.value.is_rounded)
            || timing.is_some_and(|(_, read)| read.value.is_rounded);
        let Some(standing) = standing_of(setting, status_rule, figures) else {
            return;
        };

        let origin = Origin::line(&self.source, line_of(run));
        let facets = [
            (Facet::Status, used(Some(fate))),
            (Facet::Size, used(measure)),
            (Facet::Time, used(timing)),
        ];
        self.explain(
            &origin,
            facets
                .into_iter()
                .filter(|(facet, _)| *facet != Facet::Size || run.work != Work::Restore),
        );
        let start = start_of(&case, timing.map(|(_, read)| read.value));
        self.found
            .evidence
            .add(case.edges.span().and_then(|(.., span)| span.order));
        let record = self.add_record(
            &case,
            origin,
            Outcome::new(status, figures, Some(cause_of(run))),
            start,
        );
        if standing == Standing::Sure {
            self.has_sure_run = true;
            self.sure_wordings.extend(wordings_of_start(run));
        } else {
            self.in_doubt.push((record, standing));
        }
    }

    fn add_record(
        &mut self,
        case: &Case<'_>,
        origin: Origin,
        outcome: Outcome,
        start: Option<Stamp>,
    ) -> Record {
        let run = case.setting.run;
        let (mut database, mut file) = (None, None);
        if !run.is_tangled() {
            database = run.database();
            file = run.files().first().map(String::as_str);
        }
        if run.work == Work::Restore {
            let restore = Restore {
                database: database.map(str::to_owned),
                file: file.map(str::to_owned),
                is_partial: run.mode().partial,
                index_time: run.output.as_ref().and_then(|output| output.index_time()),
                ..Restore::new(origin, outcome)
            };
            return self.found.add_restore(restore, start);
        }
        let named_date = file.and_then(date_in_name);
        let stamped_date = start.and_then(|stamp| stamp.date);
        self.found.evidence.add(
            stamped_date
                .zip(named_date)
                .and_then(|(date, named)| date.order_matching(named)),
        );
        let backup = Backup {
            tool: run.tool(),
            database: database.map(|name| self.shared_name(name)),
            file: file.map(|name| self.shared_name(name)),
            started: named_date.map(Moment::Date),
            mode: run.mode(),
            details: self.shared(details_of(case.setting)),
            ..Backup::new(origin, outcome)
        };
        self.found.add(backup, start)
    }

    /// Night after night, the names are the same.
    fn shared_name(&self, name: &str) -> Arc<str> {
        let recent = self
            .found
            .measured
            .backups
            .iter()
            .rev()
            .take(RECENT_BACKUPS);
        let mut names = recent
            .flat_map(|backup| [&backup.database, &backup.file])
            .flatten();
        names
            .find(|known| ***known == *name)
            .cloned()
            .unwrap_or_else(|| name.into())
    }

    /// So are the details.
    fn shared(&self, details: Details) -> Option<Arc<Details>> {
        let last = self
            .found
            .measured
            .backups
            .last()
            .and_then(|backup| backup.details.as_ref());
        match last {
            Some(last) if **last == details => Some(last.clone()),
            _ => details.shared(),
        }
    }

    fn explain(
        &mut self,
        origin: &Origin,
        facets: impl Iterator<Item = (Facet, (Rule, Vec<usize>))>,
    ) {
        let Some(quotable) = &self.quotable else {
            return;
        };
        let quote = |line: usize| Quote {
            line,
            text: quotable.get(&line).cloned(),
        };
        let reason = |(facet, (rule, lines)): (Facet, (Rule, Vec<usize>))| Reason {
            facet,
            rule,
            lines: lines.into_iter().map(quote).collect(),
        };
        let explanation = Explanation {
            origin: origin.clone(),
            reasons: facets.map(reason).collect(),
        };
        self.found.measured.explanations.push(explanation);
    }

    /// Settles the runs in doubt, now that the whole log is known.
    pub fn finish(mut self) -> Found {
        let mut unwanted = Vec::new();
        for (record, standing) in self.in_doubt {
            match (standing, record) {
                (Standing::ByWording(wording), _) if self.sure_wordings.contains(&wording) => {}
                (Standing::Likely, _) if self.has_sure_run => {}
                (Standing::Likely, _) => self.found.hearsay.push(record),
                _ => unwanted.push(record),
            }
        }
        self.found.remove(&unwanted);
        self.found
    }
}

fn used<T>(answer: Option<(Rule, Read<T>)>) -> (Rule, Vec<usize>) {
    match answer {
        Some((
            rule,
            Read {
                lines: [first, last],
                ..
            },
        )) if first == last => (rule, vec![first]),
        Some((rule, read)) => (rule, read.lines.to_vec()),
        None => (Rule::NoRule, Vec::new()),
    }
}

fn line_of(run: &Run) -> usize {
    let printed = run
        .output
        .as_ref()
        .map(|output| output.closing_line.unwrap_or(output.first_line));
    printed
        .or(run.rated().map(|(line, _)| line))
        .unwrap_or(run.line)
}

fn wordings_of_start(run: &Run) -> impl Iterator<Item = u64> {
    run.events[..run.core.start]
        .iter()
        .filter_map(|event| match &event.kind {
            Kind::Says(saying) if event.is_start() => Some(saying.wording),
            _ => None,
        })
}

/// None if it is no backup or restore at all.
fn standing_of(setting: Setting<'_>, status_rule: Rule, figures: Figures) -> Option<Standing> {
    let run = setting.run;
    if let Some(output) = &run.output
        && !output.has_begun
        && output.error_line.is_some()
    {
        // After "Exiting", gbak may print the errors of its own cleaning up.
        let follows_errors = setting
            .earlier
            .last()
            .is_some_and(|before| before.trail().is_empty() && before.has_failed());
        let is_afterword = follows_errors && run.core.start == 0 && !output.has_exited;
        return (!is_afterword).then_some(Standing::Sure);
    }
    let has_figure = figures.size.is_some() || figures.time.exact().is_some();
    if status_rule == Rule::NoWordAgainst
        && !has_figure
        && !(run.is_located() && figures != Figures::default())
    {
        return None;
    }
    let until_end = run.trail().iter().take_while(|event| !event.is_end());
    let has_other_work = until_end.clone().any(Event::is_other_work);
    let names_file =
        !run.files().is_empty() || (run.is_named() && figures.size.is_some() && lists_a_file(run));
    let by_wording = wordings_of_start(run).next().map(Standing::ByWording);
    if run.is_located()
        || run.names_gbak
        || status_rule == Rule::ToolRecord
        || (names_file && (run.is_named() || !has_other_work))
    {
        Some(Standing::Sure)
    } else if run.work == Work::Unknown {
        // A bare "start" and "end" may enclose any step of the job. Only a failure is too grave to leave out.
        by_wording.filter(|_| run.has_failed() && !has_other_work)
    } else if has_other_work && !run.has_failed() {
        by_wording
    } else if run.database().is_some() {
        Some(Standing::Sure)
    } else {
        Some(Standing::Likely)
    }
}

fn lists_a_file(run: &Run) -> bool {
    run.trail()
        .iter()
        .any(|event| matches!(event.kind, Kind::Listing(_)))
}

fn cause_of(run: &Run) -> Failure {
    match run
        .output
        .as_ref()
        .and_then(|output| output.transcript.error.as_deref())
    {
        Some(error) if run.work == Work::Restore => Failure::Said {
            text: mask_passwords(&error_of_a_restore(error)),
        },
        Some(error) => Failure::Said {
            text: mask_passwords(error),
        },
        None => Failure::ReportedByScript,
    }
}

fn details_of(setting: Setting<'_>) -> Details {
    let run = setting.run;
    let busy = setting.aftermath().filter_map(|event| match event.kind {
        Kind::Processor(time) if !run.is_chained() => Some(time),
        _ => None,
    });
    Details {
        switches: run
            .command
            .as_ref()
            .map_or_default(|command| command.switches.clone()),
        // The user time and the system time.
        processor_time: busy.take(2).reduce(|sum: Seconds, time| sum + time),
        ..run
            .output
            .as_ref()
            .map_or_default(|output| output.transcript.details())
    }
}

/// The moment of the start if a stamp gives it, and else the date.
fn start_of(case: &Case<'_>, timing: Option<Timing>) -> Option<Stamp> {
    let run = case.setting.run;
    if let Some(start) = timing.and_then(|timing| timing.start) {
        return Some(start);
    }
    let Some(start) = case.edges.start else {
        let on_first_line = run.output.as_ref().and_then(|output| output.first_stamp);
        // A start after the run may be the next one's.
        let until_next_start = run.trail().iter().take_while(|event| !event.is_start());
        let own = run.events[..run.core.start]
            .iter()
            .chain(until_next_start.filter(|event| event.is_end()))
            .find_map(|event| event.stamp);
        return date_before(case)
            .or(on_first_line)
            .or(own)
            .map(Stamp::date_only);
    };
    // A script that keeps its stamp in a variable prints the first run's start for each.
    let is_frozen = case.edges.end.is_some_and(|end| end.stamp == start.stamp)
        && case
            .setting
            .previous()
            .is_some_and(|previous| previous.began == Some(start.stamp));
    Some(if start.is_direct && !is_frozen {
        start.stamp
    } else {
        start.stamp.date_only()
    })
}

/// A date with no time of day, on the lines just before the run.
fn date_before(case: &Case<'_>) -> Option<Stamp> {
    let nearest = case.setting.before().take(3).map_while(|step| step.event());
    let is_usable =
        |event: &&Event| event.is_quoted == case.setting.run.is_quoted && !event.is_end();
    nearest
        .take_while(is_usable)
        .find_map(|event| event.stamp)
        .filter(|stamp| stamp.time.is_none())
}
