//! `run -- gbak …`

use super::lab::{
    PASSWORD, Server, large_site, processes_of, ran, signal, small_site, succeed, wait_for_gbak,
    with_small_volume,
};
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
        site.run(&[
            "run", "--record", "history", "--", "gbak", "-b", "-g", "-v", "db.fdb", "a.fbk"
        ])
        .exits(0)
        .says("MB/s")
        .out,
        bare.out
    );
    for form in [
        "gbak -b db.fdb 1.fbk 1m 2.fbk 1g 3.fbk",
        "nice gbak -b -v -st t -y log db.fdb y.fbk",
        "gbak -b -g db.fdb stdout | cat > piped",
        "gbak -b db.fdb stdout > sent",
    ] {
        succeed(&mut site.program(
            "sh",
            &[
                "-c",
                &format!("\"$0\" run --record history -- {form}"),
                PROGRAM,
            ],
        ));
    }
    let (size, backups) = (
        site.path("a.fbk").metadata().unwrap().len(),
        recorded(&site),
    );
    for (form, backup) in backups.as_array().unwrap().iter().enumerate() {
        // Into a pipe, the size is known from what gbak wrote, which includes a few database pages.
        let excess = backup["bytes"].as_u64().unwrap() - size;
        assert!(if form == 3 {
            excess < 100_000 && has_note(backup, "estimated_size")
        } else {
            excess == 0
        });
    }
    assert_eq!(
        ["piped", "sent"].map(|name| site.path(name).metadata().unwrap().len()),
        [size; 2]
    );
    assert!(has_note(&backups[3], "piped") && backups[2]["tables"][0]["name"] == "ORDERS");
}

#[test]
#[ignore = "needs Firebird"]
fn the_exit_code_is_gbaks_whatever_happens_to_the_report() {
    let site = small_site();
    site.run(&[
        "run",
        "--record",
        "no/folder",
        "--fail-below",
        "1e9",
        "--",
        "gbak",
        "-b",
        "db.fdb",
        "a.fbk",
    ])
    .exits(0)
    .says("cannot record");
    site.run(&[
        "run",
        "--record",
        "history",
        "--",
        "gbak",
        "-c",
        "a.fbk",
        "restored.fdb",
    ])
    .exits(0)
    .says("restored in");
    site.run(&[
        "run",
        "--record",
        "history",
        "--",
        "gbak",
        "-b",
        "absent.fdb",
        "a.fbk",
    ])
    .exits(1)
    .says("gbak: ERROR");
    site.run(&[
        "run",
        "--record",
        "history",
        "--",
        "./absent/gbak",
        "-b",
        "db.fdb",
        "a.fbk",
    ])
    .exits(127);
    assert_eq!(column(&recorded(&site), "status"), "failed failed");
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
    wait_until("the password is accepted", || {
        site.path("out/a.fbk").exists()
    });
    let seen = processes_of(&site);
    assert!(
        seen.len() == 3 && !seen.concat().contains(PASSWORD),
        "{seen:?}"
    );
    // gbak itself sometimes carries on after SIGTERM; this one always ends it.
    signal(&child, Signal::USR1);
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        std::os::unix::process::ExitStatusExt::signal(&output.status),
        Some(Signal::USR1.as_raw())
    );
    assert!(!Ran::from(output).says("FAILED").err.contains(PASSWORD));
}

#[test]
#[ignore = "needs Firebird"]
fn nohup_still_shields_the_backup() {
    let site = large_site();
    let child = site
        .program(
            "nohup",
            &[
                PROGRAM,
                "run",
                "--",
                "gbak",
                "-b",
                "-g",
                "db.fdb",
                "out/a.fbk",
            ],
        )
        .spawn()
        .unwrap();
    wait_for_gbak(&site);
    signal(&child, Signal::HUP);
    Ran::from(child.wait_with_output().unwrap()).exits(0);
}

fn wrapped(site: &Site, script: &str) -> serde_json::Value {
    let wrapper = format!("{PROGRAM} run --record history --");
    site.program("bash", &["-c", script])
        .env("W", wrapper)
        .output()
        .unwrap();
    recorded(site).as_array_mut().unwrap().pop().unwrap()
}

