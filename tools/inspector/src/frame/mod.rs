//! Opens and shuts the inspector, and divides the screen between its parts.

mod bar;
pub mod fields;
mod layout;
pub mod style;
mod viewport;

use bevy::ecs::system::{ScheduleSystem, SystemParam};
use bevy::prelude::*;
use bevy_egui::EguiPrimaryContextPass;
use bevy_egui::egui::{self, Ui};
use starloom_client::toolkit::{Frame, Gui, Launch, Layer, MatchView, Menu, Screen, Takeover};
use starloom_host::Host;
use starloom_kinds::EntityId;

pub use layout::{Layout, TIMELINE};
pub use viewport::{REACH, Viewport};

pub fn plugin(app: &mut App) {
    let passes = (Pass::Frame, Pass::Tab, Pass::Finish);
    app.init_resource::<Inspector>()
        .init_resource::<Layout>()
        .init_resource::<Viewport>()
        .init_resource::<style::Styles>()
        .configure_sets(EguiPrimaryContextPass, passes.chain().run_if(is_open).in_set(Layer::Tools))
        .add_systems(Update, open_and_shut.before(Frame::Simulate))
        .add_systems(
            EguiPrimaryContextPass,
            (
                (style::enter, layout::divide, viewport::sense, bar::draw).chain().in_set(Pass::Frame),
                style::leave.in_set(Pass::Finish),
            ),
        );
}

/// The steps of drawing the inspector, in order. They run only while it is open.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pass {
    /// Sets the [`Layout`] and the [`Viewport`].
    Frame,
    Tab,
    Finish,
}

/// What the dock shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tab {
    #[default]
    Tree,
    Entity,
    Past,
    Replay,
    Definitions,
    Placing,
    Cost,
    Console,
}

impl Tab {
    const ALL: [Self; 8] = [
        Self::Tree,
        Self::Entity,
        Self::Past,
        Self::Replay,
        Self::Definitions,
        Self::Placing,
        Self::Cost,
        Self::Console,
    ];
}

#[derive(Resource, Default)]
pub struct Inspector {
    pub is_open: bool,
    pub tab: Tab,
    /// The entity that was last clicked in the world or picked from a list. It may have died since.
    pub selected: Option<EntityId>,
}

/// A condition: the inspector is open.
pub fn is_open(inspector: Res<Inspector>) -> bool {
    inspector.is_open
}

/// A condition: the inspector is open at `tab`.
pub fn showing(tab: Tab) -> impl Fn(Res<Inspector>) -> bool + Clone {
    move |inspector| inspector.is_open && inspector.tab == tab
}

/// Whether a key was pressed that no text box took. It goes by the key's place, as the game's keys do.
pub fn pressed(context: &egui::Context, wanted: egui::Key) -> bool {
    let is_wanted = |event: &egui::Event| match event {
        egui::Event::Key { key, physical_key, pressed: true, modifiers, .. } => {
            // Many people move Escape to another key.
            !modifiers.command && (*physical_key == Some(wanted) || (*key == wanted && wanted == egui::Key::Escape))
        }
        _ => false,
    };
    !context.egui_wants_keyboard_input() && context.input(|input| input.events.iter().any(is_wanted))
}

/// Adds systems that draw `tab` while it is showing.
pub fn add_tab<M>(app: &mut App, tab: Tab, draw: impl IntoScheduleConfigs<ScheduleSystem, M>) {
    app.add_systems(EguiPrimaryContextPass, draw.run_if(showing(tab)).in_set(Pass::Tab));
}

/// The panel in which the tab is drawn.
#[derive(SystemParam)]
pub struct Dock<'w> {
    pub gui: Res<'w, Gui>,
    pub layout: Res<'w, Layout>,
}

impl Dock<'_> {
    /// Lays `contents` out as a column that fills the dock.
    pub fn show<R>(&self, contents: impl FnOnce(&mut Ui) -> R) -> R {
        style::pane(&self.gui, "dock", self.layout.dock, contents)
    }
}

fn open_and_shut(
    keys: Res<ButtonInput<KeyCode>>,
    (screen, menu, launch, match_view): (Res<State<Screen>>, Res<Menu>, Res<Launch>, Res<MatchView>),
    layout: Res<Layout>,
    mut host: NonSendMut<Host>,
    mut inspector: ResMut<Inspector>,
    mut takeover: ResMut<Takeover>,
    mut generation: Local<u64>,
) {
    let can_open = *screen == Screen::Match && *menu == Menu::Closed && launch.screenshot.is_none();
    inspector.is_open = can_open && (host.take_inspection() || inspector.is_open != keys.just_pressed(KeyCode::F1));
    takeover.view = if inspector.is_open { Some(layout.view) } else { None };
    if std::mem::replace(&mut *generation, match_view.generation) != match_view.generation {
        inspector.selected = None;
    }
}
