--!strict
-- The resources, recipes, buildings and technologies in force. Read them afresh for each piece of work, and keep only
-- ids in memory: then a mod can add or remove any of them in the middle of a match.

local rules = {}

-- How much of each resource, by its whole id.
export type Amounts = { [string]: number }

export type Recipe = {
	id: string,
	building: string,
	deposit: string?,
	technology: string?,
	-- For each second of work.
	inputs: Amounts,
	outputs: Amounts,
}

export type Building = {
	id: string,
	cost: Amounts,
	seconds: number,
	power: number,
	workers: number,
	storage: number,
	freight: number,
	wins: boolean,
	technology: string?,
	-- Whether some recipe runs in it.
	hosts: boolean,
}

export type Technology = {
	id: string,
	cost: Amounts,
	requires: { string },
	range: number,
	speed: number,
	probes: number,
	pace: number,
}

export type Rules = {
	-- In the order of panels.
	resources: { string },
	has: { [string]: boolean },
	recipes: { [string]: Recipe },
	buildings: { [string]: Building },
	technologies: { [string]: Technology },
}

-- A map of amounts as TOML has it, with its keys made whole and its values times `factor`.
function rules.amounts(written: { [string]: number }, factor: number?): Amounts
	local amounts = {}
	for key, amount in written do
		amounts[if string.find(key, ":", 1, true) then key else `frontier:{key}`] = amount * (factor or 1)
	end
	return amounts
end

function rules.total(amounts: Amounts): number
	local total = 0
	for _, amount in amounts do
		total += amount
	end
	return total
end

-- Adds `amounts`, times `factor`, to `into`.
function rules.add(into: Amounts, amounts: Amounts, factor: number?)
	for id, amount in amounts do
		into[id] = (into[id] or 0) + amount * (factor or 1)
	end
end

local function read_resources(): ({ string }, { [string]: boolean })
	local ids, has = table.clone(content.list("resource")), {}
	local order: { [string]: number } = {}
	for _, id in ids do
		has[id], order[id] = true, content.get("resource", id).order
	end
	table.sort(ids, function(one: string, other: string): boolean
		return if order[one] == order[other] then one < other else order[one] < order[other]
	end)
	return ids, has
end

local function all_exist(amounts: Amounts, has: { [string]: boolean }): boolean
	for id in amounts do
		if not has[id] then
			return false
		end
	end
	return true
end

-- A recipe whose building or any of whose resources has gone is left out.
function rules.read(): Rules
	local resources, has = read_resources()
	local read: Rules = { resources = resources, has = has, recipes = {}, buildings = {}, technologies = {} }
	for _, id in content.list("building") do
		local building = table.clone(content.get("building", id))
		building.id, building.cost, building.hosts = id, rules.amounts(building.cost), false
		read.buildings[id] = building
	end
	for _, id in content.list("technology") do
		local technology = table.clone(content.get("technology", id))
		technology.id, technology.cost = id, rules.amounts(technology.cost)
		read.technologies[id] = technology
	end
	for _, id in content.list("recipe") do
		local recipe = table.clone(content.get("recipe", id))
		recipe.id = id
		recipe.inputs, recipe.outputs =
			rules.amounts(recipe.inputs, 1 / recipe.seconds), rules.amounts(recipe.outputs, 1 / recipe.seconds)
		local building = read.buildings[recipe.building]
		if building then
			building.hosts = true
			read.recipes[id] = if all_exist(recipe.inputs, has) and all_exist(recipe.outputs, has)
				then recipe
				else nil :: any
		end
	end
	return read
end

return rules
