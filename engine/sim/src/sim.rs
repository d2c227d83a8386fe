//! A running match.

use std::cell::{Ref, RefCell, RefMut};
use std::rc::Rc;
use std::sync::Arc;

use bevy::ecs::prelude::*;
use glam::Vec3;
use starloom_kinds::{EntityId, Mode};
use starloom_loader::Catalog;
use starloom_pack::{Code, Diagnostic, Error};
use starloom_script::{Decision, Output, Scripts, Stop, Storage, TreeView};
use tracing::debug_span;

use crate::history::{History, Input};
use crate::registry::{SimBuilder, Step, TickSchedule};
use crate::save::Replay;
use crate::space::Space;
use crate::world::{self, Content, Cues, Lookup, Match, lifecycle, placed, players, reload, views};
use crate::{
    Command, Cue, EntityView, Hit, Hud, HudChanges, MatchTotals, Occurrence, Outcome, PlayerId, PlayerView, Report,
    ScriptHost, Setup, View,
};

/// A match: its world, and the scripts that run it. It stays on the thread that made it, and shares nothing that can
/// change with any other match.
pub struct Sim {
    /// Shared with the scripts' bindings. No borrow of it is held across a call into Lua.
    pub(crate) host: Rc<RefCell<ScriptHost>>,
    pub(crate) scripts: Scripts,
    pub(crate) totals: MatchTotals,
    pub(crate) recording: Option<Replay>,
    pub(crate) history: Option<Box<History>>,
    /// What agents decided in the last tick, if they are traced.
    pub(crate) decided: Vec<Decision>,
    /// What has occurred since the last tick, while that is asked for.
    pub(crate) occurred: Option<Vec<Occurrence>>,
    /// Whether it is just as its setup made it, with no tick, command or reload since.
    pub(crate) is_untouched: bool,
    /// What it began with, for a replay, unless it has come from a save.
    pub(crate) storage_at_start: Storage,
    /// The calls that ran out of time in the last tick. The clock decides nothing else.
    pub(crate) stops: Vec<Stop>,
    /// Problems with what scripts keep, so that each is reported once.
    unsaveable: Vec<Diagnostic>,
    pub(crate) reports: Vec<Report>,
    schedule: TickSchedule,
}

impl Sim {
    /// Starts a match: the mode's and the rules' `start` run, and the players join.
    pub fn new(catalog: Arc<Catalog>, setup: Setup) -> Result<Self, Error> {
        Self::with_storage(catalog, setup, Storage::new())
    }

    /// Starts a match in which packs have what they stored in earlier ones.
    pub fn with_storage(catalog: Arc<Catalog>, setup: Setup, storage: Storage) -> Result<Self, Error> {
        let mut sim = Self::unstarted(catalog, setup, storage)?;
        sim.start();
        Ok(sim)
    }

    /// Starts another match in this one's place, under the newest packs. History, if it is kept, begins again, and a
    /// recording ends unfinished. After an error the old match goes on.
    pub fn reset(&mut self, setup: Setup) -> Result<(), Error> {
        let catalog = self.newest_catalog();
        if std::mem::replace(self, Self::new(catalog, setup)?).history.is_some() {
            self.keep_history();
        }
        Ok(())
    }

    pub(crate) fn unstarted(catalog: Arc<Catalog>, mut setup: Setup, storage: Storage) -> Result<Self, Error> {
        let Some(mode) = catalog.current_id("mode", setup.mode).filter(|&mode| catalog.get::<Mode>(mode).is_some())
        else {
            return Err(Error::new(format!("there is no mode `{}`", setup.mode))
                .with_help("`starloom list mode` shows the modes, and `starloom check` the packs that failed")
                .suggesting(&setup.mode, catalog.ids("mode")));
        };
        setup.mode = mode;
        let seed = setup.seed;
        let host = Rc::new(RefCell::new(ScriptHost(world::empty(catalog.clone(), setup))));
        let (api, schedule) = SimBuilder::with_all_features().finish();
        let mut scripts = Scripts::new(catalog, &api, host.clone(), mode, seed);
        scripts.set_storage(storage.clone());
        Ok(Self { storage_at_start: storage, ..Self::of(host, scripts, schedule) })
    }

    pub(crate) fn of(host: Rc<RefCell<ScriptHost>>, scripts: Scripts, schedule: TickSchedule) -> Self {
        Self {
            host,
            scripts,
            totals: MatchTotals::default(),
            recording: None,
            history: None,
            decided: Vec::new(),
            occurred: None,
            is_untouched: false,
            storage_at_start: Storage::new(),
            stops: Vec::new(),
            unsaveable: Vec::new(),
            reports: Vec::new(),
            schedule,
        }
    }

    pub(crate) fn start(&mut self) {
        let people = (1..=self.setup().players).map(PlayerId);
        people.for_each(|player| players::seat(&mut self.world_mut(), player));
        placed::follow_mode(&mut self.world_mut());
        self.with_scripts(Scripts::start_pending);
        placed::stand_on_new_planets(&mut self.world_mut());
        players::announce_all(&mut self.world_mut());
        self.handle_events();
        self.is_untouched = true;
    }

