--!strict
-- The sandbox never ends. Twice a second it makes the world match its `params`, so an edit to them shows at once.

local forces = require("./forces")
local scenery = require("./scenery")
local score = require("./score")

local UPKEEP_TICKS = 30

local function upkeep(game: Game)
	local home = scenery.arrange(game)
	if home then
		forces.reinforce(game, home)
	end
	score.show(game)
end

local handlers: Handlers = {
	start = upkeep,
	tick = function(game: Game)
		if game.tick % UPKEEP_TICKS == 0 then
			upkeep(game)
		end
	end,
	on = {
		died = function(game, event)
			score.count(game, event.entity, event.team, event.weapon)
		end,
	},
}

return handlers
