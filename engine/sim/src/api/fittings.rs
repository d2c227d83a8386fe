//! A thing's mounts, trigger and spawn points.

use bevy::ecs::change_detection::Mut;
use glam::Vec3;
use starloom_kinds::EntityId;
use starloom_script::{Api, Call, Data, Options};

use super::crowds::Search;
use super::filter::Filter;
use super::{Arena, Reply, gone, living, word};
use crate::world::spawn_points::{self, Room, Source, TRIES};
use crate::world::{Definition, Extras, Lookup, Match, Thing, triggers};

pub fn declare(api: &mut Api<Arena>) {
    api.section("Mounts, triggers and spawn points");
    api.entity_method(
        "mounted",
        "(): { [string]: Entity }",
        "The living things of its `mounts`, by name.",
        |world: &mut Arena, call: &Call, id, (): ()| {
            let mounts = &living::<Extras>(world, id)?.mounts;
            call.charge(mounts.len() as u64 * 10)?;
            let all = mounts.iter().map(|(name, &(child, _))| (name.as_str(), child));
            Ok(all.filter(|&(_, child)| world.part::<Thing>(child).is_some()).collect::<Data>())
        },
    );
    api.entity_field("parent", "Entity?", "The living thing whose `mounts` it came with.", |world: &Arena, id| {
        let parent = world.last_known(id, |parts| &parts.extras).and_then(|extras| extras.parent);
        Ok(parent.filter(|&parent| world.part::<Thing>(parent).is_some()))
    });
    api.entity_method(
        "inside",
        "(filter: Filter?): { Entity }",
        "The characters, vehicles and loose props that touch its `trigger`, in spawn order.",
        |world: &mut Arena, call: &Call, id, filter: Data| {
            let (filter, mut found) = (Filter::read(world, call, &filter)?, Vec::new());
            let parts = (living(world, id)?, living(world, id)?, living::<Extras>(world, id)?);
            let definition = world.definition(id).filter(|_| parts.2.inside.is_some());
            let tested = triggers::contents(
                parts,
                definition.ok_or("its definition has no `trigger`")?,
                world.resource(),
                &mut found,
            );
            let search = Search::new(world, call, found.len(), |visit| found.iter().copied().for_each(visit));
            call.bill(tested as u64);
            call.charge(50 + found.len() as u64 * 4)?;
            found.retain(|&other| filter.keeps(world, other));
            search.bill(world, call, &found);
            Ok(found)
        },
    );
    api.entity_method(
        "spawn_point",
        "(options: { from: (\"pool\" | \"floor\")?, radius: number?, height: number? }?): vector?",
        "A random place from a prop's `spawns` with room for a body of this `radius` (0.5) and `height` (1.8), or nil \
         after 64 tries. It is from the `floor` if there is one, unless `from` says.",
        spawn_point,
    );
}

fn spawn_point(world: &mut Arena, call: &Call, id: EntityId, options: Data) -> Reply<Option<Vec3>> {
    let options = Options::new(&options, &["from", "radius", "height"])?;
    let size = |field, default| options.get::<Option<f32>>(field).map(|size| size.unwrap_or(default).clamp(0.01, 1e3));
    let room = Room { radius: size("radius", 0.5)?, height: size("height", 1.8)? };
    let sources = [("pool", Source::Pool), ("floor", Source::Floor)];
    let asked = options.get::<Option<String>>("from")?.map(|from| word("source", &from, &sources)).transpose()?;
    world.resource_scope(|world, mut state: Mut<Match>| {
        let body = living(world, id)?;
        let Definition::Prop(prop) = world.definition(id).ok_or_else(|| gone(id))? else {
            return Err("only a prop has `spawns`".to_owned());
        };
        let spawns = &prop.spawns;
        let source = asked.unwrap_or(if spawns.floor.is_empty() { Source::Pool } else { Source::Floor });
        match source {
            Source::Pool if spawns.pool.is_empty() => return Err("its `spawns.pool` is empty".to_owned()),
            Source::Floor if spawns.floor.is_empty() => return Err("its `spawns.floor` is empty".to_owned()),
            _ => call.charge((TRIES * 10 + spawns.floor.len()) as u64)?,
        }
        Ok(spawn_points::draw(spawns, source, body, room, world.resource(), &mut state.random))
    })
}
