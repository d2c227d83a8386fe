//! Matches played from small inline packs.

mod absent_packs;
mod attachments;
mod budgets;
mod carrying;
mod combat;
mod damaged;
mod decisions;
mod forged;
mod history;
mod inspection;
mod levels;
mod maps;
mod mechanisms;
mod modifiers;
mod movement;
mod past;
mod placed;
mod players;
mod registry;
mod reloads;
mod renames;
mod results;
mod saves;
mod scripts;
pub mod shots;
mod starts;
mod tracks;
mod vehicles;
mod visuals;
mod weapons;

use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_loader::{Catalog, load_fixture};

use crate::{EntityView, PlayerId, Report, Setup, Sim, SyncTest};

pub const PLAYER: PlayerId = PlayerId(1);

/// Put before each test's script.
const PRELUDE: &str = "local v = vector.create; ";

/// The pack `t`, with the mode `t:m`, which runs `mode`, and the behavior `t:b`, which runs `tree`.
pub fn catalog(content: &str, mode: &str, tree: &str) -> Arc<Catalog> {
    let content = format!(
        "[mode.m]\nscript = 'scripts/mode.lua'\npalette = true\n[behavior.b]\nscript = 'scripts/tree.lua'\n{content}"
    );
    let tree = format!("{PRELUDE}return {}", if tree.is_empty() { "bt.wait { seconds = 1 }" } else { tree });
    let mode = format!("{PRELUDE}return {{ {mode} }}");
    let loaded =
        load_fixture(&[("t/content/a.toml", &content), ("t/scripts/mode.lua", &mode), ("t/scripts/tree.lua", &tree)]);
    assert_eq!(loaded.diagnostics, []);
    loaded.catalog
}

/// The handler of a mode that runs `body` at the start.
pub fn at_start(body: &str) -> String {
    format!("start = function(game) {body} end,")
}

/// A match with one player.
pub fn start(catalog: Arc<Catalog>) -> Sim {
    let mut sim =
        Sim::unstarted(catalog, Setup { players: 1, ..Setup::new("t:m".into(), 1) }, Default::default()).unwrap();
    // No test may fail because the machine is busy.
    sim.scripts.set_time_limit(crate::save::REPLAY_TIME_LIMIT);
    sim.start();
    sim
}

/// Runs for a while with no script failing, and returns the log.
pub fn run(sim: &mut Sim, seconds: f32) -> Vec<String> {
    (0..crate::world::ticks(seconds)).for_each(|_| sim.step());
    let line = |report| match report {
        Report::Log { message, .. } => message,
        Report::Fault { diagnostic, .. } => panic!("{diagnostic:?}"),
    };
    sim.take_reports().into_iter().map(line).collect()
}

/// Like [`run`], beside a copy that is saved, loaded and reloaded, and that must go alike.
#[track_caller]
pub fn verify(sim: &mut Sim, seconds: f32) -> Vec<String> {
    let (mut lines, mut sync_test) = (run(sim, 0.0), SyncTest::of(sim).unwrap());
    for _ in 0..crate::world::ticks(seconds) {
        sim.step();
        let reports = sim.reports.clone();
        assert_eq!(sync_test.follow(sim, &reports).unwrap(), None);
        lines.extend(run(sim, 0.0));
    }
    lines
}

/// A level floor under ordinary gravity, as `t:floor`, for a script to spawn with its top at y = 0.
pub const ROOM: &str = "
    [prop.floor]
    collider = { size = [200, 4, 200], offset = [0, -4, 0] }
    [patch.mode.m]
    gravity = 'uniform'
";

/// A tree of one action, which runs `body` for ever.
pub fn always(body: &str) -> String {
    format!("bt.action('go', function(agent) local game = agent.game {body} return bt.RUNNING end)")
}

/// What a console line of the pack `t` gives. `e(N)` is the living entity that is Nth in spawn order.
#[track_caller]
pub fn ask(sim: &mut Sim, line: &str) -> Result<String, String> {
    let line = format!("(function(e) return {line} end)(function(n) return game:entities()[n] end)");
    sim.with_scripts(|scripts| scripts.console("t".into(), None, &line))
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: [f32; 3], within: f32) {
    assert!(found.distance(expected.into()) <= within, "{found} is not within {within} of {expected:?}");
}

pub fn find(sim: &Sim, id: u64) -> Option<EntityView> {
    sim.entity(EntityId(id))
}

#[track_caller]
pub fn entity(sim: &Sim, id: u64) -> EntityView {
    find(sim, id).expect("it is alive")
}

/// The player's character (2) stands on a floor.
pub fn room(character: &str, more: &str) -> Sim {
    let spawn = format!("game:spawn('prop', 'floor') game:control(1, game:spawn('character', 'c')) {more}");
    let mut sim = start(catalog(&format!("[character.c]\n{character}\n{ROOM}"), &at_start(&spawn), ""));
    run(&mut sim, 0.1);
    sim
}

/// Like [`ask`], for statements, in which `v` makes a vector.
pub fn tell(sim: &mut Sim, code: &str) -> Result<String, String> {
    ask(sim, &format!("(function(v) {code} end)(vector.create)"))
}
