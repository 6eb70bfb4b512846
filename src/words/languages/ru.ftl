### Russian. Translated by a model; no native speaker has checked it. The head of en.ftl has the rules.
### Words of the trade: бэкап, восстановление, база, коммит, том, кэш, сборка мусора.

## Figures and dates

decimal-mark = ,
date-format = %d.%m.%Y
unit-B = Б
unit-KB = КБ
unit-MB = МБ
unit-GB = ГБ
unit-TB = ТБ
unit-PB = ПБ
unit-EB = ЭБ
unit-MB-per-s = МБ/с
unit-ms = мс
unit-s = с
unit-min = мин
unit-h = ч

## Names that several messages use

band-in-capitals =
    { $band ->
        [very_slow] ОЧЕНЬ МЕДЛЕННО
        [slow] МЕДЛЕННО
        [medium] СРЕДНЕ
       *[very_fast] ОЧЕНЬ БЫСТРО
    }
verdict-in-capitals =
    { $verdict ->
        [better] ЛУЧШЕ
        [same] БЕЗ ИЗМЕНЕНИЙ
        [worse] ХУЖЕ
       *[inconclusive] НЕЯСНО
    }
count-of-backups =
    { $count ->
        [one] { $count } бэкап
        [few] { $count } бэкапа
       *[many] { $count } бэкапов
    }
count-of-runs =
    { $count ->
        [one] { $count } запуск
        [few] { $count } запуска
       *[many] { $count } запусков
    }
count-of-commits =
    { $count ->
        [one] { $count } коммит
        [few] { $count } коммита
       *[many] { $count } коммитов
    }
in-the-last-days =
    { $days ->
        [one] последний { $days } день
        [few] последние { $days } дня
       *[many] последние { $days } дней
    }
engine-name =
    { $engine ->
        [builtin] встроенный тест
        [server] через сервер
        [crystaldiskmark] CrystalDiskMark
       *[other] { $engine }
    }
unit-of-test =
    { $unit ->
        [mb_per_s] МБ/с
        [iops] IOPS
        [mean_latency_us] средняя задержка, мкс
        [p99_latency_us] задержка p99, мкс
       *[other] { $unit }
    }
obstacle-reason =
    { $obstacle ->
       *[not_run] такой тест не проводился
        [no_access] у этой учётной записи нет способа это проверить
        [cached] данные пришли из кэша
        [in_memory] тест измерил память, а не диск
        [no_login] нет ни логина, ни папки для записи на этом диске
        [no_answer] сервер не ответил
        [forced_writes_off] режим Forced Writes выключен, а папки для записи на этом диске нет
        [read_only] база в режиме «только чтение», а папки для записи на этом диске нет
        [triggers] в базе есть триггеры на транзакции, а папки для записи на этом диске нет
        [too_far] соединение слишком медленное, чтобы замерить коммиты при таком способе входа
        [busy_processor] процессор был слишком занят
        [other_users] другие пользователи выполняли коммиты
    }
disk-is-weak =
    { $is_slow ->
       *[yes] МЕДЛЕННЫЙ
        [no] ПОД ПОДОЗРЕНИЕМ
    }
commits-are-weak =
    { $is_slow ->
       *[yes] МЕДЛЕННЫЕ
        [no] ПОД ПОДОЗРЕНИЕМ
    }
gain-faster =
    { AMOUNT($gain) ->
        [one] в { $gain } раз быстрее
        [many] в { $gain } раз быстрее
       *[other] в { $gain } раза быстрее
    }
times-as-fast =
    { $is_lower_bound ->
        [yes] как минимум { gain-faster }
       *[no] { gain-faster }
    }

## The first line

Name-Known = { $name }
Name-Unnamed =
    { $is_nbackup ->
        [yes] база без имени (nbackup)
       *[no] база без имени
    }
FullName-Alone = { $name }
FullName-OnServer = { $name } на { $server }

Headline-Backup = { $rating }
Headline-NamedBackup = { $name }: { $rating }
backups-and-latest =
    { $failed ->
        [0] { count-of-backups }; последний — { $rating }
       *[other] { count-of-backups }, из них { $failed } со сбоем; последний — { $rating }
    }
Headline-History =
    { $concern ->
        [absent] { $name }: { backups-and-latest }
       *[other] { $name }: { $concern }; { backups-and-latest }
    }
count-of-databases =
    { $databases ->
        [one] { $databases } база
        [few] { $databases } базы
       *[many] { $databases } баз
    }
databases-and-servers =
    { $servers ->
        [1] { count-of-databases }
        [one] { count-of-databases } на { $servers } сервере
       *[other] { count-of-databases } на { $servers } серверах
    }
Headline-Databases =
    { $name ->
        [absent] { databases-and-servers }: { $needs }
       *[other] { databases-and-servers }: { $needs }; хуже всех — { $name }
    }
Headline-AllWell = { databases-and-servers }: ни одна не требует внимания; самая медленная — { $name }: { $rating }
Headline-BothDisksSlow = И чтение, и запись МЕДЛЕННЫЕ
Headline-WeakPart =
    { $duty ->
       *[reading] Диск базы { disk-is-weak }
        [committing] Коммиты { commits-are-weak }
        [writing] Диск бэкапов { disk-is-weak }
    }
Headline-WeakPartBeside =
    { $duty ->
       *[reading] { $name }: диск базы { disk-is-weak }
        [committing] { $name }: коммиты { commits-are-weak }
        [writing] { $name }: диск бэкапов { disk-is-weak }
    }
Headline-Disks =
    { $disk ->
        [likely_ok] Диски, ВЕРОЯТНО, В ПОРЯДКЕ
        [ok] Диски В ПОРЯДКЕ
       *[unproven] Вывода о дисках нет
    }
Headline-Benchmark = { $tool }: { count-of-runs }
Headline-Compared = { verdict-in-capitals }: { $metric } { $change }
Headline-ComparedDatabase = { verdict-in-capitals }: { $name }
Headline-ComparedWithoutFigure = { verdict-in-capitals }
Headline-Restore =
    { $name ->
        [absent] { $result }
       *[other] { $name }: { $result }
    }
Headline-SeveralFigures = Размеров или длительностей несколько, поэтому оценки нет
Headline-NothingFound = Ничего не найдено

Count-Of =
    { $need ->
       *[failed] со сбоем — { $count }
        [restore_failed] со сбоем восстановления — { $count }
        [stale] без свежего бэкапа — { $count }
        [slow] медленных — { $count }
        [slower] замедлившихся — { $count }
        [smaller] уменьшившихся — { $count }
        [window] с исчерпанием окна — { $count }
        [unrated] без оценки — { $count }
    }
Concern-Failed =
    { $count ->
        [1] СБОЙ
        [one] { $count } СБОЙ подряд
        [few] { $count } СБОЯ подряд
       *[many] { $count } СБОЕВ подряд
    }
Concern-RestoreFailed = СБОЙ восстановления
Concern-Stale = НЕТ БЭКАПА { $age }
Concern-Slow =
    { $is_only_the_disk ->
        [yes] МЕДЛЕННЫЙ диск
       *[no]
            { $band ->
                [very_slow] ОЧЕНЬ МЕДЛЕННО
               *[other] МЕДЛЕННО
            }
    }
Concern-Slower = медленнее на { $by }
Concern-Smaller = { $size } вместо { $usual }
Concern-Window =
    { $has_passed ->
        [yes] превышает окно
       *[no] окна хватит до { $date }
    }
Concern-Overruns =
    { $count ->
        [few] превысил окно { $count } раза
       *[other] превысил окно { $count } раз
    }
Concern-Unrated = без оценки
Age-Short = { $time }
Age-Days =
    { $count ->
        [one] { $count } день
        [few] { $count } дня
       *[many] { $count } дней
    }

# `analyze` finds these and the ratings in logs by their words. New words would hide the old lines.
RestoreResult-Took = восстановлена за { $time }
RestoreResult-TookAtMost = восстановлена максимум за { $time }
RestoreResult-Finished = восстановлена, время неизвестно
RestoreResult-InPart = восстановлена, но не все данные
RestoreResult-Failed = СБОЙ восстановления
RestoreResult-Incomplete = восстановление НЕ ЗАВЕРШЕНО

Rating-Failed = СБОЙ, скорость не определена
Rating-Incomplete = НЕ ЗАВЕРШЁН, скорость не определена
Rating-InBand =
    { $is_rough ->
        [yes] около { $speed }, { band-in-capitals } ({ $size } за { $time })
       *[no] { $speed }, { band-in-capitals } ({ $size } за { $time })
    }
