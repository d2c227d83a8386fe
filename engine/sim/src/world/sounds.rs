//! The sounds, effects and music that scripts play.

use bevy::ecs::prelude::*;
use glam::Vec3;
use serde::{Deserialize, Serialize};
use starloom_script::{Call, Data, Options};

use super::{Content, Cues, Override};
use crate::Cue;
use crate::api::{ScriptHost, definition, player, point, team};
use crate::registry::SimBuilder;
use crate::space::Space;

/// What is looped in place of the mode's `music`.
#[derive(Resource, Default, Serialize, Deserialize)]
struct Music(Override);

pub fn register(sim: &mut SimBuilder) {
    sim.saved_resource::<Music>("music");
    sim.on_rename(|world, catalog| world.resource_mut::<Music>().0.rename(catalog, "sound"));
    sim.match_view(|world, view| {
        view.music = world.resource::<Music>().0.or(world.resource::<Content>().mode.music.map(|music| music.id));
    });
    sim.api.section("Showing and sounding");
    sim.api.game_method(
        "sound",
        "(id: string, options: { position: vector?, player: number? }?): ()",
        "Plays a sound once: from a place, or else alike everywhere; to one player, or else to all.",
        |world: &mut ScriptHost, call: &Call, (id, options): (String, Data)| {
            let options = Options::new(&options, &["position", "player"])?;
            let (sound, position) = (definition(world, call, "sound", &id)?, options.get::<Option<Vec3>>("position")?);
            let only = options.get::<Option<u32>>("player")?.map(|number| player(world, number)).transpose()?;
            world.resource_mut::<Cues>().push(Cue::Sound { sound, position, only });
            Ok(())
        },
    );
    sim.api.game_method(
        "effect",
        "(id: string, position: vector, options: { direction: vector?, team: string? }?): ()",
        "Shows an effect, with its sound. Its direction is up unless given.",
        |world: &mut ScriptHost, call: &Call, (id, position, options): (String, Vec3, Data)| {
            let options = Options::new(&options, &["direction", "team"])?;
            let (effect, position) = (definition(world, call, "effect", &id)?, point(position)?);
            let direction = options.get::<Option<Vec3>>("direction")?.and_then(Vec3::try_normalize);
            let direction = direction.or(world.resource::<Space>().up(position)).unwrap_or(Vec3::Y);
            let team = team(world, call.pack(), options.get("team")?)?;
            let catalog = world.resource::<Content>().catalog.clone();
            world.resource_mut::<Cues>().effect(&catalog, Some(effect), position, direction, team);
            Ok(())
        },
    );
    sim.api.game_method(
        "music",
        "(id: string?): ()",
        "Loops a sound in place of the mode's `music`. With nil there is silence.",
        |world: &mut ScriptHost, call: &Call, id: Option<String>| {
            let music = id.map(|id| definition(world, call, "sound", &id)).transpose()?;
            world.resource_mut::<Music>().0 = music.into();
            Ok(())
        },
    );
}
