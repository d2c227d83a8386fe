--!strict

local race = require("@slingshot/race")

test("nobody moves until the countdown is over", function(t)
	local game = t:start("race", { seed = 1 })
	local racer = race.standings(game)[1]
	local from = racer.position
	t:run { seconds = game.params.countdown - 0.1 }
	assert(racer:distance_to(from) < 1, "it jumped the start")
	t:run { seconds = 2 }
	assert(racer:distance_to(from) > 20, "it never started")
end)

test("gates count only in order", function(t)
	local game = t:start("race", { seed = 1 })
	local racer = race.standings(game)[6]
	for _, visit in { { gate = 2, passed = 0 }, { gate = 1, passed = 1 }, { gate = 2, passed = 2 } } do
		racer:teleport(game.memory.gates[visit.gate].position)
		t:run { ticks = 5 }
		assert(racer.memory.passed == visit.passed, `it has passed {racer.memory.passed}`)
	end
	assert(race.standings(game)[1] == racer, "it should lead")
end)

test("every rival gets round a lap", function(t)
	local game = t:start("race", { seed = 1 })
	t:run { seconds = 48 }
	local last = race.standings(game)[6]
	assert(race.lap(game, last) == 2, `the last has passed only {last.memory.passed} gates`)
end)

test("a player who is first through every gate sees each lap, and wins", function(t)
	local game = t:start("race", { seed = 1, players = 1, choices = { course = "slingshot:hairpin" } })
	local racer = game:controlled(1)
	for lap = 1, game.memory.laps do
		t:run { ticks = 6 }
		local status = game:shown("status", 1)
		assert(status[2].args.lap == lap, `the HUD says lap {status[2].args.lap} in lap {lap}`)
		for _, gate in game.memory.gates do
			racer:teleport(gate.position)
			t:run { ticks = 2 }
		end
	end
	assert(game.result and game.result.winner == racer.team, "the player should have won")
end)
