//! The words around a report's figures.

use super::TimeUnit;
use crate::model::{
    Activity, Basis, Bytes, Engine, Facet, Gain, Micros, Mismatch, Moment, Obstacle, Origin,
    Pattern, Percent, Route, Rule, Seconds, Share, Speed, Status, Trial, statements,
};
use crate::reference::Band;
use crate::verdict::{
    Age, Cache, DiskVerdict, Duty, Headline, Metric, Rating, RestoreResult, Verdict, Way,
};
use chrono::NaiveDate;

statements! {
    pub enum Title {
        Page,
        Next,
        Rating,
        Error,
        WhereTheTimeWent,
        SlowestTables,
        Backup,
        Runs,
        Summary { runs: usize },
        Databases,
        Parts,
        Request,
        Faster,
        Experiments,
        DiskTests,
        BeforeAndAfter,
        WhatDiffers,
        Restores,
        HowItWasRead,
        Notes,
        Machine,
        Method,
    }
}

statements! {
    /// A table's heading.
    pub enum Column {
        Server,
        BackupOf,
        Database,
        State,
        Window,
        LastGood,
        Latest,
        LatestRestore,
        Started,
        Result,
        Source,
        Table,
        Part,
        Cache,
        Metric,
        Test,
        Verdict,

        Line,
        Restore,
        Data,
        Indexes,
        Speed,
        Median,
        Change,
        Runs,
        Failed,
        Missing,
        Size,
        Time,
        Share,
        Records,
        Run,
        Mean,
        Margin,
        Min,
        Max,
        Spread,
        Iops,
        MeanLatency,
        P95Latency,
        P99Latency,
        Before,
        After,
        Measured,
        Needed,
    }
}

/// What the cells of a column hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Names,
    Words,
    Dates,
    Figures,
}

impl Column {
    pub fn content(&self) -> Content {
        match self {
            Self::Server | Self::BackupOf | Self::Database | Self::Source | Self::Table => {
                Content::Names
            }
            Self::State
            | Self::LastGood
            | Self::LatestRestore
            | Self::Result
            | Self::Part
            | Self::Cache
            | Self::Metric
            | Self::Test
            | Self::Needed
            | Self::Verdict => Content::Words,
            Self::Window | Self::Latest | Self::Started => Content::Dates,
            _ => Content::Figures,
        }
    }
}

statements! {
    /// The name of one fact in a list.
    pub enum Label {
        Restore,
        Error,
        Time,
        ReadFromDisk,
        FinalFlush,
        DatabaseDisk,
        BackupDisk,
        StealTime,
        Throttled,
        Database,
        Size,
        Settings,
        OtherUsers,
        Gbak,
        File,
        Started,
        Source,
        Latest,
        Median,
        Slowest,
        Fastest,
        Bands,
        Failed,
        Missing,
        Growth,
        Window,
        LastGoodRestore,
        RestoreTime,
        RestoreTrend,
        Reads,
        Writes,
        Differs,
        Duty { duty: Duty },
        Faster,
        Volume,
        FromCache,
        ByService,
        Processor,
    }
}

