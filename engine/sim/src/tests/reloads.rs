//! What lives keeps its state through an edit.

use super::*;
use starloom_pack::Code;

const SPAWN: &str = "game:spawn('planet', 'p') game:spawn('character', 'c', { position = v(0, 1, 0) }):damage(25)";

fn version(content: &str) -> Arc<Catalog> {
    let count =
        "bt.action('count', function(agent) agent.memory.n = (agent.memory.n or 0) + 1 print(agent.memory.n) end)";
    catalog(content, &at_start(SPAWN), count)
}

#[test]
fn health_keeps_its_fraction() {
    let mut sim = start(version("[planet.p]\n[character.c]"));
    sim.reload(version("[planet.p]\n[character.c]\nhealth = 200\nshield = 30"));
    assert_eq!((entity(&sim, 2).health, entity(&sim, 2).shield), ([150.0, 200.0], [30.0, 30.0]));
}

#[test]
fn whoever_stands_on_a_planet_follows_its_ground() {
    let with_radius = |radius: u32| {
        version(&format!("[character.c]\n[planet.p]\nradius = {radius}\nterrain = {{ height = 0, sea = 0 }}"))
    };
    let mut sim = start(with_radius(40));
    for radius in [50, 35] {
        run(&mut sim, 1.0);
        sim.reload(with_radius(radius));
        run(&mut sim, 3.0);
        assert!((entity(&sim, 2).position.length() - radius as f32).abs() < 0.01, "{:?}", entity(&sim, 2));
    }
}

#[test]
fn what_loses_its_definition_lies_dormant_and_comes_back_as_it_was() {
    let (with, without) = (version("[planet.p]\n[character.c]\nbehavior = 'b'"), version("[planet.p]"));
    let mut sim = start(with.clone());
    assert_eq!(run(&mut sim, 2.0 / 60.0), ["1", "2"]);
    let before = entity(&sim, 2);
    sim.reload(without.clone());
    assert!(
        matches!(&sim.take_reports()[..], [Report::Fault { diagnostic, .. }] if diagnostic.code == Code::LostDefinition)
    );
    assert_eq!((run(&mut sim, 1.0), find(&sim, 2).is_none()), (vec![], true));

    let mut sim = Sim::load(without, &sim.save().unwrap()).unwrap();
    sim.reload(with);
    assert_eq!(run(&mut sim, 1.0 / 60.0), ["3"]);
    assert_eq!((entity(&sim, 2).position, entity(&sim, 2).health), (before.position, before.health));
}

#[test]
fn a_renamed_definition_keeps_its_living() {
    let mut sim = start(version("[planet.p]\n[character.c]"));
    sim.reload(version("[planet.p]\n[character.d]\nformerly = ['c']\nhealth = 40"));
    assert_eq!((entity(&sim, 2).definition.as_str(), entity(&sim, 2).health), ("t:d", [30.0, 40.0]));
}

#[test]
fn a_behavior_can_be_given_and_taken_by_an_edit() {
    let walker = |fields: &str| {
        let walk = "bt.action('walk', function(agent) agent:move(v(1, 0, 0)) return bt.RUNNING end)";
        catalog(&format!("[character.c]\n{fields}"), &at_start("game:spawn('character', 'c')"), walk)
    };
    let mut sim = start(walker(""));
    for (fields, speed) in [("behavior = 'b'", 6.0), ("behavior = 'b'\nspeed = 9", 9.0), ("", 0.0)] {
        sim.reload(walker(fields));
        run(&mut sim, 0.5);
        assert_eq!(entity(&sim, 1).velocity.x, speed);
    }
}

