//! No false all-clear: gates look at every database and every failure.

use crate::support::{Site, column, nightly_log};

const REFUSED: &str =
    "gbak: ERROR:connection rejected\ngbak:Exiting before completion due to errors\n";

/// Twenty nights for each database; `row` gives the seconds and the status.
fn sheet(databases: &[&str], row: impl Fn(&str, u32) -> Option<(u32, &'static str)>) -> Site {
    let mut text = "date,database,GB,seconds,status\n".to_owned();
    for day in 10..30 {
        for database in databases {
            if let Some((seconds, status)) = row(database, day) {
                text += &format!(
                    "2025-03-{day},{database},5,{},{status}\n",
                    seconds + day % 2
                );
            }
        }
    }
    let site = Site::new();
    site.write("s.csv", text);
    site
}

fn compared(site: &Site, format: &str) -> crate::support::Ran {
    site.run(&["compare", "s.csv", "--at", "2025-03-20", "-f", format])
}

#[test]
fn a_database_that_fails_or_stops_after_the_change_is_not_overlooked() {
    let names = ["/a/erp.fdb", "/b/erp.fdb"];
    let failing = sheet(&names, |name, day| {
        Some((
            100,
            if name == names[1] && day >= 20 {
                "failed"
            } else {
                "ok"
            },
        ))
    });
    compared(&failing, "text")
        .exits(1)
        .says("WORSE: /b/erp.fdb")
        .says("100% of");
    for format in crate::support::FORMATS {
        assert!(!compared(&failing, format).out.contains("NaN"), "{format}");
    }
    let latest = sheet(&names, |name, day| {
        Some((
            100,
            if name == names[0] && day == 29 {
                "failed"
            } else {
                "ok"
            },
        ))
    });
    compared(&latest, "text").exits(1);
    let stopped = sheet(&names, |name, day| {
        (name == names[0] || day < 20).then_some((100, "ok"))
    });
    compared(&stopped, "text")
        .exits(3)
        .says("no backup with a speed after");
    compared(&sheet(&names, |_, _| Some((100, "ok"))), "text").exits(0);
}

#[test]
fn every_one_of_many_databases_decides_a_comparison() {
    let seconds = |name: &str, day| match (name, day) {
        ("fastest", ..20) => 20,
        ("fastest", _) => 100,
        _ => 300,
    };
    let site = sheet(&["a", "b", "c", "d", "e", "f", "fastest"], |name, day| {
        Some((seconds(name, day), "ok"))
    });
    compared(&site, "text").exits(1).says("WORSE: fastest");
}

#[test]
fn a_comparison_with_an_unreadable_input_is_an_error() {
    let site = Site::new();
    let log = nightly_log("erp", [Some(400), Some(401), Some(402)]);
    site.write("before.log", &log)
        .write("after/a.log", &log)
        .write("after/b.zip", b"PK\x03\x04cut");
    site.run(&["compare", "before.log", "after"]).exits(2);
}

#[test]
fn two_jobs_that_fail_in_the_same_second_are_two_failures() {
    let site = Site::new();
    let failure = format!("2025-01-03 02:00:00 start\n{REFUSED}");
    site.write("a.log", &failure).write("b.log", &failure);
    assert_eq!(
        column(&site.json(&["analyze", "."])["backups"], "status"),
        "failed failed"
    );

    for name in ["a", "b"] {
        site.write(
            &format!("{name}.log"),
            nightly_log(name, [Some(100); 2]) + &failure,
        );
    }
    assert_eq!(
        column(&site.json(&["analyze", "."])["databases"], "failed"),
        "1 1"
    );

    // The other job's good backup, later that night, must not hide it.
    site.write("a.log", nightly_log("a", [Some(100); 3]))
        .write("b.log", &failure);
    site.run(&["analyze", ".", "-f", "nagios"])
        .exits(2)
        .says("connection rejected");
}

fn history(site: &Site) -> String {
    for size in ["10GB", "11GB", "12GB"] {
        site.run(&["rate", size, "1m", "--record", "history"])
            .exits(0);
    }
    site.read("history")
}

#[test]
fn a_damaged_history_loses_only_its_damaged_lines() {
    let site = Site::new();
    let whole = history(&site);
    let (first, rest) = whole.split_at(whole.find('\n').unwrap() + 1);
    let zeros = "\0".repeat(20_000);
    let mut cases = vec![
        (format!("{zeros}{whole}"), 3),
        (format!("{whole}{zeros}"), 3),
        (format!("{first}{zeros}{rest}"), 3),
        (format!("{}{zeros}{rest}", &first[..100]), 2),
        (format!("{}{rest}", &first[..100]), 2),
        (format!("{}\n{rest}", "x".repeat(50_000)), 2),
    ];
    cases.extend(
        (1..first.len() - 1)
            .step_by(97)
            .map(|cut| (whole[cut..].to_owned(), 2)),
    );
    for (damaged, count) in cases {
        site.write("history", &damaged)
            .run(&["rate", "13GB", "1m", "--record", "history"])
            .exits(0);
        let report = site
            .run(&["analyze", "history", "-f", "json"])
            .exits(0)
            .says("damaged")
            .json();
        assert_eq!(
            report["backups"].as_array().unwrap().len(),
            count + 1,
            "{damaged}"
        );
    }
}

#[test]
fn a_gate_does_not_pass_on_a_history_whose_last_record_is_lost() {
    let site = Site::new();
    site.write(
        "history",
        history(&site) + "{\"format\":1,\"backups\":[{\"status\":\"fail",
    );
    site.run(&["analyze", "history", "--fail-below", "1"])
        .exits(3);
    site.run(&["analyze", "history", "-f", "nagios"])
        .exits(1)
        .says("last record is damaged");
    site.run(&["analyze", "history", "-f", "prometheus"])
        .says("gbakmeter_unreadable_inputs 1");

    let nights = sheet(&["erp"], |_, _| Some((100, "ok")));
    nights
        .run(&["analyze", "s.csv", "--record", "history"])
        .exits(0);
    nights.write(
        "history",
        nights.read("history") + "{\"format\":1,\"backups\":[{\"status\":\"fail",
    );
    nights
        .run(&["compare", "history", "--at", "2025-03-20"])
        .exits(3)
        .says("last record is damaged");
}

#[test]
fn a_date_in_the_future_is_not_fresh() {
    Site::new()
        .write("s.csv", "date,GB,seconds\n2090-01-01,5,60\n")
        .run(&["analyze", "s.csv", "--max-age", "26h"])
        .exits(3);
}

#[test]
fn prometheus_gets_the_time_of_this_report() {
    let metrics = Site::new()
        .run(&[
            "analyze",
            &crate::support::fixture("format-1/history.jsonl"),
            "-f",
            "prometheus",
        ])
        .out;
    let stamp = metrics
        .lines()
        .find_map(|line| line.strip_prefix("gbakmeter_report_timestamp_seconds "))
        .unwrap();
    assert!((chrono::Utc::now().timestamp() - stamp.parse::<i64>().unwrap()).abs() < 600);
}
