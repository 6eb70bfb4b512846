//! The three parts and the cause, on reports recorded by `scripts/lab/checks`.

use crate::support::{FORMATS, Site, fixture, names_in};
use serde_json::{Value, json};

fn recorded(name: &str) -> Value {
    let text = std::fs::read_to_string(fixture(&format!("checks/{name}.json"))).unwrap();
    serde_json::from_str(&text).unwrap()
}

fn judged(report: &Value) -> Value {
    Site::new()
        .write("r.json", report.to_string())
        .json(&["analyze", "r.json"])
}

/// The verdict, the limit, and then each part's verdict.
fn verdicts(report: &Value) -> String {
    let parts = &report["conclusion"]["parts"];
    let fields = [
        &report["conclusion"]["disk"],
        &report["backups"][0]["limited_by"],
        &parts["reading"]["disk"],
        &parts["committing"]["disk"],
        &parts["writing"]["disk"],
    ];
    fields.map(|field| field.as_str().unwrap()).join(" ")
}

#[test]
fn each_recorded_check_gets_its_verdict_and_a_step_that_is_not_itself() {
    for (name, disk, limit, finding, advice) in [
        (
            "database-capped-blind",
            "slow",
            "database_disk",
            "database disk is slow",
            "hosting team",
        ),
        (
            "backup-capped-blind",
            "slow",
            "backup_disk",
            "backup disk is slow",
            "hosting team",
        ),
        (
            "writes-very-late-blind",
            "slow",
            "cpu",
            "Commits are slow",
            "hosting team",
        ),
        (
            "slow-reads-blind",
            "slow",
            "database_disk",
            "one page at a time",
            "hosting team",
        ),
        (
            "small-blobs-blind",
            "likely_ok",
            "connection",
            "The connection is the limit",
            "-se localhost/3071:service_mgr",
        ),
        (
            "starved-classic-blind",
            "unproven",
            "cpu",
            "processor is overloaded",
            "processor",
        ),
        (
            "rival-backup-open",
            "suspect",
            "database_disk",
            "Other work was using",
            "what else was using",
        ),
        (
            "cached-blind",
            "unproven",
            "cpu",
            "was not tested",
            "--scratch",
        ),
    ] {
        let report = judged(&recorded(name));
        let conclusion = &report["conclusion"];
        let (said, next) = (
            conclusion["finding"].as_str().unwrap(),
            conclusion["next_step"].as_str().unwrap(),
        );
        assert!(
            verdicts(&report).starts_with(&format!("{disk} {limit}")),
            "{name}: {}",
            verdicts(&report)
        );
        assert!(
            said.contains(finding) && next.contains(advice),
            "{name}: {said} {next}"
        );
        assert!(!next.contains("Run `gbakmeter check"), "{name}");
    }
}

#[test]
fn the_readme_shows_a_recorded_check_as_it_is_printed() {
    let printed = Site::new()
        .run(&["analyze", &fixture("checks/writes-very-late-blind.json")])
        .out;
    assert!(
        include_str!("../../README.md").contains(&printed),
        "{printed}"
    );
}

#[test]
fn neither_a_starved_processor_nor_other_users_convict_a_disk() {
    let committing = |change: Value| {
        let mut report = recorded("writes-very-late-blind");
        for (field, value) in change.as_object().unwrap() {
            report["commits"][0][field] = value.clone();
        }
        let part = judged(&report)["conclusion"]["parts"]["committing"].take();
        ["disk", "not_tested"]
            .map(|field| part[field].as_str().unwrap_or("-"))
            .join(" ")
    };
    assert_eq!(
        committing(json!({"processor_share": 0.2})),
        "unproven busy_processor"
    );
    assert_eq!(
        committing(json!({"processor_share": 0.2, "p10_latency_us": 900.0})),
        "ok -"
    );
    assert_eq!(
        committing(json!({"other_transactions": 2000})),
        "unproven other_users"
    );
    assert_eq!(committing(json!({"other_transactions": 40})), "suspect -");
    let behind_one_user = json!({"other_transactions": 40, "seconds": 3.4, "p10_latency_us": 66000.0, "latency_us": 83000.0});
    assert_eq!(committing(behind_one_user), "slow -");
}

#[test]
fn a_point_more_or_less_of_waiting_does_not_turn_the_verdict() {
    let text = std::fs::read_to_string(fixture("diagnoses/database-capped-tcp.json")).unwrap();
    for (busy, expected) in [(0.99, "slow database_disk"), (0.55, "suspect unknown")] {
        for waited in [0.35, 0.49, 0.5, 0.6] {
            let mut report: Value = serde_json::from_str(&text).unwrap();
            let evidence = &mut report["backups"][0]["evidence"];
            evidence["time"] = json!({"read_wait": waited, "running": 1.0 - waited});
            evidence["database_volume"]["busy"] = json!(busy);
            assert!(
                verdicts(&judged(&report)).starts_with(expected),
                "{busy} {waited}"
            );
        }
    }
}

#[test]
fn suspect_tests_outweigh_a_fast_backup_and_no_good_rating_heads_them() {
    let mut report = recorded("healthy-open");
    assert!(verdicts(&judged(&report)).starts_with("ok "));
    report["probes"][0]["mean_latency_us"] = json!(4000.0);
    report["probes"][0]["delivered_mb_per_s"] = json!(2.0);
    let conclusion = judged(&report)["conclusion"].take();
    assert_eq!(conclusion["disk"], "suspect");
    assert_eq!(
        conclusion["headline"],
        "database-1: the database disk is SUSPECT"
    );
}