statements! {
    pub enum Phrase {
        Reason { facet: Facet, name: String, rule: Rule },
        NoReason { facet: Facet },
        Quote { line: String, text: Option<String> },
        Band { band: Band },
        Status { status: Status },
        Cache { cache: Cache },
        Trial { trial: Trial },
        Route { route: Route },
        Verdict { verdict: Verdict },
        TimeFrom { basis: Basis },
        ShareOfTime { share: Share, activity: Activity },
        Pattern { pattern: Pattern },
        Depth { depth: u64 },

        OfReference { share: Share, reference: Speed },
        NearestCase { size: Bytes, time: Seconds },
        Projection { least: Seconds, most: Seconds },
        NoProjection,

        Standing { disk: DiskVerdict, figures: String, way: Way },
        NotTested { obstacle: Obstacle },
        PageTime { latency: Micros },
        CommitTime { latency: Micros, count: u64, is_a_commit: bool },
        CommitDetails { count: u64, typical: Micros, fastest: Micros, slowest: Micros, others: u64 },
        Retake { size: Bytes, before: Speed, after: Speed },
        OfOneCore { share: Share },

        Request { duty: Duty },
        UnseenVolume { duty: Duty },
        Latency { duty: Duty },
        IopsOneAtATime,
        InSequence { duty: Duty },
        Under { value: String },
        Over { value: String },
        OverAndBetter { least: Speed, better: Speed },
        Reproduce,
        FasterCommand { gain: Gain, is_lower_bound: bool },
        CommandAndGain { command: String, gain: Gain, is_lower_bound: bool },
        WhatServiceMeans,
        WhatNoGarbageMeans { sweeps: Option<bool> },

        Samples { count: u64 },
        Read { size: Bytes },
        Written { size: Bytes },
        Busy { share: Share },
        NoCounters,
        OfDatabase { read: Bytes, database: Bytes, is_exact: bool },
        BackupShare { share: Share },
        Pages { size: Bytes },
        Buffers { count: u64 },
        ForcedWrites { is_on: bool },
        Structure { version: String },
        Server { version: String },

        Streams { count: usize, each: Speed, alone: Speed, loss: Share, published: Share },
        TestedDatabase { target: String, engine: Engine },
        TestedScratchFile { target: String, engine: Engine },
        TestedElsewhere { origin: Origin, engine: Engine },
        AllowBetween { lowest: Speed, highest: Speed },
        AllowAtMost { highest: Speed },
        ShortTest,

        Typically { speed: Speed, size: Bytes, time: Seconds },
        NightsInBand { count: usize, band: Band },
        AndEarlier { list: String, count: usize },
        Grown { size: Percent, time: Percent, is_larger: bool, is_slower: bool },
        NoForecast { window: Seconds, time: Seconds },
        NoTimeForWindow { window: Seconds },
        DataAndIndexes { result: RestoreResult, data: Seconds, indexes: Seconds },
        Ago { date: NaiveDate, age: Age },
        AgeAgo { age: Age },
        Never,
        RestoreTrend { change: Percent, count: usize, time: Seconds },
        NoBackups,
        OnlyTheWorst { count: usize, rest: usize },
        EarlierElsewhere { count: usize },

        PrimaryAndRuns { before: usize, after: usize },
        NotComparable { metric: Metric, mismatch: Mismatch },
        MoreRuns { metric: Metric, count: usize },
        DayNoise { metric: Metric, noise: Share },

        WithDetail { message: String, detail: String },
        MoreNotes { count: usize },
        MoreWithVerbose,
        WrittenTo { headline: Headline, path: String },

        Stale { age: Age, rating: Rating },
        Undated { rating: Rating },
        SlowInTests,
        AndMore { count: usize },
    }
}

statements! {
    /// The words in and under the charts, and the page's footer.
    pub enum Caption {
        Scale,
        ThisBackup { speed: Speed },
        PublishedCase { size: Bytes, time: Seconds, speed: Speed },
        Reference { speed: Speed },
        TimeShares,
        Timeline,
        Start,
        Slice { until: Seconds, speed: Speed },
        Nights { pooled: usize },
        Durations { unit: TimeUnit, window: Option<Seconds> },
        RestoreTimes { unit: TimeUnit },
        Took { from: String, time: Seconds },
        ToTheTable,
        NightNumber { number: usize },
        Drift { change: Percent },
        Pooled { count: usize, from: String, failed: usize, slowest: Speed, fastest: Speed },
        PooledWithoutSpeed { count: usize, from: String, failed: usize },
        Probes,
        TheBackup,
        Changes,
        Made { at: Moment },
        WhatGbakIs,
        WhereBandsComeFrom { source: String, line: Speed, version: String },
    }
}
