local setup = require("./setup")
local state = require("@conquest/state")
local zones = require("../scripts/rules/zones")

-- Runs until something holds, and says whether it did in time.
local function within(t: Test, seconds: number, holds: () -> any): boolean
	for _ = 1, seconds do
		t:run { seconds = 1 }
		if holds() then
			return true
		end
	end
	return false
end

test("the AI colonises and buys guards, and nobody stands still for ten seconds", function(t)
	local game = t:start("conquest:main", { seed = 2 })
	local match, last_moved, most_guards = state.of(game), {}, 0
	for _ = 1, 180 do
		t:run { seconds = 1 }
		for _, agent in game:entities { kind = "character" } do
			local last, seat = last_moved[agent], state.seat_of(game, agent)
			if not last or vector.magnitude(agent.position - last.position) > 1 or (seat and seat.new_ship_at) then
				last_moved[agent] = { position = agent.position, time = game.time }
			end
			assert(game.time - last_moved[agent].time < 10, `{agent.definition} is stuck at {agent.position}`)
		end
		for _, site in match.sites do
			most_guards = math.max(most_guards, #site.guards)
		end
	end
	assert(match.teams.humans.gathered > 10 and match.teams.replicants.gathered > 10, "a team gathered little")
	assert(most_guards > game.params.guards.free, "no guards were bought")
end)

test("the AI defends a colony", function(t)
	local game, match = setup.quiet_match(t)
	local site, seat = setup.colony(game, "conquest:prometid"), match.seats[2]
	zones.colonise(game, site, "humans")
	setup.put(match.seats[4].entity, site, 80)
	seat.entity:set_behavior("player")
	assert(
		within(t, 30, function()
			return seat.site == site and seat.errand and seat.errand.task == "defend"
		end),
		"it never came"
	)
end)

test("the AI retreats when hurt, and mends", function(t)
	local game, match = setup.quiet_match(t)
	local seat = match.seats[1]
	local entity = seat.entity
	setup.put(entity, setup.colony(game, "conquest:promerium"), 20)
	entity.health = 10
	entity:set_behavior("player")
	assert(
		within(t, 70, function()
			return entity.health > entity.max_health * 0.9
		end),
		`it has {entity.health} health`
	)
	assert(seat.site.owner == "humans", "it mended away from the team's planets")
end)

test("the AI finishes off a weakened home", function(t)
	local _, match = setup.quiet_match(t)
	local home = match.seats[5].home
	home.is_exposed, home.planet.shield, home.planet.health = true, 0, 300
	for _, site in match.sites do
		if site.resource then
			site.owner = "humans"
		end
	end
	match.seats[1].entity:set_behavior("player")
	assert(
		within(t, 90, function()
			return not home.planet.valid
		end),
		"it still stands"
	)
end)
