//! The clips that scripts play on entities' models. The match only says which and since when: no clip decides it.

use bevy::ecs::prelude::*;
use serde::{Deserialize, Serialize};
use starloom_kinds::EntityId;
use starloom_pack::Code;
use starloom_protocol::{ClipEnd, ClipId, Playback, TICKS_PER_SECOND};
use starloom_script::{Call, Data, Options};

use super::{Content, Definition, Identity, Lookup, Match, SetBy};
use crate::EntityKind;
use crate::api::{Reply, ScriptHost, living, name};
use crate::registry::SimBuilder;

/// In seconds.
const USUAL_BLEND: f32 = 0.12;
const MAX_BLEND: f32 = 60.0;
const MAX_SPEED: f32 = 1000.0;

#[derive(Component, Serialize, Deserialize)]
struct Animation {
    /// For the inspector, since the playback has only its hash.
    name: String,
    playback: SetBy<Playback>,
}

pub fn register(sim: &mut SimBuilder) {
    sim.saved_component::<Animation>("animation");
    sim.match_view(|world, view| {
        view.animations.clear();
        if let Some(mut query) = world.try_query::<(&Identity, &Animation)>() {
            view.animations
                .extend(query.iter(world).filter_map(|(identity, it)| Some((identity.id, it.playback.get(world)?))));
            view.animations.sort_unstable_by_key(|&(entity, _)| entity);
        }
    });
    sim.api.section("Showing and sounding");
    sim.api.entity_method(
        "animate",
        "(clip: string?, options: { loop: boolean?, speed: number?, blend: number?, hold: boolean? }?): ()",
        "Plays a clip of its model, blending into it over `blend` seconds. A `speed` below 0 plays it backward. After a \
         clip that does not `loop`, a character goes back to its own clips and anything else keeps the last frame, \
         unless `hold` says otherwise. Asking again for the clip that is looping does not restart it. Nil ends it.",
        animate,
    );
}

fn animate(world: &mut ScriptHost, call: &Call, id: EntityId, (clip, options): (Option<String>, Data)) -> Reply<()> {
    let kind = living::<Identity>(world, id)?.kind;
    let options = Options::new(&options, &["loop", "speed", "blend", "hold"])?;
    let Some(clip) = clip.map(name).transpose()? else {
        world.set_component::<Animation>(id, None);
        return Ok(());
    };
    let end = match (options.get("loop")?, options.get::<Option<bool>>("hold")?) {
        (Some(true), _) => ClipEnd::Loop,
        (_, hold) if hold.unwrap_or(kind != EntityKind::Character) => ClipEnd::Hold,
        _ => ClipEnd::Return,
    };
    let speed = options.get::<Option<f32>>("speed")?.unwrap_or(1.0).clamp(-MAX_SPEED, MAX_SPEED);
    let blend = options.get::<Option<f32>>("blend")?.unwrap_or(USUAL_BLEND).clamp(0.0, MAX_BLEND);
    let since = world.resource::<Match>().tick;
    let same = world.component::<Animation>(id).filter(|old| old.name.eq_ignore_ascii_case(&clip));
    let looping =
        same.and_then(|old| old.playback.get(world)).filter(|old| (old.end, end) == (ClipEnd::Loop, ClipEnd::Loop));
    let played = looping.map_or(0.0, |old| old.played_at(since as f64 / f64::from(TICKS_PER_SECOND)));
    check_clip(world, call, id, &clip);
    let playback = Playback { clip: ClipId::of(&clip), since, played, speed, blend, end };
    world.set_component(id, Some(Animation { name: clip, playback: SetBy::new(call, playback) }));
    Ok(())
}

/// It only warns, and costs the same either way, so that a replay whose model has changed or gone runs as it did.
fn check_clip(world: &World, call: &Call, id: EntityId, clip: &str) {
    let model = match world.definition(id) {
        Some(Definition::Character(it)) => it.model,
        Some(Definition::Vehicle(it)) => it.model,
        Some(Definition::Prop(it)) => it.model,
        Some(Definition::Planet(_)) | None => None,
    };
    let Some(model) = model else {
        return call.warn(Code::NoEffect, || "this entity has no `model` to animate; `pose` moves parts".to_owned());
    };
    match world.resource::<Content>().catalog.clip_names(&model.0) {
        Some(names) if !names.iter().any(|name| name.eq_ignore_ascii_case(clip)) => call.warn(Code::NoEffect, || {
            let help = match starloom_pack::nearest(clip, names) {
                Some(near) => format!("did you mean `{near}`?"),
                None if names.is_empty() => "export it with its animations".to_owned(),
                None => format!("it has `{:.300}`", names.join("`, `")),
            };
            format!("`{}` has no clip `{clip}`; {help}", model.0)
        }),
        _ => call.bill(Call::WARNING_STEPS),
    }
}
