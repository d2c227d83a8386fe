--!strict
-- The part of a rule that shows each player a widget about the entity that they play.

local played = require("./played")

-- Ten times a second is enough for a bar to look smooth.
local REDRAW_TICKS = 6

-- `draw` gives the widget, or nil where there is nothing to show. It goes at the rule's `params.anchor`.
return function(key: string, draw: (game: Game, entity: Entity) -> Widget?): Handlers
	local is_hidden = false

	local function redraw(game: Game)
		for _, player in game:players() do
			local entity = played(game, player)
			local widget = if entity and not is_hidden then draw(game, entity) else nil
			if widget then
				widget.anchor = game.params.anchor
			end
			game:hud(key, widget, player)
		end
	end

	local handlers: Handlers = {
		tick = function(game)
			if game.tick % REDRAW_TICKS == 0 then
				redraw(game)
			end
		end,
		exports = {
			hide_hud = function()
				is_hidden = true
			end,
		},
	}
	return handlers
end
