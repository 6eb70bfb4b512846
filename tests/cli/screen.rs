//! The text report: one screen, and nothing in it that contradicts or says nothing.

use crate::support::{Site, fixture, names_in, nightly_log};
use gbakmeter::words::{Language, Title};
use serde_json::{Value, json};

pub fn every_fixture() -> Vec<String> {
    let mut inputs = [
        "logs",
        "gbak",
        "benchmarks",
        "diagnoses",
        "format-1/history.jsonl",
        "format-1/baselines/before",
        "erp.log",
        "",
    ]
    .map(fixture)
    .to_vec();
    for folder in ["logs", "diagnoses", "checks"] {
        inputs.extend(
            names_in(fixture(folder).as_ref())
                .iter()
                .map(|name| fixture(&format!("{folder}/{name}"))),
        );
    }
    inputs
}

#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn text_fits_25_lines_of_80_columns_and_ends_with_the_next_step() {
    let site = Site::new();
    let long_error = format!(
        "gbak: ERROR:{}\ngbak:Exiting before completion due to errors\n",
        "word ".repeat(400)
    );
    site.write("long.log", long_error)
        .write("check.json", check_report().to_string());
    let inputs = [
        every_fixture(),
        vec!["long.log".into(), "check.json".into()],
    ]
    .concat();
    for language in Language::all() {
        let next_step = language.words().say(&Title::Next);
        for input in &inputs {
            let analyze = |more: &[&str]| {
                site.run(&[&["analyze", input, "--lang", language.code], more].concat())
                    .out
            };
            let screen = analyze(&[]);
            assert!(screen.lines().count() <= 25, "{screen}");
            for text in [screen, analyze(&["--verbose"])] {
                assert_eq!(text.lines().find(|line| line.chars().count() > 80), None);
                assert!(
                    text.rsplit("\n\n").next().unwrap().starts_with(&next_step),
                    "{text}"
                );
            }
        }
    }
}

/// A real `check` of a cached database on an 18 MB/s disk.
fn check_report() -> Value {
    let history = std::fs::read_to_string(fixture("format-1/history.jsonl")).unwrap();
    serde_json::from_str(history.lines().next().unwrap()).unwrap()
}

fn verbose(report: &Value) -> String {
    let text = Site::new()
        .write("r.json", report.to_string())
        .run(&["analyze", "r.json", "--verbose"])
        .out;
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn only_a_caveat_that_could_change_the_decision_is_on_the_screen() {
    let site = Site::new();
    site.write("r.json", check_report().to_string());
    assert!(
        !site
            .run(&["analyze", "r.json"])
            .says("reads only 18.0 MB/s")
            .out
            .contains("published survey")
    );
    site.run(&["analyze", "r.json", "--verbose"])
        .says("published survey")
        .says("kernel");
    site.run(&["analyze", "r.json", "-f", "html"])
        .says("published survey")
        .says("package fio");
    site.run(&["rate", "1GB", "10s"])
        .says("Unknown")
        .says("smaller than 5 GB");
    assert!(
        !site
            .run(&["rate", "1GB", "10m"])
            .out
            .contains("smaller than")
    );
    site.run(&["analyze", &fixture("logs")])
        .says("Add --verbose");
}

#[test]
fn a_fall_is_never_followed_by_an_all_clear() {
    let seconds = (0..40).map(|night| Some(if night < 20 { 200 } else { 450 } + night % 3));
    let site = Site::new();
    let ran = site
        .write("x.log", nightly_log("erp", seconds))
        .run(&["analyze", "x.log"]);
    let ran = ran
        .says("Speed fell 55%")
        .says("still faster than 20 MB/s")
        .says("Ask what changed");
    assert!(!ran.out.contains("normal") && !ran.out.contains("concern"));
}

#[test]
fn another_cause_and_the_answer_tell_one_story() {
    let ran = Site::new().run(&["analyze", &fixture("diagnoses/small-blobs-tcp.json")]);
    assert!(
        !ran.says("The connection is the limit")
            .says("It did not limit this backup")
            .out
            .contains("Unknown")
    );
}

#[test]
fn a_figure_is_shown_only_if_it_says_something() {
    let whole = verbose(&check_report());
    assert!(
        whole.contains("can reach 10.6 MB/s to 18.0 MB/s") && !whole.contains("Nearest published")
    );

    let mut report = check_report();
    report["probes"][0]["mb_per_s"] = json!(1.4);
    report["probes"][1]["on_database_file"] = json!(false);
    report["backups"][0]["evidence"]["engine_read"] = json!(2_u64 << 30);
    let wide = verbose(&report);
    assert!(
        wide.contains("cannot be faster than 18.0") && !wide.contains("read from disk"),
        "{wide}"
    );
    assert!(
        wide.contains("reads a scratch file on the volume of /srv/db/erp.fdb"),
        "{wide}"
    );

    report["probes"] = json!([report["probes"][2]]);
    let target_only = verbose(&report);
    assert!(
        !target_only.contains("On these disks") && !target_only.contains("`gbakmeter probe /"),
        "{target_only}"
    );
}

#[test]
fn markdown_names_its_one_source_only_where_it_helps() {
    let markdown = Site::new()
        .run(&["analyze", &fixture("erp.log"), "-f", "md"])
        .out;
    let rows: Vec<&str> = markdown
        .lines()
        .filter(|line| line.starts_with("| 2025"))
        .collect();
    assert!(
        rows.len() == 10 && rows.iter().all(|row| !row.contains("erp.log")),
        "{markdown}"
    );
}

#[test]
#[cfg(unix)]
fn a_wrapped_command_can_be_pasted() {
    let site = Site::new();
    let report = fixture("checks/database-capped-blind.json");
    let text = site.run(&["analyze", &report, "--verbose"]).out;
    let (_, command) = text.split_once("    fio ").unwrap();
    let echo = format!("echo fio {}", command.split_once("\n\n").unwrap().0);
    let pasted = site.program("sh", &["-c", &echo]).output().unwrap().stdout;
    let markdown = site.run(&["analyze", &report, "-f", "md"]).out;
    assert!(markdown.contains(&format!("    {}", str::from_utf8(&pasted).unwrap())));
}
