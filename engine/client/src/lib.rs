//! The window: picture, sound, input and menus.

mod assets;
mod quality;
mod scene;
mod stage;
