//! `probe`, `check` and pasted fio output.

use super::lab::{Disk, Server, small_site, succeed, with_small_volume};
use crate::support::{Site, column, has_note, names_in};

const PATTERNS: &str = "random_read sequential_read sequential_write";

#[test]
#[ignore = "needs Firebird, fio and root"]
fn no_mode_changes_the_database_or_leaves_a_file() {
    let site = small_site();
    let disk = Disk::new(&site);
    disk.take_database();
    let (before, names) = (
        std::fs::read(site.path("db.fdb")).unwrap(),
        names_in(&site.path("disk/mnt")),
    );
    for (options, engine, patterns) in [
        (&[][..], "builtin", format!("{PATTERNS} random_write")),
        (
            &["--fio", "--profile", "server"],
            "fio",
            format!("{PATTERNS} sequential_read random_read random_write"),
        ),
    ] {
        let report = site.json(
            &[
                &[
                    "probe",
                    "disk/mnt/db.fdb",
                    "disk/mnt",
                    "--time",
                    "1s",
                    "--size",
                    "16MB",
                ],
                options,
            ]
            .concat(),
        );
        let read = &report["probes"][0];
        assert_eq!(
            column(&report["probes"], "pattern"),
            patterns,
            "{}",
            report["notes"]
        );
        assert_eq!(
            (read["engine"].as_str(), read["on_database_file"].as_bool()),
            (Some(engine), Some(engine == "builtin"))
        );
        assert!(
            read["block_bytes"] == 8192
                && read["depth"] == 1
                && read["p99_latency_us"].as_f64() >= read["p95_latency_us"].as_f64()
        );
        assert!(std::fs::read(site.path("db.fdb")).unwrap() == before);
        assert_eq!(names_in(&site.path("disk/mnt")), names);
    }
}

#[test]
#[ignore = "needs user namespaces"]
fn memory_gives_no_verdict_and_a_full_volume_a_message() {
    let site = Site::new();
    std::fs::create_dir(site.path("out")).unwrap();
    let report = with_small_volume(&site, "20m", "$GBAKMETER probe out --time 0.3s -f json")
        .exits(0)
        .json();
    assert!(
        report["conclusion"]["disk"] == "unproven" && has_note(&report["probes"][0], "not_direct")
    );
    with_small_volume(&site, "2m", "$GBAKMETER probe out")
        .exits(2)
        .says("not enough free space");
}

#[test]
#[ignore = "needs fio"]
fn the_printed_job_runs_and_fios_text_and_json_agree() {
    let site = Site::new();
    let job = site
        .run(&["probe", "--print-job", "--profile", "server"])
        .exits(0)
        .out;
    site.write(
        "job.fio",
        job.replace("runtime=60", "runtime=1")
            .replace("size=1073741824", "size=16777216"),
    );
    let printed =
        succeed(&mut site.program("fio", &["--output-format=normal,json", "job.fio"])).out;
    let probes = site.write("printed", printed).json(&["analyze", "printed"])["probes"].take();
    let (json, text) = probes.as_array().unwrap().split_at(6);
    assert_eq!(column(&text.into(), "depth"), "1 1 1 1 128 16");
    for (json, text) in json.iter().zip(text) {
        assert!(
            ["pattern", "block_bytes", "depth"]
                .iter()
                .all(|&field| json[field] == text[field]),
            "{json}\n{text}"
        );
        for field in ["mb_per_s", "iops", "mean_latency_us", "p99_latency_us"] {
            assert!(
                (json[field].as_f64().unwrap() / text[field].as_f64().unwrap() - 1.0).abs() < 0.05,
                "{field}: {json}\n{text}"
            );
        }
    }
}

#[test]
#[ignore = "needs Firebird"]
fn check_gives_one_verdict_and_leaves_nothing() {
    let site = small_site();
    let server = Server::start(&site);
    let report = server
        .run(&["check", &server.database, "out", "-f", "json"])
        .exits(0)
        .json();
    assert_eq!(
        (
            column(&report["backups"], "status"),
            column(&report["probes"], "pattern")
        ),
        ("ok".into(), PATTERNS.into())
    );
    assert!(
        report["conclusion"]["disk"] == report["backups"][0]["disk"]
            && report["conditions"][0]["values"]["kernel"].is_string()
    );
    assert_eq!(
        (names_in(&site.path("out")), server.attachments()),
        (vec![], 0)
    );
}

#[test]
#[ignore = "needs Firebird"]
fn check_goes_on_without_gbak() {
    let site = small_site();
    site.run(&["check", "--embedded", "db.fdb", "out", "--gbak", "./absent"])
        .exits(0)
        .says("sample backup was skipped")
        .says("random read");
    site.run(&["check", "--embedded", "absent.fdb", "out"])
        .exits(2)
        .says("The database was not found");
    site.run(&[
        "check",
        "--embedded",
        "absent.fdb",
        "out",
        "--gbak",
        "./absent",
    ])
    .exits(2)
    .says("neither backed up nor found");
}
