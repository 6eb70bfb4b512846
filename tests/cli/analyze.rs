//! Folders, archives, backup files and trends.

use crate::support::{Site, column, fixture, gbak_lines, has_note, nightly_log};
use std::io::Write;
use std::time::{Duration, SystemTime};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn archives_wildcards_and_standard_input_read_alike() {
    let (site, log) = (Site::new(), nightly_log("erp", [Some(600), Some(700)]));
    site.write("plain.txt", &log)
        .write("packed", gzip(log.as_bytes()));
    site.write(
        "ticket.bin",
        zip(&[
            ("logs/a.gz", &gzip(log.as_bytes())),
            ("picture.png", &[1; 2000]),
        ]),
    );
    for input in ["plain.txt", "packed", "ticket.bin", "pla*.t?t", "."] {
        assert_eq!(
            column(&site.json(&["analyze", input])["backups"], "seconds"),
            "600 700",
            "{input}"
        );
    }
    let piped = site
        .command(&["analyze", "-"])
        .stdin(std::fs::File::open(site.path("ticket.bin")).unwrap())
        .output();
    crate::support::Ran::from(piped.unwrap())
        .exits(0)
        .says("stdin/logs/a.gz:19");
}

#[test]
fn inputs_past_the_limits_are_refused_and_the_rest_goes_on() {
    let site = Site::new();
    site.write("good.log", nightly_log("erp", [Some(600)]))
        .write("long", "x".repeat(2 << 20));
    site.write(
        "nested",
        (0..6).fold(b"text".to_vec(), |inner, _| gzip(&inner)),
    );
    site.write(
        "bomb",
        gzip(&gzip("gbak:writing tables\n".repeat(1 << 16).as_bytes()).repeat(4000)),
    );
    for (input, reason) in [
        ("long", "over 1 MB"),
        ("nested", "nested over 4"),
        ("bomb", "900 times"),
        ("absent", "absent"),
    ] {
        site.run(&["analyze", input, "good.log"])
            .exits(2)
            .says(reason)
            .says("17.1 MB/s");
    }
    let mut database = std::fs::read(fixture("gbak/fb3-db-header.bin")).unwrap();
    database.resize(2 << 20, 0);
    site.write("erp.fdb", database)
        .run(&["analyze", "erp.fdb", "good.log"])
        .exits(0);
    site.write("notes.txt", "nothing here")
        .run(&["analyze", "notes.txt"])
        .exits(2)
        .says("Nothing found");
}

#[test]
fn real_backup_files_are_told_from_cut_ones() {
    let site = Site::new();
    for name in crate::support::names_in(fixture("gbak").as_ref())
        .iter()
        .filter(|name| name.contains(".fbk"))
    {
        let backup = &site.json(&["analyze", &fixture(&format!("gbak/{name}"))])["backups"][0];
        let is_cut = name.contains("truncated") || name.contains("split");
        assert_eq!(backup["status"] == "incomplete", is_cut, "{name}");
        assert!(
            backup["started"]
                .as_str()
                .unwrap()
                .starts_with("2027-01-02T13:43:4"),
            "{name}"
        );
    }
    let sets = site.json(&[
        "analyze",
        &fixture("gbak/fb?-split.?.fbk"),
        &fixture("gbak/fb3-multiblock.fbk.gz"),
    ]);
    assert_eq!(column(&sets["backups"], "bytes"), "13312 12800 2232832");
}

/// A 100 MB backup file that started at 02:00 UTC on 18 March 2025, kept by a copy with its date.
fn copied_backup(site: &Site, name: &str, seconds: u64) {
    let mut bytes = std::fs::read(fixture("gbak/fb3-plain.fbk")).unwrap()[..1024].to_vec();
    let date = bytes
        .windows(7)
        .position(|window| window == b"Sat Jan")
        .unwrap();
    bytes[date..date + 24].copy_from_slice(b"Tue Mar 18 02:00:00 2025");
    bytes.resize((100 << 20) + 1024, 0);
    bytes[(100 << 20) + 900] = 0x0A;
    let file = std::fs::File::options()
        .write(true)
        .open(site.write(name, bytes).path(name))
        .unwrap();
    file.set_modified(
        SystemTime::UNIX_EPOCH + Duration::from_millis((1_742_263_200 + seconds) * 1000 + 500),
    )
    .unwrap();
}

#[test]
#[cfg_attr(windows, ignore = "Wine gives a file's last change as its birth")]
fn a_log_without_times_is_joined_to_its_file() {
    let site = Site::new();
    copied_backup(&site, "erp.fbk", 50);
    site.write(
        "erp.log",
        gbak_lines("demo3.fdb", "/backup/erp.fbk", (100 << 20) + 1024),
    );
    let backups = &site.json(&["analyze", ".", "--utc-offset", "+00:00"])["backups"];
    assert_eq!(
        [
            column(backups, "seconds"),
            column(backups, "basis"),
            column(backups, "status")
        ],
        ["50", "file_times", "ok"]
    );

    let elsewhere = &site.json(&["analyze", "erp.fbk", "--utc-offset", "+09:00"])["backups"][0];
    assert!(elsewhere["mb_per_s"].is_null() && has_note(elsewhere, "copied"));
    assert!(has_note(
        &site.json(&["analyze", "erp.fbk"])["backups"][0],
        "assumed_clock"
    ));
}

