//! The measuring commands on Windows, against `examples/stand_in_gbak.rs`.

use crate::support::{PROGRAM, Ran, Site, column, fixture, has_note, names_in, wait_until};
use std::sync::RwLock;
use std::time::Duration;

/// Which gbak or server is the only one depends on all the machine's processes.
static MACHINE: RwLock<()> = RwLock::new(());

const SIZE: u64 = (20 << 20) + 1024;

/// A site with a database's header, an empty folder `out`, and gbak in a usual install folder.
fn site() -> Site {
    let site = Site::new();
    let mut database = std::fs::read(fixture("gbak/fb3-db-header.bin")).unwrap();
    database.resize(8 << 20, 5);
    let stand_in = std::path::Path::new(PROGRAM)
        .with_file_name("examples")
        .join("stand_in_gbak.exe");
    site.write("db.fdb", database)
        .write(GBAK, std::fs::read(stand_in).unwrap());
    std::fs::create_dir(site.path("out")).unwrap();
    site
}

const GBAK: &str = r"Programs\Firebird\Firebird_3_0\gbak.exe";

fn run(site: &Site, arguments: &[&str]) -> Ran {
    site.command(arguments)
        .env("ProgramW6432", site.path("Programs"))
        .output()
        .unwrap()
        .into()
}

#[test]
fn run_finds_gbak_takes_a_drive_letter_and_leaves_nothing() {
    let _machine = MACHINE.read();
    let site = site();
    let database = site.path("db.fdb").display().to_string();
    let backup = &run(
        &site,
        &["run", "--embedded", &database, "out", "-f", "json"],
    )
    .exits(0)
    .json()["backups"][0];
    assert_eq!(
        (backup["bytes"].as_u64(), backup["route"].as_str()),
        (Some(SIZE), Some("embedded"))
    );
    // Windows does not show what a thread waits for.
    assert!(
        backup["limited_by"] == "unknown"
            && has_note(backup, "relayed")
            && names_in(&site.path("out")).is_empty()
    );

    run(&site, &["run", "--embedded", "db.fdb", r"out\копия 1.fbk"])
        .exits(0)
        .says("копия 1.fbk");
    assert_eq!(names_in(&site.path("out")), ["копия 1.fbk"]);
    run(&site, &["run", "--service", "localhost:erp", "out"])
        .exits(2)
        .says("could not be removed");
}

#[test]
fn a_wrapped_command_is_timed() {
    let _machine = MACHINE.read();
    let site = site();
    let gbak = site.path(GBAK).display().to_string();
    site.run(&[
        "run",
        "-o",
        "r.json",
        "--",
        &gbak,
        "-b",
        "-g",
        "-v",
        "db.fdb",
        r"out\a.fbk",
    ])
    .exits(0)
    .says("bytes written");
    assert_eq!(
        site.json(&["analyze", "r.json"])["backups"][0]["bytes"],
        SIZE
    );
}

#[test]
fn watch_waits_for_the_locked_file_and_never_gets_in_the_way() {
    let _machine = MACHINE.read();
    let site = site();
    let mut watch = site
        .command(&["watch", "out", "--count", "2", "-o", "seen.json"])
        .spawn()
        .unwrap();
    for _ in 0..2 {
        std::thread::sleep(Duration::from_secs(2));
        assert!(
            site.program(site.path(GBAK), &["-b", "db.fdb", r"out\a.fbk"])
                .status()
                .unwrap()
                .success()
        );
    }
    std::thread::sleep(Duration::from_millis(300));
    std::fs::rename(site.path(r"out\a.fbk"), site.path("moved.fbk")).unwrap();
    wait_until("watch ends", || watch.try_wait().unwrap().is_some());
    let backups = &site.json(&["analyze", "seen.json"])["backups"];
    assert_eq!(
        [column(backups, "status"), column(backups, "bytes")],
        ["ok ok".to_owned(), format!("{SIZE} {SIZE}")]
    );
    // The stand-in writes for one second and flushes for two.
    assert!(backups[0]["seconds"].as_f64() > Some(2.4), "{backups}");
}

