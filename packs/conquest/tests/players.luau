local guards = require("../scripts/rules/guards")
local ranks = require("../scripts/rules/ranks")
local setup = require("./setup")
local state = require("@conquest/state")

test("a player and a guard are each worth their own experience", function(t)
	local game, match = setup.quiet_match(t)
	local seat, rates = match.seats[1], game.params.experience
	setup.kill(t, guards.post(game, match.seats[4].home, "replicants", "base:scout"), seat.entity)
	assert(seat.experience == rates.guard, `a guard gave {seat.experience}`)
	setup.kill(t, match.seats[4].entity, seat.entity)
	assert(seat.experience == rates.guard + rates.player, `both gave {seat.experience}`)
end)

test("levels run to 5, raise health, shield and damage, and outlast a death", function(t)
	local game, match = setup.quiet_match(t)
	local seat, site = match.seats[1], setup.colony(game, "conquest:promerium")
	local function first_hit(): number
		local dummy = game:spawn("character", "base:heavy", { team = "replicants", behavior = "idle" })
		setup.put(dummy, site, 6)
		setup.put(seat.entity, site, 3)
		seat.entity:equip("base:long_rifle")
		seat.entity:set_behavior("base:guard", { aim_error = 0 })
		for _ = 1, 600 do
			t:run { ticks = 1 }
			if dummy.shield < dummy.max_shield then
				break
			end
		end
		local dealt = dummy.max_shield - dummy.shield
		dummy:remove()
		t:run { seconds = 0.5 }
		return dealt
	end
	local health, shield, damage = seat.entity.max_health, seat.entity.max_shield, first_hit()
	for _ = 1, 100 do
		ranks.reward(game, seat, "planet")
	end
	assert(seat.level == 5, `it is at level {seat.level}`)
	assert(seat.entity.max_health > health and seat.entity.max_shield > shield, "it is no tougher")
	assert(damage > 0 and first_hit() > damage, "it hits no harder")
	local top = seat.entity.max_health
	setup.kill_and_wait(t, game, seat)
	assert(seat.entity.max_health == top, "it came back weaker")
end)

test("kills fill a boost, which is fired once and runs out", function(t)
	local game, match = setup.quiet_match(t)
	local seat = match.seats[1]
	setup.kill(t, match.seats[4].entity, seat.entity)
	assert(not ranks.fire_boost(game, seat), "half a boost was fired")
	setup.kill(t, match.seats[5].entity, seat.entity)
	assert(ranks.fire_boost(game, seat) and not ranks.fire_boost(game, seat), "it was not fired just once")
	t:run { seconds = game.params.boost.seconds + 0.5 }
	assert(not seat.boost_ends and seat.boost == 0, "it goes on")
end)

test("the dead respawn at home after a countdown, with their ship", function(t)
	local game, match = setup.quiet_match(t)
	local seat = match.seats[2]
	local old_ship = seat.ship
	setup.put(seat.entity, setup.colony(game, "conquest:seprom"), 20)
	setup.kill(t, seat.entity)
	t:run { seconds = game.params.players.respawn_seconds - 1 }
	assert(not seat.entity.valid and not old_ship.valid, "it is back early")
	t:run { seconds = 1.3 }
	assert(seat.entity.valid and seat.entity.planet == seat.home.planet, "it is not at home")
	assert(seat.ship.grounded and seat.ship.planet == seat.home.planet, "its ship is not at home")
end)

test("a stranded player is sent another ship", function(t)
	local game, match = setup.quiet_match(t)
	local seat, site = match.seats[2], setup.colony(game, "conquest:seprom")
	setup.put(seat.entity, site, 20)
	t:run { seconds = game.params.players.new_ship_seconds + 1 }
	assert(seat.ship.planet == site.planet, "none came")
	assert(#game:entities { kind = "vehicle" } == 6, "the old one is still there")
end)

test("a ship's cannon cannot hurt people on foot", function(t)
	local game, match = setup.quiet_match(t)
	local site, gunner, victim = setup.colony(game, "conquest:promerium"), match.seats[1].entity, match.seats[4].entity
	setup.put(gunner, site, 3)
	setup.put(victim, site, 6)
	gunner:equip(match.seats[1].ship.weapon)
	gunner:set_behavior("base:guard", { aim_error = 0 })
	t:run { seconds = 3 }
	assert(state.wholeness(victim) == 1, "it was hurt")
	gunner:equip("base:rifle")
	t:run { seconds = 3 }
	assert(state.wholeness(victim) < 1, "nor does a rifle hurt it, so this proves nothing")
end)

test("a ship can be left only once it has landed", function(t)
	local _, match = setup.quiet_match(t)
	local pilot, ship = match.seats[1].entity, match.seats[1].ship
	pilot:teleport(ship.position + ship.up * 3)
	assert(pilot:board(ship), "it could not board")
	pilot:teleport(ship.position + ship.up * 4)
	t:run { ticks = 2 }
	assert(not pilot:leave(), "it stepped out in the air")
	t:run { seconds = 4 }
	assert(pilot:leave(), "it could not step out on the ground")
end)

test("a player counts 4 toward a team's power on a planet, and a guard 1", function(t)
	local game, match = setup.quiet_match(t)
	local home = match.seats[1].home
	guards.post(game, home, "humans", "base:scout")
	t:run { seconds = 0.5 }
	assert(home.forces.humans.power == 5, `the power is {home.forces.humans.power}`)
end)
