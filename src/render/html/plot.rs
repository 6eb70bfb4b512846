//! A figure on the upright axis, with time running to the right.

use super::canvas::{anchor, percent};
use crate::model::{Named, Quantity, Seconds, Speed};
use crate::reference::METHOD;
use crate::render::document::Author;
use crate::words::{Phrase, SPEED_UNIT, TimeUnit};
use maud::{Markup, html};

pub const CEILING: f64 = 22.0;
/// The labels stand under the floor.
const BELOW: f64 = 22.0;
const LOWEST_LABELLED_BAND: f64 = 14.0;
const STEPS: u32 = 4;
const HEADROOM: f64 = 1.08;

pub struct Plot<T> {
    top: T,
    /// What 1 on the axis stands for.
    unit: T,
    unit_name: &'static str,
    pub floor: f64,
}

impl Plot<Speed> {
    pub fn of_speeds(fastest: Speed) -> Self {
        Self {
            top: fastest.max(METHOD.concern_mb_per_s),
            unit: Speed(1.0),
            unit_name: SPEED_UNIT,
            floor: 192.0,
        }
        .rounded_up()
    }

    /// The ground, in the colours of the bands.
    pub fn bands(&self, author: Author<'_>) -> Markup {
        html! {
            @for (band, from, to) in METHOD.bands_up_to(self.top) {
                @let height = self.y(from) - self.y(to);
                rect class=(band.name()) y=(self.y(to)) width="100%" height=(format!("{height:.1}")) {}
                @if height >= LOWEST_LABELLED_BAND {
                    text.dim x="4" y=(self.y(from) - 3.0) { (author.say(&Phrase::Band { band })) }
                }
            }
        }
    }
}

impl Plot<Seconds> {
    pub fn of_times(longest: Seconds, unit: TimeUnit) -> Self {
        Self {
            top: longest.max(Seconds(1.0)),
            unit: unit.length(),
            unit_name: unit.name(),
            floor: 122.0,
        }
        .rounded_up()
    }
}

impl<T: Quantity> Plot<T> {
    /// Each step of the axis is a round figure, and there is a little room above the highest point.
    fn rounded_up(self) -> Self {
        let steps = f64::from(STEPS);
        let least_step = self.top.over(self.unit) * HEADROOM / steps;
        let magnitude = 10f64.powf(least_step.log10().floor());
        let step = (least_step / magnitude).ceil() * magnitude;
        Self {
            top: (step * steps * self.unit.value()).into(),
            ..self
        }
    }

    pub fn height(&self) -> f64 {
        self.floor + BELOW
    }

    pub fn y(&self, value: T) -> f64 {
        let exact = self.floor - value.over(self.top) * (self.floor - CEILING);
        (exact * 10.0).round() / 10.0
    }

    /// `labels` stand at equal distances along the bottom.
    pub fn axes(&self, author: Author<'_>, labels: &[String]) -> Markup {
        let level = |step| T::from(self.top.value() * f64::from(step) / f64::from(STEPS));
        html! {
            @for value in (0..=STEPS).map(level) {
                line.axis x2="100%" y1=(self.y(value)) y2=(self.y(value)) {}
                @let rounded = (value.over(self.unit) * 100.0).round() / 100.0;
                text.dim x="-5" y=(self.y(value) + 4.0) text-anchor="end" { (author.words.figure(&rounded.to_string())) }
            }
            text.dim x="-34" y="10" { (author.words.figure(self.unit_name)) }
            @for (index, label) in labels.iter().enumerate() {
                @let share = index as f64 / (labels.len() - 1).max(1) as f64;
                text.dim x=(percent(share)) y=(self.floor + 16.0) text-anchor=(anchor(share)) { (label) }
            }
        }
    }

    /// Points are a share of the width and a figure.
    pub fn line(&self, points: impl Iterator<Item = (f64, T)>) -> Markup {
        let points: Vec<String> = points
            .map(|(share, value)| format!("{:.0},{}", share * 1000.0, self.y(value)))
            .collect();
        let view = format!("0 0 1000 {}", self.floor);
        html! {
            svg width="100%" height=(self.floor) viewBox=(view) preserveAspectRatio="none" {
                polyline.line points=(points.join(" ")) {}
            }
        }
    }

    pub fn dot(&self, share: f64, value: T) -> Markup {
        html! { circle.mark cx=(percent(share)) cy=(self.y(value)) r="2.5" {} }
    }

    pub fn failure(&self, share: f64) -> Markup {
        html! { text.failed x=(percent(share)) y=(self.floor - 2.0) text-anchor="middle" { "✕" } }
    }

    /// A column that shows `text` under the pointer.
    pub fn hover(&self, from: f64, width: f64, text: &str) -> Markup {
        html! {
            rect.hover x=(percent(from)) y=(CEILING) width=(percent(width)) height=(self.floor - CEILING) {
                title { (text) }
            }
        }
    }
}
