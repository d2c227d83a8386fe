//! Owns the simulation: begins matches, hands them commands and reloads, runs their ticks, and fills the match view.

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
use crate::view::{self, CatalogChanged, CueMessage, Frame, ME, MatchView, Step, last_for_menu};

pub const TICKS_A_SECOND: u64 = starloom_sim::TICKS_PER_SECOND as u64;
const TICK: f32 = 1.0 / TICKS_A_SECOND as f32;
/// Once a frame's ticks have taken this long, the match slows down so that the window stays usable.
const TICK_BUDGET: Duration = Duration::from_millis(50);

pub fn plugin(app: &mut App) {
    let steps = (Step::Reload, Step::Begin, Step::Prepare, Step::Turn, Step::Command, Step::Advance);
    app.insert_non_send(Session::default())
        .init_resource::<LocalPlayerView>()
        .add_message::<Begin>()
        .add_message::<PlayerCommand>()
        .add_message::<ScriptReport>()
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

/// Starts another match.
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
pub struct PlayerCommand(pub Command);

/// A script of the match has printed or failed.
#[derive(Message)]
pub struct ScriptReport(pub Report);

/// What the HUD shows besides the match view.
#[derive(Resource, Default)]
pub struct LocalPlayerView {
    pub player: PlayerView,
    /// The side that the player was last on, which they still are while dead.
    pub team: Option<Id>,
    pub setup: Option<Setup>,
    pub outcome: Option<Outcome>,
    /// Whether the match's mode has gone.
    pub is_dormant: bool,
}

impl LocalPlayerView {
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

fn reload(mut session: NonSendMut<Session>, match_view: Res<MatchView>, mut begin: MessageWriter<Begin>) {
    if session.is_backdrop && match_view.mode != last_for_menu(&match_view.catalog, Mode::NAME) {
        begin.write(Begin::Backdrop);
    } else if let Some(sim) = &mut session.sim {
        sim.reload(match_view.catalog.clone());
    }
}

pub fn begin(
    mut requests: MessageReader<Begin>,
    mut session: NonSendMut<Session>,
    (mut match_view, mut notices, mut menu): (ResMut<MatchView>, ResMut<Notices>, ResMut<Menu>),
    (launch, packs): (Res<Launch>, Res<Packs>),
    mut next: ResMut<NextState<Screen>>,
    mut commands: Commands,
) {
    let Some(request) = requests.read().last() else { return };
    let catalog = packs.loaded.as_ref().map_or(&match_view.catalog, |loaded| &loaded.catalog).clone();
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
    *match_view = MatchView {
        catalog: match_view.catalog.clone(),
        generation: match_view.generation + 1,
        mode,
        seed,
        ..default()
    };
    notices.faults.clear();
    commands.insert_resource(LocalPlayerView::default());
    if !session.is_backdrop {
        *menu = Menu::Closed;
        next.set(Screen::Match);
    }
}

fn advance(
    mut session: NonSendMut<Session>,
    mut match_view: ResMut<MatchView>,
    mut commanded: MessageReader<PlayerCommand>,
    mut cued: MessageWriter<CueMessage>,
    mut clock: ResMut<Clock>,
    (menu, launch, time): (Res<Menu>, Res<Launch>, Res<Time>),
) {
    let (Session { sim: Some(sim), lag, is_backdrop }, match_view) = (&mut *session, &mut *match_view) else { return };
    for PlayerCommand(command) in commanded.read().filter(|_| !*is_backdrop && launch.screenshot.is_none()) {
        sim.submit(ME, command.clone());
    }
    let can_run = |sim: &Sim| sim.is_in_past() || (sim.outcome().is_none() && !sim.is_dormant());
    let passed =
        if menu.pauses() || clock.is_paused || match_view.is_loading { 0.0 } else { time.delta_secs() * clock.speed };
    let due = match &launch.screenshot {
        _ if match_view.is_loading => 0,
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
            sim.view(&mut match_view.previous);
        }
        let player = |sim: &Sim| sim.entity(match_view.player?);
        let (before, goes_on) = (player(sim), clock.tick(sim));
        let is_turned = before.zip(player(sim)).is_some_and(|(before, now)| view::was_turned(&before, &now));
        if is_turned && !is_last {
            std::mem::swap(&mut match_view.previous, &mut match_view.current);
        }
        // The ticks that a screenshot hurries through are never seen, and the backdrop is not heard.
        let is_shown = |cue: &Cue| left < 20 && !(*is_backdrop && matches!(cue, Cue::Sound { .. }));
        cued.write_batch(sim.take_cues().into_iter().filter(is_shown).map(CueMessage));
        // A player who has been turned would turn back to their old aim, before the camera had followed.
        if is_last || is_turned || !goes_on || !can_run(sim) {
            break;
        }
    }
    sim.view(&mut match_view.current);
    *lag %= TICK;
    match_view.blend = if can_run(sim) && !clock.is_paused && launch.screenshot.is_none() { *lag / TICK } else { 1.0 };
    match_view.time = (sim.tick() as f64 + f64::from(match_view.blend)) / TICKS_A_SECOND as f64;
    match_view.delta = match launch.screenshot {
        Some(_) => (sim.tick() - first).min(4) as f32 * TICK,
        None if clock.is_paused || (can_run(sim) && sim.tick() - first < due) => (sim.tick() - first) as f32 * TICK,
        // Sparks die down after the end, too.
        None => passed,
    };
}

fn observe(
    mut session: NonSendMut<Session>,
    (mut match_view, mut player_view, mut notices): (ResMut<MatchView>, ResMut<LocalPlayerView>, ResMut<Notices>),
    (mut begin, mut reported): (MessageWriter<Begin>, MessageWriter<ScriptReport>),
    launch: Res<Launch>,
) {
    let Session { sim: Some(sim), is_backdrop, .. } = &mut *session else { return *player_view = default() };
    let mut reports = sim.take_reports();
    reports.retain(|report| !*is_backdrop || matches!(report, Report::Fault { .. }));
    notices.terminal.reported(&reports);
    reported.write_batch(reports.into_iter().map(ScriptReport));
    notices.faults = sim.faults();
    if *is_backdrop {
        // One that ends at once would start over in every frame.
        if sim.outcome().is_some() && sim.tick() > 10 * TICKS_A_SECOND && launch.screenshot.is_none() {
            begin.write(Begin::Backdrop);
        }
        return *player_view = default();
    }
    let (player, setup) = (sim.player(ME), sim.setup());
    match_view.drawings.clone_from(&player.drawings);
    (match_view.player, match_view.mode) = (player.entity, Some(setup.mode));
    let team = match_view.steered().map_or(player_view.team, |body| body.team);
    *player_view =
        LocalPlayerView { player, team, setup: Some(setup), outcome: sim.outcome(), is_dormant: sim.is_dormant() };
}
