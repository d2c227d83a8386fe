--!strict
-- Puts the game together: its rules, the players' input, and what they see.

local handlers = require("@base/handlers")
local hud = require("./ui/hud")
local input = require("./input")
local overlay = require("./ui/overlay")
local state = require("@towers/state")
local waves = require("@towers/waves")

local rules: Handlers = {
	start = state.start,
	tick = waves.tick,
	on = { ["towers:arrival"] = waves.spawn },
}

local function show(game: Game)
	for player, hand in state.of(game).hands do
		hud.show(game, player, hand)
		overlay.show(game, player, hand)
	end
end

local function refresh(game: Game)
	for player, hand in state.of(game).hands do
		hud.show(game, player, hand)
		overlay.refresh(game, player, hand)
	end
end

local function point(game: Game, event: PointerMovedEvent)
	overlay.refresh(game, event.player, state.of(game).hands[event.player])
end

local screen: Handlers = {
	tick = function(game)
		if game.tick % 6 == 0 then
			refresh(game)
		end
	end,
	reloaded = show,
	-- No tick runs while time is stopped, and players can still build then.
	on = { joined = show, action = show, click = show, world_click = show, pointer_moved = point },
}

return handlers.merge(rules, input, screen)
