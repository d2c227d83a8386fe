//! Paths through worlds built by hand, which the character controller then has to walk.

use std::sync::Arc;

use glam::{IVec2, Quat, Vec3, vec3};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Character, EntityId, Gravity, Id, ModelFile, Planet, Prop};
use starloom_physics::*;

use crate::floors::SIDES;
use crate::{Agent, NavMesh, Navigation, Path, Place, Projection, Resolution};

struct NoProps;

impl Definitions for NoProps {
    fn prop(&self, _: Id) -> Option<&Prop> {
        None
    }

    fn collision_model(&self, _: ModelFile) -> Option<Arc<CollisionModel>> {
        None
    }
}

/// The middle of a box's underside, its size, and how it is turned.
type Block = ([f32; 3], [f32; 3], Quat);

fn block(foot: [f32; 3], size: [f32; 3]) -> Block {
    (foot, size, Quat::IDENTITY)
}

/// Ground at y = 0 with blocks on it, all turned by `turn`.
struct Level {
    world: PhysicsWorld,
    turn: Quat,
    navigation: Navigation,
}

impl Level {
    fn flat(turn: Quat, blocks: &[Block]) -> Self {
        let mut world = PhysicsWorld::default();
        (world.gravity, world.uniform_gravity) = (Gravity::Uniform, turn * Vec3::NEG_Y * 9.81);
        let mut level = Self { world, turn, navigation: Navigation::default() };
        level.put(1, block([0.0, -1.0, 0.0], [60.0, 1.0, 60.0]));
        (2..).zip(blocks).for_each(|(id, &block)| level.put(id, block));
        level
    }

    fn on_planet(radius: f32, turn: Quat, blocks: &[Block]) -> Self {
        let mut planet = Planet { radius, ..Planet::default() };
        (planet.terrain.height, planet.terrain.sea) = (0.0, 0.0);
        let mut level = Self { world: PhysicsWorld::default(), turn, navigation: Navigation::default() };
        level.world.set_planet(Terrain::new(EntityId(1), turn * Vec3::NEG_Y * radius, planet.into(), &NoProps));
        (2..).zip(blocks).for_each(|(id, &block)| level.put(id, block));
        level
    }

    /// The same blocks under three kinds of gravity.
    fn each(blocks: &[Block]) -> [Self; 3] {
        let turn = Quat::from_scaled_axis(vec3(1.0, 0.4, 2.0));
        [Self::flat(Quat::IDENTITY, blocks), Self::flat(turn, blocks), Self::on_planet(3000.0, turn, blocks)]
    }

    fn put(&mut self, id: u64, (foot, size, rotation): Block) {
        let half = Vec3::from(size) / 2.0;
        let body =
            BodyProperties { shape: ColliderShape::Box { half }, offset: Vec3::Y * half.y, ..Default::default() };
        self.world.set(CollisionObject::new(EntityId(id), &body, self.turn * Vec3::from(foot), self.turn * rotation));
    }

    fn path(&mut self, character: &Character, from: [f32; 3], to: [f32; 3]) -> Path {
        let [from, to] = [from, to].map(|point| self.turn * Vec3::from(point));
        self.navigation.find_path(&self.world, &Agent::from(character), from.into(), to.into())
    }

    /// Finds a path and walks it to the goal. Gives its length.
    #[track_caller]
    fn walk(&mut self, character: &Character, from: [f32; 3], to: [f32; 3]) -> f32 {
        let (path, start) = (self.path(character, from, to), self.turn * Vec3::from(from));
        assert!(path.is_complete, "{path:?}");
        let (mut state, mut left) =
            (BodyState { position: start, rotation: self.turn, ..Default::default() }, &path.waypoints[..]);
        for _ in 0..3000 {
            let Some(&next) = left.first() else { break };
            let course = (next - state.position).reject_from(self.world.up(state.position).unwrap());
            left = &left[usize::from(course.length() < 0.4)..];
            let input = CharacterInput { movement: course.normalize_or_zero(), aim: None, jump: false, pace: 1.0 };
            self.world.move_character((EntityId(999), character), &mut state, &input, 1.0 / 60.0, |_| Vec3::ZERO);
        }
        let end = self.turn.inverse() * state.position;
        assert!(end.distance(to.into()) < 0.6, "it ended at {end} on {path:?}");
        path.waypoints.iter().fold((0.0, start), |(sum, from), &to| (sum + from.distance(to), to)).0
    }
}

