//! What a report shows to a person, before text, Markdown or HTML gives it a shape.

mod backup;
mod comparisons;
mod explanations;
mod histories;
mod notes;
mod parts;
mod probes;
mod ranking;
mod repeats;
mod restores;
mod screen;

pub use backup::NOTABLE;
pub use histories::Bucket;
pub use probes::shows_a_rate;

use crate::model::{Field, Origin, Slice, Speed, Statement, TimeShares};
use crate::verdict::{DiskAnswer, DiskVerdict, History, Judged, Recovery, Tone};
use crate::words::{Column, Content, Label, Title, Words};

#[derive(Clone, Copy)]
pub struct Author<'a> {
    pub judged: &'a Judged<'a>,
    pub words: &'a Words,
}

/// How much a format has room for.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// Only the notes that could change a decision.
    Usual,
    Verbose,
    /// Also every database and every condition.
    Whole,
}

pub struct Section<'a> {
    pub title: String,
    /// The rank of the database that it is about, where the ranking leads to it.
    pub rank: Option<usize>,
    pub blocks: Vec<Block<'a>>,
}

pub enum Block<'a> {
    Text(String),
    /// One line to copy. Only our own words and harmless names get into it.
    Command(String),
    List(Vec<String>),
    Facts(Vec<(String, String)>),
    Table(Table),
    Figure(Figure<'a>),
}

pub struct Table {
    pub headings: Vec<Heading>,
    pub rows: Vec<Vec<String>>,
    /// Of the ranking: each row leads to the section of that rank, and has the colour of its need.
    pub tones: Vec<Tone>,
}

pub struct Heading {
    pub text: String,
    pub content: Content,
}

impl Heading {
    /// They are set to the right.
    pub fn holds_figures(&self) -> bool {
        self.content == Content::Figures
    }
}

/// A picture of what the blocks around it also say in words.
pub enum Figure<'a> {
    Scale(Speed),
    Nights(&'a History),
    Durations(&'a History),
    RestoreTimes(&'a Recovery),
    TimeShares(TimeShares),
    Timeline(&'a [Slice]),
    Probes,
    Changes,
}

impl Block<'_> {
    fn is_empty(&self) -> bool {
        match self {
            Self::List(items) => items.is_empty(),
            Self::Facts(facts) => facts.is_empty(),
            Self::Table(table) => table.rows.is_empty(),
            Self::Text(_) | Self::Command(_) | Self::Figure(_) => false,
        }
    }
}

impl<'a> Author<'a> {
    pub fn say(self, statement: &dyn Statement) -> String {
        self.words.say(statement)
    }

    pub fn headline(self) -> String {
        self.say(&self.judged.conclusion.headline)
    }

    /// A comparison has none: how sure it is stands under its table.
    pub fn answer(self) -> Option<String> {
        match self.judged.conclusion.answer.as_ref()? {
            DiskAnswer::ByStatistics => None,
            answer => Some(self.say(answer)),
        }
    }

    pub fn findings(self) -> String {
        self.words.say_all(&self.judged.conclusion.findings)
    }

    pub fn advice(self) -> String {
        self.say(&self.judged.conclusion.advice)
    }

    /// The most important first.
    pub fn sections(self, extent: Extent) -> Vec<Section<'a>> {
        let mut sections = self.comparison_sections();
        sections.push(self.ranking_section(extent));
        let subject = self.judged.subject();
        sections.extend(subject.map(|backup| self.error_section(backup)));
        sections.extend([self.parts_section(), self.request_section()]);
        sections.extend(subject.map(|backup| self.faster_section(backup)));
        sections.push(self.section(&Title::Rating, self.rating()));
        // Of a backup and its disk tests, the one that decided the verdict comes first.
        let tests_decided = self.tests_decided();
        if tests_decided {
            sections.push(self.probe_section());
        }
        match subject {
            Some(backup) => {
                sections.extend([self.time_section(backup), self.experiment_section(backup)])
            }
            None => sections.extend(self.history_sections(extent)),
        }
        if !tests_decided {
            sections.push(self.probe_section());
        }
        sections.extend([
            self.restore_section(),
            self.summary_section(),
            self.run_section(),
        ]);
        sections.push(self.section(&Title::Notes, [Block::List(self.notes(extent))]));
        if let Some(backup) = subject {
            sections.extend([self.table_section(backup), self.backup_section(backup)]);
        }
        sections.extend([self.machine_section(extent), self.explanation_section()]);
        sections.retain(|section| !section.blocks.is_empty());
        sections
    }

    fn tests_decided(self) -> bool {
        let tested = self.judged.cross_check.as_ref().map(|check| check.disk);
        tested.is_some_and(|disk| disk != DiskVerdict::Unproven)
            && tested == self.judged.conclusion.disk
    }

    fn value(self, value: &impl Field) -> String {
        self.words.value(value)
    }

    fn text(self, statement: &dyn Statement) -> Block<'a> {
        Block::Text(self.say(statement))
    }

    fn section(self, title: &Title, blocks: impl IntoIterator<Item = Block<'a>>) -> Section<'a> {
        Section {
            title: self.say(title),
            rank: None,
            blocks: with_content(blocks),
        }
    }

    /// A fact with no value is left out.
    fn facts(self, rows: impl IntoIterator<Item = (Label, Option<String>)>) -> Block<'a> {
        let known = rows
            .into_iter()
            .filter_map(|(label, value)| Some((self.say(&label), value?)));
        Block::Facts(known.collect())
    }

    /// None for a record that a command made itself, as there is no input to look it up in.
    fn input(self, origin: &Origin) -> Option<String> {
        matches!(origin, Origin::Input { .. }).then(|| self.value(origin))
    }

    fn table(self, columns: &[Column], rows: impl IntoIterator<Item = Vec<String>>) -> Block<'a> {
        Block::Table(self.known_columns(columns, rows))
    }

    /// A column in which nothing is known is left out.
    fn known_columns(
        self,
        columns: &[Column],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Table {
        let mut rows: Vec<Vec<String>> = rows.into_iter().collect();
        let unknown = self.value(&None::<usize>);
        let mut headings = Vec::new();
        for column in columns {
            let position = headings.len();
            if rows.iter().all(|row| row[position] == unknown) {
                for row in &mut rows {
                    row.remove(position);
                }
            } else {
                headings.push(Heading {
                    text: self.say(column),
                    content: column.content(),
                });
            }
        }
        Table {
            headings,
            rows,
            tones: Vec::new(),
        }
    }
}

fn with_content<'a>(blocks: impl IntoIterator<Item = Block<'a>>) -> Vec<Block<'a>> {
    blocks
        .into_iter()
        .filter(|block| !block.is_empty())
        .collect()
}

/// None if there are no items.
fn listed(items: impl IntoIterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.into_iter().collect();
    if items.is_empty() {
        None
    } else {
        Some(items.join(", "))
    }
}
