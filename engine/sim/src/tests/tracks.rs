//! Platforms and moons.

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
