--!strict
-- Puts its `stats.item` in the bag of the first hero to come near.

local heroes = require("@dungeon/heroes")

local handlers: Handlers = {
	on = {
		entered = function(game, event)
			local player = event.entity.player
			if player and event.trigger.valid then
				heroes.give(game, player, event.trigger.stats.item)
				game:sound("base:chime", { player = player })
				event.trigger:remove()
			end
		end,
	},
}

return handlers
