//! What is left of a planet that is destroyed: glowing rocks that fly apart and crumble away.

use bevy::prelude::*;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use starloom_kinds::{Color, Part, Planet, Shape};
use starloom_protocol::Cue;

use crate::appearance::{Appearances, TagColor, add_part};
use crate::flat_mesh::FlatMesh;
use crate::view::{CueMessage, MatchView};
use crate::{ViewChanges, random_direction, smoothstep};

const ROCKS: u32 = 72;
/// The longest that a rock lasts.
const SECONDS: f32 = 7.0;
const MOLTEN: Color = Color::hex(0xff7a24);

#[derive(Component)]
pub struct Debris {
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
    mut appearances: Appearances,
) {
    for CueMessage(cue) in cues.read() {
        let Cue::Died { entity: sim_entity, .. } = cue else { continue };
        let Some(planet) = match_view.definition::<Planet>(sim_entity) else { continue };
        let [crust, core] = [0.0, 2.0].map(|glow| {
            let mut rock = FlatMesh::default();
            add_part(&mut rock, &Part { shape: Shape::Rock, sides: 6, team: true, glow, ..default() }, Mat4::IDENTITY);
            appearances.mesh_bundle(&rock)
        });
        let (colors, mut random) = (&planet.colors, Pcg32::seed_from_u64(sim_entity.id.0));
        for index in 0..ROCKS {
            let (submesh, color, depth) = match index % 4 {
                0 => (&core, MOLTEN, 0.45),
                1 => (&crust, colors.cliff, 0.7),
                2 => (&crust, colors.land, 0.8),
                _ => (&crust, colors.hill, 0.8),
            };
            let outward = random_direction(&mut random, Vec3::Y, 180.0) * planet.radius;
            let size = Vec3::from_array([(); 3].map(|()| random.random_range(0.25..0.6))) * planet.radius;
            let start = Transform::from_translation(sim_entity.position + outward * depth).with_scale(size);
            let rock = Debris {
                start,
                velocity: outward * random.random_range(0.3..1.1),
                spin: random_direction(&mut random, Vec3::Y, 180.0),
                color,
                age: 0.0,
                seconds: SECONDS * random.random_range(0.4..1.0),
                tick: match_view.current.tick,
            };
            commands.spawn_batch(submesh.clone().map(|submesh| (submesh, rock, start, TagColor::new(color, 1.0, 0.0))));
        }
    }
}

pub fn crumble(
    mut commands: Commands,
    (match_view, changes): (Res<MatchView>, Res<ViewChanges>),
    mut rocks: Query<(Entity, &mut Debris, &mut Transform, &mut TagColor)>,
) {
    for (entity, mut rock, mut transform, mut tag_color) in &mut rocks {
        rock.age += match_view.delta;
        if rock.age >= rock.seconds || match_view.current.tick < rock.tick || changes.match_view {
            commands.entity(entity).despawn();
            continue;
        }
        *transform = Transform {
            translation: rock.start.translation + rock.velocity * 2.5 * (1.0 - (-rock.age / 2.5).exp()),
            rotation: Quat::from_scaled_axis(rock.spin * (rock.age + 2.0)),
            scale: rock.start.scale * smoothstep(rock.seconds, 0.0, rock.age).max(0.001),
        };
        tag_color.set_if_neq(TagColor::new(rock.color, 1.0 - rock.age, 0.0));
    }
}
