//! The rules, on samples recorded by `scripts/lab/diagnoses`.

use crate::support::{Site, fixture};

#[test]
fn each_recorded_situation_gets_its_cause_and_next_step() {
    let site = Site::new();
    for (name, limit, disk, advice) in [
        ("short-rows-embedded", "cpu", "unproven", "gbakmeter probe"),
        (
            "database-capped-tcp",
            "database_disk",
            "slow",
            "for the hosting team",
        ),
        (
            "backup-capped-embedded",
            "backup_disk",
            "slow",
            "another physical disk",
        ),
        (
            "slow-reads-service",
            "database_disk",
            "slow",
            "for the hosting team",
        ),
        ("cached-embedded", "cpu", "unproven", "without the cache"),
        (
            "starved-tcp",
            "cpu",
            "unproven",
            "what else was using the processor",
        ),
        ("small-blobs-tcp", "connection", "unproven", "-se"),
        (
            "garbage-embedded",
            "garbage_collection",
            "unproven",
            "Add `-g`",
        ),
        (
            "watched-flush-service",
            "backup_disk",
            "slow",
            "another physical disk",
        ),
        ("one-disk-embedded", "disk", "slow", "another physical disk"),
    ] {
        let report = site.json(&["analyze", &fixture(&format!("diagnoses/{name}.json"))]);
        let backup = &report["backups"][0];
        assert_eq!(
            (backup["limited_by"].as_str(), backup["disk"].as_str()),
            (Some(limit), Some(disk)),
            "{name}"
        );
        assert!(
            report["conclusion"]["next_step"]
                .as_str()
                .unwrap()
                .contains(advice),
            "{name}"
        );
    }
}

#[test]
fn weaker_evidence_gives_unknown() {
    let recorded = std::fs::read_to_string(fixture("diagnoses/database-capped-tcp.json")).unwrap();
    let changes: [(&str, serde_json::Value, &str); 3] = [
        ("samples", 5.into(), "too short a time"),
        (
            "time",
            serde_json::json!({"mixed": 0.7, "read_wait": 0.3}),
            "work of other users",
        ),
        (
            "time",
            serde_json::json!({"unexplained": 1.0}),
            "does not show",
        ),
    ];
    for (field, value, reason) in changes {
        let mut report: serde_json::Value = serde_json::from_str(&recorded).unwrap();
        report["backups"][0]["evidence"][field] = value;
        Site::new()
            .write("r.json", report.to_string())
            .run(&["analyze", "r.json"])
            .says("cause is unknown")
            .says(reason)
            .says("Possibly");
    }
}

#[test]
fn processor_time_alone_must_fill_most_of_a_backup() {
    let recorded = std::fs::read_to_string(fixture("diagnoses/database-capped-tcp.json")).unwrap();
    for (least, most, limit, words) in [
        (0.8, 1.0, "cpu", "processor"),
        (0.6, 0.9, "unknown", "does not show"),
        (0.1, 0.2, "unknown", "for only 20% of the time"),
    ] {
        let mut report: serde_json::Value = serde_json::from_str(&recorded).unwrap();
        report["backups"][0]["evidence"] = serde_json::json!({
            "samples": 200,
            "observed": 20.0,
            "time": {"running": least, "unexplained": 1.0 - least},
            "waits_are_hidden": true,
            "computing_at_most": most,
        });
        let site = Site::new();
        site.write("r.json", report.to_string())
            .run(&["analyze", "r.json"])
            .says(words);
        assert_eq!(
            site.json(&["analyze", "r.json"])["backups"][0]["limited_by"],
            limit
        );
    }
}
