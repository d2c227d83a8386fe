//! How a match's time goes. A player may stop and hurry it in a mode with `speeds`; a tool also steps and rewinds it.

use std::time::{Duration, Instant};

use starloom_kinds::Mode;
use starloom_pack::Error;
use starloom_protocol::{HostMessage, Pace, Playhead, Reply, TICKS_PER_SECOND};
use starloom_sim::{Decision, Question, ReplayPlayer, Sim};

use crate::guest::Guest;

const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;
/// Once an update's ticks have taken this long, the match slows down so that the window stays usable.
const TICK_BUDGET: Duration = Duration::from_millis(50);
/// Of the ticks of one update, only the cues of the last so many would still be seen.
const CUED_TICKS: u64 = 20;

/// The pace of the match, and what has been asked of it for the next update.
#[derive(Default)]
pub struct Clock {
    /// How fast it goes. While it is paused, only steps move it.
    pub pace: Pace,
    /// Whether time that passes in the past follows history, and stops at its end. Otherwise it takes history's place.
    pub is_watching: bool,
    /// The decisions at which breakpoints have paused it.
    pub hits: Vec<Decision>,
    /// The plotted expression whose change has paused it.
    pub changed: Option<Question>,
    /// The recording that gives the match its commands. Time then follows history, as if it were watched.
    pub(crate) playback: Option<ReplayPlayer>,
    /// Ticks to run although it is paused.
    steps: u64,
    destination: Option<u64>,
    /// Why the recording could not go on, until the guest is told.
    failure: Option<Error>,
    /// Seconds that have passed and have not been simulated.
    lag: f32,
}

impl Clock {
    /// Pauses at a tick of the match's history, or at the nearest that is kept.
    pub fn go_to(&mut self, tick: u64) {
        (self.pace.is_paused, self.is_watching, self.steps, self.destination) = (true, false, 0, Some(tick));
    }

    /// Pauses after so many more ticks. In the past they follow history.
    pub fn step(&mut self, ticks: u64) {
        (self.pace.is_paused, self.steps) = (true, self.steps + ticks);
    }

    /// Goes on from the moment shown, in real time.
    pub fn resume(&mut self) {
        *self = Self { lag: self.lag, playback: self.playback.take(), ..Self::default() };
    }

    /// Plays on from the moment shown, in the place of what came after it, even in a recording.
    pub fn take_over(&mut self) {
        (self.pace.is_paused, self.is_watching, self.playback) = (false, false, None);
    }

    /// Whether a recording still has the say over the match's players.
    pub(crate) fn is_playing_back(&self, sim: &Sim) -> bool {
        self.playback.as_ref().is_some_and(|playback| sim.tick() < playback.end())
    }

    /// For a new match, whose first tick is due at once.
    pub(crate) fn restart(&mut self) {
        (self.lag, self.steps, self.destination, self.playback) = (TICK, 0, None, None);
    }

    /// Takes up a player's choice, if the mode offers it.
    pub(crate) fn choose_pace(&mut self, sim: &Sim, pace: Pace) {
        let is_offered =
            |speeds: &[f32]| !speeds.is_empty() && (pace.speed == self.pace.speed || speeds.contains(&pace.speed));
        if sim.catalog().get::<Mode>(sim.setup().mode).is_some_and(|mode| is_offered(&mode.speeds)) {
            self.pace = pace;
        }
    }

    /// Goes where [`go_to`](Self::go_to) has said.
    pub(crate) fn seek(&mut self, sim: &mut Sim, guest: &mut Guest) {
        let Some(tick) = self.destination.take() else { return };
        guest.outbox.extend(sim.seek(tick).err().map(|error| HostMessage::Reply(Reply::Failed(error))));
        sim.take_cues();
        guest.snapshot_tick = None;
    }