Rating-NoBand = { $speed }, без оценки ({ $size } за { $time })
Rating-AtLeast = не менее { $speed } ({ $size } максимум за { $time })
Rating-NoTime = скорость неизвестна ({ $size }, время неизвестно)
Rating-NoSize = скорость неизвестна ({ $time }, размер неизвестен)
Rating-NoFigures = скорость неизвестна (нет ни размера, ни времени)

## The answer

DiskAnswer-Slow = Диск медленный? Да. Это измерено.
DiskAnswer-Suspect = Диск медленный? Возможно. Цифры на это указывают, но не доказывают.
DiskAnswer-Unproven = Диск медленный? Неизвестно. Этот результат не показывает скорость дисков.
DiskAnswer-NotTheLimit = Диск медленный? Этот бэкап он не тормозил. Скорость самого диска не проверялась.
DiskAnswer-LikelyOk = Диск медленный? Вероятно, нет, но кэш может скрывать медленный диск.
DiskAnswer-Ok = Диск медленный? Нет. Для бэкапов его скорости хватает.
DiskAnswer-OkInAllParts = Диск медленный? Нет. Чтение, коммиты и запись достаточно быстрые.
DiskAnswer-NotAllTested = Диск медленный? Там, где он проверен, — нет, но проверить удалось не всё.
DiskAnswer-ByStatistics = Каждое изменение оценено по 95%-ному доверительному интервалу.

## Findings: a backup with no speed

Finding-KnownFault =
    { $fault ->
       *[login] Сервер не принял имя пользователя или пароль.
        [cannot_start] Не удалось запустить gbak.
        [no_room] На томе бэкапов закончилось место.
        [log_exists] gbak не может создать файл лога, указанный в -y, или такой файл уже есть.
        [cannot_create] Не удалось создать файл бэкапа.
        [lock_folder] У этой учётной записи нет доступа к папке блокировок режима embedded.
        [no_answer] Сервер не ответил.
        [connection_lost] Соединение с сервером оборвалось.
        [file_in_use] Файл базы открыт другим экземпляром Firebird.
        [no_file_rights] У этой учётной записи или у сервера нет прав на файл базы.
        [not_found] База не найдена.
        [not_a_database] Этот файл — не база, которую может прочитать эта версия Firebird.
        [no_backup_rights] У этого пользователя нет права на бэкап базы.
        [switches] gbak не принимает эти ключи.
        [damaged] База повреждена.
    }
Finding-Failed = Бэкап завершился сбоем.
Finding-Incomplete = Нет признаков того, что бэкап завершился. Он прерван, или ещё идёт, или конец его лога либо файла утерян.
Finding-TimeLost = По датам файла нельзя понять, когда закончился бэкап. Это копия, или gbak работал в другом часовом поясе.
Finding-NbackupWithoutSize = nbackup не выводит размер своего файла.
Finding-NoSize = Размер бэкапа не записан.
Finding-NoTime = Длительность бэкапа не записана.
Finding-OnlyUpperBound = Записанное время включает другую работу или неточно. Сам бэкап мог быть намного быстрее.

## Findings: a slow backup

Finding-Nbackup = Скорость nbackup мало что говорит о дисках.
Finding-TooShort = Бэкап был слишком коротким, чтобы проверить диск.
Finding-SlowAndCompressed = Бэкап сжат. При сжатии узким местом обычно становится процессор, а объём прочитанных данных не виден.
Finding-SlowByFiguresAlone = Скорость 20 МБ/с и ниже — это медленно. Обычно причина в диске базы или в диске бэкапов. Причиной также могут быть загруженный процессор или соединение.
Finding-SlowForUnknownCause = Бэкап медленный, причина неизвестна.
Finding-ServerIsRemote = Сервер находится на другой машине, поэтому его диски и процессор отсюда не видны.
Finding-ManyRoundTrips = gbak отправил очень много запросов, поэтому причина может быть в сети.
Finding-TooFewSamples = Наблюдение было слишком коротким.
Finding-DatabaseWasWritten = Во время бэкапа в базу писали другие пользователи или сборка мусора.
Finding-MixedWithOtherUsers = Работу других пользователей не удалось отделить от работы бэкапа.
Finding-ReaderMaySetThePace = Узким местом может быть программа, которая читает вывод gbak.
Finding-MostlyWaited = gbak и сервер занимали процессор лишь { $share } времени, то есть бэкап в основном ждал. Чего именно, Windows не показывает.
Finding-WaitsAreHidden = Система не показывает этой учётной записи, чего ждал бэкап.
Finding-NoSingleCause = Ни на одну из причин не приходится и половины времени.

Finding-DatabaseDiskIsLimit = Узкое место — диск базы: бэкап ждал его { $share } времени.
Finding-BackupDiskIsLimit = Узкое место — диск бэкапов: бэкап ждал его { $share } времени.
Finding-SharedDiskIsLimit = База и бэкап находятся на одном диске. Он и есть узкое место: бэкап ждал его { $share } времени.
Finding-BothDisksAreLimit = Узкое место — оба диска: бэкап ждал их { $share } времени.
Finding-WaitedForProcessor = Узкое место — процессор: бэкап ждал свободного ядра { $share } времени.
Finding-SlowWithOtherSuspect = Скорость 20 МБ/с и ниже — это медленно. Причина может быть как в диске, так и в команде gbak.
Finding-WentThroughAConnection = Без -se все данные идут через соединение с сервером, а это бывает во много раз медленнее.
Finding-LacksNoGarbageSwitch = Без ключа -g gbak ещё и собирает мусор, а это бывает во много раз медленнее.
Finding-ProcessorIsLimit = Узкое место — процессор: вычисления заняли { $share } времени бэкапа.
Finding-ConnectionIsLimit =
    Узкое место — соединение: на каждый МБ gbak отправлял серверу { $round_trips } { $round_trips ->
        [one] запрос
        [few] запроса
       *[many] запросов
    }.
Finding-GarbageIsLimit = Узкое место — сборка мусора: { $share } времени бэкап писал в базу.
Finding-Device = Устройство: { $name }.
Finding-AtTheSpeedOfItsDisk = Бэкап шёл на пределе скорости диска.
Finding-FasterFromCache = Узкое место — диск базы: из кэша те же данные пришли { gain-faster }.
Finding-ShortOfProcessor = Процессор перегружен: программе достаётся лишь { $share } одного ядра.
Finding-FasterByService = Узкое место — соединение: без него те же данные прошли { gain-faster }.
Finding-OnlyTheProcessorIsLeft = Узкое место — процессор: из кэша бэкап шёл не быстрее.
Finding-SpentOnGarbage = Без -g бэкап потратил { $share } времени на сборку мусора.
Finding-TryWorkers = Firebird 5 умеет задействовать и свободные ядра: попробуйте -par { $count }. Выигрыш от этого не измерялся.

## Findings: a fast backup

Finding-InMemory = База или бэкап находились в файловой системе в памяти, поэтому этот диск не проверен.
Finding-Cached = Значительная часть базы пришла из кэша, поэтому её диск не проверен.
Finding-FastOnRealDisks = Бэкап действительно читал с диска и писал на диск со скоростью выше 20 МБ/с.
Finding-Fast = Бэкап быстрее 20 МБ/с, и это нормальная скорость.
Finding-FastButNoProof = Бэкап быстрее 20 МБ/с, но по такому бэкапу нельзя судить о дисках.
Finding-StillFast = Последний бэкап всё ещё быстрее 20 МБ/с.
Finding-PaceSetBy =
    { $limit ->
        [database_disk] Самым медленным звеном был диск базы.
        [backup_disk] Самым медленным звеном был диск бэкапов.
        [cpu] Самым медленным звеном был процессор.
        [connection] Самым медленным звеном было соединение.
        [garbage_collection] Самым медленным звеном была сборка мусора.
       *[disk] Самым медленным звеном были диски.
    }

## Findings: disk tests

typical-of-a-hard-disk = Это типично для HDD или для тома, у которого много других потребителей.
Finding-TestedSlow =
    { $duty ->
       *[reading] Диск базы медленный: он читает всего { $speed }.
        [writing] Диск бэкапов медленный: он пишет всего { $speed }.
    }
