//! What users stored with one release opens, whole, in every later one.

use crate::support::{Site, column, fixture};
use serde_json::Value;

/// Verdicts are worked out again on reading, and may improve.
const VERDICTS: [&str; 12] = [
    "conclusion",
    "changes",
    "databases",
    "summaries",
    "streams",
    "cross_check",
    "limited_by",
    "disk",
    "cache",
    "notes",
    "nearest_case",
    "projected_seconds",
];

#[track_caller]
fn assert_holds(read: &Value, stored: &Value) {
    match stored {
        Value::Object(fields) => {
            fields
                .iter()
                .filter(|(name, _)| !VERDICTS.contains(&name.as_str()))
                .for_each(|(name, value)| assert_holds(&read[name], value));
        }
        Value::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| assert_holds(&read[index], item)),
        _ => assert_eq!(read, stored),
    }
}

#[test]
fn a_format_1_baseline_opens_whole() {
    let baseline = fixture("format-1/baselines/before");
    let stored = serde_json::from_str(
        &std::fs::read_to_string(format!("{baseline}/baseline.json")).unwrap(),
    )
    .unwrap();
    assert_holds(&Site::new().json(&["analyze", &baseline]), &stored);
    Site::new()
        .run(&["compare", &baseline, &fixture("format-1/baselines/after")])
        .exits(1)
        .says("WORSE");
}

#[test]
fn a_format_1_history_opens_whole() {
    let path = fixture("format-1/history.jsonl");
    let records: Vec<Value> = std::fs::read_to_string(&path)
        .unwrap()
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let read = Site::new().json(&["analyze", &path]);
    for list in ["backups", "probes", "conditions"] {
        let stored: Vec<Value> = records
            .iter()
            .flat_map(|record| record[list].as_array().unwrap().clone())
            .collect();
        assert!(!stored.is_empty());
        assert_holds(&read[list], &stored.into());
    }
}

#[test]
fn json_survives_a_round_trip() {
    let site = Site::new();
    for input in ["logs", "format-1/history.jsonl"] {
        site.run(&["analyze", &fixture(input), "-o", "first.json"])
            .exits(0);
        assert_eq!(
            site.run(&["analyze", "first.json", "-f", "json"]).out,
            site.read("first.json")
        );
    }
}

#[test]
fn reports_saved_beside_their_inputs_add_nothing() {
    let site = Site::new();
    let refused = "gbak: ERROR:no\ngbak:Exiting before completion due to errors\n";
    site.write(
        "m.log",
        crate::support::nightly_log("erp", [Some(600), Some(700)]) + refused,
    );
    for report in ["a.csv", "z.json", "a.json", "a.html", "a.md", "a.txt"] {
        site.run(&["analyze", ".", "-o", report]).exits(0);
    }
    assert_eq!(
        column(&site.json(&["analyze", "."])["backups"], "status"),
        "ok ok failed"
    );
}

#[test]
fn a_newer_format_is_refused() {
    let site = Site::new();
    for newer in [
        "{\"format\":2,\"backups\":[]}",
        "{\"backups\":[{\"status\":\"new\"}],\"format\":2}",
    ] {
        site.write("new.json", newer)
            .run(&["analyze", "new.json"])
            .exits(2)
            .says("format 2")
            .says("upgrade gbakmeter");
    }
}

#[test]
fn jobs_may_record_at_once_and_after_a_torn_write() {
    let site = Site::new();
    site.write("history", "{\"format\":1,\"backups\":[{\"sour");
    let jobs: Vec<_> = (1..=12)
        .map(|size| {
            site.command(&["rate", &format!("{size}GB"), "1m", "--record", "history"])
                .spawn()
                .unwrap()
        })
        .collect();
    jobs.into_iter()
        .for_each(|job| assert!(job.wait_with_output().unwrap().status.success()));
    let report = site
        .run(&["analyze", "history", "-f", "json"])
        .exits(0)
        .says("A damaged record")
        .json();
    assert_eq!(column(&report["backups"], "status"), ["ok"; 12].join(" "));
}

#[test]
fn only_our_own_files_are_replaced_or_appended_to() {
    let site = Site::new();
    site.write("notes.txt", "mine")
        .run(&[
            "rate",
            "1GB",
            "1m",
            "--record",
            "history",
            "-o",
            "report.json",
        ])
        .exits(0);
    for (option, file) in [
        ("--output", "notes.txt"),
        ("--record", "notes.txt"),
        ("--output", "history"),
        ("--record", "report.json"),
    ] {
        let before = site.read(file);
        site.run(&["rate", "1GB", "1m", option, file])
            .exits(2)
            .says("will not");
        assert_eq!(site.read(file), before);
    }
    for format in crate::support::FORMATS.iter().chain(&["text"]) {
        site.run(&["rate", "9GB", "1m", "-o", "report.json", "-f", format])
            .exits(0);
    }
}