#[test]
fn a_check_without_commits_is_never_ok_even_through_csv() {
    let mut report = recorded("healthy-open");
    report["commits"] = json!([]);
    let site = Site::new();
    site.write("r.json", report.to_string())
        .run(&["analyze", "r.json", "-o", "r.csv"])
        .exits(0);
    assert_eq!(
        site.json(&["analyze", "r.csv"])["conclusion"]["disk"],
        "unproven"
    );
}

#[test]
fn a_setting_that_stops_read_ahead_is_named_before_the_disk() {
    let mut report = recorded("slow-reads-blind");
    report["probes"][0]["mean_latency_us"] = json!(1200.0);
    report["probes"][1]["mb_per_s"] = json!(6.0);
    report["probes"][1]["delivered_mb_per_s"] = json!(6.0);
    let site = Site::new();
    site.write("r.json", report.to_string())
        .run(&["analyze", "r.json", "-f", "md"])
        .says("Yes. This was measured")
        .says("under 0.391 ms")
        .says("--rw=randread");
    report["backups"][0]["facts"]["page_buffers"] = json!(100_000);
    site.write("r.json", report.to_string())
        .run(&["analyze", "r.json"])
        .says("Possibly")
        .says("FileSystemCacheThreshold");
}

#[test]
fn firebird_5_with_idle_cores_is_told_of_workers() {
    let mut report = recorded("small-blobs-blind");
    let finding = |report: &Value| judged(report)["conclusion"]["finding"].to_string();
    report["backups"][0]["experiments"]["processor"]["idle_cores"] = json!(7);
    assert!(!finding(&report).contains("-par"));
    report["backups"][0]["facts"]["server_version"] = json!("5.0.4");
    assert!(finding(&report).contains("-par 4"));
    report["backups"][0]["experiments"]["processor"]["idle_cores"] = json!(1);
    assert!(!finding(&report).contains("-par"));
}

#[test]
fn a_projection_is_a_range_or_nothing() {
    let mut report = recorded("database-capped-blind");
    let range = judged(&report)["backups"][0]["projected_range"].take();
    // 200 MB at 15 MB/s, less a burst of two seconds.
    assert!(
        range[0].as_f64() < Some(11.5) && range[1].as_f64() > Some(13.5),
        "{range}"
    );
    report["backups"][0]["experiments"]["other_tables"] = json!(100 << 20);
    assert!(judged(&report)["backups"][0]["projected_seconds"].is_null());
}

#[test]
fn the_switches_are_named_at_any_speed() {
    let paste = "$ time gbak -b localhost:erp erp.fbk\nreal\t8m12.000s\n$ ls -l erp.fbk\n-rw-r--r-- 1 fb fb 10737418240 Mar  3 02:08 erp.fbk\n";
    Site::new()
        .write("paste.txt", paste)
        .run(&["analyze", "paste.txt"])
        .says("20.8 MB/s")
        .says("Without -se")
        .says("Without -g");
}

/// Three runs of a recorded check, with its commits changed.
fn three_runs(commits_us: Option<[f64; 3]>) -> String {
    let mut history = String::new();
    for run in 0..3 {
        let mut report = recorded("healthy-open");
        report["backups"][0]["started"] = json!(format!("2025-03-0{}T02:00:00", run + 1));
        match commits_us {
            Some(times) => report["commits"][0]["latency_us"] = json!(times[run]),
            None => report["commits"] = json!([]),
        }
        history += &format!("{report}\n");
    }
    history
}

#[test]
fn commits_decide_a_comparison_once_they_can_be_felt() {
    let site = Site::new();
    site.write("before.jsonl", three_runs(Some([300.0, 340.0, 310.0])))
        .write("alike.jsonl", three_runs(Some([450.0, 420.0, 480.0])))
        .write("slow.jsonl", three_runs(Some([16000.0, 16100.0, 15900.0])))
        .write("without.jsonl", three_runs(None));
    site.run(&["compare", "before.jsonl", "alike.jsonl"])
        .exits(0)
        .says("SAME");
    site.run(&["compare", "before.jsonl", "slow.jsonl"])
        .exits(1)
        .says("WORSE: commit time");
    site.run(&["compare", "without.jsonl", "slow.jsonl"])
        .exits(0);
}

#[test]
fn a_history_of_checks_keeps_the_parts_of_the_latest() {
    let mut earlier = recorded("healthy-open").to_string();
    earlier.push('\n');
    let latest = recorded("writes-very-late-blind").to_string();
    let site = Site::new();
    site.write("h.jsonl", earlier + &latest);
    site.run(&["analyze", "h.jsonl"])
        .says("Commits are slow")
        .says("committing SLOW");
    site.run(&["analyze", "h.jsonl", "-f", "nagios"])
        .exits(1)
        .says("commits were slow");
}

#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn every_check_fits_the_screen_and_reads_back_from_csv() {
    let site = Site::new();
    for name in names_in(fixture("checks").as_ref()) {
        let input = fixture(&format!("checks/{name}"));
        let screen = site.run(&["analyze", &input]).out;
        assert!(
            screen.lines().count() <= 25 && !screen.contains("--verbose"),
            "{screen}"
        );
        for format in FORMATS {
            let printed = site.run(&["analyze", &input, "-f", format]).out;
            assert!(
                printed.to_lowercase().contains("commit"),
                "{name} as {format}"
            );
        }
        site.run(&["analyze", &input, "-o", "r.csv"]).exits(0);
        assert_eq!(
            verdicts(&site.json(&["analyze", "r.csv"])),
            verdicts(&site.json(&["analyze", &input])),
            "{name}"
        );
    }
}
