//! Reads a script's tables as widgets.

use glam::Vec3;
use starloom_kinds::{Color, Id};
use starloom_script::{Call, Data, Options};

use crate::api::{Reply, ScriptHost, definition, filter, name, place, team, word};
use crate::world::Content;
use crate::{Alignment, Anchor, Argument, ArrowTarget, EntityKind, Text, Widget, WidgetKind};

const MAX_DEPTH: u32 = 16;

/// A widget's fields. The first so many say which sort it is.
const FIELDS: [&str; 24] = [
    "bar", "button", "image", "row", "column", "panel", "grid", "radar", "arrow", "model", "kinds", "modal", "text",
    "key", "args", "anchor", "color", "scale", "width", "height", "align", "tip", "disabled", "selected",
];
const SORTS: usize = 10;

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

pub struct Reader<'a> {
    pub world: &'a mut ScriptHost,
    pub call: &'a Call<'a>,
}

impl Reader<'_> {
    pub fn widget(&mut self, data: &Data, depth: u32) -> Reply<Widget> {
        if depth > MAX_DEPTH {
            return Err(format!("widgets may be nested {MAX_DEPTH} deep"));
        }
        let options = Options::new(data, &FIELDS)?;
        let flag = |field| options.get::<Option<bool>>(field).map(Option::unwrap_or_default);
        let points =
            |field| options.get::<Option<f32>>(field).map(|points| points.map(|points| points.clamp(1.0, 4000.0)));
        let mut sorts = FIELDS[..SORTS].iter().filter(|field| !data.get(field).is_nil());
        let kind = match (sorts.next().copied(), sorts.next()) {
            (Some(one), Some(other)) => return Err(format!("a widget cannot be both a `{one}` and a `{other}`")),
            (Some("bar"), _) => {
                WidgetKind::Bar { value: options.get::<f32>("bar")?.clamp(0.0, 1.0), text: self.text(&options)? }
            }
            (Some("button"), _) => WidgetKind::Button {
                id: name(options.get("button")?)?,
                text: self.text(&options)?,
                is_disabled: flag("disabled")?,
                is_selected: flag("selected")?,
            },
            (Some("image"), _) => WidgetKind::Image(self.image(&options.get::<String>("image")?)?),
            (Some("row"), _) => WidgetKind::Row(self.list(data.get("row"), depth)?),
            (Some("column"), _) => WidgetKind::Column(self.list(data.get("column"), depth)?),
            (Some("grid"), _) => {
                let rows = options.get::<Vec<Data>>("grid")?;
                WidgetKind::Grid(rows.iter().map(|row| self.list(row, depth)).collect::<Reply<_>>()?)
            }
            (Some("radar"), _) => radar(&options)?,
            (Some("arrow"), _) => {
                WidgetKind::Arrow { at: self.arrow_target(data.get("arrow"))?, text: self.text(&options)? }
            }
            (Some("model"), _) => self.miniature(data.get("model"))?,
            (Some(_), _) => WidgetKind::Panel(self.list(data.get("panel"), depth)?),
            (None, _) => WidgetKind::Text(self.text(&options)?),
        };
        Ok(Widget {
            kind,
            anchor: options
                .get::<Option<String>>("anchor")?
                .map_or(Ok(Anchor::Top), |anchor| word("anchor", &anchor, &ANCHORS))?,
            color: color(&options)?,
            scale: scale(&options)?,
            width: points("width")?,
            height: points("height")?,
            align: options
                .get::<Option<String>>("align")?
                .map(|align| word("alignment", &align, &ALIGNMENTS))
                .transpose()?,
            tip: Some(data.get("tip"))
                .filter(|tip| !tip.is_nil())
                .map(|tip| self.widget(tip, depth + 1).map(Box::new))
                .transpose()?,
            is_modal: flag("modal")?,
        })
    }

    fn list(&mut self, items: &Data, depth: u32) -> Reply<Vec<Widget>> {
        items.read::<Vec<Data>>()?.iter().map(|item| self.widget(item, depth + 1)).collect()
    }

    pub fn arrow_target(&self, target: &Data) -> Reply<ArrowTarget> {
        target
            .as_entity()
            .map_or_else(|| place(self.world, target).map(ArrowTarget::Point), |id| Ok(ArrowTarget::Entity(id)))
    }

    fn miniature(&mut self, data: &Data) -> Reply<WidgetKind> {
        let options = Options::new(data, &["kind", "id", "team", "forward", "up"])?;
        let kind = filter::kind(&options.get::<String>("kind")?)?;
        let (forward, up) = (options.get::<Option<Vec3>>("forward")?, options.get::<Option<Vec3>>("up")?);
        let along = |given: Option<Vec3>, axis| given.unwrap_or(axis).normalize_or(axis);
        Ok(WidgetKind::Model {
            kind,
            id: definition(self.world, self.call, kind.name(), &options.get::<String>("id")?)?,
            team: team(self.world, self.call.pack(), options.get("team")?)?,
            attitude: forward.or(up).map(|_| (along(forward, Vec3::Z), along(up, Vec3::Y))),
        })
    }

    pub fn text(&self, options: &Options) -> Reply<Text> {
        let variables = options.get::<Data>("args")?;
        let arguments = variables.fields().map(|(name, value)| Ok((name.to_string(), self.argument(value)?)));
        let fallback = Some(options.get::<Data>("text")?).filter(|text| !text.is_nil()).map(|text| text.to_string());
        Ok(Text {
            key: options.get("key")?,
            fallback: fallback.unwrap_or_default(),
            arguments: arguments.collect::<Reply<_>>()?,
        })
    }

    fn argument(&self, value: &Data) -> Reply<Argument> {
        Ok(match value {
            Data::Number(number) if number.is_finite() => Argument::Number(*number),
            Data::Table(_) => {
                let options = Options::new(value, &["kind", "id"])?;
                let (catalog, kind) = (&*self.world.resource::<Content>().catalog, options.get::<String>("kind")?);
                // Two packs may each declare a kind of one name, and a pack means the one that it can see.
                let kind = starloom_script::Content::kind(catalog, &kind, &self.call.pack()).unwrap_or(kind);
                Argument::Name {
                    id: definition(self.world, self.call, &kind, &options.get::<String>("id")?)?,
                    kind: kind.as_str().into(),
                }
            }
            other => Argument::Word(other.to_string()),
        })
    }

    pub fn image(&self, file: &str) -> Reply<Id> {
        let whole = self.call.whole_id(file);
        let is_image = self.world.resource::<Content>().catalog.is_image(&whole);
        is_image.then(|| whole.as_str().into()).ok_or_else(|| format!("there is no PNG, JPEG or WebP image `{whole}`"))
    }
}

fn radar(options: &Options) -> Reply<WidgetKind> {
    let kinds = match options.get::<Option<Vec<String>>>("kinds")? {
        Some(kinds) => kinds.iter().map(|kind| filter::kind(kind)).collect::<Reply<_>>()?,
        None => vec![EntityKind::Character, EntityKind::Vehicle, EntityKind::Planet],
    };
    Ok(WidgetKind::Radar { range: options.get::<f32>("radar")?.max(1.0), kinds })
}

pub fn color(options: &Options) -> Reply<Option<Color>> {
    options.get::<Option<String>>("color")?.as_deref().map(crate::api::color).transpose()
}

pub fn scale(options: &Options) -> Reply<f32> {
    Ok(options.get::<Option<f32>>("scale")?.map_or(1.0, |scale| scale.clamp(0.25, 8.0)))
}
