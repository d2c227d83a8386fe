//! The macro that declares each kind of widget once, and what it needs of a field's type.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_kinds::Id;

use super::{Text, Widget};
use crate::{EntityKind, ModelKind, WorldTarget};

/// A kind of widget, as scripts and the manual know it.
#[derive(Clone, Copy, Debug)]
pub struct WidgetSchema {
    /// Its entry in the reference, line by line.
    pub doc: &'static [&'static str],
    /// The name of each field in Lua, and its Luau type. A table is of this kind if it has the first.
    pub fields: &'static [(&'static str, &'static str)],
}

/// A script's table, from which a field of type `T` can be read.
pub trait ReadField<T> {
    /// The field with this name, unless it is nil.
    fn read(&mut self, name: &'static str) -> Result<Option<T>, String>;
}

/// What a field holds, for code that treats all widgets alike.
#[derive(Clone, Copy, Debug)]
pub enum FieldValue<'a> {
    /// True or false.
    Flag(bool),
    /// A number that is only drawn.
    Float(f32),
    /// A number that scripts get back.
    Number(f64),
    /// The widget's id.
    Id(&'a str),
    /// Text that a player can change.
    Typed(Option<&'a str>),
    /// A picture.
    Image(Id),
    /// Its words.
    Text(&'a Text),
    /// Nothing, or nothing that such code needs.
    Other,
}

pub trait Field {
    const LUAU: &'static str;

    fn value(&self) -> FieldValue<'_> {
        FieldValue::Other
    }
}

/// What a script calls a widget that a player can work.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct WidgetId(pub String);

/// The text in an input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TypedText(pub Option<String>);

/// A picture, by its whole file reference.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ImageId(pub Id);

/// The definition whose look a widget shows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelPreview {
    /// Its kind.
    pub kind: ModelKind,
    /// Its id.
    pub id: Id,
    /// Whose color to use.
    pub team: Option<Id>,
    /// Where its front and its top point. Without them it turns slowly.
    pub attitude: Option<(Vec3, Vec3)>,
}

macro_rules! field_types {
    ($($type:ty: $luau:literal $(=> |$it:ident| $value:expr)?;)*) => {$(
        impl Field for $type {
            const LUAU: &'static str = $luau;

            $(fn value(&self) -> FieldValue<'_> {
                let $it = self;
                $value
            })?
        }
    )*};
}

field_types! {
    bool: "boolean" => |it| FieldValue::Flag(*it);
    f32: "number" => |it| FieldValue::Float(*it);
    f64: "number" => |it| FieldValue::Number(*it);
    WidgetId: "string" => |it| FieldValue::Id(&it.0);
    TypedText: "string | Lookup" => |it| FieldValue::Typed(it.0.as_deref());
    Text: "string | Lookup" => |it| FieldValue::Text(it);
    ImageId: "string" => |it| FieldValue::Image(it.0);
    ModelPreview: "Miniature";
    WorldTarget: "Entity | vector";
    Vec<EntityKind>: "{ string }";
    Vec<Widget>: "{ Widget }";
    Vec<Vec<Widget>>: "{ { Widget } }";
}

impl<T: Field> Field for Option<T> {
    const LUAU: &'static str = T::LUAU;

    fn value(&self) -> FieldValue<'_> {
        self.as_ref().map_or(FieldValue::Other, T::value)
    }
}

/// Declares every kind of widget: its entry in the reference, its fields, and what is checked once they are read.
///
/// A field is `name: Type = "its name in Lua"`, and then `or DEFAULT` unless a script must give it.
macro_rules! widgets {
    ($(
        $(#[doc = $doc:literal])*
        $(#[serde($serde:meta)])?
        $variant:ident($widget:ident) {
            $($(#[$attribute:meta])* $field:ident: $type:ty = $lua:literal $(or $default:expr)?,)*
        }
        $(=> |$it:ident| $check:block)?
    )*) => {
        $(
            $(#[doc = $doc])*
            #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
            $(#[serde($serde)])?
            pub struct $widget {
                $(#[doc = concat!("Its `", $lua, "`.")] $(#[$attribute])* pub $field: $type,)*
            }
        )*

        /// The kinds of widget.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum WidgetKind {
            $($(#[doc = $doc])* $variant($widget),)*
        }

        impl WidgetKind {
            /// Every kind. The first is plain text, which a table is if it is no other.
            pub const SCHEMAS: &[WidgetSchema] =
                &[$(WidgetSchema { doc: &[$($doc),*], fields: &[$(($lua, <$type as Field>::LUAU)),*] }),*];

            /// Reads and checks the kind whose first field has this name.
            pub fn read<R>(name: &str, table: &mut R) -> Result<Self, String>
            where
                $($(R: ReadField<$type>,)*)*
            {
                $(if name == [$($lua),*][0] {
                    let widget = $widget {$(
                        $field: <R as ReadField<$type>>::read(table, $lua)?
                            $(.or_else(|| Some($default)))?
                            .ok_or(concat!("this widget needs `", $lua, "`"))?,
                    )*};
                    $(let mut $it = widget; $check let widget = $it;)?
                    return Ok(Self::$variant(widget));
                })*
                Err(format!("there is no widget `{name}`"))
            }

            /// Visits each field, with its name in Lua.
            pub fn for_each_field<'a>(&'a self, mut visit: impl FnMut(&'static str, FieldValue<'a>)) {
                match self {
                    $(Self::$variant(widget) => { $(visit($lua, Field::value(&widget.$field));)* })*
                }
            }
        }
    };
}

pub(super) use widgets;
