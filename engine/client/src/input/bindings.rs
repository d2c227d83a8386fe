//! Which key and which gamepad button does what.

use std::collections::BTreeMap;

use bevy::prelude::*;
use leafwing_input_manager::prelude::*;
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::Error;
use starloom_kinds::{Action, DEFAULT_BINDINGS, GamepadButton as PackButton, Id, Mode, PlayerControls};
use starloom_loader::Catalog;

use crate::settings::{Key, Settings};

/// Something that a player can do.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Reflect)]
pub enum Control {
    Forward,
    Backward,
    Left,
    Right,
    /// In flight it climbs, or fires where the keys steer.
    Jump,
    Descend,
    Fire,
    /// The second trigger.
    Secondary,
    Grapple,
    Reload,
    /// Boards, gets out, or selects the next secondary.
    Interact,
    Faster,
    Slower,
    NextWeapon,
    PreviousWeapon,
    Palette,
    /// Opens and shuts the maps.
    Maps,
    /// Held, it frees the pointer to click the HUD.
    Pointer,
    Hints,
    /// In a mode with `speeds`: stops and starts time.
    Freeze,
    QuickSave,
    QuickLoad,
    /// One of the actions of the mode or of a rule.
    Action(String),
    /// The weapon at this place in the list.
    Weapon(u32),
    Pause,
    /// Leaves a menu.
    Cancel,
    MoveStick,
    LookStick,
    LookMouse,
}

impl Control {
    /// What the left stick does too.
    pub const MOVES: [Self; 4] = [Self::Forward, Self::Left, Self::Backward, Self::Right];

    /// Whether a mode with these `controls` has left it on, for what the player plays.
    pub fn is_on(&self, controls: &PlayerControls) -> bool {
        match self {
            Self::Forward | Self::Backward | Self::Left | Self::Right | Self::Descend | Self::Faster | Self::Slower => {
                controls.r#move
            }
            Self::Jump => controls.jump,
            Self::Fire => controls.fire,
            Self::Secondary => controls.secondary,
            Self::Grapple => controls.grapple,
            Self::Reload => controls.reload,
            Self::Interact | Self::NextWeapon | Self::PreviousWeapon => controls.switch_weapon,
            Self::Maps => controls.maps,
            _ => true,
        }
    }
}

impl Actionlike for Control {
    fn input_control_kind(&self) -> InputControlKind {
        match self {
            Self::MoveStick | Self::LookStick | Self::LookMouse => InputControlKind::DualAxis,
            _ => InputControlKind::Button,
        }
    }
}

impl Key {
    /// The key that a pack gives an action.
    fn of(action: &Action) -> Option<Self> {
        Self::from_code(action.key_code()?)
    }

    fn from_code(code: &str) -> Option<Self> {
        let named = IntoDeserializer::<Error>::into_deserializer;
        match code.strip_prefix("Mouse") {
            Some(button) => MouseButton::deserialize(named(button)).ok().map(Self::Mouse),
            None => KeyCode::deserialize(named(code)).ok().map(Self::Board),
        }
    }
}

fn gamepad_button(button: PackButton) -> GamepadButton {
    match button {
        PackButton::South => GamepadButton::South,
        PackButton::East => GamepadButton::East,
        PackButton::West => GamepadButton::West,
        PackButton::North => GamepadButton::North,
        PackButton::LeftBumper => GamepadButton::LeftTrigger,
        PackButton::RightBumper => GamepadButton::RightTrigger,
        PackButton::LeftTrigger => GamepadButton::LeftTrigger2,
        PackButton::RightTrigger => GamepadButton::RightTrigger2,
        PackButton::LeftStick => GamepadButton::LeftThumb,
        PackButton::RightStick => GamepadButton::RightThumb,
        PackButton::DpadUp => GamepadButton::DPadUp,
        PackButton::DpadDown => GamepadButton::DPadDown,
        PackButton::DpadLeft => GamepadButton::DPadLeft,
        PackButton::DpadRight => GamepadButton::DPadRight,
        PackButton::Select => GamepadButton::Select,
    }
}

/// A control that can be rebound, with its inputs.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub control: Control,
    /// What the settings file calls it.
    pub name: String,
    pub key: Option<Key>,
    pub button: Option<GamepadButton>,
    /// Whether its key, and its button, have gone to another control and left it with none.
    pub has_lost: [bool; 2],
}

/// The controls that can be rebound: the window's own, and then those of the mode and its rules.
#[derive(Resource, Default, Deref)]
pub struct Bindings(Vec<Binding>);

