### Every sentence of a report. A key is an enum and its variant; the variables are its fields.
### Most readers have English as a second language: keep sentences short and literal.
### `Backticks` mark what the reader types, and are never translated.
###
### A new language is a copy of this file, named by its code. A key that begins with a small letter
### is a part of other messages, and each language can have its own. Three functions can help:
###   AMOUNT($figure)   the number in a figure, to choose a plural by
###   TERM($text)       a stored English term, such as a condition's name, in this language
###   TROUBLE($text)    a stored English error or note in this language

## Figures and dates

decimal-mark = .
date-format = %Y-%m-%d
unit-B = B
unit-KB = KB
unit-MB = MB
unit-GB = GB
unit-TB = TB
unit-PB = PB
unit-EB = EB
unit-MB-per-s = MB/s
unit-ms = ms
unit-s = s
unit-min = min
unit-h = h

## Names that several messages use

band-in-capitals =
    { $band ->
        [very_slow] VERY SLOW
        [slow] SLOW
        [medium] MEDIUM
       *[very_fast] VERY FAST
    }
verdict-in-capitals =
    { $verdict ->
        [better] BETTER
        [same] SAME
        [worse] WORSE
       *[inconclusive] INCONCLUSIVE
    }
count-of-backups =
    { $count ->
        [one] { $count } backup
       *[other] { $count } backups
    }
engine-name =
    { $engine ->
        [builtin] built-in test
        [server] through the server
        [crystaldiskmark] CrystalDiskMark
       *[other] { $engine }
    }
unit-of-test =
    { $unit ->
        [mb_per_s] MB/s
        [iops] IOPS
        [mean_latency_us] mean latency, µs
        [p99_latency_us] p99 latency, µs
       *[other] { $unit }
    }
obstacle-reason =
    { $obstacle ->
       *[not_run] no such test was made
        [no_access] this account has no way to test it
        [cached] the data came from a cache
        [in_memory] memory answered the test
        [no_login] there is no login, and no folder to write in on that disk
        [no_answer] the server did not answer
        [forced_writes_off] forced writes are off, and there is no folder to write in on that disk
        [read_only] the database is read-only, and there is no folder to write in on that disk
        [triggers] the database has transaction triggers, and there is no folder to write in on that disk
        [too_far] the connection is too slow to time commits with this kind of login
        [busy_processor] the processor was too busy
        [other_users] other users were committing
    }
slow-or-suspect =
    { $is_slow ->
       *[yes] SLOW
        [no] SUSPECT
    }
times-as-fast =
    { $is_lower_bound ->
        [yes] at least { $gain } times as fast
       *[no] { $gain } times as fast
    }

## The first line

Name-Known = { $name }
Name-Unnamed =
    { $is_nbackup ->
        [yes] unnamed database (nbackup)
       *[no] unnamed database
    }
FullName-Alone = { $name }
FullName-OnServer = { $name } on { $server }

Headline-Backup = { $rating }
Headline-NamedBackup = { $name }: { $rating }
# No colon may stand right before the rating, or `analyze` would take this line in a log for one backup.
backups-and-latest =
    { $failed ->
        [0] { count-of-backups }; latest { $rating }
       *[other] { count-of-backups }, { $failed } failed; latest { $rating }
    }
Headline-History =
    { $concern ->
        [absent] { $name }: { backups-and-latest }
       *[other] { $name }: { $concern }; { backups-and-latest }
    }
databases-and-servers =
    { $servers ->
        [1] { $databases } databases
       *[other] { $databases } databases on { $servers } servers
    }
Headline-Databases =
    { $name ->
        [absent] { databases-and-servers }: { $needs }
       *[other] { databases-and-servers }: { $needs }; worst is { $name }
    }
Headline-AllWell = { databases-and-servers }: none needs attention; slowest is { $name }: { $rating }
Headline-BothDisksSlow = Reading and writing are both SLOW
Headline-WeakPart =
    { $duty ->
       *[reading] The database disk is { slow-or-suspect }
        [committing] Commits are { slow-or-suspect }
        [writing] The backup disk is { slow-or-suspect }
    }
Headline-WeakPartBeside =
    { $duty ->
       *[reading] { $name }: the database disk is { slow-or-suspect }
        [committing] { $name }: commits are { slow-or-suspect }
        [writing] { $name }: the backup disk is { slow-or-suspect }
    }
Headline-Disks =
    { $disk ->
        [likely_ok] The disks are LIKELY OK
        [ok] The disks are OK
       *[unproven] No verdict on the disks
    }
Headline-Benchmark =
    { $count ->
        [one] { $tool }: { $count } run
       *[other] { $tool }: { $count } runs
    }
Headline-Compared = { verdict-in-capitals }: { $metric } { $change }
Headline-ComparedDatabase = { verdict-in-capitals }: { $name }
Headline-ComparedWithoutFigure = { verdict-in-capitals }
Headline-Restore =
    { $name ->
        [absent] { $result }
       *[other] { $name }: { $result }
    }
Headline-SeveralFigures = Several sizes or times, so no rating
Headline-NothingFound = Nothing found

Count-Of =
    { $need ->
       *[failed] { $count } failed
        [restore_failed] { $count } failed to restore
        [stale] { $count } stale
        [slow] { $count } slow
        [slower] { $count } got slower
        [smaller] { $count } got smaller
        [window] { $count } running out of window
        [unrated] { $count } not rated
    }
Concern-Failed =
    { $count ->
        [1] FAILED
       *[other] FAILED { $count } in a row
    }
Concern-RestoreFailed = restore FAILED
Concern-Stale = STALE for { $age }
Concern-Slow =
    { $is_only_the_disk ->
        [yes] SLOW disk
       *[no]
            { $band ->
                [very_slow] VERY SLOW
               *[other] SLOW
            }
    }
Concern-Slower = { $by } slower
Concern-Smaller = only { $size } of { $usual }
Concern-Window =
    { $has_passed ->
        [yes] over its window
       *[no] window ends { $date }
    }
Concern-Overruns =
    { $count ->
        [one] over its window once
       *[other] over its window { $count } times
    }
Concern-Unrated = not rated
Age-Short = { $time }
Age-Days =
    { $count ->
        [one] { $count } day
       *[other] { $count } days
    }

# `analyze` finds these and the ratings in logs by their words. New words would hide the old lines.
RestoreResult-Took = restored in { $time }
RestoreResult-TookAtMost = restored in { $time } at most
RestoreResult-Finished = restored, time unknown
RestoreResult-InPart = restored, but not all the data
RestoreResult-Failed = restore FAILED
RestoreResult-Incomplete = restore INCOMPLETE

Rating-Failed = FAILED, so no speed
Rating-Incomplete = INCOMPLETE, so no speed
Rating-InBand =
    { $is_rough ->
        [yes] about { $speed }, { band-in-capitals } ({ $size } in { $time })
       *[no] { $speed }, { band-in-capitals } ({ $size } in { $time })
    }
