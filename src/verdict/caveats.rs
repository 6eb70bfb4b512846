//! What a reader should know before trusting a figure.
//!
//! Each rule also says whether its caveat could change the reader's decision. Only then is it in
//! the short report. One that the finding already states need not be.

use super::cache::{self, Cache};
use super::cause::Limit;
use super::disk::DiskVerdict;
use super::load;
use super::rated::{gbak_speed, is_fast, is_slow, is_smaller_than_surveyed, is_too_short};
use crate::model::{
    Backup, Basis, Benchmark, Engine, Evidence, Incident, Origin, Probe, Quantity, Remark, Route,
    Seconds, Time, Tool, statements,
};
use crate::reference::METHOD;

/// Rounding can move a speed by this factor.
const ROUNDING: f64 = 1.2;
const ASIDE: bool = false;
const DECISIVE: bool = true;

statements! {
    /// A variant's name in snake case is the stable code of its note. Only `detail` may hold a name.
    #[derive(strum::IntoStaticStr)]
    #[strum(serialize_all = "snake_case")]
    pub enum Caveat {
        AmbiguousDate,
        Joined { detail: Option<Origin> },
        Relayed,
        Renamed { detail: Option<String> },
        Displaced { detail: Option<String> },
        NoFacts { detail: Option<String> },
        Understood { detail: Option<String> },

        NoDuration,
        NoSize,
        UpperBound,
        Copied,
        FileTimes,
        AssumedClock { was_watched: bool },
        EstimatedSize { from_database: bool },
        Rounded,
        Sampled,
        Paused { time: Seconds },

        Nbackup,
        TooShort,
        Small,
        BeyondSurvey,

        Piped,
        Compressed,
        Parallel,
        Partial,
        GarbageCollection,
        RemoteServer,

        Cached,
        SameDevice,
        MemoryVolume,
        NoDevice,
        OtherLoad,
        LoadUnseen,
        BusyServer,

        Paced,
        NotDirect,
        ScratchFile,
        #[strum(serialize = "skipped")]
        FioReplaced,
        ShortRun,
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Weighed<T> {
    pub statement: T,
    /// Whether it could change the reader's decision.
    pub is_decisive: bool,
}

#[derive(Default)]
struct List(Vec<Weighed<Caveat>>);

impl List {
    fn add(&mut self, statement: Caveat, is_decisive: bool) {
        self.0.push(Weighed {
            statement,
            is_decisive,
        });
    }
}

pub fn of_backup(
    backup: &Backup,
    cache: Option<Cache>,
    limit: Limit,
    disk: DiskVerdict,
) -> Vec<Weighed<Caveat>> {
    let mut list = List::default();
    of_remarks(backup, &mut list);
    of_doubts(backup, &mut list);
    if backup.finished() {
        of_figures(backup, &mut list);
        let is_cached = cache::is_cached(cache);
        if is_cached {
            list.add(Caveat::Cached, ASIDE);
        }
        of_survey(
            backup,
            disk == DiskVerdict::Unproven && !is_cached,
            &mut list,
        );
        of_switches(backup, limit, &mut list);
        if let Some(evidence) = backup.evidence() {
            of_evidence(backup, evidence, limit, &mut list);
            let counted = evidence.database_volume.as_ref().and_then(|used| used.read);
            if limit == Limit::DatabaseDisk
                && counted.is_none()
                && evidence.machine_read_before.is_none()
            {
                list.add(Caveat::LoadUnseen, disk == DiskVerdict::Slow);
            }
        }
    }
    list.0
}

fn of_remarks(backup: &Backup, list: &mut List) {
    for remark in &backup.remarks {
        match remark {
            Remark::AmbiguousDate => list.add(Caveat::AmbiguousDate, DECISIVE),
            Remark::AlsoRecorded(origin) => list.add(
                Caveat::Joined {
                    detail: origin.clone(),
                },
                ASIDE,
            ),
            Remark::Understood(words) => list.add(
                Caveat::Understood {
                    detail: words.clone(),
                },
                DECISIVE,
            ),
            Remark::Relayed => list.add(Caveat::Relayed, ASIDE),
            Remark::Renamed => list.add(
                Caveat::Renamed {
                    detail: backup.file.as_deref().map(str::to_owned),
                },
                DECISIVE,
            ),
            Remark::Displaced => list.add(
                Caveat::Displaced {
                    detail: backup.file.as_deref().map(str::to_owned),
                },
                DECISIVE,
            ),
            Remark::NoFacts(reason) => list.add(
                Caveat::NoFacts {
                    detail: reason.clone(),
                },
                ASIDE,
            ),
        }
    }
}

fn of_doubts(backup: &Backup, list: &mut List) {
    let figures = backup.figures();
    if figures.time == Time::Lost {
        list.add(Caveat::Copied, ASIDE);
    }
    if figures.doubts.clock_is_assumed {
        let was_watched = backup.basis() == Some(Basis::Measured);
        list.add(Caveat::AssumedClock { was_watched }, DECISIVE);
    } else if backup.basis() == Some(Basis::FileTimes) {
        list.add(Caveat::FileTimes, ASIDE);
    }
    if figures.doubts.size_is_estimated {
        let from_database = !backup.mode.piped;
        list.add(Caveat::EstimatedSize { from_database }, from_database);
    }
    if figures.doubts.is_rounded {
        let against_the_line = backup
            .speed()
            .map(|speed| speed.over(METHOD.concern_mb_per_s));
        let could_cross_it =
            against_the_line.is_some_and(|ratio| (1.0 / ROUNDING..ROUNDING).contains(&ratio));
        list.add(Caveat::Rounded, could_cross_it);
    }
}

fn of_figures(backup: &Backup, list: &mut List) {
    match backup.figures().time {
        Time::Lost | Time::Unknown => list.add(Caveat::NoDuration, ASIDE),
        Time::AtMost(..) => list.add(Caveat::UpperBound, ASIDE),
        // The lines on its rating say that this is a sample.
        Time::Exact(_, Basis::Sampled) => list.add(Caveat::Sampled, ASIDE),
        Time::Exact(..) => {}
    }
    if let Some(time) = backup
        .experiments()
        .and_then(|experiments| experiments.paused)
    {
        list.add(Caveat::Paused { time }, DECISIVE);
    }
    if backup.size().is_none() {
        list.add(Caveat::NoSize, ASIDE);
    }
}

/// `lacks_a_reason` means that the disk is unproven, and not because of the cache.
fn of_survey(backup: &Backup, lacks_a_reason: bool, list: &mut List) {
    if backup.tool == Tool::Nbackup {
        list.add(Caveat::Nbackup, ASIDE);
    }
    let Some(speed) = gbak_speed(backup) else {
        return;
    };
    if is_too_short(backup) {
        list.add(Caveat::TooShort, ASIDE);
    }
    if is_smaller_than_surveyed(backup) && !backup.is_sample() {
        let is_the_reason = lacks_a_reason && is_fast(backup) && !is_too_short(backup);
        list.add(Caveat::Small, is_the_reason);
    }
    if speed > METHOD.survey_top_mb_per_s {
        list.add(Caveat::BeyondSurvey, ASIDE);
    }
}

fn of_switches(backup: &Backup, limit: Limit, list: &mut List) {
    let mode = backup.mode;
    if mode.piped {
        list.add(Caveat::Piped, DECISIVE);
    }
    if mode.compressed {
        list.add(
            Caveat::Compressed,
            is_fast(backup) || backup.evidence().is_some(),
        );
    }
    if mode.is_parallel() {
        list.add(Caveat::Parallel, is_fast(backup));
    }
    if mode.partial {
        list.add(Caveat::Partial, DECISIVE);
    }
    if mode.collects_garbage == Some(true) {
        list.add(
            Caveat::GarbageCollection,
            is_slow(backup) && limit == Limit::Unknown,
        );
    }
    if backup.route().is_some_and(Route::is_remote) {
        list.add(Caveat::RemoteServer, ASIDE);
    }
}

fn of_evidence(backup: &Backup, evidence: &Evidence, limit: Limit, list: &mut List) {
    let cause_is_open = is_slow(backup) && limit == Limit::Unknown;
    if evidence.on_one_disk() {
        let could_be_the_cause = matches!(
            limit,
            Limit::DatabaseDisk | Limit::BackupDisk | Limit::Unknown
        );
        list.add(Caveat::SameDevice, is_slow(backup) && could_be_the_cause);
    }
    if cache::used_memory_volume(backup) {
        list.add(Caveat::MemoryVolume, ASIDE);
    }
    if evidence
        .volumes()
        .any(|used| used.volume.device.is_none() && !used.volume.is_memory())
    {
        list.add(Caveat::NoDevice, cause_is_open);
    }
    if load::had_other_load(backup) {
        list.add(
            Caveat::OtherLoad,
            is_slow(backup) && !limit.is_other_than_a_disk(),
        );
    }
    if load::server_was_shared(backup) {
        list.add(Caveat::BusyServer, cause_is_open);
    }
}

/// `disk` is the report's verdict.
pub fn of_probe(probe: &Probe, disk: Option<DiskVerdict>) -> Vec<Weighed<Caveat>> {
    let mut list = List::default();
    // These two can only hide a slow disk, so they matter only where none was found.
    let stands_in_the_way = disk == Some(DiskVerdict::LikelyOk);
    if probe.paced {
        list.add(Caveat::Paced, stands_in_the_way);
    }
    if probe.replaces_fio {
        list.add(Caveat::FioReplaced, DECISIVE);
    }
    if probe.reached_only_memory() {
        // The server's cache is no surprise, and the part on reading tells of it.
        list.add(Caveat::NotDirect, probe.engine != Engine::Server);
    } else if probe.is_ours() && probe.pattern.is_read() && !probe.on_database_file {
        list.add(Caveat::ScratchFile, stands_in_the_way);
    }
    list.0
}

pub fn of_benchmark(benchmark: &Benchmark) -> Vec<Weighed<Caveat>> {
    let mut list = List::default();
    if is_short_run(benchmark) {
        list.add(Caveat::ShortRun, DECISIVE);
    }
    list.0
}

pub fn is_short_run(benchmark: &Benchmark) -> bool {
    // A run of ten seconds is often reported as 9.99.
    let shortest = METHOD.rules.shortest_benchmark_seconds.value();
    benchmark
        .seconds
        .is_some_and(|time| time.value().round() < shortest)
}

pub fn weigh_incident(incident: &Incident, has_failure: bool) -> Weighed<&Incident> {
    let is_decisive = match incident {
        // These explain odd errors, and nothing else.
        Incident::SelinuxEnforcing | Incident::FewOpenFiles => has_failure,
        // It is the finding too.
        Incident::SeveralFigures { .. } | Incident::CommitTestSkipped { .. } => ASIDE,
        // Beside logs it changes nothing, and alone it is the finding.
        Incident::OwnReport { .. } => ASIDE,
        _ => DECISIVE,
    };
    Weighed {
        statement: incident,
        is_decisive,
    }
}
