//! Platforms, moons and rides.

use super::*;

const LINE: &str = "[track.line]\nclosed = false\nspeed = 4\nturns = false\npoints = [{ position = [0, 0, 0] }, { position = [40, 10, 0] }]\n";

#[test]
fn a_platform_carries_whoever_stands_on_it_and_what_is_fixed_to_it() {
    let content = format!(
        "{LINE}[character.c]\n[prop.post]\n[prop.lift]\ntrack = 'line'\ncollider.size = [6, 1, 6]
         mounts.post = {{ prop = 'post', position = [2, 1, 2] }}\n{ROOM}"
    );
    let spawn =
        "game:spawn('prop', 'lift', { position = v(0, 5, 0) }) game:spawn('character', 'c', { position = v(0, 6, 0) })";
    let mut sim = start(catalog(&content, &at_start(spawn), ""));
    for seconds in [5.0, 10.0] {
        run(&mut sim, seconds);
        let [lift, post, rider] = [1, 2, 3].map(|id| entity(&sim, id).position);
        assert!(lift.x > 15.0, "{lift}");
        assert_near(post - lift, [2.0, 1.0, 2.0], 1e-3);
        assert_near(rider - lift, [0.0, 1.0, 0.0], 0.3);
    }
}

#[test]
fn a_moon_takes_its_walkers_along_until_it_is_stopped() {
    let spawn = "game:spawn('planet', 'moon'):follow('line') game:spawn('character', 'c', { position = v(0, 1, 0) })";
    let mut sim = start(catalog(&format!("{LINE}[character.c]\n[planet.moon]\nradius = 8"), &at_start(spawn), ""));
    let offset = entity(&sim, 2).position;
    run(&mut sim, 5.0);
    ask(&mut sim, "e(1):follow(nil)").unwrap();
    let stopped = entity(&sim, 1).position;
    run(&mut sim, 1.0);
    assert!(stopped.x > 15.0 && entity(&sim, 1).position == stopped && entity(&sim, 1).velocity == Vec3::ZERO);
    assert_near(entity(&sim, 2).position - stopped, offset.into(), 0.1);
    assert!(ask(&mut sim, "e(2):follow('line')").unwrap_err().contains("only a planet"));
}

#[test]
fn a_ride_leans_gravity_and_throws_only_what_is_moved_by_forces() {
    let content = format!(
        "[track.slope]\nclosed = false\nspeed = 5
         points = [{{ position = [0, 0, 0], note = 'down' }}, {{ position = [0, -200, 100] }}]
         [character.firm]\n[character.loose]\nforce = 2000\n[prop.block]\nmass = 50\n{ROOM}"
    );
    let spawn = "game:spawn('prop', 'floor') game:spawn('character', 'firm')
                 game:spawn('character', 'loose', { position = v(5, 0, 0) }) game:spawn('prop', 'block', { position = v(10, 0, 0) })";
    let mut sim = start(catalog(&content, &at_start(spawn), ""));
    run(&mut sim, 5.0);
    assert_eq!(ask(&mut sim, "game:ahead(1) == nil").unwrap(), "true");
    ask(&mut sim, "game:ride('slope')").unwrap();
    let is_foretold = "game:ahead(3).note == 'down' and vector.magnitude(game:ahead(3).gravity - vector.create(0, -4.38, 8.77)) < 0.05";
    assert_eq!(ask(&mut sim, is_foretold).unwrap(), "true");
    run(&mut sim, 3.0);
    let [firm, loose, block] = [2, 3, 4].map(|id| entity(&sim, id));
    assert!(firm.position.z.abs() < 0.1 && loose.position.z > 3.0 && block.position.z > 10.0);
    assert_eq!(loose.gravity_up, Some(Vec3::Y));
}
