//! Walking, flying, paths and steering.

use super::*;
use crate::space::Space;
use crate::world::ActiveSet;
use crate::{Command, Orders};

const WORLD: &str = "
[planet.hills]
radius = 30
[planet.ball]
radius = 30
terrain = { height = 0, sea = 0 }
[character.c]
[vehicle.ship]
[prop.crate]
mass = 20
[prop.wall]
collider.size = [16, 3, 1]
";

/// A planet (1) with the player (2) at its north pole, and whatever `more` spawns.
fn on_planet(planet: &str, more: &str, tree: &str) -> Sim {
    let spawn = format!(
        "game:spawn('planet', '{planet}') game:control(1, game:spawn('character', 'c', {{ position = v(0, 1, 0) }})) {more}"
    );
    start(catalog(WORLD, &at_start(&spawn), tree))
}

fn order(sim: &mut Sim, orders: Orders) {
    sim.submit(PLAYER, Command::Orders(orders));
}

fn go(sim: &mut Sim, movement: Vec3) {
    order(sim, Orders { movement, ..Orders::default() });
}

#[test]
fn a_walker_goes_all_the_way_round_on_its_feet() {
    let mut sim = on_planet("hills", "", "");
    let mut lowest = f32::MAX;
    for _ in 0..2200 {
        let walker = entity(&sim, 2);
        assert!(walker.grounded && (walker.rotation * Vec3::Y).dot(walker.position.normalize()) > 0.99, "{walker:?}");
        lowest = lowest.min(walker.position.y);
        go(&mut sim, Vec3::X.cross(walker.position.normalize()));
        sim.step();
    }
    assert!(lowest < -29.0 && entity(&sim, 2).position.y > 0.0, "{lowest} {:?}", entity(&sim, 2));
}

#[test]
fn a_jump_rises_as_high_as_its_speed_and_gravity_say() {
    let mut sim = on_planet("ball", "", "");
    order(&mut sim, Orders { jump: true, ..Orders::default() });
    sim.step();
    go(&mut sim, Vec3::ZERO);
    let heights = (0..80).map(|_| (sim.step(), entity(&sim, 2).position.length() - 30.0).1);
    let peak = heights.fold(0.0, f32::max);
    assert!((peak - 8.0 * 8.0 / (2.0 * 18.0)).abs() < 0.1, "{peak}");
    assert!(entity(&sim, 2).grounded);
}

#[test]
fn each_way_of_gravity_pulls_as_described() {
    let check = |gravity: &str, expected: &str| {
        let content = format!("[planet.p]\nradius = 10\ngravity = 8\n[patch.mode.m]\ngravity = '{gravity}'");
        let script =
            "game:spawn('planet', 'p') print(game:gravity(v(0, 15, 0)).y // 0.01, game:gravity(v(0, 40, 0)).y // 0.01)";
        assert_eq!(run(&mut start(catalog(&content, &at_start(script), "")), 0.0), [expected], "{gravity}");
    };
    check("zones", "-800\t0");
    check("inverse_square", "-356\t-50");
    check("uniform", "-981\t-981");
}

#[test]
fn what_stands_still_costs_nothing() {
    let mut sim = on_planet("hills", "game:spawn('prop', 'crate', { position = v(0, 0, 36) })", "");
    run(&mut sim, 6.0);
    assert_eq!(sim.world_mut().resource_mut::<ActiveSet>().in_order().count(), 0);
    let fallen = entity(&sim, 3).position.length();
    assert!((29.0..34.0).contains(&fallen), "{fallen}");

    let mut crowd = start(catalog(
        WORLD,
        &at_start("for i = 1, 50 do game:spawn('character', 'c', { position = v(i * 5, 0, 0) }) end"),
        "",
    ));
    run(&mut crowd, 0.1);
    assert_eq!(crowd.world().resource::<Space>().rigid_body_count(), 0);
}

