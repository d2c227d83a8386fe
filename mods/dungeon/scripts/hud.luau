--!strict
-- The goal, the hero, the bag, a boss's health, and a prompt over what can be used.

local goals = require("@dungeon/goals")
local heroes = require("@dungeon/heroes")
local news = require("@dungeon/news")
local ui = require("@base/ui")

local REFRESH_TICKS = 6
local PROMPT_RANGE = 8
local BAG_COLUMNS = 4
local ASLANT = vector.create(1, 1, 0)

local function name_of(entity: Entity): Widget
	return { text = { kind = entity.kind, id = entity.definition } }
end

local function show_goal(game: Game)
	local name, entity = goals.current(game)
	local lines: { Widget } = {
		ui.with(name_of(assert(game:placed("rooms"))), { color = ui.DIM }),
		{ key = `dungeon-goal-{name}`, color = ui.GOLD, scale = 1.25 },
	}
	if game.mode == pack.id("main") and not game.storage.wins then
		ui.add(lines, { key = "dungeon-controls", color = ui.DIM })
	end
	game:hud("goal", if entity then { anchor = "top_left", panel = lines } else nil)
	-- A monster that is already fighting needs no arrow.
	game:hud("arrow", if entity and not entity.memory.target then { arrow = entity, color = ui.GOLD } else nil)
end

local function show_boss(game: Game)
	local panel: { Widget } = {}
	for _, entity in game:entities { tag = "boss" } do
		if entity.memory.target then
			ui.add(panel, name_of(entity))
			ui.add(panel, { bar = entity.health / entity.max_health, color = ui.BAD, width = 300 })
		end
	end
	game:hud("boss", if #panel > 0 then { anchor = "top_right", panel = panel } else nil)
end

local function hero_panel(game: Game, hero: Entity, sheet: heroes.Sheet): Widget
	local health = { health = math.ceil(hero.health), most = math.ceil(hero.max_health) }
	local lines: { Widget } = {
		{
			row = {
				{ key = "dungeon-level", args = { level = sheet.level }, color = ui.GOLD },
				{ bar = sheet.experience / heroes.needed(sheet), color = ui.GOLD, width = 120, height = 6 },
			},
		},
		{ key = "dungeon-health", args = health, scale = 1.3 },
		{ bar = hero.health / hero.max_health, color = "#ff4a5a", width = 200 },
		{ key = "dungeon-lives", args = { lives = game.memory.lives }, color = ui.DIM },
	}
	if sheet.bag[pack.id("potion")] then
		ui.add(lines, { key = "dungeon-drink", color = if hero.health < hero.max_health / 2 then ui.WARN else ui.DIM })
	end
	return { anchor = "bottom_left", panel = lines }
end

local function bag_slot(id: string, item: any, sheet: heroes.Sheet): Widget
	local weapon: string? = item.weapon
	local look: Miniature = if weapon then { kind = "weapon", id = weapon, forward = ASLANT } else { kind = "prop", id = item.look }
	local name: Widget = { text = { kind = "item", id = id } }
	local caption: Widget = if item.heals > 0 then { text = `×{sheet.bag[id]}` } else name
	return {
		button = id,
		selected = id == sheet.wielded,
		width = 70,
		children = { { model = look, scale = 0.45 }, ui.with(caption, { scale = 0.75 }) },
		tip = { column = { name, { text = { kind = "item", id = id, field = "description" }, color = ui.DIM } } },
	}
end

local function bag_panel(sheet: heroes.Sheet): Widget
	local rows: { { Widget } } = { {} }
	for id in sheet.bag do
		local item = content.get("item", id)
		if item then
			if #rows[#rows] == BAG_COLUMNS then
				rows[#rows + 1] = {}
			end
			ui.add(rows[#rows], bag_slot(id, item, sheet))
		end
	end
	return { anchor = "bottom_right", align = "center", panel = { { grid = rows } } }
end

local function show_prompts(game: Game, player: number, hero: Entity)
	local pointer, shapes = game:pointer(player), {} :: { Shape }
	for _, prop in hero:nearby(PROMPT_RANGE, { kind = "prop" }) do
		if prop.stats.prompt then
			local color = if pointer and pointer.entity == prop then "#ffffff" else ui.GOLD
			local label: Shape = { label = { key = prop.stats.prompt }, position = prop, color = color }
			table.insert(shapes, label)
		end
	end
	local target: Entity? = hero.memory.order and hero.memory.order.target
	if target and target.valid and target.max_health > 0 then
		local ring: Shape = { ring = target.radius + 0.35, position = target, width = 0.07, color = ui.GOLD }
		table.insert(shapes, ring)
	end
	game:draw("prompts", shapes, player)
end

local handlers: Handlers = {
	tick = function(game)
		if game.tick % REFRESH_TICKS ~= 1 then
			return
		end
		show_goal(game)
		show_boss(game)
		for _, player in game:players() do
			local hero, sheet = game:controlled(player), heroes.sheet(game, player)
			game:hud("hero", hero and hero_panel(game, hero, sheet), player)
			game:hud("bag", bag_panel(sheet), player)
			news.show(game, player)
			if hero then
				show_prompts(game, player, hero)
			end
		end
	end,
}

return handlers
