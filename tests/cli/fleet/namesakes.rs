//! One server's databases of one file name, as where each company has a folder.

use super::seeded::{DATABASE, REFUSED, backup, failure, night, restore};
use crate::support::{Ran, Site, column, fixture, gbak_lines, report_of};
use chrono::{NaiveDateTime, TimeDelta};
use std::ops::Range;

const ACME: &str = "/db/acme/base.fdb";
const BETA: &str = "/db/beta/base.fdb";

/// One run of a script that echoes its command. With no size, it fails before it attaches.
fn job(start: NaiveDateTime, database: &str, file: &str, gigabytes: Option<u64>) -> String {
    let opening = format!("{start} backup started\ngbak -b -g -v {database} {file}\n");
    let Some(gigabytes) = gigabytes else {
        return opening + REFUSED;
    };
    let end = start + TimeDelta::seconds(200);
    let lines = gbak_lines(database, file, gigabytes << 30);
    format!("{opening}{lines}{end} backup finished\n")
}

/// A script that names only the backup's file, and does not ask gbak for its lines.
fn quiet_job(start: NaiveDateTime, file: &str, ending: &str) -> String {
    let end = start + TimeDelta::seconds(200);
    format!("{start} Starting backup to {file}\n{end} Backup {ending}\n")
}

/// Each night, with the time of its first job and of its second.
fn nightly(days_ago: Range<i64>, lines: impl Fn(i64, [NaiveDateTime; 2]) -> String) -> String {
    let of_night = |day| lines(day, [night(day), night(day) + TimeDelta::minutes(20)]);
    days_ago.rev().map(of_night).collect()
}

fn both_firms(days_ago: Range<i64>, [acme, beta]: [&str; 2]) -> String {
    nightly(days_ago, |_, [first, second]| {
        job(first, acme, "/bk/acme/base.fbk", Some(20))
            + &job(second, beta, "/bk/beta/base.fbk", Some(10))
    })
}

fn nagios(log: &str, options: &[&str]) -> Ran {
    let arguments = [&["analyze", "x.log", "-f", "nagios"], options].concat();
    Site::new().write("x.log", log).run(&arguments)
}

#[test]
fn namesakes_that_start_together_keep_their_own_results() {
    let failed = |database: &str| failure(night(1)).replace(DATABASE, database);
    let good = |database: &str| backup(night(1), database, 1 << 30, 300);
    for [first, second] in [
        ["/db/1/base.fdb", "/db/2/base.fdb"],
        ["db1:/db/base.fdb", "db2:/db/base.fdb"],
        ["/базы/север/base.fdb", "/базы/запад/base.fdb"],
    ] {
        for (log, statuses) in [(failed(first), "failed failed"), (good(first), "ok failed")] {
            let site = Site::new();
            site.write("a.log", log).write("b.log", failed(second));
            let backups = &site.json(&["analyze", "."])["backups"];
            assert_eq!(column(backups, "database"), format!("{first} {second}"));
            assert_eq!(column(backups, "status"), statuses);
        }
    }
}

#[test]
fn a_failure_is_not_joined_with_the_good_backup_in_another_jobs_folder() {
    let good = std::fs::read(fixture("gbak/fb3-plain.fbk")).unwrap();
    let start = "2027-01-02T13:43:45".parse().unwrap();
    let site = Site::new();
    site.write("bk/beta/base.fbk", good)
        .write("a.log", quiet_job(start, "/bk/acme/base.fbk", "FAILED"))
        .write("b.log", quiet_job(start, "/bk/beta/base.fbk", "finished"));
    for inputs in [["a.log", "b.log", "bk"], ["bk", "a.log", "b.log"]] {
        let report = site.json(&[&["analyze"], &inputs[..]].concat());
        let backups = report["backups"].as_array().unwrap();
        let failed = backups.iter().find(|backup| backup["status"] == "failed");
        assert_eq!(failed.unwrap()["file"], "/bk/acme/base.fbk", "{report}");
        assert_eq!(backups.len(), 2, "{report}");
    }
    // No job writes to this folder, so the file was moved there.
    let alone = site.write("b.log", quiet_job(start, "/spool/base.fbk", "finished"));
    assert_eq!(
        column(
            &alone.json(&["analyze", "b.log", "bk"])["backups"],
            "status"
        ),
        "ok"
    );
}

#[test]
fn one_bare_name_for_two_databases_hides_no_failure() {
    let last_night = |acme| {
        nightly(1..2, |_, [first, second]| {
            job(first, "base.fdb", "/bk/acme/base.fbk", acme)
                + &job(second, "base.fdb", "/bk/beta/base.fbk", Some(10))
        })
    };
    let earlier = both_firms(2..9, ["base.fdb"; 2]);
    assert!(report_of(&earlier)["databases"][0]["growth"].is_null());
    let failed = earlier.clone() + &last_night(None);
    nagios(&failed, &[]).exits(2).says("base.fdb: FAILED");
    let retry = job(
        night(1) + TimeDelta::hours(5),
        "base.fdb",
        "/bk/acme/base.fbk",
        Some(20),
    );
    nagios(&(failed + &retry), &[]).exits(0);
    Site::new()
        .write("x.log", earlier + &last_night(Some(20)))
        .run(&["analyze", "x.log"])
        .exits(0)
        .says("may be of different databases");
}

