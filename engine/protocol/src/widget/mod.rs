//! The trees of widgets that scripts put on a player's screen.

mod declare;
mod kinds;
mod text;

use serde::{Deserialize, Serialize};
use starloom_kinds::Color;

pub use self::declare::{FieldValue, ImageId, ModelPreview, ReadField, TypedText, WidgetId, WidgetSchema};
pub use self::kinds::*;
pub use self::text::{Argument, Text};
use crate::WorldTarget;

/// A piece of HUD, with its children.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    /// What it is.
    pub kind: WidgetKind,
    /// Where on the screen it sits. Only a tree's root has a say.
    pub anchor: Anchor,
    /// What it is pinned over, in place of its anchor. Only a tree's root has a say.
    pub over: Option<WorldTarget>,
    /// The color of its text, bar or picture.
    pub color: Option<Color>,
    /// The height of its text or picture, or the width of its bar, as a multiple of the usual.
    pub scale: f32,
    /// Its least width, in points. Text wraps at it.
    pub width: Option<f32>,
    /// The greatest height of a column or grid, in points. The rest scrolls.
    pub height: Option<f32>,
    /// How it and its children line up, if not as its parent's do.
    pub align: Option<Alignment>,
    /// Shown while the pointer rests on it.
    pub tip: Option<Box<Widget>>,
    /// Whether it frees the pointer and takes the player's hands off the controls. Only a tree's root has a say.
    pub is_modal: bool,
}

/// What a player has put in an input, a slider or a toggle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WidgetValue {
    /// In an input.
    Text(String),
    /// On a slider.
    Number(f64),
    /// In a toggle.
    Flag(bool),
}

impl WidgetKind {
    fn find_field<'a, T>(&'a self, pick: impl Fn(&str, FieldValue<'a>) -> Option<T>) -> Option<T> {
        let mut found = None;
        self.for_each_field(|name, value| found = found.take().or_else(|| pick(name, value)));
        found
    }

    /// Its id, if it is one that a player can work.
    pub fn id(&self) -> Option<&str> {
        self.find_field(|_, value| if let FieldValue::Id(id) = value { Some(id) } else { None })
    }

    /// Whether it is grayed out.
    pub fn is_disabled(&self) -> bool {
        self.find_field(
            |name, value| if let ("disabled", FieldValue::Flag(true)) = (name, value) { Some(()) } else { None },
        )
        .is_some()
    }

    /// What a script or a player has put in it, if either has.
    pub fn value(&self) -> Option<WidgetValue> {
        self.find_field(|name, value| match (name, value) {
            ("value", FieldValue::Typed(Some(text))) => Some(WidgetValue::Text(text.to_owned())),
            ("value", FieldValue::Number(number)) => Some(WidgetValue::Number(number)),
            ("value", FieldValue::Flag(flag)) => Some(WidgetValue::Flag(flag)),
            _ => None,
        })
    }
}

impl Widget {
    /// The widgets inside it, without its tip.
    pub fn children(&self) -> impl Iterator<Item = &Widget> {
        self.kind.rows().iter().flatten()
    }

    /// Visits it and all that are inside it, in reading order.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Widget)) {
        visit(self);
        self.children().for_each(|child| child.visit(visit));
    }

    /// Likewise, to change them.
    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut WidgetKind)) {
        visit(&mut self.kind);
        self.kind.rows_mut().iter_mut().flatten().for_each(|child| child.visit_mut(visit));
    }

    /// Whether it, or any that is inside it, passes `test`.
    pub fn any(&self, test: &impl Fn(&Widget) -> bool) -> bool {
        test(self) || self.children().any(|child| child.any(test))
    }

    /// The widget in it that has this id. Of several, it is one that is not disabled, if any is.
    pub fn find(&self, id: &str) -> Option<&WidgetKind> {
        if self.kind.id() == Some(id) {
            return Some(&self.kind);
        }
        self.children().filter_map(|child| child.find(id)).min_by_key(|kind| kind.is_disabled())
    }

    /// With its children and its tip. It is the same whatever a player puts in it.
    pub fn size(&self) -> WidgetSize {
        let mut text = 0;
        self.kind.for_each_field(|_, value| match value {
            FieldValue::Id(id) => text += id.len(),
            FieldValue::Typed(_) => text += MAX_TYPED * size_of::<char>(),
            FieldValue::Text(words) => text += words.bytes(),
            _ => {}
        });
        let own = WidgetSize { widgets: 1, text };
        self.children().chain(self.tip.as_deref()).map(Self::size).fold(own, WidgetSize::plus)
    }
}

/// How much there is of a tree of widgets.
#[derive(Clone, Copy, Default)]
pub struct WidgetSize {
    /// How many there are.
    pub widgets: usize,
    /// In bytes.
    pub text: usize,
}

impl WidgetSize {
    /// The two together.
    pub fn plus(self, other: Self) -> Self {
        Self { widgets: self.widgets + other.widgets, text: self.text + other.text }
    }

    /// About how many bytes it takes.
    pub fn memory(self) -> usize {
        self.widgets * size_of::<Widget>() + self.text
    }
}

/// Where a widget sits in room that is wider than it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Alignment {
    Left,
    Center,
    Right,
}

/// A place on the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Anchor {
    TopLeft,
    #[default]
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}