    /// Runs one tick, unless the match is over, or its mode is absent and would miss what happens.
    pub fn step(&mut self) {
        if self.outcome().is_none() && !self.is_dormant() {
            self.play_on();
            self.run_tick();
            self.remember_tick();
        }
    }

    pub(crate) fn run_tick(&mut self) {
        let _span = debug_span!("tick", tick = self.tick() + 1).entered();
        self.is_untouched = false;
        self.stops.clear();
        self.world_mut().resource_mut::<Match>().tick += 1;
        debug_span!("timers").in_scope(|| self.with_scripts(Scripts::begin_tick));
        debug_span!("tick_handlers").in_scope(|| self.with_scripts(Scripts::tick_handlers));
        debug_span!("think").in_scope(|| self.with_scripts(Scripts::think));

        self.schedule.run(&mut self.host.borrow_mut(), ..=Step::Fire);
        self.dispatch_events();
        self.schedule.run(&mut self.host.borrow_mut(), Step::Shots..);
        self.bill_workload();
        self.handle_events();
        self.world_mut().clear_trackers();
        self.gather_decisions();
    }

    /// A halt that came between two ticks counts as part of the second.
    fn gather_decisions(&mut self) {
        let tick = self.tick();
        self.decided.clear();
        self.scripts.take_decisions(&mut self.decided);
        self.decided.iter_mut().for_each(|decision| decision.tick = tick);
        self.recording.iter_mut().for_each(|replay| replay.decisions.add(tick, &self.decided));
    }

    /// Says why a player could not have given a command now. A host asks before it submits one.
    pub fn check(&self, player: PlayerId, command: &Command) -> Result<(), Error> {
        world::commands::check(&self.world(), player, command)
    }

    /// Carries out a player's command now, between two ticks.
    pub fn submit(&mut self, player: PlayerId, command: Command) {
        _ = self.take_input(Input::Command(player, command));
    }

    /// Swaps in new definitions and scripts now, between two ticks. Whatever is alive keeps its state.
    pub fn reload(&mut self, catalog: Arc<Catalog>) {
        _ = self.take_input(Input::Reload(catalog));
    }

    /// Only a console line has anything to say.
    pub(crate) fn apply_input(&mut self, input: &Input) -> Result<String, String> {
        self.record(input);
        match input {
            Input::Command(player, command) => {
                world::commands::apply(&mut self.world_mut(), *player, command);
                self.handle_events();
            }
            Input::Console(pack, agent, line) => {
                return self.with_scripts(|scripts| scripts.console(*pack, *agent, line));
            }
            Input::Reload(catalog) => {
                self.recording.iter_mut().for_each(|replay| replay.add_packs(catalog));
                let has_updated_entities = reload::reload(&mut self.world_mut(), catalog.clone());
                match has_updated_entities {
                    true => self.with_scripts(|scripts| scripts.reload(catalog.clone())),
                    false => self.with_scripts(|scripts| scripts.reload_with_same_agents(catalog.clone())),
                }
            }
        }
        Ok(String::new())
    }

    /// Lends the script runtime, then handles the events that it has caused.
    pub fn with_scripts<R>(&mut self, act: impl FnOnce(&mut Scripts) -> R) -> R {
        let result = act(&mut self.scripts);
        self.handle_events();
        result
    }

    /// Handles every queued event, and gathers what the scripts have said.
    pub(crate) fn handle_events(&mut self) {
        self.dispatch_events();
        while self.follow_suspensions() {
            self.dispatch_events();
        }
        self.mend_physics();
        self.gather_output();
    }

    pub(crate) fn gather_output(&mut self) {
        for output in self.scripts.take_output() {
            match output {
                Output::Log { tick, pack, message } => self.reports.push(Report::Log { tick, pack, message }),
                Output::Fault { tick, diagnostic } => self.reports.push(Report::Fault { tick, diagnostic, count: 1 }),
                Output::Repeated { tick, diagnostic, count } => {
                    self.reports.push(Report::Fault { tick, diagnostic, count })
                }
                Output::Stopped(stop) => {
                    self.stops.push(stop);
                    self.recording.iter_mut().for_each(|replay| replay.add_stop(stop));
                    self.history.iter_mut().for_each(|history| history.note_stop(stop));
                }
            }
        }
    }

    fn mend_physics(&mut self) {
        let Some(why) = lifecycle::mend_physics(&mut self.world_mut()) else { return };
        let diagnostic =
            Diagnostic::error(Code::PhysicsReset, format!("the physics failed, and was made again: {why}"))
                .with_help("if this match came from a save, that file is damaged; the match goes on, and may drift");
        self.reports.push(Report::Fault { tick: self.tick(), diagnostic, count: 1 });
    }

    fn record(&mut self, input: &Input) {
        let tick = self.tick();
        self.is_untouched = false;
        if let Some(replay) = &mut self.recording {
            replay.add(tick, input.into());
        }
    }

    pub(crate) fn report_once(&mut self, problems: Vec<Diagnostic>) {
        for diagnostic in problems {
            if !self.unsaveable.contains(&diagnostic) {
                self.unsaveable.push(diagnostic.clone());
                self.reports.push(Report::Fault { tick: self.tick(), diagnostic, count: 1 });
            }
        }
    }

