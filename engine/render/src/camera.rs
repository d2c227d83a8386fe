//! Sets the camera up for each quality.

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::{DebandDither, Tonemapping};
use bevy::light::cluster::{ClusterConfig, GlobalClusterSettings};
use bevy::post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter};
use bevy::prelude::*;
use bevy::render::view::NoIndirectDrawing;

use super::DrawStep;
use crate::quality::Quality;
use crate::view::MainCamera;

pub fn plugin(app: &mut App) {
    app.insert_resource(ClearColor(Color::linear_rgb(0.002, 0.003, 0.009)))
        .add_systems(Startup, set_up)
        .add_systems(Update, follow_quality.run_if(resource_changed::<Quality>).in_set(DrawStep::Prepare));
}

/// Our shaders tone their own colors and use none of Bevy's clustered lights, and the scene has too few meshes to
/// gain from indirect drawing. All three are dear on a software renderer, and the last cannot be changed later.
fn set_up(
    mut commands: Commands,
    camera: Single<Entity, With<MainCamera>>,
    mut clusters: ResMut<GlobalClusterSettings>,
) {
    clusters.gpu_clustering = None;
    let plain = (Tonemapping::None, DebandDither::Disabled, ClusterConfig::Single, NoIndirectDrawing);
    commands.entity(*camera).insert(plain);
}

fn follow_quality(mut commands: Commands, camera: Single<Entity, With<MainCamera>>, quality: Res<Quality>) {
    let mut camera = commands.entity(*camera);
    match *quality {
        Quality::Low => camera.remove::<(Bloom, Hdr)>().insert(Msaa::Off),
        Quality::Medium => camera.remove::<(Bloom, Hdr)>().insert(Msaa::Sample4),
        Quality::High => camera.insert((Hdr, bloom(), Msaa::Sample4)),
    };
}

/// Only what is brighter than white blooms, so facets stay crisp.
fn bloom() -> Bloom {
    Bloom {
        intensity: 0.32,
        prefilter: BloomPrefilter { threshold: 1.1, threshold_softness: 0.2 },
        composite_mode: BloomCompositeMode::Additive,
        ..Bloom::NATURAL
    }
}
