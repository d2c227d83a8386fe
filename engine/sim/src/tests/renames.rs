//! An old id works wherever an id does, and what comes back is the new one.

use std::sync::Arc;

use starloom_loader::{Catalog, load_fixture};

use super::{PLAYER, ask, at_start, catalog, run, start};
use crate::{Report, Setup, Sim};

#[test]
fn scripts_give_old_ids_and_get_new_ones() {
    let mode = at_start("local c = game:spawn('character', 'dog', { behavior = 'b1' }) c:equip('w1')");
    let content = |[c, w, b]: [&str; 3]| format!("[character.{c}\n[weapon.{w}\n[behavior.{b}\nextends = 'b'");
    let mut sim = start(catalog(&content(["dog]", "w1]", "b1]"]), &mode, ""));
    let renamed = ["wolf]\nformerly = ['dog']", "w2]\nformerly = ['w1']", "b2]\nformerly = ['b1']"];
    sim.reload(catalog(&content(renamed), &mode, ""));
    assert_eq!(ask(&mut sim, "e(1).definition, e(1).weapon, e(1).behavior").unwrap(), r#""t:wolf", "t:w2", "t:b2""#);
    assert_eq!(ask(&mut sim, "#game:entities { definition = 'dog' }").unwrap(), "1");
    let resolved = ask(&mut sim, "content.resolve('weapon', 'w1'), content.resolve('weapon', 'none')");
    assert_eq!(resolved.unwrap(), r#""t:w2", nil"#);
}

#[test]
fn a_lobby_takes_an_old_id() {
    let catalog =
        catalog("[patch.mode.m]\nchoices.gun.kind = 'weapon'\n[weapon.a]\n[weapon.new]\nformerly = ['old']", "", "");
    let mut setup = Setup::new("t:m".into(), 1);
    crate::choose(&mut setup, &catalog, "gun", "t:old").unwrap();
    assert_eq!(ask(&mut Sim::new(catalog, setup).unwrap(), "game.choices.gun").unwrap(), r#""t:new""#);
}

#[test]
fn a_renamed_key_keeps_its_entity_and_its_dead() {
    let placed = |a, b| format!("[prop.p]\n[patch.mode.m.placed]\n{a}\n{b}");
    let mut sim = start(catalog(&placed("boss = { prop = 'p' }", "door = { prop = 'p' }"), "", ""));
    ask(&mut sim, "game:placed('boss'):remove()").unwrap();
    let renamed = placed("king = { prop = 'p', formerly = ['boss'] }", "gate = { prop = 'p', formerly = ['door'] }");
    sim.reload(catalog(&renamed, "", ""));
    let found = ask(&mut sim, "game:placed('king'), game:placed('gate').id, game:placed('door').id, #game:entities()");
    assert_eq!(found.unwrap(), "nil, 2, 2, 1");
}

/// The mode's pack, which knows the mod only by its first id, `frost`, and the mod under `id`.
fn with_mod(id: &str, manifest: &str) -> Arc<Catalog> {
    let rule = "return { start = function(game)
            local yeti = game:spawn('character', 'yeti')
            game.memory.cold, yeti.memory.age = 7, 9
            yeti:modify('big', { health = 2 }) game:hud('note', { text = 'brr' }) game:after(1, 'thaw')
        end,
        exports = { ask = function(game) return game.memory.cold, game:entities()[1].memory.age, settings.chill end } }";
    let mode =
        "local lib = require('@frost/lib') return { on = { ['frost:thaw'] = function() print(lib, packs.frost) end } }";
    let loaded = load_fixture(&[
        ("t/pack.toml", "format = 1\nid = 't'\nversion = '1.0.0'\n[dependencies]\nfrost = '*'"),
        ("t/content/a.toml", "[mode.m]\nscript = 'scripts/m.lua'"),
        ("t/scripts/m.lua", mode),
        (&format!("{id}/pack.toml"), &format!("format = 1\nid = '{id}'\nversion = '1.0.0'\n{manifest}")),
        (&format!("{id}/content/a.toml"), "[rule.r]\nscript = 'scripts/r.lua'\n[character.yeti]\nhealth = 10"),
        (&format!("{id}/scripts/r.lua"), rule),
        (&format!("{id}/scripts/lib/lib.lua"), "return 'thawed'"),
    ]);
    assert_eq!(loaded.errors().count(), 0, "{:?}", loaded.diagnostics);
    loaded.catalog
}

#[test]
fn a_renamed_pack_keeps_all_its_state() {
    let mut live = start(with_mod("frost", "[settings.chill]\ntype = 'number'\ndefault = 3"));
    let renamed =
        with_mod("ice", "formerly = ['frost']\n[settings.cold]\ntype = 'number'\ndefault = 3\nformerly = ['chill']");
    let loaded = Sim::load(renamed.clone(), &live.save().unwrap()).unwrap();
    live.reload(renamed);
    for mut sim in [live, loaded] {
        assert_eq!(run(&mut sim, 1.0), ["thawed\t1.0.0"]);
        assert_eq!(ask(&mut sim, "game:call('frost:r', 'ask')").unwrap(), "7, 9, 3");
        assert_eq!(ask(&mut sim, "e(1).definition, e(1).max_health, e(2)").unwrap(), r#""ice:yeti", 20, nil"#);
        assert!(sim.hud(PLAYER).widgets.keys().eq([&("ice".into(), "note".into())]));
    }
}

#[test]
fn what_would_do_nothing_gets_a_warning_at_its_line() {
    for (body, words) in [
        ("game:entities { definition = 'wlof' }", "did you mean `t:wolf`?"),
        ("game:spawn('prop', 'p'):set_behavior('b')", "does nothing on a prop"),
        ("game:spawn('prop', 'p'):move_to(vector.one)", "takes no orders"),
        ("game:spawn('prop', 'p', { behavior = 'b' })", "does nothing on a prop"),
    ] {
        let mode = at_start(&format!("game:entities {{ definition = 'optional:wolf' }}\nfor _ = 1, 20 do {body} end"));
        let reports = start(catalog("[character.wolf]\n[prop.p]", &mode, "")).take_reports();
        let [Report::Fault { diagnostic, .. }] = &reports[..] else { panic!("{reports:?}") };
        assert!(!diagnostic.is_error() && diagnostic.line == Some(2) && diagnostic.to_string().contains(words));
    }
}
