//! Owns the simulation: begins matches, hands them commands and reloads, runs their ticks, and fills the stage.

mod clock;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use starloom_kinds::{Id, Kind, Mode};
use starloom_sim::{Command, Cue, Outcome, PlayerView, Report, Save, Setup, Sim};

pub use self::clock::Clock;
use crate::fatal::give_up;
use crate::launch::{Launch, Opening};
use crate::notices::Notices;
use crate::packs::Packs;
use crate::screen::{Menu, Screen};
use crate::view::{self, CatalogChanged, Cued, Frame, ME, Stage, Step, last_for_menu};

pub const TICKS_A_SECOND: u64 = starloom_sim::TICKS_PER_SECOND as u64;
const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
/// Once a frame's ticks have taken this long, the match slows down so that the window stays usable.
const TICK_BUDGET: Duration = Duration::from_millis(50);

pub fn plugin(app: &mut App) {
    let steps = (Step::Reload, Step::Begin, Step::Prepare, Step::Turn, Step::Command, Step::Advance);
    app.insert_non_send(Session::default())
        .init_resource::<Sight>()
        .add_message::<Begin>()
        .add_message::<Commanded>()
        .add_message::<Reported>()
        .configure_sets(Update, steps.chain().in_set(Frame::Simulate))
        .add_systems(OnEnter(Screen::Title), open)
        .add_systems(Update, (reload.run_if(on_message::<CatalogChanged>), begin).chain().in_set(Step::Begin))
        .add_systems(Update, (advance, observe).chain().in_set(Step::Advance))
        .add_plugins(clock::plugin);
}

/// The running match. It holds Lua, and so stays on the main thread.
#[derive(Default)]
pub struct Session {
    /// The match, unless there is nothing to play.
    pub sim: Option<Sim>,
    /// Whether the AI is playing it behind the menu.
    pub is_backdrop: bool,
    /// Seconds that have passed and have not been simulated.
    lag: f32,
}

/// Puts another match on the stage.
#[derive(Message, Clone)]
pub enum Begin {
    /// A new match.
    New(Setup),
    /// A saved one, and its file.
    Saved(Arc<Save>, PathBuf),
    /// The one behind the main menu.
    Backdrop,
}

/// A command of the player's, for the match.
#[derive(Message)]
pub struct Commanded(pub Command);

/// A script of the match has printed or failed.
#[derive(Message)]
pub struct Reported(pub Report);

/// What the HUD shows besides the stage.
#[derive(Resource, Default)]
pub struct Sight {
    pub player: PlayerView,
    /// The side that the player was last on, which they still are while dead.
    pub team: Option<Id>,
    pub setup: Option<Setup>,
    pub outcome: Option<Outcome>,
    /// Whether the match's mode has gone.
    pub is_dormant: bool,
}

impl Sight {
    /// Whether the match has ended or is on hold, so that a screen with buttons stands over it.
    pub fn is_over(&self) -> bool {
        self.outcome.is_some() || self.is_dormant
    }

    /// Whether a script has put up a widget that takes the pointer.
    pub fn has_modal(&self) -> bool {
        self.player.hud.iter().any(|(_, widget)| widget.is_modal)
    }
}

fn open(mut launch: ResMut<Launch>, packs: Res<Packs>, mut begin: MessageWriter<Begin>) {
    begin.write(match std::mem::take(&mut launch.opening) {
        Opening::Menu => Begin::Backdrop,
        Opening::Mode(find) => {
            let mode = packs.loaded.as_ref().and_then(|loaded| find(loaded).ok());
            mode.map_or(Begin::Backdrop, |mode| Begin::New(launch.setup(mode)))
        }
        Opening::Saved(save, file) => Begin::Saved(save, file),
    });
}

fn reload(mut session: NonSendMut<Session>, stage: Res<Stage>, mut begin: MessageWriter<Begin>) {
    if session.is_backdrop && stage.mode != last_for_menu(&stage.catalog, Mode::NAME) {
        begin.write(Begin::Backdrop);
    } else if let Some(sim) = &mut session.sim {
        sim.reload(stage.catalog.clone());
    }
}

pub fn begin(
    mut requests: MessageReader<Begin>,
    mut session: NonSendMut<Session>,
    (mut stage, mut notices, mut menu): (ResMut<Stage>, ResMut<Notices>, ResMut<Menu>),
    (launch, packs): (Res<Launch>, Res<Packs>),
    mut next: ResMut<NextState<Screen>>,
    mut commands: Commands,
) {
    let Some(request) = requests.read().last() else { return };
    let catalog = packs.loaded.as_ref().map_or(&stage.catalog, |loaded| &loaded.catalog).clone();
    let made = match request {
        Begin::New(setup) => Sim::new(catalog, setup.clone()).map(Some),
        Begin::Saved(save, _) => Sim::load(catalog, save).map(Some),
        Begin::Backdrop => {
            let setup = last_for_menu(&catalog, Mode::NAME).map(|mode| Setup { players: 0, ..launch.setup(mode) });
            Ok(setup.and_then(|setup| Sim::new(catalog, setup).ok()))
        }
    };
    let mut sim = match made {
        Ok(sim) => sim,
        Err(error) if launch.screenshot.is_some() => return commands.queue(give_up(error)),
        Err(error) => {
            if session.sim.is_none() {
                commands.write_message(Begin::Backdrop);
            }
            let causes = error.diagnostics.first().map(ToString::to_string);
            return notices
                .fail([error.message].into_iter().chain(causes).chain(error.help).collect::<Vec<_>>().join("\n"));
        }
    };
    sim.iter_mut().filter(|_| !matches!(request, Begin::Backdrop)).for_each(Sim::keep_history);
    *session = Session { sim, is_backdrop: matches!(request, Begin::Backdrop), lag: TICK };
    let setup = session.sim.as_ref().map(|sim| sim.setup());
    let (mode, seed) = setup.map_or((None, 0), |setup| (Some(setup.mode), setup.seed));
    *stage = Stage { catalog: stage.catalog.clone(), generation: stage.generation + 1, mode, seed, ..default() };
    notices.faults.clear();
    commands.insert_resource(Sight::default());
    if !session.is_backdrop {
        *menu = Menu::Closed;
        next.set(Screen::Match);
    }
}