Finding-SlowCommits =
    { $is_slow ->
        [yes] Коммиты медленные: даже пустой занимает { $latency }, это примерно { count-of-commits } в секунду. Пользователи ждут этого при каждом сохранении.
       *[no] Пустой коммит занимает { $latency }, это примерно { count-of-commits } в секунду. { typical-of-a-hard-disk }
    }
Finding-SharedWithOtherLoad =
    { $delivered ->
        [absent] В это время шёл другой бэкап, и он мог использовать тот же диск.
       *[other]
            { $is_of_backups ->
                [yes] Диск бэкапов был занят и другой работой; всего он выдавал { $delivered }.
               *[no] Диск базы был занят и другой работой; всего он выдавал { $delivered }.
            }
    }
Finding-ReadsPageByPage = Сервер читает по одной странице, а диск базы тратит на каждую { $latency }. Получается всего { $speed }.
Finding-BypassesTheCache = При таком числе страничных буферов Firebird может обходить кэш системы, и тогда упреждающего чтения нет.
Finding-TestedSlowReads = Диск медленный: одно случайное чтение занимает { $latency }.
Finding-TestedSlowWrites =
    { $is_slow ->
        [yes] Коммиты медленные: одна небольшая запись занимает { $latency }, а каждому коммиту нужно несколько.
       *[no] Одна небольшая запись занимает { $latency }, а каждому коммиту нужно несколько. { typical-of-a-hard-disk }
    }
Finding-TestedSuspect = Случайное чтение с диска базы занимает { $latency }. { typical-of-a-hard-disk }
Finding-TestedFast = Диск базы быстро читает и быстро выполняет коммиты, а диск бэкапов быстро пишет.
Finding-TestedLikelyFast = Тесты дисков не выявили ничего медленного.
Finding-NotTested =
    { $duty ->
       *[reading] Чтение базы не проверено: { obstacle-reason }.
        [committing] Коммиты не проверены: { obstacle-reason }.
        [writing] Запись бэкапа не проверена: { obstacle-reason }.
    }
Finding-FasterThanTested = Бэкап превысил эту скорость только благодаря кэшу.
Finding-SlowerThanTested = Бэкап шёл медленнее, чем позволяют эти диски, значит, его ограничивало что-то другое.

## Findings: histories and comparisons

fell-or-rose =
    { $fell ->
       *[yes] упала
        [no] выросла
    }
Finding-ChangedOnDate =
    { $kind ->
       *[step] { $date } скорость скачком { fell-or-rose } на { $by }, с { $before } до { $after }.
        [drift] После { $date } скорость постепенно { fell-or-rose } на { $by }, с { $before } до { $after }.
    }
Finding-ChangedAtRecord =
    { $kind ->
       *[step] На записи { $origin } скорость скачком { fell-or-rose } на { $by }, с { $before } до { $after }.
        [drift] После записи { $origin } скорость постепенно { fell-or-rose } на { $by }, с { $before } до { $after }.
    }
Finding-FellLately = За { in-the-last-days } скорость упала на { $by }, с { $before } до { $after }.
Finding-Shrank = Размер последнего бэкапа всего { $size }, а обычно { $usual }.
Finding-MayBeSeveral = Эти бэкапы пишутся в несколько мест и могут относиться к разным базам. Чтобы видеть каждую отдельно, записывайте в лог полный путь к базе.
Finding-TooOld = Последнему бэкапу уже { $age }, а это больше, чем допускает --max-age.
Finding-Stopped = Бэкапы этой базы прекратились за { $age } до самого свежего бэкапа в этом отчёте.
Finding-WillOutgrow = Если тенденция сохранится, бэкап будет занимать больше { $window } примерно с { $date } (между { $earliest } и { $latest }).
Finding-HasOutgrown = С { $date } бэкап обычно занимает больше { $window }.
Finding-Overran =
    { $count ->
        [one] За { in-the-last-days } { count-of-backups } занял больше { $window }.
       *[other] За { in-the-last-days } { count-of-backups } заняли больше { $window }.
    }
Finding-Lengthened =
    { $cause ->
       *[growth] Причина — рост: бэкап становится больше.
        [slowing] Причина — замедление: на каждый МБ уходит больше времени.
        [both] Причины — рост и замедление: бэкап становится больше, и на каждый МБ уходит больше времени.
    }
Finding-NowFailing = После изменения доля бэкапов со сбоем — { $share }.
Finding-Worse = Стало хуже. Изменение больше допуска и больше обычного разброса.
Finding-Better = Стало лучше. Изменение больше допуска и больше обычного разброса.
Finding-Same = Ни один из решающих показателей не изменился больше, чем на свой допуск.
Finding-Unlike = Замеры до и после нельзя сравнивать. { $mismatch }
Finding-TooNoisy = Запусков слишком мало, или их разброс слишком велик.
Finding-BenchmarkAlone = Тест производительности полезен в сравнении со вторым, сделанным после изменения.
Finding-RestoreAlone = При восстановлении строятся и все индексы, поэтому его время мало что говорит о дисках.
Finding-RestoreFailed = Последнее восстановление не удалось, поэтому нет подтверждения, что из бэкапа можно восстановить базу.
Finding-RestoreOfFailed = Последнее восстановление ({ $name }) не удалось, поэтому нет подтверждения, что эту базу можно восстановить из бэкапа.
Finding-SeveralFigures = Неясно, какой размер и какое время относятся к одному завершённому бэкапу. Размеры: { $sizes }. Длительности: { $times }.
Finding-OnlyOwnReport = На входе отчёт gbakmeter в формате, который нельзя прочитать повторно.
Finding-NothingFound = Во входных данных нет ни бэкапов, ни результатов тестов.

Mismatch-OtherDatabase = Это разные базы.
Mismatch-Stopped = После изменения нет ни одного бэкапа с известной скоростью.
Mismatch-LatestLost = Последняя запись повреждена; возможно, в ней был отмечен сбой бэкапа.
Mismatch-Differs =
    { $aspect ->
       *[switches] Различаются ключи gbak: до — { $before }, после — { $after }.
        [route] Различается способ подключения: до — { TERM($before) }, после — { TERM($after) }.
        [cache] Различается состояние кэша: до — { TERM($before) }, после — { TERM($after) }.
        [extent] В одном из замеров только пробы: до — { TERM($before) }, после — { TERM($after) }.
        [block_size] Различается размер блока: до — { TERM($before) }, после — { TERM($after) }.
        [queue_depth] Различается глубина очереди: до — { $before }, после — { $after }.
        [engine] Различается программа теста: до — { $before }, после — { $after }.
        [cache_bypass] Только один из замеров шёл в обход кэша.
        [tested_file] Один замер читал базу, а другой — временный файл.
        [parameters] Различаются параметры теста: до — { $before }, после — { $after }.
    }
Mismatch-BusyOnOneSide =
    { $was_busy_before ->
        [yes] Машина была занята другой работой только до изменения.
       *[no] Машина была занята другой работой только после изменения.
    }
Mismatch-Stored = Причина: { $text }.

## The next step

Advice-Remedy =
    { $fault ->
       *[login] Проверьте ISC_USER и ISC_PASSWORD или учётные данные в команде: `-user` и `-password` для gbak, `--user` и `--password-file` для gbakmeter. Для доверительной аутентификации сервер должен принимать вашу учётную запись Windows.
        [cannot_start] Проверьте путь к gbak и наличие клиентской библиотеки Firebird. `gbak -z` должен вывести версию.
        [no_room] Освободите место или выберите другую папку. Бэкапу нужно около 60% от размера базы.
        [log_exists] Удаляйте или переименовывайте старый лог перед каждым бэкапом.
        [cannot_create] Проверьте, что папка существует и доступна для записи. С `-se` в неё пишет учётная запись сервера. nbackup, кроме того, не пишет в существующий файл.
        [lock_folder] Работайте через сервер: укажите базу как `localhost:PATH`, с паролем.
        [no_answer] Проверьте, что сервер запущен. Затем проверьте хост и порт: `host/3050:PATH`.
        [connection_lost] Поищите в firebird.log на сервере сообщения о падении, остановке или сетевой ошибке.
        [file_in_use] Работайте через сервер: укажите базу как `localhost:PATH`.
        [no_file_rights] Дайте учётной записи сервера права на чтение и запись файла. С `--embedded` эти права нужны вашей учётной записи.
        [not_found] Проверьте путь или алиас. При работе через сервер указывайте полный путь, каким его видит сервер.
        [not_a_database] Проверьте путь или укажите gbak нужной версии в `--gbak`.
        [no_backup_rights] Войдите как SYSDBA или как владелец базы.
        [switches] Сверьте их со списком из `gbak -?`. Для -zip нужен Firebird 4, для -par — Firebird 5.
        [damaged] Прежде всего остановите сервер и скопируйте файл. Затем проверьте копию командой `gfix -v`.
    }
