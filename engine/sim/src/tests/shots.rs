//! Shots that bounce, home, wait and pull, and what stops them.

use super::*;
use crate::{Command, Orders};

/// The player's red character (1) has the weapon `w`, and a blue one (2) stands 10 m away.
pub fn range(content: &str, more: &str) -> Sim {
    let content =
        format!("[character.shooter]\nweapons = ['w']\n[character.target]\n[weapon.w]\ncooldown = 99\n{content}");
    let spawn = format!(
        "game:control(1, game:spawn('character', 'shooter', {{ team = 'red' }}))
         game:spawn('character', 'target', {{ team = 'blue', position = v(0, 0, 10) }}) {more}"
    );
    start(catalog(&content, &at_start(&spawn), ""))
}

pub fn hold(sim: &mut Sim, aim: [f32; 3], fire: bool) {
    sim.submit(PLAYER, Command::Orders(Orders { aim: Some(aim.into()), fire, ..Orders::default() }));
}

fn shots(sim: &Sim) -> Vec<crate::ShotView> {
    let mut view = crate::View::default();
    sim.view(&mut view);
    view.shots
}

#[track_caller]
pub fn check(content: &str, more: &str, aim: [f32; 3], id: u64, [health, shield]: [f32; 2]) {
    let mut sim = range(content, more);
    hold(&mut sim, aim, true);
    run(&mut sim, 3.0);
    let victim = entity(&sim, id);
    assert_eq!([victim.health[0].round(), victim.shield[0].round()], [health, shield], "{content}");
}

pub const CHEST: [f32; 3] = [0.0, 1.0, 10.0];

#[test]
fn a_shot_passes_through_what_it_cannot_hurt() {
    let ship = "game:spawn('vehicle', 'ship', { team = 'blue', position = v(0, 1, 20) })";
    let content = "hurts = ['vehicle']\nblast = 15\n[vehicle.ship]\nhealth = 50";
    check(content, ship, CHEST, 2, [100.0, 0.0]);
    check(content, ship, CHEST, 3, [40.0, 0.0]);
}

#[test]
fn a_planets_bubble_stops_enemy_shots_and_only_some_weapons_hurt_it() {
    let planet = |team| format!("game:spawn('planet', 'p', {{ team = {team}, position = v(60, 0, 0) }})");
    let content = |hurts| {
        format!("range = 99\nhurts = ['{hurts}']\n[planet.p]\nradius = 10\nhealth = 50\nshield = 4\nrecharge.rate = 0")
    };
    let aim = [60.0, 0.0, 0.0];
    check(&content("planet"), &planet("'blue'"), aim, 3, [44.0, 0.0]);
    check(&content("planet"), &planet("'red'"), aim, 3, [50.0, 4.0]);
    check(&content("character"), &planet("'blue'"), aim, 3, [50.0, 4.0]);
    let guard = "game:spawn('character', 'target', { team = 'blue', position = v(47, 0, 0) })";
    let guarded = |team| format!("{} {guard}", planet(team));
    let floating = content("character") + "\ngravity = 0\nterrain.height = 0";
    check(&floating, &guarded("'blue'"), [46.5, 0.0, 0.0], 4, [100.0, 0.0]);
    check(&floating, &guarded("nil"), [46.5, 0.0, 0.0], 4, [90.0, 0.0]);
}

#[test]
fn a_grenade_rebounds_and_bursts_by_its_fuse() {
    let mut sim = range("blast = 30\nprojectile = { speed = 20, bounce = 0.5, fuse = 1 }", "");
    hold(&mut sim, CHEST, true);
    run(&mut sim, 0.9);
    assert!(shots(&sim)[0].velocity.z < -1.0 && (shots(&sim)[0].velocity.length() - 10.0).abs() < 0.01);
    assert_eq!(entity(&sim, 2).health[0], 100.0);
    run(&mut sim, 0.2);
    assert!(shots(&sim).is_empty() && entity(&sim, 2).health[0] < 95.0);
}

#[test]
fn a_held_shot_waits_at_its_range_and_pulls_when_it_is_let_go() {
    let mut sim = range("range = 15\nblast = 30\npull = 12\nprojectile = { speed = 20, held = true }", "");
    hold(&mut sim, CHEST, true);
    run(&mut sim, 2.0);
    assert_eq!((shots(&sim).len(), entity(&sim, 2).health[0]), (1, 100.0));
    assert!(shots(&sim)[0].position.z > 15.0);
    hold(&mut sim, CHEST, false);
    sim.step();
    assert!(shots(&sim).is_empty() && entity(&sim, 2).health[0] < 100.0);
    assert_near(entity(&sim, 2).velocity, [0.0, 0.0, 12.0], 1.0);
    assert_eq!(entity(&sim, 1).velocity, Vec3::ZERO);
}

#[test]
fn a_missile_needs_its_gains_to_swing_round() {
    let missile = |gains| format!("projectile = {{ speed = 8, homing = 360, guidance = {{ thrust = 40, {gains} }} }}");
    check(&missile("proportional = 30"), "", [4.0, 1.0, 10.0], 2, [90.0, 0.0]);
    check(&missile("proportional = 0, integral = 0, derivative = 0"), "", [4.0, 1.0, 10.0], 2, [100.0, 0.0]);
}

#[test]
fn the_second_trigger_fires_the_selected_secondary() {
    let mut sim = range(
        "[weapon.a]\ndamage = 1\n[weapon.b]\ndamage = 2\n[patch.character.shooter]\nsecondaries = ['a', 'b']",
        "",
    );
    sim.submit(PLAYER, Command::Interact);
    assert_eq!(entity(&sim, 1).secondary, Some("t:b".into()));
    let both = Orders { aim: Some(CHEST.into()), fire: true, fire_secondary: true, ..Orders::default() };
    sim.submit(PLAYER, Command::Orders(both));
    run(&mut sim, 0.4);
    assert_eq!(entity(&sim, 2).health[0], 88.0);
    assert_eq!(ask(&mut sim, "e(1):select_secondary('a') and e(1).secondary == 't:a'").unwrap(), "true");
    assert_eq!(ask(&mut sim, "e(1):select_secondary(3)").unwrap(), "false");
}
