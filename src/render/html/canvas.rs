//! What the charts share. Widths are percentages and heights pixels, so that a chart fits a
//! narrow screen without its text shrinking.

use crate::model::{Named, Quantity, Speed};
use crate::reference::METHOD;
use crate::render::document::Author;
use crate::words::Phrase;
use maud::{Markup, html};

pub fn percent(share: f64) -> String {
    format!("{:.2}%", share.clamp(0.0, 1.0) * 100.0)
}

pub fn figure(height: f64, caption: &str, class: &str, content: Markup) -> Markup {
    html! {
        figure {
            div class=(class) { svg height=(height) role="img" aria-label=(caption) { (content) } }
            figcaption { (caption) }
        }
    }
}

/// The anchor that keeps a label at `share` of the width inside the picture.
pub fn anchor(share: f64) -> &'static str {
    if share < 0.2 {
        "start"
    } else if share > 0.8 {
        "end"
    } else {
        "middle"
    }
}

/// A plot of speed, with time running to the right.
pub struct SpeedPlot {
    top: Speed,
}

impl SpeedPlot {
    pub const CEILING: f64 = 22.0;
    pub const FLOOR: f64 = 192.0;
    pub const HEIGHT: f64 = 214.0;
    const STEPS: u32 = 4;
    const LOWEST_LABELLED_BAND: f64 = 14.0;

    /// Each step of the axis is a round figure, and there is a little room above the fastest.
    pub fn reaching(fastest: Speed) -> Self {
        let least_step =
            fastest.max(METHOD.concern_mb_per_s).value() * 1.08 / f64::from(Self::STEPS);
        let magnitude = 10f64.powf(least_step.log10().floor());
        Self {
            top: Speed((least_step / magnitude).ceil() * magnitude * f64::from(Self::STEPS)),
        }
    }

    pub fn y(&self, speed: Speed) -> f64 {
        let exact = Self::FLOOR - speed.over(self.top) * (Self::FLOOR - Self::CEILING);
        (exact * 10.0).round() / 10.0
    }

    /// Band-coloured ground, and both axes. `labels` stand at equal distances along the bottom.
    pub fn ground(&self, author: Author<'_>, labels: &[String]) -> Markup {
        let steps =
            (0..=Self::STEPS).map(|step| self.top * f64::from(step) / f64::from(Self::STEPS));
        html! {
            @for (band, from, to) in METHOD.bands_up_to(self.top) {
                @let height = self.y(from) - self.y(to);
                rect class=(band.name()) y=(self.y(to)) width="100%" height=(format!("{height:.1}")) {}
                @if height >= Self::LOWEST_LABELLED_BAND {
                    text.dim x="4" y=(self.y(from) - 3.0) { (author.say(&Phrase::Band { band })) }
                }
            }
            @for speed in steps {
                line.axis x2="100%" y1=(self.y(speed)) y2=(self.y(speed)) {}
                text.dim x="-5" y=(self.y(speed) + 4.0) text-anchor="end" { (speed.value()) }
            }
            text.dim x="-34" y="10" { "MB/s" }
            @for (index, label) in labels.iter().enumerate() {
                @let share = index as f64 / (labels.len() - 1).max(1) as f64;
                text.dim x=(percent(share)) y=(Self::FLOOR + 16.0) text-anchor=(anchor(share)) { (label) }
            }
        }
    }

    /// Points are a share of the width and a speed.
    pub fn line(&self, points: impl Iterator<Item = (f64, Speed)>) -> Markup {
        let points: Vec<String> = points
            .map(|(share, speed)| format!("{:.0},{}", share * 1000.0, self.y(speed)))
            .collect();
        let view = format!("0 0 1000 {}", Self::FLOOR);
        html! {
            svg width="100%" height=(Self::FLOOR) viewBox=(view) preserveAspectRatio="none" {
                polyline.line points=(points.join(" ")) {}
            }
        }
    }

    /// A column that shows `text` under the pointer.
    pub fn hover(from: f64, width: f64, text: &str) -> Markup {
        let height = Self::FLOOR - Self::CEILING;
        html! {
            rect.hover x=(percent(from)) y=(Self::CEILING) width=(percent(width)) height=(height) {
                title { (text) }
            }
        }
    }
}
