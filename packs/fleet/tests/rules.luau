--!strict
-- The rules of a whole match. Run these with `starloom test fleet`.

local battle = require("@fleet/battle")
local forces = require("@fleet/forces")
local seats = require("@fleet/seats")

local function begin(t: Test): (Game, battle.Battle)
	local game = t:start("main", { seed = 1 })
	t:run { ticks = 1 }
	return game, assert(battle.current(game), "with nobody in the match, it should begin by itself")
end

local function seat_ship(game: Game): Entity
	return assert(seats.all(game)[1].ship, "the seat has no ship")
end

-- Destroys a side's turrets, or else its ships. The seat's ship is spared.
local function destroy(game: Game, team: string, turrets: boolean)
	for _, vehicle in game:entities { kind = "vehicle", team = team } do
		if vehicle:has_tag("fleet_turret") == turrets and vehicle ~= seat_ship(game) then
			vehicle:damage(vehicle.health)
		end
	end
end

-- Puts a ship just outside a ball, flying at its center too late to turn.
local function ram(ship: Entity, center: vector, radius: number)
	local down = vector.create(0, -1, 0)
	ship:teleport(center - down * (radius + ship.radius + 0.5), down)
	ship:push(down * 50 * content.get("vehicle", ship.definition).mass)
end

test("each side has the lobby's ships and eight manned turrets", function(t)
	local game = begin(t)
	for _, team in { "allies", "enemies" } do
		local strength = forces.strength(game, team)
		assert(strength.ships == game.choices.ships, `{team} have {strength.ships} ships`)
		assert(strength.turrets == 8, `{team} have {strength.turrets} turrets`)
	end
	for _, turret in game:entities { tag = "fleet_turret" } do
		assert(turret.pilot and turret.pilot.team == turret.team, "a turret has no operator")
	end
end)

test("the seat launches on the allied side", function(t)
	local game = begin(t)
	local ship = seat_ship(game)
	assert(ship.team == "allies" and ship.position.z < -game.params.field.radii[3], `it is at {ship.position}`)
end)

test("asteroids lie between the bases, with room to fly between them", function(t)
	local game = begin(t)
	local rocks, field = game:entities { tag = "fleet_asteroid" }, game.params.field
	assert(#rocks == field.count[game.choices.asteroids], `there are {#rocks}`)
	for _, rock in rocks do
		assert(math.abs(rock.center.z) <= field.radii[3], `one is at {rock.center}`)
		for _, other in rock:nearby(100, { tag = "fleet_asteroid" }) do
			assert(rock:distance_to(other) - rock.radius - other.radius > field.gap - 0.1, "two are too close")
		end
	end
end)

test("moons go round their planets", function(t)
	local game = begin(t)
	local planet = assert(game:placed("ocean"), "there is no such planet")
	local moon = planet
	for _, other in game:entities { definition = pack.id("moon") } do
		moon = if other:distance_to(planet) < 400 then other else moon
	end
	local from, radius = moon.position, moon:distance_to(planet)
	t:run { seconds = 5 }
	assert(moon:distance_to(from) > 50, "it has not moved")
	assert(math.abs(moon:distance_to(planet) - radius) < 3, "it has left its orbit")
end)

test("an asteroid kills, and so does a planet", function(t)
	local game, state = begin(t)
	local ships = game:entities { definition = pack.id("fang") }
	local rock, planet = game:entities({ tag = "fleet_asteroid" })[1], assert(game:placed("giant"), "no planet")
	ram(ships[1], rock.center, rock.radius)
	ram(ships[2], planet.position, planet.radius)
	t:run { seconds = 1 }
	assert(not ships[1].valid, "it survived the asteroid")
	assert(not ships[2].valid, "it survived the planet")
	assert(state.lost_on_rocks == 2 and state.ships_lost == 2, `{state.lost_on_rocks} were counted`)
end)

test("a base only scrapes a ship", function(t)
	local game = begin(t)
	local ship, base = seat_ship(game), assert(game:placed("allied_base"), "no base")
	ram(ship, base.position + vector.create(22, 0, 0), 0)
	t:run { seconds = 0.3 }
	assert(ship.valid and ship.health < ship.max_health, "it should be hurt, and alive")
end)

test("only a seat respawns", function(t)
	local game = begin(t)
	local first = seat_ship(game)
	first:damage(first.health)
	game:entities({ definition = pack.id("kestrel") })[1]:damage(1000)
	t:run { seconds = game.params.respawn_seconds - 0.5 }
	assert(not seat_ship(game).valid, "it came back early")
	t:run { seconds = 1 }
	assert(seat_ship(game).valid and seat_ship(game) ~= first, "it never came back")
	assert(forces.strength(game, "allies").ships == game.choices.ships - 1, "an ally came back")
end)

test("the allies win once the enemy's ships and turrets are all gone", function(t)
	local game, state = begin(t)
	destroy(game, "enemies", false)
	t:run { ticks = 2 }
	assert(state.winner == nil, "the turrets still stand")
	destroy(game, "enemies", true)
	t:run { ticks = 2 }
	assert(state.winner == "allies", `the winner is {state.winner}`)
	t:run { seconds = 6 }
	assert(game.result and game.result.winner == "allies", "the match went on")
end)

test("the enemies win once the allies are gone, though the seat still flies", function(t)
	local game, state = begin(t)
	destroy(game, "allies", false)
	destroy(game, "allies", true)
	t:run { ticks = 2 }
	assert(seat_ship(game).valid and state.winner == "enemies", `the winner is {state.winner}`)
end)

test("the lobby sets the fleets, the field, and the seat's ship and weapon", function(t)
	local choices = { ships = 200, asteroids = "none", ship = "fleet:manta", weapon = "fleet:seeker_laser" }
	local game = t:start("main", { choices = choices })
	assert(forces.strength(game, "enemies").ships == 200, "the fleet is short")
	assert(#game:entities { tag = "fleet_asteroid" } == 0, "there are asteroids")
	local ship = seat_ship(game)
	assert(ship.definition == choices.ship and ship.weapon == choices.weapon, "the ship is not as chosen")
end)
