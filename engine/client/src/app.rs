//! Puts the Bevy app together.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

use bevy::a11y::AccessibilityPlugin;
use bevy::app::TerminalCtrlCHandlerPlugin;
use bevy::asset::AssetMetaCheck;
use bevy::input::InputPlugin;
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::window::{RawHandleWrapper, WindowResizeConstraints, WindowResolution};
use bevy::winit::WinitPlugin;
use bevy_egui::{EguiGlobalSettings, EguiPlugin};
use starloom_pack::{Error, contain};

use crate::fatal::{Fatal, give_up};
use crate::*;

/// Opens the window as the guest of `host`, and returns when it has closed. `tools` is added to the app last: see [`crate::toolkit`].
pub fn run<H: HostConnection>(
    launch: Launch,
    host: H,
    terminal: impl Terminal,
    tools: impl Plugin,
) -> Result<(), Error> {
    let fatal = Fatal::default();
    let mut app = App::new();
    // A fault of ours in one feature should not cost a player their match.
    app.set_error_handler(bevy::ecs::error::error)
        .insert_resource(launch)
        .insert_non_send(host)
        .insert_resource(notices::Notices::new(terminal))
        .insert_resource(fatal.clone());
    without_panic(|| _ = app.add_plugins(window_plugins()))?;
    app.add_plugins(OnceWindowIsOpen { tools: Mutex::new(Some(tools)), connect: connect::<H> });
    let exit = catch_unwind(AssertUnwindSafe(|| app.run()));
    saves::shutdown::save_last_match();
    match (exit, fatal.0.get()) {
        (_, Some(error)) => Err(error.clone()),
        (Ok(AppExit::Success), None) => Ok(()),
        (_, None) => Err(Error::new("the window stopped with an error")),
    }
}

/// Bevy panics where it finds no display or no graphics driver, which a player should be told in plain words.
fn without_panic(start: impl FnOnce()) -> Result<(), Error> {
    contain(start).map_err(|cause| {
        Error::new(format!("cannot open the window: {cause}")).with_help(
            "it needs a display, and a Vulkan driver that can draw on it; with no graphics card, Mesa's software one will do",
        )
    })
}

/// As much of Bevy as it takes to open a window.
fn window_plugins() -> (TaskPoolPlugin, LogPlugin, InputPlugin, WindowPlugin, AccessibilityPlugin, WinitPlugin) {
    let window = Window {
        title: "Starloom".into(),
        name: Some("starloom".into()),
        resolution: WindowResolution::new(1280, 720),
        resize_constraints: WindowResizeConstraints { min_width: 640.0, min_height: 360.0, ..default() },
        ..default()
    };
    let window = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    (default(), LogPlugin { level: Level::ERROR, ..default() }, default(), window, default(), default())
}

/// The rest of it.
fn engine_plugins(launch: &Launch) -> impl PluginGroup + use<> {
    DefaultPlugins
        .set(AssetPlugin { meta_check: AssetMetaCheck::Never, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: launch.screenshot.is_some(), ..default() })
        .disable::<TaskPoolPlugin>()
        .disable::<LogPlugin>()
        .disable::<InputPlugin>()
        .disable::<WindowPlugin>()
        .disable::<AccessibilityPlugin>()
        .disable::<WinitPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
}

/// Builds the rest of the app, with these tools, when winit has made the window.
///
/// Bevy chooses a graphics adapter as soon as its renderer is added. Only if the window is there by then does it pass
/// over those that cannot present to it, such as a laptop's second card.
struct OnceWindowIsOpen<T> {
    tools: Mutex<Option<T>>,
    connect: fn(&mut App),
}

/// Adds the plugins that need to know the type of the host.
fn connect<H: HostConnection>(app: &mut App) {
    app.add_plugins((session::plugin::<H>, saves::shutdown::plugin::<H>));
}

impl<T: Plugin> Plugin for OnceWindowIsOpen<T> {
    fn build(&self, _: &mut App) {}

    fn ready(&self, app: &App) -> bool {
        let world = app.world();
        world.try_query::<&RawHandleWrapper>().is_some_and(|mut windows| windows.iter(world).next().is_some())
    }

    fn finish(&self, app: &mut App) {
        let Some(tools) = self.tools.lock().ok().and_then(|mut tools| tools.take()) else { return };
        let engine = engine_plugins(app.world().resource());
        if let Err(error) = without_panic(|| _ = app.add_plugins(engine)) {
            return give_up(error)(app.world_mut());
        }
        app.add_plugins(EguiPlugin { bindless_mode_array_size: None })
            .insert_resource(EguiGlobalSettings { auto_create_primary_context: false, ..default() })
            .add_plugins(starloom_render::plugin)
            .add_plugins((settings_file::plugin, localization::plugin, notices::plugin, screen::plugin))
            .add_plugins((packs::plugin, self.connect, saves::plugin, screenshot::plugin))
            .add_plugins((input::plugin, input_routing::plugin, player::plugin, camera::plugin, audio::plugin))
            .add_plugins((widgets::plugin, hud::plugin, menus::plugin, ChooseQuality))
            .add_plugins((maps::plugin, tools));
        // A screenshot is the same on every machine.
        if app.world().resource::<Launch>().screenshot.is_none() {
            app.add_plugins(starloom_render::adaptive_plugin);
        }
        // The call that got here knows only the window's plugins, which have nothing to finish.
        app.finish();
    }
}

/// Waits until Bevy has found the graphics card.
struct ChooseQuality;

impl Plugin for ChooseQuality {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        choose_quality(app.world_mut());
    }
}

/// Starts at the quality that was asked for, else the one last chosen, else the one that suits the graphics card.
fn choose_quality(world: &mut World) {
    let suited = if starloom_render::is_software(world.get_resource()) { Quality::Low } else { Quality::High };
    let quality =
        world.resource::<Launch>().quality.or(world.resource::<settings::Settings>().quality).unwrap_or(suited);
    world.insert_resource(quality);
}
