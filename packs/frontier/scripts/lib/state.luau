--!strict
-- The shape of everything that frontier keeps in `game.memory`. Stars and planets are not in it: they come from the seed.

local rules = require("./rules")

type Amounts = rules.Amounts

local state = {}

-- Why something is not working at full pace. `resource` says which, where the cause is "input", "storage" or "cost".
export type Hitch = { cause: "power" | "workers" | "input" | "storage" | "cost" | "missing", resource: string? }

-- A building, finished or not.
export type Plot = {
	building: string,
	recipe: string?,
	-- Until it is finished: what has been brought so far, and the seconds of work done since all was.
	paid: Amounts?,
	worked: number?,
	-- From 0 to 1, over the last second.
	pace: number,
	hitch: Hitch?,
}

-- A colony ship that is being built.
export type Expedition = { to: Spot, paid: Amounts, worked: number }

export type Colony = {
	spot: Spot,
	name: string,
	position: vector,
	slots: number,
	deposits: { [string]: number },
	plots: { Plot },
	expeditions: { Expedition },
	stock: Amounts,
	-- The player's orders for single resources: "keep" all that it has, or "import" until it is full.
	policy: { [string]: "keep" | "import" },
	-- What is on its way here.
	inbound: Amounts,
	next_freighter: number,
	-- The rest is worked out each second, for the panels, the freighters and the AI.
	made: Amounts,
	used: Amounts,
	owed: Amounts,
	appetite: Amounts,
	supply: { power: number, workers: number, storage: number, freight: number },
	demand: { power: number, workers: number },
}

export type Ship = {
	serial: number,
	errand: "survey" | "settle" | "freight",
	from: Spot,
	to: Spot,
	departs: number,
	arrives: number,
	cargo: Amounts,
	-- Where a freighter unloads.
	colony: Colony?,
}

export type Empire = {
	team: string,
	player: number?,
	colonies: { Colony },
	ships: { Ship },
	surveyed: { [number]: boolean },
	known: { [string]: boolean },
	researching: string?,
	-- What has been spent on each technology, so that changing one's mind loses nothing.
	studied: { [string]: Amounts },
}

export type State = {
	empires: { Empire },
	-- The team that holds each planet, or has a colony ship bound for it, by `state.key`.
	claims: { [string]: string },
	last_ship: number,
}

function state.of(game: Game): State
	return game.memory
end

-- A planet's or moon's key in `claims`, and in button ids.
function state.key(spot: Spot): string
	return `{spot.star}.{spot.planet or 0}.{spot.moon or 0}`
end

-- The planet or moon at a spot, if there is one.
function state.body(game: Game, spot: Spot): Body?
	local planet: Body? = if spot.planet then game:system(spot.star).planets[spot.planet] else nil
	return if planet and spot.moon then planet.moons[spot.moon] else planet
end

-- Each planet and moon of a star, with its spot.
function state.bodies(game: Game, star: number): { { spot: Spot, body: Body } }
	local found: { { spot: Spot, body: Body } } = {}
	for place, planet in game:system(star).planets do
		found[#found + 1] = { spot = { star = star, planet = place }, body = planet }
		for moon_place, moon in planet.moons do
			found[#found + 1] = { spot = { star = star, planet = place, moon = moon_place }, body = moon }
		end
	end
	return found
end

-- The colony at a spot, and whose it is.
function state.colony_at(game: Game, spot: Spot): (Colony?, Empire?)
	local key = state.key(spot)
	for _, empire in state.of(game).empires do
		for _, colony in empire.colonies do
			if state.key(colony.spot) == key then
				return colony, empire
			end
		end
	end
	return nil, nil
end

return state
