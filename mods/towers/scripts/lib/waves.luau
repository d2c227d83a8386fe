--!strict
-- The order of play: a pause, a wave, and so on to the end.

local route = require("./route")
local state = require("./state")
local ui = require("@base/ui")

export type Wave = { health: number, interval: number, groups: { { pest: string, count: number } } }
export type Arrival = { pest: string, health: number }

local waves = {}

-- Seconds of a pause that are worth one coin, to those who do without them.
local SECONDS_PER_COIN = 3

function waves.count(): number
	return #content.list("wave")
end

function waves.get(number: number): Wave?
	local id = content.list("wave")[number]
	return if id then content.get("wave", id) else nil
end

-- The gold for calling the next wave now.
function waves.bonus(game: Game): number
	return math.max((state.of(game).next_wave_at or 0) - game.time, 0) // SECONDS_PER_COIN
end

function waves.call(game: Game)
	local match = state.of(game)
	local wave = waves.get(match.wave + 1)
	if not wave or not match.next_wave_at then
		return
	end
	state.earn(game, waves.bonus(game))
	match.wave += 1
	match.next_wave_at = nil
	for _, group in wave.groups do
		for _ = 1, group.count do
			match.waiting += 1
			game:after(match.waiting * wave.interval, "arrival", { pest = group.pest, health = wave.health })
		end
	end
	game:sound("base:start")
end

function waves.spawn(game: Game, arrival: Arrival)
	state.of(game).waiting -= 1
	local pest = game:spawn("character", arrival.pest, { position = route.portal(game), team = state.PESTS })
	pest:modify("wave", { health = arrival.health * state.toughness(game) })
	if pest:has_tag("boss") then
		game:sound("base:warning")
		game:music("base:music_battle")
	end
end

local function finish(game: Game, won: boolean)
	local match, best = state.of(game), game.storage.best or 0
	state.add_score(game, match.lives * game.params.points.life)
	game.storage.best = math.max(best, match.score)
	game:sound(if won then "base:victory" else "base:defeat")
	local rows: { { any } } = {
		{ { key = "towers-result-waves" }, `{if won then match.wave else match.wave - 1} / {waves.count()}` },
		{ { key = "towers-result-kills" }, match.kills },
		{ { key = "towers-result-lives" }, match.lives },
		{ { key = "towers-result-score", width = 220 }, { text = `{match.score}`, color = ui.WARN, scale = 1.4 } },
	}
	local record: Widget = if match.score > best
		then { key = "towers-new-best", color = ui.GOOD }
		else { key = "towers-old-best", args = { best = best }, color = ui.DIM }
	game:finish {
		winner = if won then state.KEEPERS else state.PESTS,
		results = { won = won, text = { key = if won then "towers-won" else "towers-lost" }, table = rows, widgets = { record } },
	}
end

function waves.tick(game: Game)
	local match = state.of(game)
	if match.lives == 0 then
		finish(game, false)
	elseif match.waiting > 0 or #state.pests(game) > 0 then
		return
	elseif match.wave >= waves.count() then
		finish(game, true)
	elseif not match.next_wave_at then
		match.next_wave_at = game.time + game.params.pause
		state.earn(game, game.params.wave_gold)
		game:sound("base:chime")
	elseif game.time >= match.next_wave_at then
		waves.call(game)
	end
end

return waves
