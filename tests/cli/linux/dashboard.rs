//! The Grafana dashboard's queries, against a real Prometheus that scrapes a fleet's metrics.

use super::lab::{Background, free_port};
use crate::fleet::seeded::write_fleet;
use crate::support::{Site, wait_until};
use serde_json::Value;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Stdio;

const DASHBOARD: &str = include_str!("../../../docs/monitoring/dashboard.json");

/// Does what node_exporter does with a text file. Returns its address.
fn serve(metrics: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let request = BufReader::new(&client).lines().map_while(Result::ok);
            request.take_while(|line| !line.is_empty()).count();
            write!(
                client,
                "HTTP/1.0 200 OK\r\nContent-Type: text/plain; version=0.0.4\r\n\r\n{metrics}"
            )
            .ok();
        }
    });
    address
}

#[test]
#[ignore = "needs Prometheus"]
fn each_query_of_the_dashboard_returns_data() {
    let site = Site::new();
    write_fleet(&site, 8);
    let exporter = serve(
        site.run(&["analyze", "fleet", "--window", "2h", "-f", "prometheus"])
            .out,
    );
    let config = format!(
        "scrape_configs: [{{job_name: node, scrape_interval: 1s, static_configs: [{{targets: ['{exporter}']}}]}}]"
    );
    let address = format!("127.0.0.1:{}", free_port());
    let mut server = site.write("p.yml", config).program(
        "prometheus",
        &["--config.file=p.yml", "--storage.tsdb.path=data"],
    );
    server
        .arg(format!("--web.listen-address={address}"))
        .stderr(Stdio::null());
    let _server = Background(server.spawn().unwrap());

    let answer = |query: &str| {
        let query = query.replace("$instance", ".*").replace("$database", ".*");
        let arguments = [
            "query",
            "instant",
            "-o",
            "json",
            &format!("http://{address}"),
            &query,
        ];
        let output = site.program("promtool", &arguments).output().unwrap();
        serde_json::from_slice::<Vec<Value>>(&output.stdout).unwrap_or_default()
    };
    wait_until("Prometheus has scraped", || {
        !answer("gbakmeter_backups_found").is_empty()
    });

    let dashboard: Value = serde_json::from_str(DASHBOARD).unwrap();
    let mut counts = Vec::new();
    for panel in dashboard["panels"].as_array().unwrap() {
        for target in panel["targets"].as_array().unwrap() {
            let series = answer(target["expr"].as_str().unwrap());
            assert!(!series.is_empty(), "{target}");
            if panel["type"] == "stat" {
                counts.push(series[0]["value"][1].as_str().unwrap().to_owned());
            }
        }
    }
    // How many are stale depends on the hour, since the latest backups are of yesterday.
    counts.remove(2);
    assert_eq!(counts, ["1", "1", "1", "2", "1"]);
    for variable in dashboard["templating"]["list"].as_array().unwrap() {
        if let Some(query) = variable["query"]
            .as_str()
            .unwrap()
            .strip_prefix("label_values(")
        {
            let (series, label) = query.trim_end_matches(')').rsplit_once(", ").unwrap();
            assert!(answer(series)[0]["metric"][label].is_string(), "{variable}");
        }
    }
}
