//! `run -- gbak …`

use super::lab::{PASSWORD, Server, large_site, processes_of, signal, small_site, succeed, wait_for_gbak};
use crate::support::{PROGRAM, Ran, Site, column, has_note, wait_until};
use rustix::process::Signal;

fn recorded(site: &Site) -> serde_json::Value {
    site.json(&["analyze", "history"])["backups"].take()
}

#[test]
#[ignore = "needs Firebird"]
fn the_command_keeps_its_output_and_every_form_gives_gbaks_own_size() {
    let site = small_site();
    let bare = succeed(&mut site.program("gbak", &["-b", "-g", "-v", "db.fdb", "a.fbk"]));
    assert_eq!(
        site.run(&["run", "--record", "history", "--", "gbak", "-b", "-g", "-v", "db.fdb", "a.fbk"])
            .exits(0)
            .says("MB/s")
            .out,
        bare.out
    );
    for form in [
        "gbak -b db.fdb 1.fbk 1m 2.fbk 1g 3.fbk",
        "nice gbak -b -v -st t -y log db.fdb y.fbk",
        "gbak -b db.fdb stdout | cat > piped",
        "gbak -b db.fdb stdout > sent",
    ] {
        succeed(&mut site.program("sh", &["-c", &format!("\"$0\" run --record history -- {form}"), PROGRAM]));
    }
    let (size, backups) = (site.path("a.fbk").metadata().unwrap().len(), recorded(&site));
    assert_eq!(column(&backups, "bytes"), vec![size.to_string(); 5].join(" "));
    assert_eq!(["piped", "sent"].map(|name| site.path(name).metadata().unwrap().len()), [size; 2]);
    assert!(has_note(&backups[3], "piped") && backups[2]["tables"][0]["name"] == "ORDERS");
}

#[test]
#[ignore = "needs Firebird"]
fn the_exit_code_is_gbaks_whatever_happens_to_the_report() {
    let site = small_site();
    site.run(&["run", "--record", "no/folder", "--fail-below", "1e9", "--", "gbak", "-b", "db.fdb", "a.fbk"])
        .exits(0)
        .says("cannot record");
    site.run(&["run", "--record", "history", "--", "gbak", "-c", "a.fbk", "restored.fdb"])
        .exits(0)
        .says("not rated");
    site.run(&["run", "--record", "history", "--", "gbak", "-b", "absent.fdb", "a.fbk"])
        .exits(1)
        .says("gbak: ERROR");
    site.run(&["run", "--", "./absent/gbak", "-b", "db.fdb", "a.fbk"]).exits(127);
    assert_eq!(column(&recorded(&site), "status"), "failed");
}

#[test]
#[ignore = "needs Firebird"]
fn gbak_gets_the_signals_and_nobody_sees_the_password() {
    let site = large_site();
    let server = Server::start(&site);
    let child = site
        .command(&[
            "run",
            "--",
            "gbak",
            "-b",
            "-user",
            "sysdba",
            "-PASS",
            PASSWORD,
            &server.database,
            "out/a.fbk",
        ])
        .spawn()
        .unwrap();
    wait_for_gbak(&site);
    wait_until("the password is accepted", || site.path("out/a.fbk").exists());
    let seen = processes_of(&site);
    assert!(seen.len() == 2 && !seen.concat().contains(PASSWORD), "{seen:?}");
    // gbak itself sometimes carries on after SIGTERM; this one always ends it.
    signal(&child, Signal::USR1);
    let ran = Ran::from(child.wait_with_output().unwrap()).exits(128 + Signal::USR1.as_raw()).says("FAILED");
    assert!(!ran.err.contains(PASSWORD));
}

#[test]
#[ignore = "needs Firebird"]
fn nohup_still_shields_the_backup() {
    let site = large_site();
    let child = site
        .program("nohup", &[PROGRAM, "run", "--", "gbak", "-b", "-g", "db.fdb", "out/a.fbk"])
        .spawn()
        .unwrap();
    wait_for_gbak(&site);
    signal(&child, Signal::HUP);
    Ran::from(child.wait_with_output().unwrap()).exits(0);
}
