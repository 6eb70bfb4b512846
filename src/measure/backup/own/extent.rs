//! How much of a backup is made, and which part of a sample counts. Pure.

use crate::measure::trace::Trace;
use crate::model::{Bytes, Experiments, Quantity, Seconds};
use crate::reference::METHOD;
use std::time::Duration;

/// Of table data, in a sample that stops by itself.
const SHORTEST_SAMPLE: Duration = Duration::from_secs(4);
const LONGEST_SAMPLE: Duration = Duration::from_secs(6);
/// With the metadata and a pause.
const LONGEST_WAIT: Duration = Duration::from_secs(16);
/// A throttled volume's burst passes in this part of it, which is left out.
const OPENING: Duration = Duration::from_secs(1);
/// The last two seconds differ by less than this in a steady sample.
const STEADY: f64 = 0.2;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    For(Duration),
    /// Until its speed is sure.
    Brief,
    /// As far as an earlier sample got, or for so long at most.
    Retake {
        bytes: Bytes,
        longest: Duration,
        /// Through `-se … stdout`.
        is_held_back: bool,
    },
}

/// A sample as far as it has got.
pub struct Course {
    pub trace: Trace,
    pub elapsed: Duration,
    /// When gbak began the first table's data.
    pub data_began: Option<Duration>,
}

/// The part of a sample that its speed is taken from.
pub struct Counted {
    pub bytes: Bytes,
    pub time: Duration,
    pub experiments: Experiments,
    /// Of the table data, without a pause.
    pub trace: Trace,
}

impl Extent {
    pub fn is_held_back(self) -> bool {
        matches!(
            self,
            Self::Retake {
                is_held_back: true,
                ..
            }
        )
    }

    /// The time after which it ends, if nothing ends it sooner.
    pub fn usual_time(self) -> Option<Duration> {
        match self {
            Self::Whole => None,
            Self::For(time) | Self::Retake { longest: time, .. } => Some(time),
            Self::Brief => Some(LONGEST_SAMPLE),
        }
    }

    /// `course` is asked for only where the time alone does not tell.
    pub fn is_reached(
        self,
        elapsed: Duration,
        received: Bytes,
        course: impl FnOnce() -> Course,
    ) -> bool {
        match self {
            Self::Whole => false,
            Self::For(time) => elapsed >= time,
            Self::Retake { bytes, longest, .. } => received >= bytes || elapsed >= longest,
            Self::Brief => {
                elapsed >= LONGEST_WAIT || (elapsed >= SHORTEST_SAMPLE && course().is_sure())
            }
        }
    }
}

impl Course {
    fn table_data(&self) -> (Trace, Option<Duration>) {
        let mut trace = self.trace.from(self.data_began.unwrap_or_default());
        let pause = trace.cut_pause();
        (trace, pause)
    }

    fn is_sure(&self) -> bool {
        let (trace, _) = self.table_data();
        if self.data_began.is_none() || trace.length() < SHORTEST_SAMPLE {
            return false;
        }
        let is_steady = match trace.slices(Duration::from_secs(1))[..] {
            [.., before, last] => (last.over(before) - 1.0).abs() < STEADY,
            _ => false,
        };
        let is_far_above_the_line = trace.steady_speed() > Some(METHOD.concern_mb_per_s * 2.0);
        is_steady || is_far_above_the_line || trace.length() >= LONGEST_SAMPLE
    }

    /// `bytes` is all that was received. A backup that ended by itself counts whole.
    pub fn counted(&self, extent: Extent, bytes: Bytes, was_cut: bool) -> Counted {
        let (trace, pause) = self.table_data();
        let mut counted = Counted {
            bytes,
            time: self.elapsed,
            experiments: Experiments {
                steady_mb_per_s: trace.steady_speed(),
                paused: pause.map(Seconds::from),
                ..Experiments::default()
            },
            trace,
        };
        if was_cut || extent == Extent::Brief {
            counted.time -= pause.unwrap_or_default();
        }
        if was_cut && extent == Extent::Brief && counted.trace.length() >= SHORTEST_SAMPLE {
            let start = counted.trace.first().map_or(Duration::ZERO, |mark| mark.at);
            let later = counted.trace.from(start + OPENING);
            if let (Some(first), Some(last)) = (later.first(), later.last())
                && first != last
            {
                counted.bytes = last.bytes - first.bytes;
                counted.time = later.length();
                counted.experiments.lead_bytes = first.bytes;
            }
        }
        counted
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{MB, Speed};

    /// Three seconds of metadata, a burst, and then 15 MB/s with a pause of ten seconds in it.
    fn course(megabytes: u64) -> Course {
        let mut trace = Trace::default();
        let mut elapsed = Duration::from_secs(3);
        for megabyte in 1..=megabytes {
            elapsed += Duration::from_secs_f64(match megabyte {
                ..30 => 0.002,
                60 => 10.0,
                _ => 1.0 / 15.0,
            });
            trace.add(elapsed, Bytes(megabyte * MB));
        }
        Course {
            trace,
            elapsed,
            data_began: Some(Duration::from_secs(3)),
        }
    }

    #[test]
    fn a_brief_sample_leaves_out_the_metadata_the_burst_and_a_pause() {
        assert!(!course(70).is_sure() && course(95).is_sure());
        let counted = course(95).counted(Extent::Brief, Bytes(95 * MB), true);
        let speed = counted.bytes.per(counted.time.into()).unwrap();
        assert!((Speed(14.9)..Speed(15.1)).contains(&speed), "{speed}");
        assert_eq!(counted.experiments.paused.unwrap().0.round(), 10.0);
    }
}