impl Bindings {
    pub fn new(settings: &Settings, mode: Option<(&Catalog, Id)>) -> Self {
        use GamepadButton as Pad;
        let declared: Vec<_> = mode.into_iter().flat_map(|(catalog, mode)| catalog.actions(mode)).collect();
        let own = [
            (Control::Forward, "forward"),
            (Control::Backward, "backward"),
            (Control::Left, "left"),
            (Control::Right, "right"),
            (Control::Jump, "jump"),
            (Control::Descend, "descend"),
            (Control::Fire, "fire"),
            (Control::Secondary, "secondary"),
            (Control::Grapple, "grapple"),
            (Control::Reload, "reload"),
            (Control::Interact, "interact"),
            (Control::Faster, "faster"),
            (Control::Slower, "slower"),
            (Control::NextWeapon, "next-weapon"),
            (Control::PreviousWeapon, "previous-weapon"),
            (Control::Palette, "palette"),
            (Control::Maps, "maps"),
            (Control::Pointer, "pointer"),
            (Control::Hints, "hints"),
            (Control::Freeze, "freeze"),
            (Control::QuickSave, "quick-save"),
            (Control::QuickLoad, "quick-load"),
        ];
        let own = own.map(|(control, name)| {
            let &(_, code, button) = DEFAULT_BINDINGS.iter().find(|it| it.0 == name).expect("a control has defaults");
            // Many modes have no magazines, so the key to reload gives way to an action.
            let gives_way = control == Control::Reload && declared.iter().any(|it| it.action.key_code() == code);
            let key = code.filter(|_| !gives_way).and_then(Key::from_code);
            Binding { control, name: name.into(), key, button: button.map(gamepad_button), has_lost: default() }
        });
        let asked: Vec<_> = declared.iter().filter_map(|it| it.action.gamepad).map(gamepad_button).collect();
        // The palette's button is free where there is no palette.
        let has_palette = mode.and_then(|(catalog, mode)| catalog.get::<Mode>(mode)).is_some_and(|mode| mode.palette);
        let spare = [Pad::North, Pad::LeftThumb, Pad::RightThumb].into_iter().skip(has_palette.into());
        let mut spare = spare.filter(|button| !asked.contains(button));
        let actions = declared.iter().map(|declared| Binding {
            control: Control::Action(declared.name.into()),
            name: format!("{}/{}", declared.owner, declared.name),
            key: Key::of(declared.action),
            button: declared.action.gamepad.map(gamepad_button).or_else(|| spare.next()),
            has_lost: default(),
        });
        let mut all: Vec<_> = own.into_iter().chain(actions).collect();
        choose(&mut all, &settings.keys, |binding| (&mut binding.key, &mut binding.has_lost[0]));
        choose(&mut all, &settings.gamepad, |binding| (&mut binding.button, &mut binding.has_lost[1]));
        Self(all)
    }

    pub fn of(&self, control: &Control) -> Option<&Binding> {
        self.iter().find(|binding| binding.control == *control)
    }

    /// Gives `name` the key. A control that had that key gets `name`'s old one, if there was one.
    pub fn rebind_key(&self, name: &str, key: Key, settings: &mut Settings) {
        self.swap(name, key, |binding| binding.key, &mut settings.keys);
    }

    /// Like [`rebind_key`](Self::rebind_key), on the gamepad.
    pub fn rebind_button(&self, name: &str, button: GamepadButton, settings: &mut Settings) {
        self.swap(name, button, |binding| binding.button, &mut settings.gamepad);
    }

    fn swap<T: Copy + PartialEq>(
        &self,
        name: &str,
        new: T,
        input: fn(&Binding) -> Option<T>,
        chosen: &mut BTreeMap<String, T>,
    ) {
        let old = self.iter().find(|binding| binding.name == name).and_then(input);
        for displaced in self.iter().filter(|binding| input(binding) == Some(new)) {
            match old {
                Some(old) => chosen.insert(displaced.name.clone(), old),
                None => chosen.remove(&displaced.name),
            };
        }
        chosen.insert(name.into(), new);
    }

    /// These bindings, with the ones that are fixed.
    pub fn input_map(&self) -> InputMap<Control> {
        use KeyCode::*;
        let mut map = InputMap::new([(Control::Pause, Escape)])
            .with(Control::Pause, GamepadButton::Start)
            .with(Control::Cancel, GamepadButton::East)
            .with_dual_axis(Control::MoveStick, GamepadStick::LEFT.with_circle_deadzone(0.15))
            .with_dual_axis(Control::LookStick, GamepadStick::RIGHT.with_circle_deadzone(0.15))
            .with_dual_axis(Control::LookMouse, MouseMove::default());
        let digits = [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];
        let arrows = [
            (Control::Forward, ArrowUp),
            (Control::Backward, ArrowDown),
            (Control::Left, ArrowLeft),
            (Control::Right, ArrowRight),
        ];
        for (control, key) in (0..).map(Control::Weapon).zip(digits).chain(arrows) {
            if self.iter().all(|binding| binding.key != Some(Key::Board(key))) {
                map.insert(control, key);
            }
        }
        for Binding { control, key, button, .. } in self.iter() {
            match *key {
                Some(Key::Board(key)) => map.insert(control.clone(), key),
                Some(Key::Mouse(button)) => map.insert(control.clone(), button),
                None => &mut map,
            };
            map.insert_one_to_many(control.clone(), *button);
        }
        map
    }
}