fn advance(
    mut session: NonSendMut<Session>,
    mut stage: ResMut<Stage>,
    mut commanded: MessageReader<Commanded>,
    mut cued: MessageWriter<Cued>,
    mut clock: ResMut<Clock>,
    (menu, launch, time): (Res<Menu>, Res<Launch>, Res<Time>),
) {
    let (Session { sim: Some(sim), lag, is_backdrop }, stage) = (&mut *session, &mut *stage) else { return };
    for Commanded(command) in commanded.read().filter(|_| !*is_backdrop && launch.screenshot.is_none()) {
        sim.submit(ME, command.clone());
    }
    let can_run = |sim: &Sim| sim.is_in_past() || (sim.outcome().is_none() && !sim.is_dormant());
    let passed = if menu.pauses() || clock.is_paused { 0.0 } else { time.delta_secs() * clock.speed };
    let due = match &launch.screenshot {
        Some(screenshot) => screenshot.ticks.saturating_sub(sim.tick()),
        None if !can_run(sim) || menu.pauses() => {
            clock.steps = 0;
            0
        }
        None if clock.is_paused => clock.steps,
        None => {
            *lag += passed;
            (*lag / TICK) as u64
        }
    };
    let (started, first) = (Instant::now(), sim.tick());
    let budget = if launch.screenshot.is_some() { 20 * TICK_BUDGET } else { TICK_BUDGET };
    for left in (0..due).rev() {
        let is_last = left == 0 || started.elapsed() > budget;
        if is_last {
            sim.view(&mut stage.previous);
        }
        let player = |sim: &Sim| sim.thing(stage.player?);
        let (before, goes_on) = (player(sim), clock.tick(sim));
        let is_turned = before.zip(player(sim)).is_some_and(|(before, now)| view::was_turned(&before, &now));
        if is_turned && !is_last {
            std::mem::swap(&mut stage.previous, &mut stage.current);
        }
        // The ticks that a screenshot hurries through are never seen, and the backdrop is not heard.
        let is_shown = |cue: &Cue| left < 20 && !(*is_backdrop && matches!(cue, Cue::Sound { .. }));
        cued.write_batch(sim.take_cues().into_iter().filter(is_shown).map(Cued));
        // A player who has been turned would turn back to their old aim, before the camera had followed.
        if is_last || is_turned || !goes_on || !can_run(sim) {
            break;
        }
    }
    sim.view(&mut stage.current);
    *lag %= TICK;
    stage.blend = if can_run(sim) && !clock.is_paused && launch.screenshot.is_none() { *lag / TICK } else { 1.0 };
    stage.time = (sim.tick() as f64 + f64::from(stage.blend)) / TICKS_A_SECOND as f64;
    stage.delta = match launch.screenshot {
        Some(_) => (sim.tick() - first).min(4) as f32 * TICK,
        None if clock.is_paused || (can_run(sim) && sim.tick() - first < due) => (sim.tick() - first) as f32 * TICK,
        // Sparks die down after the end, too.
        None => passed,
    };
}

fn observe(
    mut session: NonSendMut<Session>,
    (mut stage, mut sight, mut notices): (ResMut<Stage>, ResMut<Sight>, ResMut<Notices>),
    (mut begin, mut reported): (MessageWriter<Begin>, MessageWriter<Reported>),
    launch: Res<Launch>,
) {
    let Session { sim: Some(sim), is_backdrop, .. } = &mut *session else { return *sight = default() };
    let mut reports = sim.take_reports();
    reports.retain(|report| !*is_backdrop || matches!(report, Report::Fault { .. }));
    notices.terminal.reported(&reports);
    reported.write_batch(reports.into_iter().map(Reported));
    notices.faults = sim.faults();
    if *is_backdrop {
        // One that ends at once would start over in every frame.
        if sim.outcome().is_some() && sim.tick() > 10 * TICKS_A_SECOND && launch.screenshot.is_none() {
            begin.write(Begin::Backdrop);
        }
        return *sight = default();
    }
    let (player, setup) = (sim.player(ME), sim.setup());
    (stage.player, stage.mode) = (player.entity, Some(setup.mode));
    let team = stage.steered().map_or(sight.team, |body| body.team);
    *sight = Sight { player, team, setup: Some(setup), outcome: sim.outcome(), is_dormant: sim.is_dormant() };
}
