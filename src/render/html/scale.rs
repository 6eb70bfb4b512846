//! A result on the band scale, beside the reference and the published cases.

use super::canvas::{anchor, bands, figure, percent};
use crate::model::Speed;
use crate::reference::METHOD;
use crate::verdict;
use maud::{Markup, html};

pub fn draw(speed: Speed) -> Markup {
    let top = METHOD.survey_top_mb_per_s.0;
    let (own, reference) = ((speed.0 / top).min(1.0), METHOD.reference.speed());
    let content = html! {
        @for (band, from, to) in bands(top) {
            rect class=(band.name()) x=(percent(from / top)) y="26" width=(percent((to - from) / top)) height="44" {}
            line.axis x1=(percent(from / top)) x2=(percent(from / top)) y1="26" y2="74" {}
            text x=(percent((from + to) / 2.0 / top)) y="42" text-anchor="middle" font-size="11" { (band) }
            text.dim x=(percent(from / top)) y="86" text-anchor=(if from == 0.0 { "start" } else { "middle" }) { (from) }
        }
        text.dim x="100%" y="86" text-anchor="end" { (top) " MB/s" }
        @for case in &METHOD.cases {
            circle.dim cx=(percent(case.speed().0 / top)) cy="59" r="4" { title { "Published: " (case.label) ", " (case.speed()) } }
        }
        text x=(percent(reference.0 / top)) y="64" text-anchor="middle" font-size="16" { "◆" title { "Reference desktop: " (reference) } }
        line.line x1=(percent(own)) x2=(percent(own)) y1="20" y2="70" {}
        text.mark.strong x=(percent(own)) y="14" text-anchor=(anchor(own)) {
            "This backup: " (verdict::figure(speed)) @if speed.0 > top { " →" }
        }
    };
    figure(92.0, "◆ the reference desktop    ● published servers", "", content)
}
