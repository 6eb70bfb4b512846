//! Restore tests, and the databases whose backups they read.

use super::seeded::{DATABASE, REFUSED, backup, night, restore};
use crate::support::{Site, column, fixture, gbak_lines, report_of};
use chrono::TimeDelta;

fn noon(days_ago: i64) -> chrono::NaiveDateTime {
    night(days_ago) + TimeDelta::hours(8)
}

/// Two databases, whose backups are `erp_DATE.fbk` and `night.fbk`.
fn site() -> Site {
    let site = Site::new();
    let of_crm = |day| {
        backup(night(day), "/db/crm.fdb", 9 << 30, 200)
            .replace(&format!("erp_{}", night(day).format("%Y%m%d")), "night")
    };
    site.write(
        "erp.log",
        (1..9)
            .rev()
            .map(|day| backup(night(day), DATABASE, 10 << 30, 200))
            .collect::<String>(),
    );
    site.write("crm.log", (1..9).rev().map(of_crm).collect::<String>());
    site
}

#[test]
fn a_restore_goes_to_the_database_whose_backup_it_read() {
    let site = site();
    let files = [
        "/backup/night.fbk",
        r"T:\copy\NIGHT.FBK",
        "/backup/erp_20200101.fbk",
        "crm.fbk",
        "other.fbk",
    ];
    site.write(
        "restore.log",
        files.map(|file| restore(noon(1), file, Some(900))).concat(),
    );
    assert_eq!(
        column(&site.json(&["analyze", "."])["restores"], "backup_of"),
        "/db/crm.fdb /db/crm.fdb /db/erp.fdb /db/crm.fdb -"
    );
    assert_eq!(
        column(
            &site.json(&["analyze", ".", "--database", "crm"])["restores"],
            "seconds"
        ),
        "900 900 900"
    );
}

#[test]
fn a_file_that_two_databases_use_in_turn_is_of_the_one_that_wrote_it_last() {
    let mut log = String::new();
    for (hour, database) in [(0, "a.fdb"), (2, "b.fdb")] {
        let start = night(1) + TimeDelta::hours(hour);
        log += &format!(
            "{start} backup started\n{}",
            gbak_lines(database, "/tmp/t.fbk", 1 << 30)
        );
        log += &restore(start + TimeDelta::hours(1), "/tmp/t.fbk", Some(900));
    }
    assert_eq!(
        column(&report_of(&log)["restores"], "backup_of"),
        "a.fdb b.fdb"
    );
}

