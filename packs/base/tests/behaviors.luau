-- Run these with `starloom test base`.

local places = require("@base/places")

-- A match on the meadow planet, and a function that spawns a character so many meters from its north pole.
local function on_meadow(t: Test)
	local game = t:start("base:empty", { seed = 1 })
	local planet = game:spawn("planet", "meadow")
	local function spawn(id: string, team: string, meters: number, behavior: string?): Entity
		local angle = meters / planet.radius
		local position = planet:surface(vector.create(0, math.cos(angle), math.sin(angle)))
		return game:spawn("character", id, { team = team, position = position, behavior = behavior })
	end
	return game, planet, spawn
end

local function is_hurt(entity: Entity): boolean
	return not entity.valid or entity.health + entity.shield < entity.max_health + entity.max_shield
end

test("a guard shoots an intruder", function(t)
	local game = t:start("base:empty", { seed = 1 })
	game:spawn("character", "trooper", { team = "red", behavior = "guard" })
	local intruder =
		game:spawn("character", "heavy", { team = "blue", behavior = "flee", position = vector.create(5, 0, 0) })
	t:run { seconds = 2 }
	assert(is_hurt(intruder), "the guard never fired")
end)

test("a guard that is carried off returns to its post", function(t)
	local _, planet, spawn = on_meadow(t)
	local guard = spawn("trooper", "red", 0, "guard")
	t:run { seconds = 0.5 }
	local post = guard.position
	guard:teleport(planet:surface(vector.create(1, 1, 0)))
	t:run { seconds = 10 }
	assert(guard:distance_to(post) < 3, `it is still {guard:distance_to(post)} m away`)
end)

test("a chaser finds an enemy on the far side of the planet", function(t)
	local _, planet, spawn = on_meadow(t)
	spawn("scout", "red", 0, "chase")
	local quarry = spawn("sniper", "blue", planet.radius * math.pi, "flee")
	t:run { seconds = 25 }
	assert(is_hurt(quarry), "the chaser never arrived")
end)

test("a coward runs from an enemy", function(t)
	local _, _, spawn = on_meadow(t)
	local coward, other = spawn("scout", "red", 0, "flee"), spawn("scout", "blue", 4, "flee")
	t:run { seconds = 2 }
	assert(coward:distance_to(other) > 15, "they stayed together")
end)

test("a patrol visits its waypoints in turn", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local params = { waypoints = { { 6, 1, 0 }, { 0, 1, 6 } }, pause = 1 }
	local walker = game:spawn("character", "trooper", { behavior = "patrol", params = params })
	for _, waypoint in params.waypoints do
		t:run { seconds = 1.7 }
		assert(walker:distance_to(places.vector(waypoint)) < 2, `it is at {walker.position}`)
	end
end)

-- At each of these places, feelers that meet the ship pull a walker off the corner of its path.
for _, ship in { { aside = -0.5, ahead = 9 }, { aside = 0.5, ahead = 9 }, { aside = 1.5, ahead = 6 } } do
	test(`a walker gets round a ship that is parked at {ship.aside}, {ship.ahead}`, function(t)
		local game, planet = on_meadow(t)
		local angle = 30 / planet.radius
		local goal = planet:surface(vector.create(0, math.cos(angle), math.sin(angle)))
		local parked = planet:surface(vector.create(ship.aside, planet.radius, ship.ahead))
		game:spawn("vehicle", "fighter", { position = parked })
		local walker = game:spawn("character", "trooper", {
			position = planet:surface(vector.create(0, 1, 0)),
			behavior = "patrol",
			params = { waypoints = { { goal.x, goal.y, goal.z } }, pause = 60 },
		})
		t:run { seconds = 10 }
		assert(walker:distance_to(goal) < 3, `it is still {walker:distance_to(goal)} m away`)
	end)
end

test("a hurt soldier rests until it is whole", function(t)
	local _, _, spawn = on_meadow(t)
	local soldier = spawn("trooper", "red", 0)
	soldier.health = 10
	t:run { seconds = 5 }
	assert(soldier.health == soldier.max_health, `it has {soldier.health} health`)
end)

test("a pilot circles its planet without touching it", function(t)
	local game, planet = on_meadow(t)
	local ship =
		game:spawn("vehicle", "fighter", { behavior = "pilot", position = planet:surface(vector.create(0, 1, 0), 20) })
	local lowest_point = math.huge
	for _ = 1, 30 do
		t:run { seconds = 1 }
		local altitude = ship:distance_to(planet) - planet.radius
		assert(altitude > 8 and altitude < 40, `it flies {altitude} m up`)
		lowest_point = math.min(lowest_point, ship.position.y)
	end
	assert(lowest_point < -planet.radius, "it never went round")
end)
