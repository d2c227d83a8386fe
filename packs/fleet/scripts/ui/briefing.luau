--!strict
-- What a player sees before launching: the goal, both sides' ships, and the controls.

local style = require("./style")

local briefing = {}

local CONTROLS = { "turn", "pitch", "speed", "fire" }
-- In points. It leaves the middle of the screen to the base.
local WIDTH = 380

local function portrait(id: string, team: string, role: string, color: string): Widget
	local column: { Widget } = {
		{ model = { kind = "vehicle", id = id, team = team } },
		{ key = "fleet-name", args = { name = { kind = "vehicle", id = id } }, color = color },
		{ key = `fleet-role-{role}`, color = style.DIM, scale = 0.8 },
	}
	return { column = column, align = "center", width = WIDTH / 2 }
end

local function controls(): Widget
	local row: { Widget } = {}
	for index, control in CONTROLS do
		local column: { Widget } = {
			{ key = `fleet-keys-{control}`, color = style.GOLD },
			{ key = `fleet-control-{control}`, color = style.DIM, scale = 0.8 },
		}
		row[index] = { column = column, align = "center", width = WIDTH / 4 - 6 }
	end
	return { row = row }
end

function briefing.widget(game: Game): Widget
	local sides, red = game.params.sides, style.team_color("enemies")
	local ours: { Widget } = {
		portrait(game.choices.ship, "allies", "player", style.GREEN),
		portrait(sides.allies.ship, "allies", "ally", style.team_color("allies")),
	}
	local theirs: { Widget } = {
		portrait(sides.enemies.ship, "enemies", "enemy", red),
		portrait(pack.id("turret"), "enemies", "turret", red),
	}
	local panel: { Widget } = {
		{ key = "fleet-briefing", scale = 1.8 },
		{ key = "fleet-goal", args = { ships = game.choices.ships }, width = WIDTH },
		{ row = ours },
		{ row = theirs },
		{ panel = { controls() } },
		{ key = "fleet-advice", color = style.DIM, scale = 0.85, width = WIDTH },
		{ button = "launch", key = "fleet-launch", scale = 1.2 },
	}
	return { panel = panel, anchor = "left", align = "center", modal = true }
end

function briefing.show(game: Game, player: number)
	game:hud("briefing", briefing.widget(game), player)
	game:watch(player, game:placed(game.params.sides.allies.base))
end

function briefing.hide(game: Game, player: number)
	game:hud("briefing", nil, player)
end

return briefing
