--!strict
-- Technologies: what they unlock, and paying for them.

local rules = require("./rules")
local state = require("./state")

type Empire = state.Empire
type Rules = rules.Rules

local research = {}

-- Whether something that names this technology, or none, is unlocked. One that a mod has removed bars nothing.
function research.has(all: Rules, empire: Empire, technology: string?): boolean
	return technology == nil or empire.known[technology] == true or all.technologies[technology] == nil
end

function research.has_recipe(all: Rules, empire: Empire, recipe: rules.Recipe): boolean
	return research.has(all, empire, recipe.technology)
		and research.has(all, empire, all.buildings[recipe.building].technology)
end

-- Whether it could be started now.
function research.is_open(all: Rules, empire: Empire, technology: rules.Technology): boolean
	for _, earlier in technology.requires do
		if not research.has(all, empire, earlier) then
			return false
		end
	end
	return not empire.known[technology.id]
end

-- The sum of one field, such as "range", over all that is known.
function research.bonus(all: Rules, empire: Empire, field: string): number
	local sum = 0
	for id in empire.known do
		local technology: any = all.technologies[id]
		sum += if technology then technology[field] else 0
	end
	return sum
end

-- From 0 to 1.
function research.progress(empire: Empire, technology: rules.Technology): number
	return math.min(1, rules.total(empire.studied[technology.id] or {}) / math.max(rules.total(technology.cost), 1e-9))
end

-- Spends what the colonies have. Knowledge needs no freighter. Returns the technology if that finishes it.
function research.advance(all: Rules, empire: Empire): string?
	local technology = if empire.researching then all.technologies[empire.researching] else nil
	if not technology then
		empire.researching = nil
		return nil
	end
	local paid = empire.studied[technology.id] or {}
	empire.studied[technology.id] = paid
	local is_done = true
	for id, cost in technology.cost do
		local left = cost - (paid[id] or 0)
		for _, colony in empire.colonies do
			local taken = math.min(left, colony.stock[id] or 0)
			if taken > 0 then
				colony.stock[id] -= taken
				colony.used[id] = (colony.used[id] or 0) + taken
				left -= taken
			end
		end
		paid[id], is_done = cost - left, is_done and left <= 1e-6
	end
	if not is_done then
		return nil
	end
	empire.known[technology.id], empire.researching = true, nil
	empire.studied[technology.id] = nil
	return technology.id
end

return research
