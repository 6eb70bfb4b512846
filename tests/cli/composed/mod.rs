//! Logs composed from parts, so that their answers are known.

mod parts;

use crate::support::read_both_ways;
use chrono::{NaiveDate, NaiveDateTime, TimeDelta};
use fastrand::Rng;
use gbakmeter::model::{Backup, Status};
use parts::{BODIES, Body, ENVELOPES, LANGUAGES, Language, STAMPS};

const LOGS: u64 = 10_000;
const LEAST_SHARE_READ_WHOLE: f64 = 0.97;

fn pick<T: Copy>(chance: &mut Rng, choices: &[T]) -> T {
    choices[chance.usize(..choices.len())]
}

/// What stays the same from night to night.
struct Script {
    stamp: &'static str,
    /// `date` on a line of its own, before each message.
    stamps_apart: bool,
    language: &'static Language,
    start: &'static str,
    success: &'static str,
    failure: &'static str,
    body: Body,
    databases: &'static [&'static str],
    lists_the_file: bool,
    sweeps: bool,
    packs: bool,
    /// The packing lies before the word of the end, with no stamp.
    packs_within: bool,
    restores: bool,
    chore: Option<&'static str>,
}

#[derive(Debug)]
struct Truth {
    status: Status,
    started: NaiveDateTime,
    bytes: u64,
    seconds: i64,
    time_is_in_the_log: bool,
}

struct Log<'a> {
    script: &'a Script,
    lines: Vec<String>,
    truths: Vec<Truth>,
    failed_restores: usize,
    now: NaiveDateTime,
    database: &'static str,
}

impl Script {
    fn new(chance: &mut Rng) -> Self {
        let language = &LANGUAGES[chance.usize(..LANGUAGES.len())];
        let body = pick(chance, &BODIES);
        Self {
            stamp: pick(chance, &STAMPS),
            stamps_apart: chance.u8(..5) == 0,
            language,
            start: pick(chance, language.starts),
            success: pick(chance, language.successes),
            failure: pick(chance, language.failures),
            body,
            databases: if chance.u8(..4) == 0 {
                &["erp", "errors"]
            } else {
                &["erp"]
            },
            lists_the_file: chance.bool(),
            sweeps: chance.u8(..4) == 0,
            packs: chance.u8(..3) == 0,
            packs_within: chance.u8(..8) == 0
                && matches!(body, Body::Verbose | Body::Tail | Body::Command),
            restores: chance.u8(..5) == 0,
            chore: chance.bool().then(|| pick(chance, language.chores)),
        }
    }
}

