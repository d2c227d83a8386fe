//! Feeds the controls what devices would send.

use bevy::ecs::system::RunSystemOnce;
use bevy::input::InputPlugin;
use bevy::input::gamepad::{GamepadConnection, GamepadConnectionEvent};

use super::*;

struct Devices(App, Entity);

impl Devices {
    fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((bevy::time::TimePlugin, InputPlugin, devices))
            .init_resource::<Settings>()
            .init_resource::<MatchView>();
        app.insert_resource(InputFocus { is_playing: true, is_aiming: true, ..default() });
        let gamepad = app.world_mut().spawn_empty().id();
        let connection = GamepadConnection::Connected { name: "pad".into(), vendor_id: None, product_id: None };
        app.world_mut().write_message(GamepadConnectionEvent::new(gamepad, connection));
        app.update();
        Self(app, gamepad)
    }

    /// Runs a frame in which `buttons` go down, and returns the controls that are then held.
    fn press(&mut self, buttons: &[&dyn Buttonlike]) -> Vec<Control> {
        buttons.iter().for_each(|button| button.press_as_gamepad(self.0.world_mut(), Some(self.1)));
        self.0.update();
        self.0.world_mut().run_system_once(|controls: Controls| controls.get_pressed()).unwrap()
    }

    fn release(&mut self, button: &dyn Buttonlike) {
        button.release_as_gamepad(self.0.world_mut(), Some(self.1));
    }
}

#[test]
fn a_gamepad_moves_and_fires() {
    let mut devices = Devices::new();
    GamepadStick::LEFT.set_axis_pair_as_gamepad(devices.0.world_mut(), Vec2::Y, Some(devices.1));
    assert_eq!(devices.press(&[&GamepadButton::RightTrigger2]), [Control::Fire]);
    let movement = devices.0.world_mut().run_system_once(|controls: Controls| controls.movement()).unwrap();
    assert!(movement.abs_diff_eq(Vec3::NEG_Z, 0.01), "{movement}");
}

#[test]
fn the_arrows_steer_as_the_letters_do() {
    assert_eq!(Devices::new().press(&[&KeyCode::ArrowLeft]), [Control::Left]);
}

#[test]
fn a_tap_shorter_than_a_frame_counts_once() {
    let mut devices = Devices::new();
    KeyCode::KeyE.press(devices.0.world_mut());
    devices.release(&KeyCode::KeyE);
    assert_eq!(devices.press(&[]), [Control::Interact]);
    assert_eq!(devices.press(&[]), []);
}

#[test]
fn a_rebound_control_answers_to_its_new_input() {
    let check = |waiting, new: &dyn Buttonlike, old: &dyn Buttonlike| {
        let mut devices = Devices::new();
        devices.0.insert_resource::<Rebinding>(waiting);
        devices.press(&[new]);
        devices.release(new);
        assert_eq!(devices.press(&[]), []);
        assert!(!devices.0.world().resource::<Rebinding>().is_busy());
        assert_eq!(devices.press(&[old]), []);
        assert_eq!(devices.press(&[new]), [Control::Jump]);
    };
    check(Rebinding::Key("jump".into()), &KeyCode::KeyJ, &KeyCode::Space);
    check(Rebinding::Button("jump".into()), &GamepadButton::LeftThumb, &GamepadButton::South);
}

#[test]
fn a_gamepad_moves_a_free_pointer_and_clicks_until_the_mouse_takes_it_back() {
    let mut devices = Devices::new();
    let window = devices.0.world_mut().spawn(Window::default()).id();
    devices.0.insert_resource(InputFocus { is_playing: true, has_pointer: true, ..default() });
    devices.0.insert_resource(bevy::time::TimeUpdateStrategy::ManualDuration(std::time::Duration::from_millis(100)));
    let pointer = |devices: &Devices| {
        let (pointer, mouse) =
            (devices.0.world().resource::<ScreenPointer>(), devices.0.world().resource::<ButtonInput<MouseButton>>());
        ((pointer.position.unwrap() * 100.0).round(), pointer.is_on_stick, mouse.pressed(MouseButton::Left))
    };
    GamepadStick::RIGHT.set_axis_pair_as_gamepad(devices.0.world_mut(), Vec2::Y, Some(devices.1));
    devices.press(&[]);
    assert_eq!(pointer(&devices), (vec2(50.0, 37.0), true, false));
    GamepadStick::RIGHT.set_axis_pair_as_gamepad(devices.0.world_mut(), Vec2::ZERO, Some(devices.1));
    devices.press(&[&GamepadButton::RightTrigger2]);
    assert_eq!(pointer(&devices), (vec2(50.0, 37.0), true, true));
    devices.release(&GamepadButton::RightTrigger2);
    devices.0.world_mut().get_mut::<Window>(window).unwrap().set_cursor_position(Some(vec2(128.0, 72.0)));
    devices.press(&[]);
    assert_eq!(pointer(&devices), (vec2(10.0, 10.0), false, false));
}
