//! Games.

use std::collections::BTreeMap;

use crate::{
    Action, Color, FreeTable, Galaxy, HudPieces, Placement, PlayerControls, Ref, ScriptFile, Sound, Star, Track,
};

kind! {
    /// A game: what is spawned, and how it is won. Every mode appears in the main menu.
    Mode as "mode" {
        /// The script that returns its handlers. Without one, the mode is an empty space.
        script: Option<ScriptFile> = None,
        /// What its handlers read as `game.params`.
        params: FreeTable = FreeTable::default(),
        /// Names and colors, by the word that scripts use for a team. A team not listed gets a color from its word.
        teams: BTreeMap<String, Team> = BTreeMap::new(),
        /// Entities that are there before `start` runs, by the key with which `game:placed` finds them.
        placed: BTreeMap<String, Placement> = BTreeMap::new(),
        /// Whether shots hurt the shooter's team.
        friendly_fire: bool = false,
        /// How entities are pulled.
        gravity: Gravity = Gravity::Zones,
        /// The pull everywhere, where `gravity` is `uniform`.
        uniform_gravity: [f32; 3] = [0.0, -9.8, 0.0],
        /// What the whole match rides along, until a script chooses another. The sky goes by, and `uniform` gravity
        /// leans with every slope and turn.
        track: Option<Ref<Track>> = None,
        /// How people see and steer.
        controls: PlayerControls = PlayerControls::default(),
        /// Which pieces of the window's own HUD are shown.
        hud: HudPieces = HudPieces::default(),
        /// What the lobby asks before a match. Scripts read the answers as `game.choices`.
        choices: BTreeMap<String, Choice> = BTreeMap::new(),
        /// Keys of the mode's own. A press arrives as an `action` event, and its end as `action_released`.
        actions: BTreeMap<String, Action> = BTreeMap::new(),
        /// Whether players may open the palette, which spawns any definition of any pack.
        palette: bool = false,
        /// The galaxy that its maps show and its scripts explore, until a script chooses another. Without one it has no maps.
        galaxy: Option<Ref<Galaxy>> = None,
        /// Whether the game is played on the maps, so that one is always open. Otherwise a key opens and shuts them.
        on_maps: bool = false,
        /// Multiples of real time that a player can choose among. With any, they can also pause and go on giving orders.
        #[schemars(inner(range(min = 0.1, max = 100)))]
        speeds: Vec<f32> = Vec::new(),
        /// The backdrop and the light.
        sky: Sky = Sky::default(),
        /// Looped until a script changes it.
        music: Option<Ref<Sound>> = None,
    }
}

table! {
    /// A side in a match.
    Team {
        /// The name that players see.
        name: String = String::new(),
        /// The color of its people, ships and shots.
        color: Color = Color::hex(0xcccccc),
    }
}

words! {
    /// How entities are pulled.
    Gravity {
        /// Inside a planet's zone, an even pull to that one planet.
        Zones,
        /// The sum of every planet's pull, which falls with the square of the distance.
        InverseSquare,
        /// The same pull everywhere.
        Uniform,
    }
}

table! {
    /// A question in the lobby: among definitions with `kind`, among words with `options`, else a number.
    Choice {
        /// The label that players see.
        name: String = String::new(),
        /// Choices are shown from lowest to highest.
        order: i32 = 0,
        /// Offers every definition of this kind that is not hidden.
        kind: Option<String> = None,
        /// Offers only those of `kind` that have this tag.
        tag: Option<String> = None,
        /// Leaves out those of `kind` that have this tag.
        without_tag: Option<String> = None,
        /// The words to offer.
        options: Vec<String> = Vec::new(),
        /// The word or whole id that is chosen at first. Without it, the first on offer.
        selected: Option<String> = None,
        /// The number that is chosen at first.
        number: f64 = 0.0,
        /// The lowest number on offer.
        min: f64 = 0.0,
        /// The highest number on offer.
        max: f64 = 10.0,
        /// The gap between numbers on offer.
        #[schemars(extend("exclusiveMinimum" = 0))]
        step: f64 = 1.0,
    }
}

table! {
    /// What is seen behind everything, and what lights it.
    Sky {
        /// A galaxy in the distance, generated from the match's seed.
        galaxy: Option<Ref<Galaxy>> = None,
        /// The direction in which that galaxy lies.
        galaxy_direction: [f32; 3] = [0.0, 0.3, 1.0],
        /// The class of the sun, which gives the light its color.
        sun: Option<Ref<Star>> = None,
        /// The direction in which the sun lies.
        sun_direction: [f32; 3] = [0.6, 0.7, -0.4],
        /// The light on the night side.
        ambient: Color = Color::hex(0x4a5878),
        /// Stars that orbit each other overhead.
        swarm: Swarm = Swarm::default(),
    }
}

table! {
    /// A cluster of twinkling stars, each pulled by all the others. It is scenery, and moves only while it is drawn.
    Swarm {
        /// How many.
        #[schemars(range(max = 2000))]
        stars: u32 = 0,
        /// Roughly the seconds that one takes to go round.
        #[schemars(range(min = 10, max = 100000))]
        period: f32 = 90.0,
        /// The direction in which it lies.
        direction: [f32; 3] = [0.0, 0.6, 1.0],
        /// How many degrees of the sky it spans.
        #[schemars(range(min = 1, max = 170))]
        span: f32 = 90.0,
    }
}
