//! The user's own fio, sysbench or wrk command.

use super::tool;
use crate::firebird::fbk::Header;
use crate::firebird::fdb;
use crate::model::file_name;
use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Foreign<'a> {
    pub name: &'static str,
    words: &'a [OsString],
    texts: Vec<String>,
}

/// The passwords in a command: in options, HTTP headers and URLs.
fn secrets(words: &[String]) -> Vec<&str> {
    let mut secrets = Vec::new();
    let mut before = "";
    for word in words {
        secrets.extend(
            in_option(before, word)
                .or(in_url(word))
                .or(in_header(before, word)),
        );
        before = word;
    }
    secrets.retain(|secret| !secret.is_empty());
    secrets
}

fn names_a_secret(name: &str) -> bool {
    let name = name.to_lowercase();
    [
        "password", "passwd", "secret", "token", "key", "auth", "cookie",
    ]
    .iter()
    .any(|word| name.contains(word))
}

fn in_option<'a>(before: &str, word: &'a str) -> Option<&'a str> {
    let (name, value) = match word.split_once('=') {
        Some((name, value)) if name.starts_with("--") => (name, value),
        _ => (before, word),
    };
    (name.starts_with("--") && !name.contains('=') && names_a_secret(name)).then_some(value)
}

fn in_url(word: &str) -> Option<&str> {
    if let Some((_, address)) = word.split_once("://")
        && let Some((login, _)) = address.rsplit_once('@')
        && let Some((_, password)) = login.split_once(':')
    {
        return Some(password);
    }
    let (_, query) = word.split_once('?')?;
    names_a_secret(query).then_some(query)
}

fn in_header<'a>(before: &str, word: &'a str) -> Option<&'a str> {
    let is_a_header = ["-H", "--header"]
        .iter()
        .any(|&option| before == option || word.starts_with(option));
    let (name, value) = word.split_once(':')?;
    (is_a_header && names_a_secret(name)).then_some(value.trim())
}

impl<'a> Foreign<'a> {
    pub fn new(words: &'a [OsString]) -> Result<Self> {
        let texts = super::as_text(words);
        let program = texts
            .first()
            .map_or_default(|program| file_name(program).to_lowercase());
        let name = ["fio", "sysbench", "wrk"]
            .into_iter()
            .find(|name| program.trim_end_matches(".exe") == *name);
        let name = name.context(
            "only fio, sysbench and wrk can follow `--`; for a backup, give the database",
        )?;
        if name == "fio" {
            for file in fio_targets(&texts[1..]) {
                require_expendable(&file)?;
            }
        }
        Ok(Self { name, words, texts })
    }

    fn masked(&self, text: &str) -> String {
        secrets(&self.texts)
            .into_iter()
            .fold(text.to_owned(), |text, secret| text.replace(secret, "***"))
    }

    pub fn masked_command(&self) -> String {
        self.masked(&self.texts.join(" "))
    }

    /// Whether it succeeded, and what it printed, without passwords.
    pub fn run(&self) -> Result<(bool, String)> {
        let printed = tool::run(
            Command::new(&self.words[0]).args(&self.words[1..]),
            "",
            || Ok(()),
        )?;
        let text = String::from_utf8_lossy(&printed.text);
        // A short password such as "1" also occurs among the figures, which must stay as they are.
        let mask_line = |line: &str| {
            if line.contains("://") || line.to_lowercase().contains("password") {
                self.masked(line)
            } else {
                line.to_owned()
            }
        };
        Ok((
            printed.succeeded,
            text.split_inclusive('\n').map(mask_line).collect(),
        ))
    }
}

/// Even a read job of fio's deletes a file that is shorter than it is told.
fn require_expendable(file: &Path) -> Result<()> {
    let shown = file.display();
    let facts = fdb::read(file)
        .with_context(|| format!("{shown} could be a database, and fio could destroy it"))?;
    ensure!(
        facts.is_none() && !fdb::is_delta(file),
        "{shown} is a database, and even a fio read job can destroy its file. Use `gbakmeter probe`"
    );
    ensure!(
        Header::read(&mut std::fs::File::open(file)?)?.is_none(),
        "{shown} is a backup, and even a fio read job can destroy its file. Use `gbakmeter probe`"
    );
    Ok(())
}

/// Every existing file that fio's arguments and job files could name.
fn fio_targets(arguments: &[String]) -> Vec<PathBuf> {
    let jobs: Vec<String> = arguments
        .iter()
        .filter_map(|name| job_file(name.as_ref()))
        .collect();
    let mut settings: Vec<&str> = arguments.iter().map(String::as_str).collect();
    settings.extend(jobs.iter().flat_map(|job| job.lines()));
    let named: Vec<PathBuf> = settings
        .iter()
        .flat_map(|setting| paths_in(setting))
        .collect();
    let opens_folders = settings.iter().any(|setting| setting.contains("opendir"));

    let mut targets = named.clone();
    for folder in named.iter().filter(|path| path.is_dir()) {
        targets.extend(named.iter().map(|name| folder.join(name)));
        if opens_folders {
            let entries = walkdir::WalkDir::new(folder).into_iter().flatten();
            targets.extend(entries.map(walkdir::DirEntry::into_path));
        }
    }
    targets.retain(|path| path.is_file());
    targets
}

fn job_file(path: &Path) -> Option<String> {
    const LARGEST_JOB_FILE: u64 = 1 << 20;
    let file = path.metadata().ok()?;
    if file.is_file() && file.len() < LARGEST_JOB_FILE {
        std::fs::read_to_string(path).ok()
    } else {
        None
    }
}

/// A setting's value, or a job's name. A colon separates paths unless a backslash comes before it.
fn paths_in(setting: &str) -> Vec<PathBuf> {
    let value = setting.split_once('=').map_or(setting, |(_, value)| value);
    let guarded = value.trim().trim_matches(['[', ']']).replace("\\:", "\0");
    guarded
        .split(':')
        .map(|path| path.replace('\0', ":").into())
        .collect()
}
