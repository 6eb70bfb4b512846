//! One self-contained page, with no scripts, for a reader who has never heard of gbak.

mod bars;
mod canvas;
mod nights;
mod scale;
mod timeline;

use super::document::{self, Block, Extent, Figure};
use super::plain;
use crate::model::{DiskVerdict, Outcome, Report};
use crate::reference::METHOD;
use maud::{Markup, PreEscaped, html};

pub const OPENING: &str = "<!DOCTYPE html><html lang=\"en\" class=\"gbakmeter\">";

pub fn page(report: &Report) -> Markup {
    let conclusion = &report.conclusion;
    let has_failed = report.latest_backups().any(|(_, latest)| !latest.status.finished());
    let tone = match (conclusion.outcome, conclusion.disk) {
        (Some(Outcome::Worse), _) | (None, Some(DiskVerdict::Slow)) => "bad",
        _ if has_failed => "bad",
        (Some(Outcome::Inconclusive), _) | (None, Some(DiskVerdict::Suspect)) => "doubtful",
        (Some(_), _) | (None, Some(DiskVerdict::Ok | DiskVerdict::LikelyOk)) => "good",
        _ => "",
    };
    let rating = document::rating(report);
    html! {
        (PreEscaped(OPENING))
        head {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
            link rel="icon" href="data:,";
            title { (plain(&conclusion.headline)) }
            style { (PreEscaped(include_str!("page.css"))) }
        }
        body {
            p.origin {
                "Disk speed report"
                @if let Some(host) = &report.host { " · " (plain(host)) }
                @if let Some(created) = report.created { " · " (created.short()) }
            }
            header class=(tone) {
                h1 { (plain(&conclusion.headline)) }
                p { (plain(&conclusion.finding)) }
                @if !conclusion.confidence.is_empty() { p { (conclusion.confidence) } }
                p { b { "Next: " } @for (index, piece) in conclusion.next_step.split('`').enumerate() {
                    @if index % 2 == 1 { code { (plain(piece)) } } @else { (plain(piece)) }
                } }
            }
            @if !rating.is_empty() { section { h2 { "Against other servers" } @for block in &rating { (block_of(report, block)) } } }
            @for part in document::sections(report, Extent::Full) {
                section { h2 { (plain(&part.title)) } @for block in &part.blocks { (block_of(report, block)) } }
            }
            (method())
        }
        (PreEscaped("</html>"))
    }
}

fn block_of(report: &Report, block: &Block<'_>) -> Markup {
    html! {
        @match block {
            Block::Text(text) => p { (plain(text)) },
            Block::List(items) => ul { @for item in items { li { (plain(item)) } } },
            Block::Facts(facts) => dl { @for (name, value) in facts { dt { (plain(name)) } dd { (plain(value)) } } },
            Block::Table(table) => div.scroll { table {
                @let class = |heading: &str| heading.starts_with('>').then_some("figure");
                tr { @for heading in &table.headings { th class=[class(heading)] { (heading.trim_start_matches('>')) } } }
                @for row in &table.rows { tr { @for (cell, heading) in row.iter().zip(&table.headings) { td class=[class(heading)] { (plain(cell)) } } } }
            } },
            Block::Figure(Figure::Scale(speed)) => (scale::draw(*speed)),
            Block::Figure(Figure::Nights(history)) => (nights::draw(report, history)),
            Block::Figure(Figure::TimeShares(time)) => (bars::time_shares(*time)),
            Block::Figure(Figure::Timeline(slices)) => (timeline::draw(slices)),
            Block::Figure(Figure::Probes) => (bars::probes(report)),
            Block::Figure(Figure::Changes) => (bars::changes(&report.comparisons)),
        }
    }
}

fn method() -> Markup {
    html! {
        footer {
            h2 { "Method" }
            p {
                "gbak is the backup program of the Firebird database. It reads the whole database and writes one \
                 file, so the file's size over the time taken measures both disks under real work. A cache can make \
                 that figure too good, and a busy processor too poor, so gbakmeter also looks at what a running \
                 backup waits for, and can test the disks directly."
            }
            p {
                "The bands come from a survey of 30 servers: " (METHOD.source) ". " (format!("{:.0}", METHOD.concern_mb_per_s))
                " or less is cause for concern. The reference is a desktop with two mirrored hard disks. \
                 1 MB is 1,048,576 bytes. Made by gbakmeter " (env!("CARGO_PKG_VERSION")) "."
            }
        }
    }
}
