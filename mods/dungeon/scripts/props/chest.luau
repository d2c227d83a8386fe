--!strict
-- Gives every player its items, so that nobody has to race a friend to it.

local heroes = require("@dungeon/heroes")

local handlers: Handlers = {
	on = {
		["dungeon:used"] = function(game: Game, event: { entity: Entity })
			local chest = event.entity
			if chest.posed then
				return
			end
			chest:pose("open")
			chest.stats.prompt = nil
			game:effect("treasure", chest.center)
			for _, item in game.params.chests[chest.memory.index] do
				for _, player in game:players() do
					heroes.give(game, player, item)
				end
			end
		end,
	},
}

return handlers