Rating-NoBand = { $speed }, not rated ({ $size } in { $time })
Rating-AtLeast = at least { $speed } ({ $size } in { $time } at most)
Rating-NoTime = speed unknown ({ $size }, time unknown)
Rating-NoSize = speed unknown ({ $time }, size unknown)
Rating-NoFigures = speed unknown (no size or time)

## The answer

DiskAnswer-Slow = Is the disk slow? Yes. This was measured.
DiskAnswer-Suspect = Is the disk slow? Possibly. The figures suggest it, but do not prove it.
DiskAnswer-Unproven = Is the disk slow? Unknown. This result does not show the speed of the disks.
DiskAnswer-NotTheLimit = Is the disk slow? It did not limit this backup. Its own speed was not tested.
DiskAnswer-LikelyOk = Is the disk slow? Probably not, but a cache can hide a slow disk.
DiskAnswer-Ok = Is the disk slow? No. It is fast enough for backups.
DiskAnswer-OkInAllParts = Is the disk slow? No. Reading, committing and writing are all fast enough.
DiskAnswer-NotAllTested = Is the disk slow? Not where it was tested, but one part or more is unknown.
DiskAnswer-ByStatistics = Each change is judged with a 95% confidence interval.

## Findings: a backup with no speed

Finding-KnownFault =
    { $fault ->
       *[login] The server refused the user name or password.
        [cannot_start] gbak could not be started.
        [no_room] The backup volume ran out of room.
        [log_exists] gbak cannot create the log file given with -y, or that file already exists.
        [cannot_create] The backup file could not be created.
        [lock_folder] This account may not use the lock folder of the embedded engine.
        [no_answer] The server did not answer.
        [connection_lost] The connection to the server broke.
        [file_in_use] Another Firebird engine has the database file open.
        [no_file_rights] The database file may not be opened by this account or by the server.
        [not_found] The database was not found.
        [not_a_database] The file is not a database that this Firebird version can read.
        [no_backup_rights] This user may not back up the database.
        [switches] gbak does not accept these switches.
        [damaged] The database is damaged.
    }
Finding-Failed = The backup failed.
Finding-Incomplete = Nothing shows that the backup finished. It was stopped, or it is still running, or the end of its log or file is missing.
Finding-TimeLost = The dates of the file do not show when the backup ended. The file is a copy, or gbak ran in another time zone.
Finding-NbackupWithoutSize = nbackup does not print the size of its file.
Finding-NoSize = The size of the backup is not recorded.
Finding-NoTime = The duration of the backup is not recorded.
Finding-OnlyUpperBound = The recorded time includes other work, or is not exact. The backup itself may have been much faster.

## Findings: a slow backup

Finding-Nbackup = The speed of nbackup says little about the disks.
Finding-TooShort = The backup was too short to test a disk.
Finding-SlowAndCompressed = The backup is compressed. That usually makes the processor the limit, and hides how much data was read.
Finding-SlowByFiguresAlone = A speed of 20 MB/s or less is slow. The usual cause is the database disk or the backup disk. A busy processor or the connection can also cause it.
Finding-SlowForUnknownCause = The backup is slow, and the cause is unknown.
Finding-ServerIsRemote = The server is on another machine, so its disks and its processor cannot be seen from here.
Finding-ManyRoundTrips = gbak sent very many requests, so the network may be the cause.
Finding-TooFewSamples = It was observed for too short a time.
Finding-DatabaseWasWritten = Garbage collection or other users wrote to the database during the backup.
Finding-MixedWithOtherUsers = The work of other users could not be separated from the work of the backup.
Finding-ReaderMaySetThePace = The program that reads the output of gbak may be the limit.
Finding-MostlyWaited = gbak and the server computed for only { $share } of the time, so the backup mostly waited. Windows does not show for what.
Finding-WaitsAreHidden = This system does not show this account what the backup waited for.
Finding-NoSingleCause = No single cause took half of the time.

Finding-DatabaseDiskIsLimit = The database disk is the limit: the backup waited for it { $share } of the time.
Finding-BackupDiskIsLimit = The backup disk is the limit: the backup waited for it { $share } of the time.
Finding-SharedDiskIsLimit = The database and the backup are on one disk. That disk is the limit: the backup waited for it { $share } of the time.
Finding-BothDisksAreLimit = Both disks are the limit: the backup waited for them { $share } of the time.
Finding-WaitedForProcessor = The processor is the limit: the backup waited for a free core { $share } of the time.
Finding-SlowWithOtherSuspect = A speed of 20 MB/s or less is slow. A disk can be the cause, but so can the gbak command.
Finding-WentThroughAConnection = Without -se, all the data goes through a connection to the server, which can be many times slower.
Finding-LacksNoGarbageSwitch = Without -g, gbak also collects garbage, which can be many times slower.
Finding-ProcessorIsLimit = The processor is the limit: the backup was computing { $share } of the time.
Finding-ConnectionIsLimit = The connection is the limit: gbak sent { $round_trips } requests to the server for each MB.
Finding-GarbageIsLimit = Garbage collection is the limit: the backup spent { $share } of the time writing to the database.
Finding-Device = The device is { $name }.
Finding-AtTheSpeedOfItsDisk = The backup ran at the speed of its disk.
Finding-FasterFromCache = The database disk is the limit: the same data came { $gain } times as fast from the cache.
Finding-ShortOfProcessor = The processor is overloaded: a program gets only { $share } of one core.
Finding-FasterByService = The connection is the limit: the same data went { $gain } times as fast without it.
Finding-OnlyTheProcessorIsLeft = The processor is the limit: the backup was no faster from the cache.
Finding-SpentOnGarbage = Without -g, the backup spent { $share } of the time collecting garbage.
Finding-TryWorkers = Firebird 5 can also use the idle cores: try -par { $count }. That was not measured.

## Findings: a fast backup

Finding-InMemory = The database or the backup was on a file system in memory, so that disk was not tested.
Finding-Cached = Much of the database came from the cache, so its disk was not tested.
Finding-FastOnRealDisks = The backup read from a real disk and wrote to a real disk, at more than 20 MB/s.
Finding-Fast = The backup is faster than 20 MB/s, which is a normal speed.
Finding-FastButNoProof = The backup is faster than 20 MB/s, but a backup of this kind does not test the disks.
Finding-StillFast = The latest backup is still faster than 20 MB/s.
Finding-PaceSetBy =
    { $limit ->
        [database_disk] The slowest part was the database disk.
        [backup_disk] The slowest part was the backup disk.
        [cpu] The slowest part was the processor.
        [connection] The slowest part was the connection.
        [garbage_collection] The slowest part was garbage collection.
       *[disk] The slowest part was the disks.
    }

## Findings: disk tests

Finding-TestedSlow =
    { $duty ->
       *[reading] The database disk is slow: it reads only { $speed }.
        [writing] The backup disk is slow: it writes only { $speed }.
    }
Finding-SlowCommits =
    { $is_slow ->
        [yes] Commits are slow: even an empty one takes { $latency }, which is about { $count } commits a second. Users wait for this whenever they save.
       *[no] An empty commit takes { $latency }, which is about { $count } commits a second. That is typical of a hard disk, or of a volume shared with many others.
    }