#[test]
#[ignore = "needs Firebird"]
fn a_password_in_any_form_shows_no_longer_than_without_the_wrapper() {
    let site = large_site();
    let server = Server::start(&site);
    let (variable, script) = (
        format!("ISC_PASSWORD={PASSWORD}"),
        format!("exec gbak -b -pas {PASSWORD} {} out/a.fbk", server.database),
    );
    for command in [
        &[
            "env",
            &variable,
            "gbak",
            "-b",
            &server.database,
            "out/a.fbk",
        ][..],
        &["sh", "-c", &script],
    ] {
        let child = site.command(&["run", "--"]).args(command).spawn().unwrap();
        wait_until("the password is accepted", || {
            site.path("out/a.fbk").exists()
        });
        assert!(!processes_of(&site).concat().contains(PASSWORD));
        Ran::from(child.wait_with_output().unwrap()).exits(0);
        std::fs::remove_file(site.path("out/a.fbk")).unwrap();
    }
    for mistake in [
        "--password X db.fdb a.fbk",
        "--password X db.fdb",
        "--password=X db.fdb a.fbk",
        "-password=X db.fdb a.fbk",
        "-pas a X db.fdb a.fbk",
    ] {
        let backup = wrapped(
            &site,
            &format!("$W gbak -b {}", mistake.replace('X', PASSWORD)),
        );
        assert_eq!(backup["status"], "failed");
        assert!(
            !site
                .read("history")
                .to_lowercase()
                .contains(&PASSWORD.to_lowercase()),
            "{mistake}"
        );
    }
}

#[test]
#[ignore = "needs Firebird"]
fn gbaks_own_error_is_the_cause_wherever_it_goes() {
    let site = small_site();
    for rest in [
        "",
        "2> log",
        ">> log 2>&1",
        "2> /dev/null",
        "-v 2>&1 | cat",
        "-y own.log",
    ] {
        let backup = wrapped(&site, &format!("$W gbak -b absent.fdb a.fbk {rest}"));
        assert!(
            backup["error"].as_str().unwrap().contains("No such file"),
            "{rest}: {backup}"
        );
    }
    site.run(&["analyze", "history", "-f", "nagios"])
        .exits(2)
        .says("No such file");

    site.write("broken/libfbclient.so.2", "");
    let backup = wrapped(&site, "LD_LIBRARY_PATH=broken $W gbak -b db.fdb a.fbk");
    assert!(
        backup["error"]
            .as_str()
            .unwrap()
            .contains("shared libraries"),
        "{backup}"
    );
    let own = site
        .command(&["run", "--embedded", "db.fdb", "out"])
        .env("LD_LIBRARY_PATH", "broken")
        .output();
    Ran::from(own.unwrap()).exits(2).says("shared libraries");
}

#[test]
#[ignore = "needs Firebird"]
fn a_launcher_adds_neither_time_nor_success() {
    let site = large_site();
    let backup = wrapped(
        &site,
        "flock gbak.lock sleep 3 & sleep 0.2; $W flock gbak.lock gbak -b -g -v -st t db.fdb a.fbk > log",
    );
    let own = &site.json(&["analyze", "log"])["backups"][0];
    assert_eq!(
        (&backup["bytes"], backup["database"].as_str()),
        (&own["bytes"], Some("db.fdb"))
    );
    assert!(
        (backup["seconds"].as_f64().unwrap() - own["seconds"].as_f64().unwrap()).abs() < 1.0,
        "{backup}"
    );

    let skipped = wrapped(
        &site,
        "flock gbak.lock $W flock -n -E 0 gbak.lock gbak -b db.fdb a.fbk",
    );
    assert_eq!(skipped["status"], "incomplete");
    let cut = wrapped(
        &site,
        "$W gbak -b db.fdb stdout | head -c 1000000 > /dev/null",
    );
    assert_eq!(cut["status"], "failed");
}