Advice-FixTheError = Устраните ошибку и повторите бэкап.
Advice-MakeANewBackup = Не полагайтесь на этот бэкап, сделайте новый. С `-se` gbak выводит ошибки на консоль, а не в лог `-y`.
Advice-AnalyzeTheOriginal = Проанализируйте лог бэкапа или исходный файл на его машине. Для другого часового пояса укажите `--utc-offset`.
Advice-ListTheNbackupFile = После бэкапа выводите в лог размер файла .nbk командой `ls -l` или `dir`.
Advice-RecordSizeAndTime = Добавьте `-v -st T` в команду gbak или поставьте перед ней `gbakmeter run --`. Для прошлых ночей проанализируйте файлы .fbk вместе с логом.

Advice-Check = Выполните `gbakmeter check { $database } BACKUP_FOLDER` на сервере базы. Нужен только логин; проверка займёт около 20 секунд.
Advice-CheckIfStillSlow = Если пользователи жалуются на скорость, выполните `gbakmeter check { $database } BACKUP_FOLDER` на сервере базы.
Advice-Probe = Проверьте диски в обход кэша: `gbakmeter probe { $database } BACKUP_FOLDER`.
Advice-ProbeForTheHost = Измерьте оба диска для администраторов хостинга: `gbakmeter probe { $database } BACKUP_FOLDER`.
Advice-CheckForTheHost = Подготовьте заявку для администраторов хостинга: `gbakmeter check { $database } BACKUP_FOLDER -o report.html`.
Advice-CheckWithALogin = Выполните `gbakmeter check localhost:DATABASE BACKUP_FOLDER` на сервере базы. Нужен только логин.
Advice-AskForAScratchFolder = Попросите папку с правом записи на томе базы и укажите её команде `gbakmeter check` в `--scratch`.
Advice-AskForTheFioJob = Попросите системного администратора запустить на этом диске задание fio из `gbakmeter probe --print-job`. Его вывод прочитает `gbakmeter analyze`.
Advice-GiveAWritableFolder = Укажите на диске бэкапов папку, в которую эта учётная запись может писать.
Advice-AllowTheSample = Чтобы проверить диски ещё и настоящим бэкапом, устраните то, что помешало пробному. Причина указана в примечании.
Advice-LetTheSystemCache = В firebird.conf задайте `FileSystemCacheThreshold` больше числа страничных буферов или, начиная с Firebird 4, `UseFileSystemCache = true`.
Advice-TimeAWholeBackup = Чтобы убедиться, замерьте полный бэкап, когда базы нет в кэше: `gbakmeter run DATABASE BACKUP_FOLDER`.
Advice-UseRealDisks = Повторите замер, разместив базу и бэкап на их настоящих дисках.
Advice-UseAPlainFile = Замерьте бэкап, который пишется в файл.
Advice-MeasureWhenQuiet = Повторите замер, когда пользователей мало, или добавьте `--service`.
Advice-KeepAHistory = Чтобы заметить изменения в будущем, добавьте `--record history.jsonl`.

Advice-SendToTheHost = Запросите у администраторов хостинга более быстрый том. В отчётах HTML и Markdown есть готовая заявка с цифрами и тестом для проверки.
Advice-FindOtherDiskLoad = Выясните, что ещё нагружало этот диск, и перенесите эту работу или бэкап на другое время.
Advice-MoveTheBackup = Направьте бэкап на другой физический диск и повторите замер.
Advice-AskAboutStealTime = Спросите администраторов хостинга про steal time. Хост отнял у этой машины { $share } процессорного времени.
Advice-RaiseTheQuota = Увеличьте процессорную квоту контейнера. Бэкап исчерпал её.
Advice-FindOtherProcessorLoad = Выясните, что ещё нагружало процессор, или запросите у администраторов хостинга больше ядер.
Advice-LeaveOutZip = Повторите замер без `-zip`: сжатие целиком занимает одно ядро.
Advice-RepeatWithService =
    { $collects_garbage ->
        [yes] Повторите бэкап на сервере с `gbak -g -se localhost:service_mgr`. Если он останется медленным, выполните `gbakmeter check`.
       *[no] Повторите бэкап на сервере с `gbak -se localhost:service_mgr`. Если он останется медленным, выполните `gbakmeter check`.
    }
