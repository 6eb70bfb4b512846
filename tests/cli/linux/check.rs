//! `check` with nothing but a login, and the commit tests.

use super::lab::{
    Background, Disk, HIDE_COUNTERS, Machine, SERVER_ACCOUNT, Server, Setup, USER_ACCOUNT, as_user,
    give, large_site, ran, signal, small_site, succeed,
};
use crate::support::{Ran, Site, column, names_in};
use rustix::process::Signal;
use serde_json::Value;
use std::time::Duration;

/// With the machine to itself as far as servers go, since another test's backup would count as a rival.
fn server_apart<'a>(machine: &Machine, site: &'a Site) -> Server<'a> {
    let server = Server::start_on(machine, site, Setup::APART);
    give(&site.path("db.fdb"), SERVER_ACCOUNT, 0o600);
    give(&site.path("out"), USER_ACCOUNT, 0o755);
    if site.path("disk").exists() {
        give(&site.path("disk/mnt"), SERVER_ACCOUNT, 0o755);
    }
    server
}

fn check_blind(site: &Site, database: &str) -> Value {
    let arguments = ["check", database, "out", "-f", "json"];
    let report = ran(&mut as_user(site, HIDE_COUNTERS, &arguments))
        .exits(0)
        .json();
    assert!(names_in(&site.path("out")).is_empty());
    site.write("check.json", report.to_string());
    report
}

fn part(report: &Value, name: &str) -> String {
    let part = &report["conclusion"]["parts"][name];
    let words =
        ["disk", "tested_by", "not_tested"].map(|field| part[field].as_str().unwrap_or("-"));
    words.join(" ")
}

/// Runs the fio line of a report's request on the lab disk, and reads its output back.
fn reproduced(site: &Site) -> Value {
    let markdown = site
        .run(&["analyze", "check.json", "-f", "md"])
        .says("Request to the hosting team")
        .out;
    let line = markdown
        .lines()
        .find(|line| line.starts_with("    fio "))
        .unwrap();
    let shortened = line.replace("--runtime=30 --ramp_time=5", "--runtime=1");
    let names = names_in(&site.path("disk/mnt"));
    let printed =
        succeed(&mut site.program("sh", &["-c", &format!("cd disk/mnt; {shortened}")])).out;
    assert_eq!(names_in(&site.path("disk/mnt")), names);
    site.write("fio.txt", printed).json(&["analyze", "fio.txt"])
}

