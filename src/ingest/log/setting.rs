//! A run with its neighbours, as the rules see it.

use super::event::{Event, Kind};
use super::run::Run;
use super::segment::Habits;

/// How many runs on each side a rule may look at.
pub const NEIGHBOURS: usize = 20;

#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub run: &'a Run,
    pub earlier: &'a [Run],
    pub later: &'a [Run],
    pub habits: Habits,
}

/// What one meets on the way out from a run.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// With the run that holds it.
    Event(&'a Event, &'a Run),
    /// The place where gbak ran for a neighbour.
    Run(&'a Run),
}

impl<'a> Step<'a> {
    pub fn event(self) -> Option<&'a Event> {
        match self {
            Self::Event(event, _) => Some(event),
            Self::Run(_) => None,
        }
    }

    fn is_gap(&self) -> bool {
        self.event()
            .is_some_and(|event| matches!(event.kind, Kind::Gap))
    }
}

fn events<'a>(
    events: &'a [Event],
    run: &'a Run,
) -> impl DoubleEndedIterator<Item = Step<'a>> + Clone {
    events.iter().map(move |event| Step::Event(event, run))
}

fn steps_of(run: &Run) -> impl DoubleEndedIterator<Item = Step<'_>> + Clone {
    let core = run.is_named().then_some(Step::Run(run));
    events(&run.events[..run.core.start], run)
        .chain(core)
        .chain(events(run.trail(), run))
}

impl<'a> Setting<'a> {
    /// Backwards from where gbak started, as far as a gap.
    pub fn before(self) -> impl Iterator<Item = Step<'a>> + Clone {
        let own = events(&self.run.events[..self.run.core.start], self.run).rev();
        let others = self
            .earlier
            .iter()
            .rev()
            .take(NEIGHBOURS)
            .flat_map(|run| steps_of(run).rev());
        own.chain(others).take_while(|step| !step.is_gap())
    }

    /// Onwards from where gbak ended, as far as a gap.
    pub fn after(self) -> impl Iterator<Item = Step<'a>> + Clone {
        let others = self.later.iter().take(NEIGHBOURS).flat_map(steps_of);
        events(self.run.trail(), self.run)
            .chain(others)
            .take_while(|step| !step.is_gap())
    }

    /// The run's own events after gbak ended, up to any other work.
    pub fn aftermath(self) -> impl Iterator<Item = &'a Event> {
        self.run
            .trail()
            .iter()
            .take_while(|event| !event.is_other_work() && !matches!(event.kind, Kind::Gap))
    }

    pub fn previous(self) -> Option<&'a Run> {
        self.earlier
            .iter()
            .rev()
            .take(NEIGHBOURS)
            .find(|run| run.is_named())
    }
}
