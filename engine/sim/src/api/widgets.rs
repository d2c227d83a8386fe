//! Reads a script's tables as widgets.

use starloom_kinds::{Color, Id};
use starloom_loader::AssetFormat;
use starloom_script::{Call, Data, Options};

use super::{Arena, Reply, definition, name, word};
use crate::world::Content;
use crate::{Anchor, Argument, Text, Widget, WidgetKind};

const DEEPEST_TREE: u32 = 16;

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
    pub world: &'a Arena,
    pub call: &'a Call<'a>,
}

impl Reader<'_> {
    pub fn widget(&self, data: &Data, depth: u32) -> Reply<Widget> {
        if depth > DEEPEST_TREE {
            return Err(format!("widgets may be nested {DEEPEST_TREE} deep"));
        }
        let fields =
            ["bar", "button", "image", "row", "column", "panel", "text", "key", "args", "anchor", "color", "scale"];
        let options = Options::new(data, &fields)?;
        let text = || self.text(&options);
        let children = |field| {
            options.get::<Vec<Data>>(field)?.iter().map(|child| self.widget(child, depth + 1)).collect::<Reply<_>>()
        };
        let mut sorts = fields[..6].iter().filter(|field| !data.get(field).is_nil());
        let kind = match (sorts.next().copied(), sorts.next()) {
            (Some(one), Some(other)) => return Err(format!("a widget cannot be both a `{one}` and a `{other}`")),
            (Some("bar"), _) => WidgetKind::Bar { value: options.get::<f32>("bar")?.clamp(0.0, 1.0), text: text()? },
            (Some("button"), _) => WidgetKind::Button { id: name(&options.get::<String>("button")?)?, text: text()? },
            (Some("image"), _) => WidgetKind::Image(self.image(&options.get::<String>("image")?)?),
            (Some("row"), _) => WidgetKind::Row(children("row")?),
            (Some("column"), _) => WidgetKind::Column(children("column")?),
            (Some(_), _) => WidgetKind::Panel(children("panel")?),
            (None, _) => WidgetKind::Text(text()?),
        };
        Ok(Widget {
            kind,
            anchor: options
                .get::<Option<String>>("anchor")?
                .map_or(Ok(Anchor::Top), |anchor| word("anchor", &anchor, &ANCHORS))?,
            color: color(&options)?,
            scale: scale(&options)?,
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
                let kind: String = options.get("kind")?;
                Argument::Name {
                    id: definition(self.world, self.call, &kind, &options.get::<String>("id")?)?,
                    kind: name(&kind)?,
                }
            }
            other => Argument::Word(other.to_string()),
        })
    }

    fn image(&self, file: &str) -> Reply<Id> {
        let whole = self.call.whole_id(file);
        let asset = self.world.resource::<Content>().catalog.asset(&whole);
        let is_image = asset.is_some_and(|asset| matches!(asset.format, AssetFormat::Png | AssetFormat::Jpeg));
        is_image.then(|| whole.as_str().into()).ok_or_else(|| format!("there is no PNG or JPEG image `{whole}`"))
    }
}

pub fn color(options: &Options) -> Reply<Option<Color>> {
    let parse = |text: String| Color::parse(&text).ok_or_else(|| format!("`{text}` is no colour; write \"#rrggbb\""));
    options.get::<Option<String>>("color")?.map(parse).transpose()
}

pub fn scale(options: &Options) -> Reply<f32> {
    Ok(options.get::<Option<f32>>("scale")?.map_or(1.0, |scale| scale.clamp(0.25, 8.0)))
}