impl Log<'_> {
    fn print(&mut self, text: &str) {
        let text = text
            .replace("{db}", &format!("/db/{}.fdb", self.database))
            .replace("{file}", &format!("/zip/{}.fbk", self.database));
        self.lines.extend(text.lines().map(str::to_owned));
    }

    fn say(&mut self, text: &str) {
        let gap = if self.script.stamps_apart { "\n" } else { " " };
        self.print(&format!(
            "{}{gap}{text}",
            self.now.format(self.script.stamp)
        ));
    }

    fn step(&mut self, [start, end, failure]: [&str; 3], chance: &mut Rng) -> bool {
        let fails = chance.u8(..5) == 0;
        self.say(start);
        self.now += TimeDelta::seconds(chance.i64(70..2000));
        self.say(if fails { failure } else { end });
        fails
    }

    fn backup(&mut self, chance: &mut Rng) {
        let (script, language) = (self.script, self.script.language);
        let fails = chance.u8(..4) == 0;
        let (bytes, seconds, started) = (
            chance.u64(1 << 30..40 << 30),
            chance.i64(70..3500),
            self.now,
        );
        let body = "gbak:    writing data for table T\ngbak:10000 records written\n"
            .repeat(chance.usize(1..12));
        let errors =
            "gbak: ERROR:connection lost to database\ngbak:Exiting before completion due to errors";
        let ending = if fails {
            errors.to_owned()
        } else {
            format!("gbak:closing file, committing, and finishing. {bytes} bytes written")
        };
        self.say(script.start);
        self.now += TimeDelta::seconds(seconds);
        let ended = self.now;
        match script.body {
            Body::Verbose => self.print(&format!("gbak:readied database {{db}} for backup\ngbak:creating file {{file}}\n{body}{ending}")),
            Body::Tail => self.print(&(body.clone() + &ending)),
            Body::Command => self.print("+ gbak -b -g -user SYSDBA -pas secret {db} {file}"),
            Body::Wrapper if fails => self.print(&format!("{errors}\ngbakmeter: {}.fdb: FAILED, so no speed\ngbakmeter: Next: Fix the error.", self.database)),
            Body::Wrapper => self.print(&format!("gbakmeter: {}.fdb: 9.9 MB/s, SLOW ({:.1} MB in {seconds} s)", self.database, bytes as f64 / 1048576.0)),
            Body::TailAfterwards | Body::ErrorsAfterwards | Body::Nothing => {}
        }
        if script.packs_within && !fails {
            self.print(language.packing[0]);
            self.now += TimeDelta::seconds(chance.i64(70..900));
        }
        self.say(if fails {
            script.failure
        } else {
            script.success
        });
        match script.body {
            Body::TailAfterwards => self.print(&(body + &ending)),
            Body::ErrorsAfterwards if fails => self.print(errors),
            _ => {}
        }
        if script.lists_the_file {
            self.print(&format!(
                "-rw-r--r-- 1 fb fb {bytes} {} {{file}}",
                ended.format("%b %e %H:%M")
            ));
        } else if !fails && !script.packs_within {
            self.say(&format!("{} {bytes}", language.size));
        }
        let is_confirmed = matches!(
            script.body,
            Body::Verbose | Body::Tail | Body::TailAfterwards | Body::Wrapper
        );
        let status = match (fails, is_confirmed) {
            (true, _) => Status::Failed,
            (false, true) => Status::Ok,
            (false, false) => Status::Unconfirmed,
        };
        self.truths.push(Truth {
            status,
            started,
            bytes,
            seconds,
            time_is_in_the_log: !script.packs_within,
        });
        if script.packs && !fails {
            self.step(language.packing, chance);
        }
        if script.restores && !fails {
            self.failed_restores += usize::from(self.step(language.restore, chance));
        }
    }

    fn night(&mut self, chance: &mut Rng) {
        for database in self.script.databases {
            self.database = database;
            if self.script.sweeps {
                self.step(self.script.language.sweep, chance);
            }
            self.backup(chance);
        }
        if let Some(chore) = self.script.chore {
            self.say(chore);
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    Whole,
    InPart,
    Misread,
}

fn grade(truth: &Truth, read: &Backup, script: &Script) -> Grade {
    let started = read
        .started
        .filter(|started| started.has_time())
        .map(|started| started.clock());
    let size_is_wrong = read
        .size()
        .is_some_and(|size| size.0.abs_diff(truth.bytes) > 1 << 20);
    let time = read.figures().time;
    let time_is_wrong = time
        .exact()
        .is_some_and(|time| time.0 != truth.seconds as f64)
        || time
            .upper_bound()
            .is_some_and(|bound| bound.0 < truth.seconds as f64);
    if read.status() != truth.status
        || size_is_wrong
        || time_is_wrong
        || started.is_some_and(|started| started != truth.started)
    {
        return Grade::Misread;
    }
    let size_is_in_the_log =
        script.lists_the_file || !script.packs_within || truth.status == Status::Ok;
    let lacks_a_figure = (size_is_in_the_log && read.size().is_none())
        || (truth.time_is_in_the_log && time.exact().is_none());
    if read.finished() && lacks_a_figure {
        Grade::InPart
    } else {
        Grade::Whole
    }
}

/// The grade of the log with this seed, and the log with what was read from it.
fn try_log(seed: u64) -> (Grade, String) {
    let chance = &mut Rng::with_seed(seed);
    let script = Script::new(chance);
    // No clocks change in these months.
    let first = NaiveDate::from_ymd_opt(2025, chance.u32(4..10), chance.u32(1..29)).unwrap();
    let first = first
        .and_hms_opt(
            pick(chance, &[1, 2, 12, 22, 23]),
            pick(chance, &[0, 30, 45]),
            1,
        )
        .unwrap();
    let mut log = Log {
        script: &script,
        lines: Vec::new(),
        truths: Vec::new(),
        failed_restores: 0,
        now: first,
        database: "",
    };
    for night in 0..chance.i64(1..5) {
        log.now = first + TimeDelta::days(night);
        log.night(chance);
    }
    let envelope = pick(chance, &ENVELOPES);
    let read = read_both_ways(&envelope.around(&log.lines));
    let failed_restores = read
        .restores
        .iter()
        .filter(|restore| !restore.finished())
        .count();
    let mut worst =
        if read.backups.len() == log.truths.len() && failed_restores == log.failed_restores {
            Grade::Whole
        } else {
            Grade::Misread
        };
    let mut account = format!("seed {seed}, {envelope:?}\n{}\n", log.lines.join("\n"));
    for (truth, backup) in log.truths.iter().zip(&read.backups) {
        let grade = grade(truth, backup, &script);
        worst = worst.max(grade);
        if grade != Grade::Whole {
            account += &format!(
                "{truth:?}\n  was read as {} {:?} {:?}\n",
                backup.origin, backup.started, backup.outcome
            );
        }
    }
    (
        worst,
        account
            + &format!(
                "{} backups, {failed_restores} failed restores",
                read.backups.len()
            ),
    )
}

#[test]
fn none_of_ten_thousand_composed_logs_is_misread() {
    let mut flawed: Vec<(Grade, String)> = (0..LOGS)
        .map(try_log)
        .filter(|(grade, _)| *grade != Grade::Whole)
        .collect();
    flawed.sort_by_key(|(grade, account)| (std::cmp::Reverse(*grade), account.len()));
    let misread = flawed
        .iter()
        .filter(|(grade, _)| *grade == Grade::Misread)
        .count();
    let whole = LOGS as usize - flawed.len();
    println!("{whole} read whole and {misread} misread, of {LOGS}");
    let shortest: Vec<&str> = flawed
        .iter()
        .take(3)
        .map(|(_, account)| account.as_str())
        .collect();
    assert!(
        misread == 0 && whole as f64 >= LOGS as f64 * LEAST_SHARE_READ_WHOLE,
        "{}",
        shortest.join("\n\n")
    );
}
