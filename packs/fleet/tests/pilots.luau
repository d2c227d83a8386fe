--!strict
-- Ships and their lasers, in empty space.

local AHEAD = vector.create(0, 0, 1)
-- Far enough that a ship flies straight on for the whole of a test.
local STRAIGHT_ON = { waypoints = { { 0, 0, 5000 } }, aim_error = 0 }

local function ship(game: Game, id: string, params: { [string]: any }?): Entity
	return game:spawn("vehicle", id, { team = "allies", forward = AHEAD, params = params or STRAIGHT_ON })
end

-- An unmanned turret neither moves nor shoots back.
local function dummy(game: Game, position: vector): Entity
	return game:spawn("vehicle", "turret", { team = "enemies", position = position })
end

test("ships and turrets have equal health, and lasers equal damage", function()
	local health, damage = content.get("vehicle", "turret").health, content.get("weapon", "laser").damage
	for _, id in { "kestrel", "fang", "lancer", "dart", "manta" } do
		assert(content.get("vehicle", id).health == health, `{id} differs`)
	end
	for _, id in { "enemy_laser", "turret_laser", "pulse_laser", "burst_laser", "scatter_laser", "seeker_laser" } do
		assert(content.get("weapon", id).damage == damage, `{id} differs`)
	end
end)

for _, weapon in { "laser", "pulse_laser", "burst_laser", "scatter_laser", "seeker_laser" } do
	test(`a pilot hits an enemy with the {weapon}`, function(t)
		local game = t:start("base:empty", { seed = 1 })
		ship(game, "lancer"):equip(weapon)
		local target = dummy(game, AHEAD * 110)
		t:run { seconds = 2 }
		assert(not target.valid or target.health < target.max_health, "it is unhurt")
	end)
end

test("an asteroid stops lasers, and takes no harm", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local turret = game:spawn("vehicle", "turret", { team = "allies", forward = AHEAD })
	game:spawn("character", "operator", { team = "allies", params = { aim_error = 0 } }):board(turret)
	local rock = game:spawn("prop", "asteroid", { position = AHEAD * 40 })
	local target = dummy(game, AHEAD * 80)
	t:run { seconds = 4 }
	assert(rock.valid and target.health == target.max_health, "a bolt got through")
	rock:remove()
	t:run { seconds = 4 }
	assert(target.health < target.max_health, "the turret was not firing")
end)

test("a pilot goes round an asteroid, even with an enemy in its sights", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local pilot = ship(game, "kestrel")
	game:spawn("prop", "asteroid", { position = vector.create(11, 0, 70) })
	dummy(game, AHEAD * 140)
	t:run { seconds = 4.5 }
	assert(pilot.valid and pilot.position.z > 85, "it did not get past")
end)

test("a pilot at full speed sees a big rock too late", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local pilot = ship(game, "fang", { waypoints = STRAIGHT_ON.waypoints, cruise = 1 })
	t:run { seconds = 2 }
	game:spawn("prop", "crystal_asteroid", { position = pilot.position + AHEAD * 42 })
	t:run { seconds = 2 }
	assert(not pilot.valid, "it cannot be lured into the rocks")
end)

test("a pilot keeps to the first enemy that it sensed", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local pilot, first = ship(game, "kestrel"), dummy(game, AHEAD * 120)
	t:run { seconds = 0.3 }
	dummy(game, vector.create(40, 0, 30))
	t:run { seconds = 0.5 }
	assert(pilot.memory.target == first, "it changed its mind")
end)

test("with no enemy, a pilot visits every waypoint", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local waypoints = content.get("mode", "main").params.waypoints
	assert(#waypoints == 9, `there are {#waypoints}`)
	local pilot, visited = ship(game, "kestrel", { waypoints = waypoints }), {}
	for _ = 1, 2400 do
		t:run { seconds = 0.25 }
		for index, point in waypoints do
			visited[index] = visited[index] or pilot:distance_to(vector.create(point[1], point[2], point[3])) < 90
		end
	end
	assert(not table.find(visited, false), `it never reached waypoint {table.find(visited, false)}`)
end)

test("a pilot chases an enemy in plain view, though a nearer one is behind a rock", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local pilot, aside = ship(game, "kestrel"), vector.create(1, 0, 0)
	game:spawn("prop", "asteroid", { position = aside * 35 })
	dummy(game, aside * 60)
	local in_view = dummy(game, AHEAD * 90)
	t:run { seconds = 0.3 }
	assert(pilot.memory.target == in_view, "it did not see the other")
end)

test("lasers hurt a ship, and do nothing to a prop", function(t)
	local game = t:start("base:empty", { seed = 1 })
	for kind, id in { prop = "base:crate", vehicle = "base:fighter" } do
		local mark = game:spawn(kind, id, { team = "enemies", position = AHEAD * 60 })
		local whole = mark.health + mark.shield
		local turret = game:spawn("vehicle", "turret", { team = "allies", forward = AHEAD })
		turret:fire_at(mark)
		t:run { seconds = 3 }
		assert(whole > 0 and (mark.health + mark.shield < whole) == (kind == "vehicle"), `wrong for the {kind}`)
		mark:remove()
		turret:remove()
	end
end)
