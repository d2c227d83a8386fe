//! Reads a script's tables as widgets, and describes them to editors. Both follow the declarations in the protocol.

use std::sync::LazyLock;

use glam::Vec3;
use starloom_kinds::{Color, Id};
use starloom_script::{Api, Call, Data, Options};

use crate::api::{Reply, ScriptHost, definition, filter, name, place, team, word};
use crate::widget::{
    Alignment, Anchor, Argument, ImageId, MAX_TYPED, ModelPreview, ReadField, Text, TypedText, Widget, WidgetId,
    WidgetKind,
};
use crate::world::Content;
use crate::{EntityKind, ModelKind, WorldTarget};

const MAX_DEPTH: u32 = 16;

/// The fields that any widget can have, with their Luau types.
const COMMON: [(&str, &str); 11] = [
    ("key", "string"),
    ("args", "{ [string]: any }"),
    ("anchor", "string"),
    ("over", "Entity | vector"),
    ("modal", "boolean"),
    ("color", "string"),
    ("scale", "number"),
    ("width", "number"),
    ("height", "number"),
    ("align", "string"),
    ("tip", "Widget"),
];

const COMMON_DOC: &str = "A widget's words are the Fluent message `key` with the variables `args`, or `text` where no \
    language has that message. A variable `{ kind = \"weapon\", id = \"rifle\" }` is that definition's name, and \
    `{ action = \"dash\" }` that action's key. With `field = \"description\"` the first is its description, \
    and `text` can itself be either. `color` is \
    `#rrggbb`. `scale`, from 0.25 to 8, multiplies the size. `width` is a least width in points, at which its words and those inside it wrap; a \
    column or grid taller than `height` scrolls; `align` is `left`, `center` or `right`; `tip` shows under the pointer. \
    An outermost widget sits at its `anchor`, which is `top_left`, `top`, `top_right`, `left`, `center`, `right`, \
    `bottom_left`, `bottom` or `bottom_right`, or else is pinned `over` an entity or a point. While one is `modal`, the \
    pointer is free and the player's hands are off the controls.";

const ALIGNMENTS: [(&str, Alignment); 3] =
    [("left", Alignment::Left), ("center", Alignment::Center), ("right", Alignment::Right)];

const ANCHORS: [(&str, Anchor); 9] = [
    ("top_left", Anchor::TopLeft),
    ("top", Anchor::Top),
    ("top_right", Anchor::TopRight),
    ("left", Anchor::Left),
    ("center", Anchor::Center),
    ("right", Anchor::Right),
    ("bottom_left", Anchor::BottomLeft),
    ("bottom", Anchor::Bottom),
    ("bottom_right", Anchor::BottomRight),
];

fn all_fields() -> impl Iterator<Item = (&'static str, &'static str)> {
    WidgetKind::SCHEMAS.iter().flat_map(|schema| schema.fields).copied().chain(COMMON)
}

static FIELD_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| unique(all_fields().map(|(name, _)| name)));

fn unique<'a>(all: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut kept = Vec::new();
    for one in all {
        if !kept.contains(&one) {
            kept.push(one);
        }
    }
    kept
}

/// Optional fields, as the inside of a Luau table type. One that several kinds have may be of any of their types.
pub fn luau_fields(fields: &[(&str, &str)]) -> String {
    let field = |name| {
        let union = unique(fields.iter().filter(|field| field.0 == name).map(|field| field.1)).join(" | ");
        if union.contains('|') { format!("{name}: ({union})?") } else { format!("{name}: {union}?") }
    };
    unique(fields.iter().map(|field| field.0)).into_iter().map(field).collect::<Vec<_>>().join(", ")
}

pub fn declare(api: &mut Api<ScriptHost>) {
    let kinds: String = WidgetKind::SCHEMAS.iter().flat_map(|schema| schema.doc).copied().collect();
    let luau = format!("{{ {} }}", luau_fields(&all_fields().collect::<Vec<_>>()));
    api.type_alias("Widget", &luau, &format!("A piece of HUD.{kinds} {COMMON_DOC}"));
    api.type_alias(
        "Lookup",
        "{ kind: string?, id: string?, field: string?, action: string? }",
        "Words that the window looks up: a definition's `name` or `description`, or the key of an `action`.",
    );
    api.type_alias(
        "Miniature",
        "{ kind: string, id: string, team: string?, forward: vector?, up: vector? }",
        "The character, vehicle, prop, planet or weapon that a `model` widget shows. Without `forward` and `up` it turns slowly.",
    );
}

/// One table of a script's.
pub struct Table<'a> {
    pub world: &'a mut ScriptHost,
    call: &'a Call<'a>,
    data: &'a Data,
    /// How deep it is in a tree of widgets, from 1.
    depth: u32,
}

