//! sysbench and wrk.

use super::{Pasted, number};
use crate::ingest::quantity::{Context, parse_duration, parse_size};
use crate::model::{Benchmark, Measurements, Reading, Seconds};

/// The lines of one run.
struct Run<'a> {
    first_line: usize,
    lines: &'a [&'a str],
}

impl<'a> Run<'a> {
    fn all(pasted: &'a Pasted<'a>, opens: impl Fn(&str) -> bool) -> Vec<Self> {
        let starts = (1..pasted.lines.len()).filter(|&line| opens(pasted.lines[line]));
        let bounds: Vec<usize> = [0]
            .into_iter()
            .chain(starts)
            .chain([pasted.lines.len()])
            .collect();
        bounds
            .windows(2)
            .map(|pair| Self {
                first_line: pair[0],
                lines: &pasted.lines[pair[0]..pair[1]],
            })
            .collect()
    }

    fn after(&self, opening: &str) -> Option<&'a str> {
        self.lines
            .iter()
            .find_map(|line| line.strip_prefix(opening))
            .map(str::trim)
    }

    fn has(&self, words: &str) -> bool {
        self.lines.iter().any(|line| line.contains(words))
    }

    fn benchmark(
        &self,
        pasted: &Pasted<'_>,
        tool: &str,
        parameters: String,
        seconds: Option<Seconds>,
        readings: &[(&str, Option<f64>)],
    ) -> Benchmark {
        let known = |&(metric, value): &(&str, Option<f64>)| {
            Some(Reading {
                metric: metric.to_owned(),
                value: value?,
            })
        };
        Benchmark {
            tool: tool.to_owned(),
            parameters,
            seconds,
            readings: readings.iter().filter_map(known).collect(),
            origin: pasted.place(self.first_line),
            started: None,
            session: None,
        }
    }

    fn add(
        &self,
        pasted: &Pasted<'_>,
        measured: &mut Measurements,
        benchmark: Benchmark,
        failed: bool,
    ) {
        if failed {
            measured.incidents.push(pasted.failure(self.first_line));
        } else if !benchmark.readings.is_empty() {
            measured.benchmarks.push(benchmark);
        }
    }
}

fn duration(text: &str) -> Option<Seconds> {
    let micros = text
        .strip_suffix("us")
        .and_then(number)
        .map(|micros| Seconds(micros / 1e6));
    micros.or_else(|| parse_duration(text, Context::PLAIN).ok())
}

/// The rate in "1234 (56.7 per sec.)".
fn rate(text: &str) -> Option<f64> {
    number(text.split_once('(')?.1.split(' ').next()?)
}

pub fn read_sysbench(pasted: &Pasted<'_>, measured: &mut Measurements) {
    for run in Run::all(pasted, |line| line.starts_with("Running the test with")) {
        let p95 = run.after("95th percentile:").and_then(number);
        let transferred = run
            .lines
            .iter()
            .find(|line| line.contains("MiB transferred"));
        let (tool, readings) = if let Some(events) = run.after("events per second:") {
            (
                "sysbench cpu",
                vec![
                    ("events_per_s", number(events)),
                    ("cpu_p95_latency_ms", p95),
                ],
            )
        } else if let Some(transferred) = transferred {
            (
                "sysbench memory",
                vec![("memory_mb_per_s", rate(transferred))],
            )
        } else {
            let rates = [
                ("transactions_per_s", "transactions:"),
                ("queries_per_s", "queries:"),
            ]
            .map(|(metric, opening)| (metric, run.after(opening).and_then(rate)));
            (
                "sysbench oltp",
                rates
                    .into_iter()
                    .chain([(
                        "oltp_p95_latency_ms",
                        p95.filter(|_| run.has("transactions:")),
                    )])
                    .collect(),
            )
        };
        let is_setting = |line: &&&str| {
            [
                "Number of threads:",
                "Prime numbers limit:",
                "block size:",
                "operation:",
                "scope:",
            ]
            .iter()
            .any(|&opening| line.starts_with(opening))
        };
        let count = |opening| {
            run.after(opening)
                .and_then(|rest| number(rest.split(' ').next()?))
        };
        // The mix of reads and writes tells one oltp test from another, which the output does not name.
        let mix = count("read:")
            .zip(count("write:"))
            .zip(count("total:"))
            .map(|((read, write), total)| {
                format!(
                    "{:.0}% reads, {:.0}% writes",
                    (read / total * 10.0).round() * 10.0,
                    (write / total * 10.0).round() * 10.0
                )
            });
        let parameters = run
            .lines
            .iter()
            .filter(is_setting)
            .map(|line| line.to_lowercase())
            .chain(mix)
            .collect::<Vec<_>>()
            .join(", ");
        let failed = run.has("FATAL:")
            || count("ignored errors:") > Some(0.0)
            || count("reconnects:") > Some(0.0);
        let seconds = run
            .after("total time:")
            .or(run.after("time elapsed:"))
            .and_then(duration);
        run.add(
            pasted,
            measured,
            run.benchmark(pasted, tool, parameters, seconds, &readings),
            failed,
        );
    }
}

pub fn read_wrk(pasted: &Pasted<'_>, measured: &mut Measurements) {
    for run in Run::all(pasted, |line| {
        line.starts_with("Running ") && line.contains(" test @ ")
    }) {
        let millis = |opening| {
            run.after(opening)
                .and_then(|rest| duration(rest.split(' ').next()?))
                .map(|time| time.0 * 1000.0)
        };
        let readings = [
            (
                "requests_per_s",
                run.after("Requests/sec:").and_then(number),
            ),
            (
                "transfer_mb_per_s",
                run.after("Transfer/sec:")
                    .and_then(|size| parse_size(size, Context::PLAIN).ok())
                    .map(|size| size.megabytes()),
            ),
            ("mean_latency_ms", millis("Latency ")),
            ("p50_latency_ms", millis("50%")),
            ("p75_latency_ms", millis("75%")),
            ("p90_latency_ms", millis("90%")),
            ("p99_latency_ms", millis("99%")),
        ];
        let parameters = run
            .lines
            .iter()
            .find(|line| line.contains(" threads and "))
            .copied()
            .unwrap_or_default()
            .to_owned();
        let seconds = run
            .lines
            .iter()
            .find_map(|line| duration(line.split_once(" requests in ")?.1.split(',').next()?));
        let failed = run.has("Non-2xx") || run.has("Socket errors");
        run.add(
            pasted,
            measured,
            run.benchmark(pasted, "wrk", parameters, seconds, &readings),
            failed,
        );
    }
}
