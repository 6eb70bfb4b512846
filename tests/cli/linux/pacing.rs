//! Disk tests run flat out only where nobody can be writing. `scripts/lab/accuracy` measures the effect.

use super::lab::*;
use crate::support::{Ran, column, has_note, wait_until};
use serde_json::Value;

const QUICK: [&str; 6] = ["--time", "1s", "--size", "16MB", "-f", "json"];
const HIDE_COUNTERS: &str =
    "for file in /sys/class/block/*/stat; do mount --bind /dev/null $file; done";

#[track_caller]
fn assert_paced(report: &Value) {
    assert_eq!(
        column(&report["probes"], "engine"),
        "builtin builtin builtin builtin"
    );
    assert!(
        report["probes"]
            .as_array()
            .unwrap()
            .iter()
            .all(|probe| has_note(probe, "paced") || probe["pattern"] == "random_write"),
        "{report}"
    );
    assert_ne!(report["conclusion"]["disk"], "ok");
}

#[test]
#[ignore = "needs Firebird, fio and root"]
fn fio_runs_only_on_a_disk_that_is_seen_to_be_unused() {
    let site = small_site();
    let disk = Disk::new(&site);
    disk.take_database();
    let server = Server::start_as(&site, Setup::APART);
    let probe = |prelude, options: &[&str]| {
        succeed(&mut as_user(
            &site,
            prelude,
            &[&["probe", "disk/mnt"], &QUICK[..], options].concat(),
        ))
        .json()
    };
    assert_eq!(
        column(&probe("", &["--fio"])["probes"], "engine"),
        "fio fio fio fio"
    );
    assert_paced(&probe(HIDE_COUNTERS, &["--fio"]));
    assert_paced(&probe(HIDE_PROCESSES, &["--fio"]));
    // The folder is all that is named, and the user is idle: only the open database shows the risk.
    let _user = server.attach();
    for options in [&[][..], &["--fio"], &["--profile", "server"]] {
        assert_paced(&probe("", options));
    }
}

#[test]
#[ignore = "needs Firebird, fio and root"]
fn fio_is_stopped_when_a_user_attaches() {
    let site = small_site();
    let disk = Disk::new(&site);
    disk.take_database();
    let server = Server::start_as(&site, Setup::APART);
    let arguments = [
        "probe", "disk/mnt", "--fio", "--time", "3s", "--size", "16MB", "-f", "json",
    ];
    let probe = as_user(&site, "", &arguments).spawn().unwrap();
    wait_until("fio runs", || {
        processes_of(&site)
            .iter()
            .any(|line| line.contains("--section"))
    });
    let _user = server.attach();
    assert_paced(&Ran::from(probe.wait_with_output().unwrap()).exits(0).json());
}
