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

/// The passwords in a command, each with its word's position: in options, HTTP headers and URLs.
fn secrets(words: &[String]) -> Vec<(usize, &str)> {
    let is_secret = |name: &str| {
        [
            "password", "passwd", "secret", "token", "key", "auth", "cookie",
        ]
        .iter()
        .any(|&word| name.to_lowercase().contains(word))
    };
    let secret_at = |position: usize| {
        let (word, before) = (
            words[position].as_str(),
            position.checked_sub(1).map(|before| words[before].as_str()),
        );
        let in_url = || {
            word.split_once("://")?
                .1
                .rsplit_once('@')?
                .0
                .split_once(':')
                .map(|(_, password)| password)
        };
        let in_query = || {
            word.split_once('?')
                .filter(|(_, query)| is_secret(query))
                .map(|(_, query)| query)
        };
        let in_option = || {
            word.split_once('=')
                .filter(|(name, _)| name.starts_with("--") && is_secret(name))
                .map(|(_, value)| value)
        };
        let in_header = || {
            word.split_once(':').filter(|(name, _)| {
                is_secret(name)
                    && before.is_some_and(|before| {
                        ["-H", "--header"].contains(&before)
                            || word.starts_with("-H")
                            || word.starts_with("--header")
                    })
            })
        };
        let after_option = before
            .is_some_and(|before| {
                before.starts_with("--") && !before.contains('=') && is_secret(before)
            })
            .then_some(word);
        in_option()
            .or_else(in_url)
            .or_else(in_query)
            .or_else(|| in_header().map(|(_, value)| value.trim()))
            .or(after_option)
    };
    (0..words.len())
        .filter_map(|position| {
            Some((
                position,
                secret_at(position).filter(|secret| !secret.is_empty())?,
            ))
        })
        .collect()
}

impl<'a> Foreign<'a> {
    pub fn new(words: &'a [OsString]) -> Result<Self> {
        let texts = super::as_text(words);
        let program = texts
            .first()
            .map(|program| file_name(program).to_lowercase())
            .unwrap_or_default();
        let name = ["fio", "sysbench", "wrk"]
            .into_iter()
            .find(|name| program.trim_end_matches(".exe") == *name);
        let name = name.context(
            "only fio, sysbench and wrk can follow `--`; for a backup, give the database",
        )?;
        if name == "fio" {
            fio_targets(&texts[1..])
                .iter()
                .try_for_each(|file| require_expendable(file))?;
        }
        Ok(Self { name, words, texts })
    }

    fn masked(&self, text: &str) -> String {
        secrets(&self.texts)
            .into_iter()
            .fold(text.to_owned(), |text, (_, secret)| {
                text.replace(secret, "***")
            })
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
    let is_job_file = |name: &&String| {
        Path::new(name)
            .metadata()
            .is_ok_and(|file| file.is_file() && file.len() < 1 << 20)
    };
    let jobs: String = arguments
        .iter()
        .filter(is_job_file)
        .filter_map(|name| std::fs::read_to_string(name).ok())
        .collect::<Vec<_>>()
        .join("\n");
    let lines = arguments.iter().map(String::as_str).chain(jobs.lines());
    let values = lines.map(|line| {
        line.split_once('=')
            .map_or(line, |(_, value)| value)
            .trim()
            .trim_matches(['[', ']'])
    });
    // A colon separates paths unless a backslash comes before it.
    let paths: Vec<PathBuf> = values
        .flat_map(|value| {
            value
                .replace("\\:", "\0")
                .split(':')
                .map(|path| path.replace('\0', ":").into())
                .collect::<Vec<_>>()
        })
        .collect();
    let folders: Vec<&PathBuf> = paths.iter().filter(|path| path.is_dir()).collect();
    let in_folders = folders
        .iter()
        .flat_map(|folder| paths.iter().map(|name| folder.join(name)));
    let opens_folders =
        arguments.iter().any(|word| word.contains("opendir")) || jobs.contains("opendir");
    let listed = folders
        .iter()
        .filter(|_| opens_folders)
        .flat_map(|folder| walkdir::WalkDir::new(folder).into_iter().flatten())
        .map(walkdir::DirEntry::into_path);
    paths
        .iter()
        .cloned()
        .chain(in_folders)
        .chain(listed)
        .filter(|path| path.is_file())
        .collect()
}
