//! A result on the band scale, beside the reference and the published cases.

use super::canvas::{anchor, figure, percent};
use crate::model::{Named, Quantity, Speed};
use crate::reference::METHOD;
use crate::render::document::Author;
use crate::words::{Caption, Phrase, SPEED_UNIT};
use maud::{Markup, html};

pub fn draw(author: Author<'_>, speed: Speed) -> Markup {
    let top = METHOD.survey_top_mb_per_s;
    let x = |speed: Speed| percent(speed.over(top));
    let reference = METHOD.reference.speed();
    let content = html! {
        @for (band, from, to) in METHOD.bands_up_to(top) {
            rect class=(band.name()) x=(x(from)) y="26" width=(x(to - from)) height="54" {}
            line.axis x1=(x(from)) x2=(x(from)) y1="26" y2="84" {}
            @let place = if from == Speed(0.0) { "start" } else { "middle" };
            text.dim x=(x(from)) y="96" text-anchor=(place) { (from.value()) }
        }
        // A word on each line, since the slow bands are narrow.
        @for (band, from, to) in METHOD.bands_up_to(top) {
            text.band y="28" text-anchor="middle" {
                @for word in author.say(&Phrase::Band { band }).split_inclusive(' ') {
                    tspan x=(x((from + to) / 2.0)) dy="13" { (word) }
                }
            }
        }
        text.dim x="100%" y="96" text-anchor="end" { (top.value()) " " (author.words.figure(SPEED_UNIT)) }
        @for case in &METHOD.cases {
            @let caption = Caption::PublishedCase { size: case.size(), time: case.time(), speed: case.speed() };
            circle.dim cx=(x(case.speed())) cy="69" r="4" { title { (author.say(&caption)) } }
        }
        text x=(x(reference)) y="74" text-anchor="middle" font-size="16" {
            "◆" title { (author.say(&Caption::Reference { speed: reference })) }
        }
        line.line x1=(x(speed)) x2=(x(speed)) y1="20" y2="80" {}
        text.mark.strong x=(x(speed)) y="14" text-anchor=(anchor(speed.over(top))) {
            (author.say(&Caption::ThisBackup { speed })) @if speed > top { " →" }
        }
    };
    figure(102.0, &author.say(&Caption::Scale), "", content)
}
