//! The gauges of each database: its latest backup, its needs and its restores.

use super::gauges::{Gauges, Labelled};
use crate::model::{Bytes, Moment, Named, Quantity, Restore, Seconds, Speed, Tool};
use crate::verdict::{History, Judged, Need, Rated, Recovery};
use strum::VariantArray;

pub fn add(gauges: &mut Gauges, judged: &Judged<'_>) {
    let restores = &judged.measured.restores;
    for (history, latest) in judged.latest_backups() {
        let server = history.server.as_deref();
        let labels = [
            ("database", history.database.as_deref().unwrap_or("unnamed")),
            ("tool", latest.tool.name()),
            ("server", server.unwrap_or_default()),
            // A lone server's host is the instance that Prometheus scrapes.
            ("host", server.and(latest.host()).unwrap_or_default()),
        ];
        let mut own = gauges.labelled(&labels);
        add_history(&mut own, judged, history, latest);
        add_window(&mut own, judged, history);
        if let Some(recovery) = &history.recovery {
            add_recovery(&mut own, restores, recovery);
        }
        let verdicts = [
            ("disk", latest.disk.name()),
            ("limited_by", latest.limit.name()),
            ("band", latest.band().map_or("", Named::name)),
        ];
        gauges.labelled(&[&labels[..], &verdicts].concat()).set(
            "backup_info",
            "The latest backup's verdicts.",
            Some(1.0),
        );
        for &need in Need::VARIANTS {
            gauges
                .labelled(&[&labels[..], &[("need", need.name())]].concat())
                .set(
                    "attention",
                    "1 if the database has this need.",
                    Some(f64::from(history.has(need))),
                );
        }
    }
    // Of two with the same labels the later stays, and those that failed come first.
    for stray in judged.stray_recoveries.iter().rev() {
        let server = restores[stray.latest].server.as_deref();
        let labels = [
            ("database", stray.name.label()),
            ("tool", Tool::Gbak.name()),
            ("server", server.unwrap_or_default()),
        ];
        add_recovery(&mut gauges.labelled(&labels), restores, stray);
    }
}

fn unix_time(moment: Moment) -> f64 {
    moment.unix_time() as f64
}

fn add_history(
    gauges: &mut Labelled<'_>,
    judged: &Judged<'_>,
    history: &History,
    latest: &Rated<'_>,
) {
    let last_good = judged.backups_of(history).rfind(|backup| backup.finished());
    gauges.set(
        "backup_success",
        "1 unless the latest backup failed or is incomplete.",
        Some(f64::from(latest.finished())),
    );
    gauges.set(
        "backup_start_timestamp_seconds",
        "When the latest backup started.",
        latest.started.map(unix_time),
    );
    gauges.set(
        "backup_last_success_timestamp_seconds",
        "When the latest finished backup started.",
        last_good.and_then(|backup| backup.started).map(unix_time),
    );
    gauges.set(
        "backup_size_bytes",
        "The latest backup's size.",
        latest.size().map(Bytes::value),
    );
    gauges.set(
        "backup_duration_seconds",
        "The latest backup's duration.",
        latest.seconds().map(Seconds::value),
    );
    gauges.set(
        "backup_bytes_per_second",
        "The latest backup's speed.",
        latest.speed().map(Speed::bytes_per_second),
    );
    gauges.set(
        "backup_median_bytes_per_second",
        "The median speed of the backups in the input.",
        history.median_mb_per_s.map(Speed::bytes_per_second),
    );
    gauges.set(
        "backups_failed",
        "Failed or incomplete backups in the input.",
        Some(history.failed as f64),
    );
    gauges.set(
        "backups_missing",
        "Nights in the input with no backup.",
        Some(history.missing_nights.len() as f64),
    );
}

fn add_window(gauges: &mut Labelled<'_>, judged: &Judged<'_>, history: &History) {
    gauges.set(
        "backup_window_seconds",
        "The time that a backup may take.",
        judged.limits.window.map(Seconds::value),
    );
    gauges.set(
        "backup_outgrows_window_timestamp_seconds",
        "When the backup will no longer fit into its window.",
        history.outgrows_window.map(Moment::Date).map(unix_time),
    );
}

fn add_recovery(gauges: &mut Labelled<'_>, restores: &[Restore], recovery: &Recovery) {
    gauges.set(
        "restore_success",
        "1 unless a restore failed or is incomplete, with none good since.",
        Some(f64::from(!recovery.has_failed)),
    );
    let Some(good) = recovery.last_good.map(|row| &restores[row]) else {
        return;
    };
    gauges.set(
        "restore_last_success_timestamp_seconds",
        "When the last good restore started.",
        good.started.map(unix_time),
    );
    gauges.set(
        "restore_duration_seconds",
        "The last good restore's duration.",
        good.seconds().map(Seconds::value),
    );
    gauges.set(
        "restore_index_duration_seconds",
        "The part of it that went to the indexes.",
        good.index_time.map(Seconds::value),
    );
}
