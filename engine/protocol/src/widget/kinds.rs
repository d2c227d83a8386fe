//! Every kind of widget. Its declaration yields how a script's table is read and checked, its Luau type, its entry in
//! the reference, what `game:shown` says of it, and how it is saved and sent. The window's `painters.rs` draws it.
//!
//! Its words are always a [`Text`], which is `text`, `key` and `args` in Lua, and that is where the loader looks for
//! message keys. Saves hold the names of its fields, so one that is added later needs `#[serde(default)]`.

use super::declare::{Field, widgets};
use super::{
    FieldValue, ImageId, ModelPreview, ReadField, Text, TypedText, Widget, WidgetId, WidgetSchema, WidgetValue,
};
use crate::{EntityKind, WorldTarget};

/// The most characters that an input can hold.
pub const MAX_TYPED: usize = 1000;

widgets! {
    /// With none of the fields below, it is plain text.
    #[serde(transparent)]
    Text(Label) {
        text: Text = "text",
    }

    /// A `bar` is from 0 to 1 full, and as thick as its `height` (18 points).
    Bar(Bar) {
        value: f32 = "bar",
        text: Text = "text",
    } => |bar| {
        bar.value = bar.value.clamp(0.0, 1.0);
    }

    /// A `button` is given its id, which a `click` event brings back. It can be `disabled` or `selected`, and have an
    /// `icon`, which is an image file. One that is `draggable` can be dragged to another, which gives a `drag` event.
    /// Its `children` are a column of widgets, below any words.
    Button(Button) {
        id: WidgetId = "button",
        text: Text = "text",
        is_disabled: bool = "disabled" or false,
        is_selected: bool = "selected" or false,
        #[serde(default)]
        is_draggable: bool = "draggable" or false,
        icon: Option<ImageId> = "icon" or None,
        #[serde(default)]
        children: Vec<Widget> = "children" or Vec::new(),
    }

    /// An `input` is given its id, and is a line to type in, of at most `max_length` characters (100, and up to 1,000).
    /// Its words show while it is empty. A `changed` event brings its `value` on Enter, or when the player leaves it.
    Input(Input) {
        id: WidgetId = "input",
        text: Text = "text",
        value: TypedText = "value" or TypedText(None),
        max_length: f32 = "max_length" or 100.0,
        is_disabled: bool = "disabled" or false,
    } => |input| {
        if !(1.0..=MAX_TYPED as f32).contains(&input.max_length) {
            return Err(format!("`max_length` is from 1 to {MAX_TYPED}"));
        }
        input.max_length = input.max_length.floor();
    }

    /// A `slider` is given its id. Its `value` is from `min` (0) to `max` (1), by `step` if that is given.
    Slider(Slider) {
        id: WidgetId = "slider",
        text: Text = "text",
        value: Option<f64> = "value" or None,
        min: f64 = "min" or 0.0,
        max: f64 = "max" or 1.0,
        step: f64 = "step" or 0.0,
        is_disabled: bool = "disabled" or false,
    } => |slider| {
        if slider.min > slider.max || !(slider.max - slider.min).is_finite() {
            return Err(format!("a slider cannot run from a `min` of {} to a `max` of {}", slider.min, slider.max));
        } else if slider.step < 0.0 {
            return Err("`step` cannot be less than 0".into());
        }
        slider.value = slider.value.map(|value| slider.nearest(value));
    }

    /// A `toggle` is given its id, and its `value` is true or false.
    Toggle(Toggle) {
        id: WidgetId = "toggle",
        text: Text = "text",
        value: Option<bool> = "value" or None,
        is_disabled: bool = "disabled" or false,
    }

    /// An `image` is a file, 32 points high before its `scale`.
    #[serde(transparent)]
    Image(Image) {
        file: ImageId = "image",
    }

    /// A `row` holds widgets from left to right.
    #[serde(transparent)]
    Row(Row) {
        children: Vec<Widget> = "row",
    }

    /// A `column` holds them from top to bottom.
    #[serde(transparent)]
    Column(Column) {
        children: Vec<Widget> = "column",
    }

    /// A `panel` is a column on a backing.
    #[serde(transparent)]
    Panel(Panel) {
        children: Vec<Widget> = "panel",
    }

    /// A `grid` holds rows of widgets, lined up in columns.
    #[serde(transparent)]
    Grid(Grid) {
        rows: Vec<Vec<Widget>> = "grid",
    }

    /// A `radar` maps the entities of these `kinds` within that many meters, with the camera's heading at the top.
    Radar(Radar) {
        range: f32 = "radar",
        kinds: Vec<EntityKind> = "kinds" or vec![EntityKind::Character, EntityKind::Vehicle, EntityKind::Planet],
    } => |radar| {
        radar.range = radar.range.max(1.0);
    }

    /// An `arrow` marks something in the world, or points to it from the screen's edge.
    Arrow(Arrow) {
        at: WorldTarget = "arrow",
        text: Text = "text",
    }

    /// A `model` is a small picture of a definition's look.
    #[serde(transparent)]
    Model(Model) {
        preview: ModelPreview = "model",
    }
}

impl WidgetKind {
    /// The widgets inside it, row by row. A column's are all in one.
    pub fn rows(&self) -> &[Vec<Widget>] {
        match self {
            Self::Row(Row { children }) | Self::Column(Column { children }) | Self::Panel(Panel { children }) => {
                std::slice::from_ref(children)
            }
            Self::Button(button) if !button.children.is_empty() => std::slice::from_ref(&button.children),
            Self::Grid(grid) => &grid.rows,
            _ => &[],
        }
    }

    pub(super) fn rows_mut(&mut self) -> &mut [Vec<Widget>] {
        match self {
            Self::Row(Row { children }) | Self::Column(Column { children }) | Self::Panel(Panel { children }) => {
                std::slice::from_mut(children)
            }
            Self::Button(button) => std::slice::from_mut(&mut button.children),
            Self::Grid(grid) => &mut grid.rows,
            _ => &mut [],
        }
    }

    /// Takes a value as a player gives it, and returns what it then holds. `None` if they could not have given that.
    pub fn set_value(&mut self, value: &WidgetValue) -> Option<WidgetValue> {
        match (&mut *self, value) {
            (Self::Input(input), WidgetValue::Text(text)) if input.can_hold(text) => input.value.0 = Some(text.clone()),
            (Self::Slider(slider), &WidgetValue::Number(number)) if number.is_finite() => {
                slider.value = Some(slider.nearest(number));
            }
            (Self::Toggle(toggle), &WidgetValue::Flag(flag)) => toggle.value = Some(flag),
            _ => return None,
        }
        self.value()
    }
}

impl Input {
    fn can_hold(&self, text: &str) -> bool {
        text.chars().nth(self.max_length as usize).is_none() && !text.chars().any(char::is_control)
    }
}

impl Slider {
    /// The value on it that is nearest to this one.
    pub fn nearest(&self, value: f64) -> f64 {
        let stepped = self.min + ((value - self.min) / self.step).round() * self.step;
        // Three steps of 0.1 must be the 0.3 that a script compares it with.
        let tidy = (stepped * 1e9).round() / 1e9;
        (if tidy.is_finite() { tidy } else { value }).min(self.max).max(self.min)
    }
}