impl<'a> Table<'a> {
    /// Checks that `data` has no fields but the `known` ones.
    pub fn new(world: &'a mut ScriptHost, call: &'a Call<'a>, data: &'a Data, known: &[&str]) -> Reply<Self> {
        Options::new(data, known).map(|_| Self { world, call, data, depth: 0 })
    }

    /// A field, unless it is nil.
    pub fn get<T: FromField>(&mut self, name: &str) -> Reply<Option<T>> {
        T::find(self, name)
    }

    fn inner<'b>(&'b mut self, data: &'b Data, known: &[&str]) -> Reply<Table<'b>> {
        let depth = self.depth + 1;
        Table::new(self.world, self.call, data, known).map(|table| Table { depth, ..table })
    }

    pub fn word<T: Copy>(&mut self, name: &str, what: &str, words: &[(&str, T)]) -> Reply<Option<T>> {
        self.get::<String>(name)?.map(|given| word(what, &given, words)).transpose()
    }

    pub fn scale(&mut self) -> Reply<f32> {
        Ok(self.get::<f32>("scale")?.map_or(1.0, |scale| scale.clamp(0.25, 8.0)))
    }

    /// A field that is plain words, or a table of only words.
    pub fn label(&mut self, name: &str) -> Reply<Option<Text>> {
        match self.data.get(name) {
            Data::Nil => Ok(None),
            data @ Data::Table(_) => self.inner(data, &["text", "key", "args"])?.get("text"),
            words => Ok(Some(Text { fallback: words.to_string(), ..Text::default() })),
        }
    }

    fn widget(mut self) -> Reply<Widget> {
        if self.depth > MAX_DEPTH {
            return Err(format!("widgets may be nested {MAX_DEPTH} deep"));
        }
        let data = self.data;
        let mut kinds = WidgetKind::SCHEMAS[1..].iter().map(|it| it.fields[0].0).filter(|it| !data.get(it).is_nil());
        let kind = match (kinds.next(), kinds.next()) {
            (Some("button"), Some(other)) => return Err(format!("put the `{other}` in the button's `children`")),
            (Some(one), Some(other)) => return Err(format!("a widget cannot be both a `{one}` and a `{other}`")),
            (kind, _) => WidgetKind::read(kind.unwrap_or("text"), &mut self)?,
        };
        let points = |points: f32| points.clamp(1.0, 4000.0);
        Ok(Widget {
            kind,
            anchor: self.word("anchor", "anchor", &ANCHORS)?.unwrap_or_default(),
            over: self.get("over")?,
            color: self.get("color")?,
            scale: self.scale()?,
            width: self.get("width")?.map(points),
            height: self.get("height")?.map(points),
            align: self.word("align", "alignment", &ALIGNMENTS)?,
            tip: self.get("tip")?.map(Box::new),
            is_modal: self.get("modal")?.unwrap_or_default(),
        })
    }

    fn argument(&mut self, value: &Data) -> Reply<Argument> {
        Ok(match value {
            Data::Number(number) if number.is_finite() => Argument::Number(*number),
            Data::Table(_) if !value.get("action").is_nil() => {
                Argument::Action(name(Options::new(value, &["action"])?.get("action")?)?)
            }
            Data::Table(_) => {
                let options = Options::new(value, &["kind", "id", "field"])?;
                let (catalog, kind) = (&*self.world.resource::<Content>().catalog, options.get::<String>("kind")?);
                // Two packs may each declare a kind of one name, and a pack means the one that it can see.
                let kind = starloom_script::Content::kind(catalog, &kind, &self.call.pack()).unwrap_or(kind);
                let id = definition(self.world, self.call, &kind, &options.get::<String>("id")?)?;
                let kind = kind.as_str().into();
                match options.get::<Option<String>>("field")?.as_deref() {
                    None | Some("name") => Argument::Name { kind, id },
                    Some("description") => Argument::Description { kind, id },
                    Some(other) => return Err(format!("`field` is `name` or `description`, not `{other}`")),
                }
            }
            other => Argument::Word(other.to_string()),
        })
    }
}

pub fn read(world: &mut ScriptHost, call: &Call, data: &Data) -> Reply<Widget> {
    Table { depth: 1, ..Table::new(world, call, data, &FIELD_NAMES)? }.widget()
}

impl<T: FromField> ReadField<T> for Table<'_> {
    fn read(&mut self, name: &'static str) -> Reply<Option<T>> {
        self.get(name)
    }
}

/// A type that a field of a widget, a mark, a shape or a camera shot can have.
pub trait FromField: Sized {
    /// Reads `value`, which is the field `name` of `table` or an item of it.
    fn from_field(table: &mut Table, name: &str, value: &Data) -> Reply<Self>;

    fn find(table: &mut Table, name: &str) -> Reply<Option<Self>> {
        let value = table.data.get(name);
        if value.is_nil() { Ok(None) } else { Self::from_field(table, name, value).map(Some) }
    }
}

