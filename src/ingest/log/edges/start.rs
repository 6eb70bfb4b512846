//! The stamp before a run.

use super::{Edge, edge_at};
use crate::ingest::log::event::{Event, Kind};
use crate::ingest::log::segment::LONG_PAUSE;
use crate::ingest::log::setting::{Setting, Step};

/// The nearest stamp before the run.
pub fn start_of(setting: Setting<'_>) -> Option<Edge> {
    let mut is_direct = true;
    let mut steps = setting.before();
    loop {
        let (event, holder) = match steps.next()? {
            // Stamps around several databases' backups, or a backup and its test restore, bound each.
            Step::Run(other) if setting.run.is_other_step_than(other) => {
                is_direct = false;
                continue;
            }
            Step::Run(_) => return None,
            Step::Event(event, holder) => (event, holder),
        };
        let Some(edge) = edge_at(setting, event) else {
            is_direct &= !event.is_other_work();
            continue;
        };
        let ends_something = event.claim().is_some_and(|claim| claim.act.is_end());
        let edge = Edge {
            is_direct: is_direct && (!event.is_other_work() || ends_something),
            is_worded: event.is_start(),
            ..edge
        };
        let is_own = std::ptr::eq(holder, setting.run);
        return if is_own || edge.is_worded {
            Some(edge)
        } else {
            start_among_others(setting, edge, event, steps)
        };
    }
}

/// A stamp that the run before holds may be that run's last. `further` are the steps back from it.
fn start_among_others<'a>(
    setting: Setting<'a>,
    edge: Edge,
    event: &Event,
    further: impl Iterator<Item = Step<'a>>,
) -> Option<Edge> {
    let mut earliest = edge;
    let mut has_pause = false;
    for step in further {
        match step {
            Step::Run(other) if setting.run.is_other_step_than(other) => return Some(edge),
            Step::Run(_) if earliest.line == edge.line => {
                let is_start = setting.habits.stamps_lead && event.claim().is_none();
                return is_start.then_some(Edge {
                    is_lone: true,
                    ..edge
                });
            }
            // After the night's pause, the lines are tonight's.
            Step::Run(_) => {
                return (has_pause || matches!(event.kind, Kind::Stamp)).then_some(edge);
            }
            Step::Event(before, _) => {
                if let Some(before) = edge_at(setting, before) {
                    has_pause |= before.stamp.pause_until(earliest.stamp) >= Some(LONG_PAUSE);
                    earliest = before;
                }
            }
        }
    }
    // With no run before it, an end is that of a run which the log does not show.
    (!event.is_end()).then_some(edge)
}
