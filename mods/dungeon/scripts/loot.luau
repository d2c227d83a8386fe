--!strict
-- What the dead leave behind, and the use of what is in the bag.

local goals = require("@dungeon/goals")
local heroes = require("@dungeon/heroes")

local handlers: Handlers = {
	on = {
		died = function(game, event)
			local stats = event.entity.stats
			for _, player in game:players() do
				heroes.earn(game, player, stats.experience or 0)
			end
			if stats.drops and math.random() < (stats.chance or 1) then
				goals.offer(game, stats.drops, game:spawn("prop", stats.drops, { position = event.entity.position }))
			end
		end,
		-- An item's button has the item's id.
		click = function(game, event)
			heroes.use(game, event.player, event.button)
		end,
		action = function(game, event)
			if event.action == "drink" then
				heroes.use(game, event.player, pack.id("potion"))
			end
		end,
	},
}

return handlers
