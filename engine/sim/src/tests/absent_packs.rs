//! What a match keeps while a mod is away, or when an update changes what it is made of.

use super::*;

/// The pack `t`, and unless `added` is empty, the mod `x` with that content.
fn packs(own: &str, added: &str) -> Arc<Catalog> {
    let own = format!(
        "[mode.m]\n[prop.chest]\nhealth = 10\n[prop.fort]\n[character.c]\nbehavior = 'idle'
        [behavior.idle]\nscript = 'scripts/idle.lua'\n{own}"
    );
    let counter = "return { start = function(game) game.memory.n = 7 print('started') end,
        exports = { n = function(game) return game.memory.n end } }";
    let mut files = vec![
        ("t/content/a.toml", own.as_str()),
        ("t/scripts/idle.lua", "return bt.wait { seconds = 1 }"),
        ("t/scripts/counter.lua", counter),
    ];
    if !added.is_empty() {
        files.extend([
            ("x/pack.toml", "format = 1\nid = 'x'\nversion = '1.0.0'\n[dependencies]\nt = '*'"),
            ("x/content/a.toml", added),
            ("x/scripts/give.lua", "return bt.once { bt.action('give', function() print('reward') end) }"),
            ("x/scripts/counter.lua", counter),
        ]);
    }
    let loaded = load_fixture(&files);
    assert_eq!(loaded.errors().count(), 0, "{:?}", loaded.diagnostics);
    loaded.catalog
}

/// The two ways in which a match meets other packs.
const CHANGES: [fn(&mut Sim, Arc<Catalog>); 2] = [Sim::reload, |sim, catalog| {
    *sim = Sim::load(catalog, &sim.save().unwrap().reencoded().unwrap()).unwrap();
}];

#[test]
fn what_an_absent_mod_placed_or_mounted_comes_back_as_it_was() {
    let own = "[mode.m.placed]\nfort.prop = 'fort'";
    let added = "[patch.mode.'t:m']\nplaced.boss = { prop = 't:chest' }\nplaced.loot = { prop = 't:chest' }
        [patch.prop.'t:fort']\nmounts.safe = { prop = 't:chest' }";
    for change in CHANGES {
        let mut sim = start(packs(own, added));
        let (loot, safe) = ("game:placed('loot')", "game:placed('fort'):mounted().safe");
        ask(&mut sim, &format!("game:placed('boss'):remove(), {loot}:damage(3), {safe}:damage(4)")).unwrap();
        ask(&mut sim, &format!("table.insert({loot}.memory, 70)")).unwrap();
        for _ in 0..2 {
            change(&mut sim, packs(own, ""));
            assert_eq!(ask(&mut sim, "#game:entities()").unwrap(), "1");
        }
        change(&mut sim, packs(own, added));
        let found = ask(&mut sim, &format!("game:placed('boss'), {loot}.memory[1], {loot}.health, {safe}.health"));
        assert_eq!(found.unwrap(), "nil, 70, 7, 6");

        change(&mut sim, packs(own, ""));
        change(&mut sim, packs(own, "[prop.other]"));
        assert_eq!(
            sim.world().resource::<crate::world::EntityIndex>().dormant.len(),
            0,
            "it has come back without them"
        );
    }
}

#[test]
fn another_definition_under_a_key_keeps_the_entity() {
    let own = "[mode.m.placed]\na.prop = 'chest'";
    let bigger = "[prop.big]\nhealth = 100\n[patch.mode.'t:m']\nplaced.a.prop = 'big'";
    for change in CHANGES {
        let mut sim = start(packs(own, ""));
        ask(&mut sim, "table.insert(e(1).memory, 70), e(1):damage(5)").unwrap();
        for (catalog, expected) in [
            (packs(own, bigger), r#""x:big", 0.5, 70, 1"#),
            (packs(own, ""), r#""t:chest", 0.5, 70, 1"#),
            (packs("[mode.m.placed]\na.character = 'c'", ""), r#""t:c", 0.5, 70, 1"#),
        ] {
            change(&mut sim, catalog);
            let found =
                ask(&mut sim, "e(1).definition, e(1).health / e(1).max_health, e(1).memory[1], #game:entities()");
            assert_eq!(found.unwrap(), expected);
        }
        assert_eq!(sim.agents(), [EntityId(1)]);
    }
}

#[test]
fn an_absent_mods_tree_remembers_what_it_did_once() {
    let (own, added) = ("[mode.m.placed]\na.character = 'c'", "[behavior.giver]\nscript = 'scripts/give.lua'");
    for change in CHANGES {
        let mut sim = start(packs(own, added));
        ask(&mut sim, "e(1):set_behavior('x:giver')").unwrap();
        assert_eq!(run(&mut sim, 0.5), ["reward"]);
        for added in ["", "", added] {
            change(&mut sim, packs(own, added));
            assert!(run(&mut sim, 0.5).is_empty());
        }
        assert_eq!(ask(&mut sim, "e(1).behavior").unwrap(), r#""x:giver""#);
    }
}

#[test]
fn a_rule_that_moves_to_another_pack_takes_its_memory_along() {
    for change in CHANGES {
        let mut sim = start(packs("[rule.old]\nscript = 'scripts/counter.lua'", ""));
        assert_eq!(run(&mut sim, 0.1), ["started"]);
        change(&mut sim, packs("", "[rule.new]\nscript = 'scripts/counter.lua'\nformerly = ['t:old']"));
        assert!(run(&mut sim, 0.1).is_empty());
        let found = sim.with_scripts(|scripts| scripts.console("x".into(), None, "game.memory.n"));
        assert_eq!(found.unwrap(), "7");
    }
}

#[test]
fn a_new_mod_does_not_change_an_answer_that_was_left_at_its_default() {
    let own = "[mode.m.choices]\ngun.kind = 'weapon'\n[weapon.sword]";
    for change in CHANGES {
        let mut sim = start(packs(own, ""));
        change(&mut sim, packs(own, "[weapon.axe]\n[patch.mode.'t:m']\nchoices.gun.selected = 'x:axe'"));
        assert_eq!(ask(&mut sim, "game.choices.gun").unwrap(), r#""t:sword""#);
    }
}

#[test]
fn entities_whose_definition_an_update_dropped_are_named() {
    for change in CHANGES {
        let mut sim = start(packs("[character.wolf]", ""));
        ask(&mut sim, "game:spawn('character', 'wolf'), game:spawn('character', 'wolf')").unwrap();
        change(&mut sim, packs("", ""));
        let [Report::Fault { diagnostic, .. }] = &sim.take_reports()[..] else { panic!("there is one warning") };
        assert_eq!(diagnostic.message, "there is no character `t:wolf` now, so 2 entities lie dormant");
    }
}
