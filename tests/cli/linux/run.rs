//! `run` with the embedded engine.

use super::lab::{
    large_site, processes_of, signal, small_site, succeed, wait_for_gbak, with_small_volume,
};
use crate::support::{Ran, Site, has_note, names_in};
use rustix::process::Signal;
use std::os::unix::fs::PermissionsExt;

#[test]
#[ignore = "needs Firebird"]
fn a_named_backup_is_kept_private_and_restores() {
    let site = small_site();
    let backup = &site.json(&["run", "--embedded", "db.fdb", "out/kept.fbk"])["backups"][0];
    let file = site.path("out/kept.fbk").metadata().unwrap();
    assert_eq!(
        (backup["bytes"].as_u64(), file.permissions().mode() & 0o777),
        (Some(file.len()), 0o600)
    );
    assert_eq!(
        (
            backup["facts"]["page_bytes"].as_u64(),
            backup["tables"][0]["name"].as_str()
        ),
        (Some(8192), Some("ORDERS"))
    );
    assert_eq!(names_in(&site.path("out")), ["kept.fbk"]);
    succeed(&mut site.program("gbak", &["-c", "out/kept.fbk", "restored.fdb"]));
}

#[test]
#[ignore = "needs Firebird"]
fn odd_names_work_and_a_throwaway_leaves_nothing() {
    let site = small_site();
    for name in ["my base.fdb", "склад.fdb", "./-g.fdb"] {
        std::fs::copy(site.path("db.fdb"), site.path(name)).unwrap();
        site.run(&["run", "--embedded", name, "out"])
            .exits(0)
            .says("MB/s");
        site.run(&["run", "--embedded", name, &format!("{name} копия.fbk")])
            .exits(0);
        assert!(site.path(&format!("{name} копия.fbk")).is_file());
    }
    assert_eq!(names_in(&site.path("out")), [""; 0]);
}

#[test]
#[ignore = "needs Firebird"]
fn existing_files_are_safe() {
    let site = small_site();
    let old = std::fs::read(crate::support::fixture("gbak/fb3-plain.fbk")).unwrap();
    site.write("notes.fbk", "mine")
        .run(&["run", "--embedded", "db.fdb", "notes.fbk", "--overwrite"])
        .exits(2)
        .says("not a gbak backup");
    site.write("old.fbk", &old)
        .run(&["run", "--embedded", "db.fdb", "old.fbk"])
        .exits(2)
        .says("--overwrite");
    site.run(&["run", "--embedded", "absent.fdb", "old.fbk", "--overwrite"])
        .exits(2)
        .says("The database was not found")
        .says("FAILED");
    assert!(std::fs::read(site.path("old.fbk")).unwrap() == old);
    site.run(&["run", "--embedded", "old.fbk", "db.fdb", "--overwrite"])
        .exits(2)
        .says("is a database");
    for option in ["--output", "--record"] {
        site.run(&[
            "run",
            "--embedded",
            "db.fdb",
            "new.fbk",
            option,
            "./new.fbk",
        ])
        .exits(2)
        .says("is the backup");
        site.run(&[
            "run", option, "new.fbk", "--", "gbak", "-b", "db.fdb", "new.fbk",
        ])
        .exits(0)
        .says("is the backup");
        std::fs::remove_file(site.path("new.fbk")).unwrap();
    }
    site.run(&["run", "--embedded", "db.fdb", "--", "-rep"])
        .exits(2)
        .says("restore switch");
    site.run(&["run", "--embedded", "db.fdb", "old.fbk", "--overwrite"])
        .exits(0);
    assert!(site.path("old.fbk").metadata().unwrap().len() > 1 << 20);
}

#[test]
fn a_missing_gbak_is_explained() {
    let site = Site::new();
    site.run(&["run", "--embedded", "db.fdb", "--gbak", "./absent"])
        .exits(2)
        .says("gbak was not found");
    site.write("a:b.fdb", "")
        .run(&["run", "--embedded", "a:b.fdb"])
        .exits(2)
        .says("colon");
    site.run(&["run", "--service", "far.invalid:erp"])
        .exits(2)
        .says("could not be removed");
}

#[test]
#[ignore = "needs Firebird"]
fn extra_switches_are_passed_and_noted() {
    let site = small_site();
    let backup =
        &site.json(&["run", "--embedded", "db.fdb", "out", "--", "-M", "-g"])["backups"][0];
    assert!(backup["bytes"].as_u64() < Some(10_000) && has_note(backup, "partial"));
    site.run(&["run", "--embedded", "db.fdb", "out", "--", "-zip"])
        .exits(2)
        .says("-zip needs Firebird 4");
}

#[test]
#[ignore = "needs Firebird"]
fn a_volume_is_never_filled() {
    let site = large_site();
    let refused = with_small_volume(&site, "20m", "$GBAKMETER run --embedded db.fdb out")
        .exits(2)
        .says("not enough free space");
    // The backup is well over 60% of this database, so it outgrows the room that was thought enough.
    let room = (site.path("db.fdb").metadata().unwrap().len() * 66 / 100).to_string();
    let stopped = with_small_volume(
        &site,
        &room,
        "$GBAKMETER run --embedded db.fdb out/kept.fbk",
    )
    .exits(2)
    .says("space");
    assert!(!refused.out.contains("LEFT") && !stopped.out.contains("LEFT"));
}

#[test]
#[ignore = "needs Firebird"]
fn gbaks_disk_full_prompt_does_not_hang() {
    let site = small_site();
    let script = "trap '' XFSZ; ulimit -f 4096; exec \"$0\" run --embedded db.fdb out";
    Ran::from(
        site.program("sh", &["-c", script, crate::support::PROGRAM])
            .output()
            .unwrap(),
    )
    .exits(2)
    .says("ran out of room");
    assert_eq!(names_in(&site.path("out")), [""; 0]);
}

#[test]
#[ignore = "needs Firebird"]
fn ctrl_c_leaves_nothing() {
    let site = large_site();
    for target in ["out", "out/kept.fbk"] {
        let child = site
            .command(&["run", "--embedded", "db.fdb", target])
            .spawn()
            .unwrap();
        wait_for_gbak(&site);
        signal(&child, Signal::INT);
        Ran::from(child.wait_with_output().unwrap())
            .exits(2)
            .says("interrupted");
        assert_eq!(
            (names_in(&site.path("out")), processes_of(&site)),
            (vec![], vec![])
        );
    }
}

#[test]
#[ignore = "needs Firebird"]
fn repeats_pool_only_runs_with_the_same_cache() {
    let site = small_site();
    let report = site.json(&["run", "--embedded", "db.fdb", "out", "--repeat", "3"]);
    let counted: Vec<_> = report["backups"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|backup| backup["trial"] == "repeat")
        .collect();
    assert!(
        counted.len() == 3
            && counted
                .iter()
                .all(|backup| backup["cache"] == counted[0]["cache"])
    );
    assert!(report["summaries"][0]["runs"] == 3 && report["summaries"][0]["interval"].is_array());
}

#[test]
#[ignore = "needs Firebird"]
fn a_sample_of_unknown_tables_projects_nothing_and_leaves_nothing() {
    let site = large_site();
    let backup = &site.json(&["run", "--embedded", "db.fdb", "out", "--for", "0.5s"])["backups"][0];
    assert_eq!(backup["basis"], "sampled");
    assert!(backup["projected_seconds"].is_null());
    assert_eq!(
        (names_in(&site.path("out")), processes_of(&site)),
        (vec![], vec![])
    );
}