#[test]
fn a_definition_that_a_script_holds_takes_a_field_that_is_edited_added_or_removed() {
    let mode = "start = function(game) game.memory.c = content.get('character', 'c') end,
        tick = function(game)
            local c = game.memory.c
            print(c == content.get('character', 'c'), c.health, c.stats.gold, c.behavior, c.speed)
        end";
    let version = |fields: &str| catalog(&format!("[character.c]\nspeed = 3\n{fields}"), mode, "");
    let mut sim = start(version("health = 5"));
    for (fields, expected) in [
        ("health = 6", "true\t6\tnil\tnil\t3"),
        ("health = 6\nstats.gold = 2\nbehavior = 'b'", "true\t6\t2\tt:b\t3"),
        ("health = 7\nstats = {}\nbehavior = 'b'", "true\t7\tnil\tt:b\t3"),
        ("health = 7", "true\t7\tnil\tnil\t3"),
    ] {
        sim.reload(version(fields));
        let mut loaded = Sim::load(sim.catalog(), &sim.save().unwrap()).unwrap();
        assert_eq!([&mut sim, &mut loaded].map(|sim| run(sim, 0.1).pop().unwrap()), [expected; 2]);
        assert_eq!(loaded.hash(), sim.hash());
    }
}

#[test]
fn a_definition_that_a_script_holds_takes_each_edit_to_its_kinds_defaults() {
    let script = "start = function(game) game.memory.gem = content.get('gem', 'ruby') end";
    let files = |worth: u32| {
        let kinds = format!(
            "[mode.m]\nscript = 'scripts/m.lua'\n[kind.gem.fields]\nworth = {{ type = 'number', default = {worth} }}"
        );
        [
            ("t/content/a.toml", kinds),
            ("t/content/b.toml", "[gem.ruby]".into()),
            ("t/scripts/m.lua", format!("return {{ {script} }}")),
        ]
    };
    let mut session = starloom_loader::Session::default();
    let mut version = |worth| {
        let packs = load_fixture(&files(worth)).packs.into_iter().map(|report| report.pack).collect();
        session.update(&starloom_pack::Scan { packs, diagnostics: Vec::new() }, &Default::default()).loaded.catalog
    };
    let mut sim = start(version(1));
    for worth in 2..5 {
        sim.reload(version(worth));
        assert_eq!(ask(&mut sim, "game.memory.gem.worth").unwrap(), worth.to_string());
    }
}

#[test]
fn a_definition_that_a_script_holds_follows_edits_after_it_has_been_away() {
    let version = |weapon: &str| catalog(weapon, &at_start("game.memory.gun = content.get('weapon', 'w')"), "");
    let mut sim = start(version("[weapon.w]\ndamage = 1"));
    for (weapon, damage) in
        [("[weapon.w]\ndamage = 2", "2"), ("", "2"), ("# gone", "2"), ("[weapon.w]\ndamage = 3", "3")]
    {
        sim.reload(version(weapon));
        assert_eq!(ask(&mut sim, "game.memory.gun.damage").unwrap(), damage);
    }
}

#[test]
fn an_edit_to_a_weapon_alone_goes_as_a_reload_of_everything_does() {
    let content = |damage: u32| {
        format!(
            "[character.c]\nweapons = ['w']\nbehavior = 'b'\nhealth = 1000\n[weapon.w]\ndamage = {damage}\ncooldown = 0.1"
        )
    };
    let spawn =
        at_start("for x = 0, 20, 20 do game:spawn('character', 'c', { position = v(x, 0, 0), team = `{x}` }) end");
    let version = |damage| catalog(&content(damage), &spawn, &always("agent:fire_at(agent:nearest_enemy())"));
    let mut session = starloom_loader::Session::default();
    let [first, second] = [1, 7].map(|damage| {
        let packs = version(damage).packs().iter().map(|loaded| loaded.pack.clone()).collect();
        session.update(&starloom_pack::Scan { packs, diagnostics: Vec::new() }, &Default::default()).loaded.catalog
    });
    assert_eq!(second.kinds_edited_since(&first), Some(vec!["weapon"]));
    let [quick, whole] = [second, version(7)].map(|edited| {
        let mut sim = start(first.clone());
        run(&mut sim, 0.5);
        sim.reload(edited);
        run(&mut sim, 1.0);
        assert!(entity(&sim, 1).health[0] < 950.0);
        sim.hash()
    });
    assert_eq!(quick, whole);
}
