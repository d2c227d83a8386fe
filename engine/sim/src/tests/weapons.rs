//! Magazines, charges, swings and hardpoints, and what scripts hear of them.

use super::shots::{CHEST, hold};
use super::*;

/// A red shooter (1) with the weapon `w` faces a blue target (2) at this distance. `more` goes on the mode's `start`.
fn world(weapon: &str, distance: f32, more: &str, handlers: &str) -> Arc<Catalog> {
    let content = format!(
        "[character.shooter]\nweapons = ['w', 'spare']\nbehavior = 'b'\n[character.target]\nhealth = 1000
         [weapon.spare]\n[prop.wall]\n[weapon.w]\n{weapon}"
    );
    let spawn = format!(
        "local me = game:spawn('character', 'shooter', {{ team = 'red' }})
         local function enemy(x, z) game:spawn('character', 'target', {{ team = 'blue', position = v(x, 0, z) }}) end
         enemy(0, {distance}) {more}"
    );
    catalog(&content, &(at_start(&spawn) + handlers), &always("agent:fire_at(game:entities()[2])"))
}

const PLAYED: &str = "game:control(1, me)";

fn lost(sim: &Sim, id: u64) -> f32 {
    1000.0 - entity(sim, id).health[0]
}

#[test]
fn a_magazine_empties_and_reloads_by_itself() {
    let log = "on = { fired = function(game, e) print(game.tick, e.entity.ammo) end,
                      reloaded = function(game, e) print(e.weapon) end }";
    let mut sim = start(world(
        "cooldown = 0.1\nburst = { count = 2, interval = 0.05 }\nmagazine = { rounds = 3, reload = 1 }",
        10.0,
        "",
        log,
    ));
    assert_eq!(verify(&mut sim, 0.5), ["1\t2", "4\t1", "10\t0"]);
    assert_eq!((entity(&sim, 1).ammo, entity(&sim, 1).reloading), (Some([0, 3]), Some(19.0 / 60.0)));
    assert_eq!(verify(&mut sim, 0.7), ["t:w", "71\t2"]);
}

#[test]
fn changing_weapons_refills_nothing_and_an_edit_applies_at_once() {
    let log = "on = { equipped = function(_, e) print(e.previous, e.weapon) end }";
    let with = |rounds| world(&format!("magazine.rounds = {rounds}"), 10.0, PLAYED, log);
    let mut sim = start(with(5));
    assert_eq!(ask(&mut sim, "e(1):reload()").unwrap(), "false");
    tell(&mut sim, "e(1).ammo = 2").unwrap();
    assert_eq!(ask(&mut sim, "e(1):reload() and e(1).reloading").unwrap(), "true");
    assert_eq!(ask(&mut sim, "e(1):select_weapon(2) and e(1).ammo == nil and e(1):select_weapon(1)").unwrap(), "true");
    assert_eq!(run(&mut sim, 2.0), ["t:w\tt:spare", "t:spare\tt:w"]);
    sim.reload(with(8));
    assert_eq!(entity(&sim, 1).ammo, Some([5, 8]));
    ask(&mut sim, "e(1):reload()").unwrap();
    verify(&mut sim, 1.6);
    assert_eq!(entity(&sim, 1).ammo, Some([8, 8]));
}

#[test]
fn a_canceled_round_costs_no_ammunition() {
    let handlers = "before = { fired = function(game, e) print(game.tick) e.cancel = game.tick < 10 end }";
    let mut sim = start(world("magazine.rounds = 5", 10.0, "", handlers));
    assert_eq!(verify(&mut sim, 0.9), ["1", "31"]);
    assert_eq!((entity(&sim, 1).ammo, lost(&sim, 2)), (Some([4, 5]), 10.0));
}

const BOW: &str = "charge = { seconds = 1, minimum = 0.2, damage = 3 }";
const CHARGES: &str = "on = { fired = function(_, e) print(e.charge) end, hit = function(_, e) print(e.charge) end }";

