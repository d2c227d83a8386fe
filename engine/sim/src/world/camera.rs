//! `game:camera`: the shots with which scripts take over a player's camera.

use starloom_script::{Call, Data};

use super::hud::widgets::Table;
use super::{Cues, Players, SetBy};
use crate::api::{Reply, ScriptHost, player};
use crate::registry::SimBuilder;
use crate::{CameraShot, Cue};

pub fn register(sim: &mut SimBuilder) {
    sim.api.section("Players");
    sim.api.type_alias(
        "CameraShot",
        "{ position: (Entity | vector)?, look_at: (Entity | vector)?, fov: number?, seconds: number?, shake: number? }",
        "Where a camera is, what it looks at, and its field of view from top to bottom, from 1 to 170 degrees. What is \
         left out stays as the player has it, and an entity is followed. The camera takes `seconds` to glide there, and \
         as long to come back. `shake`, from 0 to 1, is a jolt that dies away; with no new view, it leaves the shot that is held.",
    );
    sim.api.game_method(
        "camera",
        "(player: number, shot: CameraShot?): ()",
        "Holds a player's camera to a shot, until the next. Nil gives it back.",
        camera,
    );
}

fn camera(world: &mut ScriptHost, call: &Call, (number, data): (u32, Data)) -> Reply<()> {
    let player = player(world, number)?;
    let mut table = Table::new(world, call, &data, &["position", "look_at", "fov", "seconds", "shake"])?;
    let mut between = |name, min: f32, max: f32| match table.get::<f32>(name)? {
        Some(number) if !(min..=max).contains(&number) => Err(format!("`{name}` is from {min} to {max}, not {number}")),
        number => Ok::<_, String>(number),
    };
    let (fov, seconds, shake) =
        (between("fov", 1.0, 170.0)?, between("seconds", 0.0, 3600.0)?, between("shake", 0.0, 1.0)?);
    let (position, look_at) = (table.get("position")?, table.get("look_at")?);
    let shot = CameraShot { position, look_at, fov, seconds: seconds.unwrap_or_default() };
    if let Some(strength) = shake {
        world.resource_mut::<Cues>().push(Cue::Shake { player, strength });
    }
    if shake.is_none() || shot.takes_view() || fov.is_some() {
        world.resource_mut::<Players>().each.entry(player).or_default().camera =
            if data.is_nil() { None } else { Some(SetBy::new(call, shot)) };
    }
    Ok(())
}
