//! The programs that read our formats.

use super::lab::{Background, free_port, succeed};
use crate::formats::hostile_site;
use crate::support::{Site, fixture, nightly_log, wait_until};

/// The arguments for one report of each kind.
fn each_kind(site: &Site) -> Vec<Vec<String>> {
    site.write(
        "nights.log",
        nightly_log(
            "erp",
            (0..40).map(|night| Some(if night < 20 { 400 } else { 600 })),
        ),
    );
    crate::fleet::seeded::write_fleet(site, 12);
    let [before, after] =
        ["before", "after"].map(|name| fixture(&format!("format-1/baselines/{name}")));
    let inputs = [
        "hostile.json".into(),
        "nights.log".into(),
        "fleet".into(),
        fixture("logs"),
        fixture("benchmarks"),
        fixture("format-1/history.jsonl"),
        before.clone(),
    ];
    inputs
        .map(|input| vec!["analyze".into(), input])
        .into_iter()
        .chain([vec!["compare".into(), before, after]])
        .collect()
}

#[test]
#[ignore = "needs promtool"]
fn promtool_accepts_the_metrics_and_the_rules() {
    let site = hostile_site();
    for arguments in each_kind(&site) {
        site.command(&["-o", "r.prom"])
            .args(&arguments)
            .output()
            .unwrap();
        assert!(
            site.read("r.prom")
                .contains("gbakmeter_report_timestamp_seconds")
        );
        succeed(
            site.program("promtool", &["check", "metrics"])
                .stdin(std::fs::File::open(site.path("r.prom")).unwrap()),
        );
    }
    succeed(&mut site.program("promtool", &["test", "rules", &fixture("alerts.test.yml")]));
}

#[test]
#[ignore = "needs InfluxDB"]
fn influxdb_loads_the_lines_and_returns_the_same_values() {
    let (site, port) = (hostile_site(), free_port().to_string());
    let config = format!(
        "reporting-enabled = false\nreporting-disabled = true\nbind-address = '127.0.0.1:{}'\n[meta]\ndir = 'meta'\n\
         [data]\ndir = 'data'\nwal-dir = 'wal'\n[http]\nbind-address = '127.0.0.1:{port}'\n",
        free_port()
    );
    let mut server = site
        .write("influx.conf", config)
        .program("influxd", &["-config", "influx.conf"]);
    let _server = Background(server.stderr(std::process::Stdio::null()).spawn().unwrap());
    let client = |arguments: &[&str]| {
        site.program(
            "influx",
            &[
                &["-host", "127.0.0.1", "-port", &port, "-precision", "ns"],
                arguments,
            ]
            .concat(),
        )
    };
    wait_until("InfluxDB answers", || {
        client(&["-execute", "show databases"])
            .output()
            .unwrap()
            .status
            .success()
    });
    for (number, arguments) in each_kind(&site).iter().enumerate() {
        let lines = String::from_utf8(
            site.command(&["-f", "influx"])
                .args(arguments)
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap();
        site.write(
            "lines",
            format!(
                "# DDL\nCREATE DATABASE d{number}\n# DML\n# CONTEXT-DATABASE: d{number}\n{lines}"
            ),
        );
        succeed(&mut client(&["-import", "-path", "lines"])).says("Failed 0 inserts");
    }
    let query = r#"select mb_per_s, bytes, "database" from gbakmeter_backup"#;
    let answer = succeed(&mut client(&[
        "-database",
        "d0",
        "-format",
        "json",
        "-execute",
        query,
    ]))
    .json();
    let rows = &answer["results"][0]["series"][0]["values"];
    let name = "=1+1 <script>alert(\"x\")<script> 'a' | b ?[31m`c`, d";
    assert_eq!(
        rows[0],
        serde_json::json!([1_741_568_400_000_000_000u64, 16, 10u64 << 30, name])
    );
    assert_eq!(
        (rows[1][1].as_f64(), rows.as_array().unwrap().len()),
        (Some(8.0), 3)
    );
}

#[test]
#[ignore = "needs Chromium"]
fn a_browser_shows_each_page_with_no_errors_and_no_requests() {
    let site = hostile_site();
    let quiet = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync";
    for arguments in each_kind(&site) {
        site.command(&["-o", "r.html"])
            .args(&arguments)
            .output()
            .unwrap();
        let mut browser = site.program(
            "chromium",
            &[
                "--user-data-dir=profile",
                "--enable-logging=stderr",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--dump-dom",
            ],
        );
        browser.args(quiet.split(' ')).args(
            rustix::process::geteuid()
                .is_root()
                .then_some("--no-sandbox"),
        );
        let shown = succeed(browser.arg(format!("file://{}", site.path("r.html").display())));
        // The page's own policy forbids every request, so an attempt shows on the console, as any error does.
        assert!(
            shown.out.contains("default-src 'none'") && !shown.err.contains("CONSOLE"),
            "{}",
            shown.err
        );
        assert!(shown.out.contains("</h1>") && !shown.out.contains("<script"));
    }
}
