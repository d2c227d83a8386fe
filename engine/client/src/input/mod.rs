//! Keyboard, mouse and gamepad: from devices to [`Control`]s.

mod bindings;
mod key_labels;
mod screen_pointer;
mod steering;
#[cfg(test)]
mod tests;

use std::hash::Hash;
use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::input::InputSystems;
use bevy::input::mouse::{AccumulatedMouseScroll, MouseScrollUnit};
use bevy::prelude::*;
use leafwing_input_manager::plugin::InputManagerSystem;
use leafwing_input_manager::prelude::*;
use starloom_kinds::Id;
use starloom_loader::Catalog;
use starloom_render::{MatchView, SimulateSet};

pub use bindings::{Binding, Bindings, Control};
pub use key_labels::KeyLabels;
pub use screen_pointer::ScreenPointer;
pub use steering::{ControlMode, FlightControls, update_flight_controls};

use crate::settings::{Key, Settings};

/// Radians for each count of the mouse, and for each second of a stick held over.
const MOUSE_TURN: f32 = 0.002;
const STICK_TURN: f32 = 3.0;
/// Pixels on a trackpad that zoom as far as a notch of a wheel, and notches that a held key makes in a second.
const PIXELS_A_NOTCH: f32 = 40.0;
const NOTCHES_A_SECOND: f32 = 8.0;
/// The share of the camera's distance that a count of the mouse drags the world by.
const MOUSE_DRAG: f32 = 0.0016;

pub fn plugin(app: &mut App) {
    app.add_plugins((devices, key_labels::plugin))
        .init_resource::<FlightControls>()
        .add_systems(Update, update_flight_controls.in_set(SimulateSet::Prepare));
}

/// The half that needs no window and no match.
fn devices(app: &mut App) {
    app.world_mut().spawn(InputMap::<Control>::default());
    app.add_plugins(InputManagerPlugin::<Control>::default())
        // No control takes two keys at once, so looking for such in every frame would find nothing.
        .insert_resource(ClashStrategy::PressAll)
        .init_resource::<Bindings>()
        .init_resource::<Rebinding>()
        .init_resource::<InputFocus>()
        .init_resource::<ScreenPointer>()
        .add_systems(
            PreUpdate,
            (
                prolong_taps::<KeyCode>,
                prolong_taps::<MouseButton>,
                rebind,
                follow_bindings,
                screen_pointer::follow_devices,
            )
                .chain()
                .after(InputSystems)
                .before(InputManagerSystem::Unify),
        );
}

/// The state of every control.
#[derive(SystemParam, Deref)]
pub struct Controls<'w, 's> {
    #[deref]
    state: Single<'w, 's, &'static ActionState<Control>>,
    focus: Res<'w, InputFocus>,
    settings: Res<'w, Settings>,
    time: Res<'w, Time<Real>>,
    mouse: Res<'w, ButtonInput<MouseButton>>,
    scroll: Res<'w, AccumulatedMouseScroll>,
}

impl Controls<'_, '_> {
    /// Where the player wants to go, as seen by the camera: right, up and backward. It is at most 1 long.
    pub fn movement(&self) -> Vec3 {
        let axis = |plus, minus| self.between(plus, minus);
        let keys = Vec2::new(axis(Control::Right, Control::Left), axis(Control::Forward, Control::Backward));
        let flat = (keys + self.axis_pair(&Control::MoveStick)).clamp_length_max(1.0);
        if self.focus.is_playing {
            Vec3::new(flat.x, axis(Control::Jump, Control::Descend), -flat.y)
        } else {
            Vec3::ZERO
        }
    }

    /// Radians to turn in this frame, to the right and up.
    pub fn look(&self) -> Vec2 {
        let stick = self.aim_stick();
        let turn = stick * stick.length() * STICK_TURN * self.time.delta_secs();
        self.mouse_look() + turn * self.sense() * self.settings.sensitivity
    }

    /// The mouse's part in that.
    pub fn mouse_look(&self) -> Vec2 {
        let turn = self.axis_pair(&Control::LookMouse) * Vec2::new(1.0, -1.0) * MOUSE_TURN;
        if self.focus.is_aiming { turn * self.sense() * self.settings.sensitivity } else { Vec2::ZERO }
    }

    /// Where the right stick is held, to the right and up.
    pub fn aim_stick(&self) -> Vec2 {
        let is_live = self.focus.is_aiming || (self.focus.is_playing && self.focus.stick_aims);
        if is_live { self.axis_pair(&Control::LookStick) } else { Vec2::ZERO }
    }

    /// Notches of the wheel to zoom in by in this frame.
    pub fn zoom(&self) -> f32 {
        let wheel = match self.scroll.unit {
            _ if !self.focus.is_aiming && !self.focus.is_pointing => 0.0,
            MouseScrollUnit::Line => self.scroll.delta.y,
            MouseScrollUnit::Pixel => self.scroll.delta.y / PIXELS_A_NOTCH,
        };
        let keys = if self.focus.is_playing { self.between(Control::Faster, Control::Slower) } else { 0.0 };
        wheel + keys * NOTCHES_A_SECOND * self.time.delta_secs()
    }

