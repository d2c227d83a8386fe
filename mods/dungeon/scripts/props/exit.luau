--!strict
-- Takes the whole party to the next level.

local function descend(game: Game)
	game:finish { winner = "heroes", next = game.params.next }
end

local handlers: Handlers = {
	on = {
		entered = function(game, event)
			if event.entity.player then
				descend(game)
			end
		end,
		["dungeon:used"] = descend,
	},
}

return handlers