#[test]
#[ignore = "needs Firebird"]
fn a_script_that_hides_gbaks_exit_code_does_not_hide_its_failure() {
    let site = small_site();
    site.write("gbak-nightly.sh", "#!/bin/sh\ngbak \"$@\"\necho done\n");
    succeed(&mut site.program("chmod", &["+x", "gbak-nightly.sh"]));
    let backup = wrapped(&site, "$W ./gbak-nightly.sh -b -g absent.fdb a.fbk");
    assert!(
        backup["status"] == "failed" && backup["error"].as_str().unwrap().contains("No such file")
    );
    assert_eq!(
        wrapped(&site, "$W ./gbak-nightly.sh -b -g db.fdb a.fbk")["status"],
        "ok"
    );
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_services_stdout_that_is_cut_is_not_ok_though_gbak_ends_with_0() {
    let site = small_site();
    let server = Server::start(&site);
    let (port, file) = (server.port, site.path("db.fdb").display().to_string());
    let gbak = format!("gbak -b -g -pas {PASSWORD} -se localhost/{port}:service_mgr {file} stdout");
    let outputs = ["> whole.fbk", "> out/cut.fbk", "> /dev/full"];
    let script = outputs.map(|output| format!("{PROGRAM} run --record history -- {gbak} {output}"));
    with_small_volume(&site, "64k", &script.join("; "));
    assert_eq!(
        column(&recorded(&site), "status"),
        "ok incomplete unconfirmed"
    );
}

#[test]
#[ignore = "needs Firebird"]
fn a_nights_log_gains_three_lines_at_most() {
    let site = small_site();
    let own_lines = |options: &[&str], database: &str| {
        let ran = site.run(
            &[
                &["run"],
                options,
                &["--", "gbak", "-b", "-g", database, "a.fbk"],
            ]
            .concat(),
        );
        let lines = ran.err.lines().filter(|line| !line.starts_with("gbak:"));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    for (options, database) in [
        (&[][..], "db.fdb"),
        (&[], "absent.fdb"),
        (&["--cold", "--record", "no/folder"], "absent.fdb"),
    ] {
        let lines = own_lines(options, database);
        assert!(
            (1..=3).contains(&lines.len())
                && lines.iter().all(|line| line.starts_with("gbakmeter: ")),
            "{lines:?}"
        );
    }
    assert!(own_lines(&[], "absent.fdb")[1].contains("No such file"));
    assert!(own_lines(&["--verbose"], "db.fdb").len() > 10);
}

#[test]
#[ignore = "needs Firebird"]
fn restores_are_recorded_and_a_log_with_our_lines_counts_each_run_once() {
    let site = small_site();
    let script = r#"
        job() { date '+%F %T start'; "$0" run --record history -- gbak "$@"; date '+%F %T end'; sleep 1; }
        exec >>log 2>&1
        job -b -g db.fdb a.fbk
        job -b -g -v db.fdb b.fbk
        job -b -g missing.fdb c.fbk
        job -c a.fbk new.fdb
        job -c -v b.fbk newer.fdb
        job -c a.fbk db.fdb"#;
    succeed(&mut site.program("sh", &["-c", script, PROGRAM]));
    for inputs in [&["log"][..], &["history"], &["log", "history"]] {
        let report = site.json(&[&["analyze"], inputs].concat());
        assert_eq!(
            column(&report["backups"], "status"),
            "ok ok failed",
            "{inputs:?}"
        );
        assert_eq!(
            column(&report["restores"], "status"),
            "ok ok failed",
            "{inputs:?}"
        );
        assert_eq!(
            column(&report["restores"], "database"),
            "new.fdb newer.fdb db.fdb",
            "{inputs:?}"
        );
        assert!(
            report["backups"][0]["mb_per_s"].is_number()
                && report["restores"][0]["seconds"].is_number(),
            "{report}"
        );
    }
    // The command that made a record is no source to look it up in.
    for (input, has_sources) in [("log", true), ("history", false)] {
        let text = site
            .run(&["analyze", input, "--verbose", "--database", "db.fdb"])
            .out;
        assert_eq!(text.contains("source"), has_sources, "{text}");
    }
}

#[test]
#[ignore = "needs Firebird"]
fn our_lines_follow_gbaks_unended_one_and_are_read_even_when_glued_to_it() {
    let site = small_site();
    let script = r#"
        job() { date '+%F %T start'; "$0" run --record history -- setsid -w gbak "$@"; }
        exec >log 2>&1
        (trap '' XFSZ; ulimit -f 4000; job -b -g db.fdb a.fbk)
        gbak -b -g db.fdb cut.fbk && truncate -s 20000 cut.fbk
        job -c cut.fbk new.fdb"#;
    ran(&mut site.program("sh", &["-c", script, PROGRAM])).exits(1);
    let log = site.read("log");
    assert_eq!(log.matches("incomplete\ngbakmeter: ").count(), 2, "{log}");
    site.write("glued", log.replace("incomplete\n", "incomplete"));
    for inputs in [&["log"][..], &["glued"], &["glued", "history"]] {
        let report = site.json(&[&["analyze"], inputs].concat());
        for (records, database) in [("backups", "db.fdb"), ("restores", "new.fdb")] {
            assert_eq!(column(&report[records], "database"), database, "{inputs:?}");
            assert_eq!(column(&report[records], "status"), "failed");
        }
    }
}

#[test]
#[ignore = "needs Firebird"]
fn jobs_for_namesakes_that_fail_together_both_count_in_any_order_of_inputs() {
    let site = small_site();
    let script = r#"
        job() { date '+%F %T start'; "$0" run --record history -- gbak "$@"; }
        for firm in a b; do
            { job -b "$PWD/$firm/db.fdb" $firm/db.fbk; job -c $firm.fbk $firm/test.fdb; } >$firm.log 2>&1 &
        done
        wait"#;
    succeed(&mut site.program("sh", &["-c", script, PROGRAM]));
    for inputs in [["history", "a.log", "b.log"], ["a.log", "b.log", "history"]] {
        let report = site.json(&[&["analyze"], &inputs[..]].concat());
        for records in ["backups", "restores"] {
            assert_eq!(
                column(&report[records], "status"),
                "failed failed",
                "{report}"
            );
        }
    }
}

#[test]
#[ignore = "needs Firebird"]
fn our_lines_in_a_shared_log_tell_namesakes_apart() {
    let site = small_site();
    let script = r#"
        mkdir 'firm a' 'firm b'; cp db.fdb 'firm b'
        for firm in a b; do
            date '+%F %T start'; "$0" run -- gbak -b -g "$PWD/firm $firm/db.fdb" out/$firm.fbk
        done >night.log 2>&1"#;
    succeed(&mut site.program("sh", &["-c", script, PROGRAM]));
    let [failed, good] = ["a", "b"].map(|firm| site.path(&format!("firm {firm}/db.fdb")));
    // As under `logger -t gbakmeter`.
    site.write(
        "tagged.log",
        site.read("night.log")
            .replace("gbakmeter: ", "db1 gbakmeter: gbakmeter: "),
    );
    for log in ["night.log", "tagged.log"] {
        site.run(&["analyze", log, "-f", "nagios"])
            .exits(2)
            .says(&format!("CRITICAL - {}: FAILED", failed.display()))
            .says(&format!(", {}: ", good.display()));
    }
}

#[test]
#[ignore = "needs Firebird"]
fn a_log_with_our_lines_and_reports_reads_alike_in_every_language() {
    let script = r#"
        job() { date '+%F %T start'; "$0" run "$@"; date '+%F %T end'; sleep 1; }
        exec >log 2>&1
        job -- gbak -b -g db.fdb a.fbk
        job --verbose -- gbak -b -g db.fdb b.fbk
        job --embedded db.fdb c.fbk
        job -- gbak -b -g missing.fdb d.fbk
        job -- gbak -c a.fbk new.fdb
        job -- gbak -c a.fbk db.fdb"#;
    for language in gbakmeter::words::Language::all() {
        let site = small_site();
        succeed(
            site.program("sh", &["-c", script, PROGRAM])
                .env("GBAKMETER_LANG", language.code),
        );
        let (log, report) = (site.read("log"), site.json(&["analyze", "log"]));
        assert!(
            log.contains(&language.words().say(&gbakmeter::verdict::Rating::Failed)),
            "{log}"
        );
        let backups = report["backups"].as_array().unwrap();
        assert_eq!(
            column(&report["backups"], "status"),
            "ok ok ok failed",
            "{log}"
        );
        assert!(
            backups[..3]
                .iter()
                .all(|backup| backup["mb_per_s"].is_number()),
            "{log}"
        );
        assert_eq!(column(&report["restores"], "status"), "ok failed", "{log}");
    }
}

#[test]
#[ignore = "needs Firebird"]
fn our_lines_in_a_log_do_not_follow_the_systems_language() {
    let site = small_site();
    let mut job = site.command(&["run", "--", "gbak", "-b", "missing.fdb", "a.fbk"]);
    job.env_remove("GBAKMETER_LANG")
        .env("LC_ALL", "ru_RU.UTF-8");
    Ran::from(job.output().unwrap()).says("missing.fdb: FAILED");
}