/// A wall right across the floor at z = 5, with a gap round `x`.
fn wall_with_gap(x: f32, gap: f32) -> [Block; 2] {
    [-1.0, 1.0].map(|side| block([x + side * (50.0 + gap / 2.0), 0.0, 5.0], [100.0, 3.0, 0.2]))
}

/// A deck at a height of 3 over the origin, with stairs up from x = 10.
fn deck_with_stairs() -> Vec<Block> {
    let stair = |n: u8| block([10.0 - f32::from(n) * 0.45, 0.0, 0.0], [0.45, f32::from(n) * 0.25, 3.0]);
    (1..=12).map(stair).chain([block([0.0, 2.8, 0.0], [9.0, 0.2, 9.0])]).collect()
}

#[test]
fn in_the_open_the_only_waypoint_is_the_goal() {
    let path = Level::flat(Quat::IDENTITY, &[]).path(&Character::default(), [-25.0, 0.0, -3.0], [20.0, 0.0, 27.0]);
    assert_eq!((path.waypoints, path.is_complete), (vec![vec3(20.0, 0.0, 27.0)], true));
}

#[test]
fn a_path_round_a_wall_is_nearly_the_shortest() {
    for degrees in (0..12_u8).map(|n| f32::from(n) * 22.5) {
        let turn = Quat::from_rotation_y(degrees.to_radians());
        let [from, to] = [-10.0, 10.0].map(|z| (turn * vec3(1.0, 0.0, z)).to_array());
        let length =
            Level::flat(Quat::IDENTITY, &[([0.0; 3], [20.0, 3.0, 1.0], turn)]).walk(&Character::default(), from, to);
        assert!((27.0..30.5).contains(&length), "at {degrees}°, {length}");
    }
}

#[test]
fn a_door_is_found_if_and_only_if_the_agent_fits() {
    for (radius, x) in [(0.45, 3.0), (0.45, 3.07), (0.45, 11.5), (0.2, 3.0), (1.0, 3.0)] {
        let (character, from, to) = (Character { radius, ..Default::default() }, [0.0; 3], [0.0, 0.0, 10.0]);
        Level::flat(Quat::IDENTITY, &wall_with_gap(x, radius * 2.0 + 0.21)).walk(&character, from, to);
        let path = Level::flat(Quat::IDENTITY, &wall_with_gap(x, radius * 2.0 - 0.01)).path(&character, from, to);
        let end = path.waypoints[path.waypoints.len() - 1];
        assert!(!path.is_complete && end.distance(vec3(0.0, 0.0, 4.9 - radius)) < 0.5, "{radius} {x}: {path:?}");
    }
}

#[test]
fn stairs_lead_to_the_floor_above_and_back_whichever_way_is_up() {
    for mut level in Level::each(&deck_with_stairs()) {
        assert!(level.walk(&Character::default(), [0.0; 3], [0.0, 3.0, 0.0]) > 18.0);
        assert!(level.walk(&Character::default(), [0.0, 3.0, 0.0], [0.0; 3]) > 18.0);
        let path = level.path(&Character { step: 0.2, ..Default::default() }, [0.0; 3], [0.0, 3.0, 0.0]);
        assert!(!path.is_complete, "{path:?}");
    }
}

