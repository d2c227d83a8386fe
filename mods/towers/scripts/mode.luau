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
	on = { ["towers:arrival"] = waves.spawn, ["towers:finish"] = waves.finish },
}

local function show(game: Game)
	for player, hand in state.of(game).hands do
		hud.show(game, player, hand)
		overlay.show(game, player, hand)
	end
end

local screen: Handlers = {
	tick = function(game)
		for player, hand in state.of(game).hands do
			overlay.follow_pointer(game, player, hand)
			if game.tick % 6 == 0 then
				hud.show(game, player, hand)
			end
		end
	end,
	reloaded = show,
	-- No tick runs while time is stopped, and players can still build then.
	on = { joined = show, action = show, click = show, world_click = show },
}

return handlers.merge(rules, input, screen)
