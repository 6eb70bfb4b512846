//! One backup in detail.

use super::{Block, Figure, Section, cell, facts, listed, section, table};
use crate::model::{Backup, Basis, Evidence, Share, VolumeUse};
use crate::reference::METHOD;

pub fn rating(backup: &Backup) -> Vec<Block<'_>> {
    let Some((speed, share)) = backup.mb_per_s.zip(backup.share_of_reference) else { return Vec::new() };
    let reference = format!("{share} of the desktop RAID-1 reference ({})", METHOD.reference.speed());
    let nearest = backup.nearest_case.map(|case| format!("Nearest published case: {case}"));
    let projected = backup
        .projected_seconds
        .map(|time| format!("A full backup would take about {time} (an estimate from this sample)"));
    let lines = [Some(reference), nearest, projected].into_iter().flatten().map(Block::Text);
    [Block::Figure(Figure::Scale(speed))].into_iter().chain(lines).collect()
}

pub fn details(backup: &Backup) -> Vec<Section<'_>> {
    let share = |seconds: f64| backup.seconds.map(|total| Share(seconds / total.0));
    let tables = backup.tables.iter().take(5).map(|table| {
        vec![table.name.clone(), table.seconds.to_string(), cell(share(table.seconds.0)), cell(table.records)]
    });
    let mut sections = vec![section("Error", [backup.error.clone().map(Block::Text)])];
    sections.extend(backup.evidence.as_deref().map(|evidence| where_the_time_went(backup, evidence)));
    sections.push(section("Slowest tables", [table(&["table", ">time", ">share", ">records"], tables)]));
    sections.extend((backup.source != "rate").then(|| origin(backup)));
    sections
}

fn where_the_time_went<'a>(backup: &Backup, evidence: &'a Evidence) -> Section<'a> {
    let parts = evidence
        .time
        .labelled()
        .map(|(label, share)| (share >= Share(0.005)).then(|| format!("{share} {label}")));
    let disk = |used: &VolumeUse| {
        let traffic = [
            used.read.map(|bytes| format!("{bytes} read")),
            used.written.map(|bytes| format!("{bytes} written")),
            used.busy.map(|busy| format!("{busy} busy")),
        ];
        format!("{}: {}", used.volume.label(), listed(traffic).unwrap_or("no counters".to_owned()))
    };
    let from_device = evidence.engine_read.map(|bytes| bytes.to_string());
    let from_device = from_device.or(evidence
        .database_volume
        .as_ref()
        .and_then(|used| used.read)
        .map(|bytes| format!("at most {bytes}")));
    let of_database =
        backup.database_bytes().map(|whole| format!(" of a {whole} database")).unwrap_or_default();
    let notable =
        |share: Option<Share>| share.filter(|share| *share >= Share(0.02)).map(|share| share.to_string());
    let is_seen = evidence.time.unexplained < Share(0.995) && evidence.samples > 0;
    let rows = [
        (
            "time",
            listed(parts).filter(|_| is_seen).map(|parts| format!("{parts} ({} samples)", evidence.samples)),
        ),
        ("read from disk", from_device.map(|bytes| bytes + &of_database)),
        ("final flush", evidence.flush.map(|time| time.to_string())),
        ("database disk", evidence.database_volume.as_ref().map(disk)),
        ("backup disk", evidence.backup_volume.as_ref().map(disk)),
        ("steal time", notable(evidence.steal)),
        ("throttled", notable(evidence.throttled)),
    ];
    let timeline =
        (evidence.timeline.len() > 2).then_some(Block::Figure(Figure::Timeline(&evidence.timeline)));
    section(
        "Where the time went",
        [is_seen.then_some(Block::Figure(Figure::TimeShares(evidence.time))), facts(rows), timeline],
    )
}

fn origin(backup: &Backup) -> Section<'_> {
    let known = backup.facts.as_deref();
    let ratio = backup.bytes.zip(backup.database_bytes()).and_then(|(own, database)| own.share_of(database));
    let ratio = ratio
        .filter(|_| backup.basis != Some(Basis::Sampled))
        .map(|ratio| format!("the backup is {ratio} of it"));
    let settings = known.and_then(|facts| {
        listed([
            facts.page_bytes.map(|page| format!("{page} pages")),
            facts.page_buffers.map(|buffers| format!("{buffers} buffers")),
            facts.forced_writes.map(|on| format!("forced writes {}", if on { "on" } else { "off" })),
            facts.on_disk_structure.as_ref().map(|version| format!("ODS {version}")),
            facts.server_version.as_ref().map(|version| format!("Firebird {version}")),
        ])
    });
    let gbak = [
        backup.route.map(|route| route.to_string()),
        Some(backup.switches.join(" ")).filter(|switches| !switches.is_empty()),
    ];
    let rows = [
        ("database", backup.database.clone()),
        ("size", listed([backup.database_bytes().map(|size| size.to_string()), ratio])),
        ("settings", settings),
        ("other users", known.and_then(|facts| facts.other_attachments).map(|count| count.to_string())),
        ("gbak", listed(gbak)),
        ("file", backup.file.clone().filter(|file| *file != backup.source)),
        ("started", backup.started.map(|started| started.short())),
        (
            "source",
            listed([Some(backup.source.clone()), backup.basis.map(|basis| format!("time from {basis}"))])
                .filter(|_| backup.source != "run"),
        ),
    ];
    section("Backup", [facts(rows)])
}
