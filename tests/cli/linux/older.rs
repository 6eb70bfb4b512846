//! Firebird 2.5's gbak, by stand-ins, and a kernel that is too old.

use super::lab::{Server, small_site, succeed};
use crate::support::{PROGRAM, Ran, Site};

/// It refuses what that release's `burp.cpp` refuses, in the same words, and leaves the rest to a real gbak.
fn stand_in(site: &Site, patch: u32) {
    let script = format!(
        r#"#!/bin/bash
echo "$*" >>calls
refuse() {{ printf '%s\n' "$@" 'gbak:Exiting before completion due to errors' >&2; exit 1; }}
if [[ $* == -z ]]; then
  echo 'gbak:gbak version LI-V2.5.{patch}.26540 Firebird 2.5'
  refuse 'gbak: ERROR:requires both input and output filenames'
elif (({patch} < 5)) && [[ " $* " == *' -st '* ]]; then
  refuse 'gbak:unknown switch "ST"' 'gbak:legal switches are:' 'gbak: ERROR:found unknown switch'
elif (({patch} == 2)) && [[ " $* " == *' -v '*' stdout ' ]]; then
  refuse 'gbak: ERROR:standard output is not supported when using split operation or in verbose mode'
fi
exec gbak "$@"
"#
    );
    site.write("old-gbak", script).write("calls", "");
    succeed(&mut site.program("chmod", &["+x", "old-gbak"]));
}

#[test]
#[ignore = "needs Firebird"]
fn each_release_is_asked_only_for_what_it_can_do() {
    let site = small_site();
    let server = Server::start(&site);
    for patch in [1, 2, 4, 9] {
        for options in [&[][..], &["--for", "5s"], &["--service"]] {
            stand_in(&site, patch);
            let run = [
                "run",
                &server.database,
                "out",
                "--gbak",
                "./old-gbak",
                "-f",
                "json",
            ];
            let report = server.run(&[&run, options].concat()).exits(0).json();
            assert!(report["backups"][0]["bytes"].as_u64() > Some(2 << 20));
            let calls = site.read("calls");
            assert_eq!(
                (calls.lines().count(), calls.contains("-st")),
                (2, patch >= 5),
                "{calls}"
            );
        }
    }
}

#[test]
#[ignore = "needs Firebird"]
fn check_works_on_early_2_5_and_an_unknown_switch_is_named() {
    let site = small_site();
    let server = Server::start(&site);
    stand_in(&site, 2);
    let target = [&server.database, "out", "--gbak", "./old-gbak"];
    let report = server
        .run(&[&["check", "-f", "json"][..], &target].concat())
        .exits(0)
        .json();
    assert_eq!(report["backups"][0]["status"], "ok");
    server
        .run(&[&["run"][..], &target, &["--", "-st", "T"]].concat())
        .exits(2)
        .says("unknown switch \"ST\"");
}

#[test]
#[ignore = "needs Firebird"]
fn an_old_kernel_is_named_and_the_nightly_backup_still_runs() {
    let site = small_site();
    let on_2_6 = |line: &str| -> Ran {
        let mut command = site.program("setarch", &["--uname-2.6", PROGRAM]);
        command.args(line.split(' ')).output().unwrap().into()
    };
    on_2_6("check db.fdb out")
        .exits(2)
        .says("needs Linux 3.2 or later, and this is 2.6");
    on_2_6("run -- gbak -b db.fdb out/a.fbk")
        .exits(0)
        .says("not rated");
    on_2_6("analyze out").exits(0);
}
