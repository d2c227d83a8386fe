//! What is printed on the player's keys. Bindings go by a key's place, which Bevy names after a US keyboard.

use bevy::prelude::*;
use bevy::window::WindowFocused;
use bevy::winit::RawWinitWindowEvent;
use bevy::winit::converters::convert_physical_key_code;
use rustc_hash::FxHashMap;
use winit::event::WindowEvent;
use winit::keyboard::Key;
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use crate::screen::Menu;

pub fn plugin(app: &mut App) {
    app.insert_resource(KeyLabels::of_system().unwrap_or_default()).add_systems(PreUpdate, follow_layout);
}

/// The letters and signs on the keys, as far as they are known.
#[derive(Resource, Clone, Default, PartialEq)]
pub struct KeyLabels(FxHashMap<KeyCode, char>);

impl KeyLabels {
    /// The letter or sign on a key.
    pub fn get(&self, key: KeyCode) -> Option<char> {
        self.0.get(&key).copied()
    }

    /// Its label, or else its English name.
    pub fn name(&self, key: KeyCode) -> String {
        let english = || format!("{key:?}").trim_start_matches("Key").trim_start_matches("Digit").into();
        self.get(key).map_or_else(english, String::from)
    }

    /// Notes what a key types with no modifier.
    pub(crate) fn learn(&mut self, key: KeyCode, typed: char) {
        // Every keyboard shows its digits, even where they need Shift. One for a script that comes after Cyrillic in
        // Unicode shows Latin letters too, and our fonts have only those.
        let is_numeric = ["Digit", "Numpad"].iter().any(|start| format!("{key:?}").starts_with(start));
        if is_numeric || typed.is_whitespace() || typed.is_control() || typed >= '\u{500}' {
            self.0.remove(&key);
        } else {
            // The capital of ß is SS.
            let mut capital = typed.to_uppercase();
            self.0.insert(key, if capital.len() == 1 { capital.next().unwrap_or(typed) } else { typed });
        }
    }

    /// The whole layout. Winit has no way to ask for it, but an X server does, and most Wayland desktops run one.
    #[cfg(target_os = "linux")]
    fn of_system() -> Option<Self> {
        use winit::keyboard::PhysicalKey;
        use winit::platform::scancode::PhysicalKeyExtScancode;
        use x11rb::protocol::xkb::{ConnectionExt, ID, MapPart};
        use xkeysym::Keysym;

        let (server, keyboard) = (x11rb::connect(None).ok()?.0, ID::USE_CORE_KBD.into());
        server.xkb_use_extension(1, 0).ok()?.reply().ok()?;
        let group = u8::from(server.xkb_get_state(keyboard).ok()?.reply().ok()?.group);
        let (whole, parts) = (MapPart::KEY_SYMS, default());
        let map = server.xkb_get_map(keyboard, whole, parts, 0, 0, 0, 0, 0, 0, 0, 0, default(), 0, 0, 0, 0, 0, 0);
        let (map, mut labels) = (map.ok()?.reply().ok()?, Self::default());
        // X numbers keys as Linux does, plus 8.
        for (key, scancode) in map.map.syms_rtrn?.iter().zip(u32::from(map.first_key_sym).saturating_sub(8)..) {
            let group = group.checked_rem(key.group_info & 0xf).unwrap_or(0);
            let Some(&symbol) = key.syms.get(usize::from(group) * usize::from(key.width)) else { continue };
            let typed = match Keysym::new(symbol) {
                Keysym::dead_acute => Some('´'),
                Keysym::dead_circumflex => Some('^'),
                Keysym::dead_diaeresis => Some('¨'),
                Keysym::dead_grave => Some('`'),
                Keysym::dead_tilde => Some('~'),
                symbol => symbol.key_char(),
            };
            if let Some(typed) = typed {
                labels.learn(convert_physical_key_code(PhysicalKey::from_scancode(scancode)), typed);
            }
        }
        Some(labels)
    }

    #[cfg(not(target_os = "linux"))]
    fn of_system() -> Option<Self> {
        None
    }
}

/// Learns from each key that is pressed. The layout is read again after a surprise, a return to the window, and for Settings.
fn follow_layout(
    mut events: MessageReader<RawWinitWindowEvent>,
    mut focus: MessageReader<WindowFocused>,
    menu: Res<Menu>,
    mut labels: ResMut<KeyLabels>,
) {
    if (focus.read().any(|change| change.focused) || (menu.is_changed() && *menu == Menu::Settings))
        && let Some(layout) = KeyLabels::of_system()
    {
        labels.set_if_neq(layout);
    }
    for event in events.read() {
        let WindowEvent::KeyboardInput { event, .. } = &event.event else { continue };
        let typed = match event.key_without_modifiers() {
            Key::Character(text) => text.parse().ok(),
            Key::Dead(accent) => accent,
            _ => None,
        };
        let Some(typed) = typed else { continue };
        let (key, mut learned) = (convert_physical_key_code(event.physical_key), labels.clone());
        learned.learn(key, typed);
        if learned != *labels {
            *labels = KeyLabels::of_system().unwrap_or(learned);
            labels.learn(key, typed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_named_by_what_is_printed_on_it() {
        use KeyCode::*;
        let keys = [
            (KeyZ, 'y', "Y"),
            (KeyM, ',', ","),
            (KeyW, 'ц', "Ц"),
            (Minus, 'ß', "ß"),
            (Digit1, '&', "1"),
            (NumpadAdd, '+', "NumpadAdd"),
            (Space, ' ', "Space"),
            (KeyA, 'ش', "A"),
        ];
        for (key, typed, name) in keys {
            let mut labels = KeyLabels::default();
            labels.learn(key, typed);
            assert_eq!(labels.name(key), name);
        }
    }
}
