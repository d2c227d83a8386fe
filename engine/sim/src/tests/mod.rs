//! Matches played from small inline packs.

mod combat;
mod damaged;
mod decisions;
mod history;
mod inspection;
mod maps;
mod movement;
mod placed;
mod reloads;
mod saves;
mod scripts;

use std::sync::Arc;

use starloom_kinds::EntityId;
use starloom_loader::{Catalog, load_fixture};

use crate::{PlayerId, Report, Setup, Sim, ThingView, View};

const PLAYER: PlayerId = PlayerId(1);

/// Put before each test's script.
const PRELUDE: &str = "local v = vector.create; ";

/// The pack `t`, with the mode `t:m`, which runs `mode`, and the behaviour `t:b`, which runs `tree`.
fn catalog(content: &str, mode: &str, tree: &str) -> Arc<Catalog> {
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
fn at_start(body: &str) -> String {
    format!("start = function(game) {body} end,")
}

/// A match with one player.
fn start(catalog: Arc<Catalog>) -> Sim {
    Sim::new(catalog, Setup { players: 1, ..Setup::new("t:m".into(), 1) }).unwrap()
}

/// Runs for a while with no script failing, and returns the log.
fn run(sim: &mut Sim, seconds: f32) -> Vec<String> {
    (0..crate::world::ticks(seconds)).for_each(|_| sim.step());
    let line = |report| match report {
        Report::Log { message, .. } => message,
        Report::Fault { diagnostic, .. } => panic!("{diagnostic:?}"),
    };
    sim.take_reports().into_iter().map(line).collect()
}

fn find(sim: &Sim, id: u64) -> Option<ThingView> {
    let mut view = View::default();
    sim.view(&mut view);
    view.thing(EntityId(id)).copied()
}

#[track_caller]
fn thing(sim: &Sim, id: u64) -> ThingView {
    find(sim, id).expect("it is alive")
}