#[test]
fn a_file_that_only_resembles_a_report_is_not_replaced() {
    let site = Site::new();
    let mut lookalikes = vec![
        "record,artist,year\n1,Someone,1970\n".to_owned(),
        "To do\n\nNext: call the hosting team\n".to_owned(),
        "## Minutes\n\n**Next:** lunch\n".to_owned(),
        "{\n  \"format\": \"A4\"\n}\n".to_owned(),
        "gbakmeter_notes are kept here\n".to_owned(),
        "GBAKMETER OK - says the colleague\n".to_owned(),
    ];
    for format in [
        "text",
        "markdown",
        "html",
        "nagios",
        "prometheus",
        "influx",
        "json",
    ] {
        site.run(&["rate", "9GB", "1m", "-o", format, "-f", format])
            .exits(0);
        lookalikes.push(site.read(format) + "My own remark.\n");
    }
    lookalikes.push(site.read("markdown").replace("## ", "## Dear customer: "));
    for text in lookalikes {
        site.write("mine", &text)
            .run(&["rate", "1GB", "1m", "-o", "mine"])
            .exits(2)
            .says("will not replace");
        assert_eq!(site.read("mine"), text);
    }
    site.write("mine", "{\"format\":\"A4\"}\n")
        .run(&["rate", "1GB", "1m", "--record", "mine"])
        .exits(2);
}

#[test]
fn the_first_releases_reports_are_still_replaced() {
    let site = Site::new();
    for name in crate::support::names_in(fixture("format-1/reports").as_ref()) {
        site.write(
            &name,
            std::fs::read(fixture(&format!("format-1/reports/{name}"))).unwrap(),
        );
        site.run(&["rate", "9GB", "1m", "-o", &name]).exits(0);
    }
}

#[test]
fn every_field_column_and_metric_of_format_1_is_still_written() {
    fn assert_has_fields(now: &Value, then: &Value) {
        match then {
            Value::Object(fields) => {
                for (name, value) in fields {
                    assert_has_fields(now.get(name).unwrap_or_else(|| panic!("no {name}")), value);
                }
            }
            Value::Array(items) if !items.is_empty() => assert_has_fields(&now[0], &items[0]),
            _ => {}
        }
    }
    let site = Site::new();
    let stored =
        |name: &str| std::fs::read_to_string(fixture(&format!("format-1/{name}"))).unwrap();
    for name in ["reports/rate.json", "baselines/after/baseline.json"] {
        let now = site.json(&["analyze", &fixture(&format!("format-1/{name}"))]);
        assert_has_fields(&now, &serde_json::from_str(&stored(name)).unwrap());
    }
    let now = |format| site.run(&["rate", "21GB", "18m", "-f", format]).out;
    assert!(now("csv").starts_with(stored("reports/rate.csv").lines().next().unwrap()));
    let metrics = now("prometheus");
    assert!(
        stored("reports/rate.prom")
            .lines()
            .filter(|line| line.starts_with('#'))
            .all(|line| metrics.contains(line))
    );
}

#[test]
fn facts_that_format_1_has_only_as_notes_are_kept() {
    let note =
        |code| serde_json::json!({"code": code, "message": "Old words.", "detail": "x.log:3"});
    let codes = [
        "ambiguous_date",
        "joined",
        "relayed",
        "renamed",
        "no_facts",
        "copied",
        "assumed_clock",
        "estimated_size",
        "rounded",
    ];
    let stored = serde_json::json!({
        "format": 1,
        "backups": [{"source": "a", "status": "ok", "notes": codes.map(note)}],
        "probes": [{"source": "probe", "pattern": "sequential_write", "notes": [note("paced"), note("skipped")]}],
        "comparisons": [{"metric": "x", "before_runs": [1], "after_runs": [1], "unlike": "old reason"}],
        "notes": [note("preflight"), note("a_later_releases")],
    });
    let read = Site::new()
        .write("r.json", stored.to_string())
        .json(&["analyze", "r.json"]);
    assert!(
        column(&read["backups"][0]["notes"], "code").starts_with(&codes.join(" ")),
        "{read}"
    );
    assert_eq!(column(&read["probes"][0]["notes"], "code"), "paced skipped");
    assert_eq!(
        (&read["notes"], &read["comparisons"][0]["unlike"]),
        (&stored["notes"], &stored["comparisons"][0]["unlike"])
    );
}

#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn a_history_of_many_blocks_keeps_every_record_and_its_line() {
    let record = std::fs::read_to_string(fixture("diagnoses/database-capped-tcp.json")).unwrap();
    let mut record: Value = serde_json::from_str(&record).unwrap();
    let mut history = String::new();
    for line in 1..=3000 {
        record["backups"][0]["session"] = line.to_string().into();
        let text = format!("{{\"format\":1,\"backups\":{}}}", record["backups"]);
        history += if line == 2500 { &text[..200] } else { &text };
        history.push('\n');
    }
    assert!(history.len() > 9 << 20);
    let site = Site::new();
    site.write("h", history)
        .run(&["analyze", "h"])
        .says("2999 backups")
        .says("(h:2500)")
        .says("waited for it 81%");
    assert_eq!(
        site.json(&["analyze", "h"])["backups"][0]["evidence"]["timeline"],
        record["backups"][0]["evidence"]["timeline"]
    );
}
