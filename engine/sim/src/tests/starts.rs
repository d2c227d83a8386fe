//! A `start` or a `migrate` takes effect once, and wholly or not at all.

use std::sync::Arc;

use starloom_loader::{Catalog, load_fixture};

use super::{ask, run, start};
use crate::{Report, Sim};

fn release(version: &str, handlers: &str) -> Arc<Catalog> {
    let loaded = load_fixture(&[
        ("bank/content/a.toml", "[rule.r]\nscript = 'scripts/r.lua'"),
        (
            "bank/scripts/r.lua",
            "return { exports = { add = function(game) game.memory.n = (game.memory.n or 0) + 1 return game.memory.n end } }",
        ),
        ("t/pack.toml", &format!("format = 1\nid = 't'\nversion = '{version}'\n[dependencies]\nbank = '*'")),
        ("t/content/a.toml", "[mode.m]\nscript = 'scripts/m.lua'\n[prop.p]"),
        ("t/scripts/m.lua", &format!("return {{ {handlers} }}")),
    ]);
    assert_eq!(loaded.diagnostics, []);
    loaded.catalog
}

fn faults_in_a_tick(sim: &mut Sim) -> usize {
    sim.step();
    sim.take_reports().iter().filter(|report| matches!(report, Report::Fault { .. })).count()
}

const GOLD: &str = "start = function(game)
    local chest = game:spawn('prop', 'p')
    game.memory.gold, chest.memory.bag, chest.stats.gold = 1, { gold = 1 }, 1
end";

fn migration(ending: &str) -> String {
    format!(
        "migrate = function(game, from)
            local chest = game:entities()[1]
            game.memory.gold *= 100 chest.memory.bag.gold *= 100 chest.stats.gold *= 100 game.memory.from = from
            {ending}
        end"
    )
}

fn gold(sim: &mut Sim) -> String {
    ask(sim, "game.memory.gold, e(1).memory.bag.gold, e(1).stats.gold, game.memory.from").unwrap()
}

#[test]
fn a_failed_start_is_undone_and_runs_once_it_is_fixed() {
    let handlers = |ending| {
        format!(
            "start = function(game)
                game.memory.n = (game.memory.n or 0) + game:call('bank:r', 'add')
                game:spawn('prop', 'p') game:after(0, 'later') game:emit('now') {ending}
            end,
            on = {{ joined = function() print('joined') end, spawned = function() print('spawned') end,
                ['t:now'] = function() print('now') end, ['t:later'] = function() print('later') end }}"
        )
    };
    let broken = release("1.0.0", &handlers("error('oops')"));
    let mut sim = start(broken.clone());
    assert_eq!(faults_in_a_tick(&mut sim), 1);
    sim.reload(broken);
    assert_eq!(run(&mut sim, 0.1), [""; 0]);
    assert_eq!((sim.faults()[0].1, ask(&mut sim, "game.memory.n, e(1)").unwrap()), (1, "nil, nil".into()));
    sim.reload(release("1.0.0", &handlers("")));
    assert_eq!(run(&mut sim, 0.1), ["joined", "spawned", "now", "later"]);
    assert_eq!(ask(&mut sim, "game.memory.n, #game:entities()").unwrap(), "1, 1");
}

#[test]
fn a_failed_migration_leaves_memory_as_it_was_for_the_next_release() {
    let mut sim = start(release("1.0.0", GOLD));
    sim.reload(release("2.0.0", &migration("error('oops')")));
    assert_eq!(faults_in_a_tick(&mut sim), 1);
    assert_eq!(gold(&mut sim), "1, 1, 1, nil");
    let mut sim = Sim::load(release("2.0.1", &migration("")), &sim.save().unwrap()).unwrap();
    run(&mut sim, 0.1);
    assert_eq!(gold(&mut sim), "100, 100, 100, \"1.0.0\"");
}

#[test]
fn a_timer_that_a_failed_migration_has_cancelled_still_fires() {
    let handlers = "start = function(game) game.memory.timer = game:after(1, 'ring') end,
        migrate = function(game) game:cancel(game.memory.timer) game:after(0, 'ring') error('oops') end,
        on = { ['t:ring'] = function(game) print(game.tick) end }";
    let mut sim = start(release("1.0.0", handlers));
    sim.reload(release("2.0.0", handlers));
    assert_eq!(faults_in_a_tick(&mut sim), 1);
    assert_eq!(run(&mut sim, 1.0), ["60"]);
}

#[test]
fn going_back_a_version_and_forward_again_migrates_once() {
    let mut sim = start(release("1.0.0", GOLD));
    for version in ["2.0.0", "1.0.0", "2.0.0-beta", "2.0.0+rebuilt", "2.0.0"] {
        sim.reload(release(version, &migration("")));
        run(&mut sim, 0.1);
    }
    assert_eq!(gold(&mut sim), "100, 100, 100, \"1.0.0\"");
}

#[test]
fn a_match_waits_for_its_mode_and_its_save_is_refused_without_it() {
    let (whole, without) = (release("1.0.0", GOLD), load_fixture(&[("other/content/a.toml", "")]).catalog);
    let mut sim = start(whole.clone());
    let refusal = Sim::load(without.clone(), &sim.save().unwrap()).err().unwrap();
    assert_eq!(refusal.message, "the save cannot be opened without its mode, `t:m`");
    sim.reload(without);
    sim.step();
    assert_eq!(sim.tick(), 0);
    sim.reload(whole);
    run(&mut sim, 1.0);
    assert_eq!((sim.tick(), gold(&mut sim)), (60, "1, 1, 1, nil".into()));
}
