//! Which folders, files and hosts are one server.

use super::seeded::{DATABASE, backup, failure, night};
use crate::support::{Site, column};
use chrono::TimeDelta;
use std::ops::Range;

/// Backups of so many GB, at so many hours after the usual one.
fn log(days_ago: Range<i64>, gigabytes: u64, hours: i64) -> String {
    let of_night = |day| {
        backup(
            night(day) + TimeDelta::hours(hours),
            DATABASE,
            (gigabytes << 30) - ((day as u64) << 20),
            300,
        )
    };
    days_ago.rev().map(of_night).collect()
}

fn site_of(files: &[(&str, String)]) -> Site {
    let site = Site::new();
    for (name, text) in files {
        site.write(&format!("all/{name}"), text);
    }
    site
}

/// Each database's server and its number of backups, in the order of the alphabet.
fn servers(site: &Site, options: &[&str]) -> String {
    let report = site.json(&[&["analyze", "all"], options].concat());
    let describe = |database: &serde_json::Value| {
        format!(
            "{}:{}",
            database["server"].as_str().unwrap_or("-"),
            database["backups"]
        )
    };
    let mut servers: Vec<String> = report["databases"]
        .as_array()
        .unwrap()
        .iter()
        .map(describe)
        .collect();
    servers.sort();
    servers.join(" ")
}

#[track_caller]
fn assert_servers(files: &[(&str, String)], expected: &str) {
    assert_eq!(servers(&site_of(files), &[]), expected);
}

#[test]
fn folders_with_their_own_backups_on_the_same_nights_are_servers() {
    assert_servers(
        &[("a/x.log", log(1..9, 10, 0)), ("b/x.log", log(1..9, 10, 3))],
        "a:8 b:8",
    );
    assert_servers(
        &[
            ("a/x.log", log(1..2, 10, 0)),
            ("b/x.log", failure(night(1))),
        ],
        "a:1 b:1",
    );
    assert_servers(
        &[
            ("a/x.log", failure(night(1))),
            ("b/x.log", failure(night(1))),
        ],
        "a:1 b:1",
    );
    // Among rivals, one that shares no night could follow either.
    let old = ("c/x.log", log(20..25, 10, 0));
    assert_servers(
        &[
            ("a/x.log", log(1..9, 10, 0)),
            ("b/x.log", log(1..9, 20, 0)),
            old,
        ],
        "a:8 b:8 c:5",
    );
}

#[test]
fn folders_that_follow_one_another_or_hold_the_same_backups_are_one() {
    assert_servers(
        &[
            ("old/x.log", log(9..20, 10, 0)),
            ("new/x.log", log(1..9, 10, 0)),
        ],
        "-:19",
    );
    assert_servers(
        &[
            ("logs/x.log", log(1..9, 10, 0)),
            ("copy/y.log", log(3..9, 10, 0)),
        ],
        "-:8",
    );
    // The log was moved on between two backups of one day.
    assert_servers(
        &[
            ("old/x.log", log(5..9, 10, 0)),
            ("new/x.log", log(1..6, 10, 6)),
        ],
        "-:9",
    );
    let sizeless = |day| {
        format!(
            "{} Starting backup of {DATABASE}\n{} Backup finished\n",
            night(day),
            night(day) + TimeDelta::seconds(302)
        )
    };
    assert_servers(
        &[
            ("script/x.log", (1..9).rev().map(sizeless).collect()),
            ("gbak/x.log", log(1..9, 10, 0)),
        ],
        "-:8",
    );
}

#[test]
fn a_folder_or_a_file_for_each_run_is_no_server() {
    for pattern in [
        "%Y-%m-%d_%H%M/x.log",
        "run %d.%m.%Y %H-%M/x.log",
        "erp_%Y%m%d_%H.log",
        "%j-%H.log",
        "at-%H.log",
    ] {
        let site = Site::new();
        for (day, hours) in (1..9).rev().flat_map(|day| [(day, 0), (day, 12)]) {
            let name = format!(
                "all/{}",
                (night(day) + TimeDelta::hours(hours)).format(pattern)
            );
            let earlier = std::fs::read_to_string(site.path(&name)).unwrap_or_default();
            site.write(&name, earlier + &log(day..day + 1, 10, hours));
        }
        assert_eq!(servers(&site, &[]), "-:16", "{pattern}");
    }
}

