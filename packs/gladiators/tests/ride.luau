-- These ride every level of every loaded pack, so `starloom test gladiators` also checks a mod's.

local levels = require("@gladiators/levels")
local places = require("@base/places")
local ride = require("@gladiators/ride")
local state = require("@gladiators/state")

-- Rides one lap of a level with no waves, and calls `look` ten times a second.
local function lap(t: Test, game: Game, level: string, look: () -> ())
	levels.begin(game, level)
	state.of(game).phase, state.of(game).due = "pause", 1e9
	local last = 0
	repeat
		local before = last
		t:run { seconds = 0.1 }
		look()
		last = assert(game:ahead(0)).point
	until last < before
end

test("nothing leaves a carriage in a whole lap", function(t)
	local game = t:start("gladiators:main", { seed = 1 })
	for _, level in levels.all() do
		lap(t, game, level, function()
			local carriage = state.of(game).carriage
			local half = places.vector(carriage.stats.inside) / 2
			for _, entity in game:entities() do
				local offset = vector.abs(entity.center - vector.create(0, half.y, 0))
				local is_inside = vector.min(offset, half) == offset
				assert(
					is_inside or entity.parent == carriage and not entity:has_tag("cover"),
					`{entity.definition} in {level}`
				)
			end
		end)
	end
end)

test("turns, loops and free fall throw the cover and the gladiator about", function(t)
	local game = t:start("gladiators:main", { seed = 1 })
	local gladiator = state.gladiators(game)[1]
	gladiator:set_behavior("puppet")
	local fastest, highest = {}, {}
	lap(t, game, "gladiators:gallery", function()
		local note = assert(game:ahead(0)).note or "clear"
		highest[note] = math.max(highest[note] or 0, gladiator.position.y)
		for _, block in game:entities { tag = "cover" } do
			fastest[note] = math.max(fastest[note] or 0, vector.magnitude(block.velocity))
		end
	end)
	for _, note in { "left", "right", "climb", "dive", "loop", "brake", "fall" } do
		assert(fastest[note] > 1, `in a {note}, cover moved at {fastest[note]}`)
	end
	assert(highest.loop > 3 and highest.fall > 1.5, `the gladiator rose {highest.loop} m and {highest.fall} m`)
end)

test("a sign and the HUD both warn of every stunt", function(t)
	local game = t:start("gladiators:main", { seed = 1 })
	for _, level in { "gladiators:freight", "gladiators:gallery", "gladiators:reactor" } do
		local points = content.get("track", content.get("level", level).track).points
		local warned: string?, stunts = nil, 0
		lap(t, game, level, function()
			local note, is_here = ride.warning(game, game.params.foresight)
			local point = assert(game:ahead(0)).point
			if is_here and not points[point - 1].note then
				assert(warned == note and points[point - 1].sign == `gladiators:sign_{note}`, `{note} in {level}`)
				stunts += 1
			elseif not is_here then
				warned = note
			end
		end)
		assert(stunts > 0, `{level} has no stunts`)
	end
end)

test("the miniature is upside down before the carriage is", function(t)
	local game = t:start("gladiators:main", { seed = 1 })
	local shown: number?, felt: number? = nil, nil
	lap(t, game, "gladiators:gallery", function()
		local _, up = ride.attitude(game, game.params.foresight)
		shown = shown or (if up.y < -0.9 then game.time else nil)
		felt = felt or (if assert(game:ahead(0)).up.y < -0.9 then game.time else nil)
	end)
	assert(felt and shown and math.abs(felt - shown - game.params.foresight) < 0.2, `at {shown} and {felt}`)
end)
