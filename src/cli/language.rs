//! Which language a report is in.

use crate::words::Language;
use anyhow::{Context, Result};

const VARIABLE: &str = "GBAKMETER_LANG";

#[derive(clap::Args)]
pub struct Choice {
    #[arg(long, global = true, value_name = "LANGUAGE", value_parser = parse, help = help())]
    lang: Option<&'static Language>,
}

fn codes() -> String {
    Vec::from_iter(Language::all().iter().map(|language| language.code)).join(", ")
}

fn help() -> String {
    let codes = codes();
    format!("Of text, Markdown and HTML: {codes} [default: {VARIABLE}, else the system's]")
}

fn parse(text: &str) -> Result<&'static Language> {
    Language::of_locale(text).with_context(|| format!("give one of: {}", codes()))
}

fn from_the_variable() -> Option<Result<&'static Language>> {
    let value = std::env::var_os(VARIABLE).filter(|value| !value.is_empty())?;
    let value = value.to_string_lossy();
    Some(parse(&value).with_context(|| format!("{VARIABLE}={value} is ignored")))
}

impl Choice {
    fn asked_for(&self) -> Option<&'static Language> {
        self.lang.or_else(|| from_the_variable()?.ok())
    }

    pub fn of_reports(&self) -> &'static Language {
        self.asked_for()
            .or_else(Language::of_the_system)
            .unwrap_or(Language::english())
    }

    /// A job's log has an encoding of its own, and scripts may search it. So our lines in it do
    /// not follow the system.
    pub fn of_log_lines(&self) -> &'static Language {
        self.asked_for().unwrap_or(Language::english())
    }

    /// A wrong variable is no error, since it would stop every job on the machine.
    pub fn complaint(&self) -> Option<anyhow::Error> {
        match self.lang {
            Some(_) => None,
            None => from_the_variable()?.err(),
        }
    }
}
