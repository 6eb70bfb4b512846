//! Stands in for gbak in the Windows tests, where no real one is to be had.
//!
//! It opens its file as gbak does, sharing it with nobody, writes for a second and then takes
//! two to "flush".

use gbakmeter::firebird::command::GbakCommand;
use std::io::{self, Write};
use std::time::Duration;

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

fn main() -> io::Result<()> {
    let command = GbakCommand::parse(&std::env::args().skip(1).collect::<Vec<_>>());
    let (database, target) = command
        .database()
        .zip(command.files().next())
        .ok_or(io::ErrorKind::InvalidInput)?;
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
        std::thread::sleep(Duration::from_secs(1) / BLOCKS as u32);
    }
    file.flush()?;
    std::thread::sleep(Duration::from_secs(2));
    drop(file);
    say(format!(
        "closing file, committing, and finishing. {} bytes written",
        bytes.len()
    ));
    Ok(())
}
