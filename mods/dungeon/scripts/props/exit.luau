--!strict
-- Takes the whole party to the next level.

local ending = require("@dungeon/ending")

local handlers: Handlers = {
	on = {
		entered = function(game, event)
			if event.entity.player then
				ending.descend(game)
			end
		end,
		["dungeon:used"] = ending.descend,
	},
}

return handlers
