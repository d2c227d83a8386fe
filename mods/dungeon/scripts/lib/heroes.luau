--!strict
-- A hero's level and bag. They live in `game.storage`, and so outlast the level and the match.

local news = require("./news")
local ui = require("@base/ui")

local heroes = {}

-- `bag` counts items by their whole ids.
export type Sheet = { level: number, experience: number, bag: { [string]: number }, wielded: string }

-- What each level adds to health and damage.
local GROWTH = 0.08

function heroes.sheet(game: Game, player: number): Sheet
	-- Storage is merged by its top-level keys, so each hero has one.
	local key, dagger = `hero {player}`, pack.id("dagger")
	game.storage[key] = game.storage[key] or { level = 1, experience = 0, bag = { [dagger] = 1 }, wielded = dagger }
	return game.storage[key]
end

function heroes.needed(sheet: Sheet): number
	return 20 + 25 * sheet.level
end

function heroes.strength(sheet: Sheet): number
	return 1 + GROWTH * (sheet.level - 1)
end

-- Brings a player's character up to date with their sheet. An item whose mod has gone waits in the bag.
function heroes.outfit(game: Game, player: number)
	local hero, sheet = game:controlled(player), heroes.sheet(game, player)
	if not hero then
		return
	end
	hero:modify("level", { health = heroes.strength(sheet), damage = heroes.strength(sheet) })
	for id in sheet.bag do
		local item = content.get("item", id)
		if item and next(item.modifiers) then
			hero:modify(id, item.modifiers)
		elseif item and id == sheet.wielded then
			hero:equip(item.weapon)
		end
	end
end

-- Only what is used up stacks. A new weapon goes straight into the hand.
function heroes.give(game: Game, player: number, name: string)
	local id = pack.id(name)
	local sheet, item = heroes.sheet(game, player), content.get("item", id)
	if item.weapon and not sheet.bag[id] then
		sheet.wielded = id
	end
	sheet.bag[id] = if item.heals > 0 then (sheet.bag[id] or 0) + 1 else 1
	heroes.outfit(game, player)
	local found: Widget = { key = "dungeon-found", args = { name = { kind = "item", id = id } }, color = ui.GOLD }
	local hint: Widget = { text = { kind = "item", id = id, field = "description" }, color = ui.DIM }
	news.tell(game, player, { row = { found, hint } })
end

-- Wields or drinks an item, if the player has it.
function heroes.use(game: Game, player: number, id: string)
	local hero, sheet = game:controlled(player), heroes.sheet(game, player)
	local item = sheet.bag[id] and content.get("item", id)
	if hero and item and item.weapon then
		sheet.wielded = id
		heroes.outfit(game, player)
	elseif hero and item and item.heals > 0 and hero.health < hero.max_health then
		local bag: { [string]: number? } = sheet.bag :: any
		bag[id] = if sheet.bag[id] > 1 then sheet.bag[id] - 1 else nil
		hero.health = math.min(hero.health + item.heals * hero.max_health, hero.max_health)
		game:effect("healing", hero.center)
	end
end

function heroes.earn(game: Game, player: number, experience: number)
	local hero, sheet = game:controlled(player), heroes.sheet(game, player)
	sheet.experience += experience
	while sheet.experience >= heroes.needed(sheet) do
		sheet.experience -= heroes.needed(sheet)
		sheet.level += 1
		heroes.outfit(game, player)
		news.tell(game, player, { key = "dungeon-level-up", args = { level = sheet.level }, color = ui.GOOD })
		if hero then
			hero.health = hero.max_health
			game:effect("level_up", hero.center)
		end
	end
end

return heroes
