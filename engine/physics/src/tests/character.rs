//! The character controller.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::Character;

use super::*;

const WALKER: EntityId = EntityId(1000);

fn tick(
    world: &PhysicsWorld,
    character: &Character,
    state: &mut BodyState,
    movement: Vec3,
    jump: bool,
) -> CharacterMove {
    let input = CharacterInput { movement, aim: None, jump, pace: 1.0 };
    world.move_character((WALKER, character), state, &input, DT, |_| Vec3::ZERO)
}

/// Where a character is in each tick of a walk from `from`, and whether it is on its feet. Whichever way is up, it
/// must end at the same place.
fn walk(character: &Character, props: &[(BodyProperties, [f32; 3])], from: Vec3, way: Vec3) -> Vec<(Vec3, bool)> {
    let [level, turned] = [Quat::IDENTITY, Quat::from_scaled_axis(vec3(1.0, 0.4, 2.0))].map(|turn| {
        let world = room(turn, props);
        let mut state = BodyState { position: turn * from, rotation: turn, ..Default::default() };
        let mut next = || {
            tick(&world, character, &mut state, turn * way, false);
            (turn.inverse() * state.position, state.is_grounded)
        };
        (0..120).map(|_| next()).collect::<Vec<_>>()
    });
    assert_near(turned[119].0, level[119].0.into(), 0.15);
    level
}

fn ends_at(character: &Character, props: &[(BodyProperties, [f32; 3])]) -> Vec3 {
    walk(character, props, Vec3::ZERO, Vec3::Z)[119].0
}

#[test]
fn it_climbs_a_stair_of_up_to_its_step() {
    for (radius, step, speed) in
        [(0.45, 0.35, 6.0), (0.45, 0.35, 1.5), (0.2, 0.35, 2.0), (0.45, 0.8, 6.0), (0.45, 0.2, 6.0)]
    {
        let character = Character { radius, step, speed, ..Default::default() };
        for (height, is_climbed) in [(step / 2.0, true), (step, true), (step + 0.03, false)] {
            let riser = [[-9.0, 0.0, 2.0], [9.0, 0.0, 2.0], [9.0, height, 2.0], [-9.0, height, 2.0]];
            let tread = [[-9.0, height, 2.0], [9.0, height, 2.0], [9.0, height, 40.0], [-9.0, height, 40.0]];
            for stair in [(cuboid([18.0, height, 40.0]), [0.0, 0.0, 22.0]), (mesh(&[riser, tread]), [0.0; 3])] {
                let end = ends_at(&character, &[stair]);
                let is_right =
                    if is_climbed { end.z > 2.2 && (end.y - height).abs() < 5e-3 } else { end.z < 2.0 && end.y < 5e-3 };
                assert!(is_right, "radius {radius}, step {step}, speed {speed}, stair {height}: {end}");
            }
        }
    }
}

#[test]
fn it_keeps_its_feet_up_and_down_a_flight_of_stairs() {
    let stair = |n: u8| (cuboid([9.0, 0.25, 20.0]), [0.0, f32::from(n) * 0.25, 12.0 + f32::from(n) * 0.3]);
    let (stairs, character): (Vec<_>, _) = ((0..10).map(stair).collect(), Character::default());
    for (from, way, height) in [(Vec3::ZERO, Vec3::Z, 2.5), (vec3(0.0, 2.5, 8.0), Vec3::NEG_Z, 0.0)] {
        let path = walk(&character, &stairs, from, way);
        assert!(path.iter().all(|&(_, is_grounded)| is_grounded), "{path:?}");
        assert!((path[119].0.y - height).abs() < 5e-3 && (path[119].0.z - from.z).abs() > 10.0, "{path:?}");
    }
}

#[test]
fn it_climbs_a_slope_of_up_to_its_own_and_slides_off_any_other() {
    for (slope, degrees, is_climbed) in
        [(53.0, 50.0, true), (53.0, 58.0, false), (20.0, 30.0, false), (75.0, 70.0, true)]
    {
        let (character, props) = (Character { slope, ..Default::default() }, [(mesh(&[ramp(degrees)]), [0.0; 3])]);
        let top = walk(&character, &props, Vec3::ZERO, Vec3::Z).iter().fold(0.0, |top, (at, _)| at.y.max(top));
        assert!(if is_climbed { top > 2.9 } else { top < 0.05 }, "{slope} on {degrees}: {top}");
        let above = vec3(0.0, 2.5, 2.0 + 1.0 / degrees.to_radians().tan());
        let rest = walk(&character, &props, above, Vec3::ZERO)[119];
        assert!(if is_climbed { rest.1 && rest.0.y > 0.99 } else { rest.0.y < 0.7 }, "{slope} on {degrees}: {rest:?}");
    }
}

