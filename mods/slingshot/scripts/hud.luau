--!strict
-- A player's place, lap and time, the standings, and the way to the next gate.

local race = require("@slingshot/race")

local hud = {}

function hud.show(game: Game, player: number, racer: Entity)
	local standings, teams = race.standings(game), content.get("mode", "race").teams
	local seconds = (racer.memory.finished_at or game.time) - game.params.countdown
	local lines: { Widget } = {}
	for place, other in standings do
		local args = { place = place, team = other.team }
		lines[place] = { key = "slingshot-standing", args = args, color = teams[other.team].color }
	end
	local status: { Widget } = {
		{ key = "slingshot-place", args = { place = table.find(standings, racer), racers = #standings }, scale = 1.6 },
		{ key = "slingshot-lap", args = { lap = race.lap(game, racer), laps = game.memory.laps } },
		{ text = string.format("%.1f", math.max(seconds, 0)) },
	}
	local countdown: Widget = { anchor = "center", text = tostring(math.ceil(-seconds)), scale = 4 }
	game:hud("standings", { anchor = "top_left", panel = lines }, player)
	game:hud("status", { anchor = "top", panel = status, align = "center" }, player)
	game:hud("gate", { arrow = race.next_gate(game, racer), color = "#ffc83d" }, player)
	game:hud("countdown", if seconds < 0 then countdown else nil, player)
end

return hud
