//! Logs, and the traps in them.

use crate::support::{Site, column, fixture, gbak_lines, nightly_log, read_both_ways, report_of};
use serde_json::Value;

#[test]
fn the_sample_logs_give_their_expected_figures() {
    let cases: Value =
        serde_json::from_str(&std::fs::read_to_string(fixture("logs/expected.json")).unwrap())
            .unwrap();
    let site = Site::new();
    for (name, case) in cases.as_object().unwrap() {
        let ran = site.run(&["analyze", &fixture(&format!("logs/{name}")), "-f", "json"]);
        assert!(!ran.out.contains("Not4RealUse"), "{name}");
        let explained = site.run(&["analyze", &fixture(&format!("logs/{name}")), "--explain"]);
        assert!(!explained.out.contains("Not4RealUse"), "{name}");
        read_both_ways(&std::fs::read(fixture(&format!("logs/{name}"))).unwrap());
        let report = ran.json();
        let (found, wanted) = (
            report["backups"].as_array().unwrap(),
            case["backups"].as_array().unwrap(),
        );
        assert_eq!(found.len(), wanted.len(), "{name}");
        for (found, wanted) in found.iter().zip(wanted) {
            let is_near =
                |field: &str, slack: f64| match (found[field].as_f64(), wanted[field].as_f64()) {
                    (Some(found), Some(wanted)) => (found - wanted).abs() <= slack,
                    (found, wanted) => found == wanted,
                };
            let size_slack = wanted["bytes"].as_f64().unwrap_or(0.0)
                * case["size_tolerance"].as_f64().unwrap_or(0.0);
            assert_eq!(found["status"], wanted["status"], "{name}");
            assert!(is_near("bytes", size_slack), "{name}: {found}");
            assert!(
                if wanted["status"] == "failed" {
                    found["mb_per_s"].is_null()
                } else {
                    is_near("seconds", 1.0)
                },
                "{name}: {found}"
            );
            if let Some(started) = wanted["started"].as_str() {
                assert!(
                    found["started"].as_str().unwrap().starts_with(started),
                    "{name}: {found}"
                );
            }
        }
    }
}

#[test]
fn real_logs_agree_with_their_files_and_exit_codes() {
    let site = Site::new();
    for name in crate::support::names_in(fixture("gbak").as_ref()) {
        let Some(stem) = name.strip_suffix(".log") else {
            continue;
        };
        read_both_ways(&std::fs::read(fixture(&format!("gbak/{name}"))).unwrap());
        let mut report = site.json(&["analyze", &fixture(&format!("gbak/{name}"))]);
        assert_eq!(
            column(&report["restores"], "status"),
            if stem.contains("restore") { "ok" } else { "" },
            "{name}"
        );
        let backups = report["backups"].take();
        let is_silent =
            stem.contains("restore") || stem.contains("noverbose") || stem == "fb5-stdout";
        let status = if is_silent {
            ""
        } else if stem.contains("failed") {
            "failed"
        } else {
            "ok"
        };
        assert_eq!(column(&backups, "status"), status, "{name}");
        if let Some(file) = std::fs::metadata(fixture(&format!("gbak/{stem}.fbk")))
            .ok()
            .filter(|_| !is_silent)
        {
            assert_eq!(backups[0]["bytes"], file.len(), "{name}");
        }
    }
}

/// In a log, `{A}` and `{B}` stand for gbak's lines on two databases.
fn backups_in(log: &str) -> Value {
    let log = log
        .replace("{A}", &gbak_lines("a.fdb", "a.fbk", 1 << 30))
        .replace("{B}", &gbak_lines("b.fdb", "b.fbk", 2 << 30));
    report_of(&log)["backups"].take()
}

