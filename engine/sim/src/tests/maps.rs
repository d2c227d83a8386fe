//! The galaxy and its maps, as scripts meet them.

use super::*;
use crate::{Command, Map, MapLocation, MarkShape};

const GALAXY: &str = "[star.s]\nplanets = [3, 3]\n[planet.p]\ndistribution = [1]\ndeposits.iron.richness = [2, 2]
    [patch.mode.m]\ngalaxy = 'g'\n[galaxy.g]\nstars = 2000\n";

#[test]
fn a_script_reads_stars_and_systems() {
    let script = "local near, system = game:stars_near(7, 500, 4), game:system(7)
        print(game.galaxy, #near, near[1], game:star(7).class, system.name == game:star(7).name)
        print(#system.planets, system.planets[3].definition, system.planets[3].deposits.iron)";
    assert_eq!(run(&mut start(catalog(GALAXY, &at_start(script), "")), 0.0), ["t:g\t4\t7\tt:s\ttrue", "3\tt:p\t2"]);
}

#[test]
fn an_edit_to_the_galaxy_reaches_a_running_script() {
    let count = "tick = function(game) print(#game:stars_near(v(0, 0, 0), 1e6, 1e6)) end";
    let mut sim = start(catalog(GALAXY, count, ""));
    sim.step();
    sim.reload(catalog(&GALAXY.replace("2000", "30"), count, ""));
    assert_eq!(run(&mut sim, 1.0 / 60.0), ["2000", "30"]);
}

#[test]
fn a_click_on_a_map_comes_back_and_marks_are_saved() {
    let handlers = "on = { map_click = function(game, event)
        game:mark('way', { at = { star = 0 }, to = event.spot, departs = 1, arrives = 2 }, event.player)
        game:open_map(event.player, { system = event.spot.star })
    end }";
    let mut sim = start(catalog(GALAXY, handlers, ""));
    let location = Some(MapLocation { star: 9, planet: Some(2), moon: None });
    sim.submit(PLAYER, Command::MapClick { location, secondary: false });
    let loaded = Sim::load(sim.catalog(), &sim.save().unwrap()).unwrap();
    let (shown, (_, mark)) = (loaded.player(PLAYER), loaded.hud(PLAYER).marks.pop_first().unwrap());
    assert_eq!((mark.to, mark.journey, mark.shape), (location, Some([60.0, 120.0]), MarkShape::Arrow));
    assert_eq!((shown.map.serial, shown.map.map), (1, Some(Map::System(9))));
}

/// A save holds only a galaxy's seed, so a change to what the generator makes of one would change every old campaign.
#[test]
fn a_seed_gives_the_galaxy_that_it_always_has() {
    let content = "[star.a]\nplanets = [1, 5]\n[star.b]\nplanets = [2, 6]\n[planet.p]\ndistribution = [1]
        deposits.iron.richness = [1, 3]\n[planet.q]\ndistribution = [1]\n[galaxy.g]\nstars = 2000";
    let generator = catalog(content, "", "").galaxy_generator("t:g".into(), 7).unwrap();
    // Rounding allows for the last bits of other platforms' sines.
    let describe = |index| {
        let (star, system) = (generator.star(index), generator.system(index));
        let planets = system.planets.iter().map(|it| {
            format!(
                " {} {:.2} {:.1} {} {:.1?}",
                it.definition,
                it.size,
                it.orbit.radius,
                it.moons.len(),
                Vec::from_iter(it.deposits.values())
            )
        });
        format!(
            "{} {:.0} {}{}",
            system.name,
            star.place.position,
            star.class.unwrap_or_default(),
            planets.collect::<String>()
        )
    };
    assert_eq!(
        [0, 7, 500, 1999].map(describe),
        [
            "Sarulex [-1, 3, 19] t:b t:p 1.26 1.1 0 [2.5] t:q 1.19 1.4 0 [] t:q 0.75 1.8 0 []",
            "Foredio [138, 22, 88] t:b t:p 0.84 1.0 0 [1.2] t:q 1.29 1.3 0 []",
            "Rhetium [141, -6, 160] t:b t:q 1.03 1.0 0 [] t:p 1.14 1.4 0 [2.8] t:p 0.86 1.8 0 [1.5] t:q 0.71 2.5 0 []",
            "Foricus [437, 3, -66] t:b t:q 0.92 1.1 0 [] t:q 1.20 1.4 0 [] t:q 0.74 1.9 0 []"
        ]
    );
}

#[test]
fn a_placed_star_is_marked_and_opened_by_its_key() {
    let galaxy = format!("{GALAXY}placed.sol = {{ position = [1, 0, 0], class = 's' }}");
    let script = "game:mark('home', { at = { star = 'sol' } }) game:open_map(1, { system = 'sol' })";
    let mut sim = start(catalog(&galaxy, &at_start(script), ""));
    let sol: u32 = ask(&mut sim, "game:star('sol').index").unwrap().parse().unwrap();
    let (_, mark) = sim.hud(PLAYER).marks.pop_first().unwrap();
    assert_eq!((mark.at.star, sim.player(PLAYER).map.map), (sol, Some(Map::System(sol))));
    assert!(ask(&mut sim, "game:open_map(1, { center = 'soll' })").unwrap_err().contains("did you mean `sol`"));
}