    /// How far the middle button has dragged the view in this frame, to the right and up, as a share of its distance.
    pub fn drag(&self) -> Vec2 {
        let is_dragging = self.focus.is_pointing && self.mouse.pressed(MouseButton::Middle);
        if is_dragging { self.axis_pair(&Control::LookMouse) * Vec2::new(-1.0, 1.0) * MOUSE_DRAG } else { Vec2::ZERO }
    }

    /// Whether keys go to the match.
    pub fn is_playing(&self) -> bool {
        self.focus.is_playing
    }

    /// 1, -1 or 0, by which of two opposed controls is held.
    fn between(&self, plus: Control, minus: Control) -> f32 {
        f32::from(self.pressed(&plus)) - f32::from(self.pressed(&minus))
    }

    /// Multiplies a turn, to swap up and down for those who like that.
    fn sense(&self) -> Vec2 {
        Vec2::new(1.0, if self.settings.invert_look { -1.0 } else { 1.0 })
    }
}

/// What the devices are steering.
#[derive(Resource, Default)]
pub struct InputFocus {
    /// Keys go to the match, and not to a menu.
    pub is_playing: bool,
    /// Keys and the pointer go to an open map instead.
    pub is_on_maps: bool,
    /// Or they go to a script's modal widget, and only the mode's actions still work.
    pub is_on_modal: bool,
    /// Or they go to a text box, and no action works.
    pub is_typing: bool,
    /// The mouse turns the camera, and has no pointer.
    pub is_aiming: bool,
    /// Whether the mode is played with a free pointer.
    pub has_pointer: bool,
    /// Whether the right stick then aims what is played, with the pointer in tow, as in a twin-stick shooter.
    pub stick_aims: bool,
    /// Whether the pointer is on the world now, and not on the HUD.
    pub is_pointing: bool,
    /// Whether the gamepad was touched more lately than the keyboard, so that hints should name its buttons.
    pub uses_gamepad: bool,
}

/// Holds down for one frame what was pressed and let go within it. The input manager sees only what is held, so at a
/// low frame rate it would miss quick taps.
fn prolong_taps<T: Copy + Eq + Hash + Send + Sync + 'static>(
    mut input: ResMut<ButtonInput<T>>,
    mut taps: Local<Vec<T>>,
) {
    for tap in taps.drain(..) {
        input.release(tap);
    }
    taps.extend(input.get_just_pressed().filter(|button| !input.pressed(**button)));
    for &tap in &*taps {
        input.press(tap);
        input.clear_just_released(tap);
    }
}

fn follow_bindings(
    settings: Res<Settings>,
    match_view: Res<MatchView>,
    mut bindings: ResMut<Bindings>,
    mut map: Single<&mut InputMap<Control>>,
    mut known: Local<(Arc<Catalog>, Option<Id>)>,
) {
    if settings.is_changed() || !Arc::ptr_eq(&known.0, &match_view.catalog) || known.1 != match_view.mode {
        *known = (match_view.catalog.clone(), match_view.mode);
        *bindings = Bindings::new(&settings, match_view.mode.map(|mode| (&*match_view.catalog, mode)));
        **map = bindings.input_map();
    }
}

/// Whether Settings is waiting for the player to press something.
#[derive(Resource, Clone, Default, PartialEq)]
pub enum Rebinding {
    #[default]
    Idle,
    /// For the key of the binding with this name.
    Key(String),
    /// For its gamepad button.
    Button(String),
    /// For what was pressed to be let go, so that it does nothing else.
    Release,
}

impl Rebinding {
    pub fn is_busy(&self) -> bool {
        *self != Self::Idle
    }
}

fn rebind(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    gamepads: Query<&Gamepad>,
    bindings: Res<Bindings>,
    mut rebinding: ResMut<Rebinding>,
    mut settings: ResMut<Settings>,
) {
    let key = keys.get_just_pressed().find(|key| !matches!(key, KeyCode::Unidentified(_))).copied().map(Key::Board);
    let key = key.or(mouse.get_just_pressed().next().copied().map(Key::Mouse));
    let button = gamepads.iter().find_map(|pad| pad.get_just_pressed().next().copied());
    let is_held = keys.get_pressed().len() + mouse.get_pressed().len() + mouse.get_just_released().len() > 0
        || gamepads.iter().any(|pad| pad.get_pressed().next().is_some());
    match (&*rebinding, key, button) {
        (Rebinding::Idle, ..) | (Rebinding::Key(_) | Rebinding::Button(_), None, None) => return,
        (Rebinding::Release, ..) if is_held => return,
        (Rebinding::Release, ..) => return *rebinding = Rebinding::Idle,
        (_, Some(Key::Board(KeyCode::Escape)), _) | (_, _, Some(GamepadButton::Start)) => {}
        (Rebinding::Key(name), Some(key), _) => bindings.rebind_key(name, key, &mut settings),
        (Rebinding::Button(name), _, Some(button)) => bindings.rebind_button(name, button, &mut settings),
        _ => {}
    }
    *rebinding = Rebinding::Release;
}
