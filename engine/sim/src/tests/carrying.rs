//! What scripts attach, turn and set moving.

use super::*;
use crate::{Command, Orders};

const PROPS: &str = "weapons = ['w']\n[weapon.w]\n[prop.flag]\nmass = 5\n[prop.hat]\nhealth = 5
    [prop.stand]\nmounts.hat = { prop = 'hat', position = [0, 1, 0] }";

#[test]
fn what_is_attached_goes_along_and_is_dropped_or_dies_with_its_parent() {
    let attach = "local me = game:controlled(1)
        game:spawn('prop', 'flag'):attach(me, { position = v(0, 2, 0) })
        game:spawn('prop', 'hat'):attach(me, { position = v(0, 0.7, 1), dies_with_parent = true })";
    let mut sim = room(PROPS, attach);
    let aim = Some(Vec3::new(0.0, 1.0, 99.0));
    sim.submit(PLAYER, Command::Orders(Orders { movement: Vec3::Z, aim, fire: true, ..Orders::default() }));
    verify(&mut sim, 1.0);
    let [me, flag, hat] = [2, 3, 4].map(|id| entity(&sim, id));
    assert!(me.position.z > 5.0);
    assert_near(flag.position - me.position, [0.0, 2.0, 0.0], 1e-3);
    assert_eq!(hat.health[0], 5.0, "its own shots pass through what it wears");
    assert_eq!(ask(&mut sim, "e(3).parent == e(2) and e(2):can_see(e(2).center + e(2).forward * 9)").unwrap(), "true");
    ask(&mut sim, "e(2):kill()").unwrap();
    verify(&mut sim, 2.0);
    assert!(find(&sim, 4).is_none() && entity(&sim, 3).position.y < 0.6);
}

#[test]
fn a_mount_can_be_taken_off_its_parent_for_good() {
    let mut sim = room(PROPS, "game:spawn('prop', 'stand', { position = v(5, 0, 0) })");
    ask(&mut sim, "e(4):attach(e(2)), e(4):detach()").unwrap();
    sim.reload(sim.catalog());
    ask(&mut sim, "e(3):teleport(vector.create(9, 0, 0)), e(3):remove()").unwrap();
    verify(&mut sim, 0.5);
    assert_near(entity(&sim, 4).position, [0.0; 3], 0.05);
}

#[test]
fn loops_and_long_chains_are_refused() {
    let mut sim = room(PROPS, "game:spawn('prop', 'stand', { position = v(5, 0, 0) })");
    assert!(ask(&mut sim, "e(3):attach(e(4))").unwrap_err().contains("attached to itself"));
    for link in ["new:attach(last)", "last:attach(new)"] {
        let chain =
            format!("local last = e(2) for _ = 1, 99 do local new = game:spawn('prop', 'hat') {link} last = new end");
        assert!(tell(&mut sim, &chain).unwrap_err().contains("may be 16 long"));
    }
}

#[test]
fn velocity_and_forward_can_be_assigned() {
    let mut sim = room("topple.speed = 1", "");
    tell(&mut sim, "e(2).velocity = v(0, 9, 0) e(2).forward = v(2, 1, 0)").unwrap();
    run(&mut sim, 0.3);
    let me = entity(&sim, 2);
    assert!(me.position.y > 1.0 && !me.is_down);
    assert_near(me.rotation * Vec3::Z, [1.0, 0.0, 0.0], 1e-3);
    assert!(tell(&mut sim, "e(1).velocity = v(1, 0, 0)").unwrap_err().contains("it is fixed"));
}

#[test]
fn nobody_rides_what_they_carry() {
    let mut sim = room("[vehicle.cart]", "game:spawn('vehicle', 'cart', { position = v(2, 1, 0) })");
    tell(&mut sim, "e(3):attach(e(2), { position = v(0, 2, 0) })").unwrap();
    assert_eq!(sim.player(PLAYER).can_board, None);
    tell(&mut sim, "e(3):detach() assert(e(2):board(e(3)))").unwrap();
    assert!(ask(&mut sim, "e(3):attach(e(2))").unwrap_err().contains("aboard it"));
}

#[test]
fn shots_pass_through_all_that_hangs_from_their_shooter() {
    let attach = "local pole = game:spawn('prop', 'flag')
        pole:attach(game:controlled(1), { position = v(0, 3, 0) })
        game:spawn('prop', 'hat'):attach(pole, { position = v(0, -2.3, 1) })";
    let mut sim = room(PROPS, attach);
    sim.submit(
        PLAYER,
        Command::Orders(Orders { aim: Some(Vec3::new(0.0, 1.0, 99.0)), fire: true, ..Orders::default() }),
    );
    run(&mut sim, 1.0);
    assert_eq!(entity(&sim, 4).health[0], 5.0);
}

#[test]
fn a_trigger_notices_a_loose_prop_that_is_carried_and_no_hat() {
    let goal =
        format!("{PROPS}\n[prop.goal]\ncollider.shape = 'none'\ntrigger = {{ shape = 'sphere', size = [9, 9, 9] }}");
    let attach = "for _, id in { 'flag', 'hat' } do game:spawn('prop', id):attach(game:controlled(1)) end
        game:spawn('prop', 'goal')";
    let mut sim = room(&goal, attach);
    verify(&mut sim, 0.1);
    assert_eq!(ask(&mut sim, "#e(5):inside() == 2 and e(5):inside()[2] == e(3)").unwrap(), "true");
}
