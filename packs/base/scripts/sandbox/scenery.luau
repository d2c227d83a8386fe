--!strict
-- The planets, the camps, and the cover between them.

local places = require("@base/places")
local slots = require("./slots")

local scenery = {}

-- Seconds before a broken crate is replaced.
local CRATE_DELAY = 20
-- Cover is strewn within this many meters of the point midway between the camps.
local FIELD_RADIUS = 15

-- Where a team's camp is.
function scenery.camp(game: Game, home: Entity, team: string): vector
	return home:surface(places.vector(game.params.camps[team]))
end

-- The point on the ground midway between the camps.
function scenery.midfield(game: Game, home: Entity): vector
	local sum = vector.zero
	for _, camp in game.params.camps do
		sum += places.direction(places.vector(camp))
	end
	return home:surface(sum)
end

-- Spawns, moves and removes planets until they are as `params.planets` says.
local function arrange_planets(game: Game)
	game.memory.planets = game.memory.planets or {}
	local planets: { [string]: Entity } = game.memory.planets
	for key, planet in planets do
		local wanted = game.params.planets[key]
		if planet.valid and (not wanted or wanted.planet ~= planet.definition) then
			planet:remove()
			planets[key] = nil
		end
	end
	for key, wanted in game.params.planets do
		local position, planet = places.vector(wanted.position), planets[key]
		if not planet then
			planets[key] = game:spawn("planet", wanted.planet, { position = position })
		elseif planet.valid and planet.position ~= position then
			planet:teleport(position)
		end
	end
end

local function strew(game: Game, home: Entity, prop: string, count: number)
	for index = 1, count do
		slots.keep(game, `{prop} {index}`, CRATE_DELAY, function(): Entity?
			local midfield = scenery.midfield(game, home)
			local position = places.near(home, midfield, FIELD_RADIUS)
			return game:spawn("prop", prop, { position = position, forward = midfield - position })
		end)
	end
end

-- Returns the home planet, unless it is missing.
function scenery.arrange(game: Game): Entity?
	arrange_planets(game)
	local home: Entity? = game.memory.planets[game.params.home]
	if not home or not home.valid then
		return nil
	end
	for team in game.params.camps do
		local camp = scenery.camp(game, home, team)
		local beacon = slots.keep(game, `{team} beacon`, 0, function(): Entity?
			return game:spawn("prop", "beacon", { team = team, position = camp })
		end)
		if beacon and vector.magnitude(beacon.position - camp) > 0.1 then
			beacon:teleport(camp)
		end
	end
	strew(game, home, "barricade", game.params.barricades)
	strew(game, home, "crate", game.params.crates)
	return home
end

return scenery