Advice-GiveTheBackupToo = Чтобы оценить диски, проанализируйте лог бэкапа или его файл .fbk.
Advice-RepeatTheRestore = Устраните ошибку и повторите восстановление. Храните прежние бэкапы, пока не удастся восстановить базу хотя бы из одного бэкапа.
Advice-Rate = Выберите размер файла бэкапа и его время, например: `gbakmeter rate { $arguments }`.
Advice-UseTheService = Поручите запись бэкапа серверу: используйте `gbak -se` или `--service` в gbakmeter.
Advice-MeasureTheService = Чтобы узнать, что здесь даёт `-se`, выполните `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-UseThisCommand = Делайте бэкап командой `{ $command }`. На тех же данных она была { times-as-fast }. С `-g` запускайте sweep отдельно.
Advice-WriteAFileWithService = С `-se` пишите в файл. При выводе в `stdout` все данные идут через соединение.
Advice-UseMoreCores = gbak использует одно ядро. Нужен более быстрый процессор или `-par` в Firebird 5.
Advice-AddNoGarbageSwitch = Добавьте `-g` в команду gbak. Бэкап перестанет удалять старые версии записей, поэтому запускайте `gfix -sweep` в спокойное время.
Advice-LookAtProcessorAndSwitches = Посмотрите на загрузку процессора во время бэкапа и попробуйте gbak с `-g` и `-se`.
Advice-LookBeyondTheDisks = Если пользователи жалуются на скорость, проверьте процессор и запросы.

Advice-AskWhatChanged = Узнайте, что в то время изменилось на сервере или его хосте. Чтобы найти причину сейчас, выполните `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-LookForDrift = Проверьте, не кончается ли место на томе и не выросла ли ночная нагрузка. Чтобы найти причину сейчас, выполните `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-FindWhyItStopped = Проверьте, что задание бэкапа по-прежнему запускается и что это его текущий лог. Если база больше не используется, исключите её с помощью `--since`.
Advice-CheckTheData = Выясните, намеренно ли удалены данные и ту ли базу копирует задание. Пока это не выяснено, храните прежние бэкапы.
Advice-MakeRoomInTheWindow = Запланируйте более длинное окно или ускорьте бэкап. Чтобы узнать, что его ограничивает, выполните `gbakmeter check { $database } BACKUP_FOLDER`.

Advice-KeepTheChange = Изменение можно оставить.
Advice-RollBack =
    { $suspect ->
        [absent] Откатите изменение, затем ищите причину.
       *[other] Откатите изменение, затем ищите причину. Начните с этого отличия: { TERM($suspect) }.
    }
Advice-Investigate =
    { $suspect ->
        [absent] Разберитесь, прежде чем оставлять изменение.
       *[other] Разберитесь, прежде чем оставлять изменение. Начните с этого отличия: { TERM($suspect) }.
    }
Advice-RerunAlike = Повторите один из замеров тем же способом, что и другой.
Advice-FindWhyBackupsStopped = Выясните, почему эти бэкапы прекратились. Чтобы сравнить только другую базу, укажите `--database`.
Advice-CompareAfterTheNextBackup = Проверьте, что последний бэкап исправен, и повторите сравнение после следующего.
Advice-RerunMore = Повторите замеры. Вероятно, будет достаточно добавить примерно { count-of-runs } в каждую серию (до и после).
Advice-RerunWhenQuiet = Повторите замеры, когда машина будет менее занята. Одних дополнительных запусков не хватит.
Advice-RerunForLatency = Повторите замеры для подтверждения. Задержка выросла, но в пределах допуска.
Advice-RepeatAfterTheChange = Повторите тест после изменения, затем выполните `gbakmeter compare BEFORE AFTER`.
Advice-GiveASavedReport = Укажите отчёт в формате JSON (его сохраняет `-o report.json`) или логи, по которым он составлен.
Advice-GiveOtherInput = Укажите логи gbak, сделанные с `-v`, файлы .fbk, таблицу в формате CSV или вывод теста производительности.

## Caveats

Caveat-AmbiguousDate = Дату можно прочитать и как день/месяц, и как месяц/день. Укажите порядок в --date-order.
Caveat-Joined = Этот же бэкап записан и в другом месте.
Caveat-Relayed = gbakmeter получил бэкап через канал (pipe) и записал его в обход кэша.
Caveat-Renamed = В имя файла добавлено время, потому что файл с указанным вами именем сервер перезаписал бы.
Caveat-Displaced = У бэкапа другое имя, потому что во время его работы появился файл с указанным вами именем.
Caveat-Understood = Размер и время взяты из обычного текста. Проверьте, что они относятся к одному бэкапу.
Caveat-NoFacts = Сервер не сообщил размер и настройки базы.
Caveat-NoDuration = Длительность не записана, поэтому скорость неизвестна.
Caveat-NoSize = Размер не записан, поэтому скорость неизвестна.
Caveat-UpperBound = Известна только верхняя граница длительности.
Caveat-Copied = Даты файла не совпадают с началом бэкапа. Это копия или файл из другого часового пояса (см. --utc-offset).
Caveat-FileTimes = Время отсчитано от начала, записанного в заголовке файла, до его последнего изменения.
Caveat-AssumedClock =
    { $was_watched ->
        [yes] Конец файла такой же, как у прежнего файла с этим именем. Если gbak прервали, скорость неверна.
       *[no] Время взято из дат файла. Оно неверно, если даты изменились при копировании или gbak работал в другом часовом поясе (см. --utc-offset).
    }
Caveat-EstimatedSize =
    { $from_database ->
        [yes] Размер бэкапа оценён как 60% от размера базы. Настоящий размер может сильно отличаться.
       *[no] В размер входит всё, что записал gbak, а это чуть больше самого бэкапа.
    }
Caveat-Rounded = Размер или время в логе округлены, поэтому скорость неточна.
Caveat-Sampled = Замерено только начало бэкапа. Следующие таблицы могут идти быстрее или медленнее.
Caveat-Paused = В работе бэкапа была одна пауза: { $time }. Возможно, сервер или его машина были приостановлены.
Caveat-Nbackup = Шкала составлена для gbak и к nbackup неприменима.
Caveat-TooShort = Бэкап был слишком коротким, чтобы уверенно судить о диске.
Caveat-Small = Бэкап меньше 5 ГБ, поэтому может целиком поместиться в кэш.
Caveat-BeyondSurvey = Это быстрее любого сервера из опубликованного опроса.
Caveat-Piped = Бэкап ушёл в канал (pipe) или на устройство, поэтому запись на диск не замерена.
Caveat-Compressed = Бэкап сжат. Диски быстрее, чем следует из его скорости.
Caveat-Parallel = Чтение шло в несколько потоков. Шкала составлена для одного потока, поэтому оценка завышена.
Caveat-Partial = В бэкап не вошли данные всех или некоторых таблиц, поэтому его скорость мало что говорит о дисках.
Caveat-GarbageCollection = Без ключа -g gbak ещё и собирает мусор. Это может замедлить его во много раз.
Caveat-RemoteServer = Сервер находится на другой машине. Его диски и процессор отсюда не видны.
Caveat-Cached = Значительная часть базы пришла из кэша, поэтому её диск может быть медленнее, чем показал замер.
Caveat-SameDevice = База и бэкап находятся на одном диске. Шкала составлена для двух дисков.
Caveat-MemoryVolume = Один из файлов находился в файловой системе в памяти, а не на диске.
Caveat-NoDevice = Один из файлов находится в сетевой или overlay-файловой системе, поэтому время ожидания доступа к нему не видно.
Caveat-OtherLoad = Те же диски использовала другая программа.
Caveat-LoadUnseen = Эта учётная запись не видит, использовали ли тот же диск другие программы.
Caveat-BusyServer = На сервере работали другие пользователи.
Caveat-Paced = Тест диска часто делал паузы, чтобы не мешать другим пользователям. Он мог не заметить ограничение скорости.
Caveat-NotDirect = Один из тестов измерил скорость памяти, поэтому о диске он ничего не говорит.
Caveat-ScratchFile = Тест чтения использовал временный файл, а не базу. Этот файл мог находиться в кэше хоста.
Caveat-FioReplaced = Вместо fio выполнен встроенный тест: на этот диск, возможно, пишут другие пользователи, а fio не умеет делать паузы.
Caveat-ShortRun = Запуск на несколько секунд мало что значит. Дайте тесту поработать хотя бы 10 с.

## What got in the way

Incident-UnreadableInput = Один из входных файлов не удалось прочитать.
Incident-UnreadableRow = Строка пропущена.
Incident-DamagedLatest = Последняя запись повреждена, поэтому последнего бэкапа в отчёте может не быть.
Incident-DamagedRecord = Повреждённая запись пропущена.
Incident-MoreDamagedRecords = Пропущено других повреждённых записей: { $count }.
Incident-EmptyServer = В папке одного из серверов нет ни одного бэкапа.
Incident-CrowdedFolder = Похоже, в одной папке несколько серверов, а --fleet счёл их одним. Дайте каждому свою папку или уберите --fleet.
Incident-SecondSizeColumn = В таблице несколько столбцов с размером, а прочитан только первый. Выберите нужный в --column.
Incident-OwnReport = Отчёт gbakmeter пропущен. Повторно читаются только отчёты JSON и CSV.
Incident-SeveralFigures = В тексте есть размеры: { $sizes }. И длительности: { $times }. Оцените нужную пару, например: `gbakmeter rate { $arguments }`.
Incident-UndatedLeftOut = Бэкапов без даты, исключённых из-за --since: { $count }.
Incident-NonePassesFilter = Ни один бэкап не подходит под --database и --since. Без них найдено бэкапов: { $count }.
Incident-SampleSkipped = Пробный бэкап пропущен.
Incident-ReadTestSkipped = Тест чтения пропущен.
Incident-WriteTestSkipped = Тест записи пропущен.
Incident-CommitTestSkipped = Тест коммитов пропущен: { obstacle-reason }.
Incident-DatabaseFileNotHere = Тест чтения пропущен, потому что файл базы на этой машине не найден.
Incident-SamplesUnlike = Каждая следующая проба может находить в кэше всё большую часть базы. Добавьте --cold, чтобы уравнять условия.
Incident-FailedRun = В одном из запусков были ошибки, поэтому он не учтён.
Incident-FailedBackups =
    { $side ->
       *[before] Бэкапов со сбоем до изменения (не учтены): { $count }.
        [after] Бэкапов со сбоем после изменения (не учтены): { $count }.
    }
Incident-ShortRuns = { Caveat-ShortRun }
Incident-PacedTests = { Caveat-Paced }
Incident-TestsOfMemory = { Caveat-NotDirect }
Incident-VolumeNearlyFull =
    { $place ->
       *[database] Том базы заполнен более чем на 90%.
        [backup] Том бэкапов заполнен более чем на 90%.
        [working_folder] Том текущей папки заполнен более чем на 90%.
    }
Incident-BusyDisk =
    { $place ->
       *[database] Перед началом теста диск базы нагружала другая программа.
        [backup] Перед началом теста диск бэкапов нагружала другая программа.
        [working_folder] Перед началом теста диск текущей папки нагружала другая программа.
    }
Incident-BusyProcessor = Перед началом теста процессор нагружала другая программа.
Incident-SelinuxEnforcing = SELinux работает в режиме enforcing. Это может вызывать неожиданные ошибки доступа.
Incident-FewOpenFiles = Лимит открытых файлов меньше 1024.
Incident-Stored = { TROUBLE($message) }

Failure-Said = { $text }
Failure-Ended = gbak завершился, { TERM($status) }
Failure-NotStarted = не удалось запустить { $program }: { $reason }
Failure-NothingWritten = gbak ничего не записал за отведённое время
Failure-ReportedByScript = Скрипт сообщает о сбое
Failure-Withheld =
    { $fault ->
        [absent] Текст ошибки удалён.
       *[other] { Finding-KnownFault }
    }

## Metrics

Metric-Backup = бэкап, МБ/с
Metric-Commit = время коммита, мкс
Metric-PageWrite = запись страницы, мкс
Metric-OfDatabase = { $name }, МБ/с
Metric-OfTest = { Phrase-Pattern }, { unit-of-test }
Metric-OfOtherTest = { Phrase-Pattern }, { $block }, очередь { $depth }, { unit-of-test }
Metric-OfTool =
    { $key ->
        [requests_per_s] запросов/с
        [events_per_s] событий/с
        [transactions_per_s] транзакций/с
        [queries_per_s] SQL-запросов/с
        [memory_mb_per_s] память, МБ/с
        [transfer_mb_per_s] передача, МБ/с
        [cpu_p95_latency_ms] задержка cpu p95, мс
        [oltp_p95_latency_ms] задержка oltp p95, мс
        [mean_latency_ms] средняя задержка, мс
        [p50_latency_ms] задержка p50, мс
        [p75_latency_ms] задержка p75, мс
        [p90_latency_ms] задержка p90, мс
        [p99_latency_ms] задержка p99, мс
       *[other] { $key }
    }

## Titles, columns and labels

Title-Page = Отчёт о скорости дисков
Title-Next = Далее:
Title-Rating = В сравнении с другими серверами
Title-Error = Ошибка
Title-WhereTheTimeWent = На что ушло время
Title-SlowestTables = Таблицы, занявшие больше всего времени
Title-Backup = Бэкап
Title-Runs = Запуски
Title-Summary =
    { $runs ->
        [1] Один запуск
        [one] Итог { $runs } запуска
       *[other] Итог { $runs } запусков
    }
Title-Databases = Базы, начиная с самых срочных
Title-Parts = Три составляющие
Title-Request = Заявка администраторам хостинга
Title-Faster = Как ускорить бэкап
Title-Experiments = Повтор той же пробы
Title-DiskTests = Тесты дисков
Title-BeforeAndAfter = До и после
Title-WhatDiffers = Отличия, начиная с самой вероятной причины
Title-Restores = Восстановления
Title-HowItWasRead = Как прочитана каждая запись
Title-Notes = Примечания
Title-Machine = Машина
Title-Method = Методика

Column-Database = база
Column-Server = сервер
Column-BackupOf = бэкап базы
Column-State = состояние
Column-Window = окно до
Column-Restore = восстановление
Column-LastGood = последнее удачное
Column-Data = данные
Column-Indexes = индексы
Column-Latest = последний
Column-LatestRestore = последнее
Column-Started = начало
Column-Result = результат
Column-Source = источник
Column-Table = таблица
Column-Part = этап
Column-Cache = кэш
Column-Metric = показатель
Column-Test = тест
Column-Verdict = вывод
Column-Line = строка
Column-Speed = МБ/с
Column-Median = медиана
Column-Change = разница
Column-Runs = запусков
Column-Failed = сбоев
Column-Missing = пропусков
Column-Size = размер
Column-Time = время
Column-Share = доля
Column-Records = записей
Column-Run = запуск
Column-Mean = среднее
Column-Margin = 95% ДИ
Column-Min = мин.
Column-Max = макс.
Column-Spread = разброс
Column-Iops = IOPS
Column-MeanLatency = сред., мс
Column-P95Latency = p95, мс
Column-P99Latency = p99, мс
Column-Before = до
Column-After = после
Column-Measured = измерено
Column-Needed = нужно

Label-Error = ошибка
Label-Time = время
Label-ReadFromDisk = прочитано с диска
Label-FinalFlush = сброс на диск
Label-DatabaseDisk = диск базы
Label-BackupDisk = диск бэкапов
Label-StealTime = steal time
Label-Throttled = сверх квоты
Label-Database = база
Label-Size = размер
Label-Settings = настройки
Label-OtherUsers = других пользователей
Label-Gbak = gbak
Label-File = файл
Label-Started = начало
Label-Source = источник
Label-Latest = последний
Label-Median = медиана
Label-Slowest = самый медленный
Label-Fastest = самый быстрый
Label-Bands = оценки
Label-Failed = сбои
Label-Missing = пропуски
Label-Growth = рост
Label-Window = окно
Label-LastGoodRestore = последнее удачное
Label-RestoreTime = в тот раз
Label-RestoreTrend = тренд восстановлений
Label-Reads = чтение
Label-Writes = запись
Label-Differs = отличие
Label-Duty =
    { $duty ->
       *[reading] чтение
        [committing] коммиты
        [writing] запись
    }
Label-Faster = быстрее
Label-Volume = том
Label-FromCache = из кэша
Label-ByService = с -se
Label-Processor = процессор

## Phrases in tables and lists

Phrase-Band =
    { $band ->
        [very_slow] очень медленно
        [slow] медленно
        [medium] средне
       *[very_fast] очень быстро
    }
Phrase-Status =
    { $status ->
        [ok] успешно
        [unconfirmed] не подтверждён
        [incomplete] НЕ ЗАВЕРШЁН
       *[failed] СБОЙ
    }
Phrase-Cache =
    { $cache ->
       *[cold] холодный
        [partly] частично
        [warm] прогретый
    }
Phrase-Trial =
    { $trial ->
        [warm_up] прогрев, не учтён
       *[repeat] повтор
        [alone] отдельно
        [stream] параллельно
    }
Phrase-Route =
    { $route ->
       *[embedded] embedded
        [local_server] локальный сервер
        [local_service] локальный сервис
        [remote_server] удалённый сервер
        [remote_service] удалённый сервис
    }
Phrase-Verdict =
    { $verdict ->
        [better] лучше
        [same] так же
        [worse] хуже
       *[inconclusive] неясно
    }
Phrase-TimeFrom =
    { $basis ->
       *[measured] время измерено
        [sampled] время пробы
        [statistics] время по статистике gbak
        [stamps] время по отметкам в логе
        [file_times] время по датам файла
        [stated] время как указано
    }
Phrase-ShareOfTime =
    { $activity ->
       *[running] { $share } — вычисления
        [cpu_wait] { $share } — ожидание процессора
        [read_wait] { $share } — ожидание чтения
        [write_wait] { $share } — ожидание записи
        [database_write_wait] { $share } — запись в базу
        [disk_wait] { $share } — ожидание одного из дисков
        [mixed] { $share } — вперемешку с работой других пользователей
        [unexplained] { $share } — без объяснения
    }
Phrase-Pattern =
    { $pattern ->
        [random_read] случайное чтение
        [sequential_read] последовательное чтение
        [sequential_write] последовательная запись
        [random_write] случайная запись
       *[unknown] неизвестный тест
    }
Phrase-Depth = очередь { $depth }

Phrase-OfReference = { $share } от скорости эталонного ПК с RAID 1 ({ $reference })
Phrase-NearestCase = Ближайший опубликованный пример: { $size } за { $time }
Phrase-Projection = Это была проба. Полный бэкап занял бы от { $least } до { $most }.
Phrase-NoProjection = Это была проба. По ней нельзя определить длительность полного бэкапа.

way-of-testing =
    { $way ->
       *[database_file] на файле базы
        [scratch_file] на временном файле
        [server] через сервер
        [backup] по бэкапу
        [other_tool] другой программой
    }
Phrase-Standing =
    { $disk ->
        [slow] МЕДЛЕННО: { $figures } ({ way-of-testing })
        [suspect] ПОД ПОДОЗРЕНИЕМ: { $figures } ({ way-of-testing })
        [likely_ok] вероятно, норма: { $figures } ({ way-of-testing })
       *[ok] норма: { $figures } ({ way-of-testing })
    }
Phrase-NotTested = не проверено: { obstacle-reason }
Phrase-PageTime = { $latency } на страницу
Phrase-CommitTime =
    { $is_a_commit ->
       *[yes] { $latency }, примерно { count-of-commits } в секунду
        [no] { $latency } на страницу, максимум примерно { count-of-commits } в секунду
    }
Phrase-CommitDetails = Выполнено пустых коммитов: { $count }. Типичный занял { $typical }, большинство — от { $fastest } до { $slowest }. Коммит, который меняет записи, длится дольше. Транзакций других пользователей за это время: { $others }.
Phrase-Retake = { $after } против прежних { $before }, на тех же { $size }
Phrase-OfOneCore = программе достаётся { $share } одного ядра

Phrase-Request =
    { $duty ->
       *[reading] Том, на котором находится наша база данных, читает слишком медленно. Просим проверить его лимиты и нагрузку, а затем повысить лимиты либо перенести том на более быстрое хранилище.
        [committing] Том, на котором находится наша база данных, слишком долго подтверждает синхронную запись небольших блоков. Этого ждёт каждый коммит. Просим проверить задержку записи либо перенести том на более быстрое хранилище.
        [writing] Том, на который пишутся наши бэкапы, пишет слишком медленно. Просим проверить его лимиты и нагрузку, а затем повысить лимиты либо перенести том на более быстрое хранилище.
    }
Phrase-UnseenVolume =
    { $duty ->
        [writing] тот, на который пишутся бэкапы
       *[other] тот, на котором находится файл базы
    }
Phrase-Latency =
    { $duty ->
        [committing] задержка синхронной записи или коммита
       *[other] задержка случайного чтения
    }
Phrase-IopsOneAtATime = IOPS, по одному запросу
Phrase-InSequence =
    { $duty ->
        [writing] последовательная запись
       *[other] последовательное чтение
    }
Phrase-Under = менее { $value }
Phrase-Over = более { $value }
Phrase-OverAndBetter = более { $least }, лучше { $better }
Phrase-Reproduce = Чтобы убедиться, выполните эту команду в пустой папке на этом томе, в спокойное время. Она использует только собственный файл и удаляет его.
Phrase-FasterCommand = На тех же данных эта команда была { times-as-fast }. Выполняйте её на сервере, подставив вместо FILE полный путь бэкапа.
Phrase-CommandAndGain = команда `{ $command }` на данных из кэша была { times-as-fast }
Phrase-WhatServiceMeans = С -se файл пишет сам сервер, поэтому его учётной записи нужно право записи в эту папку.
Phrase-WhatNoGarbageMeans =
    { $sweeps ->
        [no] С -g бэкап не удаляет старые версии записей. Автоматический sweep в этой базе выключен, поэтому поставьте gfix -sweep в расписание.
       *[other] С -g бэкап не удаляет старые версии записей. Если раньше он их удалял, запланируйте gfix -sweep на спокойное время.
    }

Phrase-Samples =
    { $count ->
        [one] { $count } отсчёт
        [few] { $count } отсчёта
       *[many] { $count } отсчётов
    }
Phrase-Read = прочитано { $size }
Phrase-Written = записано { $size }
Phrase-Busy = занят { $share } времени
Phrase-NoCounters = счётчиков нет
Phrase-OfDatabase =
    { $is_exact ->
        [yes] { $read } при размере базы { $database }
       *[no] не более { $read } при размере базы { $database }
    }
Phrase-BackupShare = бэкап составляет { $share } от него
Phrase-Pages = размер страницы { $size }
Phrase-Buffers =
    { $count ->
        [one] { $count } буфер
        [few] { $count } буфера
       *[many] { $count } буферов
    }
Phrase-ForcedWrites =
    { $is_on ->
       *[yes] Forced Writes включён
        [no] Forced Writes выключен
    }
Phrase-Structure = ODS { $version }
Phrase-Server = Firebird { $version }

Phrase-Streams = Одновременных бэкапов: { $count }, каждый шёл со скоростью { $each }. Одиночный — со скоростью { $alone }. Потеря составляет { $loss }. Эталонный ПК при двух бэкапах терял { $published }.
Phrase-TestedDatabase = { $target }, { engine-name }
Phrase-TestedScratchFile = временный файл на том же томе, что и { $target }, { engine-name }
Phrase-TestedElsewhere = { $origin }, { engine-name }
Phrase-AllowBetween = На этих дисках бэкап может идти со скоростью от { $lowest } до { $highest }.
Phrase-AllowAtMost = На этих дисках бэкап не может быть быстрее { $highest }.
Phrase-ShortTest = Тест короткий. Облачный том может несколько минут работать быстро, а затем медленно.

Phrase-Typically = { $speed }, обычно { $size } за { $time }
Phrase-NightsInBand = { Phrase-Band } — { $count }
Phrase-AndEarlier = { $list } и ещё { $count } ранее
Phrase-Grown =
    { $is_larger ->
        [yes]
            { $is_slower ->
                [yes] Размер { $size }, длительность { $time }. Бэкапы стали больше, и на каждый МБ уходит больше времени.
               *[no] Размер { $size }, длительность { $time }. Бэкапы идут дольше только потому, что стали больше.
            }
       *[no]
            { $is_slower ->
                [yes] Размер { $size }, длительность { $time }. Бэкапы идут дольше, потому что на каждый МБ уходит больше времени.
               *[no] Размер { $size }, длительность { $time } по сравнению с первыми бэкапами.
            }
    }
Phrase-NoForecast = Прогноза для окна { $window } нет: история слишком короткая, слишком ровная или только что изменилась. Последний удачный бэкап занял { $time }.
Phrase-NoTimeForWindow = В истории нет длительностей, которые можно сравнить с окном { $window }.
Phrase-DataAndIndexes = { $result }: данные — { $data }, индексы — { $indexes }
Phrase-Ago = { $date }, { $age } назад
Phrase-AgeAgo = { $age } назад
Phrase-Never = не было
Phrase-RestoreTrend =
    { $change } за { $count } { $count ->
        [one] восстановление
        [few] восстановления
       *[many] восстановлений
    }, обычно { $time }
Phrase-NoBackups = во входных данных нет бэкапов
Phrase-OnlyTheWorst = Ниже подробно показаны первые { $count }. Остальные ({ $rest }) есть в отчёте HTML.
Phrase-EarlierElsewhere = Более ранние бэкапы ({ $count }) есть в отчётах CSV и JSON.

Phrase-PrimaryAndRuns = * — решающий показатель. Запусков: до — { $before }, после — { $after }.
Phrase-NotComparable = Показатель «{ $metric }» нельзя сравнить. { $mismatch }
Phrase-MoreRuns = Для показателя «{ $metric }» нужно добавить примерно { count-of-runs } в каждую серию (до и после).
Phrase-DayNoise = Показатель «{ $metric }» меняется день ото дня на { $noise }. В интервале это учтено.

Phrase-WithDetail = { $message } ({ $detail })
Phrase-MoreNotes = Остальные примечания ({ $count }) есть в отчёте JSON.
Phrase-MoreWithVerbose = Это не всё. Чтобы увидеть остальное, добавьте --verbose.
Phrase-WrittenTo = { $headline }; записано в { $path }

Phrase-Stale = НЕТ БЭКАПА { $age }, { $rating }
Phrase-Undated = дата неизвестна или в будущем, { $rating }
Phrase-SlowInTests = но тест диска или коммитов показал низкую скорость
Phrase-AndMore = и ещё { $count }

## The page

Caption-Scale = ◆ эталонный ПК, ● серверы из опроса
Caption-ThisBackup = Этот бэкап: { $speed }
Caption-PublishedCase = Из опроса: { $size } за { $time }, { $speed }
Caption-Reference = Эталонный ПК: { $speed }
Caption-TimeShares = Доля от времени бэкапа.
Caption-Timeline = Скорость роста файла бэкапа. В конце, пока файл сбрасывается на диск, он не растёт.
Caption-Start = начало
Caption-Slice = До { $until }: { $speed }
Caption-Nights =
    { $pooled ->
        [1] Скорость каждого бэкапа. ✕ — сбой, пунктир — изменение скорости.
        [one] Каждая точка — медианная скорость { $pooled } бэкапа. ✕ — сбой, пунктир — изменение скорости.
       *[other] Каждая точка — медианная скорость { $pooled } бэкапов. ✕ — сбой, пунктир — изменение скорости.
    }
Caption-Durations =
    { $window ->
        [absent] Длительность бэкапов в { unit-of-time }; если в одной точке их несколько, то наибольшая.
       *[other] Длительность бэкапов в { unit-of-time }; если в одной точке их несколько, то наибольшая. Красная линия — окно { $window }.
    }
Caption-RestoreTimes = Длительность восстановлений в { unit-of-time }. ✕ — сбой.
unit-of-time =
    { $unit ->
        [s] секундах
       *[min] минутах
        [h] часах
    }
Caption-Took = { $from }: { $time }
Caption-ToTheTable = К таблице
Caption-NightNumber = № { $number }
Caption-Drift = { $change } постепенно
Caption-Pooled = { count-of-backups } начиная с { $from }: от { $slowest } до { $fastest }, сбоев: { $failed }
Caption-PooledWithoutSpeed = { count-of-backups } начиная с { $from }: скорость неизвестна, сбоев: { $failed }
Caption-Probes = Скорость в логарифмической шкале. Отметка стоит на 20 МБ/с.
Caption-TheBackup = бэкап
Caption-Changes = Каждое изменение с его 95%-ным доверительным интервалом. Закрашенная середина — допуск.
Caption-Made = составлен { $at }
Caption-WhatGbakIs = gbak — программа резервного копирования (бэкапа) СУБД Firebird. Она читает всю базу и пишет один файл. Поэтому размер этого файла, делённый на время, показывает скорость обоих дисков под реальной нагрузкой. Кэш может завысить результат, а занятый процессор — занизить. Поэтому gbakmeter также смотрит, чего ждёт работающий бэкап, и может проверить диски напрямую.
Caption-WhereBandsComeFrom = Шкала основана на данных опроса о 30 серверах: { $source }. { $line } и ниже — это медленно. Эталон — настольный ПК с двумя жёсткими дисками в зеркале. 1 МБ равен 1 048 576 байтам. Отчёт составлен программой gbakmeter { $version }.

## How a record was read, for --explain

Label-Restore = восстановление
Phrase-Reason =
    { $facet ->
        [status] статус, по правилу { $name }: { $rule }
        [size] размер, по правилу { $name }: { $rule }
       *[time] время, по правилу { $name }: { $rule }
    }
Phrase-NoReason =
    { $facet ->
        [size] размер: ни одно правило его не нашло
       *[time] время: ни одно правило его не нашло
    }
Phrase-Quote =
    { $text ->
        [absent] строка { $line }
       *[other] строка { $line }: { $text }
    }
Rule-RestoreError = gbak вывел ошибку при восстановлении
Rule-ClosingLine = завершающая строка gbak
Rule-GbakError = gbak вывел ошибку и не вывел завершающую строку
Rule-WrapperLine = то, что тогда сообщил gbakmeter
Rule-ExitCode = код возврата, отличный от 0
Rule-FailureWord = слово о сбое без отрицания
Rule-EmptyFile = файл бэкапа в списке файлов пуст
Rule-OutputStops = вывод gbak обрывается до завершающей строки
Rule-ToolRecord = программа резервного копирования записала успех
Rule-EndWord = о завершении сообщает скрипт, но не gbak
Rule-NoEnd = в другие ночи скрипт сообщает о завершении, а в эту нет
Rule-NoWordAgainst = ни одна строка не сообщает ни о завершении, ни о сбое
Rule-Listing = размер самого файла бэкапа
Rule-StatedSize = размер, который скрипт сообщает до запуска архиватора
Rule-Statistics = собственная статистика программы
Rule-TimeCommand = вывод time или Measure-Command
Rule-Period = начало и конец в одной строке
Rule-SummaryStamps = начало и конец, выведенные позже
Rule-EnclosingStamps = ближайшие отметки времени; если между ними есть другая работа, это лишь верхняя граница
Rule-StatedTime = длительность, которую сообщает скрипт
Rule-MinuteStamps = ближайшие отметки времени, в которых нет секунд
Rule-Prose = один размер и одно время в обычном тексте
Rule-NameAndListing = файл из списка, в имени которого указано начало
Rule-SheetRow = строка таблицы
Rule-UserPatterns = заданные вами шаблоны
Rule-FileEnd = метка конца в файле
Rule-FileLength = длина файла
Rule-FileTimes = от начала в заголовке файла до его последнего изменения
Rule-NoRule = нет

## Errors that can become the detail of a note

Trouble-NothingMatches = ничего не найдено
Trouble-CannotBeListed = не удалось получить список файлов
Trouble-DamagedZip = это повреждённый архив zip
Trouble-TooLarge = он больше 1 ГБ; разбейте его на части
Trouble-TooDeep = вложенность архивов больше { $count }; сначала распакуйте его
Trouble-TooDense = при распаковке он увеличивается более чем в { $count } раз; если это не ошибка, сначала распакуйте его
Trouble-LongLine = в нём есть строка длиннее 1 МБ, значит, это не лог
Trouble-NoSuchColumns = нет строки с заголовками из --column, где есть размер и длительность или время окончания
Trouble-NotAWholeReport = это не целый отчёт gbakmeter; сохраните его заново
Trouble-NewerFormat = он в формате { $format }, а этот gbakmeter читает форматы не новее { $known }; обновите gbakmeter
Trouble-DamagedDetails = её ячейка `details` повреждена; очистите ячейку
Trouble-TimeOfDay = столбец `{ $heading }` похож на время суток; если это длительность, укажите --column "duration={ $heading }"
Trouble-NeedsAUnit = { TROUBLE($cause) }; единицу можно указать и в заголовке, и в параметре, например { $option }
Trouble-Ambiguous = `{ $text }` можно понять по-разному: напишите `{ $first }` или `{ $second }`
Trouble-NotASize = `{ $text }` — не размер: примеры записи: 21GB, 8.5G или 22548578304
Trouble-NotADuration = `{ $text }` — не длительность: примеры записи: 18m, "1h 50min", 1:50:00 или 1080

Trouble-NoGbak = gbak не найден. Установите утилиты Firebird или укажите путь к gbak в --gbak
Trouble-NoGbakOfVersion = это база Firebird { $version }, а gbak этой версии не найден. Бэкап, сделанный gbak другой версии, может не восстановиться на этом сервере. Укажите путь к нужному gbak в --gbak или добавьте --service
Trouble-SeveralGbaks = установлено несколько версий gbak, а версия самой базы неизвестна. Укажите путь к нужному gbak в --gbak или добавьте --service
Trouble-MayNotBackUp = у этого пользователя нет права на бэкап базы; оно есть у SYSDBA и у её владельца
Trouble-NoRoom = в { $folder } мало свободного места: нужно около { $needed }, а можно занять { $usable }. Выберите другую папку или замерьте только пробу с --for 20s
Trouble-NoRoomForScratch = в { $folder } не хватает места для временного файла размером { $needed }; выберите другую папку
Trouble-RanOutOfRoom = бэкап остановлен, чтобы не переполнить диск: в { $folder } слишком мало свободного места. Выберите другую папку
Trouble-NoWayToRead = эта учётная запись не может ни читать { $path }, ни писать на этот том
Trouble-PagesEmptyOrCached = большинство страниц самых больших таблиц пусты или находятся в кэше самого сервера
Trouble-StoodStill = во время теста эта машина раз за разом замирала

## The machine's conditions. A place is in the genitive.

Term-FirebirdSetting = настройка Firebird { $name }
Term-Package = пакет { $name }
Term-Mitigation = защита ЦП от { $name }
Term-OperatingSystem = операционная система
Term-Kernel = ядро ОС
Term-Processor = процессор
Term-Processors = число процессоров
Term-Memory = память
Term-Hypervisor = гипервизор
Term-HypervisorOrMaker = гипервизор или производитель
Term-Congestion = управление перегрузкой TCP
Term-FirstDiskModel = модель первого диска
Term-FirebirdVersion = версия Firebird
Term-DatabaseSize = размер базы
Term-PageSize = размер страницы базы
Term-PageBuffers = страничные буферы базы
Term-ForcedWrites = Forced Writes базы
Term-Structure = ODS базы
Term-Command = команда
Term-Runs = число запусков теста
Term-Sample = длительность пробы
Term-StartsCold = тест с холодным кэшем
Term-LoadOnProcessor = фоновая нагрузка на процессор
Term-LoadOnDisk = фоновая нагрузка на диск { TERM($place) }
Term-FileSystem = файловая система { TERM($place) }
Term-MountOptions = опции монтирования { TERM($place) }
Term-DiskModel = модель диска { TERM($place) }
Term-Scheduler = планировщик I/O диска { TERM($place) }
Term-ReadAhead = упреждающее чтение диска { TERM($place) }
Term-WriteCache = кэш записи диска { TERM($place) }
Term-Database = базы
Term-Backup = бэкапов
Term-WorkingFolder = текущей папки

Term-True = да
Term-False = нет
Term-Heavy = высокая
Term-Light = небольшая
Term-Idle = нет
Term-UnnamedHypervisor = есть, название неизвестно
Term-Cold = холодный
Term-Partly = частично прогретый
Term-Warm = прогретый
Term-Sampled = проба
Term-Full = полный бэкап
Term-Embedded = embedded
Term-LocalServer = локальный сервер
Term-LocalService = локальный сервис
Term-RemoteServer = удалённый сервер
Term-RemoteService = удалённый сервис
Term-ExitStatus = код возврата { $code }
Term-ExitCode = код возврата { $code }
Term-Signal = сигнал { $name }