#[test]
fn a_person_fires_a_charge_by_letting_go() {
    for (seconds, log, damage) in [(0.1, &[][..], 0.0), (0.5, &["0.5"; 2], 20.0), (2.0, &["1"; 2], 30.0)] {
        let mut sim = start(world(BOW, 10.0, PLAYED, CHARGES));
        hold(&mut sim, CHEST, true);
        assert!(verify(&mut sim, seconds).is_empty());
        assert_eq!(entity(&sim, 1).charge, f32::min(seconds, 1.0));
        assert_eq!(ask(&mut sim, "e(1).firing and e(1).aim.z").unwrap(), "10");
        hold(&mut sim, CHEST, false);
        assert_eq!(run(&mut sim, 0.5), log);
        assert_eq!((lost(&sim, 2), entity(&sim, 1).charge), (damage, 0.0));
    }
}

#[test]
fn a_full_charge_fires_by_itself_only_after_its_hold() {
    assert!(run(&mut start(world(BOW, 10.0, "", CHARGES)), 3.0).is_empty());
    let mut sim = start(world("charge = { seconds = 1, hold = 0.5 }", 10.0, "", CHARGES));
    assert!(run(&mut sim, 1.5).is_empty());
    assert_eq!(run(&mut sim, 0.3), ["1", "1"]);
}

#[test]
fn a_swing_hits_each_enemy_in_its_cone_that_is_not_behind_cover() {
    let crowd = "enemy(1.2, 1.5) enemy(0, -1.5) enemy(0, 3) enemy(-1.5, 1.5)
        game:spawn('character', 'target', { team = 'red', position = v(0.6, 0, 0.8) })
        game:spawn('prop', 'wall', { position = v(-0.8, 0, 0.8), scale = v(0.4, 2, 0.4) })";
    let log = "on = { hit = function(_, e) print(e.entity.id, e.attacker.id) end }";
    let mut sim = start(world("melee = { reach = 2, angle = 120 }", 2.0, crowd, log));
    assert_eq!(verify(&mut sim, 0.1), ["2\t1", "3\t1"]);
    assert_eq!([2, 3, 4, 5, 6, 7].map(|id| lost(&sim, id)), [10.0, 10.0, 0.0, 0.0, 0.0, 0.0]);
    assert_eq!(entity(&sim, 1).swing, Some(5.0 / 15.0));
}

#[test]
fn a_hit_is_told_whether_or_not_it_hurts() {
    let log =
        "on = { hit = function(_, e) print(e.entity and e.entity.kind, math.round(e.position.z), e.normal.z < 0) end }";
    let wall = "game:spawn('prop', 'wall', { position = v(0, 0, 5.5), scale = v(4, 4, 1) })";
    assert_eq!(run(&mut start(world("", 10.0, wall, log)), 0.4), ["prop\t5\ttrue"]);
    assert_eq!(run(&mut start(world("melee.reach = 6", 10.0, wall, log)), 0.4), ["prop\t5\ttrue"]);
    assert_eq!(run(&mut start(world("range = 2.6\nblast = 1", 10.0, "", log)), 0.4), ["nil\t3\ttrue"]);
    assert!(run(&mut start(world("range = 2.6", 10.0, "", log)), 0.4).is_empty());
}

#[test]
fn a_script_shoots_from_anywhere() {
    let log = "on = { damage = function(_, e) print(e.amount, e.attacker and e.attacker.id, e.team) end }";
    let mut sim = start(world(BOW, 10.0, PLAYED, log));
    let mut shoot = |options: &str| {
        let line = format!(
            "game:shoot('w', {{ position = vector.create(0, 1, -3), direction = vector.create(0, 0, 2), {options} }})"
        );
        ask(&mut sim, &line).map(|_| verify(&mut sim, 0.3))
    };
    assert_eq!(shoot("attacker = e(1)").unwrap(), ["30\t1\tred"]);
    assert_eq!(shoot("charge = 0").unwrap(), ["10\tnil\tnil"]);
    assert!(shoot("direction = vector.zero").unwrap_err().contains("cannot be zero"));
    assert_eq!((entity(&sim, 1).health[0], lost(&sim, 2)), (90.0, 30.0));
}

