//! How a match's time goes. A player may stop and hurry it in a mode with `speeds`; a tool also steps and rewinds it.

use bevy::prelude::*;
use starloom_sim::{Decision, Sim};

use super::Session;
use crate::assets::PackAssets;
use crate::notices::Notices;
use crate::view::{Frame, MatchView, Step};

pub fn plugin(app: &mut App) {
    app.init_resource::<Clock>()
        .add_systems(Update, travel.in_set(Step::Command))
        .add_systems(Update, follow_sim_catalog.after(Step::Advance).in_set(Frame::Simulate));
}

/// The pace of the match, and what has been asked of it for the next frame.
#[derive(Resource)]
pub struct Clock {
    /// Whether time stands still, but for steps.
    pub is_paused: bool,
    /// Seconds of the match to a real one.
    pub speed: f32,
    /// Whether time that passes in the past follows history, and stops at its end. Otherwise it takes history's place.
    pub is_watching: bool,
    /// The decisions at which breakpoints have paused it.
    pub hits: Vec<Decision>,
    /// Ticks to run although it is paused.
    pub(crate) steps: u64,
    destination: Option<u64>,
}

impl Default for Clock {
    fn default() -> Self {
        Self { is_paused: false, speed: 1.0, is_watching: false, hits: Vec::new(), steps: 0, destination: None }
    }
}

impl Clock {
    /// Pauses at a tick of the match's history, or at the nearest that is kept.
    pub fn go_to(&mut self, tick: u64) {
        (self.is_paused, self.is_watching, self.steps, self.destination) = (true, false, 0, Some(tick));
    }

    /// Pauses after so many more ticks. In the past they follow history.
    pub fn step(&mut self, ticks: u64) {
        (self.is_paused, self.steps) = (true, self.steps + ticks);
    }

    /// Moves `sim` one tick on, and returns whether more may follow in this frame.
    pub(crate) fn tick(&mut self, sim: &mut Sim) -> bool {
        let is_step = self.is_paused;
        self.steps = self.steps.saturating_sub(1);
        let stops = if sim.is_in_past() && (self.is_watching || is_step) {
            sim.seek(sim.tick() + 1).is_err() || !sim.is_in_past()
        } else {
            sim.step();
            self.hits.extend(sim.take_hits());
            !self.hits.is_empty()
        };
        if stops {
            (self.is_paused, self.is_watching, self.steps) = (true, false, 0);
        }
        !stops
    }
}

fn travel(
    mut session: NonSendMut<Session>,
    mut clock: ResMut<Clock>,
    (mut match_view, mut notices): (ResMut<MatchView>, ResMut<Notices>),
) {
    let (Some(tick), Some(sim)) = (clock.destination.take(), &mut session.sim) else { return };
    if let Err(error) = sim.seek(tick) {
        notices.fail(error.message);
    }
    sim.take_cues();
    sim.view(&mut match_view.previous);
    sim.view(&mut match_view.current);
}

/// The past is drawn with the definitions that it had.
fn follow_sim_catalog(session: NonSend<Session>, mut match_view: ResMut<MatchView>, mut assets: ResMut<PackAssets>) {
    let catalog = session.sim.as_ref().map(Sim::catalog);
    if let Some(catalog) = catalog.filter(|catalog| !std::sync::Arc::ptr_eq(catalog, &match_view.catalog)) {
        match_view.catalog = catalog.clone();
        assets.follow(catalog);
    }
}

#[cfg(test)]
mod tests {
    use starloom_loader::load_fixture;
    use starloom_sim::Setup;

    use super::*;

    /// From tick 5 of a history of 10, asks for `ticks` more. `expected` is the tick reached and history's end.
    #[track_caller]
    fn check(mut clock: Clock, ticks: u64, expected: (u64, u64)) {
        let catalog = load_fixture(&[("t/content/a.toml", "[mode.m]")]).catalog;
        let mut sim = Sim::new(catalog, Setup::new("t:m".into(), 0)).unwrap();
        sim.keep_history();
        (0..10).for_each(|_| sim.step());
        sim.seek(5).unwrap();
        (0..ticks).all(|_| clock.tick(&mut sim));
        assert_eq!((sim.tick(), *sim.span().end()), expected);
    }

    #[test]
    fn playing_replaces_the_future_and_watching_or_stepping_keeps_it() {
        check(Clock::default(), 2, (7, 7));
        check(Clock { is_paused: true, ..default() }, 2, (7, 10));
        check(Clock { is_watching: true, ..default() }, 20, (10, 10));
    }
}
