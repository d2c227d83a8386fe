//! Multipliers on the numbers of definitions and weapons.

use super::shots::{CHEST, hold, range};
use super::*;
use crate::{Command, Orders};

#[test]
fn modifiers_multiply_and_can_be_taken_away() {
    let mut sim =
        room("weapons = ['w']\n[weapon.w]\ncooldown = 1", "game:spawn('character', 'c', { position = v(0, 0, 9) })");
    ask(&mut sim, "e(2):damage(50)").unwrap();
    ask(
        &mut sim,
        "e(2):modify('a', { health = 2, damage = 1.5 }), e(2):modify('b', { health = 3, fire_rate = 4, speed = 0.5 })",
    )
    .unwrap();
    assert_eq!(entity(&sim, 2).health, [300.0, 600.0]);
    let orders = Orders { movement: Vec3::Z, aim: Some(Vec3::new(0.0, 1.0, 9.0)), fire: true, ..Orders::default() };
    sim.submit(PLAYER, Command::Orders(orders));
    run(&mut sim, 0.95);
    assert_eq!(entity(&sim, 3).health[0], 40.0);
    assert_near(entity(&sim, 2).velocity, [0.0, 0.0, 3.0], 0.05);
    ask(&mut sim, "e(2):modify('b', nil)").unwrap();
    assert_eq!(entity(&sim, 2).health, [100.0, 200.0]);
    assert!(ask(&mut sim, "e(2):modify('b', { speed = -1 })").unwrap_err().contains("`speed` multiplies"));
}

#[test]
fn any_number_is_multiplied_for_a_time_and_within_its_bounds() {
    let mut sim = room("stats.armor = 3", "");
    ask(&mut sim, "e(2):modify('big', { radius = 1e6, jump = 0.5, ['stats.armor'] = 2 }, 1)").unwrap();
    assert_eq!(ask(&mut sim, "e(2).radius == 1000 and e(2).stats.armor").unwrap(), "6");
    ask(&mut sim, "e(2):modify('big', { jump = 0.5, ['stats.armor'] = 2 }, 1)").unwrap();
    verify(&mut sim, 0.5);
    assert_eq!(sim.modifiers(EntityId(2))[0].seconds_left, Some(0.5));
    sim.submit(PLAYER, Command::Orders(Orders { jump: true, ..Orders::default() }));
    sim.step();
    assert_near(entity(&sim, 2).velocity, [0.0, 4.0, 0.0], 0.4);
    verify(&mut sim, 0.5);
    assert_eq!(ask(&mut sim, "e(2).stats.armor").unwrap(), "3");
    assert_eq!(sim.modifiers(EntityId(2)), []);
}

#[test]
fn a_shot_keeps_what_its_shooters_modifiers_were() {
    let mut sim = range("range = 5\nprojectile.speed = 10", "");
    ask(&mut sim, "e(1):modify('far', { ['weapon.range'] = 3, ['weapon.pellets'] = 2.4 }, 0.1)").unwrap();
    assert_eq!(ask(&mut sim, "e(1).weapon_range").unwrap(), "15");
    hold(&mut sim, CHEST, true);
    verify(&mut sim, 1.5);
    assert_eq!(entity(&sim, 2).health[0], 80.0);
    assert_eq!(ask(&mut sim, "e(1).weapon_range").unwrap(), "5");
}

#[test]
fn a_pilots_modifiers_reach_the_weapons_of_its_vehicle() {
    let mut sim = range("[vehicle.ship]\nweapons = ['w']", "game:spawn('vehicle', 'ship')");
    let mut reach = |line: &str| ask(&mut sim, line).and_then(|_| ask(&mut sim, "e(3).weapon_range")).unwrap();
    assert_eq!(reach("e(1):modify('a', { ['weapon.range'] = 2 })"), "50");
    assert_eq!(reach("e(1):board(e(3))"), "100");
    assert_eq!(reach("e(1):modify('b', { ['weapon.range'] = 2 })"), "200");
    ask(&mut sim, "e(1):remove()").unwrap();
    assert_eq!(ask(&mut sim, "e(2).weapon_range").unwrap(), "50");
}

