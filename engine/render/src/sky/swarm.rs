//! Hangs a mode's n-body swarm in the sky.

use bevy::prelude::*;
use starloom_galaxy::Swarm;

use super::stars::{COOL, WARM};
use super::{SkyMesh, add_dot, soft_dot};
use crate::lighting::Lighting;
use crate::materials::{SpriteLayer, SpriteMaterial};
use crate::sprite_batch::SpriteBatch;
use crate::view::MatchView;
use crate::{DrawStep, textures};

/// Radians by which its axis leans toward the viewer, so that it is seen to turn.
const LEAN: f32 = 1.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<SwarmSprites>().add_systems(Update, draw.in_set(DrawStep::Upload));
}

#[derive(Resource)]
struct SwarmSprites {
    /// The simulation, with the number of stars and the seed that it began with.
    swarm: Option<((u32, u64), Swarm)>,
    batch: SpriteBatch,
}

impl FromWorld for SwarmSprites {
    fn from_world(world: &mut World) -> Self {
        let dot = world.add_asset(textures::texture(soft_dot()));
        let material = SpriteMaterial::new(SpriteLayer::Sky, dot, world.resource::<Lighting>());
        let material = MeshMaterial3d(world.add_asset(material));
        let batch = SpriteBatch::new(world, material);
        world.entity_mut(batch.entity).insert(SkyMesh);
        Self { swarm: None, batch }
    }
}

fn draw(
    match_view: Res<MatchView>,
    mut sprites: ResMut<SwarmSprites>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut visibilities: Query<&mut Visibility>,
) {
    let SwarmSprites { swarm, batch } = &mut *sprites;
    let wanted = match_view.mode().map(|mode| &mode.sky.swarm).filter(|wanted| wanted.stars > 0);
    swarm.take_if(|(source, _)| wanted.is_none_or(|wanted| *source != (wanted.stars, match_view.seed)));
    if let Some(wanted) = wanted {
        let (_, swarm) =
            swarm.get_or_insert_with(|| ((wanted.stars, match_view.seed), Swarm::new(wanted.stars, match_view.seed)));
        swarm.advance(match_view.delta / wanted.period);
        let facing = Transform::default().looking_to(Vec3::from(wanted.direction), Vec3::Y).rotation;
        let (lean, reach) = (Quat::from_rotation_x(LEAN), wanted.span.to_radians() / 2.0);
        for star in swarm.stars(match_view.time) {
            let place = lean * star.position;
            // Distance from its middle becomes an angle, so that it can span half the sky.
            let (sine, cosine) = (place.xy().length() * reach).sin_cos();
            let direction = facing * (place.xy().normalize_or_zero() * sine).extend(-cosine);
            let brightness = star.brightness * (1.0 + 0.35 * place.z.clamp(-1.0, 1.0));
            let light = COOL.lerp(WARM, star.warmth).powf(1.6) * brightness * brightness * 7.0;
            add_dot(&mut batch.quads, direction, 0.0024 + 0.0036 * brightness, light);
        }
    }
    batch.flush(&mut meshes, &mut visibilities);
}