    pub(crate) fn world(&self) -> Ref<'_, World> {
        Ref::map(self.host.borrow(), |host| &host.0)
    }

    pub(crate) fn world_mut(&self) -> RefMut<'_, World> {
        RefMut::map(self.host.borrow_mut(), |host| &mut host.0)
    }

    /// How many ticks have run.
    pub fn tick(&self) -> u64 {
        self.world().resource::<Match>().tick
    }

    /// How the match began.
    pub fn setup(&self) -> Setup {
        self.world().resource::<Match>().setup.clone()
    }

    /// That of the match which is to follow, once this one has finished with a `next`.
    pub fn next_setup(&self) -> Option<Setup> {
        let (mode, setup) = (self.outcome()?.next?, self.setup());
        Some(Setup { mode, seed: setup.seed.wrapping_add(1), ..setup })
    }

    /// The definitions in force.
    pub fn catalog(&self) -> Arc<Catalog> {
        self.world().resource::<Content>().catalog.clone()
    }

    /// Today's definitions. A match that has been rewound has older ones in force.
    pub fn newest_catalog(&self) -> Arc<Catalog> {
        self.history.as_ref().map_or_else(|| self.catalog(), |history| history.today.clone())
    }

    /// How the match ended, once it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.world().resource::<Match>().outcome.clone()
    }

    /// Whether the mode's pack has gone. The mode goes on from where it was when the pack returns.
    pub fn is_dormant(&self) -> bool {
        !self.world().resource::<Content>().has_mode
    }

    /// Totals of damage and kills.
    pub fn totals(&self) -> &MatchTotals {
        &self.totals
    }

    /// Fills `view` with the present moment, reusing its memory.
    pub fn view(&self, view: &mut View) {
        views::everything(&self.world(), view);
    }

    /// One entity of that view.
    pub fn entity(&self, id: EntityId) -> Option<EntityView> {
        views::entity(&self.world(), id)
    }

    /// The middle of a living entity's body.
    pub fn center(&self, id: EntityId) -> Option<Vec3> {
        self.world().component::<world::Body>(id).map(world::Body::center)
    }

    /// The living entities of the mode's `placed`, in order of key.
    pub fn placed(&self) -> Vec<(String, EntityId)> {
        placed::living(&self.world()).map(|(key, id)| (key.to_owned(), id)).collect()
    }

    /// What is shown to one player.
    pub fn player(&self, player: PlayerId) -> PlayerView {
        PlayerView { can_select: self.scripts.listens("world_select"), ..views::player(&self.world(), player) }
    }

    /// What scripts have put on one player's screen and maps.
    pub fn hud(&self, player: PlayerId) -> Hud {
        world::hud::visible::hud(&self.world(), player)
    }

    /// How that differs from what is `known`.
    pub fn hud_changes(&self, player: PlayerId, known: &Hud) -> HudChanges {
        world::hud::visible::changes(&self.world(), player, known)
    }

    /// The first hit on a line, other than `ignore` and the vehicle that it is aboard.
    pub fn raycast(&self, origin: Vec3, direction: Vec3, length: f32, ignore: Option<EntityId>) -> Option<Hit> {
        let ignore = ignore.map(|id| self.world().carrier(id));
        self.raycast_among(origin, direction, length, |other| Some(other) != ignore)
    }

    /// What a line meets first, of ground, scenery and the entities for which `counts` holds.
    pub fn raycast_among(
        &self,
        origin: Vec3,
        direction: Vec3,
        length: f32,
        counts: impl Fn(EntityId) -> bool,
    ) -> Option<Hit> {
        self.world().resource::<Space>().raycast(origin, direction, length, |other| counts(other.id))
    }

    /// The way that someone standing at `point` would call up, if anything pulls there.
    pub fn up(&self, point: Vec3) -> Option<Vec3> {
        self.world().resource::<Space>().up(point)
    }

    /// The ground straight below or above `point`, if that is in a planet's zone.
    pub fn ground_below(&self, point: Vec3) -> Option<Vec3> {
        Some(self.world().resource::<Space>().planet_at(point)?.ground_at(point))
    }

    /// The name of the leaf that an agent's tree is running.
    pub fn doing(&self, entity: EntityId) -> Option<String> {
        self.scripts.activity(entity)
    }

    /// An agent's tree, with the state of each node.
    pub fn tree(&self, entity: EntityId) -> Option<TreeView> {
        self.scripts.inspect(entity)
    }

    /// What there has been to see and hear since this was last called.
    pub fn take_cues(&mut self) -> Vec<Cue> {
        std::mem::take(&mut self.world_mut().resource_mut::<Cues>().0)
    }

    /// The logs and faults since this was last called.
    pub fn take_reports(&mut self) -> Vec<Report> {
        std::mem::take(&mut self.reports)
    }

    /// Every script fault so far, with how often it has happened.
    pub fn faults(&self) -> Vec<(Diagnostic, u64)> {
        self.scripts.faults()
    }
}