    /// Runs the ticks that fall due in so many real seconds.
    pub(crate) fn advance(&mut self, seconds: f32, sim: &mut Sim, guest: &mut Guest) -> Playhead {
        let passed = if self.pace.is_paused { 0.0 } else { seconds * self.pace.speed };
        let due = if !can_run(sim) {
            self.steps = 0;
            0
        } else if self.pace.is_paused {
            self.steps
        } else {
            self.lag += passed;
            (self.lag / TICK) as u64
        };
        let run = self.run(due, TICK_BUDGET, sim, guest);
        // Sparks die down after the end, too.
        let delta = if self.pace.is_paused || (can_run(sim) && run < due) { run as f32 * TICK } else { passed };
        Playhead { blend: self.blend(sim), delta }
    }

    /// Lets no time pass.
    pub(crate) fn hold(&mut self, sim: &Sim) -> Playhead {
        self.steps = 0;
        Playhead { blend: self.blend(sim), delta: 0.0 }
    }

    /// Runs as far toward `tick` as one update may.
    pub(crate) fn hurry_to(&mut self, tick: u64, sim: &mut Sim, guest: &mut Guest) -> Playhead {
        let run = self.run(tick.saturating_sub(sim.tick()), 20 * TICK_BUDGET, sim, guest);
        Playhead { blend: 1.0, delta: run.min(4) as f32 * TICK }
    }

    fn blend(&mut self, sim: &Sim) -> f32 {
        self.lag %= TICK;
        if can_run(sim) && !self.pace.is_paused { self.lag / TICK } else { 1.0 }
    }

    /// Returns how many of the ticks that are `due` it has run.
    fn run(&mut self, due: u64, budget: Duration, sim: &mut Sim, guest: &mut Guest) -> u64 {
        let (started, first, entity) = (Instant::now(), sim.tick(), guest.entity);
        for left in (0..due).rev() {
            let is_last = left == 0 || started.elapsed() > budget;
            // The picture is drawn between the last two ticks.
            if is_last && guest.snapshot_tick != Some(sim.tick()) {
                guest.send_snapshot(sim);
            }
            let player = |sim: &Sim| sim.entity(entity?);
            let (before, goes_on, cues) = (player(sim), self.tick(sim), sim.take_cues());
            if left < CUED_TICKS {
                guest.send_cues(cues);
            }
            // A player who has been turned would turn back to their old aim, before the camera had followed.
            let is_turned = before.zip(player(sim)).is_some_and(|(before, now)| now.has_turned_suddenly(&before));
            if is_last || is_turned || !goes_on || !can_run(sim) {
                break;
            }
        }
        guest.outbox.extend(self.failure.take().map(|error| HostMessage::Reply(Reply::Failed(error))));
        sim.tick().saturating_sub(first)
    }

    /// Moves `sim` one tick on, and returns whether more may follow in this update.
    fn tick(&mut self, sim: &mut Sim) -> bool {
        let is_step = self.pace.is_paused;
        self.steps = self.steps.saturating_sub(1);
        let stops = if sim.is_in_past() && (self.is_watching || is_step || self.playback.is_some()) {
            sim.seek(sim.tick() + 1).is_err() || !(sim.is_in_past() || self.is_playing_back(sim))
        } else if let Some(Err(error)) = self.playback.as_mut().map(|playback| playback.feed(sim, None)) {
            (self.playback, self.failure) = (None, Some(error));
            true
        } else {
            sim.step();
            self.hits.extend(sim.take_hits());
            !self.hits.is_empty() || self.playback.as_ref().is_some_and(|it| it.end() == sim.tick())
        };
        self.changed = sim.pausing_change().cloned();
        let stops = stops || self.changed.is_some();
        if stops {
            (self.pace.is_paused, self.is_watching, self.steps) = (true, false, 0);
        }
        !stops
    }
}

fn can_run(sim: &Sim) -> bool {
    sim.is_in_past() || (sim.outcome().is_none() && !sim.is_dormant())
}

#[cfg(test)]
mod tests {
    use starloom_loader::load_fixture;
    use starloom_protocol::Setup;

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
        check(Clock { pace: Pace { is_paused: true, speed: 1.0 }, ..Clock::default() }, 2, (7, 10));
        check(Clock { is_watching: true, ..Clock::default() }, 20, (10, 10));
    }
}
