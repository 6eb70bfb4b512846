use gbakmeter::ingest::{Options, read_stream};
use gbakmeter::model::{Details, Measurements};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_gbakmeter");
pub const FORMATS: [&str; 8] = [
    "text",
    "json",
    "csv",
    "markdown",
    "html",
    "nagios",
    "prometheus",
    "influx",
];

pub fn fixture(name: &str) -> String {
    format!("{}/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        self
    }

    /// Whichever stream it is on, and however it is wrapped.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        let all = format!("{} {}", self.out, self.err)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        assert!(
            all.contains(words),
            "no `{words}` in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out)
            .unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.out, self.err))
    }
}

/// A folder of its own for each test, which is also where the program runs.
pub struct Site(tempfile::TempDir);

impl Site {
    pub fn new() -> Self {
        Self::under(&std::env::temp_dir())
    }

    pub fn under(folder: &Path) -> Self {
        Self(tempfile::tempdir_in(folder).unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn program(&self, program: impl AsRef<OsStr>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
            .env("TZ", "UTC")
            .env("GBAKMETER_LANG", "en")
            .env("ISC_USER", "SYSDBA")
            .env_remove("ISC_PASSWORD")
            .env("FIREBIRD_LOCK", self.path("lock"));
        command
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        self.program(PROGRAM, arguments)
    }

    pub fn run(&self, arguments: &[&str]) -> Ran {
        // Now and then Wine fails to set up a new process, before any of our code runs.
        const WINE_DID_NOT_START_IT: i32 = 1359;
        match self.command(arguments).output() {
            Err(error) if error.raw_os_error() == Some(WINE_DID_NOT_START_IT) => {
                self.command(arguments).output().unwrap().into()
            }
            output => output.unwrap().into(),
        }
    }

    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(&[&["--format", "json"], arguments].concat())
            .json()
    }
}

pub fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

pub fn has_note(record: &Value, code: &str) -> bool {
    record["notes"]
        .as_array()
        .unwrap()
        .iter()
        .any(|note| note["code"] == code)
}

/// One field of every record, with `-` for null.
pub fn column(records: &Value, field: &str) -> String {
    let cell = |record: &Value| match &record[field] {
        Value::Null => "-".to_owned(),
        Value::String(text) => text.clone(),
        other => other.as_f64().unwrap().to_string(),
    };
    records
        .as_array()
        .unwrap()
        .iter()
        .map(cell)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
pub fn wait_until(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// gbak's verbose output for one backup.
pub fn gbak_lines(database: &str, file: &str, bytes: u64) -> String {
    format!(
        "gbak:readied database {database} for backup\ngbak:creating file {file}\ngbak:starting transaction\n\
         gbak:writing tables\ngbak:    writing data for table T\ngbak:10 records written\ngbak:writing names mapping\n\
         gbak:closing file, committing, and finishing. {bytes} bytes written\n"
    )
}

/// A stamped log of 10 GB backups, one a night from 1 January 2025; a night with no duration is left out.
pub fn nightly_log(database: &str, seconds: impl IntoIterator<Item = Option<i64>>) -> String {
    let first = chrono::NaiveDate::from_ymd_opt(2025, 1, 1).unwrap();
    let night = |(date, seconds): (chrono::NaiveDate, Option<i64>)| {
        let start = date.and_hms_opt(4, 0, 0).unwrap();
        let end = start + chrono::TimeDelta::seconds(seconds?);
        Some(format!(
            "{start} start\n{}{end} end\n",
            gbak_lines(database, "night.fbk", 10 << 30)
        ))
    };
    first.iter_days().zip(seconds).filter_map(night).collect()
}

/// Reads a text once with skimming and once line by line, which must give the same records.
pub fn read_both_ways(text: &[u8]) -> Measurements {
    let [skimmed, thorough] = [false, true].map(|reads_every_line| {
        let options = Options {
            reads_every_line,
            ..Options::default()
        };
        let mut measured = read_stream(text, "x.log", &options);
        // Only the lines that skimming leaves out time each table.
        for backup in &mut measured.backups {
            let details = backup.details.as_deref().cloned().unwrap_or_default();
            backup.details = Details {
                tables: Vec::new(),
                pages_read: None,
                ..details
            }
            .shared();
        }
        measured
    });
    assert!(skimmed == thorough, "{skimmed:?}\n{thorough:?}");
    skimmed
}

/// What `analyze` makes of a text, which is also read both ways.
pub fn report_of(text: &str) -> Value {
    read_both_ways(text.as_bytes());
    Site::new()
        .write("x.log", text)
        .run(&["analyze", "x.log", "-f", "json"])
        .json()
}