#[test]
fn a_killed_run_takes_gbak_and_its_file_along() {
    let _machine = MACHINE.read();
    let site = site();
    let gbak = site.path(GBAK).display().to_string();
    let mut child = site
        .command(&[
            "run",
            "--embedded",
            "db.fdb",
            r"out\kept.fbk",
            "--gbak",
            &gbak,
        ])
        .spawn()
        .unwrap();
    let written = || {
        site.path("out")
            .read_dir()
            .unwrap()
            .flatten()
            .any(|file| std::fs::metadata(file.path()).is_ok_and(|file| file.len() > 0))
    };
    wait_until("gbak writes", written);
    child.kill().and_then(|()| child.wait()).unwrap();
    wait_until("the file is gone", || {
        names_in(&site.path("out")).is_empty()
    });
}

#[test]
fn probe_reads_the_database_and_leaves_nothing() {
    let _machine = MACHINE.read();
    let site = site();
    let report = site.json(&["probe", "db.fdb", "out", "--time", "0.5s", "--size", "8MB"]);
    assert_eq!(
        column(&report["probes"], "pattern"),
        "random_read sequential_read sequential_write random_write",
        "{}",
        report["notes"]
    );
    assert!(names_in(&site.path("out")).is_empty());
}

fn evidence_of(site: &Site, report: &str) -> serde_json::Value {
    site.json(&["analyze", report])["backups"][0]["evidence"].take()
}

/// Other tests share the processors, so it is asked only for far more than a sleeper's share.
#[track_caller]
fn assert_computed(evidence: &serde_json::Value) {
    assert_eq!(evidence["waits_are_hidden"], true, "{evidence}");
    assert!(
        evidence["time"]["running"].as_f64() > Some(0.3),
        "{evidence}"
    );
}

#[test]
fn the_servers_processor_time_tells_computing_from_waiting() {
    let _machine = MACHINE.write();
    let site = site();
    site.write("firebird.exe", std::fs::read(site.path(GBAK)).unwrap());
    let gbak = site.path(GBAK).display().to_string();
    let wrap = [
        "run",
        "-o",
        "r.json",
        "--",
        &gbak,
        "-b",
        "-g",
        "db.fdb",
        r"out\a.fbk",
    ];
    for computes in [true, false] {
        let mut server = site.program(site.path("firebird.exe"), &["login"]);
        let mut server = server
            .envs(computes.then_some(("STAND_IN_COMPUTES", "yes")))
            .spawn()
            .unwrap();
        let mut wrapper = site.command(&wrap);
        wrapper.env("STAND_IN_NOTES", site.path("login"));
        Ran::from(wrapper.output().unwrap()).exits(0);
        server.wait().unwrap();
        std::fs::remove_file(site.path("login")).unwrap();
        std::fs::remove_file(site.path(r"out\a.fbk")).unwrap();
        // A plain path leads to the server by XNET.
        assert_eq!(
            site.json(&["analyze", "r.json"])["backups"][0]["route"],
            "local_server"
        );
        if computes {
            assert_computed(&evidence_of(&site, "r.json"));
        } else {
            site.run(&["analyze", "r.json"])
                .says("so the backup mostly waited");
        }
    }
}

#[test]
fn watch_sees_the_only_gbak_compute() {
    let _machine = MACHINE.write();
    let site = site();
    let watch = site
        .command(&["watch", r"out\a.fbk", "-o", "seen.json"])
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_secs(2));
    let mut gbak = site.program(site.path(GBAK), &["-b", "db.fdb", r"out\a.fbk"]);
    assert!(
        gbak.env("STAND_IN_COMPUTES", "yes")
            .status()
            .unwrap()
            .success()
    );
    Ran::from(watch.wait_with_output().unwrap()).exits(0);
    assert_computed(&evidence_of(&site, "seen.json"));
}

#[test]
fn with_no_login_given_none_is_passed_on_so_that_windows_own_can_work() {
    let _machine = MACHINE.read();
    let site = site();
    for (database, user) in [
        ("xnet://erp", "nobody"),
        (r"\\.\C:\erp.fdb", "nobody"),
        ("db.fdb", "SYSDBA"),
    ] {
        let mut run = site.command(&["run", database, "out", "--gbak", GBAK]);
        run.env_remove("ISC_USER").env("STAND_IN_NOTES", "user.txt");
        run.args((user == "SYSDBA").then_some("--embedded"));
        Ran::from(run.output().unwrap()).exits(0);
        assert_eq!(site.read("user.txt"), user);
    }
}