/// Puts the player's choices in force. A default that they have given to another control is dropped.
fn choose<T: Copy + PartialEq>(
    all: &mut [Binding],
    chosen: &BTreeMap<String, T>,
    input: fn(&mut Binding) -> (&mut Option<T>, &mut bool),
) {
    let taken: Vec<T> = all.iter().filter_map(|binding| chosen.get(&binding.name).copied()).collect();
    for binding in all {
        let (own, (input, has_lost)) = (chosen.get(&binding.name).copied(), input(binding));
        let left = own.or(input.filter(|default| !taken.contains(default)));
        *has_lost = input.is_some() && left.is_none();
        *input = left;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mode_names_keys_plainly() {
        let check = |key: &str, expected: Option<KeyCode>| {
            assert_eq!(Key::of(&Action { key: key.into(), ..default() }), expected.map(Key::Board), "{key}");
        };
        check("g", Some(KeyCode::KeyG));
        check("7", Some(KeyCode::Digit7));
        check("f2", Some(KeyCode::F2));
        check("ArrowUp", Some(KeyCode::ArrowUp));
        check("", None);
        assert_eq!(Key::of(&Action { key: "MouseBack".into(), ..default() }), Some(Key::Mouse(MouseButton::Back)));
        check("Unidentified", None);
    }

    #[test]
    fn a_rule_adds_actions_and_a_button_that_is_asked_for_is_not_spare() {
        let text = "[mode.m]\nactions.a.key = 'R'\n[mode.other]\n[rule.r]\nactions.b.gamepad = 'north'
            [rule.elsewhere]\nmodes = ['other']\nactions.c = {}";
        let catalog = starloom_loader::load_fixture(&[("t/content/a.toml", text)]).catalog;
        let bindings = Bindings::new(&Settings::default(), Some((&catalog, "t:m".into())));
        let buttons = ["a", "b", "c"].map(|name| bindings.of(&Control::Action(name.into())).and_then(|it| it.button));
        assert_eq!(buttons, [Some(GamepadButton::LeftThumb), Some(GamepadButton::North), None]);
        assert_eq!(bindings.of(&Control::Reload).unwrap().key, None, "it gives way");
    }

    #[test]
    fn no_two_controls_start_on_one_input() {
        let bindings = Bindings::new(&Settings::default(), None);
        for (index, one) in bindings.iter().enumerate() {
            for other in &bindings[..index] {
                assert!(one.key.is_none() || one.key != other.key, "{} and {}", one.name, other.name);
                assert!(one.button.is_none() || one.button != other.button, "{} and {}", one.name, other.name);
            }
        }
    }

    #[test]
    fn taking_a_key_that_is_in_use_swaps_the_two() {
        let mut settings = Settings::default();
        Bindings::new(&settings, None).rebind_key("jump", Key::Board(KeyCode::KeyE), &mut settings);
        let bindings = Bindings::new(&settings, None);
        assert_eq!(bindings.of(&Control::Jump).unwrap().key, Some(Key::Board(KeyCode::KeyE)));
        assert_eq!(bindings.of(&Control::Interact).unwrap().key, Some(Key::Board(KeyCode::Space)));
    }

    #[test]
    fn a_control_that_had_no_input_takes_one_away() {
        let (mut settings, key) = (Settings::default(), Key::Board(KeyCode::KeyE));
        Bindings::new(&settings, None).rebind_key("previous-weapon", key, &mut settings);
        Bindings::new(&settings, None).rebind_button("forward", GamepadButton::South, &mut settings);
        let bindings = Bindings::new(&settings, None);
        let of = |control| bindings.of(&control).unwrap();
        assert_eq!((of(Control::PreviousWeapon).key, of(Control::Interact).key), (Some(key), None));
        assert_eq!((of(Control::Forward).button, of(Control::Jump).button), (Some(GamepadButton::South), None));
        let lost = [Control::Interact, Control::Jump, Control::Maps].map(|control| of(control).has_lost);
        assert_eq!(lost, [[true, false], [false, true], [false, false]]);
    }
}
