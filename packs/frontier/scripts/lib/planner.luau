--!strict
-- Works out what an empire is shortest of, and where to make more. It knows no resource by name, so it uses what mods add.

local economy = require("./economy")
local empires = require("./empires")
local fleet = require("./fleet")
local orders = require("./orders")
local research = require("./research")
local rules = require("./rules")
local state = require("./state")

type Amounts = rules.Amounts
type Colony = state.Colony
type Empire = state.Empire
type Recipe = rules.Recipe
type Rules = rules.Rules

local planner = {}

-- Within its horizon it expects to put up each sort of building, and to found a colony, this many times.
local BUILDINGS_EACH, COLONIES = 2, 5
-- It builds no more of something once it can make this fraction of what it wants.
local ENOUGH = 0.9
-- It looks for a planet to settle among this many stars near each of its first colonies.
local STARS_CONSIDERED, COLONIES_CONSIDERED = 25, 12

local function all_in(amounts: Amounts, set: { [string]: any }): boolean
	for id in amounts do
		if not set[id] then
			return false
		end
	end
	return true
end

-- The resources that can be made by the recipes that `usable` accepts: each with a recipe for it, and all of them in an
-- order in which inputs come before what they go into.
function planner.makeable(all: Rules, usable: (Recipe) -> boolean): ({ [string]: Recipe }, { string })
	local how, order = {}, {}
	repeat
		local before = #order
		for _, recipe in all.recipes do
			for id in recipe.outputs do
				if not how[id] and all_in(recipe.inputs, how) and usable(recipe) then
					how[id] = recipe
					table.insert(order, id)
				end
			end
		end
	until #order == before
	return how, order
end

-- The resources that the empire's finished buildings can make from start to end.
function planner.supplied(all: Rules, empire: Empire): { [string]: Recipe }
	local running = {}
	for _, colony in empire.colonies do
		for _, plot in colony.plots do
			running[plot.recipe or ""] = running[plot.recipe or ""] or not plot.paid
		end
	end
	return (planner.makeable(all, function(recipe: Recipe): boolean
		return running[recipe.id] == true
	end))
end

-- The cheapest technology that can be started and paid for.
function planner.next_technology(all: Rules, empire: Empire): string?
	local supplied, best, least = planner.supplied(all, empire), nil, math.huge
	for id, technology in all.technologies do
		local cost = rules.total(technology.cost)
		if cost < least and research.is_open(all, empire, technology) and all_in(technology.cost, supplied) then
			best, least = id, cost
		end
	end
	return best
end

-- What the empire would like to make each second, before counting what goes into it.
local function goals(game: Game, all: Rules, empire: Empire, horizon: number): Amounts
	local wanted = rules.amounts(game.params.colony_ship.cost, COLONIES / horizon)
	for _, building in all.buildings do
		if building.wins or research.has(all, empire, building.technology) then
			rules.add(wanted, building.cost, (if building.wins then 1 else BUILDINGS_EACH) / horizon)
		end
	end
	for id, technology in all.technologies do
		if not empire.known[id] then
			rules.add(wanted, technology.cost, 1 / horizon)
		end
	end
	return wanted
end

-- What its buildings, finished or not, could make each second.
local function capacity(all: Rules, empire: Empire): Amounts
	local pace, able = 1 + research.bonus(all, empire, "pace"), {}
	for _, colony in empire.colonies do
		for _, plot in colony.plots do
			local recipe = if plot.recipe then all.recipes[plot.recipe] else nil
			if recipe then
				rules.add(able, recipe.outputs, economy.full_pace(colony, recipe, pace))
			end
		end
	end
	return able
end

-- The recipes that the empire needs more of, the scarcest first. One whose inputs nothing makes yet has to wait.
function planner.shortages(game: Game, all: Rules, empire: Empire, horizon: number): { string }
	local how, order = planner.makeable(all, function(recipe: Recipe): boolean
		return research.has_recipe(all, empire, recipe)
	end)
	local wanted, able = goals(game, all, empire, horizon), capacity(all, empire)
	local short, cover, rank = {}, {}, {}
	for place = #order, 1, -1 do
		local id = order[place]
		local recipe, rate = how[id], wanted[id] or 0
		if rate > 0 then
			rules.add(wanted, recipe.inputs, rate / recipe.outputs[id])
			if (able[id] or 0) < rate * ENOUGH and all_in(recipe.inputs, able) and not cover[recipe.id] then
				table.insert(short, recipe.id)
				cover[recipe.id], rank[recipe.id] = (able[id] or 0) / rate, rate
			end
		end
	end
	table.sort(short, function(one: string, other: string): boolean
		if cover[one] ~= cover[other] then
			return cover[one] < cover[other]
		end
		return if rank[one] ~= rank[other] then rank[one] > rank[other] else one < other
	end)
	return short
end

-- Whether a building can be paid for: from what is being made, or else from what is here.
local function can_afford(building: rules.Building, colony: Colony, supplied: { [string]: any }): boolean
	for id, amount in building.cost do
		if not supplied[id] and (colony.stock[id] or 0) < amount then
			return false
		end
	end
	return true
end

