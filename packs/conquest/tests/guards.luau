local guards = require("../scripts/rules/guards")
local setup = require("./setup")
local state = require("@conquest/state")
local zones = require("../scripts/rules/zones")

test("each resource buys its own sort of guard, on a planet that the team holds", function(t)
	local game, match = setup.quiet_match(t)
	local home, stock, sorts = match.seats[1].home, match.teams.humans.stock, {}
	for _, id in content.list("mineral") do
		local resource = content.get("mineral", id)
		stock[id] = resource.price - 0.1
		assert(not guards.buy(game, "humans", home, id), "it was sold too cheaply")
		stock[id] = resource.price + 1
		assert(not guards.buy(game, "humans", match.seats[4].home, id), "it was posted on an enemy's planet")
		assert(not guards.buy(game, "humans", setup.colony(game, id), id), "it was posted on a free planet")
		local guard = guards.buy(game, "humans", home, id)
		assert(
			guard.definition == resource.guard and guard.team == "humans" and guard.planet == home.planet,
			"it is the wrong guard, or in the wrong place"
		)
		assert(stock[id] == 1, `{stock[id]} is left`)
		assert(not sorts[guard.definition], `two resources buy a {guard.definition}`)
		sorts[guard.definition] = true
	end
	t:run { seconds = 1 }
	assert(home.forces.humans.power == 4 + #content.list("mineral"), `the power is {home.forces.humans.power}`)
end)

test("a planet holds only so many guards", function(t)
	local game, match = setup.quiet_match(t)
	match.teams.humans.stock["conquest:seprom"] = 1000
	for _ = 1, 20 do
		guards.buy(game, "humans", match.seats[1].home, "conquest:seprom")
	end
	assert(#match.seats[1].home.guards == game.params.guards.most, "the limit was not kept")
end)

test("a guard goes for an intruder in the zone before a nearer enemy outside it", function(t)
	local game, match = setup.quiet_match(t)
	local site, intruder, bystander =
		setup.colony(game, "conquest:promerium"), match.seats[4].entity, match.seats[5].entity
	local guard = guards.post(game, site, "humans", "base:trooper")
	setup.put(guard, site, 8)
	setup.put(bystander, site, 10)
	setup.put(intruder, site, -4)
	t:run { seconds = 1 }
	assert(guard.memory.target == intruder, "it went for the other")
	t:run { seconds = 4 }
	assert(state.wholeness(intruder) < 1, "it never hit")
end)

test("a guard fights an enemy outside the zone", function(t)
	local game, match = setup.quiet_match(t)
	local site = setup.colony(game, "conquest:promerium")
	zones.colonise(game, site, "humans")
	setup.put(match.seats[4].entity, site, 11)
	t:run { seconds = 4 }
	assert(state.wholeness(match.seats[4].entity) < 1, "nobody hit it")
end)

test("a guard returns to the zone", function(t)
	local game = setup.quiet_match(t)
	local site = setup.colony(game, "conquest:xenomit")
	local guard = guards.post(game, site, "humans", "base:trooper")
	setup.put(guard, site, 60)
	t:run { seconds = 20 }
	assert(guard:distance_to(site.zone) < game.params.zone.radius + 1, `it is {guard:distance_to(site.zone)} m away`)
end)