#[test]
fn a_failed_restore_is_critical_until_one_of_that_database_succeeds() {
    let site = site();
    let mut log = restore(noon(4), "night.fbk", None) + &restore(noon(3), "erp.fbk", Some(900));
    let nagios = |log: &str| {
        site.write("restore.log", log)
            .run(&["analyze", ".", "-f", "nagios"])
    };
    nagios(&log)
        .exits(2)
        .says("crm.fdb: 46.1 MB/s")
        .says("restore FAILED (string truncated)");
    site.run(&["analyze", ".", "-f", "prometheus"])
        .says(r#"gbakmeter_restore_success{database="/db/crm.fdb",tool="gbak"} 0"#)
        .says(r#"gbakmeter_restore_success{database="/db/erp.fdb",tool="gbak"} 1"#);
    log += &restore(noon(2), "night.fbk", Some(900));
    nagios(&log)
        .exits(0)
        .says("'crm.fdb_restore_duration'=900s");
    nagios(&(log.clone() + &restore(noon(1), "unknown.fbk", None)))
        .exits(2)
        .says("unknown.fbk: restore FAILED");

    // One that fails before it names anything may be of either.
    log += &format!(
        "{} restore started\n{REFUSED}",
        noon(2) + TimeDelta::hours(2)
    );
    nagios(&log).exits(2).says("connection rejected");
    nagios(&(log + &restore(noon(1), "night.fbk", Some(900)))).exits(0);
}

#[test]
fn a_machine_for_restore_tests_is_judged_by_them_unless_a_gate_asks_for_backups() {
    let site = Site::new();
    site.write("a/r.log", restore(noon(2), "erp.fbk", Some(900)));
    site.run(&["analyze", "a", "-f", "nagios"])
        .exits(0)
        .says("no backups in the input");
    site.run(&["analyze", "a", "-f", "nagios", "--max-age", "9d"])
        .exits(2);
    site.write(
        "b/r.log",
        restore(noon(2) - TimeDelta::hours(1), "erp.fbk", None),
    );
    site.run(&["analyze", ".", "-f", "nagios"])
        .exits(2)
        .says("erp.fbk on b: restore FAILED");
}

#[test]
fn a_database_shows_its_restores_time_parts_trend_and_age() {
    let site = site();
    let times = [(29, 900), (22, 900), (15, 1200), (8, 1200)];
    site.write(
        "restore.log",
        times
            .map(|(day, time)| restore(night(day) - TimeDelta::hours(4), "night.fbk", Some(time)))
            .concat(),
    );
    for format in ["text", "markdown", "html"] {
        site.run(&["analyze", "crm.log", "restore.log", "-f", format])
            .says("restored in 20 min: 13 min 20 s for the data, 6 min 40 s for the indexes")
            .says("+33.3% over 4 restores")
            .says("8 days ago");
    }
    site.run(&["analyze", ".", "-f", "influx"])
        .says("seconds=1200,data_seconds=800,index_seconds=400");
}

#[test]
fn the_indexes_are_timed_by_gbaks_statistics_or_by_a_loggers_stamps() {
    let real = |name: &str| std::fs::read_to_string(fixture(&format!("gbak/{name}.log"))).unwrap();
    let milliseconds = |log: &str| {
        report_of(log)["restores"][0]["index_seconds"]
            .as_f64()
            .map(|time| (time * 1000.0).round())
    };
    assert_eq!(
        ["fb3-restore-stat", "fb5-restore-stat", "fb3-restore"]
            .map(|name| milliseconds(&real(name))),
        [Some(17.0), Some(11.0), None]
    );
    let (mut stamped, mut clock) = (String::new(), noon(1));
    for line in real("fb3-restore").lines() {
        stamped += &format!("{clock} {line}\n");
        clock += TimeDelta::seconds(if line.contains("deferred index") {
            300
        } else {
            0
        });
    }
    assert_eq!(milliseconds(&stamped), Some(300_000.0));
}

#[test]
fn neither_another_database_nor_the_metadata_alone_clears_a_failed_restore() {
    let site = site();
    let into =
        |database, day, file, seconds| restore(noon(day), file, seconds).replace("trial", database);
    for file in ["stdin", "20200101.fbk"] {
        site.write(
            "restore.log",
            into("erp", 2, file, None) + &into("crm", 1, file, Some(900)),
        );
        site.run(&["analyze", ".", "-f", "nagios"])
            .exits(2)
            .says("CRITICAL - erp.fdb");
    }
    let partial = restore(noon(1), "erp.fbk", Some(3)).replace(
        "started\n",
        "started\n$ gbak -c -v -m erp.fbk /test/trial.fdb\n",
    );
    site.write(
        "restore.log",
        restore(noon(2), "erp_Mon_09Nov2026.fbk", None) + &partial,
    );
    site.run(&["analyze", "."])
        .says("1 failed to restore; worst is erp.fdb")
        .says("run the restore again");
}

#[test]
fn tests_of_two_backups_that_restore_to_one_name_both_count() {
    let site = site();
    site.write("a.log", restore(noon(1), "erp_20200101.fbk", None));
    site.write("b.log", restore(noon(1), "night.fbk", None));
    site.write("copy.log", site.read("b.log"));
    assert_eq!(
        column(&site.json(&["analyze", "."])["restores"], "backup_of"),
        "/db/erp.fdb /db/crm.fdb"
    );
}

#[test]
fn a_restore_counts_once_though_its_script_names_the_file_before_the_copy() {
    let site = site();
    site.write("gbak.log", restore(noon(1), "/local/night.fbk", Some(900)))
        .write("job.log", restore(noon(1), "/backup/night.fbk", Some(900)));
    assert_eq!(
        column(&site.json(&["analyze", "."])["restores"], "backup_of"),
        "/db/crm.fdb"
    );
}

#[test]
fn a_saved_report_beside_a_fleets_logs_repeats_no_restore() {
    let site = Site::new();
    let mut tests = String::new();
    for (hour, firm) in [(0, "a"), (1, "b")] {
        let file = format!("/backup/{firm}.fbk");
        let of_night = |day| {
            format!(
                "{} backup started\n{}",
                night(day),
                gbak_lines(DATABASE, &file, (hour + 1) << 30)
            )
        };
        site.write(
            &format!("all/{firm}/x.log"),
            [3, 2, 1].map(of_night).concat(),
        );
        tests += &restore(noon(1) + TimeDelta::hours(hour as i64), &file, Some(900));
    }
    site.write("all/tests.log", tests);
    let alone = site.json(&["analyze", "all"]);
    assert_eq!(column(&alone["restores"], "server"), "a b");
    site.write("saved.json", alone.to_string());
    let together = site.json(&["analyze", "all", "saved.json"]);
    assert_eq!(column(&together["restores"], "server"), "a b");
    assert_eq!(column(&together["databases"], "backups"), "3 3");
}
