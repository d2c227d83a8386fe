//! What is left of a planet that is destroyed: glowing lumps that fly apart and crumble away.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Color, Part, Planet, Shape};
use starloom_protocol::{Cue};

use crate::facets::Facets;
use crate::look::{LookBuilder, Tint, add_part};
use crate::{Changes, random_direction, smoothstep};
use crate::view::{CueMessage, MatchView};

const LUMPS: u32 = 72;
/// The longest that a lump lasts.
const SECONDS: f32 = 7.0;
const MOLTEN: Color = Color::hex(0xff7a24);

#[derive(Component)]
pub struct Lump {
    /// As it was when the planet broke.
    start: Transform,
    velocity: Vec3,
    spin: Vec3,
    color: Color,
    age: f32,
    seconds: f32,
    /// When the planet broke. A match may be rewound to before that.
    tick: u64,
}

pub fn scatter(
    mut commands: Commands,
    match_view: Res<MatchView>,
    mut cues: MessageReader<CueMessage>,
    mut look_builder: LookBuilder,
) {
    for CueMessage(cue) in cues.read() {
        let Cue::Died { entity: sim_entity, .. } = cue else { continue };
        let Some(planet) = match_view.definition::<Planet>(sim_entity) else { continue };
        let [crust, core] = [0.0, 2.0].map(|glow| {
            let mut rock = Facets::default();
            add_part(&mut rock, &Part { shape: Shape::Rock, sides: 6, team: true, glow, ..default() }, Mat4::IDENTITY);
            look_builder.piece(&rock)
        });
        let (colors, mut random) = (&planet.colors, Pcg32::seed_from_u64(sim_entity.id.0));
        for index in 0..LUMPS {
            let (piece, color, depth) = match index % 4 {
                0 => (&core, MOLTEN, 0.45),
                1 => (&crust, colors.cliff, 0.7),
                2 => (&crust, colors.land, 0.8),
                _ => (&crust, colors.hill, 0.8),
            };
            let outward = random_direction(&mut random, Vec3::Y, 180.0) * planet.radius;
            let size = Vec3::from_array([(); 3].map(|()| random.random_range(0.25..0.6))) * planet.radius;
            let start = Transform::from_translation(sim_entity.position + outward * depth).with_scale(size);
            let lump = Lump {
                start,
                velocity: outward * random.random_range(0.3..1.1),
                spin: random_direction(&mut random, Vec3::Y, 180.0),
                color,
                age: 0.0,
                seconds: SECONDS * random.random_range(0.4..1.0),
                tick: match_view.current.tick,
            };
            commands.spawn_batch(piece.clone().map(|piece| (piece, lump, start, Tint::new(color, 1.0, 0.0))));
        }
    }
}

pub fn crumble(
    mut commands: Commands,
    (match_view, changes): (Res<MatchView>, Res<Changes>),
    mut lumps: Query<(Entity, &mut Lump, &mut Transform, &mut Tint)>,
) {
    for (entity, mut lump, mut transform, mut tint) in &mut lumps {
        lump.age += match_view.delta;
        if lump.age >= lump.seconds || match_view.current.tick < lump.tick || changes.match_view {
            commands.entity(entity).despawn();
            continue;
        }
        *transform = Transform {
            translation: lump.start.translation + lump.velocity * 2.5 * (1.0 - (-lump.age / 2.5).exp()),
            rotation: Quat::from_scaled_axis(lump.spin * (lump.age + 2.0)),
            scale: lump.start.scale * smoothstep(lump.seconds, 0.0, lump.age).max(0.001),
        };
        tint.set_if_neq(Tint::new(lump.color, 1.0 - lump.age, 0.0));
    }
}