#[test]
fn durations_come_only_from_what_encloses_the_backup() {
    for (log, seconds, at_most) in [
        (
            "2025-03-18 02:00:00\n{A}2025-03-18 02:10:00\n{B}2025-03-18 02:30:00\n",
            "600 1200",
            "- -",
        ),
        (
            "2025-03-18 02:00:00\n{A}2025-03-19 02:00:00\n{A}",
            "- -",
            "- -",
        ),
        (
            "{A}2025-03-18 02:10:00 done\n{A}2025-03-19 02:11:00 done\n",
            "- -",
            "- -",
        ),
        ("02:00:00 start\n{A}{B}02:30:00 end\n", "- -", "1800 1800"),
        ("02:00:00 sweep started\n{A}02:30:00 end\n", "-", "1800"),
        (
            "02:00:00 sweep started\n02:20:00 sweep finished\n{A}02:30:00 end\n",
            "600",
            "-",
        ),
        (
            "02:00:00 start\n{A}02:30:00 compression finished\n",
            "-",
            "1800",
        ),
        (
            "02:00:00 start\n{A}02:10:00 compressing\n02:30:00 end\n",
            "600",
            "-",
        ),
        (
            "02:00:00 start\n{A}gbak:opened file a.fbk\ngbak:restoring table T\n02:30:00 end\n",
            "-",
            "1800",
        ),
        ("18.03.2025\n02:00\n{A}18.03.2025\n02:30\n", "1800", "-"),
        ("02:00\n{A}02:02\n", "-", "180"),
        ("1742266800\n{A}1742267400\n", "600", "-"),
        ("{A}1.10user 0.50system 1:02.50elapsed 2%CPU\n", "62.5", "-"),
        (
            "gbak:\u{a0} 62.500 62.000 closing\u{a0}file, and so on. 512\u{a0}bytes written\n",
            "62.5",
            "-",
        ),
        (
            "18.03.2025 22:00:00 Старт\n{A}Время выполнения: 00:10:00\n",
            "600",
            "-",
        ),
        ("18.03.2025 22:00:00 Alku\n{A}Kesto: 00:10:00\n", "-", "-"),
        (
            "2025-03-18 02:00:00 start\nPrevious backup: 2025-03-17 02:00:00\n{A}2025-03-18 02:10:00 end\n",
            "600",
            "-",
        ),
        (
            "2025-03-18 02:00:00 start\n{A}Done. Next backup at 2025-03-19 02:00:00\n",
            "-",
            "-",
        ),
        ("02:00:00 start\n{A}06:00:00 Starting sweep\n", "-", "14400"),
        (
            "02:00:00 start\n{A}02:40:00 Backup compressed and uploaded\n",
            "-",
            "2400",
        ),
        (
            "02:00:00 Backing up a\n{A}02:10:00 Backing up b\n{B}02:15:00 done\n",
            "600 300",
            "- -",
        ),
        (
            "{A}Start time: 02:00:00\nEnd time: 02:10:00\n{A}Start time: 02:00:00\nEnd time: 02:20:00\n",
            "600 1200",
            "- -",
        ),
        (
            "{A}gbak -b a.fdb a.fbk  1.00s user 0.50s system 2% cpu 10:00.50 total\n",
            "600.5",
            "-",
        ),
        (
            "[09:14:02] Ann: here is the log\n{A}[09:31:40] Bob: thanks\n",
            "-",
            "-",
        ),
        ("{A}real 62.50\nuser 1.10\n", "62.5", "-"),
        ("{A}TotalSeconds      : 62,5\n", "62.5", "-"),
        ("{A}Backup took 5 min 3 s.\n", "303", "-"),
        ("{A}gzip a.fbk\nreal 5m0.000s\n", "-", "-"),
        (
            "02:00:00 gbak: starting\n{A}02:10:00 gbak: finished\n",
            "600",
            "-",
        ),
        (
            "02:00:00 backup started\n02:10:00 backup finished\n{A}",
            "600",
            "-",
        ),
        (
            "02:00:00 start\n{A}-rw-r--r-- 1 root root 1073741824 Mar 18 02:05 a.fbk\n02:10:00 end\n",
            "600",
            "-",
        ),
        (
            "gbak:  812.500 closing file, committing, and finishing. 512 bytes written\ngbak:  812.750 total statistics\n",
            "812.75",
            "-",
        ),
        (
            "gbak:  8.500 closing file, committing, and finishing. 512 bytes written\ngbak:  0.002 total statistics\n",
            "-",
            "-",
        ),
    ] {
        let backups = backups_in(log);
        assert_eq!(
            (
                column(&backups, "seconds"),
                column(&backups, "at_most_seconds")
            ),
            (seconds.into(), at_most.into()),
            "{log}"
        );
    }
}

