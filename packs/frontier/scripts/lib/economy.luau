--!strict
-- One second in the life of a colony: building, then production. Work flows evenly, and does not come in batches.

local rules = require("./rules")
local state = require("./state")

type Amounts = rules.Amounts
type Colony = state.Colony
type Plot = state.Plot
type Rules = rules.Rules

local economy = {}

-- While a site anywhere in the empire waits for a resource, recipes leave this much of it in each colony for freighters
-- to take. Otherwise a factory next to the smelter would eat every bar of steel.
local RESERVE = 40
local EPSILON = 1e-6

-- What a colony's buildings supply and demand. With `planned`, the unfinished count too.
function economy.balance(game: Game, all: Rules, colony: Colony, planned: boolean?)
	local hub = game.params.hub
	local supply = { power = hub.power, workers = hub.workers, storage = hub.storage, freight = 0 }
	local demand = { power = 0, workers = 0 }
	for _, plot in colony.plots do
		local building = all.buildings[plot.building]
		if building and (planned or not plot.paid) then
			supply.power += math.max(building.power, 0)
			supply.workers += math.max(building.workers, 0)
			supply.storage += building.storage
			supply.freight += building.freight
			demand.power += math.max(-building.power, 0)
			demand.workers += math.max(-building.workers, 0)
		end
	end
	return supply, demand
end

-- Moves stock into `paid`, and notes what is still owed. Returns a resource that is lacking, if any is.
function economy.pay(colony: Colony, cost: Amounts, paid: Amounts): string?
	local lacking = nil
	for id, amount in cost do
		local left = amount - (paid[id] or 0)
		local taken = math.clamp(left, 0, colony.stock[id] or 0)
		if taken > 0 then
			colony.stock[id] -= taken
			paid[id] = (paid[id] or 0) + taken
		end
		if left - taken > EPSILON then
			colony.owed[id] = (colony.owed[id] or 0) + left - taken
			lacking = lacking or id
		end
	end
	return lacking
end

-- Returns true if this second finishes it.
local function construct(colony: Colony, plot: Plot, building: rules.Building, paid: Amounts): boolean
	local lacking = economy.pay(colony, building.cost, paid)
	plot.hitch = if lacking then { cause = "cost", resource = lacking } else nil
	if lacking then
		return false
	end
	plot.worked = (plot.worked or 0) + 1
	if (plot.worked or 0) < building.seconds then
		return false
	end
	plot.paid, plot.worked = nil, nil
	return true
end

-- The multiple of a recipe's rates at which a plot works when nothing holds it back.
function economy.full_pace(colony: Colony, recipe: rules.Recipe, pace: number): number
	return pace * (if recipe.deposit then colony.deposits[recipe.deposit] or 0 else 1)
end

local function produce(colony: Colony, plot: Plot, recipe: rules.Recipe, full: number, owed: Amounts)
	local stock, supply, demand = colony.stock, colony.supply, colony.demand
	local pace, hitch: state.Hitch? = 1, nil
	local function limit(most: number, cause: any, resource: string?)
		if most < pace - EPSILON then
			pace, hitch = math.max(most, 0), { cause = cause, resource = resource }
		end
	end
	limit(supply.power / math.max(demand.power, EPSILON), "power")
	limit(supply.workers / math.max(demand.workers, EPSILON), "workers")
	for id, rate in recipe.inputs do
		colony.appetite[id] = (colony.appetite[id] or 0) + rate * full
		limit(((stock[id] or 0) - math.min(owed[id] or 0, RESERVE)) / (rate * full), "input", id)
	end
	for id, rate in recipe.outputs do
		limit((supply.storage - (stock[id] or 0)) / (rate * full), "storage", id)
	end
	plot.pace, plot.hitch = pace, hitch

	local work = pace * full
	for id, rate in recipe.inputs do
		stock[id], colony.used[id] = math.max(0, (stock[id] or 0) - rate * work), (colony.used[id] or 0) + rate * work
	end
	for id, rate in recipe.outputs do
		stock[id], colony.made[id] = (stock[id] or 0) + rate * work, (colony.made[id] or 0) + rate * work
	end
end

-- `pace` is the empire's, and `owed` is what all its sites were waiting for a second ago. Returns the buildings that
-- have just been finished.
function economy.advance(game: Game, all: Rules, colony: Colony, pace: number, owed: Amounts): { rules.Building }
	colony.made, colony.used, colony.owed, colony.appetite = {}, {}, {}, {}
	local finished = {}
	for _, plot in colony.plots do
		local building, paid = all.buildings[plot.building], plot.paid
		if building and paid and construct(colony, plot, building, paid) then
			table.insert(finished, building)
		end
	end
	colony.supply, colony.demand = economy.balance(game, all, colony)
	for _, plot in colony.plots do
		local recipe = if plot.recipe then all.recipes[plot.recipe] else nil
		local full = if recipe then economy.full_pace(colony, recipe, pace) else 0
		if not all.buildings[plot.building] or (plot.recipe and full == 0) then
			-- Its mod has gone. It waits, and works again if the mod returns.
			plot.pace, plot.hitch = 0, { cause = "missing" }
		elseif recipe and not plot.paid then
			produce(colony, plot, recipe, full, owed)
		elseif not plot.paid then
			plot.pace, plot.hitch = 1, nil
		end
	end
	return finished
end

return economy
