//! What a report says to a person, before text, Markdown or HTML gives it a shape.

mod backup;
mod histories;
mod measurements;

use crate::model::{Code, History, Note, Report, Slice, Speed, TimeShares};

pub enum Block<'a> {
    Text(String),
    List(Vec<String>),
    Facts(Vec<(String, String)>),
    Table(Table),
    Figure(Figure<'a>),
}

pub struct Table {
    /// A heading that starts with `>` is over figures, which are set to the right.
    pub headings: Vec<&'static str>,
    pub rows: Vec<Vec<String>>,
}

/// A picture of what the blocks around it also say in words.
pub enum Figure<'a> {
    Scale(Speed),
    Nights(&'a History),
    TimeShares(TimeShares),
    Timeline(&'a [Slice]),
    Probes,
    Changes,
}

pub struct Section<'a> {
    pub title: String,
    pub blocks: Vec<Block<'a>>,
}

/// How much a format has room for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Brief,
    Full,
}

const MOST_NOTES: usize = 20;

fn section<'a>(title: impl Into<String>, blocks: impl IntoIterator<Item = Option<Block<'a>>>) -> Section<'a> {
    let has_content = |block: &Block<'_>| match block {
        Block::List(items) => !items.is_empty(),
        Block::Facts(facts) => !facts.is_empty(),
        Block::Table(table) => !table.rows.is_empty(),
        Block::Text(_) | Block::Figure(_) => true,
    };
    Section { title: title.into(), blocks: blocks.into_iter().flatten().filter(has_content).collect() }
}

fn facts<'a, 'b>(rows: impl IntoIterator<Item = (&'b str, Option<String>)>) -> Option<Block<'a>> {
    Some(Block::Facts(rows.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect()))
}

fn table<'a>(headings: &[&'static str], rows: impl IntoIterator<Item = Vec<String>>) -> Option<Block<'a>> {
    Some(Block::Table(Table { headings: headings.to_vec(), rows: rows.into_iter().collect() }))
}

fn cell(value: Option<impl ToString>) -> String {
    value.map_or("-".to_owned(), |value| value.to_string())
}

/// The known parts of a description, joined.
fn listed(parts: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    Some(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty())
}

/// The rating that goes right under the headline.
pub fn rating(report: &Report) -> Vec<Block<'_>> {
    let only =
        || report.latest_backups().next().filter(|_| report.databases.len() == 1).map(|(_, latest)| latest);
    report
        .subject()
        .or_else(only)
        .filter(|_| report.comparisons.is_empty())
        .map(backup::rating)
        .unwrap_or_default()
}

pub fn sections(report: &Report, extent: Extent) -> Vec<Section<'_>> {
    let mut sections = measurements::comparisons(report);
    match report.subject() {
        Some(subject) => {
            sections.extend(backup::details(subject).into_iter().chain([measurements::runs(report)]))
        }
        None => sections.extend(histories::sections(report, extent)),
    }
    sections.extend([
        measurements::summaries(report),
        measurements::probes(report),
        notes(report),
        conditions(report, extent),
    ]);
    sections.retain(|section| !section.blocks.is_empty());
    sections
}

fn notes(report: &Report) -> Section<'_> {
    let of_backups: Vec<&Note> = match report.subject() {
        Some(subject) => subject.notes.iter().collect(),
        None => report
            .latest_backups()
            .flat_map(|(_, latest)| &latest.notes)
            .filter(|note| note.code != Code::Joined)
            .collect(),
    };
    let undated =
        report.backups.iter().flat_map(|backup| &backup.notes).find(|note| note.code == Code::AmbiguousDate);
    let of_others = report
        .probes
        .iter()
        .flat_map(|probe| &probe.notes)
        .chain(report.benchmarks.iter().flat_map(|run| &run.notes));
    let mut seen = std::collections::HashSet::new();
    let all = report.notes.iter().chain(of_backups).chain(undated).chain(of_others).map(Note::to_string);
    let mut notes: Vec<String> = all.filter(|note| seen.insert(note.clone())).collect();
    if notes.len() > MOST_NOTES {
        let more = notes.split_off(MOST_NOTES).len();
        notes.push(format!("{more} more notes are in the JSON report."));
    }
    section("Notes", [Some(Block::List(notes))])
}

fn conditions(report: &Report, extent: Extent) -> Section<'_> {
    let is_long = |name: &str| {
        [
            "CPU mitigation",
            "package",
            "firebird setting",
            "database",
            "gbakmeter",
            "TCP",
            "test",
            "backup mount",
            "backup disk ",
            "background",
        ]
        .iter()
        .any(|&opening| name.starts_with(opening))
    };
    let is_key = |name: &str| !is_long(name) || name.ends_with("file system") || name.ends_with("scheduler");
    let values = report.conditions.last().into_iter().flat_map(|conditions| &conditions.values);
    let shown = values.filter(|(name, _)| extent == Extent::Full || is_key(name));
    section("Machine", [facts(shown.map(|(name, value)| (name.as_str(), Some(value.clone()))))])
}