Finding-SharedWithOtherLoad =
    { $delivered ->
        [absent] Another backup was running, and it may have used the same disk.
       *[other]
            { $is_of_backups ->
                [yes] Other work was using the backup disk, which delivered { $delivered } in all.
               *[no] Other work was using the database disk, which delivered { $delivered } in all.
            }
    }
Finding-ReadsPageByPage = The server reads one page at a time, and the database disk takes { $latency } for each. That gives only { $speed }.
Finding-BypassesTheCache = With so many page buffers, Firebird may avoid the cache of the system, and then nothing reads ahead.
Finding-TestedSlowReads = The disk is slow: one random read takes { $latency }.
Finding-TestedSlowWrites =
    { $is_slow ->
        [yes] Commits are slow: one small write takes { $latency }, and each commit needs several.
       *[no] One small write takes { $latency }, and each commit needs several. That is typical of a hard disk, or of a volume shared with many others.
    }
Finding-TestedSuspect = A random read on the database disk takes { $latency }. That is typical of a hard disk, or of a volume shared with many others.
Finding-TestedFast = The database disk reads fast and commits fast, and the backup disk writes fast.
Finding-TestedLikelyFast = The disk tests found nothing slow.
Finding-NotTested =
    { $duty ->
       *[reading] Reading the database was not tested: { obstacle-reason }.
        [committing] Committing was not tested: { obstacle-reason }.
        [writing] Writing the backup was not tested: { obstacle-reason }.
    }
Finding-FasterThanTested = The backup was faster than that only because of a cache.
Finding-SlowerThanTested = The backup was slower than these disks allow, so it had another limit.

## Findings: histories and comparisons

Finding-ChangedOnDate =
    { $kind ->
       *[step]
            { $fell ->
               *[yes] Speed fell { $by } in one step on { $date }, from { $before } to { $after }.
                [no] Speed rose { $by } in one step on { $date }, from { $before } to { $after }.
            }
        [drift]
            { $fell ->
               *[yes] Speed fell { $by } gradually after { $date }, from { $before } to { $after }.
                [no] Speed rose { $by } gradually after { $date }, from { $before } to { $after }.
            }
    }
Finding-ChangedAtRecord =
    { $kind ->
       *[step]
            { $fell ->
               *[yes] Speed fell { $by } in one step at { $origin }, from { $before } to { $after }.
                [no] Speed rose { $by } in one step at { $origin }, from { $before } to { $after }.
            }
        [drift]
            { $fell ->
               *[yes] Speed fell { $by } gradually after { $origin }, from { $before } to { $after }.
                [no] Speed rose { $by } gradually after { $origin }, from { $before } to { $after }.
            }
    }
Finding-FellLately = Speed fell { $by } in the last { $days } days, from { $before } to { $after }.
Finding-Shrank = The latest backup has only { $size }, where { $usual } is usual.
Finding-MayBeSeveral = These backups go to several places, and may be of different databases. To see each by itself, let the script log the database's whole path.
Finding-TooOld = The latest backup is { $age } old, which is more than --max-age allows.
Finding-Stopped = Its backups stopped { $age } before the newest backup in this report.
Finding-WillOutgrow = If the trend holds, the backup will take more than { $window } from about { $date }, or between { $earliest } and { $latest }.
Finding-HasOutgrown = Since { $date }, the backup usually takes more than { $window }.
Finding-Overran =
    { $count ->
        [one] In the last { $days } days, one backup took more than { $window }.
       *[other] In the last { $days } days, { $count } backups took more than { $window }.
    }
Finding-Lengthened =
    { $cause ->
       *[growth] The cause is growth: the backup gets larger.
        [slowing] The cause is slowing: each MB takes longer.
        [both] The causes are growth and slowing: the backup gets larger, and each MB takes longer.
    }
Finding-NowFailing = { $share } of the backups since the change have failed.
Finding-Worse = It got worse. The change is larger than the tolerance, and larger than the usual variation.
Finding-Better = It got better. The change is larger than the tolerance, and larger than the usual variation.
Finding-Same = No metric that decides the result changed by more than its tolerance.
Finding-Unlike = The two sides cannot be compared. { $mismatch }
Finding-TooNoisy = There are too few runs, or they vary too much.
Finding-BenchmarkAlone = A benchmark is useful when it is compared with a second one, made after a change.
Finding-RestoreAlone = A restore also builds every index, so its time says little about the disks.
Finding-RestoreFailed = The latest restore did not succeed, so nothing shows that the backup can be restored.
Finding-RestoreOfFailed = The latest restore of { $name } did not succeed, so nothing shows that its backup can be restored.
Finding-SeveralFigures = It is not certain which size and which time belong to one finished backup. The sizes are: { $sizes }. The times are: { $times }.
Finding-OnlyOwnReport = The input is a report of gbakmeter in a form that cannot be read again.
Finding-NothingFound = The input has no backup and no benchmark result.

Mismatch-OtherDatabase = They are different databases.
Mismatch-Stopped = There is no backup with a speed after the change.
Mismatch-LatestLost = The last record is damaged, and may be that of a failed backup.
Mismatch-Differs =
    { $aspect ->
       *[switches] The gbak switches differ: { $before } before, { $after } after.
        [route] The way to the database differs: { $before } before, { $after } after.
        [cache] The state of the cache differs: { $before } before, { $after } after.
        [extent] One side timed only samples: { $before } before, { $after } after.
        [block_size] The block size differs: { $before } before, { $after } after.
        [queue_depth] The queue depth differs: { $before } before, { $after } after.
        [engine] The test program differs: { $before } before, { $after } after.
        [cache_bypass] Only one side avoided the cache.
        [tested_file] One side read the database, and the other a scratch file.
        [parameters] The test parameters differ: { $before } before, { $after } after.
    }
Mismatch-BusyOnOneSide =
    { $was_busy_before ->
        [yes] The machine was busy with other work only before the change.
       *[no] The machine was busy with other work only after the change.
    }
Mismatch-Stored = The reason: { $text }.

## The next step

Advice-Remedy =
    { $fault ->
       *[login] Check ISC_USER and ISC_PASSWORD, or the login in the command: `-user` and `-password` for gbak, `--user` and `--password-file` for gbakmeter. A trusted login needs a server that accepts your Windows account.
        [cannot_start] Check the path of gbak, and that the Firebird client library is installed. `gbak -z` must print a version.
        [no_room] Free some space, or choose another folder. A backup needs about 60% of the size of the database.
        [log_exists] Delete or rename the old log before each backup.
        [cannot_create] Check that the folder exists and may be written. With `-se`, the account of the server writes it. nbackup also refuses an existing file.
        [lock_folder] Go through the server: give the database as `localhost:PATH`, with a password.
        [no_answer] Check that the server runs. Then check the host and the port: `host/3050:PATH`.
        [connection_lost] Look in firebird.log on the server for a crash, a shutdown or a network error.
        [file_in_use] Go through the server: give the database as `localhost:PATH`.
        [no_file_rights] Give the account of the server the right to read and write the file. With `--embedded`, your own account needs that right.
        [not_found] Check the path or the alias. Through a server, give the full path as the server sees it.
        [not_a_database] Check the path, or choose the gbak of the right version with `--gbak`.
        [no_backup_rights] Use SYSDBA or the owner of the database.
        [switches] Compare them with the list from `gbak -?`. -zip needs Firebird 4, and -par needs Firebird 5.
        [damaged] Stop the server and copy the file before you do anything else. Then check the copy with `gfix -v`.
    }