#[test]
fn a_wall_stops_a_walker() {
    let mut sim = on_planet("ball", "game:spawn('prop', 'wall', { position = v(0, 20, 3) })", "");
    go(&mut sim, Vec3::Z);
    run(&mut sim, 2.0);
    assert!((3.0..4.0).contains(&entity(&sim, 2).position.z), "{:?}", entity(&sim, 2));
}

#[test]
fn a_ship_is_boarded_flown_landed_and_left() {
    let mut sim = on_planet("hills", "game:spawn('vehicle', 'ship', { position = v(3, 28, 0) })", "");
    assert_eq!(sim.player(PLAYER).can_board, Some(EntityId(3)));
    sim.submit(PLAYER, Command::Interact);
    go(&mut sim, Vec3::new(0.0, 0.3, 0.3));
    run(&mut sim, 1.2);
    sim.submit(PLAYER, Command::Interact);
    let (pilot, ship) = (entity(&sim, 2), entity(&sim, 3));
    assert!(
        pilot.aboard == Some(ship.id) && pilot.position == ship.position && ship.position.length() > 40.0,
        "{ship:?}"
    );

    go(&mut sim, Vec3::ZERO);
    run(&mut sim, 8.0);
    assert!(sim.player(PLAYER).can_leave);
    sim.submit(PLAYER, Command::Interact);
    run(&mut sim, 1.0);
    let (pilot, ship) = (entity(&sim, 2), entity(&sim, 3));
    assert!(
        pilot.aboard.is_none() && pilot.grounded && (2.0..5.0).contains(&pilot.position.distance(ship.position)),
        "{pilot:?}"
    );
}

#[test]
fn a_path_leads_round_a_wall_anywhere_on_the_sphere() {
    let follow = "bt.action('follow', function(agent, state)
        state.path = state.path or agent:path_to(agent.params.goal)
        if agent:move_to(state.path[1], 0.3) then table.remove(state.path, 1) end
        if #state.path == 0 then print('arrived', agent:distance_to(agent.params.goal) < 2) agent:remove() end
        return bt.RUNNING
    end)";
    // The middle of a face, a pole, an edge and a corner of the cube that is searched.
    for up in ["1, 0, 0", "0, -1, 0", "1, 0, 1", "-1, -1, 1"] {
        let spawn = format!(
            "local planet, up = game:entities()[1], vector.normalize(v({up}))
             local along = vector.normalize(vector.cross(up, v(0.3, 0.2, 0.9)))
             game:spawn('prop', 'wall', {{ position = planet:surface(up), forward = along }})
             local from, goal = planet:surface(up - along * 0.15), planet:surface(up + along * 0.15)
             game:spawn('character', 'c', {{ position = from, behavior = 'b', params = {{ goal = goal }} }})"
        );
        assert_eq!(run(&mut on_planet("ball", &spawn, follow), 8.0), ["arrived\ttrue"], "{up}");
    }
}

