--!strict
-- Sinks into the floor when a hero uses it or walks into it. Once it is removed, paths lead through.

local goals = require("@dungeon/goals")
local news = require("@dungeon/news")
local ui = require("@base/ui")

local function open(game: Game, door: Entity, player: number)
	if door.stats.locked and not goals.is_done("key") then
		news.tell(game, player, { key = "dungeon-need-key", color = ui.WARN })
	elseif not door.posed then
		door:pose("open")
		game:sound("base:grapple", { position = door.position })
		game:after(0.35, "opened", { entity = door })
	end
end

local handlers: Handlers = {
	on = {
		entered = function(game, event)
			local player = event.entity.player
			if player then
				open(game, event.trigger, player)
			end
		end,
		["dungeon:used"] = function(game: Game, event: { entity: Entity, player: number })
			open(game, event.entity, event.player)
		end,
		["dungeon:opened"] = function(_: Game, event: { entity: Entity })
			event.entity:remove()
		end,
	},
}

return handlers
