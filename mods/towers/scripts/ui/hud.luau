--!strict
-- The panels round the screen's edge.

local shop = require("./shop")
local state = require("@towers/state")
local towers = require("@towers/towers")
local ui = require("@base/ui")
local waves = require("@towers/waves")

local hud = {}

local function status(game: Game): Widget
	local match = state.of(game)
	local numbers: { Widget } = {
		{ key = "towers-gold", args = { gold = match.gold }, color = ui.WARN, scale = 1.4 },
		{ key = "towers-lives", args = { lives = match.lives }, color = ui.GOOD, scale = 1.4 },
	}
	local args = { score = match.score, best = game.storage.best or 0 }
	return { anchor = "top_left", panel = { { row = numbers }, { key = "towers-score", args = args, color = ui.DIM } } }
end

local function next_wave(game: Game, wave: waves.Wave, at: number): Widget
	local args = { wave = state.of(game).wave + 1, waves = waves.count(), seconds = math.ceil(at - game.time) }
	local lines: { Widget } = { { key = "towers-next-wave", args = args } }
	for _, group in wave.groups do
		local pest = { kind = "character", id = group.pest }
		local name: Widget = { key = "towers-group", args = { name = pest, count = group.count } }
		local about: Widget = { text = { kind = pest.kind, id = pest.id, field = "description" }, color = ui.DIM, scale = 0.85 }
		ui.add(lines, { row = { { column = { name, about } }, { model = { kind = pest.kind, id = pest.id }, scale = 0.4 } } })
	end
	ui.add(lines, { button = "call_wave", key = "towers-call", args = { gold = waves.bonus(game) } })
	return { anchor = "top_right", panel = lines }
end

local function this_wave(game: Game): Widget
	local match = state.of(game)
	local lines: { Widget } = {
		{ key = "towers-wave", args = { wave = match.wave, waves = waves.count() } },
		{ key = "towers-left", args = { count = match.waiting + #state.pests(game) }, color = ui.DIM },
	}
	for _, boss in game:entities { tag = "boss" } do
		ui.add(lines, { text = { kind = "character", id = boss.definition } })
		ui.add(lines, { bar = boss.health / boss.max_health, color = ui.BAD })
	end
	return { anchor = "top_right", panel = lines }
end

-- The next thing to learn. Whoever has finished a match before needs no lessons.
local function lesson(game: Game): Widget?
	local wave = state.of(game).wave
	if game.storage.best or wave > 3 then
		return nil
	elseif wave == 0 then
		return { key = if towers.can_afford(game, towers.for_sale()[1]) then "towers-advice-build" else "towers-advice-call" }
	end
	return { key = if wave == 1 then "towers-advice-maze" else "towers-advice-upgrade" }
end

function hud.show(game: Game, player: number, hand: state.Hand)
	local match = state.of(game)
	local coming, at, tower = waves.get(match.wave + 1), match.next_wave_at, towers.at(hand.selected)
	local advice = ui.recent(game, hand.news, 3, 1)[1] or lesson(game)
	game:hud("status", status(game), player)
	game:hud("wave", if coming and at then next_wave(game, coming, at) else this_wave(game), player)
	game:hud("advice", if advice then { anchor = "top", width = 400, panel = { advice } } else nil, player)
	game:hud("shop", shop.cards(game, hand), player)
	game:hud("tower", if tower then shop.tower_panel(game, tower) else nil, player)
end

return hud
