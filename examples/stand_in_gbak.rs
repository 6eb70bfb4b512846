//! Stands in for gbak in the Windows tests, where no real one is to be had.
//!
//! It opens its file as gbak does, sharing it with nobody, writes for a second and then takes
//! two to "flush". With STAND_IN_COMPUTES set, it computes all that time. Named firebird.exe, it
//! is a server that waits for gbak's login in the STAND_IN_NOTES file that it is given, and then
//! computes on a new thread, as for a service.

use gbakmeter::firebird::command::GbakCommand;
use std::io::{self, Write};
use std::time::{Duration, Instant};

const BLOCK: usize = 256 << 10;
const BLOCKS: usize = 80;
const TAIL: usize = 1024;

fn open(target: &str) -> io::Result<Box<dyn Write>> {
    if target == "stdout" {
        return Ok(Box::new(io::stdout()));
    }
    let mut options = std::fs::File::options();
    #[cfg(windows)]
    std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 0);
    Ok(Box::new(
        options
            .write(true)
            .create(true)
            .truncate(true)
            .open(target)?,
    ))
}

fn pass(time: Duration) {
    if std::env::var_os("STAND_IN_COMPUTES").is_none() {
        return std::thread::sleep(time);
    }
    let start = Instant::now();
    while start.elapsed() < time {
        std::hint::black_box((0..10_000u32).fold(0, u32::wrapping_add));
    }
}

fn serve(file: &std::path::Path) -> io::Result<()> {
    while !file.exists() {
        std::thread::sleep(Duration::from_millis(50));
    }
    std::thread::spawn(|| pass(Duration::from_secs(4)))
        .join()
        .ok();
    Ok(())
}

fn main() -> io::Result<()> {
    if std::env::current_exe()?.ends_with("firebird.exe") {
        return serve(std::env::args().nth(1).unwrap_or_default().as_ref());
    }
    let command = GbakCommand::parse(&std::env::args().skip(1).collect::<Vec<_>>());
    if command.has("z") {
        println!("gbak:gbak version WI-V3.0.11.33703 Firebird 3.0");
    }
    let (database, target) = command
        .database()
        .zip(command.files().next())
        .ok_or(io::ErrorKind::InvalidInput)?;
    // The login comes before all other work, as in gbak: the server takes it as its cue.
    let user = std::env::var("ISC_USER").unwrap_or("nobody".to_owned());
    if let Some(notes) = std::env::var_os("STAND_IN_NOTES") {
        std::fs::write(notes, user)?;
    }
    let say = |line: String| {
        if target == "stdout" {
            eprintln!("gbak:{line}")
        } else {
            println!("gbak:{line}")
        }
    };
    let date = chrono::Local::now()
        .format("%a %b %e %H:%M:%S %Y")
        .to_string();
    let mut bytes = [
        &[0, 2, 4, 10, 0, 0, 0, 7, database.len() as u8],
        database.as_bytes(),
        &[1, 24],
        date.as_bytes(),
    ]
    .concat();
    bytes.resize(BLOCKS * BLOCK + TAIL, 0);
    bytes[BLOCKS * BLOCK + TAIL - 100] = 0x0A;

    say(format!("readied database {database} for backup"));
    let mut file = open(target)?;
    for block in bytes.chunks(BLOCK) {
        file.write_all(block)?;
        pass(Duration::from_secs(1) / BLOCKS as u32);
    }
    file.flush()?;
    pass(Duration::from_secs(2));
    drop(file);
    say(format!(
        "closing file, committing, and finishing. {} bytes written",
        bytes.len()
    ));
    Ok(())
}
