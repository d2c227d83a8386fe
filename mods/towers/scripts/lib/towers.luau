--!strict
-- Building, upgrading and selling. A tower's plot, plinth and turret each have it in their `memory`.

local route = require("./route")
local state = require("./state")

type Tower = state.Tower

local towers = {}

-- From a plot to the middle of its turret.
towers.HEIGHT = vector.create(0, 1.65, 0)
-- A pest this near the middle of a plot would be caught inside the plinth.
local ELBOW_ROOM = 1.5

-- The fields that content/towers.toml adds to a vehicle.
function towers.fields(id: string): { price: number, tier: number, upgrade: string?, plinth: string }
	return content.get("vehicle", id).ext.towers
end

function towers.weapon(id: string): { damage: number, range: number }
	return content.get("weapon", content.get("vehicle", id).weapons[1])
end

-- The first tiers, cheapest first.
function towers.for_sale(): { string }
	local ids = table.clone(content.list("vehicle", "towers_tower"))
	table.sort(ids, function(a, b)
		return towers.fields(a).price < towers.fields(b).price
	end)
	return ids
end

function towers.at(entity: Entity?): Tower?
	return if entity and entity.valid then entity.memory.tower else nil
end

function towers.can_afford(game: Game, id: string): boolean
	return state.of(game).gold >= towers.fields(id).price
end

function towers.refund(game: Game, tower: Tower): number
	return math.floor(tower.cost * game.params.refund)
end

-- The key of the message that says why a tower cannot be built on a tile, or nil if it can.
function towers.objection(game: Game, id: string, tile: Entity): string?
	if not tile:has_tag("plot") then
		return "towers-only-lawn"
	elseif not towers.can_afford(game, id) then
		return "towers-too-poor"
	elseif #game:near(tile.position, ELBOW_ROOM, { team = state.PESTS }) > 0 then
		return "towers-occupied"
	elseif not route.around(game, towers.fields(id).plinth, tile.position) then
		return "towers-blocks"
	end
	return nil
end

local function buy(game: Game, id: string, plot: Entity, replaced: Tower?): Tower
	local fields = towers.fields(id)
	local tower: Tower = {
		first_tier = if replaced then replaced.first_tier else id,
		plot = plot,
		plinth = game:spawn("prop", fields.plinth, { position = plot.position, team = state.KEEPERS }),
		turret = game:spawn("vehicle", id, { position = plot.position + towers.HEIGHT, team = state.KEEPERS }),
		cost = fields.price + (if replaced then replaced.cost else 0),
	}
	plot.memory.tower, tower.plinth.memory.tower, tower.turret.memory.tower = tower, tower, tower
	state.of(game).gold -= fields.price
	return tower
end

-- Takes a tower away, and gives back so much gold.
function towers.remove(game: Game, tower: Tower, gold: number)
	state.of(game).gold += gold
	tower.plot.memory.tower = nil
	tower.plinth:remove()
	tower.turret:remove()
end

function towers.build(game: Game, id: string, plot: Entity)
	buy(game, id, plot)
	game:effect("dust", plot.position)
end

function towers.upgrade(game: Game, tower: Tower)
	local id = towers.fields(tower.turret.definition).upgrade
	if id and towers.can_afford(game, id) then
		towers.remove(game, tower, 0)
		game:effect("upgrade", buy(game, id, tower.plot, tower).turret.position)
	end
end

function towers.sell(game: Game, tower: Tower)
	towers.remove(game, tower, towers.refund(game, tower))
	game:effect("dust", tower.plot.position)
end

return towers
