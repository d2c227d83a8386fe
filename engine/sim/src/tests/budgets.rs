//! One pack's mistake stalls neither the match nor another pack.

use std::sync::Arc;

use starloom_loader::{Catalog, load_fixture};
use starloom_pack::Diagnostic;

use super::{PRELUDE, ask, start};
use crate::world::{MAX_SHOTS, Shots};
use crate::{Report, Sim, SyncTest};

/// The mode `t:m` with its library `lib`, and unless `rule` is empty, the mod `bad`. `tree` is `bad:b` and `lib:b`.
struct Packs<'a> {
    mode: &'a str,
    rule: &'a str,
    content: &'a str,
    tree: &'a str,
}

const NOTHING: Packs = Packs { mode: "", rule: "", content: "", tree: "" };
const COUNTING: &str = "tick = function(game) game.memory.ticks = (game.memory.ticks or 0) + 1 end,";
/// Takes about a million steps, and next to no time.
const HEAVY: &str = "table.move({}, 1, 16e3, 1) for _ = 1, 999 do string.rep('', 64e3) end";

impl Packs<'_> {
    fn catalog(&self) -> Arc<Catalog> {
        let script = |handlers| format!("{PRELUDE}return {{ {handlers} }}");
        let tree = format!("return bt.action('go', function(agent) {} return bt.RUNNING end)", self.tree);
        let manifest = |id| format!("format = 1\nid = '{id}'\nversion = '1.0.0'\n[dependencies]\nlib = '*'");
        let own = |kind| format!("[{kind}]\nscript = 'scripts/main.lua'\n[behavior.b]\nscript = 'scripts/b.lua'\n");
        let library = "exports = { work = function(_, steps) string.rep('', 64 * steps) return 'done' end,
            later = function(game) for _ = 1, 500 do game:every(0, 'x') end end }";
        let mut files = vec![
            ("lib/content/a.toml", own("rule.r") + "[character.c]\nbehavior = 'b'"),
            ("lib/scripts/main.lua", script(library)),
            ("lib/scripts/b.lua", tree.clone()),
            ("t/pack.toml", manifest("t")),
            ("t/content/a.toml", own("mode.m")),
            ("t/scripts/main.lua", script(self.mode)),
            ("t/scripts/b.lua", tree.clone()),
        ];
        if !self.rule.is_empty() {
            files.extend([
                ("bad/pack.toml", manifest("bad")),
                ("bad/content/a.toml", own("rule.r") + self.content),
                ("bad/scripts/main.lua", script(self.rule)),
                ("bad/scripts/b.lua", tree),
            ]);
        }
        let loaded = load_fixture(&files.iter().map(|(path, text)| (*path, text.as_str())).collect::<Vec<_>>());
        assert_eq!(loaded.diagnostics, []);
        loaded.catalog
    }
}

/// Runs for some ticks, and gives the problems.
fn play(sim: &mut Sim, ticks: u32) -> Vec<Diagnostic> {
    (0..ticks).for_each(|_| sim.step());
    let problem =
        |report| if let Report::Fault { diagnostic, count: 1, .. } = report { Some(diagnostic) } else { None };
    sim.take_reports().into_iter().filter_map(problem).collect()
}

/// The packs that problems with this code name.
fn named(problems: &[Diagnostic], code: &str) -> Vec<String> {
    problems.iter().filter(|it| it.code.as_str() == code).filter_map(|it| it.pack.clone()).collect()
}

fn spawning(count: u32, kind: &str, id: &str, spacing: u32) -> String {
    let spawn = format!("game:spawn('{kind}', '{id}', {{ position = v(n * {spacing}, 0, 0) }})");
    format!("start = function(game) for n = 1, {count} do {spawn} end end,")
}

#[test]
fn a_runaway_pack_is_suspended_and_named_and_the_mode_goes_on() {
    let heavy_tick = format!("tick = function() for _ = 1, 3 do {HEAVY} end end");
    for rule in [
        "tick = function(game) game:emit('x') end, on = { ['bad:x'] = function(game) game:emit('x') game:emit('x') end }",
        "start = function(game) game:every(0, 'x') end, on = { ['bad:x'] = function(game) game:every(0, 'x') end }",
        "tick = function(game) for _ = 1, 3 do game:call('lib:r', 'work', 1e6) end end",
        "tick = function(game) game:call('lib:r', 'later') end",
        &heavy_tick,
    ] {
        let mut sim = start(Packs { mode: COUNTING, rule, ..NOTHING }.catalog());
        let problems = play(&mut sim, 60);
        assert_eq!(named(&problems, "pack-suspended"), ["bad"], "{rule}: {problems:?}");
        assert_eq!(play(&mut sim, 10), []);
        assert_eq!(ask(&mut sim, "game.memory.ticks, game:call('lib:r', 'work', 1)").unwrap(), "70, \"done\"");
    }
}

