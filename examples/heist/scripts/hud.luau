--!strict
-- The goal, how near the guards are to noticing, and what each of them sees.

local senses = require("@base/senses")
local thieves = require("@heist/thieves")
local ui = require("@base/ui")

local REFRESH_TICKS = 3
local SIGNS: { [string]: string } = { calm = "", suspicious = "?", alerted = "!" }
local RANKS: { [string]: number } = { calm = 1, suspicious = 2, alerted = 3 }

local function show_guards(game: Game)
	local cones: { Shape } = {}
	local highest, worst = 0, "calm"
	for _, guard in game:entities { tag = "guard" } do
		local suspicion, alertness = guard.memory.suspicion or 0, guard.memory.alertness or "calm"
		local color = senses.COLORS[alertness]
		-- A guard keeps its target in sight all round, so its outline would only mislead.
		if not guard.memory.target then
			table.insert(cones, { line = senses.outline(guard) :: any, width = 0.07, color = color } :: Shape)
		end
		local sign: { Widget } = { { text = SIGNS[alertness], color = color, scale = 1.6, align = "center" } }
		ui.add(sign, { bar = suspicion, color = color, width = 40, height = 6 })
		game:hud(`guard {guard.id}`, if suspicion > 0 then { over = guard, column = sign } else nil)
		highest, worst = math.max(highest, suspicion), if RANKS[alertness] > RANKS[worst] then alertness else worst
	end
	game:draw("cones", cones)

	local color = senses.COLORS[worst]
	local meter: { Widget } = { { key = `heist-{worst}`, color = color, align = "center" } }
	ui.add(meter, { bar = highest, color = color, width = 220 })
	game:hud("suspicion", { anchor = "top", panel = meter })
end

local function show_boss(game: Game)
	local panel: { Widget } = {}
	for _, boss in game:entities { tag = "boss" } do
		if boss.memory.alertness == "alerted" then
			ui.add(panel, { text = { kind = "character", id = boss.definition } })
			ui.add(panel, { bar = boss.health / boss.max_health, color = ui.BAD, width = 220 })
		end
	end
	game:hud("boss", if #panel > 0 then { anchor = "top_right", panel = panel } else nil)
end

local function show_thief(game: Game, player: number)
	local thief = game:controlled(player)
	local goal, victim = thief and thieves.goal(thief), thief and thieves.victim(thief)
	game:hud("arrow", if goal then { arrow = goal, color = ui.GOLD } else nil, player)
	local can_knock_out = victim and thief and thieves.is_unaware(victim) and thieves.wait_left(thief, "blow") == 0
	game:hud("prompt", if can_knock_out then { over = thief, key = "heist-strike", color = ui.GOOD } else nil, player)

	local pebble = if thief then 1 - thieves.wait_left(thief, "pebble") / game.params.pebble.cooldown else 0
	local help: { Widget } = {
		{ key = "heist-help-hide", color = ui.DIM },
		{ key = "heist-help-run", color = ui.DIM },
		{ key = "heist-help-strike", color = ui.DIM },
		{ row = { { key = "heist-pebble", color = ui.DIM }, { bar = pebble, color = ui.GOOD, width = 60, height = 8 } } },
	}
	game:hud("help", { anchor = "bottom_right", panel = help }, player)
end

local function tick(game: Game)
	if game.tick % REFRESH_TICKS ~= 1 then
		return
	end
	local loot = { stolen = game.memory.stolen, all = game.params.loot }
	local goal = if loot.stolen >= loot.all then "heist-escape" else "heist-steal"
	local panel: { Widget } = { { key = goal, color = ui.GOLD, scale = 1.2 }, { key = "heist-loot", args = loot } }
	game:hud("goal", { anchor = "top_left", panel = panel })
	show_guards(game)
	show_boss(game)
	for _, player in game:players() do
		show_thief(game, player)
	end
end

local handlers: Handlers = { tick = tick }

return handlers
