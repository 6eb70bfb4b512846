//! One fio command that shows a part's weakness to somebody who has no Firebird.

use super::{Duty, Part, Weakness};
use crate::model::{Bytes, MB, USUAL_PAGE};

/// It names no file of the user's: fio can overwrite or delete any file that it is given.
const COMMON: &str = "fio --name=gbakmeter --filename=gbakmeter-scratch --unlink=1 --thread \
    --direct=1 --iodepth=1 --time_based --runtime=30 --ramp_time=5";
/// Sizes are plain bytes, since fio's suffixes differ between versions.
const FILE_SIZE: u64 = 256 * MB;

pub fn fio_line(duty: Duty, part: &Part) -> String {
    let Bytes(page) = part.page.unwrap_or(USUAL_PAGE);
    let is_late = part.weakness == Some(Weakness::Latency) || part.reads_page_by_page();
    let work = match duty {
        // Without `overwrite`, each write to a new file would also wait for the file system's journal.
        Duty::Committing => {
            format!("--size={MB} --rw=randwrite --bs={page} --overwrite=1 --fdatasync=1")
        }
        Duty::Reading if is_late => {
            format!("--size={FILE_SIZE} --rw=randread --bs={page}")
        }
        Duty::Reading => format!("--size={FILE_SIZE} --rw=read --bs={MB}"),
        Duty::Writing => format!("--size={FILE_SIZE} --rw=write --bs={MB} --fdatasync=16"),
    };
    format!("{COMMON} {work}")
}
