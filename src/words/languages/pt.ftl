### Brazilian Portuguese. Translated by a model; no native speaker has checked it. The head of en.ftl has the rules.
### Words of the trade: backup, restauração, banco, commit, volume, cache, coleta de lixo.
### A count picks [1], not [one], which would also take 0.

## Figures and dates

decimal-mark = ,
date-format = %d/%m/%Y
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
        [very_slow] MUITO LENTO
        [slow] LENTO
        [medium] MÉDIO
       *[very_fast] MUITO RÁPIDO
    }
verdict-in-capitals =
    { $verdict ->
        [better] MELHOR
        [same] IGUAL
        [worse] PIOR
       *[inconclusive] INCONCLUSIVO
    }
count-of-backups =
    { $count ->
        [1] { $count } backup
       *[other] { $count } backups
    }
count-of-runs =
    { $count ->
        [1] { $count } execução
       *[other] { $count } execuções
    }
count-of-commits =
    { $count ->
        [1] { $count } commit
       *[other] { $count } commits
    }
engine-name =
    { $engine ->
        [builtin] teste embutido
        [server] pelo servidor
        [crystaldiskmark] CrystalDiskMark
       *[other] { $engine }
    }
unit-of-test =
    { $unit ->
        [mb_per_s] MB/s
        [iops] IOPS
        [mean_latency_us] latência média, µs
        [p99_latency_us] latência p99, µs
       *[other] { $unit }
    }
obstacle-reason =
    { $obstacle ->
       *[not_run] esse teste não foi feito
        [no_access] esta conta não tem como fazer o teste
        [cached] os dados vieram de um cache
        [in_memory] o teste mediu a memória, e não o disco
        [no_login] não há login, nem pasta com permissão de gravação nesse disco
        [no_answer] o servidor não respondeu
        [forced_writes_off] o forced writes está desligado, e não há pasta com permissão de gravação nesse disco
        [read_only] o banco é somente leitura, e não há pasta com permissão de gravação nesse disco
        [triggers] o banco tem triggers de transação, e não há pasta com permissão de gravação nesse disco
        [too_far] a conexão é lenta demais para medir commits com este tipo de login
        [busy_processor] o processador estava ocupado demais
        [other_users] outros usuários estavam fazendo commits
    }
disk-is-weak =
    { $is_slow ->
       *[yes] está LENTO
        [no] está SOB SUSPEITA
    }
commits-are-weak =
    { $is_slow ->
       *[yes] estão LENTOS
        [no] estão SOB SUSPEITA
    }
# Below 2 the noun is singular: 1,5 vez.
gain-in-times =
    { AMOUNT($gain) ->
        [one] { $gain } vez
       *[other] { $gain } vezes
    }
times-as-fast =
    { $is_lower_bound ->
        [yes] pelo menos { gain-in-times } mais rápido
       *[no] { gain-in-times } mais rápido
    }

## The first line

Name-Known = { $name }
Name-Unnamed =
    { $is_nbackup ->
        [yes] banco sem nome (nbackup)
       *[no] banco sem nome
    }
FullName-Alone = { $name }
FullName-OnServer = { $name } em { $server }

Headline-Backup = { $rating }
Headline-NamedBackup = { $name }: { $rating }
backups-and-latest =
    { $failed ->
        [0] { count-of-backups }; o último, { $rating }
       *[other] { count-of-backups }, { $failed } com falha; o último, { $rating }
    }
Headline-History =
    { $concern ->
        [absent] { $name }: { backups-and-latest }
       *[other] { $name }: { $concern }; { backups-and-latest }
    }
databases-and-servers =
    { $servers ->
        [1] { $databases } bancos
       *[other] { $databases } bancos em { $servers } servidores
    }
Headline-Databases =
    { $name ->
        [absent] { databases-and-servers }: { $needs }
       *[other] { databases-and-servers }: { $needs }; o pior é { $name }
    }
Headline-AllWell = { databases-and-servers }: nenhum precisa de atenção; o mais lento é { $name }: { $rating }
Headline-BothDisksSlow = A leitura e a gravação estão LENTAS
Headline-WeakPart =
    { $duty ->
       *[reading] O disco do banco { disk-is-weak }
        [committing] Os commits { commits-are-weak }
        [writing] O disco de backup { disk-is-weak }
    }
Headline-WeakPartBeside =
    { $duty ->
       *[reading] { $name }: o disco do banco { disk-is-weak }
        [committing] { $name }: os commits { commits-are-weak }
        [writing] { $name }: o disco de backup { disk-is-weak }
    }
