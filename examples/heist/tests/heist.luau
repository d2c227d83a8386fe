-- Run these with `starloom test heist`.

local claims = require("@base/claims")

local NORTH = vector.create(0, 0, -1)

-- A match for one player, with only the guards that are named.
local function start(t: Test, keep: { string }): (Game, Entity)
	local game = t:start("main", { seed = 1, players = 1 })
	for key, entity in game:all_placed() do
		if entity:has_tag("guard") and not table.find(keep, key) then
			entity:remove()
		end
	end
	t:run { seconds = 0.1 }
	return game, assert(game:controlled(1))
end

local function run_until(t: Test, game: Game, seconds: number, is_done: () -> any)
	local deadline = game.time + seconds
	while not is_done() do
		assert(game.time < deadline and not game.result, `it had not happened by {game.time} s`)
		t:run { seconds = 0.1 }
	end
end

test("the AI in the player's seat steals everything and gets away", function(t)
	local game = t:start("main", { seed = 1 })
	run_until(t, game, 300, function()
		return game.result
	end)
	assert(assert(game.result).winner == "thieves" and game.memory.stolen == 3)
end)

test("a thief who stands in the open is noticed, flanked and shot", function(t)
	local game, thief = start(t, { "porter" })
	local porter = assert(game:placed("porter"))
	thief:teleport(porter.position + vector.create(-9, 0, 0))
	thief:modify("tough", { health = 8 })
	run_until(t, game, 5, function()
		return porter.memory.alertness == "alerted"
	end)
	t:run { seconds = 0.2 }
	local meter = assert(game:shown("suspicion"))
	assert(meter[1].key == "heist-alerted" and meter[2].bar == 1 and game.memory.alarms.sighting)
	run_until(t, game, 15, function()
		return #claims.holders(game, "pin") == 1 and #claims.holders(game, "post") == 2
	end)
	run_until(t, game, 60, function()
		return game.result
	end)
	assert(assert(game.result).winner == "guards")
end)

test("a thief can wait at the exit, which is shut until all the loot is stolen", function(t)
	local game = t:start("main", { seed = 1, players = 1 })
	t:run { seconds = 60 }
	assert(not game.result and not game.memory.alarms.sighting)
end)

test("a bush hides a thief", function(t)
	local game, thief = start(t, { "porter" })
	thief:teleport(assert(game:placed("bush_5")).position)
	t:run { seconds = 3 }
	assert(assert(game:placed("porter")).memory.suspicion == 0)
end)

test("a pebble draws a guard off its route, and running gives a thief away", function(t)
	local game, thief = start(t, { "porter" })
	local porter, spot = assert(game:placed("porter")), vector.create(19, 0, 12)
	thief:teleport(vector.create(15, 0, 2))
	t:world_click(1, spot)
	run_until(t, game, 8, function()
		return porter:distance_to(spot) < 2.5
	end)
	thief:teleport(vector.create(20, 0, 2.5))
	porter:teleport(vector.create(20, 0, 6), -NORTH)
	t:move(1, NORTH)
	t:run { seconds = 0.3 }
	assert(porter.memory.stimulus.source == nil)
	t:press(1, "run")
	t:run { seconds = 0.2 }
	assert(porter.memory.stimulus.source == thief)
end)

test("a guard is knocked out from behind", function(t)
	local game, thief = start(t, { "porter" })
	local porter = assert(game:placed("porter"))
	t:run { seconds = 1 }
	thief:teleport(porter.position - porter.forward * 1.8)
	t:press(1, "strike")
	t:run { seconds = 0.2 }
	assert(not porter.valid and not game.memory.alarms.sighting)
end)

test("the Warden charges, falls, and calls for help once he is wounded", function(t)
	local game, thief = start(t, { "warden" })
	local warden = assert(game:placed("warden"))
	thief:teleport(vector.create(0, 0, -5))
	thief:modify("tough", { health = 8 })
	run_until(t, game, 20, function()
		return warden.down
	end)
	assert(thief.shield < thief.max_shield and not game.memory.alarms.warden)
	warden.health = 100
	run_until(t, game, 15, function()
		return game.memory.alarms.warden
	end)
end)

test("the lesson's guard still has its fault", function(t)
	local game = t:start("heist", { seed = 1 })
	t:run { seconds = 15 }
	assert(assert(game.result).winner == "thieves")
end)
