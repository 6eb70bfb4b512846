//! All that a report can conclude.

use crate::model::{
    Bytes, Fault, Gain, Micros, Mismatch, Obstacle, Origin, Percent, Seconds, Share, Speed,
    statements,
};
use crate::verdict::{
    Age, ChangeKind, Concern, Count, DiskVerdict, Duty, FullName, Lengthening, Limit, Metric,
    Rating, Verdict,
};
use chrono::NaiveDate;

statements! {
    pub enum Headline {
        Backup { rating: Rating },
        NamedBackup { name: String, rating: Rating },
        History { name: FullName, concern: Option<Concern>, count: usize, failed: usize, rating: Rating },
        Databases { databases: usize, servers: usize, needs: Vec<Count>, name: Option<FullName> },
        AllWell { databases: usize, servers: usize, name: FullName, rating: Rating },
        BothDisksSlow,
        WeakPart { duty: Duty, is_slow: bool },
        WeakPartBeside { name: String, duty: Duty, is_slow: bool },
        Disks { disk: DiskVerdict },
        Benchmark { tool: String, count: usize },
        Compared { verdict: Verdict, metric: Metric, change: Percent },
        ComparedDatabase { verdict: Verdict, name: FullName },
        ComparedWithoutFigure { verdict: Verdict },
        Restore { name: Option<FullName>, result: RestoreResult },
        SeveralFigures,
        NothingFound,
    }
}

statements! {
    /// `ingest/log/wrapper.rs` reads these back from logs.
    pub enum RestoreResult {
        Took { time: Seconds },
        TookAtMost { time: Seconds },
        Finished,
        InPart,
        Failed,
        Incomplete,
    }
}

statements! {
    /// The answer to "is the disk slow?", and how sure it is.
    pub enum DiskAnswer {
        Slow,
        Suspect,
        Unproven,
        NotTheLimit,
        LikelyOk,
        Ok,
        OkInAllParts,
        NotAllTested,
        /// A comparison has its statistics in this place.
        ByStatistics,
    }
}

statements! {
    pub enum Finding {
        KnownFault { fault: Fault },
        Failed,
        Incomplete,
        TimeLost,
        NbackupWithoutSize,
        NoSize,
        NoTime,
        OnlyUpperBound,

        Nbackup,
        TooShort,
        SlowAndCompressed,
        SlowByFiguresAlone,
        SlowWithOtherSuspect,
        WentThroughAConnection,
        LacksNoGarbageSwitch,
        SlowForUnknownCause,
        ServerIsRemote,
        ManyRoundTrips,
        TooFewSamples,
        DatabaseWasWritten,
        MixedWithOtherUsers,
        ReaderMaySetThePace,
        WaitsAreHidden,
        MostlyWaited { share: Share },
        NoSingleCause,

        DatabaseDiskIsLimit { share: Share },
        BackupDiskIsLimit { share: Share },
        SharedDiskIsLimit { share: Share },
        BothDisksAreLimit { share: Share },
        WaitedForProcessor { share: Share },
        ProcessorIsLimit { share: Share },
        ConnectionIsLimit { round_trips: u64 },
        GarbageIsLimit { share: Share },
        Device { name: String },
        AtTheSpeedOfItsDisk,
        FasterFromCache { gain: Gain },
        ShortOfProcessor { share: Share },
        FasterByService { gain: Gain },
        OnlyTheProcessorIsLeft,
        SpentOnGarbage { share: Share },
        TryWorkers { count: u64 },

        InMemory,
        Cached,
        FastOnRealDisks,
        Fast,
        FastButNoProof,
        StillFast,
        PaceSetBy { limit: Limit },

        TestedSlow { duty: Duty, speed: Speed },
        ReadsPageByPage { latency: Micros, speed: Speed },
        BypassesTheCache,
        TestedSlowReads { latency: Micros },
        TestedSlowWrites { latency: Micros, is_slow: bool },
        SlowCommits { latency: Micros, count: u64, is_slow: bool },
        TestedSuspect { latency: Micros },
        SharedWithOtherLoad { is_of_backups: bool, delivered: Option<Speed> },
        TestedFast,
        TestedLikelyFast,
        NotTested { duty: Duty, obstacle: Obstacle },
        FasterThanTested,
        SlowerThanTested,

        ChangedOnDate { kind: ChangeKind, fell: bool, by: Share, date: NaiveDate, before: Speed, after: Speed },
        ChangedAtRecord { kind: ChangeKind, fell: bool, by: Share, origin: Origin, before: Speed, after: Speed },
        FellLately { by: Share, days: u64, before: Speed, after: Speed },
        Shrank { size: Bytes, usual: Bytes },
        MayBeSeveral,
        TooOld { age: Age },
        Stopped { age: Age },
        WillOutgrow { window: Seconds, date: NaiveDate, earliest: NaiveDate, latest: NaiveDate },
        HasOutgrown { window: Seconds, date: NaiveDate },
        Overran { count: usize, days: u64, window: Seconds },
        Lengthened { cause: Lengthening },

        NowFailing { share: Share },
        Worse,
        Better,
        Same,
        Unlike { mismatch: Mismatch },
        TooNoisy,
        BenchmarkAlone,
        RestoreAlone,
        RestoreFailed,
        RestoreOfFailed { name: FullName },
        SeveralFigures { sizes: String, times: String },
        OnlyOwnReport,
        NothingFound,
    }
}

statements! {
    /// `database` is a name that is safe to paste into a shell.
    pub enum Advice {
        Remedy { fault: Fault },
        FixTheError,
        MakeANewBackup,
        AnalyzeTheOriginal,
        ListTheNbackupFile,
        RecordSizeAndTime,

        Check { database: String },
        CheckIfStillSlow { database: String },
        Probe { database: String },
        ProbeForTheHost { database: String },
        CheckForTheHost { database: String },
        CheckWithALogin,
        AskForAScratchFolder,
        AskForTheFioJob,
        GiveAWritableFolder,
        AllowTheSample,
        LetTheSystemCache,
        TimeAWholeBackup,
        UseRealDisks,
        UseAPlainFile,
        MeasureWhenQuiet,
        KeepAHistory,

        SendToTheHost,
        FindOtherDiskLoad,
        MoveTheBackup,
        AskAboutStealTime { share: Share },
        RaiseTheQuota,
        FindOtherProcessorLoad,
        LeaveOutZip,
        UseTheService,
        MeasureTheService { database: String },
        UseThisCommand { command: String, gain: Gain, is_lower_bound: bool },
        RepeatWithService { collects_garbage: bool },
        WriteAFileWithService,
        UseMoreCores,
        AddNoGarbageSwitch,
        LookAtProcessorAndSwitches,
        LookBeyondTheDisks,

        AskWhatChanged { database: String },
        LookForDrift { database: String },
        FindWhyItStopped,
        CheckTheData,
        MakeRoomInTheWindow { database: String },

        KeepTheChange,
        RollBack { suspect: Option<String> },
        Investigate { suspect: Option<String> },
        RerunAlike,
        FindWhyBackupsStopped,
        CompareAfterTheNextBackup,
        RerunMore { count: usize },
        RerunWhenQuiet,
        RerunForLatency,
        RepeatAfterTheChange,
        GiveOtherInput,
        GiveASavedReport,
        GiveTheBackupToo,
        RepeatTheRestore,
        Rate { arguments: String },
    }
}