#[test]
#[ignore = "needs Firebird, fio and root"]
fn slow_commits_are_named_by_a_login_and_reproduced_by_fio() {
    let (site, machine) = (small_site(), Machine::alone());
    let disk = Disk::with_late_writes(&site, "15");
    disk.take_database();
    let server = server_apart(&machine, &site);
    let report = check_blind(&site, &server.database);
    let latency = report["commits"][0]["latency_us"].as_f64().unwrap();
    assert!((14_000.0..60_000.0).contains(&latency), "{latency}");
    // Another test may be starving the processor, and then nothing may be convicted.
    if part(&report, "committing") != "unproven server busy_processor" {
        assert_eq!(part(&report, "committing"), "slow server -");
        site.run(&["analyze", "check.json"])
            .says("commits a second");
        assert_eq!(part(&reproduced(&site), "committing"), "slow other_tool -");
    }
    let plain_run = server
        .run(&["run", &server.database, "out", "-f", "json"])
        .json();
    assert!(plain_run["commits"][0]["latency_us"].as_f64() > Some(14_000.0));
    assert_eq!(column(&plain_run["probes"], "pattern"), "");
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_capped_disk_is_measured_through_the_server_which_changes_no_row() {
    let (site, machine) = (large_site(), Machine::alone());
    let disk = Disk::new(&site);
    disk.take_database();
    let server = server_apart(&machine, &site);
    // Any ordinary query of these rows would remove their old versions.
    server.sql("update ORDERS set id = id where mod(id, 40) = 0; commit;");
    let old_versions = || {
        let statistics =
            succeed(&mut server.client("fbstat", &["-r", "-t", "ORDERS", &server.database])).out;
        statistics
            .lines()
            .find(|line| line.contains("total versions"))
            .unwrap()
            .to_owned()
    };
    let before = old_versions();
    disk.make_slow("db.fdb", "5");

    let report = check_blind(&site, &server.database);
    let speed = report["conclusion"]["parts"]["reading"]["mb_per_s"]
        .as_f64()
        .unwrap();
    assert!((3.5..6.0).contains(&speed), "{report:#}");
    assert_eq!(column(&report["probes"], "engine"), "server server builtin");
    assert_eq!(
        report["backups"][0]["limited_by"], "database_disk",
        "{report:#}"
    );
    disk.cap("max");
    assert!(
        !before.contains("total versions: 0,") && old_versions() == before,
        "{before}"
    );
}

#[test]
#[ignore = "needs Firebird and root"]
fn the_connection_is_named_here_and_from_afar_and_the_faster_command_works() {
    let (site, machine) = (small_site(), Machine::alone());
    let server = server_apart(&machine, &site);
    server.sql(
        "create table SCANS (body blob); commit; set term ^;
        execute block as declare i integer = 0; begin
          while (i < 60000) do begin insert into SCANS values (rpad('', 400, uuid_to_char(gen_uuid()))); i = i + 1; end
        end^ commit^",
    );
    // This spelling of the loopback address passes for another machine.
    let from_afar = server.database.replace("localhost", "127.1");
    for (database, is_held_back) in [(&from_afar, true), (&server.database, false)] {
        let backup = &check_blind(&site, database)["backups"][0];
        let retake = &backup["experiments"]["by_service"];
        assert_eq!(retake["is_held_back"], is_held_back, "{backup:#}");
        let is_starved = backup["experiments"]["processor"]["share"].as_f64() < Some(0.55);
        assert_eq!(
            backup["limited_by"],
            if is_starved { "cpu" } else { "connection" },
            "{backup:#}"
        );
        assert_eq!(server.attachments(), 0);
    }
    let markdown = site
        .run(&["analyze", "check.json", "-f", "md"])
        .says("gfix -sweep")
        .out;
    let line = markdown
        .lines()
        .find(|line| line.starts_with("    gbak "))
        .unwrap();
    give(&site.path("out"), SERVER_ACCOUNT, 0o755);
    let command = line.replace("FILE", &site.path("out/faster.fbk").display().to_string());
    succeed(&mut server.client("sh", &["-c", &command]));
    assert_eq!(site.json(&["analyze", "out"])["backups"][0]["status"], "ok");
}

#[test]
#[ignore = "needs Firebird and root"]
fn where_empty_commits_say_nothing_a_scratch_file_is_found_or_the_gap_is_named() {
    let (site, machine) = (small_site(), Machine::alone());
    let disk = Disk::new(&site);
    disk.take_database();
    let server = server_apart(&machine, &site);
    let gfix = |switches: [&str; 2]| {
        succeed(&mut server.client("gfix", &[switches[0], switches[1], &server.database]))
    };
    let committing = || {
        let arguments = [
            "probe",
            &server.database,
            "out",
            "--time",
            "0.1s",
            "--size",
            "4MB",
            "-f",
            "json",
        ];
        part(
            &ran(&mut as_user(&site, "", &arguments)).exits(0).json(),
            "committing",
        )
    };
    gfix(["-write", "async"]);
    assert_eq!(committing(), "unproven - forced_writes_off");
    gfix(["-write", "sync"]);
    gfix(["-mode", "read_only"]);
    assert_eq!(committing(), "unproven - read_only");
    gfix(["-mode", "read_write"]);
    server.sql("set term ^; create trigger AUDIT on transaction commit as begin end^");
    assert_eq!(committing(), "unproven - triggers");

    site.write("disk/mnt/some/where/file", "");
    give(&site.path("disk/mnt/some/where"), USER_ACCOUNT, 0o755);
    assert!(committing().contains(" scratch_file "));
    assert_eq!(names_in(&site.path("disk/mnt/some/where")), ["file"]);

    let refused = |options: &[&str]| -> Ran {
        let arguments = [&["check", &server.database, "out"], options].concat();
        ran(&mut as_user(&site, "", &arguments)).exits(2)
    };
    refused(&["--scratch", "out"]).says("on another volume");
    refused(&["--scratch", "disk/mnt"]).says("that this account may write");
    ran(&mut as_user(
        &site,
        "",
        &["run", &server.database, "out", "--cold"],
    ))
    .exits(2)
    .says("Leave it out, or run `gbakmeter check`");
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_second_file_on_another_disk_is_tested_too() {
    let site = small_site();
    let disk = Disk::new(&site);
    let second = site.path("disk/mnt/second.fdb").display().to_string();
    site.write(
        "script.sql",
        format!(
            "create database 'two.fdb' length 300 pages file '{second}'; create table T (body varchar(1000)); commit;
            insert into T select rpad('', 1000, uuid_to_char(gen_uuid())) from rdb$types a, rdb$types b rows 8000; commit;"
        ),
    );
    succeed(&mut site.program("isql-fb", &["-q", "-b", "-i", "script.sql"]));
    disk.cap("2");
    std::thread::sleep(Duration::from_millis(1100));
    let report = site.json(&["probe", "two.fdb", "out", "--time", "2s", "--size", "8MB"]);
    let reading = &report["conclusion"]["parts"]["reading"];
    assert!(reading["mb_per_s"].as_f64() < Some(3.0), "{report:#}");
    assert_eq!(
        reading["volume"]["mount"],
        site.path("disk/mnt").display().to_string()
    );
}

#[test]
#[ignore = "needs Firebird"]
fn a_pause_of_the_machine_is_not_the_disks_time() {
    let site = small_site();
    let arguments = [
        "probe",
        "db.fdb",
        "out",
        "--time",
        "2s",
        "--size",
        "8MB",
        "-o",
        "probe.json",
    ];
    let mut probe = Background(site.command(&arguments).spawn().unwrap());
    std::thread::sleep(Duration::from_millis(2000));
    signal(&probe.0, Signal::STOP);
    std::thread::sleep(Duration::from_secs(4));
    signal(&probe.0, Signal::CONT);
    assert!(probe.0.wait().unwrap().success());
    let report = site.json(&["analyze", "probe.json"]);
    let mut seconds = report["probes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|probe| probe["seconds"].as_f64());
    assert!(seconds.all(|seconds| seconds < Some(3.0)), "{report:#}");
}

#[test]
#[ignore = "needs Firebird and root"]
fn a_purged_table_does_not_convict_the_disk_and_any_login_will_do() {
    let (site, machine) = (large_site(), Machine::alone());
    let disk = Disk::new(&site);
    disk.take_database();
    let server = server_apart(&machine, &site);
    server.sql(
        "delete from ORDERS where id < 839990; commit; select count(*) from ORDERS; commit;
        create user CLERK password 'Not4RealUse'; grant select on ORDERS to CLERK; commit;",
    );
    succeed(&mut server.client("gfix", &["-sweep", &server.database]));
    succeed(&mut site.program(
        "sh",
        &["-ec", "sync db.fdb; dd if=db.fdb iflag=nocache count=0"],
    ));

    // This user may not back up, so all of the table is left to be read through the server.
    let arguments = [
        "check",
        &server.database,
        "out",
        "--user",
        "CLERK",
        "-f",
        "json",
    ];
    let report = ran(&mut as_user(&site, HIDE_COUNTERS, &arguments))
        .exits(0)
        .says("may not back up")
        .json();
    assert!(
        part(&report, "reading").starts_with("unproven"),
        "{report:#}"
    );
    assert!(report["commits"][0]["latency_us"].is_number());
    assert!(
        !report["conclusion"]["next_step"]
            .as_str()
            .unwrap()
            .contains("gbakmeter check localhost")
    );

    let absent = format!("{}-absent", server.database);
    ran(&mut as_user(
        &site,
        "",
        &["check", &absent, "out", "--gbak", "./absent"],
    ))
    .exits(2)
    .says("did not let us in");
}
