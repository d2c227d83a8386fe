--!strict
-- Shows a `dialogue` to one player, and follows their replies. The match goes on for everyone.

local heroes = require("./heroes")
local ui = require("@base/ui")

local dialogue = {}

local LEAVE = "leave"

-- Who has had which gift in this level.
local given: { [string]: boolean } = {}

function dialogue.show(game: Game, player: number, id: string)
	local page, gift = content.get("dialogue", id), `{player} {id}`
	if page.gift and not given[gift] then
		given[gift] = true
		heroes.give(game, player, page.gift)
	end
	local lines: { Widget } = {
		{ text = { kind = "prop", id = "keeper" }, color = "#8fd0ff", scale = 1.25 },
		{ text = { kind = "dialogue", id = id, field = "description" }, width = 380 },
	}
	for _, reply in page.replies do
		ui.add(lines, { button = `say {reply}`, text = { kind = "dialogue", id = reply } })
	end
	ui.add(lines, { button = LEAVE, key = "dungeon-leave" })
	game:hud("dialogue", { anchor = "left", panel = lines }, player)
end

local handlers: Handlers = {
	on = {
		click = function(game, event)
			local reply = string.match(event.button, "^say (.+)")
			if reply then
				dialogue.show(game, event.player, reply)
			elseif event.button == LEAVE then
				game:hud("dialogue", nil, event.player)
			end
		end,
		-- Walking away ends it too.
		world_click = function(game, event)
			game:hud("dialogue", nil, event.player)
		end,
	},
}

dialogue.handlers = handlers

return dialogue