#[test]
fn a_ramp_is_taken_only_by_those_who_can_climb_it() {
    let ramp = ([0.0, 1.4, 3.5], [4.0, 0.1, 4.25], Quat::from_rotation_x(-45_f32.to_radians()));
    for mut level in Level::each(&[ramp, block([0.0, 0.0, 8.0], [6.0, 3.0, 6.0])]) {
        level.walk(&Character::default(), [8.0, 0.0, 8.0], [0.0, 3.0, 8.0]);
        assert!(!level.path(&Character { slope: 40.0, ..Default::default() }, [0.0; 3], [0.0, 3.0, 8.0]).is_complete);
    }
}

#[test]
fn a_goal_inside_a_tower_means_its_foot() {
    let mut level = Level::flat(Quat::IDENTITY, &[block([0.0, 0.0, 10.0], [4.0, 4.0, 4.0])]);
    let path = level.path(&Character::default(), [0.0; 3], [0.0, 2.0, 10.0]);
    let end = path.waypoints[path.waypoints.len() - 1];
    assert!(path.is_complete && end.y.abs() < 0.02 && end.distance(vec3(0.0, 0.0, 10.0)) < 2.7, "{path:?}");
}

#[test]
fn a_door_changes_only_its_tiles_and_no_answer_depends_on_the_cache() {
    let (mut level, character) = (Level::flat(Quat::IDENTITY, &wall_with_gap(3.0, 2.0)), Character::default());
    let ask = |level: &mut Level| level.path(&character, [-20.0, 0.0, -20.0], [0.0, 0.0, 25.0]);
    let open = ask(&mut level);
    level.put(9, block([3.0, 0.0, 5.0], [2.0, 3.0, 0.2]));
    let shut = ask(&mut level);
    let built = level.navigation.tiles_built();
    level.world.remove(EntityId(9));
    assert!(open.is_complete && !shut.is_complete);
    assert_eq!(ask(&mut level), open);
    assert!((1..=4).contains(&(level.navigation.tiles_built() - built)));
    assert!(level.navigation.polygons(&level.world, Vec3::ZERO, 5.0).iter().flatten().all(|it| it.y.abs() < 0.02));
    level.put(9, block([3.0, 0.0, 5.0], [2.0, 3.0, 0.2]));
    level.navigation = Navigation::default();
    assert_eq!(ask(&mut level), shut);
}

#[test]
fn a_path_leads_from_a_floor_on_a_small_planet_to_the_far_side_and_back() {
    let floor = block([0.0, -0.5, 0.0], [8.0, 0.55, 8.0]);
    let walls = [[0.0, 3.0, 7.0, 0.3], [3.0, 0.0, 0.3, 7.0], [-3.0, 0.0, 0.3, 7.0]];
    let blocks: Vec<_> = walls
        .map(|[x, z, width, length]| block([x, 0.0, z], [width, 3.0, length]))
        .into_iter()
        .chain([floor])
        .collect();
    let mut level = Level::on_planet(40.0, Quat::from_rotation_z(0.7), &blocks);
    let on_ground = |angle: f32| [0.0, 40.0 * angle.cos() - 40.0, 40.0 * angle.sin()];
    for goal in [on_ground(0.4), on_ground(2.5)] {
        level.walk(&Character::default(), [0.0, 0.05, 0.0], goal);
        level.walk(&Character::default(), goal, [0.0, 0.05, 0.0]);
    }
}

#[test]
fn every_path_through_clutter_can_be_walked_and_is_as_long_as_the_way_back() {
    let mut random = Pcg32::seed_from_u64(1);
    let mut place = move |reach: f32| [random.random_range(-reach..reach), 0.0, random.random_range(-reach..reach)];
    let mut obstacle = || {
        let [height, _, turn] = place(1.0);
        (place(20.0), [6.0, 1.0 + height.abs() * 2.0, 0.4], Quat::from_rotation_y(turn * 3.0))
    };
    let blocks: Vec<Block> = (0..50).map(|_| obstacle()).collect();
    let (mut level, character) = (Level::flat(Quat::IDENTITY, &blocks), Character::default());
    for _ in 0..20 {
        let (from, to) = ([place(28.0)[0], 0.0, -27.0], [place(28.0)[0], 0.0, 27.0]);
        let (there, back) = (level.walk(&character, from, to), level.walk(&character, to, from));
        assert!((there / back - 1.0).abs() < 0.06, "from {from:?} to {to:?} is {there} m, and back {back} m");
    }
}