#[test]
fn a_server_is_found_at_any_depth_and_across_periods() {
    let (early, late) = (9..20, 1..9);
    let by_period = [
        ("q1/a/x.log", log(early.clone(), 10, 0)),
        ("q1/b/x.log", log(early.clone(), 20, 0)),
        ("q2/a/x.log", log(late.clone(), 10, 0)),
        ("q2/b/x.log", log(late.clone(), 20, 0)),
    ];
    assert_servers(&by_period, "a:19 b:19");
    let by_customer = [
        ("a/q1/x.log", log(early, 10, 0)),
        ("a/q2/x.log", log(late.clone(), 10, 0)),
        ("b/main/x.log", log(late.clone(), 20, 0)),
        ("b/spare/x.log", log(late, 30, 0)),
    ];
    assert_servers(&by_customer, "a:19 b/main:8 b/spare:8");
}

#[test]
fn files_and_rows_that_speak_against_one_server_are_kept_apart() {
    assert_servers(
        &[("a.log", log(1..9, 10, 0)), ("b.log", log(1..9, 20, 3))],
        "a:8 b:8",
    );
    let site = Site::new();
    for (day, (name, size)) in (1..9).flat_map(|day| [(day, ("srv01", 10)), (day, ("srv02", 20))]) {
        site.write(
            &format!("all/{name}_{}.log", night(day).format("%Y%m%d")),
            log(day..day + 1, size, 0),
        );
    }
    assert_eq!(servers(&site, &[]), "srv01:8 srv02:8");
    let sheet = "Servidor;Banco;Data;GB;Minutos\na;erp;2025-03-01;9;5\nb;erp;2025-03-01;9;5\n";
    assert_servers(&[("s.csv", sheet.to_owned())], "a:1 b:1");
    for same in ["\nA;", "\n;"] {
        assert_servers(&[("s.csv", sheet.replace("\nb;", same))], "-:2");
    }
}

fn history(host: &str, days_ago: Range<i64>, gigabytes: u64) -> String {
    let record = |day| {
        let backup = serde_json::json!({
            "source": "run", "database": DATABASE, "host": host, "session": format!("{gigabytes}-{day}"),
            "started": format!("{:?}", night(day)), "bytes": gigabytes << 30, "seconds": 300,
        });
        format!("{{\"format\":1,\"backups\":[{backup}]}}\n")
    };
    days_ago.rev().map(record).collect()
}

#[test]
fn a_host_names_its_server_unless_another_has_the_same_name() {
    let (first, second) = (
        ("a/h.jsonl", history("db1", 1..9, 10)),
        ("b/h.jsonl", history("db2", 9..12, 10)),
    );
    assert_servers(&[first.clone(), second], "db1:8 db2:3");
    assert_servers(
        &[first.clone(), ("b/h.jsonl", history("db1", 9..12, 10))],
        "-:11",
    );
    assert_servers(&[first, ("b/h.jsonl", history("db1", 1..9, 20))], "a:8 b:8");
}

#[test]
fn fleet_makes_each_folder_one_server_and_misses_none() {
    let site = site_of(&[
        ("a/x.log", log(9..20, 10, 0)),
        ("b/noon/x.log", log(1..9, 10, 8)),
        ("b/night/x.log", log(1..9, 10, 0)),
    ]);
    assert_eq!(servers(&site, &["--fleet"]), "a:11 b:16");
    site.write("all/c/readme.txt", "The logs will follow.");
    site.run(&["analyze", "all", "--fleet"])
        .says("no backup at all in its folder. (c)");
    site.run(&[
        "analyze",
        "all",
        "--fleet",
        "--since",
        &night(5).date().to_string(),
        "-f",
        "nagios",
    ])
    .exits(2)
    .says("(c)");

    let wrapped = site_of(&[
        ("top/a/x.log", log(1..9, 10, 0)),
        ("top/b/x.log", log(1..9, 20, 0)),
    ]);
    assert_eq!(servers(&wrapped, &["--fleet"]), "a:8 b:8");
}