#[test]
fn failures_are_counted_once_and_a_restores_is_not_a_backups() {
    const REFUSED: &str =
        "gbak: ERROR:connection rejected\ngbak:Exiting before completion due to errors\n";
    const CUT: &str =
        "gbak:readied database a.fdb for backup\ngbak:creating file a.fbk\ngbak:writing tables\n";
    for (log, statuses) in [
        (format!("{{A}}{REFUSED}{REFUSED}{{A}}"), "ok failed failed ok"),
        (format!("{CUT}2025-03-19 02:00:00 start\n{REFUSED}"), "incomplete failed"),
        (format!("{CUT}{REFUSED}gbak: ERROR:connection shutdown\n"), "failed"),
        (format!("{{A}}02:30:00 test restore\n{REFUSED}"), "ok"),
        (format!("{{A}}+ gbak -c a.fbk test.fdb\n{REFUSED}"), "ok"),
        ("02:00:00 gbak -b a.fdb a.fbk\n02:00:01 exit code 1\n".to_owned(), "failed"),
        ("02:00:00 gbak -b a.fdb a.fbk\n02:09:00 finished with no error\n".to_owned(), "unconfirmed"),
        ("02:00:00 gbak -b a.fdb a.fbk\n'gbak' is not recognized\n02:00:01 end\n".to_owned(), "failed"),
        ("02:00:00 gbak -b a.fdb a.fbk\nline 7: 4121 Killed gbak -b a.fdb a.fbk\n02:09:00 end\n".to_owned(), "failed"),
        (r#"{"log":"gbak:closing file, and so on. 512 bytes written\n","stream":"stdout","time":"2025-03-18T02:00:00Z"}"#.to_owned(), "ok"),
        ("We run gbak -b every night, and the backup started to be slow.\n".to_owned(), ""),
    ] {
        assert_eq!(column(&backups_in(&log), "status"), statuses, "{log}");
    }
}

#[test]
fn two_backups_that_share_a_log_at_once_are_not_given_each_others_figures() {
    let start = |name| {
        format!(
            "gbak:readied database {name}.fdb for backup\ngbak:creating file {name}.fbk\ngbak:writing tables\n"
        )
    };
    let close =
        |bytes| format!("gbak:closing file, committing, and finishing. {bytes} bytes written\n");
    let backups = backups_in(&format!(
        "02:00:00 start\n{}{}{}{}02:10:00 end\n",
        start("a"),
        start("b"),
        close(512),
        close(1024)
    ));
    assert_eq!(
        [column(&backups, "database"), column(&backups, "seconds")],
        ["- -", "- -"]
    );
}

#[test]
fn a_neighbouring_log_or_the_option_settles_day_and_month() {
    let night = |date: &str| {
        format!(
            "{date} 02:00:00 start\n{}{date} 02:10:00 end\n",
            gbak_lines("a.fdb", "a.fbk", 512)
        )
    };
    let site = Site::new();
    site.write("logs/1.log", night("05/06/2025"))
        .write("logs/2.log", night("13/06/2025"));
    let started = |arguments: &[&str]| site.json(arguments)["backups"][0]["started"].take();
    assert_eq!(started(&["analyze", "logs/1.log"]), Value::Null);
    assert_eq!(
        started(&["analyze", "logs/1.log", "--date-order", "mdy"]),
        "2025-05-06T02:00:00"
    );
    assert_eq!(started(&["analyze", "logs"]), "2025-06-05T02:00:00");
}

#[test]
fn patterns_read_a_log_without_gbaks_lines() {
    let site = Site::new();
    site.write(
        "x.log",
        "2025-03-18 02:00:00 job A\n2025-03-18 02:10:00 job Z\nwrote 1,5 GB\n2025-03-19 02:00:00 job A\n",
    );
    let patterns = [
        "--start-pattern",
        "job A",
        "--end-pattern",
        "job Z",
        "--size-pattern",
        "wrote (.*)",
    ];
    let backups = &site.json(&[&["analyze", "x.log"], &patterns[..]].concat())["backups"];
    assert_eq!(
        [column(backups, "status"), column(backups, "mb_per_s")],
        ["unconfirmed incomplete", "2.56 -"]
    );
}

#[test]
fn a_large_log_read_in_portions_keeps_every_night_and_its_line() {
    let filler = "gbak:10000 records written\n".repeat(600);
    let log = nightly_log("erp", (0..1200).map(|night| Some(600 + night)))
        .replace("gbak:writing tables\n", &filler);
    assert!(log.len() > 16 << 20);
    let backups = report_of(&log)["backups"].take();
    let wide: Vec<u8> = "\u{feff}"
        .encode_utf16()
        .chain(log.encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        Site::new().write("x.log", wide).json(&["analyze", "x.log"])["backups"],
        backups
    );
    let closings = log
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains("closing"));
    assert_eq!(
        column(&backups, "source"),
        closings
            .map(|(_, number)| format!("x.log:{number}"))
            .collect::<Vec<_>>()
            .join(" ")
    );
    assert_eq!(
        column(&backups, "seconds"),
        (600..1800)
            .map(|seconds| seconds.to_string())
            .collect::<Vec<_>>()
            .join(" ")
    );
}

#[test]
fn a_talkative_script_does_not_hide_its_backups() {
    let night = |day| {
        format!(
            "{}2025-03-{day} 02:00:00 start\n{{A}}2025-03-{day} 02:10:00 end\n",
            "gbak-job: idle\n".repeat(5000)
        )
    };
    assert_eq!(
        column(&backups_in(&(night(18) + &night(19))), "seconds"),
        "600 600"
    );
}

#[test]
fn a_lone_backup_shows_its_slowest_tables() {
    let report = Site::new().json(&["analyze", &fixture("logs/stat-tdrw-fb5-parallel.log")]);
    assert_eq!(
        column(&report["backups"][0]["tables"], "name"),
        "POD_IMAGE ROUTE"
    );
}
