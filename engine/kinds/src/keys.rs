//! The keys that an action can name, and those that the window uses itself.

use crate::{Action, GamepadButton};

/// The codes of the W3C's "UI Events", as the window spells them, less those that are numbered or are letters.
const NAMED_KEYS: &str = "Backquote Backslash BracketLeft BracketRight Comma Equal IntlBackslash IntlRo IntlYen Minus \
    Period Quote Semicolon Slash AltLeft AltRight Backspace CapsLock ContextMenu ControlLeft ControlRight Enter SuperLeft \
    SuperRight ShiftLeft ShiftRight Space Tab Convert KanaMode NonConvert Delete End Help Home Insert PageDown PageUp \
    ArrowDown ArrowLeft ArrowRight ArrowUp NumLock NumpadAdd NumpadBackspace NumpadClear NumpadClearEntry NumpadComma \
    NumpadDecimal NumpadDivide NumpadEnter NumpadEqual NumpadHash NumpadMemoryAdd NumpadMemoryClear NumpadMemoryRecall \
    NumpadMemoryStore NumpadMemorySubtract NumpadMultiply NumpadParenLeft NumpadParenRight NumpadStar NumpadSubtract \
    Escape Fn FnLock PrintScreen ScrollLock Pause BrowserBack BrowserFavorites BrowserForward BrowserHome BrowserRefresh \
    BrowserSearch BrowserStop Eject LaunchApp1 LaunchApp2 LaunchMail MediaPlayPause MediaSelect MediaStop MediaTrackNext \
    MediaTrackPrevious Power Sleep AudioVolumeDown AudioVolumeMute AudioVolumeUp WakeUp Meta Hyper Turbo Abort Resume \
    Suspend Again Copy Cut Find Open Paste Props Select Undo Hiragana Katakana";

/// The buttons of a mouse.
pub const MOUSE_CODES: [&str; 5] = ["MouseLeft", "MouseRight", "MouseMiddle", "MouseBack", "MouseForward"];

/// Each of the window's own controls, with its key's code and its gamepad button until the player rebinds them.
pub const DEFAULT_BINDINGS: [(&str, Option<&str>, Option<GamepadButton>); 22] = [
    ("forward", Some("KeyW"), None),
    ("backward", Some("KeyS"), None),
    ("left", Some("KeyA"), None),
    ("right", Some("KeyD"), None),
    ("jump", Some("Space"), Some(GamepadButton::South)),
    ("descend", Some("ShiftLeft"), Some(GamepadButton::East)),
    ("fire", Some("MouseLeft"), Some(GamepadButton::RightTrigger)),
    ("secondary", Some("MouseRight"), Some(GamepadButton::LeftTrigger)),
    ("grapple", Some("KeyQ"), Some(GamepadButton::RightBumper)),
    ("reload", Some("KeyR"), None),
    ("interact", Some("KeyE"), Some(GamepadButton::West)),
    ("faster", Some("KeyC"), Some(GamepadButton::DpadUp)),
    ("slower", Some("KeyZ"), Some(GamepadButton::DpadDown)),
    ("next-weapon", Some("KeyX"), Some(GamepadButton::DpadRight)),
    ("previous-weapon", None, Some(GamepadButton::DpadLeft)),
    ("palette", Some("Tab"), Some(GamepadButton::North)),
    ("maps", Some("KeyM"), None),
    ("pointer", Some("ControlLeft"), Some(GamepadButton::LeftBumper)),
    ("hints", Some("KeyH"), Some(GamepadButton::Select)),
    ("freeze", Some("KeyP"), None),
    ("quick-save", Some("F5"), None),
    ("quick-load", Some("F9"), None),
];

/// The code of every key, such as `KeyW`, `Digit1` and `Space`.
pub fn key_codes() -> &'static [String] {
    static CODES: std::sync::LazyLock<Vec<String>> = std::sync::LazyLock::new(|| {
        let series = [("Digit", 0..=9), ("Numpad", 0..=9), ("F", 1..=35), ("Lang", 1..=5)];
        let numbered =
            series.into_iter().flat_map(|(name, numbers)| numbers.map(move |number| format!("{name}{number}")));
        let letters = ('A'..='Z').map(|letter| format!("Key{letter}"));
        NAMED_KEYS.split(' ').map(String::from).chain(numbered).chain(letters).collect()
    });
    &CODES
}

impl Action {
    /// The one of the [`key_codes`] or [`MOUSE_CODES`] that its `key` means.
    pub fn key_code(&self) -> Option<&'static str> {
        let capital = self.key.to_uppercase();
        let spellings = [&self.key, &capital, &format!("Key{capital}"), &format!("Digit{capital}")];
        key_codes().iter().map(String::as_str).chain(MOUSE_CODES).find(|code| spellings.iter().any(|it| it == code))
    }
}
