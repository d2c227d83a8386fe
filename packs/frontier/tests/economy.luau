local orders = require("@frontier/orders")
local rules = require("@frontier/rules")

local STEEL, ORE = "frontier:steel", "frontier:iron_ore"

-- A match with no governors, so that the test gives every order to the first empire.
local function unruled(t)
	local game = t:start("frontier:main", { seed = 1 })
	for _, governor in game:entities() do
		governor:remove()
	end
	local empire = game.memory.empires[1]
	return game, empire, empire.colonies[1]
end

local function build(empire, colony, id)
	local all, whole = rules.read(), `frontier:{id}`
	local plan = if all.recipes[whole]
		then { building = all.recipes[whole].building, recipe = whole }
		else { building = whole }
	assert(orders.build(all, empire, colony, plan), `{id} was refused`)
	return colony.plots[#colony.plots]
end

-- Surveys the nearest star that has a planet, and settles that.
local function settle(t, game, empire)
	local stars = game:stars_near(empire.colonies[1].spot.star, game.params.range)
	local spot = { star = stars[2], planet = 1 }
	assert(
		orders.why_not_settle(game, rules.read(), empire, spot) == "frontier-not-surveyed",
		"an unknown planet could be settled"
	)
	assert(orders.survey(game, rules.read(), empire, spot.star), "no probe was sent")
	assert(
		orders.why_not_survey(game, rules.read(), empire, stars[3]) == "frontier-no-probe",
		"a second probe was sent"
	)
	t:run { seconds = 21 }
	empire.colonies[1].stock["frontier:parts"] = 10
	assert(orders.settle(game, rules.read(), empire, spot), "no colony ship was ordered")
	t:run { seconds = 32 }
	return assert(empire.colonies[2], "no colony was founded")
end

test("a smelter is paid for, built, and turns ore into steel", function(t)
	local _, empire, home = unruled(t)
	local before, smelter = home.stock[STEEL], build(empire, home, "steel")
	t:run { seconds = 2 }
	assert(smelter.paid and home.stock[STEEL] == before - 20, "it was not paid for")
	t:run { seconds = 10 }
	assert(not smelter.paid and home.made[STEEL] == 1 and home.used[ORE] == 1, "it does not run")
end)

test("a plot says what holds it back", function(t)
	local _, empire, home = unruled(t)
	local mill, laboratory = build(empire, home, "wire"), build(empire, home, "data")
	t:run { seconds = 10 }
	assert(
		mill.hitch.cause == "input" and mill.hitch.resource == "frontier:copper_ore",
		"the mill does not ask for ore"
	)
	assert(
		laboratory.hitch.cause == "cost" and laboratory.hitch.resource == "frontier:parts",
		"the site does not ask for parts"
	)
	t:run { seconds = 120 }
	assert(
		home.plots[1].hitch.cause == "storage" and home.stock[ORE] == home.supply.storage,
		"the mine's store is not full"
	)

	local smelter = build(empire, home, "steel")
	t:run { seconds = 10 }
	assert(smelter.hitch.cause == "power" and smelter.pace == 5 / 7, "power does not hold it back")
	build(empire, home, "solar_array")
	t:run { seconds = 8 }
	assert(smelter.hitch == nil, "the array did not help")
end)

test("slots, deposits and research limit what can be built", function(t)
	local _, empire, home = unruled(t)
	local all = rules.read()
	assert(
		orders.why_not_build(all, empire, home, { building = "frontier:mine", recipe = "frontier:silica" })
			== "frontier-no-deposit",
		"it mines what is not there"
	)
	assert(
		orders.why_not_build(all, empire, home, { building = "frontier:star_loom" }) == "frontier-not-researched",
		"it needs no research"
	)
	while #home.plots < home.slots do
		build(empire, home, "depot")
	end
	assert(
		orders.why_not_build(all, empire, home, { building = "frontier:depot" }) == "frontier-no-slot",
		"it builds past the last slot"
	)
end)

test("pulling a building down gives back its cost", function(t)
	local _, empire, home = unruled(t)
	local before = home.stock[STEEL]
	build(empire, home, "habitat")
	t:run { seconds = 12 }
	orders.demolish(rules.read(), home, 2)
	assert(#home.plots == 1 and home.stock[STEEL] == before, "the cost was not given back")
end)

test("research goes in order, uses data, and unlocks recipes", function(t)
	local _, empire, home = unruled(t)
	assert(not orders.research(rules.read(), empire, "frontier:electronics"), "it skipped a technology")
	assert(orders.research(rules.read(), empire, "frontier:optics"), "it could not be started")
	home.stock["frontier:data"] = 25
	t:run { seconds = 1 }
	assert(empire.known["frontier:optics"] and home.stock["frontier:data"] == 5, "it was not paid for with data")
	build(empire, home, "glass")
end)

test("goods go between systems only through a port, and not when they are kept", function(t)
	local game, empire, home = unruled(t)
	local colony = settle(t, game, empire)
	colony.stock[STEEL], home.stock[STEEL] = 0, 100
	local depot = build(empire, colony, "depot")
	t:run { seconds = 30 }
	home.policy[STEEL] = "keep"
	build(empire, home, "port")
	t:run { seconds = 40 }
	assert(depot.paid and #empire.ships == 0, "steel left without a port, or against orders")
	home.policy[STEEL] = nil
	t:run { seconds = 40 }
	assert(not depot.paid and home.stock[STEEL] == 100 - 30 - 15, "the steel never came")
end)

test("a building whose recipe has gone waits, and harms nothing else", function(t)
	local _, _, home = unruled(t)
	table.insert(home.plots, 1, { building = "gone:forge", recipe = "gone:swords", pace = 1 })
	t:run { seconds = 2 }
	assert(home.plots[1].hitch.cause == "missing" and home.made[ORE] > 0, "the mine stopped too")
end)

test("the governor founds a colony within ten minutes", function(t)
	local game = t:start("frontier:main", { seed = 1 })
	t:run { seconds = 600 }
	assert(
		#game.memory.empires[1].colonies > 1 and next(game.memory.empires[1].known),
		"it has no colony or no technology"
	)
end)