#[test]
fn a_match_that_is_loaded_again_builds_no_tile_unless_its_colliders_differ() {
    let tile_of = |height: f32| {
        let level = Level::flat(Quat::IDENTITY, &[block([3.0, 0.0, 3.0], [1.0, height, 1.0])]);
        let resolution = Resolution::of(&Agent::from(&Character::default()));
        NavMesh::new(Projection::flat(&level.world, Vec3::Y, Vec3::ZERO), resolution).tile(&level.world, IVec2::ZERO).0
    };
    let first = tile_of(2.0);
    assert!(Arc::ptr_eq(&first, &tile_of(2.0)) && !Arc::ptr_eq(&first, &tile_of(0.1)));
}

/// Every size is a round number, as a modder's are, so that corners fall on the lines between cells.
#[test]
fn on_a_board_of_squares_there_is_a_path_exactly_where_a_flood_fill_finds_one() {
    let (mut random, mut found) = (Pcg32::seed_from_u64(2), [0; 2]);
    let squares = || (-5..=5).flat_map(|x| (-3..=3).map(move |z| IVec2::new(x, z)));
    let (start, goal) = (IVec2::new(-5, 0), IVec2::new(5, 0));
    for round in 0..48 {
        let mut level = Level::flat(Quat::IDENTITY, &[]);
        let (origin, mut ids) = (vec3(random.random_range(-9..9) as f32, 0.0, random.random_range(-9..9) as f32), 1..);
        let middle = |square: IVec2| origin + vec3(square.x as f32, 0.0, square.y as f32) * 2.0;
        let mut put = |square, shape: ColliderShape, height: f32| {
            let (body, place) = (BodyProperties { shape, ..Default::default() }, middle(square) + Vec3::Y * height);
            level.world.set(CollisionObject::new(EntityId(ids.next().unwrap()), &body, place, Quat::IDENTITY));
        };
        let mut open = Vec::new();
        for square in squares() {
            // The first has the id of the level's own floor, and so replaces it.
            put(square, ColliderShape::Box { half: vec3(1.0, 0.5, 1.0) }, -0.5);
            if square == start || square == goal || random.random_bool(0.68) {
                open.push(square);
                continue;
            }
            let (half_height, radius) =
                (random.random_range(7..40) as f32 / 20.0, random.random_range(2..=10) as f32 / 10.0);
            put(square, ColliderShape::Box { half: vec3(1.0, half_height, 1.0) }, half_height);
            let turrets = [
                ColliderShape::Ball { radius },
                ColliderShape::Cylinder { radius, half_height: 0.5 },
                ColliderShape::Capsule { radius, half_height: radius + 0.2 },
            ];
            put(square, turrets[random.random_range(0..3)].clone(), 1.65);
        }
        let beside = |&square: &IVec2| SIDES.map(|side| square + side).into_iter().filter(|next| open.contains(next));
        let is_joined = pathfinding::prelude::bfs_reach(start, beside).any(|square| square == goal);
        let radius = if round % 2 == 0 { 0.5 } else { random.random_range(4..=18) as f32 / 20.0 };
        let (character, [from, to]) =
            (Character { radius, ..Default::default() }, [start, goal].map(|it| middle(it).into()));
        assert_eq!(level.path(&character, from, to).is_complete, is_joined, "round {round}, radius {radius}");
        found[usize::from(is_joined)] += 1;
    }
    assert!(found.iter().all(|&count| count > 10), "{found:?}");
}

