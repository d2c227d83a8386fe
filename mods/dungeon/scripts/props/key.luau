--!strict
-- The key is the whole party's: a locked door opens once this goal is done.

local news = require("@dungeon/news")
local ui = require("@base/ui")

local function take(game: Game, key: Entity)
	if key.valid then
		news.tell_all(game, { key = "dungeon-found", args = { name = { kind = "prop", id = key.definition } }, color = ui.GOLD })
		game:effect("treasure", key.position)
		key:remove()
	end
end

local handlers: Handlers = {
	on = {
		entered = function(game, event)
			if event.entity.player then
				take(game, event.trigger)
			end
		end,
		["dungeon:used"] = function(game: Game, event: { entity: Entity })
			take(game, event.entity)
		end,
	},
}

return handlers