#[test]
fn a_ray_is_billed_for_all_that_it_has_to_test() {
    let rays = |length| {
        let tick =
            format!("tick = function(game) for _ = 1, 600 do game:raycast(v(0, 9, 0), v(1, 0, 0), {length}) end end");
        let rule = spawning(1000, "prop", "p", 3) + &tick;
        named(
            &play(&mut start(Packs { rule: &rule, content: "[prop.p]\nmass = 1", ..NOTHING }.catalog()), 45),
            "pack-suspended",
        )
    };
    assert_eq!((rays(1), rays(3000)), (vec![], vec!["bad".into()]));
}

#[test]
fn a_suspension_outlasts_a_save_and_is_lifted_by_an_edit() {
    let rule = format!("tick = function(game) print('alive') for _ = 1, 4 do {HEAVY} end end");
    let catalog = Packs { rule: &rule, ..NOTHING }.catalog();
    let is_alive = |sim: &mut Sim| {
        sim.take_reports();
        sim.step();
        !sim.take_reports().is_empty()
    };
    let mut sim = start(catalog.clone());
    play(&mut sim, 30);
    sim.reload(catalog.clone());
    assert!(!is_alive(&mut sim));
    let folder = tempfile::tempdir().unwrap();
    sim.save().unwrap().write(&folder.path().join("s")).unwrap();
    let save = crate::Save::read(&folder.path().join("s")).unwrap();
    let mut loaded = Sim::load(catalog, &save).unwrap();
    assert_eq!(named(&play(&mut loaded, 0), "pack-suspended"), ["bad"]);
    assert!(!is_alive(&mut loaded));
    let under_other_packs = Packs { rule: &rule, mode: "tick = function() end", ..NOTHING }.catalog();
    assert!(is_alive(&mut Sim::load(under_other_packs, &save).unwrap()));
    sim.reload(Packs { rule: "tick = function() print('alive') end", ..NOTHING }.catalog());
    assert!(is_alive(&mut sim));
}

#[test]
fn trees_over_budget_take_turns_and_the_match_repeats() {
    let tree = format!("agent.memory.thinks = (agent.memory.thinks or 0) + 1 {HEAVY}");
    let mut sim = start(Packs { mode: &spawning(4, "character", "lib:c", 3), tree: &tree, ..NOTHING }.catalog());
    let (mut sync_test, mut problems) = (SyncTest::of(&mut sim).unwrap(), Vec::new());
    for _ in 0..300 {
        problems.extend(play(&mut sim, 1));
        assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None);
    }
    assert_eq!((named(&problems, "pack-budget"), problems.len()), (vec!["t".to_owned()], 1));
    for agent in 1..=4 {
        let line = format!("game:entities()[{agent}].memory.thinks");
        let thinks: u32 = sim.with_scripts(|it| it.console("lib".into(), None, &line)).unwrap().parse().unwrap();
        assert!((25..45).contains(&thinks), "{thinks}");
    }
}

#[test]
fn the_pack_that_spawns_the_agents_pays_for_a_librarys_tree() {
    let rule = spawning(50, "character", "lib:c", 3);
    let mut sim = start(Packs { rule: &rule, tree: HEAVY, ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 200), "pack-suspended"), ["bad"]);
}

#[test]
fn bad_arguments_stop_an_export_for_their_caller_alone() {
    let rule = "tick = function(game) pcall(game.call, game, 'lib:r', 'work', 1e12) end";
    let mut sim = start(Packs { rule, ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 5), "script-suspended"), ["bad"]);
    assert_eq!(ask(&mut sim, "game:call('lib:r', 'work', 1)").unwrap(), "\"done\"");
}

#[test]
fn a_flood_of_events_is_paid_for_by_its_sender() {
    let mode = "on = { ['bad:x'] = function() string.rep('', 64 * 5000) end }";
    let rule = "tick = function(game) for _ = 1, 1000 do game:emit('x') end end";
    assert_eq!(named(&play(&mut start(Packs { mode, rule, ..NOTHING }.catalog()), 30), "pack-suspended"), ["bad"]);
}

#[test]
fn a_mods_crowd_lies_dormant_and_the_mode_that_searched_it_goes_on() {
    let mode = "tick = function(game) for _, e in game:entities() do e:nearby(10, { team = 'x' }) end game.memory.tick = game.tick end";
    let rule = spawning(2000, "prop", "p", 0);
    let packs = Packs { mode, rule: &rule, content: "[prop.p]", ..NOTHING };
    let mut sim = start(packs.catalog());
    let problems = play(&mut sim, 5);
    assert_eq!(
        (named(&problems, "pack-suspended"), named(&problems, "script-suspended")),
        (vec!["bad".into()], vec![])
    );
    assert_eq!(ask(&mut sim, "game.memory.tick, #game:entities()").unwrap(), "5, 0");
    sim.reload(Packs { content: "[prop.p]\nhealth = 5", ..packs }.catalog());
    assert_eq!(ask(&mut sim, "#game:entities()").unwrap(), "2000");
}

