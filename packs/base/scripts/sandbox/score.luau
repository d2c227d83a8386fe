--!strict
-- Counts each team's kills, for the log and the top of the screen.

local score = {}

local function name_of(kind: string, id: string): string
	local definition = content.get(kind, id)
	local name: string = if definition then definition.name else ""
	return if name ~= "" then name else id
end

local function kills(game: Game): { [string]: number }
	game.memory.kills = game.memory.kills or {}
	return game.memory.kills
end

-- Puts each team's kills on screen, in its color.
function score.show(game: Game)
	local teams = content.get("mode", "sandbox").teams
	local row: { Widget } = {}
	for team in game.params.camps do
		local label: Widget = {
			key = "sandbox-score",
			args = { team = team, kills = kills(game)[team] or 0 },
			color = if teams[team] then teams[team].color else nil,
			scale = 1.4,
		}
		table.insert(row, label)
	end
	game:hud("score", { anchor = "top", panel = { { row = row } } })
end

-- Credits `team` with the death of `victim`, if that was an enemy.
function score.count(game: Game, victim: Entity, team: string?, weapon: string?)
	if not team or not victim.team or victim.team == team or victim.kind == "prop" then
		return
	end
	local total = (kills(game)[team] or 0) + 1
	kills(game)[team] = total
	local how = if weapon then ` with the {name_of("weapon", weapon):lower()}` else ""
	print(`{team} downed a {victim.team} {name_of(victim.kind, victim.definition):lower()}{how} (kill {total})`)
	score.show(game)
end

return score
