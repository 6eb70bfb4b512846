//! The parts that scripts are made of.

/// As `chrono` spells them.
pub const STAMPS: [&str; 12] = [
    "%Y-%m-%d %H:%M:%S",
    "[%Y-%m-%d %H:%M:%S]",
    "%Y-%m-%dT%H:%M:%S+01:00",
    "%Y-%m-%d %H:%M:%S,000 INFO",
    "%d.%m.%Y %k:%M:%S,00",
    "%a %m/%d/%Y %k:%M:%S.00",
    "%a %b %e %H:%M:%S UTC %Y",
    "%A, %B %-d, %Y %-I:%M:%S %p",
    "%d-%b-%Y %H:%M:%S -",
    "%Y/%m/%d %H:%M:%S |",
    "%Y%m%d_%H%M%S",
    "%H:%M:%S",
];

pub struct Language {
    pub starts: &'static [&'static str],
    pub successes: &'static [&'static str],
    pub failures: &'static [&'static str],
    /// Before the number of bytes.
    pub size: &'static str,
    /// Each has a start, an end and a failure.
    pub sweep: [&'static str; 3],
    pub packing: [&'static str; 3],
    pub restore: [&'static str; 3],
    pub chores: &'static [&'static str],
}

pub const LANGUAGES: [Language; 5] = [
    Language {
        starts: &[
            "Backup started",
            "Starting backup of {db}",
            "Backing up {db} to {file}",
            "Running gbak",
            "=== BACKUP START ===",
        ],
        successes: &[
            "Backup finished",
            "Backup completed successfully, no errors",
            "gbak exit code 0",
            "Done, 0 errors",
            "Backup of {db} OK",
            "finished without errors",
        ],
        failures: &[
            "Backup FAILED: no space left",
            "Backup was not successful",
            "gbak exited with code 1",
            "Finished with 2 errors",
            "ERROR: backup of {db} aborted",
            "ERRORLEVEL=1",
        ],
        size: "Backup size:",
        sweep: ["Starting sweep", "Sweep finished", "Sweep failed"],
        packing: [
            "Compressing {file}",
            "Compression finished",
            "ERROR: compression failed",
        ],
        restore: [
            "Test restore started",
            "Test restore finished",
            "Test restore failed",
        ],
        chores: &[
            "Deleting old backups",
            "Could not send mail",
            "Free space: 120 GB",
        ],
    },
    Language {
        starts: &[
            "Начало резервного копирования",
            "Запуск бэкапа {db}",
            "Создание резервной копии {file}",
            "Старт gbak",
        ],
        successes: &[
            "Резервное копирование завершено",
            "Бэкап выполнен без ошибок",
            "Готово, ошибок нет",
            "Код возврата: 0",
            "Копия успешно создана",
        ],
        failures: &[
            "Ошибка: нет места на диске",
            "Бэкап не выполнен",
            "Завершено с ошибками",
            "Код возврата: 1",
            "Не удалось создать резервную копию",
            "Сбой резервного копирования",
        ],
        size: "Размер копии:",
        sweep: ["Запуск sweep", "Сборка мусора завершена", "Ошибка sweep"],
        packing: [
            "Архивация {file}",
            "Архивация завершена",
            "Ошибка архивации",
        ],
        restore: [
            "Начало восстановления",
            "Восстановление завершено",
            "Ошибка восстановления",
        ],
        chores: &[
            "Удаление старых копий",
            "Ошибка отправки уведомления",
            "Свободно на диске: 120 ГБ",
        ],
    },
    Language {
        starts: &[
            "Início do backup",
            "Iniciando backup de {db}",
            "Gerando cópia de segurança {file}",
            "Executando gbak",
        ],
        successes: &[
            "Backup concluído",
            "Backup realizado com sucesso",
            "Finalizado sem erros",
            "Código de retorno: 0",
            "Fim do backup, nenhum erro",
        ],
        failures: &[
            "Erro no backup",
            "O backup não foi concluído",
            "Backup falhou",
            "Código de retorno: 1",
            "Finalizado com erros",
            "Não foi possível gerar o backup",
        ],
        size: "Tamanho do backup:",
        sweep: ["Iniciando sweep", "Sweep concluído", "Falha no sweep"],
        packing: [
            "Compactando {file}",
            "Compactação concluída",
            "Erro na compactação",
        ],
        restore: [
            "Iniciando restauração de teste",
            "Restauração concluída",
            "Falha na restauração",
        ],
        chores: &[
            "Removendo backups antigos",
            "Erro ao enviar e-mail",
            "Espaço livre: 120 GB",
        ],
    },
    Language {
        starts: &[
            "Sicherung gestartet",
            "Starte Datensicherung von {db}",
            "Sichere {db} nach {file}",
            "gbak läuft",
        ],
        successes: &[
            "Sicherung beendet",
            "Sicherung erfolgreich abgeschlossen",
            "Fertig, keine Fehler",
            "Rückgabewert 0",
            "Sicherung ohne Fehler beendet",
        ],
        failures: &[
            "Sicherung fehlgeschlagen",
            "Sicherung nicht erfolgreich",
            "Mit Fehlern beendet",
            "Rückgabewert 1",
            "Sicherung konnte nicht erstellt werden",
            "FEHLER: kein Speicherplatz",
        ],
        size: "Größe der Sicherung:",
        sweep: ["Sweep gestartet", "Sweep beendet", "Sweep fehlgeschlagen"],
        packing: [
            "Komprimiere {file}",
            "Komprimierung beendet",
            "Fehler beim Komprimieren",
        ],
        restore: [
            "Rücksicherung gestartet",
            "Rücksicherung beendet",
            "Rücksicherung fehlgeschlagen",
        ],
        chores: &[
            "Lösche alte Sicherungen",
            "Fehler beim Mailversand",
            "Freier Speicher: 120 GB",
        ],
    },
    Language {
        starts: &[
            "Inicio del respaldo",
            "Iniciando copia de seguridad de {db}",
            "Respaldando {db} en {file}",
            "Ejecutando gbak",
        ],
        successes: &[
            "Respaldo finalizado",
            "Copia de seguridad completada con éxito",
            "Terminado sin errores",
            "Código de salida: 0",
        ],
        failures: &[
            "El respaldo falló",
            "La copia no se completó",
            "Terminado con errores",
            "Código de salida: 1",
            "No se pudo crear el respaldo",
            "Respaldo fallido",
        ],
        size: "Tamaño del respaldo:",
        sweep: ["Iniciando sweep", "Sweep terminado", "Error en sweep"],
        packing: [
            "Comprimiendo {file}",
            "Compresión terminada",
            "Error de compresión",
        ],
        restore: [
            "Iniciando restauración",
            "Restauración terminada",
            "Error en la restauración",
        ],
        chores: &[
            "Eliminando respaldos antiguos",
            "Error al enviar correo",
            "Espacio libre: 120 GB",
        ],
    },
];

/// What the log holds of gbak's own.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Body {
    Verbose,
    Tail,
    /// The tail, printed after the script's word of the end.
    TailAfterwards,
    ErrorsAfterwards,
    Command,
    Nothing,
    Wrapper,
}
pub const BODIES: [Body; 7] = [
    Body::Verbose,
    Body::Tail,
    Body::TailAfterwards,
    Body::ErrorsAfterwards,
    Body::Command,
    Body::Nothing,
    Body::Wrapper,
];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Envelope {
    Plain,
    Windows,
    Utf16,
    Mail,
    Fenced,
    Compose,
    Coloured,
}
pub const ENVELOPES: [Envelope; 7] = [
    Envelope::Plain,
    Envelope::Windows,
    Envelope::Utf16,
    Envelope::Mail,
    Envelope::Fenced,
    Envelope::Compose,
    Envelope::Coloured,
];

impl Envelope {
    pub fn around(self, lines: &[String]) -> Vec<u8> {
        let each = |before: &str, after: &str| {
            lines
                .iter()
                .flat_map(|line| [before, line, after])
                .collect::<String>()
        };
        match self {
            Self::Plain => each("", "\n").into(),
            Self::Windows => each("", " \r\n").into(),
            Self::Utf16 => format!("\u{feff}{}", each("", "\r\n"))
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
            Self::Mail => format!(
                "Sent: 1 May 2026 08:12\nSubject: backup failed\n\nHello, here is our log.\n\n{}",
                each("> ", "\n")
            )
            .into(),
            Self::Fenced => format!("```\n{}```\n", each("", "\n")).into(),
            Self::Compose => each("web-1  | ERROR: request failed\ndb-1   | ", "\n").into(),
            Self::Coloured => each("\x1b[32m", "\x1b[0m\n").into(),
        }
    }
}