Advice-FixTheError = Fix the error, and run the backup again.
Advice-MakeANewBackup = Do not rely on this backup. Make a new one. With `-se`, gbak prints errors on the console and not in the `-y` log.
Advice-AnalyzeTheOriginal = Analyze the log of the backup, or the original file on its own machine. For another time zone, give `--utc-offset`.
Advice-ListTheNbackupFile = List the .nbk file in the log after the backup, with `ls -l` or `dir`.
Advice-RecordSizeAndTime = Add `-v -st T` to the gbak command, or put `gbakmeter run --` before it. For past nights, analyze the .fbk files together with the log.

Advice-Check = Run `gbakmeter check { $database } BACKUP_FOLDER` on the database server. It needs only a login, and about 20 seconds.
Advice-CheckIfStillSlow = If users report slow work, run `gbakmeter check { $database } BACKUP_FOLDER` on the database server.
Advice-Probe = Test the disks without the cache: `gbakmeter probe { $database } BACKUP_FOLDER`.
Advice-ProbeForTheHost = Measure both disks for the hosting team: `gbakmeter probe { $database } BACKUP_FOLDER`.
Advice-CheckForTheHost = Get a request for the hosting team: `gbakmeter check { $database } BACKUP_FOLDER -o report.html`.
Advice-CheckWithALogin = Run `gbakmeter check localhost:DATABASE BACKUP_FOLDER` on the database server. It needs only a login.
Advice-AskForAScratchFolder = Ask for a folder on the volume of the database in which you may write, and give it to `gbakmeter check` with `--scratch`.
Advice-AskForTheFioJob = Ask a sysadmin to run the fio job from `gbakmeter probe --print-job` on that disk. `gbakmeter analyze` reads its output.
Advice-GiveAWritableFolder = Give a folder on the backup disk in which this account may write.
Advice-AllowTheSample = To also test with a real backup, fix what kept the sample from running. A note says what that was.
Advice-LetTheSystemCache = In firebird.conf, set `FileSystemCacheThreshold` above the number of page buffers, or `UseFileSystemCache = true` on Firebird 4 and later.
Advice-TimeAWholeBackup = For proof, time a whole backup when the database is not in the cache: `gbakmeter run DATABASE BACKUP_FOLDER`.
Advice-UseRealDisks = Measure again with the database and the backup on their real disks.
Advice-UseAPlainFile = Time a backup that goes to a file.
Advice-MeasureWhenQuiet = Measure again when there are few users, or add `--service`.
Advice-KeepAHistory = To notice a change later, add `--record history.jsonl`.

Advice-SendToTheHost = Ask the hosting team for a faster volume. The HTML and Markdown reports hold the request, with the figures and a test for them to run.
Advice-FindOtherDiskLoad = Find out what else was using that disk, and move that work or the backup to another time.
Advice-MoveTheBackup = Write the backup to another physical disk, and measure again.
Advice-AskAboutStealTime = Ask the hosting team about steal time. The host kept { $share } of the processor time from this machine.
Advice-RaiseTheQuota = Raise the processor quota of the container. The backup reached it.
Advice-FindOtherProcessorLoad = Ask what else was using the processor, or ask the hosting team for more cores.
Advice-LeaveOutZip = Measure again without `-zip`, which keeps one core busy.
Advice-RepeatWithService =
    { $collects_garbage ->
        [yes] Repeat the backup on the server with `gbak -g -se localhost:service_mgr`. If it is still slow, run `gbakmeter check`.
       *[no] Repeat the backup on the server with `gbak -se localhost:service_mgr`. If it is still slow, run `gbakmeter check`.
    }
