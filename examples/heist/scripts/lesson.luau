--!strict
-- One guard, one thief and a beacon. The thieves win by reaching it.

-- Meters east and north of the garden's pole.
local PLACES: { [string]: { number } } = {
	beacon = { -7, 4 },
	post = { -4, 0 },
	gate = { 3, -2 },
	well = { 2, -10 },
	hideout = { 19, 6 },
}
local GARDEN_RADIUS = 40
-- The thief takes the beacon from this near.
local REACH = 2.5

local function start(game: Game)
	local garden = game:spawn("planet", "garden")
	local places: { [string]: vector } = {}
	for name, place in PLACES do
		places[name] = garden:surface(vector.create(place[1], GARDEN_RADIUS, place[2]))
	end
	game.memory.places = places
	game:spawn("prop", "base:beacon", { team = "guards", position = places.beacon })
	game:spawn("character", "guard", { team = "guards", position = places.post, forward = places.gate - places.post })
	game.memory.thief = game:spawn("character", "thief", { team = "thieves", position = places.hideout })
end

local function tick(game: Game)
	local thief: Entity = game.memory.thief
	if thief.valid and vector.magnitude(thief.position - game.memory.places.beacon) < REACH then
		print("The thief has the beacon.")
		game:finish { winner = "thieves" }
	elseif not thief.valid and not game.memory.safe_at then
		print("The guard stopped the thief.")
		game.memory.safe_at = game.time + 1
	elseif game.time >= (game.memory.safe_at or math.huge) then
		game:finish { winner = "guards" }
	end
end

local handlers: Handlers = { start = start, tick = tick }

return handlers
