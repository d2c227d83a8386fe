//! Draws the scene smaller than the window while frames run slow, and stretches it, under an interface that stays sharp.
//!
//! A software renderer's time goes on pixels, and Bevy copies each one to the window once more at the end. That copy
//! does the stretching here. The scene fills a corner of one of the view's two textures, and egui draws on the other,
//! of which only the `cover` is laid over it.

mod cover;

use bevy::camera::{CameraOutputMode, MainPassResolutionOverride};
use bevy::core_pipeline::blit::{BlitPipeline, BlitPipelineKey};
use bevy::core_pipeline::upscaling::upscaling;
use bevy::core_pipeline::{Core3d, Core3dSystems};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{
    BlendState, CachedRenderPipelineId, Operations, PipelineCache, RenderPassColorAttachment, RenderPassDescriptor,
    SpecializedRenderPipelines,
};
use bevy::render::renderer::{RenderContext, ViewQuery};
use bevy::render::sync_world::RenderEntity;
use bevy::render::view::ViewTarget;
use bevy::render::{Extract, Render, RenderApp, RenderSystems};
use bevy_egui::{EguiOutput, EguiPostUpdateSet, EguiRenderOutput};

use crate::quality::{Pace, Quality};
use crate::stage::MainCamera;

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, plan.after(EguiPostUpdateSet::ProcessOutput));
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, take_over_copying.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(Core3d, (turn_page.in_set(Core3dSystems::EarlyPostProcess), stretch.after(upscaling)));
}

/// On a camera whose scene is drawn small in this frame.
#[derive(Component, Clone)]
struct Stretch {
    /// In pixels.
    scene: UVec2,
    window: UVec2,
    /// Where the interface is.
    cover: Vec<URect>,
}

/// What copies the scene, and what lays the interface over it.
#[derive(Component)]
struct Copiers([CachedRenderPipelineId; 2]);

fn plan(
    mut commands: Commands,
    (quality, pace): (Res<Quality>, Res<Pace>),
    camera: Single<(Entity, &Camera, &EguiRenderOutput, &EguiOutput), With<MainCamera>>,
) {
    let (entity, camera, drawn, output) = *camera;
    let window = camera.physical_target_size().filter(|_| *quality == Quality::Low && pace.resolution() < 1.0);
    let Some(window) = window else {
        commands.entity(entity).remove::<Stretch>();
        return;
    };
    let scene = (window.as_vec2() * pace.resolution()).as_uvec2().max(UVec2::ONE);
    let cover = cover::of(&drawn.paint_jobs, output.pixels_per_point, window);
    commands.entity(entity).insert(Stretch { scene, window, cover });
}

fn extract(mut commands: Commands, cameras: Extract<Query<(RenderEntity, &Camera, Option<&Stretch>)>>) {
    for (entity, camera, stretch) in &cameras {
        match stretch.filter(|stretch| camera.physical_target_size() == Some(stretch.window)) {
            Some(stretch) => {
                commands.entity(entity).insert((stretch.clone(), MainPassResolutionOverride(stretch.scene)))
            }
            None => commands.entity(entity).remove::<(Stretch, MainPassResolutionOverride, Copiers)>(),
        };
    }
}

fn take_over_copying(
    mut commands: Commands,
    mut views: Query<(Entity, &mut ExtractedCamera, &ViewTarget), With<Stretch>>,
    blit: Res<BlitPipeline>,
    mut pipelines: ResMut<SpecializedRenderPipelines<BlitPipeline>>,
    mut cache: ResMut<PipelineCache>,
) {
    for (entity, mut camera, target) in &mut views {
        let Some(target_format) = target.out_texture_view_format() else { continue };
        let copiers = [None, Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)].map(|blend_state| {
            let key = BlitPipelineKey { target_format, blend_state, samples: 1, source_space: None };
            let copier = pipelines.specialize(&cache, &blit, key);
            cache.block_on_render_pipeline(copier);
            copier
        });
        commands.entity(entity).insert(Copiers(copiers));
        // The window's texture has been attached by now, so this only turns off Bevy's own copy.
        camera.output_mode = CameraOutputMode::Skip;
    }
}

/// Gives egui the other texture, cleared.
fn turn_page(view: ViewQuery<(&ViewTarget, &Stretch)>, mut context: RenderContext) {
    let page = view.into_inner().0.post_process_write().destination;
    let cleared =
        RenderPassColorAttachment { view: page, depth_slice: None, resolve_target: None, ops: Operations::default() };
    context.command_encoder().begin_render_pass(&RenderPassDescriptor {
        label: Some("turn_page"),
        color_attachments: &[Some(cleared)],
        ..default()
    });
}

fn stretch(
    view: ViewQuery<(&ViewTarget, &Stretch, &Copiers)>,
    (blit, cache): (Res<BlitPipeline>, Res<PipelineCache>),
    mut context: RenderContext,
) {
    let (target, Stretch { scene, window, cover }, Copiers(copiers)) = view.into_inner();
    let [Some(copy), Some(overlay)] = copiers.map(|copier| cache.get_render_pipeline(copier)) else { return };
    let Some(out) = target.out_texture_color_attachment(None) else { return };
    let [picture, interface] = [target.main_texture_other_view(), target.main_texture_view()]
        .map(|texture| blit.create_bind_group(context.render_device(), texture, &cache));
    let mut pass = context.command_encoder().begin_render_pass(&RenderPassDescriptor {
        label: Some("stretch"),
        color_attachments: &[Some(out)],
        ..default()
    });
    // The whole texture is drawn so large that its corner fills the window.
    let (whole, window) = (window.as_vec2() * window.as_vec2() / scene.as_vec2(), window.as_vec2());
    pass.set_viewport(0.0, 0.0, whole.x, whole.y, 0.0, 1.0);
    pass.set_pipeline(copy);
    pass.set_bind_group(0, &picture, &[]);
    pass.draw(0..3, 0..1);
    pass.set_viewport(0.0, 0.0, window.x, window.y, 0.0, 1.0);
    pass.set_pipeline(overlay);
    pass.set_bind_group(0, &interface, &[]);
    for area in cover {
        pass.set_scissor_rect(area.min.x, area.min.y, area.width(), area.height());
        pass.draw(0..3, 0..1);
    }
}