#[test]
fn a_modifier_follows_an_edit_and_reaches_a_trees_params() {
    let with = |eye| {
        let content = format!("[character.c]\nbehavior = 'b'\nbehavior_params.eye = {eye}");
        let spawn = "game:spawn('character', 'c'):modify('a', { ['behavior_params.eye'] = 2 })";
        catalog(&content, &at_start(spawn), &always("agent.stats.seen = agent.params.eye"))
    };
    let mut sim = start(with(3));
    for (eye, seen) in [(3, "6"), (5, "10")] {
        sim.reload(with(eye));
        run(&mut sim, 0.2);
        assert_eq!(ask(&mut sim, "e(1).stats.seen").unwrap(), seen);
    }
}

#[test]
fn a_factor_of_zero_makes_no_other_sort_of_weapon() {
    let mut sim = range("melee.reach = 2\nmagazine.rounds = 9", "");
    ask(&mut sim, "e(1):modify('a', { ['weapon.melee.reach'] = 0, ['weapon.magazine.rounds'] = 0 })").unwrap();
    assert_eq!(ask(&mut sim, "e(1).weapon_range < 0.01 and e(1).ammo").unwrap(), "1");
}

#[test]
fn a_path_that_would_do_nothing_is_an_error() {
    let mut sim = room("parts.a.glow = 1", "");
    for (who, path, why) in [
        (2, "jmup", "did you mean `jump`?"),
        (2, "weapon.rnage", "did you mean `weapon.range`?"),
        (2, "name", "has no number `name`"),
        (2, "weapon.burst", "has no number `burst`"),
        (2, "force", "`t:c` has no `force`"),
        (2, "look_scale", "nothing in play"),
        (2, "parts.a.glow", "nothing in play"),
        (2, "weapon.projectile.trail", "nothing in play"),
        (1, "jump", "a prop has no number `jump`"),
    ] {
        let error = ask(&mut sim, &format!("e({who}):modify('a', {{ ['{path}'] = 2 }})")).unwrap_err();
        assert!(error.contains(why), "{path}: {error}");
        assert_eq!(ask(&mut sim, &format!("e({who}):can_modify('{path}')")).unwrap(), "false");
    }
    assert_eq!(ask(&mut sim, "e(1):can_modify('speed') and e(1):can_modify('collider.size')").unwrap(), "true");
}

#[test]
fn a_shield_that_is_switched_off_comes_back_as_it_was() {
    let mut sim = room("shield = 100\nrecharge.rate = 0", "");
    tell(&mut sim, "e(2):damage(75)").unwrap();
    tell(&mut sim, "e(2):modify('emp', { shield = 0 }, 0.5)").unwrap();
    assert_eq!(entity(&sim, 2).shield, [0.0, 0.0]);
    verify(&mut sim, 1.0);
    assert_eq!(entity(&sim, 2).shield, [25.0, 100.0]);
}

#[test]
fn a_stat_that_is_written_under_a_modifier_loses_it_all_the_same() {
    let mut sim = room("stats.armor = 3", "");
    tell(&mut sim, "e(2).stats.mana = 5 e(2):modify('a', { ['stats.mana'] = 2, ['stats.armor'] = 0 }, 0.5)").unwrap();
    tell(&mut sim, "e(2).stats.mana -= 1 e(2).stats.armor -= 1").unwrap();
    let both = "`{e(2).stats.mana} {e(2).stats.armor}`";
    assert!(ask(&mut sim, both).unwrap().contains("9 0"));
    verify(&mut sim, 1.0);
    assert!(ask(&mut sim, both).unwrap().contains("4.5 3"));
}

#[test]
fn a_prop_has_a_speed_on_its_track_and_no_weapon() {
    let lifts = "[prop.lift]\ntrack = 'up'\n[track.up]\nspeed = 4\npoints = [{ position = [0, 0, 0] }, { position = [0, 50, 0] }]";
    let mut sim = room(lifts, "for x = 5, 10, 5 do game:spawn('prop', 'lift', { position = v(x, 0, 0) }) end");
    tell(&mut sim, "e(4):modify('slow', { speed = 0 })").unwrap();
    let before = [3, 4].map(|id| entity(&sim, id).position.y);
    verify(&mut sim, 1.0);
    assert!(entity(&sim, 3).position.y > before[0] + 1.0 && entity(&sim, 4).position.y == before[1]);
    let refusal = ask(&mut sim, "e(3):modify('far', { ['weapon.range'] = 2 })").unwrap_err();
    assert!(refusal.contains("only a character or a vehicle"), "{refusal}");
}
