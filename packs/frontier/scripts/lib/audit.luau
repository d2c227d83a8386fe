--!strict
-- Finds whatever can never be made, built or researched under the definitions in force.

local planner = require("./planner")
local rules = require("./rules")

local audit = {}

-- The deposits that some planet of a galaxy can have.
local function deposits(): { [string]: boolean }
	local found = {}
	for _, id in content.list("planet") do
		local planet = content.get("planet", id)
		local occurs = planet.moon_weight > 0 or math.max(0, table.unpack(planet.distribution)) > 0
		for key, deposit in planet.deposits do
			found[key] = found[key] or (occurs and deposit.chance > 0)
		end
	end
	return found
end

local function lacking(amounts: rules.Amounts, have: { [string]: any }): string?
	for id in amounts do
		if not have[id] then
			return id
		end
	end
	return nil
end

-- One sentence for each thing that is out of reach, with the first cause. `at_start` is what an empire starts with.
function audit.problems(all: rules.Rules, at_start: rules.Amounts): { string }
	local occurring, known, made: { [string]: any } = deposits(), {}, {}
	local function locked(technology: string?): string?
		return if technology and all.technologies[technology] and not known[technology] then technology else nil
	end
	local function bars_building(building: rules.Building): string?
		local have: { [string]: any } = table.clone(made)
		for id in at_start do
			have[id] = all.has[id]
		end
		return locked(building.technology) or lacking(building.cost, have)
	end
	local function bars_recipe(recipe: rules.Recipe): string?
		local deposit = if recipe.deposit and not occurring[recipe.deposit]
			then `a deposit of {recipe.deposit}`
			else nil
		return deposit
			or locked(recipe.technology)
			or (if bars_building(all.buildings[recipe.building]) then recipe.building else nil)
	end
	local function bars_technology(technology: rules.Technology): string?
		for _, earlier in technology.requires do
			if locked(earlier) then
				return earlier
			end
		end
		return lacking(technology.cost, made)
	end

	local reached = -1
	repeat
		local before, how, order =
			reached, planner.makeable(all, function(recipe: rules.Recipe): boolean
				return not bars_recipe(recipe)
			end)
		made, reached = how, #order
		for id, technology in all.technologies do
			known[id] = not bars_technology(technology)
			reached += if known[id] then 1 else 0
		end
	until reached == before

	local problems = {}
	local function note(kind: string, id: string, cause: string?)
		if cause then
			table.insert(problems, `{kind} {id} needs {cause}`)
		end
	end
	for _, id in all.resources do
		note("resource", id, if made[id] then nil else "a recipe that can run")
	end
	for _, id in content.list("recipe") do
		local recipe = all.recipes[id]
		note(
			"recipe",
			id,
			if recipe
				then bars_recipe(recipe) or lacking(recipe.inputs, made)
				else "a resource or building that is not in the game"
		)
	end
	for id, building in all.buildings do
		note("building", id, locked(building.technology) or lacking(building.cost, made))
	end
	for id, technology in all.technologies do
		note("technology", id, bars_technology(technology))
	end
	return problems
end

return audit
