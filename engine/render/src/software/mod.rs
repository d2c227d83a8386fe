//! Gets frames to the window quickly at low quality, where there is no graphics card.
//!
//! Mesa's software Vulkan spends more on the interface, and on copying a frame to the window, than on the scene. So it
//! is left only the scene, which shrinks while frames run slow. That is read back (`readback`), and a thread of its own
//! (`presenter`) stretches it, paints the `interface` over it, sharp, and hands it to the window in shared memory.

mod interface;
mod presenter;
mod readback;

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::render::renderer::RenderAdapterInfo;
use bevy::window::{PrimaryWindow, RawHandleWrapper};

use self::interface::{Interface, Layers};
use self::presenter::Presenter;
use crate::frame_rate::FrameRate;
use crate::quality::{Quality, is_software};
use crate::view::MainCamera;

pub fn plugin(app: &mut App) {
    // By then, a frame's new letters are known to have changed the font's texture.
    app.init_resource::<NextFrame>()
        .add_systems(PostUpdate, plan.after(AssetEventSystems).run_if(is_suited))
        .add_plugins(readback::plugin);
}

/// Without one, Bevy draws and presents the frame itself.
#[derive(Resource, Default)]
struct NextFrame(Option<Frame>);

/// All of a frame but the scene's pixels.
struct Frame {
    presenter: Presenter,
    /// In pixels.
    scene: UVec2,
    window: UVec2,
    interface: Layers,
}

fn is_suited(adapter: Option<Res<RenderAdapterInfo>>) -> bool {
    is_software(adapter.as_deref())
}

fn plan(
    (quality, frame_rate): (Res<Quality>, Res<FrameRate>),
    camera: Single<(&Camera, &Msaa), With<MainCamera>>,
    window: Single<&RawHandleWrapper, With<PrimaryWindow>>,
    mut interface: Interface,
    mut next: ResMut<NextFrame>,
    mut presenter: Local<Option<Presenter>>,
) {
    interface.forget_changed_textures();
    // The camera keeps a higher quality's samples and format for a frame after the setting has changed.
    let (camera, &msaa) = *camera;
    let is_wanted = *quality == Quality::Low && msaa == Msaa::Off;
    let size = camera.physical_target_size().filter(|size| is_wanted && size.min_element() > 0);
    next.0 = size.and_then(|size| {
        let presenter = presenter.get_or_insert_with(|| Presenter::start(window.clone()));
        let presenter = presenter.is_working().then(|| presenter.clone())?;
        let scene = (size.as_vec2() * frame_rate.resolution()).as_uvec2().max(UVec2::ONE);
        Some(Frame { presenter, scene, window: size, interface: interface.take()? })
    });
}
