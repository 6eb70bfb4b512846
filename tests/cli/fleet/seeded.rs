//! Made-up servers that all run one ERP, at one hour.

use crate::support::{Site, gbak_lines};
use chrono::{NaiveDate, NaiveDateTime, TimeDelta, Utc};

pub const DATABASE: &str = "/db/erp.fdb";
pub const REFUSED: &str =
    "gbak: ERROR:connection rejected\ngbak:Exiting before completion due to errors\n";
const NIGHTS: i64 = 90;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fate {
    Failing,
    RestoreFailing,
    Stale,
    Slow,
    Slowing,
    Shrunk,
    Growing,
    Sound,
}

impl Fate {
    pub const ALL: [Self; 8] = [
        Self::Failing,
        Self::RestoreFailing,
        Self::Stale,
        Self::Slow,
        Self::Slowing,
        Self::Shrunk,
        Self::Growing,
        Self::Sound,
    ];
}

/// The nights end yesterday, since a limit on the age is held against the clock.
pub fn night(days_ago: i64) -> NaiveDateTime {
    let today: NaiveDate = Utc::now().date_naive();
    today.and_hms_opt(4, 0, 0).unwrap() - TimeDelta::days(days_ago)
}

pub fn backup(start: NaiveDateTime, database: &str, bytes: u64, seconds: i64) -> String {
    let file = format!("/backup/erp_{}.fbk", start.format("%Y%m%d"));
    let end = start + TimeDelta::seconds(seconds);
    format!(
        "{start} backup started\n{}{end} backup finished\n",
        gbak_lines(database, &file, bytes)
    )
}

/// It names its database and its file, as the other servers' good backups of that second do.
pub fn failure(start: NaiveDateTime) -> String {
    format!(
        "{start} backup started\ngbak:readied database {DATABASE} for backup\ngbak:creating file /backup/erp_{}.fbk\n{REFUSED}",
        start.format("%Y%m%d")
    )
}

/// With gbak's statistics. A third of its time goes to the indexes.
pub fn restore(start: NaiveDateTime, file: &str, seconds: Option<u32>) -> String {
    let opening = format!(
        "{start} restore started\ngbak: time     delta  reads  writes\ngbak:    0.000  0.000 0 0 opened file {file}\n\
         gbak:    0.100  0.100 0 0 created database /test/trial.fdb, page_size 8192 bytes\n"
    );
    let Some(seconds) = seconds else {
        return opening
            + "gbak: ERROR:string truncated\ngbak:Exiting before completion due to errors\n";
    };
    let rows = "gbak:    1.000  0.100 0 0    10000 records restored\n".repeat(5);
    format!(
        "{opening}{rows}gbak: {}.000  0.001 0 0 creating indexes\ngbak: {seconds}.000  0.001 0 0 finishing, closing, and going home\n\
         gbak: {seconds}.000  0.000 0 0 total statistics\n",
        seconds / 3 * 2
    )
}

/// All but a growing server's backups take well under two hours.
pub fn write_server(site: &Site, folder: &str, fate: Fate, seed: u64) {
    let mut chance = fastrand::Rng::with_seed(seed);
    let usual_mb = 10_000.0 + 30_000.0 * chance.f64();
    let (mut backups, mut restores) = (String::new(), String::new());
    let last = if fate == Fate::Stale { 20 } else { 1 };
    for days_ago in (last..=NIGHTS).rev() {
        let (megabytes, speed) = match (fate, days_ago) {
            (Fate::Failing, ..=3) => {
                backups += &failure(night(days_ago));
                continue;
            }
            (Fate::Slow, _) => (usual_mb, 8.0),
            (Fate::Slowing, ..=10) => (usual_mb, 22.0),
            (Fate::Shrunk, 1) => (usual_mb / 3.0, 49.0),
            (Fate::Growing, _) => (310_000.0 - 1000.0 * days_ago as f64, 49.0),
            _ => (usual_mb, 49.0),
        };
        let seconds = megabytes / speed * (0.97 + 0.06 * chance.f64());
        let bytes = (megabytes as u64 + chance.u64(..20)) << 20;
        backups += &backup(night(days_ago), DATABASE, bytes, seconds as i64);
        if days_ago % 7 == 2 {
            let file = format!("/test/erp_{}.fbk", night(days_ago).format("%Y%m%d"));
            let time = (fate != Fate::RestoreFailing || days_ago > 2).then_some(3000);
            restores += &restore(night(days_ago) + TimeDelta::hours(6), &file, time);
        }
    }
    site.write(&format!("{folder}/backup.log"), backups);
    site.write(&format!("{folder}/tests/restore.log"), restores);
}

/// Returns the servers' names, which are those of their folders in `fleet`.
pub fn write_fleet(site: &Site, count: usize) -> Vec<(String, Fate)> {
    let mut servers = Vec::new();
    for number in 0..count {
        let (name, fate) = (
            format!("customer-{number}"),
            Fate::ALL[number * 3 % Fate::ALL.len()],
        );
        write_server(site, &format!("fleet/{name}"), fate, number as u64);
        servers.push((name, fate));
    }
    servers
}
