//! Has Bevy draw the scene at a frame's size and present nothing, and sends its pixels to the presenter.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use bevy::camera::CameraOutputMode;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{
    Buffer, BufferDescriptor, BufferUsages, MapMode, PollType, TexelCopyBufferInfo, TexelCopyBufferLayout,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::{FallbackImage, OutputColorAttachment};
use bevy::render::view::{
    ExtractedView, ViewTarget, ViewTargetAttachments, prepare_view_attachments, prepare_view_targets,
};
use bevy::render::{MainWorld, Render, RenderApp, RenderSystems};
use starloom_raster::{Canvas, Picture};

use super::NextFrame;

pub fn plugin(app: &mut App) {
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    let attach =
        attach.in_set(RenderSystems::PrepareViews).after(prepare_view_attachments).before(prepare_view_targets);
    let shrink = shrink.after(RenderSystems::ExtractCommands).before(RenderSystems::CreateViews);
    let send = send.after(RenderSystems::Render).before(RenderSystems::Cleanup);
    renderer
        .init_resource::<NextFrame>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, (shrink, attach, send));
}

fn extract(mut main: ResMut<MainWorld>, mut next: ResMut<NextFrame>) {
    next.0 = main.resource_mut::<NextFrame>().0.take();
}

/// Only the renderer's copy of the camera shrinks, so the mouse and the interface still go by the window.
fn shrink(next: Res<NextFrame>, view: Single<(&mut ExtractedCamera, &mut ExtractedView)>) {
    let Some(frame) = &next.0 else { return };
    let (mut camera, mut view) = view.into_inner();
    (camera.physical_target_size, camera.physical_viewport_size) = (Some(frame.scene), Some(frame.scene));
    camera.output_mode = CameraOutputMode::Skip;
    view.viewport = uvec4(0, 0, frame.scene.x, frame.scene.y);
}

/// Bevy draws nothing for a camera with nowhere to put it, even one whose output is skipped.
fn attach(
    next: Res<NextFrame>,
    camera: Single<&ExtractedCamera>,
    spare: Res<FallbackImage>,
    mut attachments: ResMut<ViewTargetAttachments>,
) {
    if let (Some(_), Some(target)) = (&next.0, &camera.target) {
        let unused = OutputColorAttachment::new(spare.d2.texture_view.clone(), spare.d2.texture_descriptor.format);
        attachments.insert(target.clone(), unused);
    }
}

/// A scene that the renderer has been asked for, and may still be drawing.
pub struct Scene {
    device: RenderDevice,
    buffer: Buffer,
    width: usize,
    bytes_per_row: usize,
}

impl Scene {
    /// Waits for the scene, and stretches it over `canvas`.
    pub fn cover(self, canvas: &mut Canvas) -> Result {
        let (tell, mapped) = channel();
        let Self { device, buffer, width, bytes_per_row } = self;
        buffer.map_async(MapMode::Read, .., move |outcome| _ = tell.send(outcome));
        // Waiting inside wgpu holds a lock, which would keep the renderer from sending the next frame.
        loop {
            device.poll(PollType::Poll)?;
            match mapped.recv_timeout(Duration::from_millis(1)) {
                Err(RecvTimeoutError::Timeout) => {}
                outcome => break outcome??,
            }
        }
        canvas.cover(&Picture { bytes: &buffer.get_mapped_range(..), width, bytes_per_row });
        buffer.unmap();
        Ok(())
    }
}

/// The presenter takes a frame only when it has done with the last, so two buffers used in turn are enough.
fn send(
    mut next: ResMut<NextFrame>,
    target: Single<&ViewTarget, With<ExtractedCamera>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
    mut buffers: Local<[Option<Buffer>; 2]>,
) {
    let Some(frame) = next.0.take() else { return };
    let texture = target.main_texture();
    let (width, height) = (texture.width() as usize, texture.height() as usize);
    let bytes_per_row = RenderDevice::align_copy_bytes_per_row(4 * width);
    let size = (bytes_per_row * height) as u64;
    buffers.reverse();
    buffers[0].take_if(|buffer| buffer.size() != size);
    let buffer = buffers[0].get_or_insert_with(|| {
        let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
        device.create_buffer(&BufferDescriptor { label: Some("scene"), size, usage, mapped_at_creation: false })
    });

    let mut encoder = device.create_command_encoder(&default());
    let layout = TexelCopyBufferLayout { bytes_per_row: Some(bytes_per_row as u32), ..default() };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), TexelCopyBufferInfo { buffer, layout }, texture.size());
    queue.submit([encoder.finish()]);
    let scene = Scene { device: device.clone(), buffer: buffer.clone(), width, bytes_per_row };
    frame.presenter.show(scene, frame.interface, frame.window);
}
