--!strict
-- The widgets that spend gold: the row of towers to build, and the panel of one that stands.

local state = require("@towers/state")
local towers = require("@towers/towers")
local ui = require("@base/ui")

local shop = {}

-- The mode has an action for each of the first few.
local HOTKEYS = 4

local function card(game: Game, id: string, slot: number, selected: boolean): Widget
	local action, tower = `pick_{slot}`, { kind = "vehicle", id = id }
	local name: Widget = if slot <= HOTKEYS
		then { key = "towers-pick", args = { name = tower, hotkey = { action = action } } }
		else { text = { kind = "vehicle", id = id } }
	local color = if towers.can_afford(game, id) then ui.WARN else ui.BAD
	local price: Widget = { key = "towers-gold", args = { gold = towers.fields(id).price }, color = color }
	local picture: Widget = { model = { kind = "vehicle", id = id }, scale = 0.5 }
	local about: Widget = { text = { kind = "vehicle", id = id, field = "description" }, scale = 0.85 }
	return { button = action, selected = selected, width = 180, children = { { row = { picture, { column = { name, price } } } }, about } }
end

function shop.cards(game: Game, hand: state.Hand): Widget
	local cards: { Widget } = {}
	for slot, id in towers.for_sale() do
		cards[slot] = card(game, id, slot, id == hand.picked)
	end
	return { anchor = "bottom", row = cards }
end

function shop.tower_panel(game: Game, tower: state.Tower): Widget
	local id = tower.turret.definition
	local fields, damage = towers.fields(id), math.round(towers.weapon(id).damage)
	local lines: { Widget } = {
		{ key = "towers-title", args = { name = { kind = "vehicle", id = tower.first_tier }, tier = fields.tier } },
	}
	if fields.upgrade then
		local args = { damage = damage, better = math.round(towers.weapon(fields.upgrade).damage) }
		ui.add(lines, { key = "towers-damage-next", args = args, color = ui.DIM })
		ui.add(lines, {
			button = "upgrade",
			key = "towers-upgrade",
			args = { gold = towers.fields(fields.upgrade).price },
			disabled = not towers.can_afford(game, fields.upgrade),
		})
	else
		ui.add(lines, { key = "towers-damage", args = { damage = damage }, color = ui.DIM })
	end
	ui.add(lines, { button = "sell", key = "towers-sell", args = { gold = towers.refund(game, tower) } })
	return { over = tower.turret, panel = lines }
end

return shop
