//! Keeps a volume from filling.

use crate::model::{Bytes, GB, MB};
use crate::os;
use crate::words::Trouble;
use anyhow::{Result, ensure};
use std::path::Path;

/// The free space that we may use: a twentieth of the volume, up to 1 GB, is left for others.
pub fn usable(folder: &Path) -> Option<Bytes> {
    let space = os::space_of(folder)?;
    Some(space.free - space.total.times(0.05).min(Bytes(GB)))
}

pub fn require(folder: &Path, needed: Bytes) -> Result<()> {
    let Some(usable) = usable(folder) else {
        return Ok(());
    };
    ensure!(
        usable >= needed && usable > Bytes(0),
        Trouble::NoRoom {
            folder: folder.display().to_string(),
            needed,
            usable
        }
    );
    Ok(())
}

/// How large a scratch file may be.
pub fn for_scratch(folder: &Path, wanted: Bytes) -> Result<Bytes> {
    const SMALLEST: Bytes = Bytes(4 * MB);
    let size = usable(folder).map_or(wanted, |usable| wanted.min(usable.times(0.5)));
    ensure!(
        size >= SMALLEST,
        Trouble::NoRoomForScratch {
            folder: folder.display().to_string(),
            needed: SMALLEST
        }
    );
    Ok(Bytes(MB).times(size.megabytes().floor()))
}
