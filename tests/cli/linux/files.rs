//! Other people's files, and ours when something goes wrong.

use super::lab::*;
use crate::support::{Ran, Site, has_note, names_in, wait_until};
use rustix::process::Signal;

#[test]
#[ignore = "needs Firebird"]
fn the_delta_of_a_locked_database_is_never_overwritten() {
    let site = small_site();
    succeed(&mut site.program("nbackup", &["-L", "db.fdb"]));
    let delta = std::fs::read(site.path("db.fdb.delta")).unwrap();
    site.run(&["run", "--embedded", "db.fdb", "db.fdb.delta", "--overwrite"])
        .exits(2)
        .says("not a gbak backup");
    site.run(&["rate", "1GB", "1m", "-o", "db.fdb.delta"])
        .exits(2)
        .says("will not replace");
    assert!(std::fs::read(site.path("db.fdb.delta")).unwrap() == delta);
}

#[test]
#[ignore = "needs Firebird"]
fn a_name_that_is_taken_meanwhile_costs_neither_file() {
    let site = large_site();
    for (name, option) in [("a", None), ("b", Some("--overwrite"))] {
        let target = format!("out/{name}.fbk");
        let child = site
            .command(&["run", "--embedded", "db.fdb", &target, "-f", "json"])
            .args(option)
            .spawn()
            .unwrap();
        wait_for_gbak(&site);
        site.write(&target, "mine");
        let backup = &Ran::from(child.wait_with_output().unwrap()).exits(2).json()["backups"][0];
        assert!(has_note(backup, "displaced") && site.read(&target) == "mine");
        assert_eq!(
            backup["bytes"],
            std::fs::metadata(backup["file"].as_str().unwrap())
                .unwrap()
                .len()
        );
    }
    assert_eq!(names_in(&site.path("out")).len(), 4);
}

#[test]
fn a_pipe_is_no_database_and_nothing_ignores_ctrl_c() {
    let site = Site::new();
    succeed(&mut site.program("mkfifo", &["pipe"]));
    for command in ["check", "run", "probe"] {
        site.run(&[command, "pipe", "."]).exits(2).says("database");
    }
    // Opening the report's pipe waits for a reader that never comes.
    let child = site
        .command(&[
            "probe", ".", "--time", "0.1s", "--size", "4MB", "-o", "pipe",
        ])
        .spawn()
        .unwrap();
    let waits_in = format!("/proc/{}/wchan", child.id());
    wait_until("it blocks", || {
        std::fs::read_to_string(&waits_in)
            .unwrap()
            .contains("partner")
    });
    signal(&child, Signal::INT);
    Ran::from(child.wait_with_output().unwrap())
        .exits(2)
        .says("interrupted");
}

#[test]
#[ignore = "needs Firebird"]
fn an_interrupted_baseline_leaves_no_folder() {
    let site = large_site();
    let child = site
        .command(&["baseline", "new/kept", "--embedded", "db.fdb", "out"])
        .spawn()
        .unwrap();
    wait_for_gbak(&site);
    signal(&child, Signal::TERM);
    Ran::from(child.wait_with_output().unwrap()).exits(2);
    assert!(!site.path("new").exists());
}

#[test]
#[ignore = "needs Firebird and root"]
fn check_blames_a_read_only_folder_and_clears_nothing() {
    let site = small_site();
    let server = Server::start_as(&site, Setup::APART);
    let check = ran(&mut as_user(
        &site,
        "",
        &["check", &server.database, "out", "-f", "json"],
    ));
    let check = check
        .exits(0)
        .says("give a folder that this account may write");
    assert!(!check.out.contains("may not be opened"));
    assert_eq!(check.json()["conclusion"]["disk"], "unproven");
    let mut refused = as_user(&site, "", &["check", &server.database, "out"]);
    ran(refused.env("ISC_PASSWORD", "Wrong4Sure"))
        .exits(2)
        .says("did not let us in");
}
