-- These read the definitions of every loaded pack, so `starloom test frontier` also checks a mod's.

local audit = require("@frontier/audit")
local planner = require("@frontier/planner")
local rules = require("@frontier/rules")

local function problems(all)
	return audit.problems(all, rules.amounts(content.get("mode", "frontier:main").params.home.stock))
end

test("everything can be made, built and researched", function(t)
	t:start("base:empty")
	local found = problems(rules.read())
	assert(#found == 0, `out of reach: {table.concat(found, "; ")}`)
end)

test("the audit names what hangs on a missing recipe", function(t)
	t:start("base:empty")
	local all = rules.read()
	for id, recipe in table.clone(all.recipes) do
		all.recipes[id] = if recipe.outputs["frontier:fuel"] then nil else recipe
	end
	local found = table.concat(problems(all), "; ")
	assert(found:find("resource frontier:fuel needs a recipe", 1, true), found)
	assert(not found:find("frontier:steel", 1, true), found)
end)

test("the megastructure needs a chain at least four steps deep", function(t)
	t:start("base:empty")
	local all, depth = rules.read(), {}
	local how, order = planner.makeable(all, function()
		return true
	end)
	for _, id in order do
		depth[id] = 0
		for input in how[id].inputs do
			depth[id] = math.max(depth[id], depth[input] + 1)
		end
	end
	local deepest = 0
	for _, building in all.buildings do
		for id in if building.wins then building.cost else {} do
			deepest = math.max(deepest, depth[id] or 0)
		end
	end
	assert(deepest >= 4, `it is {deepest} deep`)
end)