#[test]
fn each_hardpoint_fires_from_its_place_at_its_own_pace() {
    let content = "[vehicle.ship]\nbehavior = 'b'\nturn = 0
        hardpoints.left = { weapon = 'quick', position = [3, 0, 0] }
        hardpoints.right = { weapon = 'slow', position = [-3, 0, 0], swivel = 180 }
        hardpoints.tail = { weapon = 'slow', secondary = true }
        [weapon.quick]\ncooldown = 0.3\n[weapon.slow]\ncooldown = 9";
    let mode = at_start("print(game:spawn('vehicle', 'ship').weapon)")
        + "on = { fired = function(_, e) print(e.weapon, e.position.x, e.direction.z > 0) end }";
    let mut sim = start(catalog(content, &mode, &always("agent:fire_at(v(0, 0, -50))")));
    assert_eq!(verify(&mut sim, 0.5), ["t:quick", "t:quick\t3\ttrue", "t:slow\t-3\tfalse", "t:quick\t3\ttrue"]);
}

#[test]
fn tags_reach_the_events_and_a_kill_needs_no_health() {
    let log = "on = { damage = function(_, e) print(e.weapon, table.concat(e.tags, ' ')) end,
                      died = function(_, e) print(e.entity.kind, e.killer.id, #e.tags) end }";
    let mut sim =
        start(world("tags = ['fire', 'gun']", 10.0, "game:spawn('prop', 'wall', { position = v(9, 0, 0) })", log));
    assert_eq!(run(&mut sim, 0.3), ["t:w\tfire gun"]);
    ask(&mut sim, "e(2):damage(1), e(2):damage(1, nil, { tags = { 'ice', 'gun' }, weapon = 'w' })").unwrap();
    ask(&mut sim, "e(3):kill(e(1), { tags = { 'ice' } }), e(3):kill(e(1))").unwrap();
    assert_eq!(run(&mut sim, 0.0), ["nil\t", "t:w\tice gun fire", "prop\t1\t1"]);
}

#[test]
fn an_endless_chain_of_changes_of_weapon_is_stopped() {
    let swap = "on = { equipped = function(_, e) e.entity:equip(e.previous) end }";
    let sim = start(world("", 10.0, "me:equip('spare')", swap));
    assert!(sim.faults()[0].0.message.contains("events keep causing events"));
}

#[test]
fn a_script_can_take_back_the_orders_of_an_entity_with_no_tree() {
    let mut sim = start(world(BOW, 10.0, PLAYED, ""));
    ask(&mut sim, "e(2):equip('w'), e(2):fire_at(e(1)), e(2):move_to(e(1))").unwrap();
    run(&mut sim, 1.1);
    ask(&mut sim, "e(2):stop()").unwrap();
    run(&mut sim, 0.5);
    assert_eq!(ask(&mut sim, "e(2).firing or e(2).aim ~= nil").unwrap(), "false");
    assert_eq!((entity(&sim, 2).velocity, entity(&sim, 1).health[0]), (Vec3::ZERO, 70.0));
}

#[test]
fn a_handler_can_turn_a_round() {
    let bend = "before = { fired = function(_, e) e.direction = v(3, 0, 0) e.position = v(0, 1, 0) end }";
    let mut sim = start(world("", 10.0, "enemy(10, 0)", bend));
    verify(&mut sim, 0.4);
    assert_eq!((lost(&sim, 2), lost(&sim, 3)), (0.0, 10.0));
}

#[test]
fn a_full_magazine_ends_a_reload() {
    let mut sim = start(world("magazine = { rounds = 2, reload = 9 }", 10.0, PLAYED, ""));
    tell(&mut sim, "e(1).ammo = 1 e(1):reload() e(1).ammo = 2").unwrap();
    assert_eq!(entity(&sim, 1).reloading, None);
}