macro_rules! from_field {
    ($($type:ty => |$table:pat_param, $name:pat_param, $value:pat_param| $read:expr;)*) => {$(
        impl FromField for $type {
            fn from_field($table: &mut Table, $name: &str, $value: &Data) -> Reply<Self> {
                $read
            }
        }
    )*};
}

fn plain<T: starloom_script::FromData>(name: &str, value: &Data) -> Reply<T> {
    value.read().map_err(|why| format!("`{name}` {why}"))
}

from_field! {
    bool => |_, field, value| plain(field, value);
    f32 => |_, field, value| plain(field, value);
    f64 => |_, field, value| plain(field, value);
    String => |_, field, value| plain(field, value);
    EntityKind => |_, field, value| filter::kind(&plain::<String>(field, value)?);
    WidgetId => |_, field, value| name(plain(field, value)?).map(WidgetId);
    Widget => |table, _, value| table.inner(value, &FIELD_NAMES)?.widget();
    Color => |_, field, value| crate::api::color(&plain::<String>(field, value)?);
    TypedText => |_, field, value| {
        let text: String = plain(field, value)?;
        if text.chars().nth(MAX_TYPED).is_some() {
            return Err(format!("`{field}` is at most {MAX_TYPED} characters long"));
        }
        Ok(TypedText(Some(text)))
    };
    ImageId => |table, field, value| {
        let whole = table.call.whole_id(&plain::<String>(field, value)?);
        if !table.world.resource::<Content>().catalog.is_image(&whole) {
            return Err(format!("there is no PNG, JPEG or WebP image `{whole}`"));
        }
        Ok(ImageId(whole.as_str().into()))
    };
    WorldTarget => |table, field, value| match value.as_entity() {
        Some(id) => Ok(WorldTarget::Entity(id)),
        None => place(table.world, value).map(WorldTarget::Point).map_err(|why| format!("`{field}`: {why}")),
    };
    ModelPreview => |table, _, value| {
        let options = Options::new(value, &["kind", "id", "team", "forward", "up"])?;
        let (kind, id) = model(table.world, table.call, &options)?;
        let (forward, up) = (options.get::<Option<Vec3>>("forward")?, options.get::<Option<Vec3>>("up")?);
        let along = |given: Option<Vec3>, axis| given.unwrap_or(axis).normalize_or(axis);
        Ok(ModelPreview {
            kind,
            id,
            team: team(table.world, table.call.pack(), options.get("team")?)?,
            attitude: forward.or(up).map(|_| (along(forward, Vec3::Z), along(up, Vec3::Y))),
        })
    };
}

/// The `kind` and the `id` of a definition that has a look.
pub fn model(world: &ScriptHost, call: &Call, options: &Options) -> Reply<(ModelKind, Id)> {
    let name = options.get::<String>("kind")?;
    let kind = word("kind that has a look", &name, &ModelKind::WORDS)?;
    Ok((kind, definition(world, call, &name, &options.get::<String>("id")?)?))
}

impl FromField for Text {
    fn from_field(table: &mut Table, _: &str, value: &Data) -> Reply<Self> {
        let (variables, key) = (table.data.get("args"), table.get("key")?);
        let is_lookup = ["kind", "action"].iter().any(|field| !value.get(field).is_nil());
        let lookup = if is_lookup { Some(Box::new(table.argument(value)?)) } else { None };
        let arguments = variables.fields().map(|(name, value)| Ok((name.to_string(), table.argument(value)?)));
        let fallback = match &lookup {
            Some(lookup) => super::shown::plain(lookup).to_string(),
            None if value.is_nil() => String::new(),
            None => value.to_string(),
        };
        Ok(Self { key, fallback, lookup, arguments: arguments.collect::<Reply<_>>()? })
    }

    /// A `key` will do in place of it.
    fn find(table: &mut Table, name: &str) -> Reply<Option<Self>> {
        let value = table.data.get(name);
        Self::from_field(table, name, value).map(Some)
    }
}

impl<T: FromField> FromField for Option<T> {
    fn from_field(table: &mut Table, name: &str, value: &Data) -> Reply<Self> {
        T::from_field(table, name, value).map(Some)
    }
}

impl<T: FromField> FromField for Vec<T> {
    fn from_field(table: &mut Table, name: &str, value: &Data) -> Reply<Self> {
        let Some(items) = value.as_table() else {
            return Err(format!("`{name}` must be a list, not {}", value.kind()));
        };
        let item = |((key, item), place): ((&Data, &Data), u32)| {
            if *key != place.into() {
                return Err(format!("`{name}` must be a list, but has the key `{key}`"));
            }
            T::from_field(table, name, item)
        };
        items.iter().zip(1..).map(item).collect()
    }
}
