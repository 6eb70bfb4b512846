//! Tests through the real program. Those that need another tool are ignored unless asked for:
//! `scripts/test` installs the tools and runs them all.

#![allow(clippy::unwrap_used)]

mod analyze;
mod checks;
mod compare;
mod composed;
mod diagnosis;
mod fleet;
mod formats;
mod gates;
mod languages;
mod logs;
mod own_reports;
mod pastes;
mod properties;
mod rate;
mod screen;
mod sheets;
mod stored;
mod support;

#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;
