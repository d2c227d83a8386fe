local setup = require("./setup")
local zones = require("../scripts/rules/zones")

test("standing in a zone colonises it: a shield, three guards, a yield and experience", function(t)
	local game, match = setup.quiet_match(t)
	local seat, site = match.seats[1], setup.colony(game, "conquest:terbium")
	setup.put(seat.entity, site, 3)
	t:run { seconds = game.params.zone.seconds / 2 }
	assert(math.abs(site.progress - 0.5) < 0.05 and not site.owner, `the bar is at {site.progress}`)
	t:run { seconds = game.params.zone.seconds / 2 + 0.5 }
	assert(site.owner == "humans" and site.planet.team == "humans" and site.planet.shield > 0, "it has no shield")
	assert(#game:near(site.zone, 15, { definition = "base:grenadier", team = "humans" }) >= 3, "it has no guards")
	assert(seat.experience == game.params.experience.planet, `the player has {seat.experience} experience`)

	local before = match.teams.humans.stock["conquest:terbium"] or 0
	t:run { seconds = 10 }
	local gained = match.teams.humans.stock["conquest:terbium"] - before
	assert(math.abs(gained - 1) < 0.03, `it yielded {gained}`)
	assert(match.teams.replicants.gathered == 0, "the enemy gathered too")
end)

test("outside the zone the bar does not fill, and what was filled drains", function(t)
	local game, match = setup.quiet_match(t)
	local site = setup.colony(game, "conquest:seprom")
	setup.put(match.seats[1].entity, site, 3)
	t:run { seconds = 2 }
	assert(site.progress > 0, "it never began")
	setup.put(match.seats[1].entity, site, game.params.zone.radius + 3)
	t:run { seconds = 10 }
	assert(site.progress == 0 and not site.claimant, `the bar is at {site.progress}`)
end)

test("the bar stalls while both teams are in the zone", function(t)
	local game, match = setup.quiet_match(t)
	local site = setup.colony(game, "conquest:seprom")
	setup.put(match.seats[1].entity, site, 3)
	t:run { seconds = 5 }
	setup.put(match.seats[4].entity, site, -3)
	t:run { seconds = 1 }
	local stalled = site.progress
	t:run { seconds = 30 }
	assert(stalled > 0 and site.progress == stalled and site.is_contested, `it went from {stalled} to {site.progress}`)
end)

test("a colony can be taken back, once its guards are dead", function(t)
	local game, match = setup.quiet_match(t)
	local site, raider = setup.colony(game, "conquest:promerium"), match.seats[4].entity
	zones.colonise(game, site, "humans")
	t:run { ticks = 2 }
	for _, guard in site.guards do
		guard:set_behavior("idle")
	end
	setup.put(raider, site, 2)
	t:run { seconds = 5 }
	assert(site.progress == 0, "the guards did not stall it")
	for _, guard in table.clone(site.guards) do
		setup.kill(t, guard, raider)
	end
	t:run { seconds = game.params.zone.seconds + 1 }
	assert(site.owner == "replicants" and site.planet.team == "replicants", "it was not taken")
	assert(site.forces.replicants.guards >= 3 and site.forces.humans.guards == 0, "the guards are the wrong team's")
end)

test("every planet has a twin in the other half", function(t)
	local _, match = setup.quiet_match(t)
	assert(#match.sites == 16, `there are {#match.sites} planets`)
	for index = 1, 8 do
		local site, twin = match.sites[index], match.sites[index + 8]
		assert(twin.center == site.center * vector.create(-1, 1, -1), `{twin.definition} is out of place`)
		assert(twin.resource == site.resource and twin.zone.y == site.zone.y, `{twin.definition} is no twin`)
	end
end)
