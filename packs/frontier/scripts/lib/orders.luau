--!strict
-- All that a ruler can do. The panels and the AI both come through here, so neither can do what the other cannot.
--
-- Each `why_not_…` returns the key of a message that says why an order would be refused, or nil.

local fleet = require("./fleet")
local research = require("./research")
local rules = require("./rules")
local state = require("./state")

type Colony = state.Colony
type Empire = state.Empire
type Rules = rules.Rules

local orders = {}

-- A building, and the recipe that it is for if it is for one.
export type Plan = { building: string, recipe: string? }

function orders.why_not_build(all: Rules, empire: Empire, colony: Colony, plan: Plan): string?
	local building, recipe = all.buildings[plan.building], if plan.recipe then all.recipes[plan.recipe] else nil
	if not building or building.hosts ~= (recipe ~= nil) or (recipe and recipe.building ~= plan.building) then
		return "frontier-gone"
	elseif
		not research.has(all, empire, building.technology) or (recipe and not research.has_recipe(all, empire, recipe))
	then
		return "frontier-not-researched"
	elseif recipe and recipe.deposit and not colony.deposits[recipe.deposit] then
		return "frontier-no-deposit"
	end
	return if #colony.plots >= colony.slots then "frontier-no-slot" else nil
end

function orders.build(all: Rules, empire: Empire, colony: Colony, plan: Plan): boolean
	if orders.why_not_build(all, empire, colony, plan) then
		return false
	end
	local site: state.Plot = { building = plan.building, recipe = plan.recipe, paid = {}, pace = 0 }
	table.insert(colony.plots, site)
	return true
end

-- Frees a slot, and gives back all that was paid for it. So no mistake is for ever.
function orders.demolish(all: Rules, colony: Colony, slot: number)
	local plot = if colony.plots[slot] then table.remove(colony.plots, slot) else nil
	local building = if plot then all.buildings[plot.building] else nil
	if plot then
		rules.add(colony.stock, plot.paid or (if building then building.cost else {}))
	end
end

function orders.research(all: Rules, empire: Empire, id: string): boolean
	local is_open = all.technologies[id] ~= nil and research.is_open(all, empire, all.technologies[id])
	empire.researching = if is_open then id else empire.researching
	return is_open
end

local function is_in_range(game: Game, all: Rules, empire: Empire, star: number): boolean
	local _, distance = fleet.nearest_colony(game, empire, star)
	return distance <= fleet.range(game, all, empire)
end

function orders.why_not_survey(game: Game, all: Rules, empire: Empire, star: number): string?
	if empire.surveyed[star] or fleet.bound_for(empire, "survey", star) then
		return "frontier-probe-on-way"
	elseif not is_in_range(game, all, empire, star) then
		return "frontier-out-of-range"
	end
	return if fleet.idle_probes(game, all, empire) <= 0 then "frontier-no-probe" else nil
end

function orders.survey(game: Game, all: Rules, empire: Empire, star: number): boolean
	if orders.why_not_survey(game, all, empire, star) then
		return false
	end
	fleet.launch(game, all, empire, "survey", (fleet.nearest_colony(game, empire, star)), { star = star }, {})
	return true
end

function orders.why_not_settle(game: Game, all: Rules, empire: Empire, spot: Spot): string?
	local claim = state.of(game).claims[state.key(spot)]
	if claim then
		return if claim == empire.team then "frontier-ship-on-way" else "frontier-claimed"
	elseif not empire.surveyed[spot.star] or not state.body(game, spot) then
		return "frontier-not-surveyed"
	end
	return if is_in_range(game, all, empire, spot.star) then nil else "frontier-out-of-range"
end

-- Claims a planet, and starts a colony ship at the empire's first colony.
function orders.settle(game: Game, all: Rules, empire: Empire, spot: Spot): boolean
	if orders.why_not_settle(game, all, empire, spot) then
		return false
	end
	state.of(game).claims[state.key(spot)] = empire.team
	local expedition: state.Expedition = { to = spot, paid = {}, worked = 0 }
	table.insert(empire.colonies[1].expeditions, expedition)
	return true
end

return orders