Advice-GiveTheBackupToo = To rate the disks, analyze the log of a backup, or its .fbk file.
Advice-RepeatTheRestore = Fix the error, and run the restore again. Keep the older backups until one restores.
Advice-Rate = Choose the size of the backup file and its time, for example: `gbakmeter rate { $arguments }`.
Advice-UseTheService = Let the server write the backup: use `gbak -se`, or `--service` here.
Advice-MeasureTheService = To see what `-se` gains here, run `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-UseThisCommand = Back up with `{ $command }`. It was { times-as-fast } on the same data. With `-g`, sweep separately.
Advice-WriteAFileWithService = With `-se`, write to a file. `stdout` sends all the data through the connection.
Advice-UseMoreCores = gbak uses one core. Use a faster processor, or `-par` on Firebird 5.
Advice-AddNoGarbageSwitch = Add `-g` to the gbak command. The backup then no longer removes old row versions, so run `gfix -sweep` at a quiet time.
Advice-LookAtProcessorAndSwitches = Look at the processor load during the backup, and try gbak with `-g` and `-se`.
Advice-LookBeyondTheDisks = If users report slow work, look at the processor and the queries.

Advice-AskWhatChanged = Ask what changed on the server or its host at that time. To find the cause now, run `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-LookForDrift = Look for a volume that is nearly full, or for more load at night. To find the cause now, run `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-FindWhyItStopped = Check that the backup job still runs, and that this is its current log. If the database is no longer in use, leave it out with `--since`.
Advice-CheckTheData = Find out whether data was removed on purpose, and whether the job still backs up the right database. Keep the older backups until you know.
Advice-MakeRoomInTheWindow = Plan a longer window or a faster backup. To see what limits it, run `gbakmeter check { $database } BACKUP_FOLDER`.

Advice-KeepTheChange = Keep the change.
Advice-RollBack =
    { $suspect ->
        [absent] Roll back the change, then look for the cause.
       *[other] Roll back the change, then look for the cause. Start with this difference: { $suspect }.
    }
Advice-Investigate =
    { $suspect ->
        [absent] Investigate before you keep the change.
       *[other] Investigate before you keep the change. Start with this difference: { $suspect }.
    }
Advice-RerunAlike = Measure one side again, in the same way as the other.
Advice-FindWhyBackupsStopped = Find out why those backups stopped. To compare only another database, give `--database`.
Advice-CompareAfterTheNextBackup = Check that the latest backup is good, and compare again after the next one.
Advice-RerunMore =
    { $count ->
        [one] Measure again. About { $count } run more on each side should be enough.
       *[other] Measure again. About { $count } runs more on each side should be enough.
    }
Advice-RerunWhenQuiet = Measure again when the machine is less busy. More runs alone will not be enough.
Advice-RerunForLatency = Measure again to confirm. Latency rose, but by less than its tolerance.
Advice-RepeatAfterTheChange = Repeat it after the change, then run `gbakmeter compare BEFORE AFTER`.
Advice-GiveASavedReport = Give the report as JSON, which `-o report.json` saves, or give the logs that it was made from.
Advice-GiveOtherInput = Give gbak logs made with `-v`, .fbk files, a spreadsheet saved as CSV, or the output of a benchmark.

## Caveats

Caveat-AmbiguousDate = A date could be day/month or month/day. Say which with --date-order.
Caveat-Joined = The same backup is also recorded in another place.
Caveat-Relayed = gbakmeter received the backup through a pipe, and wrote it without the cache.
Caveat-Renamed = The file has the time in its name, because the server would overwrite a file with the name that you gave.
Caveat-Displaced = The backup has another name, because a file with the name that you gave appeared while it ran.
Caveat-Understood = The size and the time were taken from a sentence. Check that they are those of one backup.
Caveat-NoFacts = The server did not give the size and the settings of the database.
Caveat-NoDuration = No duration is recorded, so there is no speed.
Caveat-NoSize = No size is recorded, so there is no speed.
Caveat-UpperBound = Only the longest possible time is known.
Caveat-Copied = The dates of the file do not match the start of the backup. It is a copy, or it is from another time zone (see --utc-offset).
Caveat-FileTimes = The time runs from the start in the header of the file to its last change.
Caveat-AssumedClock =
    { $was_watched ->
        [yes] The file has the same end as the old file of that name. The speed is wrong if gbak was stopped early.
       *[no] The time comes from the dates of the file. It is wrong if a copy changed them, or if gbak ran in another time zone (see --utc-offset).
    }
Caveat-EstimatedSize =
    { $from_database ->
        [yes] The size of the backup is estimated as 60% of the database. The real size can be very different.
       *[no] The size counts all that gbak wrote, which is a little more than the backup.
    }
Caveat-Rounded = The size or the time is rounded in the log, so the speed is not exact.
Caveat-Sampled = Only the start of a backup was timed. Later tables may be faster or slower.
Caveat-Paused = The backup stood still once, for { $time }. The server or its machine may have been paused.
Caveat-Nbackup = The bands are for gbak, and do not apply to nbackup.
Caveat-TooShort = The backup was too short to say much about a disk.
Caveat-Small = The backup is smaller than 5 GB, so a cache can hold all of it.
Caveat-BeyondSurvey = This is faster than any server in the published survey.
Caveat-Piped = The backup went to a pipe or a device, so writing to a disk was not timed.
Caveat-Compressed = The backup is compressed. The disks are faster than its speed suggests.
Caveat-Parallel = Several workers read at the same time. The bands are for one worker, so the rating is too good.
Caveat-Partial = The backup leaves out some or all table data, so its speed says little about the disks.
Caveat-GarbageCollection = Without -g, gbak also collects garbage. That can make it many times slower.
Caveat-RemoteServer = The server is on another machine. Its disks and its processor cannot be seen from here.
Caveat-Cached = Much of the database came from the cache, so its disk may be slower than this.
Caveat-SameDevice = The database and the backup are on the same disk. The bands are for two disks.
Caveat-MemoryVolume = A file was on a file system in memory, not on a disk.
Caveat-NoDevice = A file is on a network or overlay file system, so time spent waiting for it cannot be seen.
Caveat-OtherLoad = Another program was using the same disks.
Caveat-LoadUnseen = This account cannot see whether other programs were using that disk too.
Caveat-BusyServer = The server had other users.
Caveat-Paced = The disk test paused often, so that it would not slow down other users. It can miss a speed limit.
Caveat-NotDirect = Memory answered a disk test, so that test says nothing about a disk.
Caveat-ScratchFile = The read test used a scratch file, not the database. The cache of the host may have held that file.
Caveat-FioReplaced = The built-in test ran instead of fio, because other users may be writing to this disk and fio cannot pause.
Caveat-ShortRun = A run of a few seconds means little. Let it run for 10 s or more.

## What got in the way

Incident-UnreadableInput = An input could not be read.
Incident-UnreadableRow = A row was skipped.
Incident-DamagedLatest = The last record is damaged, so the latest backup may be missing.
Incident-DamagedRecord = A damaged record was skipped.
Incident-MoreDamagedRecords = Further damaged records that were skipped: { $count }.
Incident-EmptyServer = A server has no backup at all in its folder.
Incident-CrowdedFolder = One folder seems to hold several servers, and --fleet took them for one. Give each its own folder, or leave out --fleet.
Incident-SecondSizeColumn = The sheet has more than one size column, and only the first was read. Choose one with --column.
Incident-OwnReport = A report of gbakmeter was passed over. Only JSON and CSV reports can be read again.
Incident-SeveralFigures = A text has these sizes: { $sizes }. It has these times: { $times }. Rate the right two, for example: `gbakmeter rate { $arguments }`.
Incident-UndatedLeftOut = Backups that --since left out because they have no date: { $count }.
Incident-NonePassesFilter = No backup matches --database and --since. Backups found without them: { $count }.
Incident-SampleSkipped = The sample backup was skipped.
Incident-ReadTestSkipped = The read test was skipped.
Incident-WriteTestSkipped = The write test was skipped.
Incident-CommitTestSkipped = The commit test was skipped: { obstacle-reason }.
Incident-DatabaseFileNotHere = The read test was skipped, because the database file was not found on this machine.
Incident-SamplesUnlike = Each sample may find more of the database in the cache than the one before. Add --cold to make them equal.
Incident-FailedRun = A run had errors, so it is not counted.
Incident-FailedBackups =
    { $side ->
       *[before] Backups that failed before the change, and are not counted: { $count }.
        [after] Backups that failed after the change, and are not counted: { $count }.
    }
Incident-ShortRuns = { Caveat-ShortRun }
Incident-PacedTests = { Caveat-Paced }
Incident-TestsOfMemory = { Caveat-NotDirect }
Incident-VolumeNearlyFull =
    { $place ->
       *[database] The database volume is more than 90% full.
        [backup] The backup volume is more than 90% full.
        [working_folder] The volume of the current folder is more than 90% full.
    }
Incident-BusyDisk =
    { $place ->
       *[database] Another program kept the database disk busy before the test began.
        [backup] Another program kept the backup disk busy before the test began.
        [working_folder] Another program kept the disk of the current folder busy before the test began.
    }
Incident-BusyProcessor = Another program kept the processor busy before the test began.
Incident-SelinuxEnforcing = SELinux is enforcing. That can cause unexpected permission errors.
Incident-FewOpenFiles = The limit on open files is below 1024.
Incident-Stored = { $message }

Failure-Said = { $text }
Failure-Ended = gbak ended with { $status }
Failure-NotStarted = cannot start { $program }: { $reason }
Failure-NothingWritten = gbak wrote nothing in the time given
Failure-ReportedByScript = The script reports a failure
Failure-Withheld =
    { $fault ->
        [absent] The text of the error was removed.
       *[other] { Finding-KnownFault }
    }

## Metrics

Metric-Backup = backup MB/s
Metric-Commit = commit time, µs
Metric-PageWrite = page write time, µs
Metric-OfDatabase = { $name } MB/s
Metric-OfTest = { Phrase-Pattern } { unit-of-test }
Metric-OfOtherTest = { Phrase-Pattern } { $block } depth { $depth } { unit-of-test }
Metric-OfTool =
    { $key ->
        [requests_per_s] requests/s
        [events_per_s] events/s
        [transactions_per_s] transactions/s
        [queries_per_s] queries/s
        [memory_mb_per_s] memory MB/s
        [transfer_mb_per_s] transfer MB/s
        [cpu_p95_latency_ms] cpu p95 latency, ms
        [oltp_p95_latency_ms] oltp p95 latency, ms
        [mean_latency_ms] mean latency, ms
        [p50_latency_ms] p50 latency, ms
        [p75_latency_ms] p75 latency, ms
        [p90_latency_ms] p90 latency, ms
        [p99_latency_ms] p99 latency, ms
       *[other] { $key }
    }

## Titles, columns and labels

Title-Page = Disk speed report
Title-Next = Next:
Title-Rating = Compared with other servers
Title-Error = Error
Title-WhereTheTimeWent = Where the time went
Title-SlowestTables = Slowest tables
Title-Backup = Backup
Title-Runs = Runs
Title-Summary =
    { $runs ->
        [one] One run
       *[other] Summary of { $runs } runs
    }
Title-Databases = Databases, the most urgent first
Title-Parts = The three parts
Title-Request = Request to the hosting team
Title-Faster = A faster backup
Title-Experiments = The same sample again
Title-DiskTests = Disk tests
Title-BeforeAndAfter = Before and after
Title-WhatDiffers = What differs, most likely cause first
Title-Restores = Restores
Title-HowItWasRead = How each record was read
Title-Notes = Notes
Title-Machine = Machine
Title-Method = Method

Column-Database = database
Column-Server = server
Column-BackupOf = backup of
Column-State = state
Column-Window = window ends
Column-Restore = restore
Column-LastGood = last good
Column-Data = data
Column-Indexes = indexes
Column-Latest = latest
Column-LatestRestore = latest
Column-Started = started
Column-Result = result
Column-Source = source
Column-Table = table
Column-Part = part
Column-Cache = cache
Column-Metric = metric
Column-Test = test
Column-Verdict = verdict
Column-Line = line
Column-Speed = MB/s
Column-Median = median
Column-Change = change
Column-Runs = runs
Column-Failed = failed
Column-Missing = missing
Column-Size = size
Column-Time = time
Column-Share = share
Column-Records = records
Column-Run = run
Column-Mean = mean
Column-Margin = 95% CI
Column-Min = min
Column-Max = max
Column-Spread = spread
Column-Iops = IOPS
Column-MeanLatency = mean ms
Column-P95Latency = p95 ms
Column-P99Latency = p99 ms
Column-Before = before
Column-After = after
Column-Measured = measured
Column-Needed = needed

Label-Error = error
Label-Time = time
Label-ReadFromDisk = read from disk
Label-FinalFlush = final flush
Label-DatabaseDisk = database disk
Label-BackupDisk = backup disk
Label-StealTime = steal time
Label-Throttled = over quota
Label-Database = database
Label-Size = size
Label-Settings = settings
Label-OtherUsers = other users
Label-Gbak = gbak
Label-File = file
Label-Started = started
Label-Source = source
Label-Latest = latest
Label-Median = median
Label-Slowest = slowest
Label-Fastest = fastest
Label-Bands = bands
Label-Failed = failed
Label-Missing = missing
Label-Growth = growth
Label-Window = window
Label-LastGoodRestore = last good restore
Label-RestoreTime = at that time
Label-RestoreTrend = restore trend
Label-Reads = reads
Label-Writes = writes
Label-Differs = differs
Label-Duty =
    { $duty ->
       *[reading] reading
        [committing] committing
        [writing] writing
    }
Label-Faster = faster
Label-Volume = volume
Label-FromCache = from the cache
Label-ByService = with -se
Label-Processor = processor

## Phrases in tables and lists

Phrase-Band =
    { $band ->
        [very_slow] very slow
        [slow] slow
        [medium] medium
       *[very_fast] very fast
    }
Phrase-Status =
    { $status ->
        [ok] ok
        [unconfirmed] unconfirmed
        [incomplete] INCOMPLETE
       *[failed] FAILED
    }
Phrase-Cache =
    { $cache ->
       *[cold] cold
        [partly] partly
        [warm] warm
    }
Phrase-Trial =
    { $trial ->
        [warm_up] warm-up, not counted
       *[repeat] repeat
        [alone] alone
        [stream] together
    }
Phrase-Route =
    { $route ->
       *[embedded] embedded
        [local_server] local server
        [local_service] local service
        [remote_server] remote server
        [remote_service] remote service
    }
Phrase-Verdict =
    { $verdict ->
        [better] better
        [same] same
        [worse] worse
       *[inconclusive] inconclusive
    }
Phrase-TimeFrom =
    { $basis ->
       *[measured] time measured
        [sampled] time of a sample
        [statistics] timed by gbak
        [stamps] timed by the clock in the log
        [file_times] timed by the dates of the file
        [stated] time as stated
    }
Phrase-ShareOfTime =
    { $activity ->
       *[running] { $share } computing
        [cpu_wait] { $share } waiting for a processor
        [read_wait] { $share } waiting for reads
        [write_wait] { $share } waiting for writes
        [database_write_wait] { $share } writing to the database
        [disk_wait] { $share } waiting for either disk
        [mixed] { $share } mixed with the work of other users
        [unexplained] { $share } not explained
    }
Phrase-Pattern =
    { $pattern ->
        [random_read] random read
        [sequential_read] sequential read
        [sequential_write] sequential write
        [random_write] random write
       *[unknown] unknown
    }
Phrase-Depth = depth { $depth }

Phrase-OfReference = { $share } of the reference desktop with RAID 1 ({ $reference })
Phrase-NearestCase = Nearest published case: { $size } in { $time }
Phrase-Projection = This was a sample. A full backup would take { $least } to { $most }.
Phrase-NoProjection = This was a sample. It does not show how long a full backup takes.

way-of-testing =
    { $way ->
       *[database_file] on the database file
        [scratch_file] on a scratch file
        [server] through the server
        [backup] by the backup
        [other_tool] by another tool
    }
Phrase-Standing =
    { $disk ->
        [slow] SLOW: { $figures } ({ way-of-testing })
        [suspect] SUSPECT: { $figures } ({ way-of-testing })
        [likely_ok] likely ok: { $figures } ({ way-of-testing })
       *[ok] ok: { $figures } ({ way-of-testing })
    }
Phrase-NotTested = not tested: { obstacle-reason }
Phrase-PageTime = { $latency } a page
Phrase-CommitTime =
    { $is_a_commit ->
       *[yes] { $latency }, about { $count } commits a second
        [no] { $latency } a page, about { $count } commits a second at most
    }
Phrase-CommitDetails = Of { $count } empty commits, a typical one took { $typical }, and most took { $fastest } to { $slowest }. A commit that changes rows takes longer. Transactions of other users meanwhile: { $others }.
Phrase-Retake = { $after }, against { $before } before, on the same { $size }
Phrase-OfOneCore = a program gets { $share } of one core

Phrase-Request =
    { $duty ->
       *[reading] The volume that holds our database reads too slowly. Please check its limits and its load, and raise them or move it to faster storage.
        [committing] The volume that holds our database takes too long to make a small write safe. Every commit waits for that. Please check its write latency, or move it to faster storage.
        [writing] The volume that our backups go to writes too slowly. Please check its limits and its load, and raise them or move it to faster storage.
    }
Phrase-UnseenVolume =
    { $duty ->
        [writing] the one that backups go to
       *[other] the one that holds the database file
    }
Phrase-Latency =
    { $duty ->
        [committing] latency of a synchronous write or commit
       *[other] latency of a random read
    }
Phrase-IopsOneAtATime = IOPS, one request at a time
Phrase-InSequence =
    { $duty ->
        [writing] sequential write
       *[other] sequential read
    }
Phrase-Under = under { $value }
Phrase-Over = over { $value }
Phrase-OverAndBetter = over { $least }, better { $better }
Phrase-Reproduce = To see it, run this in an empty folder on that volume, at a quiet time. It uses only a file of its own, and removes it.
Phrase-FasterCommand = On the same data, this command was { times-as-fast }. Run it on the server, with the full path of the backup in place of FILE.
Phrase-CommandAndGain = `{ $command }` was { times-as-fast } on cached data
Phrase-WhatServiceMeans = With -se the server writes the file itself, so its account must be allowed to write in that folder.
Phrase-WhatNoGarbageMeans =
    { $sweeps ->
        [no] With -g the backup does not remove old row versions. The automatic sweep of this database is off, so schedule gfix -sweep.
       *[other] With -g the backup does not remove old row versions. If it did so until now, schedule gfix -sweep at a quiet time.
    }

Phrase-Samples = { $count } samples
Phrase-Read = { $size } read
Phrase-Written = { $size } written
Phrase-Busy = { $share } busy
Phrase-NoCounters = no counters
Phrase-OfDatabase =
    { $is_exact ->
        [yes] { $read } of a { $database } database
       *[no] at most { $read } of a { $database } database
    }
Phrase-BackupShare = the backup is { $share } of it
Phrase-Pages = { $size } pages
Phrase-Buffers = { $count } buffers
Phrase-ForcedWrites =
    { $is_on ->
       *[yes] forced writes on
        [no] forced writes off
    }
Phrase-Structure = ODS { $version }
Phrase-Server = Firebird { $version }

Phrase-Streams = { $count } backups at the same time ran at { $each } each. One alone ran at { $alone }. That is a loss of { $loss }. The reference desktop lost { $published } with two.
Phrase-TestedDatabase = { $target }, { engine-name }
Phrase-TestedScratchFile = a scratch file on the volume of { $target }, { engine-name }
Phrase-TestedElsewhere = { $origin }, { engine-name }
Phrase-AllowBetween = On these disks, a backup can reach { $lowest } to { $highest }.
Phrase-AllowAtMost = On these disks, a backup cannot be faster than { $highest }.
Phrase-ShortTest = The test is short. A cloud volume can be fast for some minutes and slow after that.

Phrase-Typically = { $speed }, usually { $size } in { $time }
Phrase-NightsInBand = { $count } { Phrase-Band }
Phrase-AndEarlier = { $list }, and { $count } earlier
Phrase-Grown =
    { $is_larger ->
        [yes]
            { $is_slower ->
                [yes] Size { $size }, duration { $time }. The backups are larger, and also slower per MB.
               *[no] Size { $size }, duration { $time }. The backups take longer only because they are larger.
            }
       *[no]
            { $is_slower ->
                [yes] Size { $size }, duration { $time }. The backups take longer because they are slower per MB.
               *[no] Size { $size }, duration { $time } since the first backups.
            }
    }
Phrase-NoForecast = No forecast for { $window }: the history is too short, too steady, or has just changed. The last good backup took { $time }.
Phrase-NoTimeForWindow = The history has no durations to hold against { $window }.
Phrase-DataAndIndexes = { $result }: { $data } for the data, { $indexes } for the indexes
Phrase-Ago = { $date }, { $age } ago
Phrase-AgeAgo = { $age } ago
Phrase-Never = none
Phrase-RestoreTrend = { $change } over { $count } restores, usually { $time }
Phrase-NoBackups = no backups in the input
Phrase-OnlyTheWorst = The first { $count } follow. The HTML report also has the other { $rest }.
Phrase-EarlierElsewhere = Earlier backups, which are in the CSV and JSON reports: { $count }.

Phrase-PrimaryAndRuns = * decides the result. Runs: { $before } before, { $after } after.
Phrase-NotComparable = { $metric } cannot be compared. { $mismatch }
Phrase-MoreRuns =
    { $count ->
        [one] { $metric } needs about { $count } run more on each side.
       *[other] { $metric } needs about { $count } runs more on each side.
    }
Phrase-DayNoise = { $metric } varies by { $noise } from day to day. The interval includes that.

Phrase-WithDetail = { $message } ({ $detail })
Phrase-MoreNotes = Further notes, which are in the JSON report: { $count }.
Phrase-MoreWithVerbose = There is more. Add --verbose to see it.
Phrase-WrittenTo = { $headline }; written to { $path }

Phrase-Stale = STALE, { $age } old, { $rating }
Phrase-Undated = date unknown or in the future, { $rating }
Phrase-SlowInTests = but a disk test or the commits were slow
Phrase-AndMore = and { $count } more

## The page

Caption-Scale = ◆ the reference desktop, ● published servers
Caption-ThisBackup = This backup: { $speed }
Caption-PublishedCase = Published: { $size } in { $time }, { $speed }
Caption-Reference = Reference desktop: { $speed }
Caption-TimeShares = Share of the time of the backup.
Caption-Timeline = How fast the backup file grew. At the end it does not grow while it is flushed to the disk.
Caption-Start = start
Caption-Slice = Up to { $until }: { $speed }
Caption-Nights =
    { $pooled ->
        [1] The speed of each backup. ✕ is a failure, and a dashed line is a change.
       *[other] Each point is the median speed of { $pooled } backups. ✕ is a failure, and a dashed line is a change.
    }
Caption-Durations =
    { $window ->
        [absent] The time that the backups took, in { unit-of-time }; of several at one point, the longest.
       *[other] The time that the backups took, in { unit-of-time }; of several at one point, the longest. The red line is the window of { $window }.
    }
Caption-RestoreTimes = The time that the restores took, in { unit-of-time }. ✕ is a failure.
unit-of-time =
    { $unit ->
        [s] seconds
       *[min] minutes
        [h] hours
    }
Caption-Took = { $from }: { $time }
Caption-ToTheTable = To the table
Caption-NightNumber = run { $number }
Caption-Drift = { $change } gradually
Caption-Pooled = { $count } backups from { $from }: { $slowest } to { $fastest }, { $failed } failed
Caption-PooledWithoutSpeed = { $count } backups from { $from }: no speed, { $failed } failed
Caption-Probes = Speed on a logarithmic scale. The mark is at 20 MB/s.
Caption-TheBackup = the backup
Caption-Changes = Each change with its 95% confidence interval. The shaded middle is the tolerance.
Caption-Made = made { $at }
Caption-WhatGbakIs = gbak is the backup program of the Firebird database. It reads the whole database and writes one file. So the size of that file, divided by the time, tests both disks with real work. A cache can make the result too good, and a busy processor can make it too bad. For that reason gbakmeter also looks at what a running backup waits for, and can test the disks directly.
Caption-WhereBandsComeFrom = The bands come from a survey of 30 servers: { $source }. { $line } or less is slow. The reference is a desktop with two mirrored hard disks. 1 MB is 1,048,576 bytes. Made by gbakmeter { $version }.

## How a record was read, for --explain

Label-Restore = restore
Phrase-Reason =
    { $facet ->
        [status] status, by the rule { $name }: { $rule }
        [size] size, by the rule { $name }: { $rule }
       *[time] time, by the rule { $name }: { $rule }
    }
Phrase-NoReason =
    { $facet ->
        [size] size: no rule found one
       *[time] time: no rule found one
    }
Phrase-Quote =
    { $text ->
        [absent] line { $line }
       *[other] line { $line }: { $text }
    }
Rule-RestoreError = gbak printed an error during the restore
Rule-ClosingLine = gbak's closing line
Rule-GbakError = gbak printed an error, and no closing line
Rule-WrapperLine = what gbakmeter reported at the time
Rule-ExitCode = an exit code that is not 0
Rule-FailureWord = a word of failure that is not negated
Rule-EmptyFile = the backup file is listed as empty
Rule-OutputStops = gbak's lines stop before the closing line
Rule-ToolRecord = a backup tool recorded the success
Rule-EndWord = the script reports an end, and gbak does not
Rule-NoEnd = the script reports an end on other nights, but not on this one
Rule-NoWordAgainst = no line reports an end or a failure
Rule-Listing = the size of the backup's own file
Rule-StatedSize = a size that the script states before any archiver
Rule-Statistics = the tool's own statistics
Rule-TimeCommand = the output of time or Measure-Command
Rule-Period = a start and an end on one line
Rule-SummaryStamps = a start and an end that are printed afterwards
Rule-EnclosingStamps = the nearest stamps; only a bound if other work lies between them
Rule-StatedTime = a duration that the script states
Rule-MinuteStamps = the nearest stamps, which have no seconds
Rule-Prose = one size and one time in a person's words
Rule-NameAndListing = a listed file with its start in its name
Rule-SheetRow = a row of a sheet
Rule-UserPatterns = the patterns that you gave
Rule-FileEnd = the end mark in the file
Rule-FileLength = the length of the file
Rule-FileTimes = from the start in the file's header to its last change
Rule-NoRule = none

## Errors that can become the detail of a note. Saved reports hold the English, and are translated by it.

Trouble-NothingMatches = nothing matches
Trouble-CannotBeListed = cannot be listed
Trouble-DamagedZip = it is a damaged zip
Trouble-TooLarge = it is over 1 GB; split it
Trouble-TooDeep = archives are nested over { $count } deep; unpack it first
Trouble-TooDense = it unpacks to over { $count } times its size; unpack it first if it is real
Trouble-LongLine = it has a line of over 1 MB, so it is not a log
Trouble-NoSuchColumns = no row has the headings given with --column, with a size and a duration or an end
Trouble-NotAWholeReport = it is not a whole gbakmeter report; save it again
Trouble-NewerFormat = it is in format { $format }, and this gbakmeter reads up to { $known }; upgrade gbakmeter
Trouble-DamagedDetails = its `details` cell is damaged; empty it
Trouble-TimeOfDay = the column `{ $heading }` looks like a time of day; if it is the duration, say so with --column "duration={ $heading }"
Trouble-NeedsAUnit = { $cause }; a unit can also go in the heading, or in an option such as { $option }
Trouble-Ambiguous = `{ $text }` is ambiguous: write `{ $first }` or `{ $second }`
Trouble-NotASize = `{ $text }` is not a size: write it like 21GB, 8.5G or 22548578304
Trouble-NotADuration = `{ $text }` is not a duration: write it like 18m, "1h 50min", 1:50:00 or 1080

Trouble-NoGbak = gbak was not found. Install Firebird's tools, or give gbak's path with --gbak
Trouble-NoGbakOfVersion = the database is Firebird { $version }'s, and no gbak of that version was found. Another version's backup may not restore there. Give the right gbak's path with --gbak, or add --service
Trouble-SeveralGbaks = several versions of gbak are installed, and the database's own version is unknown. Give the right gbak's path with --gbak, or add --service
Trouble-MayNotBackUp = this user may not back up the database; SYSDBA and its owner may
Trouble-NoRoom = not enough free space in { $folder }: about { $needed } is needed and { $usable } can be spared. Choose another folder, or time only a sample with --for 20s
Trouble-NoRoomForScratch = not enough free space in { $folder } for a scratch file of { $needed }; choose another folder
Trouble-RanOutOfRoom = stopped the backup before the disk was full: { $folder } has too little free space. Choose another folder
Trouble-NoWayToRead = this account may neither read { $path } nor write on its volume
Trouble-PagesEmptyOrCached = most pages of the largest tables are empty, or in the server's own cache
Trouble-StoodStill = this machine stood still again and again during the test

## The machine's conditions. The English must be as saved reports have it.

Term-FirebirdSetting = firebird setting { $name }
Term-Package = package { $name }
Term-Mitigation = CPU mitigation { $name }
Term-OperatingSystem = operating system
Term-Kernel = kernel
Term-Processor = processor
Term-Processors = processors
Term-Memory = memory
Term-Hypervisor = hypervisor
Term-HypervisorOrMaker = hypervisor or maker
Term-Congestion = TCP congestion control
Term-FirstDiskModel = first disk model
Term-FirebirdVersion = firebird version
Term-DatabaseSize = database size
Term-PageSize = database page size
Term-PageBuffers = database page buffers
Term-ForcedWrites = database forced writes
Term-Structure = database ODS
Term-Command = command
Term-Runs = test runs
Term-Sample = test sample
Term-StartsCold = test starts cold
Term-LoadOnProcessor = background load on the processor
Term-LoadOnDisk = background load on the { $place } disk
Term-FileSystem = { $place } file system
Term-MountOptions = { $place } mount options
Term-DiskModel = { $place } disk model
Term-Scheduler = { $place } I/O scheduler
Term-ReadAhead = { $place } disk read-ahead
Term-WriteCache = { $place } disk write cache
Term-Database = database
Term-Backup = backup
Term-WorkingFolder = working folder

Term-True = true
Term-False = false
Term-Heavy = heavy
Term-Light = light
Term-Idle = idle
Term-UnnamedHypervisor = yes, unnamed
Term-Cold = cold
Term-Partly = partly
Term-Warm = warm
Term-Sampled = sampled
Term-Full = full
Term-Embedded = embedded
Term-LocalServer = local_server
Term-LocalService = local_service
Term-RemoteServer = remote_server
Term-RemoteService = remote_service
Term-ExitStatus = exit status: { $code }
Term-ExitCode = exit code: { $code }
Term-Signal = signal: { $name }