#[test]
fn a_suspended_mods_planet_stays_even_across_a_load() {
    let mode = "tick = function(game) for _, e in game:entities() do e:nearby(10, { team = 'x' }) end end";
    let rule =
        spawning(2000, "prop", "p", 0).replace("for n", "game:spawn('planet', 'p', { position = v(999, 0, 0) }) for n");
    let mut sim = start(Packs { mode, rule: &rule, content: "[prop.p]\n[planet.p]", ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 5), "pack-suspended"), ["bad"]);
    let mut loaded = Sim::load(sim.catalog(), &sim.save().unwrap()).unwrap();
    assert_eq!([&mut sim, &mut loaded].map(|sim| ask(sim, "#game:entities()").unwrap()), ["1", "1"]);
}

#[test]
fn a_mods_crowd_is_not_blamed_for_the_modes_own_slowness() {
    let rule = spawning(2000, "prop", "p", 3);
    let heavy = format!("tick = function(game) game:entities {{ kind = 'vehicle' }} for _ = 1, 4 do {HEAVY} end end");
    let mut sim = start(Packs { mode: &heavy, rule: &rule, content: "[prop.p]", ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 30), "pack-suspended"), ["t"]);
    let (endless, rule) =
        ("tick = function(game) while true do game:entities() end end", spawning(300, "prop", "p", 3));
    let problems = play(&mut start(Packs { mode: endless, rule: &rule, content: "[prop.p]", ..NOTHING }.catalog()), 3);
    assert_eq!((named(&problems, "script-suspended"), named(&problems, "pack-suspended")), (vec!["t".into()], vec![]));
}

#[test]
fn a_mod_pays_for_its_crowd_in_the_games_triggers() {
    let content =
        "[prop.zone]\ncollider.shape = 'none'\ntrigger = { shape = 'sphere', size = [1e4, 1e4, 1e4] }\n[character.c]";
    let (mode, rule) = (spawning(250, "prop", "bad:zone", 0), spawning(1600, "character", "c", 3));
    let mut sim = start(Packs { mode: &mode, rule: &rule, content, ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 60), "pack-suspended"), ["bad"]);
}

#[test]
fn a_pile_of_triggers_is_bounded_and_then_suspended() {
    let content = "[prop.p]\nmass = 1\ntrigger = { shape = 'sphere', size = [2, 2, 2] }";
    let mode = "on = { entered = function(game) game.memory.entered = true end }";
    let mut sim = start(Packs { mode, rule: &spawning(1000, "prop", "p", 0), content, ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 60), "pack-suspended"), ["bad"]);
}

#[test]
fn a_weapon_with_no_cooldown_loses_its_own_oldest_shots() {
    let content = "[weapon.w]\ncooldown = 0\npellets = 50\nrange = 1e4\n[character.c]\nweapons = ['w']\nbehavior = 'b'";
    let (rule, tree) = (spawning(10, "character", "c", 3), "agent:fire_at(agent.position + vector.create(0, 0, 99))");
    let mut sim = start(Packs { rule: &rule, content, tree, ..NOTHING }.catalog());
    assert_eq!(named(&play(&mut sim, 30), "too-many-shots"), ["bad"]);
    assert!((MAX_SHOTS - 500..=MAX_SHOTS).contains(&sim.world().resource::<Shots>().flying.len()));
}

#[test]
fn all_that_the_engine_holds_for_a_pack_has_one_limit_and_is_given_back() {
    let mut sim = start(Packs { content: "[prop.p]", rule: " ", ..NOTHING }.catalog());
    let mut ask = |line: &str| ask(&mut sim, &format!("(function() local text = ('x'):rep(6e4) {line} end)()"));
    let stats = "for _ = 1, 750 do game:spawn('prop', 'bad:p').stats.text = text end";
    ask(stats).unwrap();
    ask("for _ = 1, 750 do game:after(99, 'x', { text }) end").unwrap();
    let widgets = "for n = 1, 750 do game:mark(`{n}`, { at = { star = 1 }, label = { text = text } }) end";
    for line in [widgets, stats, "game:emit('x', { text })", "game:hud('x', { text = text })"] {
        assert!(ask(line).unwrap_err().contains("already holds 128 MiB"), "{line}");
    }
    ask("for _, prop in game:entities() do prop:remove() end").unwrap();
    ask("for _ = 1, 700 do game:emit('x', { text }) end").unwrap();
    ask("for _ = 1, 700 do game:emit('x', { text }) end").unwrap();
}

#[test]
fn a_suspended_script_is_named_on_loading_and_pardoned_if_the_packs_differ() {
    let mode = "tick = function() string.rep('', 1e12) end";
    let catalog = Packs { mode, rule: " ", ..NOTHING }.catalog();
    let mut sim = start(catalog.clone());
    play(&mut sim, 3);
    let save = sim.save().unwrap();
    assert_eq!(named(&play(&mut Sim::load(catalog, &save).unwrap(), 1), "script-suspended"), ["t"]);
    let problems = play(&mut Sim::load(Packs { mode, ..NOTHING }.catalog(), &save).unwrap(), 1);
    assert_eq!((named(&problems, "script-steps"), problems.len()), (vec!["t".into()], 1));
}
