local setup = require("./setup")
local state = require("@conquest/state")
local zones = require("../scripts/rules/zones")

test("a home cannot be hurt until its owner has died five times", function(t)
	local game, match = setup.quiet_match(t)
	local seat, enemy = match.seats[4], match.seats[1].entity
	local planet = seat.home.planet
	for death = 1, 5 do
		planet:damage(100, enemy)
		t:run { ticks = 1 }
		assert(state.wholeness(planet) == 1, `it was hurt before death {death}`)
		setup.kill_and_wait(t, game, seat, enemy)
	end
	planet:damage(100, enemy)
	match.seats[5].home.planet:damage(100, enemy)
	t:run { ticks = 1 }
	assert(
		planet.shield == planet.max_shield - 100 and planet.health == planet.max_health,
		"the shield did not take it"
	)
	assert(state.wholeness(match.seats[5].home.planet) == 1, "a team-mate's home was hurt too")
end)

test("a player whose home is destroyed plays on, but respawns no more", function(t)
	local game, match = setup.quiet_match(t)
	local seat, enemy = match.seats[4], match.seats[1].entity
	setup.put(seat.entity, setup.colony(game, "conquest:seprom"), 20)
	seat.home.is_exposed = true
	setup.kill(t, seat.home.planet, enemy)
	assert(not seat.home.planet.valid and seat.entity.valid and match.phase == "playing", "more than the planet ended")
	setup.kill_and_wait(t, game, seat, enemy)
	assert(seat.is_out and not seat.entity.valid, "it came back")
end)

test("destroying all three homes wins", function(t)
	local game, match = setup.quiet_match(t)
	for index = 1, 3 do
		assert(not match.winner, `it was over after {index - 1}`)
		match.seats[index].home.is_exposed = true
		setup.kill(t, match.seats[index].home.planet, match.seats[4].entity)
	end
	assert(match.winner == "replicants" and match.won_by == "conquest", `{match.winner} won`)
	t:run { seconds = game.params.closing_seconds + 0.1 }
	assert(game.result and game.result.winner == "replicants", "the match went on")
end)

test("when the clock runs out, the team that has gathered more wins, whatever it has spent", function(t)
	local game, match = setup.quiet_match(t)
	assert(math.abs(match.deadline - game.time - 40 * 60) < 1, "the clock does not start at 40 minutes")
	zones.colonise(game, setup.colony(game, "conquest:xenomit"), "humans")
	zones.colonise(game, setup.colony(game, "conquest:terbium"), "replicants")
	t:run { seconds = 10 }
	match.teams.replicants.stock, match.deadline = {}, game.time + 1
	t:run { seconds = 1.5 }
	assert(match.winner == "replicants" and match.won_by == "clock", `{match.winner} won`)
end)
