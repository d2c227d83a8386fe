//! Rigid bodies.

use super::*;

const CRATE: EntityId = EntityId(100);

/// Runs a loose body for a second.
fn run(world: &mut PhysicsWorld, body: &BodyProperties, state: &mut BodyState) {
    for _ in 0..60 {
        world.set(CollisionObject::new(CRATE, body, state.position, state.rotation));
        let mut active = [ActiveBody { id: CRATE, state: *state, acceleration: world.pull(state.position) }];
        world.step(DT, &mut active, |id| Some(if id == CRATE { *state } else { BodyState::default() }));
        *state = active[0].state;
    }
}

fn deck() -> PhysicsWorld {
    let strip = |z: f32| [[-9.0, 1.0, z], [9.0, 1.0, z], [9.0, 1.0, z + 1.0], [-9.0, 1.0, z + 1.0]];
    room(Quat::IDENTITY, &[(mesh(&(-2..20_i8).map(|z| strip(z.into())).collect::<Vec<_>>()), [0.0; 3])])
}

#[test]
fn a_crate_slides_over_the_seams_of_a_mesh_and_goes_on_alike_from_a_snapshot() {
    let (mut world, body) = (deck(), BodyProperties { mass: 20.0, ..cuboid([2.0, 0.5, 2.0]) });
    let mut state = BodyState { position: Vec3::Y, velocity: Vec3::Z * 10.0, ..Default::default() };
    run(&mut world, &body, &mut state);
    let (mut copy, mut copied) = (deck(), state);
    copy.set(world.objects.get(CRATE).unwrap().clone());
    assert!(copy.restore(&world.snapshot().unwrap()));
    run(&mut world, &body, &mut state);
    run(&mut copy, &body, &mut copied);
    assert_eq!(state, copied);
    // Its friction and the deck's come to 0.7.
    assert_near(state.position, [0.0, 1.0, 100.0 / (2.0 * 0.7 * 9.81)], 0.3);
}

#[test]
fn a_failure_in_rapier_is_told_once_and_the_body_goes_on() {
    let (mut world, body) = (deck(), BodyProperties { mass: 20.0, ..cuboid([1.0; 3]) });
    let mut state = BodyState { position: Vec3::Y * 30.0, ..Default::default() };
    run(&mut world, &body, &mut state);
    let mut broken = std::mem::take(&mut world.rigid_bodies.world);
    broken.colliders = Default::default();
    world.rigid_bodies = broken.into();
    run(&mut world, &body, &mut state);
    assert!(world.take_failure().is_some());
    (0..4).for_each(|_| run(&mut world, &body, &mut state));
    assert_eq!(world.take_failure(), None);
    assert!((state.position.y - 1.0).abs() < 0.01, "{state:?}");
}
