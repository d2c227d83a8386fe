local levels = require("@gladiators/levels")
local range = require("./support/range")
local state = require("@gladiators/state")
local tutorial = require("@gladiators/tutorial")

local at = vector.create

local function start(t: Test)
	local game = t:start("gladiators:main", { seed = 1, players = 1 })
	t:run { ticks = 1 }
	local gladiator = state.gladiators(game)[1]
	game:control(game:players()[1], nil)
	gladiator:set_behavior("puppet")
	return game, state.of(game), gladiator
end

test("each lesson waits for what it asks, no enemy comes, and the first level follows", function(t)
	local game, match, gladiator = start(t)
	local ahead = at(0, 3, 14)
	local function beside(entity: Entity)
		gladiator:teleport(entity.position + at(0, 2.5, 0))
		return entity
	end
	local deeds: { [string]: () -> () } = {
		move = function()
			gladiator:teleport(at(0, 0, -4))
		end,
		crate = function()
			range.hold(t, gladiator, 1, { fire = beside(game:entities({ tag = "crate" })[1]) })
		end,
		rocket = function()
			range.fire(t, gladiator, "rocket", ahead, 1.3)
		end,
		jump = function()
			range.hold(t, gladiator, 0.05, { jump = true })
			range.fire(t, gladiator, "rocket", gladiator.position - at(0, 5, 0))
		end,
		["machine-gun"] = function()
			range.fire(t, gladiator, "machine_gun", ahead, 2)
		end,
		grenade = function()
			range.fire(t, gladiator, "grenade", ahead, 1.3)
		end,
		singularity = function()
			range.fire(t, gladiator, "singularity", ahead)
			t:run { seconds = 2 }
			range.fire(t, gladiator, "singularity", ahead)
		end,
		grapple = function()
			range.hold(t, gladiator, 1.2, { grapple = gladiator:nearby(30, { tag = "anchor" })[1].center })
		end,
		shield = function()
			range.fire(t, gladiator, "rocket", beside(match.lesson.dummy), 0.5)
		end,
		sign = function()
			while not match.lesson.done_at do
				assert(game.time < 150, "no sign came")
				t:run { seconds = 0.5 }
			end
		end,
	}
	for index, step in tutorial.STEPS do
		assert(match.lesson.index == index and not match.lesson.done_at, `{step.key} is not the lesson in hand`)
		assert(#state.enemies(game) == 0, "an enemy came")
		deeds[step.key]()
		t:run { seconds = 2.5 }
	end
	t:run { seconds = game.params.level_seconds }
	assert(
		match.level == levels.after(game, "gladiators:tutorial") and match.lives == game.params.lives,
		`{match.level}, with {match.lives} lives`
	)
end)

test("lessons can be skipped", function(t)
	local game, match = start(t)
	for _ in tutorial.STEPS do
		t:press(game:players()[1], "skip")
	end
	t:run { seconds = 0.2 }
	assert(match.phase == "cleared", `the phase is {match.phase}`)
end)
