use super::lab::{large_site, signal, succeed, wait_for_gbak};
use crate::support::{PROGRAM, Ran, Site, column, wait_until};
use rustix::process::Signal;
use serde_json::Value;
use std::process::Child;
use std::time::Duration;

fn watch(site: &Site, arguments: &[&str]) -> Child {
    let child = site
        .command(&[&["watch", "-o", "seen.json"], arguments].concat())
        .spawn()
        .unwrap();
    std::thread::sleep(Duration::from_millis(700));
    child
}

fn seen(site: &Site, mut watch: Child) -> Value {
    wait_until("watch ends", || watch.try_wait().unwrap().is_some());
    Ran::from(watch.wait_with_output().unwrap()).exits(0);
    serde_json::from_str::<Value>(&site.read("seen.json")).unwrap()["backups"].take()
}

fn backup_to(site: &Site, file: &str) -> Child {
    site.program("gbak", &["-b", "-g", "-v", "-st", "T", "db.fdb", file])
        .spawn()
        .unwrap()
}

/// gbak's own figures for the same backup.
#[track_caller]
fn assert_agrees(site: &Site, watched: &Value, gbak: Child) {
    site.write(
        "gbak.log",
        Ran::from(gbak.wait_with_output().unwrap()).exits(0).out,
    );
    let own = &site.json(&["analyze", "gbak.log"])["backups"][0];
    assert_eq!(watched["bytes"], own["bytes"], "{watched}");
    assert!(
        (watched["seconds"].as_f64().unwrap() - own["seconds"].as_f64().unwrap()).abs() < 1.0,
        "{watched}\n{own}"
    );
}

#[test]
#[ignore = "needs Firebird"]
fn a_new_name_and_a_reused_one_agree_with_gbak() {
    let site = large_site();
    for options in [&[][..], &[], &["--poll"]] {
        let watching = watch(&site, &[&["out/a.fbk"], options].concat());
        let gbak = backup_to(&site, "out/a.fbk");
        assert_agrees(&site, &seen(&site, watching)[0], gbak);
    }
}

#[test]
#[ignore = "needs Firebird"]
fn a_paused_backup_is_joined_late() {
    let site = large_site();
    let gbak = backup_to(&site, "out/a.fbk");
    wait_for_gbak(&site);
    signal(&gbak, Signal::STOP);
    std::thread::sleep(Duration::from_millis(1500));
    let watching = watch(&site, &["out/a.fbk"]);
    signal(&gbak, Signal::CONT);
    assert_agrees(&site, &seen(&site, watching)[0], gbak);
}

#[test]
#[ignore = "needs Firebird"]
fn a_folder_yields_each_backup_once_and_nothing_else() {
    let site = large_site();
    let watching = watch(&site, &["out", "--count", "3"]);
    let script = "cp db.fdb other.fdb; cp db.fdb out/noise; touch out/empty.fbk
        gbak -b -g db.fdb out/a.tmp && mv out/a.tmp out/a.fbk && cp out/a.fbk out/copy.fbk && gzip -1 out/a.fbk
        gbak -b -g db.fdb out/1.fbk 30m out/2.fbk 1g out/3.fbk & gbak -b -g other.fdb out/b.fbk; wait";
    succeed(&mut site.program("sh", &["-c", script]));
    let backups = seen(&site, watching);
    let mut names: Vec<_> = column(&backups, "file")
        .split(' ')
        .map(|file| file.rsplit('/').next().unwrap()[..2].to_owned())
        .collect();
    names.sort();
    assert_eq!(
        (names.concat(), column(&backups, "status")),
        ("1.a.b.".into(), "ok ok ok".into())
    );
    let size = site.path("out/copy.fbk").metadata().unwrap().len();
    assert!(
        backups
            .as_array()
            .unwrap()
            .iter()
            .all(|backup| backup["bytes"].as_u64().unwrap().abs_diff(size) <= 512)
    );
}

#[test]
#[ignore = "needs Firebird"]
fn a_backup_that_the_wrapper_and_two_watches_record_counts_once() {
    let site = large_site();
    let job = "\"$0\" run --record h.jsonl -- gbak -b -g db.fdb out/a.fbk";
    for limit in ["", "trap '' XFSZ; ulimit -f 60000;", ""] {
        let watches = [(); 2].map(|()| watch(&site, &["out/a.fbk", "--record", "h.jsonl"]));
        let script = format!("{limit} exec setsid -w {job}");
        site.program("sh", &["-c", &script, PROGRAM])
            .output()
            .unwrap();
        for watching in watches {
            seen(&site, watching);
        }
        // Starts within three seconds of each other would be taken for one.
        std::thread::sleep(Duration::from_millis(1500));
    }
    assert_eq!(site.read("h.jsonl").lines().count(), 9);
    let backups = &site.json(&["analyze", "h.jsonl"])["backups"];
    assert_eq!(column(backups, "status"), "ok failed ok", "{backups}");
}

#[test]
#[ignore = "needs Firebird"]
fn a_failed_or_killed_backup_has_no_speed() {
    let site = large_site();
    let watching = watch(&site, &["out/a.fbk"]);
    let no_room = "trap '' XFSZ; ulimit -f 60000; exec setsid -w gbak -b -g db.fdb out/a.fbk";
    Ran::from(site.program("sh", &["-c", no_room]).output().unwrap()).exits(1);
    let mut backups = vec![seen(&site, watching)[0].take()];
    for is_reused in [false, true] {
        if is_reused {
            backup_to(&site, "out/a.fbk").wait_with_output().unwrap();
        }
        let watching = watch(&site, &["out/a.fbk"]);
        let mut gbak = backup_to(&site, "out/a.fbk");
        wait_for_gbak(&site);
        gbak.kill().and_then(|()| gbak.wait()).unwrap();
        backups.push(seen(&site, watching)[0].take());
    }
    for backup in backups {
        assert!(
            backup["mb_per_s"].is_null()
                && ["failed", "incomplete"].contains(&backup["status"].as_str().unwrap()),
            "{backup}"
        );
    }
}

#[test]
#[ignore = "needs Firebird"]
fn a_finished_file_alone_agrees_with_gbak_and_a_plain_copy_gives_no_speed() {
    let site = large_site();
    let mut gbak = backup_to(&site, "out/a.fbk");
    gbak.wait().unwrap();
    assert_agrees(&site, &site.json(&["analyze", "out"])["backups"][0], gbak);
    std::thread::sleep(Duration::from_secs(3));
    succeed(&mut site.program("cp", &["out/a.fbk", "copy.fbk"]));
    assert_eq!(
        site.json(&["analyze", "copy.fbk"])["backups"][0]["mb_per_s"],
        Value::Null
    );
}
