//! Turns a round into shots, whether a weapon or a script has fired it.

use std::f32::consts::TAU;

use bevy::ecs::prelude::*;
use glam::{Quat, Vec3};
use rand::RngExt;
use rand_pcg::Pcg32;
use starloom_kinds::{EntityId, Id};
use starloom_script::{Call, Data, Options};

use super::{MissileNose, Shot, Shots};
use crate::api::{Reply, ScriptHost, definition, identity, point, team};
use crate::registry::SimBuilder;
use crate::space::Space;
use crate::world::weapons::{ModifiedWeapon, aiming};
use crate::world::{Cues, Lookup, Match, Trigger};

/// The steps that one shot of `game:shoot` costs to launch, and what its flight costs a pack's budget.
const LAUNCH_COST: u64 = 50;
const FLIGHT_COST: u64 = 500;

/// What leaves a weapon at once. Its fields are those of a [`Shot`].
pub struct Round {
    pub weapon: ModifiedWeapon,
    pub trigger: Trigger,
    pub shooter: Option<EntityId>,
    pub by: Option<EntityId>,
    pub team: Option<Id>,
    pub cause: Option<Id>,
    pub power: f32,
    pub charge: Option<f32>,
    pub position: Vec3,
    pub direction: Vec3,
}

pub fn declare(sim: &mut SimBuilder) {
    sim.api.section("The match");
    sim.api.game_method(
        "shoot",
        "(weapon: string, options: { position: vector, direction: vector, attacker: Entity?, team: string?, charge: number? }): ()",
        "Fires one round of any weapon from anywhere, with no `fired` event. It passes through the `attacker`, who gets \
         the credit, and whose team it is on unless `team` says. A weapon that charges is at full charge unless `charge` says.",
        shoot_for_script,
    );
}

fn shoot_for_script(world: &mut ScriptHost, call: &Call, (weapon, options): (String, Data)) -> Reply<()> {
    let options = Options::new(&options, &["position", "direction", "attacker", "team", "charge"])?;
    let id = definition(world, call, "weapon", &weapon)?;
    let weapon = ModifiedWeapon::find(world, id, None).ok_or_else(|| format!("the weapon `{id}` is abstract"))?;
    let (by, charge) = (options.get::<Option<EntityId>>("attacker")?, options.get::<Option<f32>>("charge")?);
    if charge.is_some_and(|charge| !(0.0..=1.0).contains(&charge)) {
        return Err("`charge` is from 0 to 1".to_owned());
    }
    let pellets = u64::from(weapon.definition.pellets);
    call.charge(pellets * LAUNCH_COST)?;
    call.bill(pellets * FLIGHT_COST);
    let round = Round {
        trigger: Trigger::Main,
        shooter: by.map(|by| world.carrier(by)),
        by,
        team: team(world, call.pack(), options.get("team")?)?.or_else(|| identity(world, by?).ok()?.team),
        cause: Some(call.payer()),
        power: 1.0,
        charge: if weapon.definition.charge.seconds > 0.0 { charge.or(Some(1.0)) } else { None },
        position: point(options.get("position")?)?,
        direction: options.get::<Vec3>("direction")?.try_normalize().ok_or("`direction` cannot be zero")?,
        weapon,
    };
    shoot(world, round);
    Ok(())
}

/// Launches its pellets, or its swing, and plays its sound.
pub fn shoot(world: &mut World, round: Round) {
    let Round { weapon: modified, trigger, shooter, by, team, cause, power, charge, position, direction } = round;
    let weapon = &*modified.definition;
    let charged = |full: f32| 1.0 + (full - 1.0) * charge.unwrap_or(0.0);
    let is_homing = weapon.projectile.homing > 0.0;
    let target =
        if is_homing { aiming::lock_on(team, weapon, position, direction, world.resource::<Space>()) } else { None };
    for _ in 0..if weapon.is_melee() { 1 } else { weapon.pellets } {
        let spread = if weapon.is_melee() { 0.0 } else { weapon.spread.to_radians() };
        let direction = scattered(direction, spread, &mut world.resource_mut::<Match>().random);
        world.resource_mut::<Shots>().launch(Shot {
            serial: 0,
            weapon: modified.id,
            factors: modified.factors.clone(),
            definition: Some(modified.definition.clone()),
            trigger,
            shooter,
            by,
            team,
            cause,
            power: power * charged(weapon.charge.damage),
            charge,
            target,
            position,
            velocity: direction * (weapon.projectile.speed * charged(weapon.charge.speed)).min(f32::MAX),
            nose: MissileNose::along(direction),
            flown: 0.0,
            age: 0,
            is_held: false,
        });
    }
    world.resource_mut::<Cues>().sound(weapon.sound, position);
}

/// A direction drawn evenly from the disc within `spread` radians of `direction`.
fn scattered(direction: Vec3, spread: f32, random: &mut Pcg32) -> Vec3 {
    let axis = Quat::from_axis_angle(direction, random.random::<f32>() * TAU) * direction.any_orthonormal_vector();
    Quat::from_axis_angle(axis.normalize(), spread * random.random::<f32>().sqrt()) * direction
}
