//! The trees of widgets that scripts put on a player's screen.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::{Color, EntityId, Id};

use crate::EntityKind;

/// A piece of HUD, with its children.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    /// What it is.
    pub kind: WidgetKind,
    /// Where on the screen it sits. Only a tree's root has a say.
    pub anchor: Anchor,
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

/// The sorts of widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum WidgetKind {
    /// A line of text.
    Text(Text),
    /// A bar with a caption.
    Bar {
        /// How full it is, from 0 to 1.
        value: f32,
        /// The caption.
        text: Text,
    },
    /// A button. A click comes back as [`Command::Click`](crate::Command::Click).
    Button {
        /// What the click is called.
        id: String,
        /// The caption.
        text: Text,
        /// Whether it is grayed out.
        is_disabled: bool,
        /// Whether it is shown as the chosen one.
        is_selected: bool,
    },
    /// A picture, by its whole file reference.
    Image(Id),
    /// Children from left to right.
    Row(Vec<Widget>),
    /// Children from top to bottom.
    Column(Vec<Widget>),
    /// A column on a backing.
    Panel(Vec<Widget>),
    /// Rows of cells, lined up in columns.
    Grid(Vec<Vec<Widget>>),
    /// A round map of what is near the camera, with its heading at the top.
    Radar {
        /// The distance at its rim. What is further is held at the rim.
        range: f32,
        /// The kinds of entity that it shows.
        kinds: Vec<EntityKind>,
    },
    /// A marker on something in the world, which becomes an arrow at the screen's edge when that is out of view.
    Arrow {
        /// What it points at.
        at: ArrowTarget,
        /// The caption.
        text: Text,
    },
    /// A definition's look, in miniature.
    Model {
        /// Its kind.
        kind: EntityKind,
        /// Its id.
        id: Id,
        /// Whose color to use.
        team: Option<Id>,
        /// Where its front and its top point. Without them it turns slowly.
        attitude: Option<(Vec3, Vec3)>,
    },
}

/// What an arrow points at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArrowTarget {
    /// An entity, wherever it goes. The arrow is hidden once it has died.
    #[serde(alias = "Thing")]
    Entity(EntityId),
    /// A fixed place.
    #[serde(alias = "Place")]
    Point(Vec3),
}

impl Widget {
    /// The widgets inside it, without its tip.
    pub fn children(&self) -> impl Iterator<Item = &Widget> {
        let rows = match &self.kind {
            WidgetKind::Row(row) | WidgetKind::Column(row) | WidgetKind::Panel(row) => std::slice::from_ref(row),
            WidgetKind::Grid(rows) => rows,
            _ => &[],
        };
        rows.iter().flatten()
    }

    /// Whether it has a button with this id, and if so, whether one such is enabled.
    pub fn button(&self, wanted: &str) -> Option<bool> {
        match &self.kind {
            WidgetKind::Button { id, is_disabled, .. } if id == wanted => Some(!is_disabled),
            _ => self.children().filter_map(|child| child.button(wanted)).max(),
        }
    }

    /// With its children and its tip.
    pub fn size(&self) -> WidgetSize {
        let text = match &self.kind {
            WidgetKind::Text(text) | WidgetKind::Bar { text, .. } | WidgetKind::Arrow { text, .. } => text.bytes(),
            WidgetKind::Button { id, text, .. } => id.len() + text.bytes(),
            _ => 0,
        };
        self.children()
            .chain(self.tip.as_deref())
            .map(Self::size)
            .fold(WidgetSize { widgets: 1, text }, WidgetSize::plus)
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

/// Words that the window puts into the player's language.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Text {
    /// The id of a Fluent message.
    pub key: Option<String>,
    /// What is shown where no language has that message.
    pub fallback: String,
    /// The message's variables.
    pub arguments: Vec<(String, Argument)>,
}

impl Text {
    pub(crate) fn bytes(&self) -> usize {
        let variable = |(name, value): &(String, Argument)| match value {
            Argument::Word(word) => name.len() + word.len(),
            _ => name.len() + size_of::<Argument>(),
        };
        self.key.as_ref().map_or(0, String::len)
            + self.fallback.len()
            + self.arguments.iter().map(variable).sum::<usize>()
    }
}

/// A variable of a message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Argument {
    /// A number, which can choose a plural.
    Number(f64),
    /// Text, shown as it is.
    Word(String),
    /// The translated name of a definition.
    Name {
        /// Its kind.
        kind: Id,
        /// Its id.
        id: Id,
    },
}
