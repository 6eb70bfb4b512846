//! A line on the terminal that says what is going on.

use crate::render::plain;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

/// Draws nothing unless standard error is a terminal, and clears itself when dropped.
pub struct ProgressLine(ProgressBar);

impl ProgressLine {
    pub fn new() -> Self {
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr_with_hz(4));
        bar.set_style(ProgressStyle::with_template("{wide_msg}").expect("the template is fixed"));
        Self(bar)
    }

    pub fn show(&self, text: &str) {
        if !self.0.is_hidden() {
            self.0.set_message(plain(text));
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
