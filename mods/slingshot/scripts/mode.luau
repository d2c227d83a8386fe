--!strict
-- The race ends when every player has finished or, with no players, when anyone has.

local hud = require("./hud")
local race = require("@slingshot/race")

-- Meters between racers on the starting line.
local SPACING = 8

local function start(game: Game)
	race.lay_course(game)
	local grid, pace, players = game.params.grid, game.params.rival_pace, game:players()
	local line = game.memory.gates[#game.memory.gates]
	local across = vector.cross(line.up, line.forward)
	for index, team in grid do
		local racer = game:spawn("vehicle", "racer", {
			team = team,
			position = line.position - line.forward * 30 + across * ((index + 2) % #grid - (#grid - 1) / 2) * SPACING,
			forward = line.forward,
			params = { pace = pace[1] + math.random() * (pace[2] - pace[1]) },
		})
		racer.memory.passed = 0
		racer:modify("countdown", { speed = 0 })
		if players[index] then
			game:control(players[index], racer)
		end
	end
	game:after(game.params.countdown, "go", {})
end

local function is_over(game: Game): boolean
	for _, player in game:players() do
		local racer = game:controlled(player)
		if racer and not racer.memory.finished_at then
			return false
		end
	end
	return true
end

local handlers: Handlers = {
	start = start,
	tick = function(game: Game)
		for _, player in game:players() do
			local racer = game:controlled(player)
			if racer and game.tick % 6 == 0 then
				hud.show(game, player, racer)
			end
		end
	end,
	on = {
		entered = function(game, event)
			local racer = event.entity
			if not race.pass(game, racer, event.trigger) then
				return
			end
			game:effect("gate", racer.position + racer.velocity * 0.3, { team = racer.team })
			racer:modify("boost", { speed = game.params.boost.speed })
			game:after(game.params.boost.seconds, "boost_over", { entity = racer })
			if racer.memory.finished_at and is_over(game) then
				game:finish { winner = race.standings(game)[1].team }
			end
		end,
		["slingshot:go"] = function(game)
			game:sound("base:start")
			for _, racer in race.standings(game) do
				racer:modify("countdown", nil)
			end
		end,
		["slingshot:boost_over"] = function(_, event)
			if event.entity.valid then
				event.entity:modify("boost", nil)
			end
		end,
	},
}

return handlers