#[test]
fn it_slides_along_a_wall_of_many_pieces_and_stops_in_a_corner() {
    let character = Character::default();
    let pieces: Vec<_> = (-3..20_i8).map(|x| (cuboid([1.0, 3.0, 1.0]), [f32::from(x), 0.0, 1.5])).collect();
    let free = walk(&character, &[], Vec3::ZERO, Vec3::ONE.with_y(0.0))[119].0;
    let along = walk(&character, &pieces, Vec3::ZERO, Vec3::ONE.with_y(0.0))[119].0;
    assert!(along.x > free.x * 0.9 && (along.z - 0.55).abs() < 5e-3, "{along} {free}");
    let corner = [(cuboid([20.0, 3.0, 1.0]), [0.0, 0.0, 2.5]), (cuboid([1.0, 3.0, 20.0]), [3.5, 0.0, 0.0])];
    assert_near(walk(&character, &corner, Vec3::ZERO, Vec3::ONE.with_y(0.0))[119].0, [2.55, 0.0, 1.55], 5e-3);
}

#[test]
fn no_speed_takes_it_through_a_thin_wall() {
    let wall = [[-99.0, 0.0, 60.0], [99.0, 0.0, 60.0], [99.0, 4.0, 60.0], [-99.0, 4.0, 60.0]];
    let end = ends_at(&Character { speed: 2000.0, ..Default::default() }, &[(mesh(&[wall]), [0.0; 3])]);
    assert_near(end, [0.0, 0.0, 59.55], 0.05);
}

#[test]
fn it_leaves_what_it_was_spawned_in() {
    let deck = [[-9.0, 0.6, -9.0], [9.0, 0.6, -9.0], [9.0, 0.6, 9.0], [-9.0, 0.6, 9.0]];
    for solid in [cuboid([18.0, 0.6, 18.0]), mesh(&[deck])] {
        let path = walk(&Character::default(), &[(solid, [0.0; 3])], vec3(1.0, 0.0, 2.0), Vec3::ZERO);
        assert_near(path[119].0, [1.0, 0.6, 2.0], 0.01);
    }
}

#[test]
fn it_shares_its_momentum_with_what_is_loose() {
    let character = Character::default();
    let world = room(Quat::IDENTITY, &[(BodyProperties { mass: 240.0, ..cuboid([1.0, 2.0, 1.0]) }, [0.0, 0.0, 1.0])]);
    let mut state = BodyState { velocity: Vec3::Z * 6.0, is_grounded: true, ..Default::default() };
    let moved = tick(&world, &character, &mut state, Vec3::Z, false);
    assert_near(state.velocity, [0.0, 0.0, 1.5], 1e-3);
    assert_eq!((moved.shoves.len(), moved.shoves[0].entity, moved.ground), (1, EntityId(2), Some(EntityId(1))));
    assert_near(moved.shoves[0].velocity, [0.0, 0.0, 1.5], 1e-3);
}

#[test]
fn no_wandering_among_clutter_leaves_it_inside_anything() {
    let (mut random, character) = (Pcg32::seed_from_u64(1), Character::default());
    let mut point = move |reach: f32| Vec3::from_array([(); 3].map(|()| random.random_range(-reach..reach)));
    let mut world = room(Quat::IDENTITY, &[]);
    let shapes = [
        cuboid([2.0, 0.3, 1.0]).shape,
        cuboid([1.0, 2.0, 3.0]).shape,
        ColliderShape::Ball { radius: 1.0 },
        ColliderShape::Cylinder { radius: 0.5, half_height: 1.0 },
        model(&[ramp(40.0)], false, Vec3::splat(0.2)).shape,
        model(&[ramp(40.0), ramp(60.0)], true, vec3(0.1, 0.3, 0.5)).shape,
    ];
    for (id, shape) in (2..50).zip(shapes.into_iter().cycle()) {
        let body = BodyProperties { shape, ..Default::default() };
        world.set(CollisionObject::new(
            EntityId(id),
            &body,
            point(8.0).with_y(0.2),
            Quat::from_scaled_axis(point(1.0)),
        ));
    }
    let (mut state, mut goal) = (BodyState { position: Vec3::Y * 5.0, ..Default::default() }, Vec3::ZERO);
    let mut walked = 0.0;
    for count in 0..3000 {
        goal = if count % 40 == 0 { point(8.0) } else { goal };
        let before = state.position;
        tick(&world, &character, &mut state, goal - before, count % 100 == 99);
        walked += before.distance(state.position);
        assert!(before.distance(state.position) < 0.7 && state.position.y > -0.01, "{count}: {before} {state:?}");
        for height in [0.45, 0.9, 1.35] {
            let center = state.position + Vec3::Y * height;
            world
                .objects
                .near(center, 0.45, |it| assert!(!it.collider.is_within(center, 0.3), "{count}: {state:?} {it:?}"));
        }
    }
    assert!(walked > 100.0, "{walked}");
}