Headline-Disks =
    { $disk ->
        [likely_ok] Os discos estão PROVAVELMENTE OK
        [ok] Os discos estão OK
       *[unproven] Sem conclusão sobre os discos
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
Headline-SeveralFigures = Vários tamanhos ou tempos, por isso sem classificação
Headline-NothingFound = Nada foi encontrado

Count-Of =
    { $need ->
       *[failed] { $count } com falha
        [restore_failed] { $count } com falha na restauração
        [stale] { $count } sem backup recente
        [slow] { $count } com lentidão
        [slower] { $count } com queda de velocidade
        [smaller] { $count } com backup menor
        [window] { $count } esgotando a janela
        [unrated] { $count } sem classificação
    }
Concern-Failed =
    { $count ->
        [1] FALHOU
       *[other] { $count } FALHAS seguidas
    }
Concern-RestoreFailed = restauração FALHOU
Concern-Stale = SEM BACKUP há { $age }
Concern-Slow =
    { $is_only_the_disk ->
        [yes] disco LENTO
       *[no]
            { $band ->
                [very_slow] MUITO LENTO
               *[other] LENTO
            }
    }
Concern-Slower = { $by } mais lento
Concern-Smaller = só { $size } de { $usual }
Concern-Window =
    { $has_passed ->
        [yes] excede a janela
       *[no] janela acaba em { $date }
    }
Concern-Overruns =
    { $count ->
        [1] excedeu a janela uma vez
       *[other] excedeu a janela { $count } vezes
    }
Concern-Unrated = sem classificação
Age-Short = { $time }
Age-Days =
    { $count ->
        [1] { $count } dia
       *[other] { $count } dias
    }

# `analyze` finds these and the ratings in logs by their words. New words would hide the old lines.
RestoreResult-Took = restaurado em { $time }
RestoreResult-TookAtMost = restaurado em no máximo { $time }
RestoreResult-Finished = restaurado, tempo desconhecido
RestoreResult-InPart = restaurado, mas sem todos os dados
RestoreResult-Failed = restauração FALHOU
RestoreResult-Incomplete = restauração INCOMPLETA

Rating-Failed = FALHOU, por isso sem velocidade
Rating-Incomplete = INCOMPLETO, por isso sem velocidade
Rating-InBand =
    { $is_rough ->
        [yes] cerca de { $speed }, { band-in-capitals } ({ $size } em { $time })
       *[no] { $speed }, { band-in-capitals } ({ $size } em { $time })
    }
Rating-NoBand = { $speed }, sem classificação ({ $size } em { $time })
Rating-AtLeast = pelo menos { $speed } ({ $size } em no máximo { $time })
Rating-NoTime = velocidade desconhecida ({ $size }, tempo desconhecido)
Rating-NoSize = velocidade desconhecida ({ $time }, tamanho desconhecido)
Rating-NoFigures = velocidade desconhecida (sem tamanho nem tempo)

## The answer

DiskAnswer-Slow = O disco está lento? Sim. Isso foi medido.
DiskAnswer-Suspect = O disco está lento? É possível. Os números sugerem isso, mas não provam.
DiskAnswer-Unproven = O disco está lento? Não se sabe. Este resultado não mostra a velocidade dos discos.
DiskAnswer-NotTheLimit = O disco está lento? Ele não limitou este backup. A velocidade do disco em si não foi testada.
DiskAnswer-LikelyOk = O disco está lento? Provavelmente não, mas um cache pode esconder um disco lento.
DiskAnswer-Ok = O disco está lento? Não. Ele é rápido o bastante para os backups.
DiskAnswer-OkInAllParts = O disco está lento? Não. Leitura, commits e gravação são rápidos o bastante.
DiskAnswer-NotAllTested = O disco está lento? Nas partes testadas, não. Mas falta o resultado de uma ou mais partes.
DiskAnswer-ByStatistics = Cada variação é avaliada com um intervalo de confiança de 95%.

## Findings: a backup with no speed

Finding-KnownFault =
    { $fault ->
       *[login] O servidor recusou o usuário ou a senha.
        [cannot_start] Não foi possível iniciar o gbak.
        [no_room] O volume de backup ficou sem espaço.
        [log_exists] O gbak não consegue criar o arquivo de log indicado em -y, ou esse arquivo já existe.
        [cannot_create] Não foi possível criar o arquivo de backup.
        [lock_folder] Esta conta não pode usar a pasta de locks do modo embedded.
        [no_answer] O servidor não respondeu.
        [connection_lost] A conexão com o servidor caiu.
        [file_in_use] Outra instância do Firebird está com o arquivo do banco aberto.
        [no_file_rights] Esta conta ou o servidor não tem permissão para abrir o arquivo do banco.
        [not_found] O banco não foi encontrado.
        [not_a_database] O arquivo não é um banco que esta versão do Firebird consiga ler.
        [no_backup_rights] Este usuário não tem permissão para fazer backup do banco.
        [switches] O gbak não aceita estas opções.
        [damaged] O banco está corrompido.
    }
Finding-Failed = O backup falhou.
Finding-Incomplete = Nada mostra que o backup terminou. Ele foi interrompido, ou ainda está rodando, ou falta o fim do log ou do arquivo.
Finding-TimeLost = As datas do arquivo não mostram quando o backup terminou. O arquivo é uma cópia, ou o gbak rodou em outro fuso horário.
Finding-NbackupWithoutSize = O nbackup não informa o tamanho do arquivo que gera.
Finding-NoSize = O tamanho do backup não está registrado.
Finding-NoTime = A duração do backup não está registrada.
Finding-OnlyUpperBound = O tempo registrado inclui outras tarefas, ou não é exato. O backup em si pode ter sido muito mais rápido.

## Findings: a slow backup

Finding-Nbackup = A velocidade do nbackup diz pouco sobre os discos.
Finding-TooShort = O backup foi curto demais para testar um disco.
Finding-SlowAndCompressed = O backup é compactado. Isso costuma fazer do processador o gargalo, e esconde quantos dados foram lidos.
Finding-SlowByFiguresAlone = Uma velocidade de 20 MB/s ou menos é lenta. A causa mais comum é o disco do banco ou o disco de backup. Um processador ocupado ou a conexão também podem ser a causa.
Finding-SlowForUnknownCause = O backup está lento, e a causa é desconhecida.
Finding-ServerIsRemote = O servidor está em outra máquina, por isso os discos e o processador dele não são visíveis daqui.
Finding-ManyRoundTrips = O gbak enviou um número muito grande de requisições, por isso a causa pode ser a rede.
Finding-TooFewSamples = O tempo de observação foi curto demais.
Finding-DatabaseWasWritten = A coleta de lixo ou outros usuários gravaram no banco durante o backup.
Finding-MixedWithOtherUsers = Não foi possível separar o trabalho de outros usuários do trabalho do backup.
Finding-ReaderMaySetThePace = O gargalo pode ser o programa que lê a saída do gbak.
Finding-MostlyWaited = O gbak e o servidor usaram o processador em só { $share } do tempo, logo o backup passou a maior parte do tempo esperando. O Windows não mostra o motivo da espera.
Finding-WaitsAreHidden = Este sistema não mostra a esta conta o motivo da espera do backup.
Finding-NoSingleCause = Nenhuma causa, sozinha, ocupou metade do tempo.

Finding-DatabaseDiskIsLimit = O gargalo é o disco do banco: o backup esperou por ele durante { $share } do tempo.
Finding-BackupDiskIsLimit = O gargalo é o disco de backup: o backup esperou por ele durante { $share } do tempo.
Finding-SharedDiskIsLimit = O banco e o backup estão no mesmo disco. Esse disco é o gargalo: o backup esperou por ele durante { $share } do tempo.
Finding-BothDisksAreLimit = O gargalo são os dois discos: o backup esperou por eles durante { $share } do tempo.
Finding-WaitedForProcessor = O gargalo é o processador: o backup esperou por um núcleo livre durante { $share } do tempo.
Finding-SlowWithOtherSuspect = Uma velocidade de 20 MB/s ou menos é lenta. A causa pode ser um disco, mas também o comando do gbak.
Finding-WentThroughAConnection = Sem -se, todos os dados passam por uma conexão com o servidor, o que pode ser várias vezes mais lento.
Finding-LacksNoGarbageSwitch = Sem -g, o gbak também faz coleta de lixo, o que pode ser várias vezes mais lento.
Finding-ProcessorIsLimit = O gargalo é o processador: o backup ficou processando durante { $share } do tempo.
Finding-ConnectionIsLimit = O gargalo é a conexão: o gbak enviou { $round_trips } requisições ao servidor para cada MB.
Finding-GarbageIsLimit = O gargalo é a coleta de lixo: o backup passou { $share } do tempo gravando no banco.
Finding-Device = O dispositivo é { $name }.
Finding-AtTheSpeedOfItsDisk = O backup rodou no limite de velocidade do disco.
Finding-FasterFromCache = O gargalo é o disco do banco: do cache, os mesmos dados vieram { gain-in-times } mais rápido.
Finding-ShortOfProcessor = O processador está sobrecarregado: um programa recebe só { $share } de um núcleo.
Finding-FasterByService = O gargalo é a conexão: sem ela, os mesmos dados passaram { gain-in-times } mais rápido.
Finding-OnlyTheProcessorIsLeft = O gargalo é o processador: lendo do cache, o backup não ficou mais rápido.
Finding-SpentOnGarbage = Sem -g, o backup passou { $share } do tempo na coleta de lixo.
Finding-TryWorkers = O Firebird 5 também pode usar os núcleos ociosos: experimente -par { $count }. Esse ganho não foi medido.

## Findings: a fast backup

Finding-InMemory = O banco ou o backup estava em um sistema de arquivos na memória, por isso esse disco não foi testado.
Finding-Cached = Boa parte do banco veio do cache, por isso o disco dele não foi testado.
Finding-FastOnRealDisks = O backup leu de um disco real e gravou em um disco real, a mais de 20 MB/s.
Finding-Fast = O backup passa de 20 MB/s, o que é uma velocidade normal.
Finding-FastButNoProof = O backup passa de 20 MB/s, mas um backup deste tipo não testa os discos.
Finding-StillFast = O último backup ainda passa de 20 MB/s.
Finding-PaceSetBy =
    { $limit ->
        [database_disk] A parte mais lenta foi o disco do banco.
        [backup_disk] A parte mais lenta foi o disco de backup.
        [cpu] A parte mais lenta foi o processador.
        [connection] A parte mais lenta foi a conexão.
        [garbage_collection] A parte mais lenta foi a coleta de lixo.
       *[disk] A parte mais lenta foram os discos.
    }

## Findings: disk tests

typical-of-a-hard-disk = Isso é típico de um disco mecânico (HD), ou de um volume compartilhado com muitos outros usuários.
Finding-TestedSlow =
    { $duty ->
       *[reading] O disco do banco está lento: ele lê só { $speed }.
        [writing] O disco de backup está lento: ele grava só { $speed }.
    }
Finding-SlowCommits =
    { $is_slow ->
        [yes] Os commits estão lentos: até um commit vazio leva { $latency }, o que dá cerca de { count-of-commits } por segundo. Os usuários esperam por isso sempre que salvam.
       *[no] Um commit vazio leva { $latency }, o que dá cerca de { count-of-commits } por segundo. { typical-of-a-hard-disk }
    }
Finding-SharedWithOtherLoad =
    { $delivered ->
        [absent] Outro backup estava rodando, e pode ter usado o mesmo disco.
       *[other]
            { $is_of_backups ->
                [yes] Outras tarefas usavam o disco de backup, que entregou { $delivered } no total.
               *[no] Outras tarefas usavam o disco do banco, que entregou { $delivered } no total.
            }
    }
Finding-ReadsPageByPage = O servidor lê uma página por vez, e o disco do banco leva { $latency } para cada uma. Isso dá só { $speed }.
Finding-BypassesTheCache = Com tantos buffers de página, o Firebird pode deixar de usar o cache do sistema, e então não há leitura antecipada.
Finding-TestedSlowReads = O disco está lento: uma leitura aleatória leva { $latency }.
Finding-TestedSlowWrites =
    { $is_slow ->
        [yes] Os commits estão lentos: uma gravação pequena leva { $latency }, e cada commit precisa de várias.
       *[no] Uma gravação pequena leva { $latency }, e cada commit precisa de várias. { typical-of-a-hard-disk }
    }
Finding-TestedSuspect = Uma leitura aleatória no disco do banco leva { $latency }. { typical-of-a-hard-disk }
Finding-TestedFast = O disco do banco é rápido na leitura e nos commits, e o disco de backup é rápido na gravação.
Finding-TestedLikelyFast = Os testes de disco não encontraram nada lento.
Finding-NotTested =
    { $duty ->
       *[reading] A leitura do banco não foi testada: { obstacle-reason }.
        [committing] Os commits não foram testados: { obstacle-reason }.
        [writing] A gravação do backup não foi testada: { obstacle-reason }.
    }
Finding-FasterThanTested = O backup só foi mais rápido do que isso por causa de um cache.
Finding-SlowerThanTested = O backup foi mais lento do que estes discos permitem, logo o gargalo era outro.

## Findings: histories and comparisons

fell-or-rose =
    { $fell ->
       *[yes] caiu
        [no] subiu
    }
Finding-ChangedOnDate =
    { $kind ->
       *[step] A velocidade { fell-or-rose } { $by } de uma vez em { $date }, de { $before } para { $after }.
        [drift] A velocidade { fell-or-rose } { $by } aos poucos depois de { $date }, de { $before } para { $after }.
    }
Finding-ChangedAtRecord =
    { $kind ->
       *[step] A velocidade { fell-or-rose } { $by } de uma vez em { $origin }, de { $before } para { $after }.
        [drift] A velocidade { fell-or-rose } { $by } aos poucos depois de { $origin }, de { $before } para { $after }.
    }
Finding-FellLately = A velocidade caiu { $by } nos últimos { $days } dias, de { $before } para { $after }.
Finding-Shrank = O último backup tem só { $size }, quando o normal é { $usual }.
Finding-MayBeSeveral = Estes backups vão para vários destinos e podem ser de bancos diferentes. Para ver cada um em separado, faça o script registrar o caminho completo do banco.
Finding-TooOld = O último backup foi feito há { $age }, mais do que --max-age permite.
Finding-Stopped = Os backups deste banco pararam { $age } antes do backup mais recente deste relatório.
Finding-WillOutgrow = Se a tendência continuar, o backup vai passar de { $window } por volta de { $date } (entre { $earliest } e { $latest }).
Finding-HasOutgrown = Desde { $date }, o backup costuma levar mais de { $window }.
Finding-Overran =
    { $count ->
        [1] Nos últimos { $days } dias, um backup levou mais de { $window }.
       *[other] Nos últimos { $days } dias, { $count } backups levaram mais de { $window }.
    }
Finding-Lengthened =
    { $cause ->
       *[growth] A causa é o crescimento: o backup está ficando maior.
        [slowing] A causa é a perda de velocidade: cada MB demora mais.
        [both] As causas são o crescimento e a perda de velocidade: o backup está ficando maior, e cada MB demora mais.
    }
Finding-NowFailing = { $share } dos backups feitos desde a mudança falharam.
Finding-Worse = Piorou. A diferença é maior que a tolerância, e maior que a variação normal.
Finding-Better = Melhorou. A diferença é maior que a tolerância, e maior que a variação normal.
Finding-Same = Nenhuma das métricas que decidem o resultado mudou mais do que a sua tolerância.
Finding-Unlike = Os dois lados não podem ser comparados. { $mismatch }
Finding-TooNoisy = Há poucas execuções, ou elas variam demais.
Finding-BenchmarkAlone = Um benchmark é útil quando é comparado com outro, feito depois de uma mudança.
Finding-RestoreAlone = Uma restauração também recria todos os índices, por isso o tempo dela diz pouco sobre os discos.
Finding-RestoreFailed = A última restauração não deu certo, por isso nada comprova que o backup possa ser restaurado.
Finding-RestoreOfFailed = A última restauração de { $name } não deu certo, por isso nada comprova que o backup dele possa ser restaurado.
Finding-SeveralFigures = Não está claro qual tamanho e qual tempo são de um mesmo backup concluído. Os tamanhos são: { $sizes }. Os tempos são: { $times }.
Finding-OnlyOwnReport = A entrada é um relatório do gbakmeter em um formato que não pode ser lido de novo.
Finding-NothingFound = A entrada não tem nenhum backup nem resultado de benchmark.

Mismatch-OtherDatabase = São bancos diferentes.
Mismatch-Stopped = Não há backup com velocidade conhecida depois da mudança.
Mismatch-LatestLost = O último registro está danificado, e pode ser de um backup que falhou.
Mismatch-Differs =
    { $aspect ->
       *[switches] As opções do gbak são diferentes: { $before } antes, { $after } depois.
        [route] A forma de acesso ao banco é diferente: { TERM($before) } antes, { TERM($after) } depois.
        [cache] O estado do cache é diferente: { TERM($before) } antes, { TERM($after) } depois.
        [extent] Um dos lados mediu só amostras: { TERM($before) } antes, { TERM($after) } depois.
        [block_size] O tamanho do bloco é diferente: { TERM($before) } antes, { TERM($after) } depois.
        [queue_depth] A profundidade da fila é diferente: { $before } antes, { $after } depois.
        [engine] O programa de teste é diferente: { $before } antes, { $after } depois.
        [cache_bypass] Só um dos lados evitou o cache.
        [tested_file] Um lado leu o banco, e o outro, um arquivo temporário.
        [parameters] Os parâmetros do teste são diferentes: { $before } antes, { $after } depois.
    }
Mismatch-BusyOnOneSide =
    { $was_busy_before ->
        [yes] A máquina estava ocupada com outras tarefas só antes da mudança.
       *[no] A máquina estava ocupada com outras tarefas só depois da mudança.
    }
Mismatch-Stored = O motivo: { $text }.

## The next step

Advice-Remedy =
    { $fault ->
       *[login] Confira ISC_USER e ISC_PASSWORD, ou o login no comando: `-user` e `-password` no gbak, `--user` e `--password-file` no gbakmeter. A autenticação integrada (trusted) exige um servidor que aceite a sua conta do Windows.
        [cannot_start] Confira o caminho do gbak, e se a biblioteca cliente do Firebird está instalada. `gbak -z` deve mostrar uma versão.
        [no_room] Libere espaço, ou escolha outra pasta. Um backup precisa de cerca de 60% do tamanho do banco.
        [log_exists] Apague ou renomeie o log antigo antes de cada backup.
        [cannot_create] Confira se a pasta existe e permite gravação. Com `-se`, quem grava é a conta do servidor. O nbackup também recusa um arquivo que já existe.
        [lock_folder] Conecte pelo servidor: informe o banco como `localhost:PATH`, com senha.
        [no_answer] Confira se o servidor está rodando. Depois confira o host e a porta: `host/3050:PATH`.
        [connection_lost] Procure no firebird.log do servidor uma queda, um shutdown ou um erro de rede.
        [file_in_use] Conecte pelo servidor: informe o banco como `localhost:PATH`.
        [no_file_rights] Dê à conta do servidor permissão de leitura e gravação no arquivo. Com `--embedded`, é a sua conta que precisa dela.
        [not_found] Confira o caminho ou o alias. Ao conectar por um servidor, informe o caminho completo como o servidor o vê.
        [not_a_database] Confira o caminho, ou escolha o gbak da versão certa com `--gbak`.
        [no_backup_rights] Use o SYSDBA ou o dono do banco.
        [switches] Compare-as com a lista de `gbak -?`. A opção -zip exige o Firebird 4, e -par, o Firebird 5.
        [damaged] Antes de mais nada, pare o servidor e copie o arquivo. Depois verifique a cópia com `gfix -v`.
    }
Advice-FixTheError = Corrija o erro e rode o backup de novo.
Advice-MakeANewBackup = Não confie neste backup. Faça outro. Com `-se`, o gbak mostra os erros no console, e não no log de `-y`.
Advice-AnalyzeTheOriginal = Analise o log do backup, ou o arquivo original na máquina dele. Para outro fuso horário, informe `--utc-offset`.
Advice-ListTheNbackupFile = Liste o arquivo .nbk no log depois do backup, com `ls -l` ou `dir`.
Advice-RecordSizeAndTime = Acrescente `-v -st T` ao comando do gbak, ou ponha `gbakmeter run --` antes dele. Para as noites passadas, analise os arquivos .fbk junto com o log.

Advice-Check = Rode `gbakmeter check { $database } BACKUP_FOLDER` no servidor do banco. Basta um login, e leva cerca de 20 segundos.
Advice-CheckIfStillSlow = Se os usuários reclamarem de lentidão, rode `gbakmeter check { $database } BACKUP_FOLDER` no servidor do banco.
Advice-Probe = Teste os discos sem o cache: `gbakmeter probe { $database } BACKUP_FOLDER`.
Advice-ProbeForTheHost = Meça os dois discos para a equipe de hospedagem: `gbakmeter probe { $database } BACKUP_FOLDER`.
Advice-CheckForTheHost = Gere uma solicitação para a equipe de hospedagem: `gbakmeter check { $database } BACKUP_FOLDER -o report.html`.
Advice-CheckWithALogin = Rode `gbakmeter check localhost:DATABASE BACKUP_FOLDER` no servidor do banco. Basta um login.
Advice-AskForAScratchFolder = Peça uma pasta com permissão de gravação no volume do banco, e informe-a ao `gbakmeter check` com `--scratch`.
Advice-AskForTheFioJob = Peça a um administrador que rode nesse disco o job do fio gerado por `gbakmeter probe --print-job`. O `gbakmeter analyze` lê a saída dele.
Advice-GiveAWritableFolder = Informe uma pasta do disco de backup em que esta conta possa gravar.
Advice-AllowTheSample = Para testar também com um backup real, corrija o que impediu o backup de amostra. O motivo está nas observações.
Advice-LetTheSystemCache = No firebird.conf, defina `FileSystemCacheThreshold` acima do número de buffers de página, ou `UseFileSystemCache = true` a partir do Firebird 4.
Advice-TimeAWholeBackup = Para ter certeza, meça um backup completo quando o banco não estiver no cache: `gbakmeter run DATABASE BACKUP_FOLDER`.
Advice-UseRealDisks = Meça de novo com o banco e o backup nos discos reais.
Advice-UseAPlainFile = Meça um backup que seja gravado em arquivo.
Advice-MeasureWhenQuiet = Meça de novo quando houver poucos usuários, ou acrescente `--service`.
Advice-KeepAHistory = Para perceber mudanças no futuro, acrescente `--record history.jsonl`.

Advice-SendToTheHost = Peça um volume mais rápido à equipe de hospedagem. Os relatórios em HTML e Markdown trazem a solicitação, com os números e um teste para a equipe rodar.
Advice-FindOtherDiskLoad = Descubra o que mais usava esse disco, e mude essa tarefa ou o backup para outro horário.
Advice-MoveTheBackup = Grave o backup em outro disco físico, e meça de novo.
Advice-AskAboutStealTime = Pergunte à equipe de hospedagem sobre o steal time. O host deixou de entregar a esta máquina { $share } do tempo de processador.
Advice-RaiseTheQuota = Aumente a cota de processador do contêiner. O backup chegou ao limite dela.
Advice-FindOtherProcessorLoad = Descubra o que mais usava o processador, ou peça mais núcleos à equipe de hospedagem.
Advice-LeaveOutZip = Meça de novo sem `-zip`, que ocupa um núcleo inteiro.
Advice-RepeatWithService =
    { $collects_garbage ->
        [yes] Repita o backup no servidor com `gbak -g -se localhost:service_mgr`. Se continuar lento, rode `gbakmeter check`.
       *[no] Repita o backup no servidor com `gbak -se localhost:service_mgr`. Se continuar lento, rode `gbakmeter check`.
    }
Advice-GiveTheBackupToo = Para avaliar os discos, analise o log de um backup, ou o arquivo .fbk dele.
Advice-RepeatTheRestore = Corrija o erro e rode a restauração de novo. Guarde os backups antigos até conseguir restaurar um backup.
Advice-Rate = Escolha o tamanho do arquivo de backup e o tempo dele, por exemplo: `gbakmeter rate { $arguments }`.
Advice-UseTheService = Deixe o servidor gravar o backup: use `gbak -se`, ou `--service` no gbakmeter.
Advice-MeasureTheService = Para ver quanto `-se` ajuda aqui, rode `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-UseThisCommand = Faça o backup com `{ $command }`. Ele foi { times-as-fast } com os mesmos dados. Com `-g`, rode o sweep à parte.
Advice-WriteAFileWithService = Com `-se`, grave em um arquivo. Com `stdout`, todos os dados passam pela conexão.
Advice-UseMoreCores = O gbak usa um só núcleo. Use um processador mais rápido, ou `-par` no Firebird 5.
Advice-AddNoGarbageSwitch = Acrescente `-g` ao comando do gbak. O backup deixa de remover as versões antigas dos registros, por isso rode `gfix -sweep` em um horário tranquilo.
Advice-LookAtProcessorAndSwitches = Observe a carga do processador durante o backup, e experimente o gbak com `-g` e `-se`.
Advice-LookBeyondTheDisks = Se os usuários reclamarem de lentidão, verifique o processador e as consultas.

Advice-AskWhatChanged = Pergunte o que mudou no servidor ou no host nessa época. Para achar a causa agora, rode `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-LookForDrift = Veja se há um volume quase cheio, ou mais carga à noite. Para achar a causa agora, rode `gbakmeter check { $database } BACKUP_FOLDER`.
Advice-FindWhyItStopped = Confira se a rotina de backup ainda roda, e se este é o log atual dela. Se o banco não é mais usado, deixe-o de fora com `--since`.
Advice-CheckTheData = Descubra se os dados foram removidos de propósito, e se a rotina ainda copia o banco certo. Até saber, guarde os backups antigos.
Advice-MakeRoomInTheWindow = Planeje uma janela maior ou um backup mais rápido. Para ver o que o limita, rode `gbakmeter check { $database } BACKUP_FOLDER`.

Advice-KeepTheChange = Mantenha a mudança.
Advice-RollBack =
    { $suspect ->
        [absent] Desfaça a mudança, depois procure a causa.
       *[other] Desfaça a mudança, depois procure a causa. Comece por esta diferença: { TERM($suspect) }.
    }
Advice-Investigate =
    { $suspect ->
        [absent] Investigue antes de manter a mudança.
       *[other] Investigue antes de manter a mudança. Comece por esta diferença: { TERM($suspect) }.
    }
Advice-RerunAlike = Meça um dos lados de novo, do mesmo jeito que o outro.
Advice-FindWhyBackupsStopped = Descubra por que esses backups pararam. Para comparar só outro banco, informe `--database`.
Advice-CompareAfterTheNextBackup = Confira se o último backup está bom, e compare de novo depois do próximo.
Advice-RerunMore = Meça de novo. Deve bastar fazer cerca de { count-of-runs } a mais de cada lado.
Advice-RerunWhenQuiet = Meça de novo quando a máquina estiver menos ocupada. Só fazer mais execuções não vai bastar.
Advice-RerunForLatency = Meça de novo para confirmar. A latência subiu, mas menos que a tolerância.
Advice-RepeatAfterTheChange = Repita o teste depois da mudança, e então rode `gbakmeter compare BEFORE AFTER`.
Advice-GiveASavedReport = Informe o relatório em JSON, que `-o report.json` salva, ou os logs de que ele foi gerado.
Advice-GiveOtherInput = Informe logs do gbak feitos com `-v`, arquivos .fbk, uma planilha salva como CSV ou a saída de um benchmark.

## Caveats

Caveat-AmbiguousDate = Uma data pode ser dia/mês ou mês/dia. Indique a ordem com --date-order.
Caveat-Joined = O mesmo backup também está registrado em outro lugar.
Caveat-Relayed = O gbakmeter recebeu o backup por um pipe, e o gravou sem usar o cache.
Caveat-Renamed = O arquivo tem a hora no nome, porque o servidor sobrescreveria um arquivo com o nome que você informou.
Caveat-Displaced = O backup ficou com outro nome, porque um arquivo com o nome informado apareceu enquanto ele rodava.
Caveat-Understood = O tamanho e o tempo foram tirados de uma frase. Confira se são de um mesmo backup.
Caveat-NoFacts = O servidor não informou o tamanho e as configurações do banco.
Caveat-NoDuration = A duração não está registrada, por isso não há velocidade.
Caveat-NoSize = O tamanho não está registrado, por isso não há velocidade.
Caveat-UpperBound = Só se conhece o limite máximo da duração.
Caveat-Copied = As datas do arquivo não batem com o início do backup. É uma cópia, ou veio de outro fuso horário (veja --utc-offset).
Caveat-FileTimes = O tempo vai do início registrado no cabeçalho do arquivo até a última alteração dele.
Caveat-AssumedClock =
    { $was_watched ->
        [yes] O arquivo tem o mesmo final que o antigo de mesmo nome. A velocidade está errada se o gbak foi interrompido.
       *[no] O tempo vem das datas do arquivo. Ele está errado se uma cópia as alterou, ou se o gbak rodou em outro fuso horário (veja --utc-offset).
    }
Caveat-EstimatedSize =
    { $from_database ->
        [yes] O tamanho do backup foi estimado em 60% do banco. O tamanho real pode ser bem diferente.
       *[no] O tamanho conta tudo o que o gbak gravou, que é um pouco mais do que o backup.
    }
Caveat-Rounded = O tamanho ou o tempo está arredondado no log, por isso a velocidade não é exata.
Caveat-Sampled = Só o começo de um backup foi medido. As tabelas seguintes podem ser mais rápidas ou mais lentas.
Caveat-Paused = O backup ficou parado uma vez, por { $time }. Pode ter havido uma pausa do servidor ou da máquina dele.
Caveat-Nbackup = As faixas são para o gbak, e não valem para o nbackup.
Caveat-TooShort = O backup foi curto demais para dizer muito sobre um disco.
Caveat-Small = O backup tem menos de 5 GB, por isso pode caber inteiro em um cache.
Caveat-BeyondSurvey = Isto é mais rápido que qualquer servidor da pesquisa publicada.
Caveat-Piped = O backup foi para um pipe ou um dispositivo, por isso a gravação em disco não foi medida.
Caveat-Compressed = O backup é compactado. Os discos são mais rápidos do que a velocidade dele sugere.
Caveat-Parallel = Vários workers leram ao mesmo tempo. As faixas são para um só, por isso a classificação é otimista.
Caveat-Partial = O backup deixa de fora dados de tabelas, por isso a velocidade dele diz pouco sobre os discos.
Caveat-GarbageCollection = Sem -g, o gbak também faz coleta de lixo. Isso pode deixá-lo várias vezes mais lento.
Caveat-RemoteServer = O servidor está em outra máquina. Os discos e o processador dele não são visíveis daqui.
Caveat-Cached = Boa parte do banco veio do cache, por isso o disco dele pode ser mais lento do que isto.
Caveat-SameDevice = O banco e o backup estão no mesmo disco. As faixas são para dois discos.
Caveat-MemoryVolume = Um arquivo estava em um sistema de arquivos na memória, e não em um disco.
Caveat-NoDevice = Um arquivo está em um sistema de arquivos de rede ou overlay, por isso o tempo de espera por ele não é visível.
Caveat-OtherLoad = Outro programa estava usando os mesmos discos.
Caveat-LoadUnseen = Esta conta não consegue ver se outros programas também usavam esse disco.
Caveat-BusyServer = Havia outros usuários no servidor.
Caveat-Paced = O teste de disco fez muitas pausas, para não atrasar outros usuários. Ele pode não perceber um limite de velocidade.
Caveat-NotDirect = Um dos testes mediu a memória, por isso ele não diz nada sobre o disco.
Caveat-ScratchFile = O teste de leitura usou um arquivo temporário, e não o banco. Esse arquivo pode ter ficado no cache do host.
Caveat-FioReplaced = O teste embutido rodou no lugar do fio, porque outros usuários podem estar gravando neste disco e o fio não faz pausas.
Caveat-ShortRun = Uma execução de poucos segundos significa pouco. Deixe rodar por 10 s ou mais.

## What got in the way

Incident-UnreadableInput = Não foi possível ler uma das entradas.
Incident-UnreadableRow = Uma linha foi ignorada.
Incident-DamagedLatest = O último registro está danificado, por isso o backup mais recente pode estar faltando.
Incident-DamagedRecord = Um registro danificado foi ignorado.
Incident-MoreDamagedRecords = Outros registros danificados que foram ignorados: { $count }.
Incident-EmptyServer = A pasta de um dos servidores não tem nenhum backup.
Incident-CrowdedFolder = Uma pasta parece conter vários servidores, e --fleet os tratou como um só. Dê uma pasta a cada um, ou retire --fleet.
Incident-SecondSizeColumn = A planilha tem mais de uma coluna de tamanho, e só a primeira foi lida. Escolha uma com --column.
Incident-OwnReport = Um relatório do gbakmeter foi ignorado. Só os relatórios em JSON e CSV podem ser lidos de novo.
Incident-SeveralFigures = Um texto tem estes tamanhos: { $sizes }. E tem estes tempos: { $times }. Classifique o par certo, por exemplo: `gbakmeter rate { $arguments }`.
Incident-UndatedLeftOut = Backups que --since deixou de fora por não terem data: { $count }.
Incident-NonePassesFilter = Nenhum backup atende a --database e --since. Backups encontrados sem essas opções: { $count }.
Incident-SampleSkipped = O backup de amostra não foi feito.
Incident-ReadTestSkipped = O teste de leitura não foi feito.
Incident-WriteTestSkipped = O teste de gravação não foi feito.
Incident-CommitTestSkipped = O teste de commits não foi feito: { obstacle-reason }.
Incident-DatabaseFileNotHere = O teste de leitura não foi feito, porque o arquivo do banco não foi encontrado nesta máquina.
Incident-SamplesUnlike = Cada amostra pode encontrar no cache uma parte maior do banco do que a anterior. Acrescente --cold para igualar as condições.
Incident-FailedRun = Uma execução teve erros, por isso não foi contada.
Incident-FailedBackups =
    { $side ->
       *[before] Backups que falharam antes da mudança, e não foram contados: { $count }.
        [after] Backups que falharam depois da mudança, e não foram contados: { $count }.
    }
Incident-ShortRuns = { Caveat-ShortRun }
Incident-PacedTests = { Caveat-Paced }
Incident-TestsOfMemory = { Caveat-NotDirect }
Incident-VolumeNearlyFull =
    { $place ->
       *[database] O volume do banco está mais de 90% cheio.
        [backup] O volume de backup está mais de 90% cheio.
        [working_folder] O volume da pasta atual está mais de 90% cheio.
    }
Incident-BusyDisk =
    { $place ->
       *[database] Outro programa mantinha o disco do banco ocupado antes do início do teste.
        [backup] Outro programa mantinha o disco de backup ocupado antes do início do teste.
        [working_folder] Outro programa mantinha o disco da pasta atual ocupado antes do início do teste.
    }
Incident-BusyProcessor = Outro programa mantinha o processador ocupado antes do início do teste.
Incident-SelinuxEnforcing = O SELinux está em modo enforcing. Isso pode causar erros de permissão inesperados.
Incident-FewOpenFiles = O limite de arquivos abertos é menor que 1024.
Incident-Stored = { TROUBLE($message) }

Failure-Said = { $text }
Failure-Ended = o gbak terminou com { TERM($status) }
Failure-NotStarted = não foi possível iniciar { $program }: { $reason }
Failure-NothingWritten = o gbak não gravou nada no tempo dado
Failure-ReportedByScript = O script informa uma falha
Failure-Withheld =
    { $fault ->
        [absent] O texto do erro foi removido.
       *[other] { Finding-KnownFault }
    }

## Metrics

Metric-Backup = backup, MB/s
Metric-Commit = tempo de commit, µs
Metric-PageWrite = gravação de página, µs
Metric-OfDatabase = { $name }, MB/s
Metric-OfTest = { Phrase-Pattern }, { unit-of-test }
Metric-OfOtherTest = { Phrase-Pattern }, { $block }, fila { $depth }, { unit-of-test }
Metric-OfTool =
    { $key ->
        [requests_per_s] requisições/s
        [events_per_s] eventos/s
        [transactions_per_s] transações/s
        [queries_per_s] consultas/s
        [memory_mb_per_s] memória, MB/s
        [transfer_mb_per_s] transferência, MB/s
        [cpu_p95_latency_ms] latência p95 de cpu, ms
        [oltp_p95_latency_ms] latência p95 de oltp, ms
        [mean_latency_ms] latência média, ms
        [p50_latency_ms] latência p50, ms
        [p75_latency_ms] latência p75, ms
        [p90_latency_ms] latência p90, ms
        [p99_latency_ms] latência p99, ms
       *[other] { $key }
    }

## Titles, columns and labels

Title-Page = Relatório de velocidade dos discos
Title-Next = A seguir:
Title-Rating = Comparação com outros servidores
Title-Error = Erro
Title-WhereTheTimeWent = Onde o tempo foi gasto
Title-SlowestTables = Tabelas mais demoradas
Title-Backup = Backup
Title-Runs = Execuções
Title-Summary =
    { $runs ->
        [1] Uma execução
       *[other] Resumo de { $runs } execuções
    }
Title-Databases = Bancos, por ordem de urgência
Title-Parts = As três partes
Title-Request = Solicitação à equipe de hospedagem
Title-Faster = Como acelerar o backup
Title-Experiments = Repetição da mesma amostra
Title-DiskTests = Testes de disco
Title-BeforeAndAfter = Antes e depois
Title-WhatDiffers = O que mudou, a começar pela causa mais provável
Title-Restores = Restaurações
Title-HowItWasRead = Como cada registro foi lido
Title-Notes = Observações
Title-Machine = Máquina
Title-Method = Método

Column-Database = banco
Column-Server = servidor
Column-BackupOf = backup de
Column-State = situação
Column-Window = fim da janela
Column-Restore = restauração
Column-LastGood = último sucesso
Column-Data = dados
Column-Indexes = índices
Column-Latest = último
Column-LatestRestore = última
Column-Started = início
Column-Result = resultado
Column-Source = origem
Column-Table = tabela
Column-Part = etapa
Column-Cache = cache
Column-Metric = métrica
Column-Test = teste
Column-Verdict = conclusão
Column-Line = linha
Column-Speed = MB/s
Column-Median = mediana
Column-Change = variação
Column-Runs = execuções
Column-Failed = falhas
Column-Missing = ausentes
Column-Size = tamanho
Column-Time = tempo
Column-Share = fração
Column-Records = registros
Column-Run = execução
Column-Mean = média
Column-Margin = IC 95%
Column-Min = mín.
Column-Max = máx.
Column-Spread = dispersão
Column-Iops = IOPS
Column-MeanLatency = média ms
Column-P95Latency = p95 ms
Column-P99Latency = p99 ms
Column-Before = antes
Column-After = depois
Column-Measured = medido
Column-Needed = necessário

Label-Error = erro
Label-Time = tempo
Label-ReadFromDisk = lido do disco
Label-FinalFlush = flush final
Label-DatabaseDisk = disco do banco
Label-BackupDisk = disco de backup
Label-StealTime = steal time
Label-Throttled = acima da cota
Label-Database = banco
Label-Size = tamanho
Label-Settings = configurações
Label-OtherUsers = outros usuários
Label-Gbak = gbak
Label-File = arquivo
Label-Started = início
Label-Source = origem
Label-Latest = último
Label-Median = mediana
Label-Slowest = mais lento
Label-Fastest = mais rápido
Label-Bands = faixas
Label-Failed = falhas
Label-Missing = sem backup
Label-Growth = crescimento
Label-Window = janela
Label-LastGoodRestore = última restauração ok
Label-RestoreTime = na ocasião
Label-RestoreTrend = tendência
Label-Reads = leitura
Label-Writes = gravação
Label-Differs = mudou
Label-Duty =
    { $duty ->
       *[reading] leitura
        [committing] commits
        [writing] gravação
    }
Label-Faster = mais rápido
Label-Volume = volume
Label-FromCache = do cache
Label-ByService = com -se
Label-Processor = processador

## Phrases in tables and lists

Phrase-Band =
    { $band ->
        [very_slow] muito lento
        [slow] lento
        [medium] médio
       *[very_fast] muito rápido
    }
Phrase-Status =
    { $status ->
        [ok] ok
        [unconfirmed] não confirmado
        [incomplete] INCOMPLETO
       *[failed] FALHOU
    }
Phrase-Cache =
    { $cache ->
       *[cold] frio
        [partly] parcial
        [warm] quente
    }
Phrase-Trial =
    { $trial ->
        [warm_up] aquecimento, não contado
       *[repeat] repetição
        [alone] sozinho
        [stream] simultâneo
    }
Phrase-Route =
    { $route ->
       *[embedded] embedded
        [local_server] servidor local
        [local_service] serviço local
        [remote_server] servidor remoto
        [remote_service] serviço remoto
    }
Phrase-Verdict =
    { $verdict ->
        [better] melhor
        [same] igual
        [worse] pior
       *[inconclusive] inconclusivo
    }
Phrase-TimeFrom =
    { $basis ->
       *[measured] tempo medido
        [sampled] tempo de uma amostra
        [statistics] tempo medido pelo gbak
        [stamps] tempo pelos horários do log
        [file_times] tempo pelas datas do arquivo
        [stated] tempo conforme informado
    }
Phrase-ShareOfTime =
    { $activity ->
       *[running] { $share } processando
        [cpu_wait] { $share } esperando um processador
        [read_wait] { $share } esperando leituras
        [write_wait] { $share } esperando gravações
        [database_write_wait] { $share } gravando no banco
        [disk_wait] { $share } esperando um dos discos
        [mixed] { $share } junto com o trabalho de outros usuários
        [unexplained] { $share } sem explicação
    }
Phrase-Pattern =
    { $pattern ->
        [random_read] leitura aleatória
        [sequential_read] leitura sequencial
        [sequential_write] gravação sequencial
        [random_write] gravação aleatória
       *[unknown] desconhecido
    }
Phrase-Depth = fila { $depth }

Phrase-OfReference = { $share } da velocidade do desktop de referência com RAID 1 ({ $reference })
Phrase-NearestCase = Caso publicado mais próximo: { $size } em { $time }
Phrase-Projection = Isto foi uma amostra. Um backup completo levaria de { $least } a { $most }.
Phrase-NoProjection = Isto foi uma amostra. Ela não mostra quanto leva um backup completo.

way-of-testing =
    { $way ->
       *[database_file] no arquivo do banco
        [scratch_file] em arquivo temporário
        [server] pelo servidor
        [backup] pelo backup
        [other_tool] por outra ferramenta
    }
Phrase-Standing =
    { $disk ->
        [slow] LENTO: { $figures } ({ way-of-testing })
        [suspect] SOB SUSPEITA: { $figures } ({ way-of-testing })
        [likely_ok] provavelmente ok: { $figures } ({ way-of-testing })
       *[ok] ok: { $figures } ({ way-of-testing })
    }
Phrase-NotTested = sem teste: { obstacle-reason }
Phrase-PageTime = { $latency } por página
Phrase-CommitTime =
    { $is_a_commit ->
       *[yes] { $latency }, cerca de { count-of-commits } por segundo
        [no] { $latency } por página, no máximo cerca de { count-of-commits } por segundo
    }
Phrase-CommitDetails = De { $count } commits vazios, um típico levou { $typical }, e a maioria levou de { $fastest } a { $slowest }. Um commit que altera registros demora mais. Transações de outros usuários nesse período: { $others }.
Phrase-Retake = { $after }, contra { $before } antes, nos mesmos { $size }
Phrase-OfOneCore = um programa recebe { $share } de um núcleo

Phrase-Request =
    { $duty ->
       *[reading] O volume em que está o nosso banco de dados tem leitura lenta demais. Por favor, verifiquem os limites e a carga dele, e aumentem os limites ou movam o volume para um armazenamento mais rápido.
        [committing] O volume em que está o nosso banco de dados demora demais para confirmar uma pequena gravação síncrona. Todo commit espera por isso. Por favor, verifiquem a latência de gravação, ou movam o volume para um armazenamento mais rápido.
        [writing] O volume que recebe os nossos backups tem gravação lenta demais. Por favor, verifiquem os limites e a carga dele, e aumentem os limites ou movam o volume para um armazenamento mais rápido.
    }
Phrase-UnseenVolume =
    { $duty ->
        [writing] o que recebe os backups
       *[other] o que contém o arquivo do banco
    }
Phrase-Latency =
    { $duty ->
        [committing] latência de uma gravação síncrona ou de um commit
       *[other] latência de uma leitura aleatória
    }
Phrase-IopsOneAtATime = IOPS, uma requisição por vez
Phrase-InSequence =
    { $duty ->
        [writing] gravação sequencial
       *[other] leitura sequencial
    }
Phrase-Under = menos de { $value }
Phrase-Over = mais de { $value }
Phrase-OverAndBetter = mais de { $least }, ideal { $better }
Phrase-Reproduce = Para comprovar, rodem isto em uma pasta vazia desse volume, em um horário tranquilo. O comando usa só um arquivo próprio, e o remove.
Phrase-FasterCommand = Com os mesmos dados, este comando foi { times-as-fast }. Rode-o no servidor, com o caminho completo do backup no lugar de FILE.
Phrase-CommandAndGain = `{ $command }` foi { times-as-fast } com dados em cache
Phrase-WhatServiceMeans = Com -se, o próprio servidor grava o arquivo, por isso a conta dele precisa de permissão de gravação nessa pasta.
Phrase-WhatNoGarbageMeans =
    { $sweeps ->
        [no] Com -g, o backup não remove as versões antigas dos registros. O sweep automático deste banco está desligado, por isso agende o gfix -sweep.
       *[other] Com -g, o backup não remove as versões antigas dos registros. Se ele fazia isso até agora, agende o gfix -sweep para um horário tranquilo.
    }

Phrase-Samples =
    { $count ->
        [1] { $count } medição
       *[other] { $count } medições
    }
Phrase-Read = leitura de { $size }
Phrase-Written = gravação de { $size }
Phrase-Busy = { $share } ocupado
Phrase-NoCounters = sem contadores
Phrase-OfDatabase =
    { $is_exact ->
        [yes] { $read } de um banco de { $database }
       *[no] no máximo { $read } de um banco de { $database }
    }
Phrase-BackupShare = o backup tem { $share } disso
Phrase-Pages = páginas de { $size }
Phrase-Buffers = { $count } buffers
Phrase-ForcedWrites =
    { $is_on ->
       *[yes] forced writes ligado
        [no] forced writes desligado
    }
Phrase-Structure = ODS { $version }
Phrase-Server = Firebird { $version }

Phrase-Streams = { $count } backups simultâneos rodaram a { $each } cada. Um sozinho rodou a { $alone }. É uma perda de { $loss }. O desktop de referência perdeu { $published } com dois.
Phrase-TestedDatabase = { $target }, { engine-name }
Phrase-TestedScratchFile = um arquivo temporário no volume de { $target }, { engine-name }
Phrase-TestedElsewhere = { $origin }, { engine-name }
Phrase-AllowBetween = Nestes discos, um backup pode alcançar de { $lowest } a { $highest }.
Phrase-AllowAtMost = Nestes discos, um backup não passa de { $highest }.
Phrase-ShortTest = O teste é curto. Um volume de nuvem pode ser rápido por alguns minutos e lento depois.

Phrase-Typically = { $speed }, em geral { $size } em { $time }
Phrase-NightsInBand = { Phrase-Band }: { $count }
Phrase-AndEarlier = { $list }, e mais { $count } antes
Phrase-Grown =
    { $is_larger ->
        [yes]
            { $is_slower ->
                [yes] Tamanho { $size }, duração { $time }. Os backups estão maiores, e também mais lentos por MB.
               *[no] Tamanho { $size }, duração { $time }. Os backups demoram mais só porque estão maiores.
            }
       *[no]
            { $is_slower ->
                [yes] Tamanho { $size }, duração { $time }. Os backups demoram mais porque estão mais lentos por MB.
               *[no] Tamanho { $size }, duração { $time } desde os primeiros backups.
            }
    }
Phrase-NoForecast = Sem previsão para a janela de { $window }: o histórico é curto demais, estável demais ou acabou de mudar. O último backup bom levou { $time }.
Phrase-NoTimeForWindow = O histórico não tem durações para comparar com a janela de { $window }.
Phrase-DataAndIndexes = { $result }: { $data } para os dados, { $indexes } para os índices
Phrase-Ago = { $date }, há { $age }
Phrase-AgeAgo = há { $age }
Phrase-Never = nenhuma
Phrase-RestoreTrend = { $change } em { $count } restaurações, em geral { $time }
Phrase-NoBackups = nenhum backup na entrada
Phrase-OnlyTheWorst = Seguem os { $count } primeiros. Os demais ({ $rest }) estão no relatório em HTML.
Phrase-EarlierElsewhere = Os backups anteriores ({ $count }) estão nos relatórios em CSV e JSON.

Phrase-PrimaryAndRuns = * decide o resultado. Execuções: { $before } antes, { $after } depois.
Phrase-NotComparable = A métrica “{ $metric }” não pode ser comparada. { $mismatch }
Phrase-MoreRuns = A métrica “{ $metric }” precisa de cerca de { count-of-runs } a mais de cada lado.
Phrase-DayNoise = A métrica “{ $metric }” varia { $noise } de um dia para outro. O intervalo já inclui isso.

Phrase-WithDetail = { $message } ({ $detail })
Phrase-MoreNotes = As demais observações ({ $count }) estão no relatório em JSON.
Phrase-MoreWithVerbose = Há mais informações. Acrescente --verbose para vê-las.
Phrase-WrittenTo = { $headline }; gravado em { $path }

Phrase-Stale = SEM BACKUP há { $age }, { $rating }
Phrase-Undated = data desconhecida ou no futuro, { $rating }
Phrase-SlowInTests = mas um teste de disco ou os commits foram lentos
Phrase-AndMore = e mais { $count }

## The page

Caption-Scale = ◆ o desktop de referência, ● servidores da pesquisa
Caption-ThisBackup = Este backup: { $speed }
Caption-PublishedCase = Da pesquisa: { $size } em { $time }, { $speed }
Caption-Reference = Desktop de referência: { $speed }
Caption-TimeShares = Fração do tempo do backup.
Caption-Timeline = A velocidade com que o arquivo de backup cresceu. No final, ele não cresce durante o flush para o disco.
Caption-Start = início
Caption-Slice = Até { $until }: { $speed }
Caption-Nights =
    { $pooled ->
        [1] A velocidade de cada backup. ✕ é uma falha, e uma linha tracejada é uma mudança.
       *[other] Cada ponto é a velocidade mediana de { $pooled } backups. ✕ é uma falha, e uma linha tracejada é uma mudança.
    }
Caption-Durations =
    { $window ->
        [absent] A duração dos backups, em { unit-of-time }; se há vários em um ponto, a maior.
       *[other] A duração dos backups, em { unit-of-time }; se há vários em um ponto, a maior. A linha vermelha é a janela de { $window }.
    }
Caption-RestoreTimes = A duração das restaurações, em { unit-of-time }. ✕ é uma falha.
unit-of-time =
    { $unit ->
        [s] segundos
       *[min] minutos
        [h] horas
    }
Caption-Took = { $from }: { $time }
Caption-ToTheTable = Voltar à tabela
Caption-NightNumber = execução { $number }
Caption-Drift = { $change } aos poucos
Caption-Pooled = { count-of-backups } a partir de { $from }: de { $slowest } a { $fastest }, { $failed } com falha
Caption-PooledWithoutSpeed = { count-of-backups } a partir de { $from }: sem velocidade, { $failed } com falha
Caption-Probes = Velocidade em escala logarítmica. A marca está em 20 MB/s.
Caption-TheBackup = o backup
Caption-Changes = Cada variação com o seu intervalo de confiança de 95%. A faixa sombreada no meio é a tolerância.
Caption-Made = gerado em { $at }
Caption-WhatGbakIs = O gbak é o programa de backup do banco de dados Firebird. Ele lê o banco inteiro e grava um arquivo. Assim, o tamanho desse arquivo, dividido pelo tempo, testa os dois discos com trabalho real. Um cache pode fazer o resultado parecer melhor do que é, e um processador ocupado, pior. Por isso o gbakmeter também observa os motivos de espera de um backup em andamento, e pode testar os discos diretamente.
Caption-WhereBandsComeFrom = As faixas vêm de uma pesquisa com 30 servidores: { $source }. { $line } ou menos é lento. A referência é um desktop com dois discos rígidos espelhados. 1 MB equivale a 1.048.576 bytes. Gerado pelo gbakmeter { $version }.

## How a record was read, for --explain

Label-Restore = restauração
Phrase-Reason =
    { $facet ->
        [status] situação, pela regra { $name }: { $rule }
        [size] tamanho, pela regra { $name }: { $rule }
       *[time] tempo, pela regra { $name }: { $rule }
    }
Phrase-NoReason =
    { $facet ->
        [size] tamanho: nenhuma regra encontrou
       *[time] tempo: nenhuma regra encontrou
    }
Phrase-Quote =
    { $text ->
        [absent] linha { $line }
       *[other] linha { $line }: { $text }
    }
Rule-RestoreError = o gbak mostrou um erro durante a restauração
Rule-ClosingLine = a linha final do gbak
Rule-GbakError = o gbak mostrou um erro, e nenhuma linha final
Rule-WrapperLine = o que o gbakmeter informou na hora
Rule-ExitCode = um código de saída diferente de 0
Rule-FailureWord = uma palavra de falha, sem negação
Rule-EmptyFile = o arquivo de backup aparece vazio na listagem
Rule-OutputStops = as linhas do gbak param antes da linha final
Rule-ToolRecord = uma ferramenta de backup registrou o sucesso
Rule-EndWord = o script informa o fim, e o gbak não
Rule-NoEnd = o script informa o fim nas outras noites, mas não nesta
Rule-NoWordAgainst = nenhuma linha informa um fim ou uma falha
Rule-Listing = o tamanho do próprio arquivo de backup
Rule-StatedSize = um tamanho que o script informa antes de qualquer compactador
Rule-Statistics = as estatísticas da própria ferramenta
Rule-TimeCommand = a saída de time ou de Measure-Command
Rule-Period = um início e um fim na mesma linha
Rule-SummaryStamps = um início e um fim mostrados depois
Rule-EnclosingStamps = os horários mais próximos; só um limite máximo, se há outras tarefas entre eles
Rule-StatedTime = uma duração que o script informa
Rule-MinuteStamps = os horários mais próximos, que não têm segundos
Rule-Prose = um tamanho e um tempo em texto livre
Rule-NameAndListing = um arquivo listado, com o início no nome
Rule-SheetRow = uma linha de planilha
Rule-UserPatterns = os padrões que você informou
Rule-FileEnd = a marca de fim no arquivo
Rule-FileLength = o tamanho do arquivo
Rule-FileTimes = do início no cabeçalho do arquivo até a última alteração dele
Rule-NoRule = nenhuma

## Errors that can become the detail of a note

Trouble-NothingMatches = nada corresponde a esse nome
Trouble-CannotBeListed = não foi possível listar o conteúdo
Trouble-DamagedZip = é um zip danificado
Trouble-TooLarge = tem mais de 1 GB; divida-o
Trouble-TooDeep = há mais de { $count } níveis de arquivos compactados; descompacte-o antes
Trouble-TooDense = descompactado, fica mais de { $count } vezes maior; se for legítimo, descompacte-o antes
Trouble-LongLine = tem uma linha de mais de 1 MB, logo não é um log
Trouble-NoSuchColumns = nenhuma linha tem os cabeçalhos informados em --column, com um tamanho e uma duração ou um fim
Trouble-NotAWholeReport = não é um relatório completo do gbakmeter; salve-o de novo
Trouble-NewerFormat = está no formato { $format }, e este gbakmeter lê até o { $known }; atualize o gbakmeter
Trouble-DamagedDetails = a célula `details` está danificada; esvazie-a
Trouble-TimeOfDay = a coluna `{ $heading }` parece ser uma hora do dia; se for a duração, indique isso com --column "duration={ $heading }"
Trouble-NeedsAUnit = { TROUBLE($cause) }; a unidade também pode ir no cabeçalho, ou em uma opção como { $option }
Trouble-Ambiguous = `{ $text }` é ambíguo: escreva `{ $first }` ou `{ $second }`
Trouble-NotASize = `{ $text }` não é um tamanho: escreva como 21GB, 8.5G ou 22548578304
Trouble-NotADuration = `{ $text }` não é uma duração: escreva como 18m, "1h 50min", 1:50:00 ou 1080

Trouble-NoGbak = o gbak não foi encontrado. Instale as ferramentas do Firebird, ou informe o caminho do gbak com --gbak
Trouble-NoGbakOfVersion = o banco é do Firebird { $version }, e nenhum gbak dessa versão foi encontrado. Um backup feito por outra versão do gbak pode não ser restaurável nesse servidor. Informe o caminho do gbak certo com --gbak, ou acrescente --service
Trouble-SeveralGbaks = há várias versões do gbak instaladas, e a versão do banco é desconhecida. Informe o caminho do gbak certo com --gbak, ou acrescente --service
Trouble-MayNotBackUp = este usuário não pode fazer backup do banco; o SYSDBA e o dono do banco podem
Trouble-NoRoom = falta espaço livre em { $folder }: é preciso cerca de { $needed }, e só dá para usar { $usable }. Escolha outra pasta, ou meça só uma amostra com --for 20s
Trouble-NoRoomForScratch = falta espaço livre em { $folder } para um arquivo temporário de { $needed }; escolha outra pasta
Trouble-RanOutOfRoom = o backup foi interrompido antes de encher o disco: { $folder } tem pouco espaço livre. Escolha outra pasta
Trouble-NoWayToRead = esta conta não pode ler { $path } nem gravar no volume dele
Trouble-PagesEmptyOrCached = a maioria das páginas das maiores tabelas está vazia, ou no cache do próprio servidor
Trouble-StoodStill = esta máquina ficou parada várias vezes durante o teste

## The machine's conditions. A place comes with its preposition.

Term-FirebirdSetting = configuração do Firebird { $name }
Term-Package = pacote { $name }
Term-Mitigation = mitigação de CPU { $name }
Term-OperatingSystem = sistema operacional
Term-Kernel = kernel
Term-Processor = processador
Term-Processors = processadores
Term-Memory = memória
Term-Hypervisor = hipervisor
Term-HypervisorOrMaker = hipervisor ou fabricante
Term-Congestion = controle de congestionamento TCP
Term-FirstDiskModel = modelo do primeiro disco
Term-FirebirdVersion = versão do Firebird
Term-DatabaseSize = tamanho do banco
Term-PageSize = tamanho de página do banco
Term-PageBuffers = buffers de página do banco
Term-ForcedWrites = forced writes do banco
Term-Structure = ODS do banco
Term-Command = comando
Term-Runs = execuções do teste
Term-Sample = amostra do teste
Term-StartsCold = teste com cache frio
Term-LoadOnProcessor = outra carga no processador
Term-LoadOnDisk = outra carga no disco { TERM($place) }
Term-FileSystem = sistema de arquivos { TERM($place) }
Term-MountOptions = opções de montagem { TERM($place) }
Term-DiskModel = modelo do disco { TERM($place) }
Term-Scheduler = escalonador de E/S { TERM($place) }
Term-ReadAhead = read-ahead do disco { TERM($place) }
Term-WriteCache = cache de gravação do disco { TERM($place) }
Term-Database = do banco
Term-Backup = de backup
Term-WorkingFolder = da pasta atual

Term-True = sim
Term-False = não
Term-Heavy = alta
Term-Light = leve
Term-Idle = nenhuma
Term-UnnamedHypervisor = sim, sem nome
Term-Cold = frio
Term-Partly = parcial
Term-Warm = quente
Term-Sampled = amostra
Term-Full = completo
Term-Embedded = embedded
Term-LocalServer = servidor local
Term-LocalService = serviço local
Term-RemoteServer = servidor remoto
Term-RemoteService = serviço remoto
Term-ExitStatus = o código de saída { $code }
Term-ExitCode = o código de saída { $code }
Term-Signal = o sinal { $name }
