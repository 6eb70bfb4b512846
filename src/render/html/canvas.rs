//! What the charts share. Widths are percentages and heights pixels, so that a chart fits a
//! narrow screen without its text shrinking.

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
    if share < 0.3 {
        "start"
    } else if share > 0.7 {
        "end"
    } else {
        "middle"
    }
}
