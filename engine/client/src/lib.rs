//! The window: picture, sound, input and menus.