#[test]
fn there_is_a_path_to_the_far_side_and_none_into_a_pen() {
    let script = "local walker = game:entities()[2]
        local far = walker:path_to(v(0, -30, 0))
        print(#far > 2, vector.magnitude(far[#far] - v(0, -30, 0)) < 0.1)
        for _, side in { v(0, 1, 0), v(0, -1, 0), v(0, 0, 1), v(0, 0, -1) } do
            game:spawn('prop', 'wall', { position = v(28, 0, 0) + side * 4, forward = side })
        end
        print(walker:path_to(v(30, 0, 0)))";
    assert_eq!(run(&mut on_planet("ball", script, ""), 0.0), ["true\ttrue", "nil"]);
}

#[test]
fn both_ways_of_steering_take_a_ship_past_a_rock_dead_ahead() {
    for method in ["feelers", "field"] {
        let content = format!(
            "[vehicle.ship]\nbehavior = 'b'\nspeed = 25\nsteering = {{ method = '{method}', foresight = 1.5 }}\n[prop.rock]\ncollider = {{ shape = 'sphere', size = [20, 20, 20] }}"
        );
        let spawn = "game:spawn('vehicle', 'ship') game:spawn('prop', 'rock', { position = v(0, -10, 80) })";
        let fly = "bt.action('fly', function(agent) agent:move(agent:steer(vector.normalize(agent:course_to(v(0, 0, 400))))) return bt.RUNNING end)";
        let mut sim = start(catalog(&content, &at_start(spawn), fly));
        let gaps = (0..480).map(|_| (sim.step(), entity(&sim, 1).position.distance(Vec3::Z * 80.0) - 12.0).1);
        let nearest = gaps.fold(f32::MAX, f32::min);
        assert!(nearest > 0.3 && entity(&sim, 1).position.z > 110.0, "{method}: {nearest} {:?}", entity(&sim, 1));
    }
}

#[test]
fn a_pile_walks_off_without_a_contact_for_each_pair() {
    let pile =
        "for _ = 1, 300 do game:spawn('character', 'c'):move(v(1, 0, 0)) end game:entities()[1].position = v(0, 9, 0)";
    let mut sim = start(catalog(WORLD, &at_start(pile), ""));
    run(&mut sim, 1.0);
    assert!((5.0..6.0).contains(&entity(&sim, 300).position.x) && entity(&sim, 1).position.y == 9.0);
    assert_eq!(sim.world().resource::<Space>().rigid_body_count(), 0);
}

#[test]
fn a_pile_of_large_bodies_leaves_rapier_whether_it_was_spawned_or_moved_there() {
    let content = format!("{WORLD}\n[prop.boulder]\nmass = 10\ncollider = {{ shape = 'box', size = [4, 4, 4] }}");
    let bodies_with = |spacing: f32, later: &str| {
        let mode = format!(
            "tick = function(game)
                if game.tick == 1 then for n = 1, 100 do
                    game:spawn('prop', 'boulder', {{ position = v(n * {spacing}, 50, 0), velocity = v(0, 0, 1) }})
                end elseif game.tick == 4 then for n, boulder in game:entities() do {later} end end
            end"
        );
        let mut sim = start(catalog(&content, &mode, ""));
        run(&mut sim, 0.1);
        sim.world().resource::<Space>().rigid_body_count()
    };
    assert_eq!(bodies_with(5.0, ""), 100);
    assert_eq!(bodies_with(0.1, ""), 0);
    assert_eq!(bodies_with(5.0, "boulder.position = v(n * 0.1, 50, 0)"), 0);
}

#[test]
fn a_pile_of_crates_lands_on_a_floor_and_falls_when_that_goes() {
    let drop = "game:spawn('prop', 'floor')
        for n = 1, 30 do game:spawn('prop', 'crate', { position = v(n * 0.01, 3, 0) }) end";
    let mut sim = start(catalog(&format!("{WORLD}{ROOM}"), &at_start(drop), ""));
    run(&mut sim, 2.0);
    assert!((2..=31).all(|id| entity(&sim, id).position.y.abs() < 0.01));
    assert_eq!(sim.world().resource::<Space>().rigid_body_count(), 0);
    ask(&mut sim, "e(1):remove()").unwrap();
    run(&mut sim, 1.0);
    assert!((2..=31).all(|id| entity(&sim, id).position.y < -4.0));
}

#[test]
fn only_the_fixed_props_that_something_loose_may_touch_are_in_rapier() {
    let spawn = "for x = 1, 200 do game:spawn('prop', 'wall', { position = v(x * 20, -3, 0) }) end
        game:spawn('character', 'c', { position = v(40, 0, 0) })
        game:spawn('prop', 'crate', { position = v(20, 1, 0) })";
    let mut sim = start(catalog(&format!("{WORLD}{ROOM}"), &at_start(spawn), ""));
    run(&mut sim, 3.0);
    assert_eq!(sim.world().resource::<Space>().rigid_body_count(), 2);
    assert_near(entity(&sim, 201).position, [40.0, 0.0, 0.0], 0.01);
    assert_near(entity(&sim, 202).position, [20.0, 0.0, 0.0], 0.02);
    ask(&mut sim, "e(1):remove()").unwrap();
    run(&mut sim, 1.0);
    assert!(entity(&sim, 202).position.y < -3.0, "the crate sleeps in the air");
}

#[test]
fn a_walker_pushes_a_crate_and_a_ship_pushes_a_walker() {
    let spawn = "game:spawn('prop', 'floor') game:spawn('character', 'c'):move(v(0, 0, 1))
        game:spawn('prop', 'crate', { position = v(0, 0, 2) }) game:spawn('character', 'c', { position = v(50, 0, 9) })
        game:spawn('vehicle', 'ship', { position = v(50, 1, 0) }):move(v(0, 0, 0.2))";
    let mut sim = start(catalog(&format!("{WORLD}{ROOM}"), &at_start(spawn), ""));
    let mut sync_test = crate::SyncTest::of(&mut sim).unwrap();
    for _ in 0..150 {
        sim.step();
        assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None);
    }
    let [pusher, pushed, bystander, ship] = [2, 3, 4, 5].map(|id| entity(&sim, id).position);
    assert!(pusher.z > 5.0 && pushed.z > 5.0, "{pusher} {pushed}");
    assert!(ship.z > 10.0 && bystander.z > ship.z + 1.0, "{bystander} {ship}");
}

