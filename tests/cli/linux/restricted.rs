//! Machines that show little.

use super::lab::small_site;
use crate::support::{PROGRAM, Ran, Site};

/// Runs a script with /proc and /sys hidden, no home, and a current folder that is read-only.
fn blindfolded(site: &Site, script: &str) -> Ran {
    let prelude = "site=$PWD; mkdir -p here; mount -t tmpfs -o ro none here; cd here; mount -t tmpfs none /sys; mount -t tmpfs none /proc";
    let mut command = site.program(
        "unshare",
        &["-rm", "sh", "-ec", &format!("{prelude}; {script}")],
    );
    command
        .env("GBAKMETER", PROGRAM)
        .env_remove("HOME")
        .output()
        .unwrap()
        .into()
}

#[test]
#[ignore = "needs Firebird and user namespaces"]
fn without_counters_the_speed_stands_and_the_cause_is_unknown() {
    let site = small_site();
    for command in [
        "run $site/db.fdb $site/out --embedded",
        "run -- gbak -b -g $site/db.fdb $site/kept.fbk 2>&1",
    ] {
        let report = blindfolded(&site, &format!("$GBAKMETER -f json {command}"))
            .exits(0)
            .json();
        assert!(
            report["backups"][0]["mb_per_s"].is_number()
                && report["backups"][0]["limited_by"] == "unknown"
        );
    }
    blindfolded(&site, "$GBAKMETER run $site/db.fdb --embedded")
        .exits(2)
        .says("cannot write in");
    blindfolded(&site, "$GBAKMETER probe $site/db.fdb --time 0.3s")
        .exits(0)
        .says("write test was skipped")
        .says("random read");
    assert!(crate::support::names_in(&site.path("out")).is_empty());
}

#[test]
#[ignore = "needs Firebird and user namespaces"]
fn watch_times_a_writer_that_it_cannot_see() {
    let site = super::lab::large_site();
    let script = "$GBAKMETER watch $site/out --count 2 -o $site/seen.json & sleep 1
        gbak -b -g $site/db.fdb $site/out/1.fbk 30m $site/out/2.fbk; sleep 1; gbak -b -g $site/db.fdb $site/out/3.fbk; timeout 30 tail --pid $! -f /dev/null";
    blindfolded(&site, script).exits(0);
    let backups = &site.json(&["analyze", "seen.json"])["backups"];
    assert_eq!(crate::support::column(backups, "status"), "ok ok");
    assert!(
        backups[0]["bytes"] == backups[1]["bytes"] && backups[0]["seconds"].as_f64() > Some(0.3)
    );
}
