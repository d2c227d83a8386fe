//! What scripts show and play to people. None of it changes the match.

use std::sync::Arc;

use glam::Vec3;
use starloom_kinds::{Color, Id};
use starloom_loader::AssetFormat;
use starloom_script::{Api, Call, Data, Options};

use super::{Arena, Reply, definition, name, player, point, word};
use crate::space::Space;
use crate::world::{Content, Cues, Match, Players};
use crate::{Anchor, Argument, Cue, Text, Widget, WidgetKind};

const DEEPEST_TREE: u32 = 16;
const HEAVIEST_TREE: usize = 256 << 10;
/// Keys that one pack may have on one screen.
const MOST_TREES: usize = 256;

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

pub fn declare(api: &mut Api<Arena>) {
    api.section("Showing and sounding");
    declare_widgets(api);
    api.game_method(
        "sound",
        "(id: string, options: { position: vector?, player: number? }?): ()",
        "Plays a sound once: from a place, or else alike everywhere; to one player, or else to all.",
        |world: &mut Arena, call: &Call, (id, options): (String, Data)| {
            let options = Options::new(&options, &["position", "player"])?;
            let (sound, position) = (definition(world, call, "sound", &id)?, options.get::<Option<Vec3>>("position")?);
            let only = options.get::<Option<u32>>("player")?.map(|number| player(world, number)).transpose()?;
            world.resource_mut::<Cues>().push(Cue::Sound { sound, position, only });
            Ok(())
        },
    );
    api.game_method(
        "effect",
        "(id: string, position: vector, options: { direction: vector?, team: string? }?): ()",
        "Shows an effect, with its sound. Its direction is up unless given.",
        |world: &mut Arena, call: &Call, (id, position, options): (String, Vec3, Data)| {
            let options = Options::new(&options, &["direction", "team"])?;
            let (effect, position) = (definition(world, call, "effect", &id)?, point(position)?);
            let direction = options.get::<Option<Vec3>>("direction")?.and_then(Vec3::try_normalize);
            let direction = direction.or(world.resource::<Space>().up(position)).unwrap_or(Vec3::Y);
            let team = options.get::<Option<String>>("team")?.as_deref().map(name).transpose()?;
            let catalog = world.resource::<Content>().catalog.clone();
            world.resource_mut::<Cues>().effect(&catalog, Some(effect), position, direction, team);
            Ok(())
        },
    );
    api.game_method(
        "music",
        "(id: string?): ()",
        "Loops a sound in place of the mode's `music`. With nil there is silence.",
        |world: &mut Arena, call: &Call, id: Option<String>| {
            let music = id.map(|id| definition(world, call, "sound", &id)).transpose()?;
            world.resource_mut::<Match>().music = Some(music);
            Ok(())
        },
    );
}

fn declare_widgets(api: &mut Api<Arena>) {
    api.type_alias(
        "Widget",
        "{ text: string?, key: string?, args: { [string]: any }?, bar: number?, button: string?, image: string?, \
         row: { Widget }?, column: { Widget }?, panel: { Widget }?, anchor: string?, color: string?, scale: number? }",
        "A piece of HUD: a `bar` (0 to 1), a `button` (its id), an `image` (a file), a `row`, `column` or `panel` of \
         others, or else plain text. Its words are the Fluent message `key` with the variables `args`, or `text` where \
         no language has that message. A variable `{ kind = \"weapon\", id = \"rifle\" }` is that definition's name. \
         `anchor` is `top_left`, `top`, `top_right`, `left`, `center`, `right`, `bottom_left`, `bottom` or \
         `bottom_right`; `color` is `#rrggbb`.",
    );
    api.game_method(
        "hud",
        "(key: string, widget: Widget?, player: number?): ()",
        "Shows a widget to one player, or else to all, in place of the one that this pack last set under `key`. Nil \
         takes it away.",
        show,
    );
}

fn show(world: &mut Arena, call: &Call, (key, tree, number): (String, Data, Option<u32>)) -> Reply<()> {
    if tree.weight() > HEAVIEST_TREE {
        return Err(format!("a widget with its children may take {} KiB", HEAVIEST_TREE >> 10));
    }
    let (key, player) = ((call.pack(), name(&key)?), number.map(|number| player(world, number)).transpose()?);
    let widget = (!tree.is_nil()).then(|| Reader { world, call }.widget(&tree, 1)).transpose()?;
    let players = world.resource_mut::<Players>().into_inner();
    let hud = player.and_then(|player| players.each.get_mut(&player)).map_or(&mut players.hud, |seat| &mut seat.hud);
    hud.remove(&key);
    let Some(widget) = widget else { return Ok(()) };
    if hud.keys().filter(|(pack, _)| *pack == key.0).count() >= MOST_TREES {
        return Err(format!("a pack may show {MOST_TREES} widgets at once; take old ones away with nil"));
    }
    hud.insert(key, Arc::new(widget));
    Ok(())
}

struct Reader<'a> {
    world: &'a Arena,
    call: &'a Call<'a>,
}

impl Reader<'_> {
    fn widget(&self, data: &Data, depth: u32) -> Reply<Widget> {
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
        let color =
            |text: String| Color::parse(&text).ok_or_else(|| format!("`{text}` is no colour; write \"#rrggbb\""));
        Ok(Widget {
            kind,
            anchor: options
                .get::<Option<String>>("anchor")?
                .map_or(Ok(Anchor::Top), |anchor| word("anchor", &anchor, &ANCHORS))?,
            color: options.get::<Option<String>>("color")?.map(color).transpose()?,
            scale: options.get::<Option<f32>>("scale")?.map_or(1.0, |scale| scale.clamp(0.25, 8.0)),
        })
    }

    fn text(&self, options: &Options) -> Reply<Text> {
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
