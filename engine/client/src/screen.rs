//! Where the player is: a screen, and the menu that is open over it.

use bevy::prelude::*;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .init_resource::<Menu>()
        .init_resource::<Takeover>()
        .add_systems(OnEnter(Screen::Title), |mut menu: ResMut<Menu>| *menu = Menu::Closed);
}

/// What fills the window.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    /// The packs are being loaded for the first time.
    #[default]
    Loading,
    /// There is nothing to play, or not what was asked for.
    Failed,
    /// The main menu.
    Title,
    /// A match.
    Match,
}

/// What is open over the screen.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Menu {
    /// Nothing.
    #[default]
    Closed,
    /// The menu of a paused match.
    Pause,
    /// The entities to spawn.
    Palette,
    /// The packs and profiles.
    Mods,
    /// The player's settings.
    Settings,
    /// The saves.
    Load,
    /// The warning that the match that the player is leaving could not be saved.
    NotSaved,
}

impl Menu {
    /// Whether a match stands still while this is open.
    pub fn pauses(self) -> bool {
        !matches!(self, Self::Closed | Self::Palette)
    }

    /// Where Esc leads.
    pub fn back(self, screen: Screen) -> Self {
        match self {
            Self::Pause | Self::Palette => Self::Closed,
            _ if screen == Screen::Match => Self::Pause,
            _ => Self::Closed,
        }
    }
}

/// Set by a tool that has the keys, the mouse and the screen. The player then stands idle, with no HUD.
#[derive(Resource, Default)]
pub struct Takeover {
    /// The part of the screen, in points, that the tool leaves to the world and to notices.
    pub view: Option<bevy_egui::egui::Rect>,
}

/// A condition: no tool has taken over.
pub fn is_players(takeover: Res<Takeover>) -> bool {
    takeover.view.is_none()
}