#[test]
fn a_scripts_stamps_are_joined_to_gbaks_own_log() {
    let site = Site::new();
    for day in [18, 19] {
        site.write(
            &format!("gbak-{day}.log"),
            gbak_lines("erp.fdb", &format!("/b/erp_202503{day}.fbk"), day << 20),
        );
    }
    let night = |day| {
        format!(
            "2025-03-{day} 02:00:00 backup to /b/erp_202503{day}.fbk started\n2025-03-{day} 02:00:{day} done\n"
        )
    };
    let backups = &site
        .write("script.log", night(18) + &night(19))
        .json(&["analyze", "."])["backups"];
    assert_eq!(
        [column(backups, "mb_per_s"), column(backups, "status")],
        ["1 1", "ok ok"]
    );
}

#[test]
fn a_history_shows_its_step_and_its_missing_night() {
    let seconds = (0..60)
        .map(|night| (night != 10).then_some(if night < 40 { 400 } else { 600 } + night * 7 % 13));
    let site = Site::new();
    site.write("erp.log", nightly_log("erp", seconds))
        .write("crm.log", nightly_log("crm", [Some(300); 60]));
    let report = site.json(&["analyze", "."]);
    assert_eq!(
        [
            column(&report["changes"], "date"),
            column(&report["changes"], "kind")
        ],
        ["2025-02-10", "step"]
    );
    assert_eq!(
        report["databases"][0]["missing_nights"],
        serde_json::json!(["2025-01-11"])
    );
    site.run(&["analyze", "."])
        .exits(0)
        .says("Speed fell 33%")
        .says("erp SLOW 16.8");
    site.run(&["analyze", "erp.log"])
        .says("longer because they are slower per MB");

    let filtered = site.json(&["analyze", ".", "--database", "CRM", "--since", "2025-02-28"]);
    assert_eq!(column(&filtered["backups"], "database"), "crm crm");
}

#[test]
fn pasted_benchmarks_are_read_in_one_unit_and_checked_against_a_backup() {
    let site = Site::new();
    site.write("erp.log", nightly_log("erp", [Some(1000)])).write(
        "paste.txt",
        "> [Read]\n> Sequential 1MiB (Q=  1, T= 1):   104.858 MB/s [    100.0 IOPS] <  9990.00 us>\n\
         >   RND    4KiB (Q=  1, T= 1):     0.820 MB/s [    200.2 IOPS] <  4990.00 us>\n\
         > [Write]\n>   SEQ    1MiB (Q=  1, T= 1):     0.000 MB/s [      0.0 IOPS] <     0.00 us>\n\
         Random Write 4KiB (Q= 32,T= 1) :   4,096 MB/s [  1000,0 IOPS]\n\
         $ dd if=/dev/zero of=x bs=1M count=4096 conv=fdatasync status=progress\n\
         1048576 байт (1 MB) скопирован, 1 s, 1 MB/s\n4096+0 записей получено\n4096+0 записей отправлено\n\
         4294967296 байт (4,3 GB, 4,0 GiB) скопирован, 51,2 s, 83,9 MB/s\n",
    );
    let report = site.json(&["analyze", "."]);
    assert_eq!(
        column(&report["probes"], "pattern"),
        "sequential_read random_read random_write sequential_write"
    );
    assert_eq!(
        (
            report["probes"][0]["mb_per_s"].as_f64().unwrap().round(),
            report["probes"][3]["mb_per_s"].as_f64()
        ),
        (100.0, Some(80.0))
    );
    assert_eq!(
        (
            report["cross_check"]["backup"].as_str(),
            report["backups"][0]["disk"].as_str()
        ),
        (Some("agrees"), Some("suspect"))
    );
}

#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn too_many_records_are_refused_before_they_are_read() {
    let site = Site::new();
    let closing =
        |size: u32| format!("gbak:closing file, committing, and finishing. {size} bytes written\n");
    let log: String = (0..10_000)
        .map(|night| closing(512 + night % 50 * 512))
        .collect();
    let rows: String = (0..10_000)
        .map(|night| format!("{},60\n", night % 50 + 1))
        .collect();
    site.write("log.gz", gzip(log.as_bytes()).repeat(600));
    site.write(
        "sheet.gz",
        [gzip(b"GB,seconds\n"), gzip(rows.as_bytes()).repeat(600)].concat(),
    );
    for input in ["log.gz", "sheet.gz"] {
        site.run(&["analyze", input])
            .exits(2)
            .says("over 5 million records");
    }
}