#[test]
fn scenery_stops_a_walker_even_across_a_save() {
    let content = "
        [planet.wood]
        radius = 30
        terrain = { height = 0, sea = 0 }
        scatter.trees = { prop = 'tree', count = 20, elevation = [-1, 1], scale = [1, 1] }
        [prop.tree]
        collider = { shape = 'box', size = [4, 4, 1] }
        [character.c]";
    let catalog = catalog(content, &at_start("game:spawn('planet', 'wood')"), "");
    let planet = catalog.get::<starloom_kinds::Planet>("t:wood".into()).unwrap();
    let tree = crate::Surface::new(planet).scenery(planet)[0];
    let toward = tree.rotation * Vec3::Z;
    let [x, y, z] = (tree.position - toward * 3.0).to_array();
    let mut sim = start(catalog.clone());
    ask(
        &mut sim,
        &format!("game:control(1, game:spawn('character', 'c', {{ position = vector.create({x}, {y}, {z}) }}))"),
    )
    .unwrap();
    go(&mut sim, toward);
    for _ in 0..2 {
        run(&mut sim, 1.0);
        assert!((entity(&sim, 2).position - tree.position).dot(toward) < -0.8, "it is in the tree");
        assert_eq!(sim.world().resource::<Space>().rigid_body_count(), 0);
        sim = Sim::load(catalog.clone(), &sim.save().unwrap()).unwrap();
    }
}

#[test]
fn one_move_to_takes_an_entity_with_no_tree_there_and_no_further() {
    let content = format!("[character.c]\n[vehicle.ship]\nspeed = 60\n{ROOM}");
    let mode = at_start(
        "game:spawn('prop', 'floor') game:spawn('character', 'c'):move_to(v(10, 0, 0))
        game:spawn('vehicle', 'ship', { position = v(0, 50, 0) }):move_to(v(0, 50, 90))",
    );
    let mut sim = start(catalog(&content, &mode, ""));
    let mut sync_test = crate::SyncTest::of(&mut sim).unwrap();
    for _ in 0..600 {
        sim.step();
        assert_eq!(sync_test.follow(&mut sim, &[]).unwrap(), None);
    }
    assert_near(entity(&sim, 2).position, [10.0, 0.0, 0.0], 1.0);
    assert_near(entity(&sim, 3).position, [0.0, 50.0, 90.0], 2.0);
}

#[test]
fn whoever_lands_on_a_head_slides_off() {
    let mut sim = room("", "game:spawn('character', 'c', { position = v(0, 4, 0) })");
    run(&mut sim, 2.0);
    assert_eq!(ask(&mut sim, "e(3).grounded and e(3).position.y < 0.1").unwrap(), "true");
}
