use crate::support::{FORMATS, Site, fixture, nightly_log};

pub const HOSTILE: &str = "=1+1 <script>alert(\"x\")</script> 'a' | b\n\u{1b}[31m`c`, d\\";

/// A history whose every name is hostile.
pub fn hostile_site() -> Site {
    let backup = |day: u32| {
        serde_json::json!({
            "source": HOSTILE, "database": HOSTILE.replace(['/', '\\'], ""), "host": HOSTILE, "status": "ok", "error": HOSTILE,
            "started": format!("2025-03-{day}T02:00:00+01:00"), "bytes": 10u64 << 30, "seconds": 640 * (day - 9),
        })
    };
    let site = Site::new();
    site.write(
        "hostile.json",
        serde_json::json!({"format": 1, "backups": [backup(10), backup(11), backup(12)]})
            .to_string(),
    );
    site
}

#[test]
fn hostile_names_stay_text() {
    let site = hostile_site();
    let shown = |format: &str| site.run(&["analyze", "hostile.json", "-f", format]).out;
    for format in FORMATS {
        assert!(!shown(format).contains('\u{1b}'), "{format}");
        assert!(!shown(format).contains("b\n"), "{format}");
    }
    assert!(!shown("html").contains("<script") && !shown("markdown").contains("<script"));
    assert!(shown("markdown").contains("'a' \\| b"));
    assert_eq!(
        (
            shown("nagios").lines().count(),
            shown("nagios").matches('|').count()
        ),
        (1, 1)
    );
    let csv = shown("csv");
    let cells: Vec<csv::StringRecord> = csv::Reader::from_reader(csv.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    assert!(cells.len() == 3 && cells.iter().flatten().all(|cell| !cell.starts_with('=')));
}

#[test]
fn anonymizing_leaves_no_name() {
    let site = Site::new();
    let (logs, history) = (fixture("logs"), fixture("format-1/history.jsonl"));
    let (before, after) = (
        fixture("format-1/baselines/before"),
        fixture("format-1/baselines/after"),
    );
    let names = [
        "fixtures",
        ".fdb",
        ".fbk",
        ".log",
        "localhost",
        "payroll",
        "nas2",
        "documents",
        "pod_image",
        "/srv",
        "dbhost",
        "nowhere",
    ];
    let lone = fixture("logs/stat-tdrw-fb5-parallel.log");
    for inputs in [
        &["analyze", &logs, &history, "nowhere"][..],
        &["analyze", &lone],
        &["analyze", &before],
        &["compare", &before, &after],
    ] {
        for format in FORMATS {
            let shown = site
                .run(&[inputs, &["--anonymize", "-f", format]].concat())
                .out
                .to_lowercase()
                .replace(" .fbk", "")
                .replace(" .nbk", "");
            assert_eq!(
                names.iter().find(|&&name| shown.contains(name)),
                None,
                "{format} of {inputs:?}"
            );
        }
    }
}

#[test]
fn nagios_alerts_on_slow_failed_stale_and_missing_backups() {
    let site = Site::new();
    let check = |log: &str, options: &[&str]| {
        site.write("x.log", log)
            .run(&[&["analyze", "x.log", "-f", "nagios"], options].concat())
    };
    let night = |seconds| nightly_log("erp", [Some(seconds)]);
    check(&night(100), &[])
        .exits(0)
        .says("GBAKMETER OK - erp: 102.4 MB/s")
        .says("'erp_mb_per_s'=102.4;20:;10:;0");
    check(&night(700), &[]).exits(1);
    check(&night(700), &["--fail-below", "12"]).exits(0);
    check(&night(2000), &[]).exits(2);
    check(&night(100), &["--max-age", "26h"])
        .exits(2)
        .says("STALE");
    check(
        &(night(100) + "gbak: ERROR:no\ngbak:Exiting before completion due to errors\n"),
        &[],
    )
    .exits(2)
    .says("FAILED");
    let refused = "gbak: ERROR:no\ngbak:Exiting before completion due to errors\n";
    check(
        &format!("{refused}{}{}", night(100), nightly_log("crm", [Some(100)])),
        &[],
    )
    .exits(0);
    check(
        &format!("{}{refused}{}", night(100), nightly_log("crm", [Some(100)])),
        &[],
    )
    .exits(2);
    check("", &[]).exits(2).says("Nothing found");
    check(&crate::support::gbak_lines("erp", "erp.fbk", 512), &[]).exits(3);
    check("", &["--no-such-option"])
        .exits(3)
        .says("GBAKMETER UNKNOWN");
}

#[test]
fn the_extension_picks_the_format() {
    let site = Site::new();
    for (file, opening) in [
        ("r.HTML", "<!DOCTYPE"),
        ("r.md", "## 19.9"),
        ("r.prom", "# HELP"),
        ("r.csv", "record,"),
        ("r.lp", "gbakmeter_backup"),
    ] {
        site.run(&["rate", "21GB", "18m", "-o", file]).exits(0);
        assert!(site.read(file).starts_with(opening), "{file}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "slow under Wine, and the same on every system")]
fn ten_years_of_fifty_databases_make_a_small_page() {
    let mut backups = String::new();
    let dates = chrono::NaiveDate::from_ymd_opt(2015, 1, 1)
        .unwrap()
        .iter_days()
        .take(3650);
    for (night, date) in dates.enumerate() {
        for database in 0..50 {
            let seconds = 400 + night / 1000 * 100 + night * 7 % 23;
            let backup = format!(
                r#"{{"database":"d{database}","started":"{date}","bytes":10000000000,"seconds":{seconds}}},"#
            );
            backups.push_str(&backup);
        }
    }
    let report = format!(r#"{{"backups":[{}]}}"#, backups.trim_end_matches(','));
    let page = Site::new()
        .write("r.json", report)
        .run(&["analyze", "r.json", "-f", "html"])
        .exits(0)
        .out;
    assert!(
        page.contains("50 databases: ") && page.len() < 5 << 20,
        "{}",
        page.len()
    );
}