#[test]
fn a_log_that_names_only_the_backup_files_hides_no_failure() {
    let log = nightly(1..9, |day, [first, second]| {
        let weekday = first.format("%u");
        let ending = if day <= 3 { "FAILED" } else { "finished" };
        quiet_job(first, &format!("acme_{weekday}.fbk"), ending)
            + &quiet_job(second, &format!("beta_{weekday}.fbk"), "finished")
    });
    nagios(&log, &[]).exits(2).says("FAILED");
}

#[test]
fn a_good_backup_of_the_same_job_or_a_retry_elsewhere_answers_a_failure() {
    for ([first_file, second_file], second_runs_always) in [
        (["/bk/night/a.fbk", "/bk/noon/a.fbk"], true),
        (["/bk/erp_06.fbk", "/bk/erp_12.fbk"], true),
        (["/bk/0600/a.fbk", "/bk/1200/a.fbk"], true),
        (["/nas/a.fbk", "/local/a.fbk"], false),
    ] {
        let log = nightly(1..12, |day, [first, second]| {
            let size = (day > 4).then_some(10);
            let later = job(second, "erp.fdb", second_file, Some(10));
            job(first, "erp.fdb", first_file, size)
                + if second_runs_always || size.is_none() {
                    &later
                } else {
                    ""
                }
        });
        nagios(&log, &["--max-age", "3d"])
            .exits(0)
            .says("OK - erp.fdb: ");
    }
}

#[test]
fn a_bare_name_goes_to_the_database_that_backs_up_to_its_folder() {
    let log = both_firms(4..9, [ACME, BETA]) + &both_firms(1..4, ["base.fdb"; 2]);
    let databases = &report_of(&log)["databases"];
    assert_eq!(column(databases, "backups"), "8 8");
    assert_eq!(column(databases, "database"), format!("{BETA} {ACME}"));
}

#[test]
fn an_old_failure_under_a_bare_name_is_past_once_each_namesake_has_run() {
    let old = format!(
        "{} backup started\ngbak:readied database base.fdb for backup\n{REFUSED}",
        night(10)
    );
    nagios(&(old + &both_firms(1..9, [ACME, BETA])), &[]).exits(0);
}

#[test]
fn a_stopped_database_is_not_taken_to_go_on_as_a_newer_namesake() {
    let later = nightly(1..20, |day, [first, second]| {
        let newcomer = job(second, "/db/new/base.fdb", "/bk/new/base.fbk", Some(10));
        job(first, BETA, "/bk/beta/base.fbk", Some(10)) + if day < 9 { &newcomer } else { "" }
    });
    nagios(&(both_firms(20..40, [ACME, BETA]) + &later), &[])
        .exits(2)
        .says(&format!("CRITICAL - {ACME}"));
}

#[test]
fn a_copy_that_was_once_backed_up_by_hand_does_not_hide_a_move() {
    let at =
        |days, database, file| nightly(days, |_, [start, _]| job(start, database, file, Some(10)));
    let by_hand = job(
        night(33) + TimeDelta::hours(9),
        "/tmp/erp.fdb",
        "/tmp/erp.fbk",
        Some(10),
    );
    let log = at(33..40, "/db/erp.fdb", "/bk/erp.fbk")
        + &by_hand
        + &at(20..33, "/db/erp.fdb", "/bk/erp.fbk")
        + &at(1..20, "/ssd/erp.fdb", "/nas/erp.fbk");
    nagios(&log, &[]).exits(0);
}

#[test]
fn choosing_a_database_keeps_the_failures_that_could_not_name_it() {
    let refused = |start| format!("{start} backup started\n{REFUSED}");
    let both = both_firms(3..9, [ACME, BETA]);
    let options = ["--database", "acme/base.fdb"];
    nagios(&(both.clone() + &refused(night(2))), &options)
        .exits(2)
        .says("connection rejected");
    nagios(&(refused(night(9)) + &both), &options).exits(0);

    let of_beta = quiet_job(night(2), "/bk/beta/base.fbk", "FAILED");
    nagios(&(both.clone() + &of_beta), &options).exits(0);
    let of_acme = quiet_job(
        night(3) + TimeDelta::hours(9),
        "/bk/acme/base.fbk",
        "FAILED",
    );
    nagios(&(both + &of_acme), &options).exits(2).says("FAILED");
}

#[test]
fn a_restore_of_a_copy_goes_by_the_name_of_its_folder() {
    let noon = night(1) + TimeDelta::hours(8);
    let site = Site::new();
    site.write("x.log", both_firms(1..9, [ACME, BETA])).write(
        "r.log",
        restore(noon, "/copy/acme/base.fbk", None)
            + &restore(noon + TimeDelta::hours(1), "/copy/beta/base.fbk", Some(900)),
    );
    let restores = &site.json(&["analyze", "."])["restores"];
    assert_eq!(column(restores, "backup_of"), format!("{ACME} {BETA}"));
    site.run(&["analyze", ".", "-f", "nagios"])
        .exits(2)
        .says("restore FAILED");
}
