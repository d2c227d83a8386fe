//! Puts the Bevy app together.

use std::sync::{Arc, OnceLock};

use bevy::asset::AssetMetaCheck;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{WindowResizeConstraints, WindowResolution};
use bevy_egui::{EguiGlobalSettings, EguiPlugin};
use starloom_pack::{Error, contain};

use crate::*;

/// What Bevy exits with after Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Opens the window, and returns when it has closed. `tools` is added to the app last: see [`crate::toolkit`].
pub fn run(launch: Launch, terminal: impl Terminal, tools: impl Plugin) -> Result<(), Error> {
    let fatal = Fatal::default();
    let mut app = App::new();
    let bevy = bevy_plugins(&launch);
    // A fault of ours in one feature should not cost a player their match.
    app.set_error_handler(bevy::ecs::error::error)
        .insert_resource(launch)
        .insert_resource(notices::Notices::new(terminal))
        .insert_resource(fatal.clone());
    without_panic(|| _ = app.add_plugins(bevy))?;
    app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
        .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
        .add_plugins((settings::plugin, words::plugin, notices::plugin, quality::plugin, stage::plugin, screen::plugin))
        .add_plugins((assets::plugin, packs::plugin, session::plugin, clock::plugin, saves::plugin, screenshot::plugin))
        .add_plugins((controls::plugin, camera::plugin, sound::plugin, ui::plugin, scene::plugin, ChooseQuality))
        .add_plugins((maps::plugin, tools));
    #[cfg(target_os = "linux")]
    app.add_plugins(software::plugin);
    match (app.run(), fatal.0.get()) {
        (_, Some(error)) => Err(error.clone()),
        (AppExit::Error(code), None) if code.get() != INTERRUPTED => {
            Err(Error::new("the window stopped with an error"))
        }
        (_, None) => Ok(()),
    }
}

/// Bevy panics where it finds no display or no graphics driver, which a player should be told in plain words.
fn without_panic(start: impl FnOnce()) -> Result<(), Error> {
    contain(start).map_err(|cause| {
        Error::new(format!("cannot open the window: {cause}"))
            .with_help("it needs a display and a Vulkan driver; with no graphics card, Mesa's software one will do")
    })
}

fn bevy_plugins(launch: &Launch) -> impl PluginGroup + use<> {
    let window = Window {
        title: "Starloom".into(),
        name: Some("starloom".into()),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() },
        ..default()
    };
    DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: launch.screenshot.is_some(), ..default() })
        .set(LogPlugin { level: Level::ERROR, ..default() })
}

/// Waits until Bevy has found the graphics card.
struct ChooseQuality;

impl Plugin for ChooseQuality {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        quality::choose(app.world_mut());
    }
}

/// The error that [`run`] returns, kept outside the app because running it uses it up.
#[derive(Resource, Clone, Default)]
pub struct Fatal(Arc<OnceLock<Error>>);

/// A command that closes the window with an error.
pub fn give_up(error: Error) -> impl FnOnce(&mut World) + Send + 'static {
    move |world| {
        world.resource::<Fatal>().0.get_or_init(|| error);
        world.write_message(AppExit::error());
    }
}