#[test]
fn joining_never_removes_a_failure() {
    for (later, statuses) in [(0, "failed"), (60, "ok failed")] {
        let success = backup(
            night(1) + TimeDelta::seconds(later),
            DATABASE,
            10 << 30,
            300,
        );
        let site = site_of(&[("a.log", success), ("b.log", failure(night(1)))]);
        assert_eq!(
            column(&site.json(&["analyze", "all"])["backups"], "status"),
            statuses
        );
    }
}

#[test]
fn the_jobs_of_one_server_are_not_parted_by_their_names() {
    let nightly = || log(1..20, 10, 0);
    assert_servers(
        &[
            ("x.log", nightly()),
            (
                "manual/before.log",
                failure(night(12) + TimeDelta::hours(9)),
            ),
        ],
        "-:20",
    );
    assert_servers(
        &[
            ("Daily/x.log", nightly()),
            ("Weekly/x.log", log(5..6, 10, 9)),
        ],
        "-:20",
    );
    assert_servers(
        &[
            ("erp_night.log", nightly()),
            ("erp_noon.log", log(1..20, 10, 8)),
        ],
        "-:38",
    );
}

#[test]
fn one_customers_good_backups_never_hide_anothers_failure() {
    let failures = |days: Range<i64>| {
        days.rev()
            .map(|day| failure(night(day)))
            .collect::<String>()
    };
    let on_weekday = |first: i64, gigabytes| {
        (0..6)
            .rev()
            .map(|week| log(first + week * 7..first + week * 7 + 1, gigabytes, 0))
            .collect::<String>()
    };
    let undated =
        crate::support::gbak_lines(DATABASE, "x.fbk", 1).replace("gbak:closing", "gbak: ERROR:no");
    for (names, first, second) in [
        (["a.log", "b.log"], failures(1..9), log(1..9, 10, 3)),
        (
            ["a.log", "b.log"],
            log(2..9, 10, 0) + &failures(1..2),
            log(1..9, 10, 3),
        ),
        (
            ["a/x.log", "b/x.log"],
            on_weekday(10, 80) + &failures(3..4),
            on_weekday(1, 40),
        ),
        (
            ["a/x.log", "b/x.log"],
            log(10..20, 80, 0) + &failures(9..10),
            log(1..9, 3, 0),
        ),
        (
            ["a.log", "b.log"],
            log(2..3, 80, 0) + &failures(1..2),
            log(1..3, 2, 3),
        ),
        (["a/x.log", "b/x.log"], undated, log(1..9, 10, 0)),
    ] {
        let site = site_of(&[(names[0], first), (names[1], second)]);
        site.run(&["analyze", "all", "-f", "nagios"])
            .exits(2)
            .says("CRITICAL - erp.fdb on a: ")
            .says("FAILED");
    }
}

#[test]
fn fleet_names_its_inputs_and_owns_up_to_a_folder_with_two_servers() {
    let site = site_of(&[("a/x.log", log(1..9, 10, 0)), ("b/x.log", log(1..9, 20, 0))]);
    assert_eq!(
        column(
            &site.json(&["analyze", "--fleet", "all/*"])["databases"],
            "server"
        ),
        "a b"
    );
    site.write("all/b/spare/x.log", log(1..9, 40, 0));
    site.run(&["analyze", "--fleet", "all", "-f", "nagios"])
        .exits(1)
        .says("seems to hold several servers");
}

#[test]
fn one_backup_under_two_spellings_of_its_database_counts_once() {
    for (first, second) in [
        ("erp.fdb", "db1:/db/erp.fdb"),
        ("/Базы/erp.fdb", "/Áàçû/erp.fdb"),
    ] {
        let log = |database| backup(night(1), database, 1 << 30, 300);
        assert_servers(&[("a.log", log(first)), ("b.log", log(second))], "-:1");
    }
}