-- The building that adds most to `field`, of those that stand alone and can be paid for.
local function best_for(all: Rules, empire: Empire, colony: Colony, field: string, supplied: any): rules.Building?
	local best: any = nil
	for _, building in all.buildings :: { [string]: any } do
		local is_better = not building.hosts and building[field] > (if best then best[field] else 0)
		if is_better and research.has(all, empire, building.technology) and can_afford(building, colony, supplied) then
			best = building
		end
	end
	return best
end

-- The power, housing and port that a colony lacks, or would once it had `extra` too. Nil if they would not all fit.
function planner.support(
	game: Game,
	all: Rules,
	empire: Empire,
	colony: Colony,
	extra: orders.Plan?,
	supplied: any
): { orders.Plan }?
	local trial: any = { plots = table.clone(colony.plots), stock = colony.stock }
	local plans: { orders.Plan } = {}
	local function add(plan: orders.Plan)
		table.insert(plans, plan)
		table.insert(trial.plots, plan)
	end
	if extra then
		add(extra)
	end
	while #trial.plots <= colony.slots do
		local supply, demand = economy.balance(game, all, trial, true)
		local lack = if demand.power > supply.power
			then "power"
			elseif demand.workers > supply.workers then "workers"
			elseif
				supply.freight == 0 and #trial.plots > 2 or supply.freight == 0 and colony ~= empire.colonies[1]
			then "freight"
			else nil
		local cure = if lack then best_for(all, empire, colony, lack, supplied) else nil
		if not cure then
			return plans
		end
		add({ building = cure.id })
	end
	return nil
end

-- How well a colony suits a recipe: a rich deposit, or else inputs close at hand. Deposits' slots are kept for mining.
local function suitability(all: Rules, colony: Colony, recipe: Recipe?): number
	if recipe and recipe.deposit then
		return colony.deposits[recipe.deposit]
	end
	local score = (colony.slots - #colony.plots) / colony.slots
	for _, plot in colony.plots do
		local neighbour = if plot.recipe then all.recipes[plot.recipe] else nil
		for id in if neighbour then neighbour.outputs else {} do
			score += if recipe and recipe.inputs[id] then 0.5 else 0
		end
	end
	return score
end

-- Starts `plan`, with what must support it, at the best colony that has room. Returns "built", or else why not:
-- "no room" or "too dear".
function planner.place(game: Game, all: Rules, empire: Empire, plan: orders.Plan): string
	local supplied, recipe = planner.supplied(all, empire), if plan.recipe then all.recipes[plan.recipe] else nil
	local best, best_plans, best_score, outcome = nil, {}, -1, "no room"
	for _, colony in empire.colonies do
		local plans = not orders.why_not_build(all, empire, colony, plan)
			and planner.support(game, all, empire, colony, plan, supplied)
		if plans and not can_afford(all.buildings[plan.building], colony, supplied) then
			outcome = "too dear"
		elseif plans and suitability(all, colony, recipe) > best_score then
			best, best_plans, best_score = colony, plans, suitability(all, colony, recipe)
		end
	end
	if not best then
		return outcome
	end
	for _, each in best_plans do
		orders.build(all, empire, best, each)
	end
	return "built"
end

-- The stars in range of the empire, each once, nearest to its oldest colonies first.
function planner.stars_in_range(game: Game, all: Rules, empire: Empire, each: number): { number }
	local range, stars, seen = fleet.range(game, all, empire), {}, {}
	for index = 1, math.min(#empire.colonies, COLONIES_CONSIDERED) do
		for _, star in game:stars_near(empire.colonies[index].position, range, each) do
			if not seen[star] then
				seen[star] = true
				table.insert(stars, star)
			end
		end
	end
	return stars
end

-- The best free planet that has been surveyed: roomy, near, and with `deposit` if one is named.
function planner.best_planet(game: Game, all: Rules, empire: Empire, deposit: string?): Spot?
	local claims, home, best, best_score = state.of(game).claims, empire.colonies[1].position, nil, 0
	for star in empire.surveyed do
		local nearness = 1 / (1 + vector.magnitude(game:star(star).position - home) / game.params.range / 2)
		for _, found in state.bodies(game, star) do
			local worth = if deposit then found.body.deposits[deposit] or 0 else 1
			local score = empires.slots(game, found.spot, found.body)
				* nearness
				* worth
				* (3 + rules.total(found.body.deposits))
			if
				score > best_score
				and not claims[state.key(found.spot)]
				and not orders.why_not_settle(game, all, empire, found.spot)
			then
				best, best_score = found.spot, score
			end
		end
	end
	return best
end

-- The nearest star that is yet to be surveyed. Unless `is_urgent`, only the closest are worth a probe.
function planner.next_survey(game: Game, all: Rules, empire: Empire, is_urgent: boolean): number?
	if not is_urgent and #empire.colonies > COLONIES_CONSIDERED then
		return nil
	end
	for _, star in
		planner.stars_in_range(game, all, empire, if is_urgent then STARS_CONSIDERED * 8 else STARS_CONSIDERED / 5)
	do
		if not orders.why_not_survey(game, all, empire, star) then
			return star
		end
	end
	return nil
end

return planner
