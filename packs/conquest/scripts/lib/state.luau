--!strict
-- The shape of everything that conquest keeps in `game.memory`.

local seats = require("@base/seats")

local state = {}

state.TEAMS = { "humans", "replicants" }

-- What one team has on one planet.
export type Force = { players: number, guards: number, power: number }

-- A planet, with its zone.
export type Site = {
	index: number,
	planet: Entity,
	definition: string,
	center: vector,
	radius: number,
	-- The middle of its zone, on the ground, and the props that mark it.
	zone: vector,
	markers: { Entity },
	-- The team in whose half of the map it lies.
	half: string,
	owner: string?,
	-- A home has none.
	resource: string?,
	-- Whether it is a home that can be hurt.
	is_exposed: boolean,
	-- The colonising bar: whose it is, how full from 0 to 1, and whether both teams are in the zone.
	claimant: string?,
	progress: number,
	is_contested: boolean,
	guards: { Entity },
	forces: { [string]: Force },
	-- When an enemy last stood on it or shot at it, and the last to shoot.
	attacked_at: number?,
	bomber: Entity?,
}

export type Errand = { task: string, site: Site, since: number }

-- One of the six players, through all their lives.
export type Seat = {
	index: number,
	team: string,
	-- From 1 to 3 within the team.
	place: number,
	home: Site,
	-- The person in it. Without one the AI plays.
	player: number?,
	-- In the room, none means a random one.
	character: string?,
	-- Both stay here after they have died, so that a last shot still earns its experience.
	entity: Entity?,
	ship: Entity?,
	-- The planet that they stand on, or have landed on.
	site: Site?,
	-- What the AI is about. Team-mates read it, so that they do not all do the same.
	errand: Errand?,
	respawn_at: number?,
	new_ship_at: number?,
	is_out: boolean,
	deaths: number,
	experience: number,
	level: number,
	-- From 0 to 1, and when a boost that has been fired ends.
	boost: number,
	boost_ends: number?,
}

export type Team = { stock: { [string]: number }, gathered: number }

export type State = {
	phase: "room" | "countdown" | "playing" | "over",
	-- When the countdown, the clock or the showing of the result runs out.
	deadline: number,
	winner: string?,
	won_by: ("conquest" | "clock")?,
	teams: { [string]: Team },
	sites: { Site },
	seats: { Seat },
	-- The weapon chosen for each character.
	weapons: { [string]: string },
}

function state.of(game: Game): State
	return game.memory
end

function state.enemy_of(team: string): string
	return if team == state.TEAMS[1] then state.TEAMS[2] else state.TEAMS[1]
end

function state.site_of(planet: Entity?): Site?
	return if planet and planet.valid then planet.memory.site else nil
end

-- The seat of a character, living or just dead.
function state.seat_of(game: Game, entity: Entity?): Seat?
	return seats.find(state.of(game).seats, "entity", entity)
end

-- The seat of a person, unless they only watch.
function state.seat_of_player(game: Game, player: number): Seat?
	return seats.find(state.of(game).seats, "player", player)
end

-- `entity`, if it is alive.
function state.living(entity: Entity?): Entity?
	return if entity and entity.valid then entity else nil
end

-- Whether an enemy has stood on a planet, or shot at it, in the last few seconds.
function state.is_attacked(game: Game, site: Site): boolean
	return site.attacked_at ~= nil and game.time - site.attacked_at < 5
end

-- What is left of something's health and shield together, from 0 to 1.
function state.wholeness(entity: Entity): number
	return if entity.valid then (entity.health + entity.shield) / (entity.max_health + entity.max_shield) else 0
end

return state
