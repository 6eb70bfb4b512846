//! One self-contained page, with no scripts, for a reader who has never heard of gbak.

mod bars;
mod canvas;
mod durations;
mod nights;
mod plot;
mod scale;
mod timeline;

use super::document::{Author, Block, Extent, Figure, Heading, Section, Table};
use super::plain;
use crate::reference::METHOD;
use crate::verdict::Tone;
use crate::words::{Caption, Language, SPEED_UNIT, Title};
use maud::{Markup, PreEscaped, html};

/// Only the first databases have charts with a note for each night, which keeps a fleet's page small.
const MOST_IN_FULL: usize = 10;
const RANKING: &str = "ranking";

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Full,
    Outline,
}

impl Detail {
    /// More nights than this share a column, which keeps ten years small.
    fn most_columns(self) -> usize {
        match self {
            Self::Full => 160,
            Self::Outline => 80,
        }
    }
}

pub fn opening(language: &Language) -> String {
    let code = language.code;
    format!("<!DOCTYPE html><html lang=\"{code}\" class=\"gbakmeter\">")
}

pub fn page(author: Author<'_>) -> Markup {
    let measured = author.judged.measured;
    html! {
        (PreEscaped(opening(author.words.language)))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy"
                content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
            link rel="icon" href="data:,";
            title { (plain(&author.headline())) }
            style { (PreEscaped(include_str!("page.css"))) }
        }
        body {
            p.origin {
                (author.say(&Title::Page))
                @if let Some(host) = &measured.host { " · " (plain(host)) }
                @if let Some(at) = measured.created { " · " (author.say(&Caption::Made { at })) }
            }
            (header(author))
            @for section in author.sections(Extent::Whole) { (section_of(author, &section)) }
            (method(author))
        }
        (PreEscaped("</html>"))
    }
}

fn section_of(author: Author<'_>, section: &Section<'_>) -> Markup {
    let is_far_down = section.rank.is_some_and(|rank| rank >= MOST_IN_FULL);
    let detail = if is_far_down {
        Detail::Outline
    } else {
        Detail::Full
    };
    html! {
        section class=[is_far_down.then_some("far")] id=[section.rank.map(id_of)] {
            h2 {
                (plain(&section.title))
                @if section.rank.is_some() { " " a href={ "#" (RANKING) } { (author.say(&Caption::ToTheTable)) } }
            }
            @for block in &section.blocks { (block_of(author, block, detail)) }
        }
    }
}

fn id_of(rank: usize) -> String {
    format!("database-{}", rank + 1)
}

fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Neutral => "neutral",
        Tone::Doubtful => "doubtful",
        Tone::Bad => "bad",
    }
}

/// Browsers break a line after a slash unless a Latin letter follows, as none does in `МБ/с`.
fn prose(author: Author<'_>, text: &str) -> Markup {
    let (text, unit) = (plain(text), author.words.figure(SPEED_UNIT));
    if unit.is_ascii() {
        return html! { (text) };
    }
    html! {
        @for (index, piece) in text.split(&unit).enumerate() {
            @if index > 0 { span.unit { (unit) } }
            (piece)
        }
    }
}

fn header(author: Author<'_>) -> Markup {
    html! {
        header class=(class_of(author.judged.conclusion.tone)) {
            h1 { (prose(author, &author.headline())) }
            @if let Some(answer) = author.answer() { p { b { (answer) } } }
            p { (prose(author, &author.findings())) }
            p {
                b { (author.say(&Title::Next)) " " }
                @for (index, piece) in author.advice().split('`').enumerate() {
                    @if index % 2 == 1 { code { (plain(piece)) } } @else { (prose(author, piece)) }
                }
            }
        }
    }
}

fn block_of(author: Author<'_>, block: &Block<'_>, detail: Detail) -> Markup {
    match block {
        Block::Text(text) => html! { p { (prose(author, text)) } },
        Block::Command(command) => html! {
            // A line may break between a command's words, but not at their hyphens.
            pre { @for word in plain(command).split_inclusive(' ') { span { (word) } wbr; } }
        },
        Block::List(items) => html! { ul { @for item in items { li { (prose(author, item)) } } } },
        Block::Facts(facts) => html! {
            dl { @for (name, value) in facts { dt { (plain(name)) } dd { (prose(author, value)) } } }
        },
        Block::Table(table) => table_of(author, table),
        Block::Figure(Figure::Scale(speed)) => scale::draw(author, *speed),
        Block::Figure(Figure::Nights(history)) => nights::draw(author, history, detail),
        Block::Figure(Figure::Durations(history)) => durations::of_backups(author, history, detail),
        Block::Figure(Figure::RestoreTimes(recovery)) => {
            durations::of_restores(author, recovery, detail)
        }
        Block::Figure(Figure::TimeShares(time)) => bars::time_shares(author, *time),
        Block::Figure(Figure::Timeline(slices)) => timeline::draw(author, slices),
        Block::Figure(Figure::Probes) => bars::probes(author),
        Block::Figure(Figure::Changes) => bars::changes(author),
    }
}

fn table_of(author: Author<'_>, table: &Table) -> Markup {
    let class = |heading: &Heading| heading.holds_figures().then_some("figure");
    html! {
        div.scroll id=[(!table.tones.is_empty()).then_some(RANKING)] { table {
            tr { @for heading in &table.headings { th class=[class(heading)] { (prose(author, &heading.text)) } } }
            @for (rank, row) in table.rows.iter().enumerate() {
                @let tone = table.tones.get(rank);
                tr class=[tone.copied().map(class_of)] {
                    @for (column, (cell, heading)) in row.iter().zip(&table.headings).enumerate() {
                        td class=[class(heading)] {
                            @if column == 0 && tone.is_some() { a href={ "#" (id_of(rank)) } { (plain(cell)) } }
                            @else { (prose(author, cell)) }
                        }
                    }
                }
            }
        } }
    }
}

fn method(author: Author<'_>) -> Markup {
    let bands = Caption::WhereBandsComeFrom {
        source: METHOD.source.clone(),
        line: METHOD.concern_mb_per_s,
        version: env!("CARGO_PKG_VERSION").to_owned(),
    };
    html! {
        footer {
            h2 { (author.say(&Title::Method)) }
            p { (author.say(&Caption::WhatGbakIs)) }
            p { (prose(author, &author.say(&bands))) }
        }
    }
}
