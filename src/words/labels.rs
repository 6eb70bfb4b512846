//! The words around a report's figures.

use crate::model::{
    Activity, Basis, Bytes, Engine, Facet, Mismatch, Moment, Origin, Pattern, Percent, Route, Rule,
    Seconds, Share, Speed, Status, Trial, statements,
};
use crate::reference::Band;
use crate::verdict::{Cache, Metric, Rating, Verdict};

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
        Database,
        Latest,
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
    }
}

impl Column {
    /// Figures are set to the right.
    pub fn holds_figures(&self) -> bool {
        !matches!(
            self,
            Self::Database
                | Self::Latest
                | Self::Started
                | Self::Result
                | Self::Source
                | Self::Table
                | Self::Part
                | Self::Cache
                | Self::Metric
                | Self::Test
                | Self::Verdict
        )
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
        Reads,
        Writes,
        Differs,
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
        Projection { time: Seconds },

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
        OnlyTheWorst { count: usize, rest: usize },
        EarlierElsewhere { count: usize },

        PrimaryAndRuns { before: usize, after: usize },
        NotComparable { metric: Metric, mismatch: Mismatch },
        MoreRuns { metric: Metric, count: usize },
        DayNoise { metric: Metric, noise: Share },

        WithDetail { message: String, detail: String },
        MoreNotes { count: usize },
        MoreWithVerbose,

        Stale { age: Seconds, rating: Rating },
        Undated { rating: Rating },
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
