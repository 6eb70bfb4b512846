//! One self-contained page, with no scripts, for a reader who has never heard of gbak.

mod bars;
mod canvas;
mod nights;
mod scale;
mod timeline;

use super::document::{Author, Block, Extent, Figure, Heading, Table};
use super::plain;
use crate::reference::METHOD;
use crate::verdict::Tone;
use crate::words::{Caption, Title};
use maud::{Markup, PreEscaped, html};

pub const OPENING: &str = "<!DOCTYPE html><html lang=\"en\" class=\"gbakmeter\">";

pub fn page(author: Author<'_>) -> Markup {
    let measured = author.judged.measured;
    html! {
        (PreEscaped(OPENING))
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
            @for section in author.sections(Extent::Whole) {
                section {
                    h2 { (plain(&section.title)) }
                    @for block in &section.blocks { (block_of(author, block)) }
                }
            }
            (method(author))
        }
        (PreEscaped("</html>"))
    }
}

fn header(author: Author<'_>) -> Markup {
    let class = match author.judged.conclusion.tone {
        Tone::Good => "good",
        Tone::Neutral => "",
        Tone::Doubtful => "doubtful",
        Tone::Bad => "bad",
    };
    html! {
        header class=(class) {
            h1 { (plain(&author.headline())) }
            @if let Some(answer) = author.answer() { p { b { (answer) } } }
            p { (plain(&author.findings())) }
            p {
                b { (author.say(&Title::Next)) " " }
                @for (index, piece) in author.advice().split('`').enumerate() {
                    @if index % 2 == 1 { code { (plain(piece)) } } @else { (plain(piece)) }
                }
            }
        }
    }
}

fn block_of(author: Author<'_>, block: &Block<'_>) -> Markup {
    match block {
        Block::Text(text) => html! { p { (plain(text)) } },
        Block::Command(command) => html! {
            // A line may break between a command's words, but not at their hyphens.
            pre { @for word in plain(command).split_inclusive(' ') { span { (word) } wbr; } }
        },
        Block::List(items) => html! { ul { @for item in items { li { (plain(item)) } } } },
        Block::Facts(facts) => html! {
            dl { @for (name, value) in facts { dt { (plain(name)) } dd { (plain(value)) } } }
        },
        Block::Table(table) => table_of(table),
        Block::Figure(Figure::Scale(speed)) => scale::draw(author, *speed),
        Block::Figure(Figure::Nights(history)) => nights::draw(author, history),
        Block::Figure(Figure::TimeShares(time)) => bars::time_shares(author, *time),
        Block::Figure(Figure::Timeline(slices)) => timeline::draw(author, slices),
        Block::Figure(Figure::Probes) => bars::probes(author),
        Block::Figure(Figure::Changes) => bars::changes(author),
    }
}

fn table_of(table: &Table) -> Markup {
    let class = |heading: &Heading| heading.holds_figures.then_some("figure");
    html! {
        div.scroll { table {
            tr { @for heading in &table.headings { th class=[class(heading)] { (heading.text) } } }
            @for row in &table.rows {
                tr {
                    @for (cell, heading) in row.iter().zip(&table.headings) {
                        td class=[class(heading)] { (plain(cell)) }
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
            p { (author.say(&bands)) }
        }
    }
}
