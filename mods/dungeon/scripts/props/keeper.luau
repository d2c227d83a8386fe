--!strict
-- Starts the level's dialogue.

local dialogue = require("@dungeon/dialogue")

local handlers: Handlers = {
	on = {
		["dungeon:used"] = function(game: Game, event: { entity: Entity, player: number })
			event.entity.memory.done = true
			dialogue.show(game, event.player, game.params.dialogue)
		end,
	},
}

return handlers
