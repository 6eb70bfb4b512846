//! Our own reports among the logs add no record, and hide none.

use crate::screen::every_fixture;
use crate::support::{Site, fixture, gbak_lines, read_both_ways};
use clap::ValueEnum;
use gbakmeter::ingest::{self, Options};
use gbakmeter::model::{Measurements, Seconds, Status};
use gbakmeter::render::{Format, Manner, render};
use gbakmeter::verdict::{Limits, judge};
use gbakmeter::words::Language;

fn night(day: u32) -> String {
    let lines = gbak_lines("/db/shop.fdb", "/backup/shop.fbk", 1 << 30);
    format!(
        "2025-03-0{day} 03:00:00 backup started\n{lines}2025-03-0{day} 03:01:00 backup finished\n"
    )
}

/// In each language and each format that a script could append to its log.
fn reports_of(measured: &Measurements) -> Vec<String> {
    let judged = judge(
        measured,
        Limits {
            window: Some(Seconds::HOUR),
            ..Limits::default()
        },
    );
    let mut reports = Vec::new();
    for &format in Format::value_variants() {
        if matches!(format, Format::Json | Format::Csv | Format::Html) {
            continue;
        }
        for language in Language::all() {
            for is_verbose in [false, true] {
                let mut report = Vec::new();
                render(
                    &judged,
                    Manner {
                        format,
                        language,
                        is_verbose,
                    },
                    &mut report,
                )
                .unwrap();
                reports.push(
                    anstream::adapter::strip_str(str::from_utf8(&report).unwrap()).to_string(),
                );
            }
        }
    }
    reports.dedup();
    reports
}

#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn a_report_in_a_log_changes_nothing() {
    for input in every_fixture() {
        let mut measured = ingest::read(&[input.into()], &Options::default(), |_, _| {}).unwrap();
        // A report that names the file which it made is that backup's record.
        for backup in &mut measured.backups {
            backup.file = None;
        }
        for report in reports_of(&measured) {
            let quoted = String::from_iter(report.lines().map(|line| format!("> {line}\r\n")));
            let from_a_browser = report.replace("  ", "\u{a0} ");
            let (first, second) = (night(1), night(2));
            let log = [&*report, &first, &report, &from_a_browser, &second, &quoted].concat();
            let read = read_both_ways(log.as_bytes());
            let backups = read
                .backups
                .iter()
                .map(|backup| (backup.status(), backup.seconds()));
            assert_eq!(
                Vec::from_iter(backups),
                [(Status::Ok, Some(Seconds(60.0))); 2],
                "{report}"
            );
            assert!(
                read.restores.is_empty() && read.probes.is_empty(),
                "{report}"
            );
        }
    }
}

#[test]
fn a_report_beside_the_logs_is_passed_over_and_alone_it_leads_to_json() {
    let site = Site::new();
    site.write("job/a.log", night(1));
    for name in ["r.txt", "r.md", "r.html", "r.nagios", "r.prom"] {
        let path = format!("job/{name}");
        site.run(&["analyze", &fixture("erp.log"), "--lang", "ru", "-o", &path]);
        site.run(&["analyze", &path])
            .exits(2)
            .says("`-o report.json`");
    }
    let report = site.json(&["analyze", "job"]);
    assert_eq!(report["backups"].as_array().unwrap().len(), 1);
    site.run(&["analyze", "job", "--verbose"])
        .says("passed over");
}

#[test]
fn a_scripts_lines_that_look_like_ours_are_read() {
    let log = format!("{}\n{}\nNext: copy it to tape\n", night(1), night(2));
    assert_eq!(read_both_ways(log.as_bytes()).backups.len(), 2);

    let report = Site::new().run(&["rate", "1GB", "1m"]).out;
    for failure in [
        "gbakmeter_job.sh: backup failed with code 1",
        "   backup failed",
    ] {
        let log = format!("2025-03-01 03:00:00 backup of a.fdb started\n{report}{failure}\n");
        let backups = read_both_ways(log.as_bytes()).backups;
        assert_eq!(backups[0].status(), Status::Failed, "{failure}");
    }
}

#[test]
fn a_report_in_a_file_still_tells_a_job_of_its_error() {
    let site = Site::new();
    let quiet = site.run(&["analyze", &fixture("logs"), "-o", "r.prom"]);
    assert_eq!(quiet.exits(0).err, "");
    site.write("a.log", "")
        .run(&["analyze", "a.log", "-o", "r.html"])
        .exits(2)
        .says("Nothing found; written to r.html");
}
