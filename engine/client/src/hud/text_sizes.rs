//! Remembers how large each text of the HUD is, so that a long list translates and shapes only the rows in view.

use bevy::prelude::{ResMut, Resource};
use bevy_egui::egui::{Id, IdMap, Vec2};
use starloom_protocol::{Argument, Text};

/// The sizes that were asked for in this frame and in the last. Older ones are forgotten.
#[derive(Resource, Default)]
pub struct TextSizes {
    current: IdMap<Vec2>,
    previous: IdMap<Vec2>,
}

pub fn forget_unused(mut sizes: ResMut<TextSizes>) {
    sizes.next_frame();
}

impl TextSizes {
    /// `style` is whatever else the size depends on.
    pub fn key(text: &Text, style: Id) -> Id {
        let with = |key: Id, argument: &Argument| match argument {
            Argument::Number(number) => key.with(number.to_bits()),
            Argument::Word(word) => key.with(word),
            Argument::Action(name) => key.with(("action", name)),
            Argument::Name { kind, id } => key.with((kind, id)),
            Argument::Description { kind, id } => key.with(("description", kind, id)),
        };
        let key = text.lookup.as_deref().into_iter().fold(style.with((&text.key, &text.fallback)), with);
        text.arguments.iter().fold(key, |key, (name, argument)| with(key.with(name), argument))
    }

    pub fn get(&self, key: Id) -> Option<Vec2> {
        self.previous.get(&key).or_else(|| self.current.get(&key)).copied()
    }

    pub fn keep(&mut self, key: Id, size: Vec2) {
        self.current.insert(key, size);
    }

    /// A text that is drawn at another size than it had means that the language, a font or the scale has changed.
    pub fn confirm(&mut self, key: Id, size: Vec2) {
        if self.get(key).is_some_and(|known| known != size) {
            *self = Self::default();
        }
    }

    fn next_frame(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: f64) -> Id {
        let text = Text { arguments: vec![("n".into(), Argument::Number(number))], ..Text::default() };
        TextSizes::key(&text, Id::NULL)
    }

    #[test]
    fn a_text_that_changes_in_every_frame_leaves_nothing_behind() {
        let mut sizes = TextSizes::default();
        for frame in 0..100 {
            sizes.keep(key(frame.into()), Vec2::X);
            sizes.next_frame();
        }
        assert_eq!((sizes.get(key(99.0)), sizes.current.len() + sizes.previous.len()), (Some(Vec2::X), 1));
    }

    #[test]
    fn one_wrong_size_has_every_text_measured_again() {
        let mut sizes = TextSizes::default();
        [1.0, 2.0].into_iter().for_each(|number| sizes.keep(key(number), Vec2::X));
        sizes.confirm(key(1.0), Vec2::X);
        assert_eq!(sizes.get(key(2.0)), Some(Vec2::X));
        sizes.confirm(key(1.0), Vec2::Y);
        assert_eq!(sizes.get(key(2.0)), None);
    }
}
