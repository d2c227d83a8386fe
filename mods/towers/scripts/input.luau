--!strict
-- What a player's clicks and keys do.

local state = require("@towers/state")
local towers = require("@towers/towers")
local ui = require("@base/ui")
local waves = require("@towers/waves")

local function world_click(game: Game, event: WorldClickEvent)
	local hand, tile = state.of(game).hands[event.player], event.entity
	local tower, had_selected = towers.at(tile), towers.at(hand.selected)
	hand.selected = if tower and not event.secondary then tower.plot else nil
	-- A click beside an open panel only shuts it.
	if not tile or tower or had_selected or event.secondary then
		return
	end
	local objection = towers.objection(game, hand.picked, tile)
	if objection then
		ui.post(game, hand.news, { key = objection, color = ui.BAD })
		game:sound("base:warning", { player = event.player })
	else
		towers.build(game, hand.picked, tile)
	end
end

local function command(game: Game, player: number, name: string)
	local hand = state.of(game).hands[player]
	local tower, slot = towers.at(hand.selected), tonumber(string.match(name, "^pick_(%d+)$") or "")
	if slot then
		hand.picked, hand.selected = towers.for_sale()[slot] or hand.picked, nil
	elseif name == "call_wave" then
		waves.call(game)
	elseif name == "upgrade" and tower then
		towers.upgrade(game, tower)
	elseif name == "sell" and tower then
		towers.sell(game, tower)
		hand.selected = nil
	end
end

local handlers: Handlers = {
	on = {
		joined = function(game, event)
			state.of(game).hands[event.player] = { picked = towers.for_sale()[1], news = {} }
		end,
		action = function(game, event)
			command(game, event.player, event.action)
		end,
		click = function(game, event)
			command(game, event.player, event.button)
		end,
		world_click = world_click,
	},
}

return handlers
