//! Exploring the match's galaxy.

use starloom_galaxy::Generator;
use starloom_script::{Api, Call, Data};

use super::ChosenGalaxy;
use crate::api::{Reply, ScriptHost, definition, point};

/// The steps that making one star, and one system, costs.
const STAR_COST: u64 = 20;
const SYSTEM_COST: u64 = 500;
/// Searching needs a chart of every star, which for this many takes a second and 200 MiB.
const MAX_SEARCHED: u32 = 10_000_000;

pub fn declare(api: &mut Api<ScriptHost>) {
    api.section("The galaxy");
    api.game_field("galaxy", "string?", "The whole id of the match's galaxy.", |world: &ScriptHost| {
        Ok(super::galaxy(world))
    });
    api.game_method(
        "use_galaxy",
        "(id: string): ()",
        "Plays in this galaxy in place of the mode's.",
        |world: &mut ScriptHost, call: &Call, id: String| {
            call.charge(100_000)?;
            let (before, galaxy) = (super::galaxy(world), definition(world, call, "galaxy", &id)?);
            world.resource_mut::<ChosenGalaxy>().0 = Some(galaxy);
            super::refresh(world);
            if before != Some(galaxy) {
                // For its chart. Whether that has been made depends on when the match was loaded.
                call.bill(u64::from(generator(world)?.galaxy().stars.min(MAX_SEARCHED)) * 4);
            }
            Ok(())
        },
    );
    api.type_alias(
        "Star",
        "{ index: number, name: string, position: vector, w: number, class: string?, key: string?, links: { number } }",
        "A star of the galaxy. `w` is its distance from the center in the plane, from 0 to 1. Only a placed star has a `key` or any `links`.",
    );
    api.game_query(
        "star",
        "(star: number | string): Star",
        "A generated star by its index from 0, or a placed one by its key or its index. An index past the last gives the star that would be there, so one that is in \
         memory stays good when an edit lowers `stars`.",
        |world: &mut ScriptHost, call: &Call, star: Data| {
            let generator = generator(world)?;
            let index = index_of(generator, star)?;
            call.charge(STAR_COST + generator.links(index).len() as u64)?;
            let star = generator.star(index);
            let named =
                Data::table().with("index", index).with("name", generator.name(index)).with("class", star.class);
            let named = named.with("key", generator.key(index)).with("links", generator.links(index).to_vec());
            Ok(named.with("position", star.place.position).with("w", star.place.w))
        },
    );
    declare_systems(api);
    api.game_query(
        "stars_near",
        "(center: number | string | vector, range: number, most: number?): { number }",
        "The indices of the stars within range of a star or a point, nearest first: at most `most` (default 100). \
         The galaxy may have up to 10,000,000 stars.",
        |world: &mut ScriptHost, call: &Call, (center, range, most): (Data, f32, Option<usize>)| {
            let center = match center {
                Data::Vector(position) => point(position)?,
                star => generator(world)?.place(index_of(generator(world)?, star)?).position,
            };
            let count = generator(world)?.galaxy().stars;
            if count > MAX_SEARCHED {
                return Err(format!("a galaxy of up to {MAX_SEARCHED} stars can be searched, and this has {count}"));
            }
            let chart = super::chart(world, || call.restart_clock());
            let found = chart.map(|chart| chart.nearest(center, range, most.unwrap_or(100)));
            let (found, looked_at) = found.unwrap_or_default();
            call.bill(2 * looked_at as u64);
            call.charge((looked_at / 4 + found.len()) as u64).map(|()| found)
        },
    );
}

fn declare_systems(api: &mut Api<ScriptHost>) {
    api.type_alias(
        "Body",
        "{ name: string, definition: string, size: number, orbit: number, deposits: { [string]: number }, moons: { Body } }",
        "A planet or moon. `definition` is its `planet` type, `size` is from 0.7 to 1.3, and `deposits` holds the \
         richness of each that it has.",
    );
    api.type_alias(
        "System",
        "{ name: string, suns: { string }, planets: { Body } }",
        "What is round a star. `suns` are classes.",
    );
    api.game_query(
        "system",
        "(star: number | string): System",
        "A star's system. It is made anew from the seed each time, so there is no need to keep it in memory.",
        |world: &mut ScriptHost, call: &Call, star: Data| {
            call.charge(SYSTEM_COST)?;
            let system = generator(world)?.system(index_of(generator(world)?, star)?);
            let suns = Data::list(system.suns.iter().filter_map(|sun| sun.class));
            Ok(Data::table().with("name", system.name).with("suns", suns).with("planets", bodies(system.planets)))
        },
    );
}

/// The star that a script means by an index or a key.
fn index_of(generator: &Generator, star: Data) -> Reply<u32> {
    let Some(key) = star.as_str() else { return star.read() };
    generator.index_of(key).ok_or_else(|| {
        let meant = starloom_pack::nearest(key, generator.placed().map(|(key, _)| key));
        let advice = meant.map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default();
        format!("the galaxy has no placed star `{key}`{advice}")
    })
}

/// Likewise, where an index needs no galaxy.
pub fn star_index(world: &ScriptHost, star: Data) -> Reply<u32> {
    if star.as_str().is_some() {
        generator(world).and_then(|it| index_of(it, star)).map_err(|why| format!("is a key, but {why}"))
    } else {
        star.read()
    }
}

fn bodies(list: Vec<starloom_galaxy::Body>) -> Data {
    Data::list(list.into_iter().map(|body| {
        let named = Data::table().with("name", body.name).with("definition", body.definition).with("size", body.size);
        named
            .with("orbit", body.orbit.radius)
            .with("deposits", Data::from_iter(body.deposits))
            .with("moons", bodies(body.moons))
    }))
}

fn generator(world: &ScriptHost) -> Reply<&Generator> {
    super::generator(world)
        .ok_or_else(|| "this match has no galaxy; give the mode a `galaxy`, or call `game:use_galaxy`".to_owned())
}
