//! How far a transfer had got at each moment. Pure.

use crate::model::{Bytes, Quantity, Retake, Seconds, Speed};
use std::time::Duration;

/// One gap is a pause if it is this long, and this many times as long as any other.
const SHORTEST_PAUSE: Duration = Duration::from_millis(1500);
const PAUSE_OVER_GAP: u32 = 4;
/// Read-ahead and gbak's own blocks make shorter stretches uneven.
const SLICE: Duration = Duration::from_millis(400);
const FEWEST_SLICES: u32 = 3;
/// Marks are kept this far apart, and further as time goes on, so that their number stays small.
const CLOSEST_MARKS: Duration = Duration::from_millis(2);
const MARKS_SO_FAR: u32 = 1000;
/// A shorter stretch cannot be timed well enough to compare.
const SHORTEST_COMPARISON: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub at: Duration,
    pub bytes: Bytes,
}

#[derive(Debug, Clone, Default)]
pub struct Trace(Vec<Mark>);

impl Trace {
    pub fn add(&mut self, at: Duration, bytes: Bytes) {
        let spacing = CLOSEST_MARKS.max(at / MARKS_SO_FAR);
        if let [.., before, last] = self.0[..]
            && last.at - before.at < spacing
            && at - last.at < spacing
        {
            self.0.pop();
        }
        self.0.push(Mark { at, bytes });
    }

    pub fn last(&self) -> Option<Mark> {
        self.0.last().copied()
    }

    /// From the first mark to the last.
    pub fn length(&self) -> Duration {
        match self.0[..] {
            [first, .., last] => last.at - first.at,
            _ => Duration::ZERO,
        }
    }

    /// Without the marks before a moment.
    pub fn from(&self, start: Duration) -> Self {
        let first = self.0.partition_point(|mark| mark.at < start);
        Self(self.0[first..].to_vec())
    }

    pub fn first(&self) -> Option<Mark> {
        self.0.first().copied()
    }

    /// Closes up a single standstill, as when a server was paused, and returns its length.
    pub fn cut_pause(&mut self) -> Option<Duration> {
        let mut gaps: Vec<(Duration, usize)> = (1..self.0.len())
            .map(|end| (self.0[end].at - self.0[end - 1].at, end))
            .collect();
        gaps.sort();
        let [.., (usual, _), (longest, end)] = gaps[..] else {
            return None;
        };
        if longest < SHORTEST_PAUSE || longest < usual * PAUSE_OVER_GAP {
            return None;
        }
        let pause = longest - usual;
        for mark in &mut self.0[end..] {
            mark.at -= pause;
        }
        Some(pause)
    }

    /// The speed of each equal stretch of time. None are given for a transfer too short for a few.
    pub fn slices(&self, width: Duration) -> Vec<Speed> {
        let count = self.length().div_duration_f64(width) as u32;
        let (Some(first), FEWEST_SLICES..) = (self.first(), count) else {
            return Vec::new();
        };
        let width = self.length() / count;
        let bytes_after = |slices: u32| self.bytes_at(first.at + width * slices);
        (0..count)
            .map(|slice| bytes_after(slice + 1) - bytes_after(slice))
            .map(|bytes| bytes.per(width.into()).unwrap_or_default())
            .collect()
    }

    /// The speed for most of the time. A throttled volume's burst, or a cached stretch, is soon over.
    pub fn steady_speed(&self) -> Option<Speed> {
        // Longer slices keep a transfer that comes in large lumps from looking slow.
        let mut slices = self.slices(SLICE.max(self.length() / 5));
        slices.sort_by(Quantity::order);
        slices.get(slices.len() / 2).copied()
    }

    pub fn mean_speed(&self) -> Option<Speed> {
        (self.last()?.bytes - self.first()?.bytes).per(self.length().into())
    }

    /// Times the same bytes in both: the later half, by its time, of what the earlier one shares with this.
    pub fn against(&self, earlier: &Self) -> Option<Retake> {
        let end = self.last()?.bytes.min(earlier.last()?.bytes);
        let earlier_end = earlier.time_of(end);
        let middle = (earlier.first()?.at + earlier_end) / 2;
        let start = earlier.bytes_at(middle).max(self.first()?.bytes);
        let before = earlier_end.checked_sub(earlier.time_of(start))?;
        let now = self.time_of(end).checked_sub(self.time_of(start))?;
        (before >= SHORTEST_COMPARISON && !now.is_zero()).then(|| Retake {
            bytes: end - start,
            seconds_before: before.into(),
            seconds: Seconds::from(now),
            is_held_back: false,
        })
    }

    fn bytes_at(&self, at: Duration) -> Bytes {
        let (before, after) = self.around(|mark| mark.at < at);
        if before.at == after.at {
            return after.bytes;
        }
        let part = (at - before.at).div_duration_f64(after.at - before.at);
        before.bytes + (after.bytes - before.bytes).times(part)
    }

    fn time_of(&self, bytes: Bytes) -> Duration {
        let (before, after) = self.around(|mark| mark.bytes < bytes);
        match (bytes - before.bytes).share_of(after.bytes - before.bytes) {
            Some(part) => before.at + (after.at - before.at).mul_f64(part.0),
            None => after.at,
        }
    }

    /// The marks on both sides of a place. Past an end, both are that end. There must be a mark.
    fn around(&self, is_before: impl Fn(&Mark) -> bool) -> (Mark, Mark) {
        let after = self.0.partition_point(is_before);
        (
            self.0[after.saturating_sub(1)],
            self.0[after.min(self.0.len() - 1)],
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::MB;

    /// From stretches of so many MB at so many MB/s, with a mark at each MB.
    fn trace(stretches: &[(u64, f64)]) -> Trace {
        let mut trace = Trace::default();
        let (mut at, mut bytes) = (Duration::ZERO, Bytes::ZERO);
        trace.add(at, bytes);
        for &(megabytes, speed) in stretches {
            for _ in 0..megabytes {
                at += Duration::from_secs_f64(1.0 / speed);
                bytes = bytes + Bytes(MB);
                trace.add(at, bytes);
            }
        }
        trace
    }

    #[test]
    fn neither_a_burst_nor_a_cached_end_lifts_the_steady_speed() {
        let capped = trace(&[(30, 300.0), (45, 15.0), (100, 2000.0)]);
        assert_eq!(capped.steady_speed().unwrap().0.round(), 15.0);
        assert_eq!(trace(&[(100, 500.0)]).steady_speed(), None);
    }

    #[test]
    fn one_standstill_is_a_pause_and_many_are_a_slow_disk() {
        let mut paused = trace(&[(100, 100.0), (1, 0.1), (100, 100.0)]);
        assert_eq!(paused.cut_pause().unwrap().as_secs_f64().round(), 10.0);
        assert_eq!(paused.mean_speed().unwrap().0.round(), 100.0);
        assert_eq!(trace(&[(4, 100.0), (3, 0.5)]).cut_pause(), None);
    }

    #[test]
    fn a_retake_is_compared_on_the_same_bytes_after_the_burst() {
        let first = trace(&[(30, 300.0), (60, 15.0)]);
        let retake = trace(&[(200, 75.0)]).against(&first).unwrap();
        assert_eq!(retake.gain().0.round(), 5.0);
        let cut_short = trace(&[(50, 15.0)]).against(&trace(&[(90, 15.0)]));
        assert_eq!(cut_short.unwrap().gain().0.round(), 1.0);
        assert_eq!(Trace::default().against(&first), None);
    }
}
