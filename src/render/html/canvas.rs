//! What the charts share. Widths are percentages and heights pixels, so that a chart fits a
//! narrow screen without its text shrinking.

use crate::model::{Band, Speed};
use crate::reference::METHOD;
use maud::{Markup, html};

pub fn percent(share: f64) -> String {
    format!("{:.2}%", share.clamp(0.0, 1.0) * 100.0)
}

pub fn figure(height: f64, caption: &str, class: &str, content: Markup) -> Markup {
    html! { figure { div class=(class) { svg height=(height) role="img" aria-label=(caption) { (content) } } figcaption { (caption) } } }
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

/// Each band with the speeds at which it starts and ends, up to `top`.
pub fn bands(top: f64) -> Vec<(Band, f64, f64)> {
    let tops = METHOD.bands.iter().map(|band| band.up_to.0).chain([f64::MAX]);
    let bottoms = [0.0].into_iter().chain(tops.clone());
    Band::ALL
        .iter()
        .zip(bottoms.zip(tops))
        .filter(|(_, (from, _))| *from < top)
        .map(|(&band, (from, to))| (band, from, to.min(top)))
        .collect()
}

/// A plot of speed, with time running to the right.
pub struct SpeedPlot {
    top: f64,
}

impl SpeedPlot {
    pub const CEILING: f64 = 22.0;
    pub const FLOOR: f64 = 192.0;

    pub fn reaching(fastest: Speed) -> Self {
        let wanted = fastest.0.max(METHOD.concern_mb_per_s.0) * 1.08;
        let magnitude = 10f64.powf((wanted / 4.0).log10().floor());
        Self { top: (wanted / 4.0 / magnitude).ceil() * magnitude * 4.0 }
    }

    pub fn y(&self, speed: f64) -> f64 {
        ((Self::FLOOR - speed / self.top * (Self::FLOOR - Self::CEILING)) * 10.0).round() / 10.0
    }

    /// Band-coloured ground, and both axes. `labels` stand at equal distances along the bottom.
    pub fn ground(&self, labels: &[String]) -> Markup {
        html! {
            @for (band, from, to) in bands(self.top) {
                @let height = self.y(from) - self.y(to);
                rect class=(band.name()) y=(self.y(to)) width="100%" height=(format!("{height:.1}")) {}
                @if height >= 14.0 { text.dim x="4" y=(self.y(from) - 3.0) { (band) } }
            }
            @for speed in (0..=4).map(|step| self.top * f64::from(step) / 4.0) {
                line.axis x2="100%" y1=(self.y(speed)) y2=(self.y(speed)) {}
                text.dim x="-5" y=(self.y(speed) + 4.0) text-anchor="end" { (speed) }
            }
            text.dim x="-34" y="10" { "MB/s" }
            @for (index, label) in labels.iter().enumerate() {
                @let share = index as f64 / (labels.len() - 1).max(1) as f64;
                text.dim x=(percent(share)) y=(Self::FLOOR + 16.0) text-anchor=(anchor(share)) { (label) }
            }
        }
    }

    /// Points are a share of the width and a speed.
    pub fn line(&self, points: impl Iterator<Item = (f64, f64)>) -> Markup {
        let points: Vec<String> =
            points.map(|(share, speed)| format!("{:.0},{}", share * 1000.0, self.y(speed))).collect();
        html! {
            svg width="100%" height=(Self::FLOOR) viewBox=(format!("0 0 1000 {}", Self::FLOOR)) preserveAspectRatio="none" {
                polyline.line points=(points.join(" ")) {}
            }
        }
    }

    /// A column that shows `text` under the pointer.
    pub fn hover(from: f64, width: f64, text: &str) -> Markup {
        html! { rect.hover x=(percent(from)) y=(Self::CEILING) width=(percent(width)) height=(Self::FLOOR - Self::CEILING) { title { (text) } } }
    }
}