#[test]
fn a_goal_inside_a_round_tower_means_its_foot_too() {
    for mut level in Level::each(&[]) {
        let shape = ColliderShape::Cylinder { radius: 3.0, half_height: 6.0 };
        let place = level.turn * vec3(0.0, 4.0, 10.0);
        level.world.set(CollisionObject::new(
            EntityId(2),
            &BodyProperties { shape, ..Default::default() },
            place,
            level.turn,
        ));
        let path = level.path(&Character::default(), [0.0; 3], [0.0, 0.0, 9.0]);
        let end = level.turn.inverse() * path.waypoints[path.waypoints.len() - 1];
        assert!(path.is_complete && (3.3..4.9).contains(&end.distance(vec3(0.0, 0.0, 10.0))), "{end} {path:?}");
    }
}

#[test]
fn a_path_to_or_from_a_prop_of_any_size_keeps_to_its_near_side() {
    for size in [[3.0, 0.5, 3.0], [3.0, 1.0, 3.0], [3.0, 2.0, 3.0], [12.0, 2.0, 12.0], [0.2, 9.0, 0.2]] {
        let mut level = Level::flat(Quat::IDENTITY, &[block([0.0, 0.0, 15.0], size)]);
        let (collider, agent) =
            (&level.world.objects.get(EntityId(2)).unwrap().collider, Agent::from(&Character::default()));
        let (prop, outside) = (Place { point: collider.center, obstacle: Some(collider) }, Place::from(Vec3::ZERO));
        let there = level.navigation.find_path(&level.world, &agent, outside, prop);
        let expected = vec3(0.0, 0.0, 14.4 - size[2] / 2.0);
        assert!(there.is_complete && there.waypoints.len() == 1, "{size:?}: {there:?}");
        assert!(there.waypoints[0].distance(expected) < 0.4, "{size:?}: {there:?}");
        assert_eq!(level.navigation.find_path(&level.world, &agent, prop, outside).waypoints, [Vec3::ZERO]);
    }
    let path = Level::flat(Quat::IDENTITY, &[block([0.0, 0.0, 15.0], [3.0; 3])]).path(
        &Character::default(),
        [0.0; 3],
        [0.0, 1.0, 15.0],
    );
    assert!(path.is_complete && path.waypoints.len() == 1 && path.waypoints[0].z < 13.5, "{path:?}");
}

#[test]
fn a_goal_means_the_floor_below_it_and_never_a_roof_above() {
    let mut level = Level::flat(
        Quat::IDENTITY,
        &[
            deck_with_stairs(),
            vec![
                block([-8.0, 2.8, 0.0], [8.0, 0.2, 9.0]),
                block([0.0, 2.8, 8.0], [24.0, 0.2, 8.0]),
                block([0.0, 2.8, -8.0], [24.0, 0.2, 8.0]),
            ],
        ]
        .concat(),
    );
    let (plain, tall, from) = (Character::default(), Character { height: 3.0, ..Default::default() }, [20.0, 0.0, 0.0]);
    let path = level.path(&plain, from, [25.0, 300.0, 5.0]);
    assert!(path.is_complete && path.waypoints[0].distance(vec3(25.0, 0.0, 5.0)) < 0.02, "{path:?}");
    assert!(!level.path(&plain, from, [25.0, -50.0, 5.0]).is_complete);
    assert!(
        level.path(&plain, from, [-4.0, 0.0, 0.0]).is_complete
            && !level.path(&tall, from, [-4.0, 0.0, 0.0]).is_complete
    );
}

#[test]
fn on_a_planet_only_those_who_fit_go_under_a_beam() {
    let mut level = Level::on_planet(3000.0, Quat::IDENTITY, &[block([0.0, 1.4, 5.0], [10.0, 1.0, 0.5])]);
    assert!(level.walk(&Character::default(), [0.0; 3], [0.0, 0.0, 10.0]) > 14.0);
    assert!(level.walk(&Character { height: 1.0, ..Default::default() }, [0.0; 3], [0.0, 0.0, 10.0]) < 10.1);
}
