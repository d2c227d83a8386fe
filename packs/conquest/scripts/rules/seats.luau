--!strict
-- The six players' lives: spawning, their ships, mending, death and respawn.

local base_seats = require("@base/seats")
local cast = require("./cast")
local map = require("./map")
local places = require("@base/places")
local ranks = require("./ranks")
local state = require("@conquest/state")

type Seat = state.Seat
type Site = state.Site

local seats = {}

-- Meters of clear ground that a ship needs.
local SHIP_ROOM = 3

function seats.add(game: Game, team: string, place: number, home: Site)
	local all = state.of(game).seats
	local seat: Seat = {
		index = #all + 1,
		team = team,
		place = place,
		home = home,
		is_out = false,
		deaths = 0,
		experience = 0,
		level = 1,
		boost = 0,
	}
	table.insert(all, seat)
end

local function scrap_ship(seat: Seat)
	local ship = state.living(seat.ship)
	if ship and not ship.pilot then
		ship:remove()
	end
end

local function park_ship(game: Game, seat: Seat, site: Site, near: vector): Entity
	scrap_ship(seat)
	local position = map.room_near(game, site, near, SHIP_ROOM)
	local options: SpawnOptions = { team = seat.team, position = position, forward = -site.center }
	local ship = game:spawn("vehicle", game.params.players.ship, options)
	seat.ship, seat.new_ship_at = ship, nil
	return ship
end

-- Puts a player on their home planet, facing their ship.
function seats.spawn(game: Game, seat: Seat)
	local home, chosen = seat.home, seat.character
	local character = if chosen and content.get("character", chosen) then chosen else cast.random_character(game)
	local ship = park_ship(game, seat, home, map.pad(game, home, seat))
	local aside = places.direction(vector.cross(ship.up, ship.forward))
	local behind = home.planet:surface(ship.position - ship.forward * 9 + aside * 3 - home.center)
	local position = map.room_near(game, home, behind, 1.5)
	local entity = cast.spawn(game, character, {
		team = seat.team,
		position = position,
		forward = ship.position - position,
		behavior = game.params.players.behavior,
	})
	seat.character, seat.entity, seat.site, seat.respawn_at = character, entity, home, nil
	entity.memory.seat = seat
	ranks.apply(game, seat)
	base_seats.control(game, seat, entity)
end

local function await_respawn(game: Game, seat: Seat)
	scrap_ship(seat)
	seat.site, seat.errand, seat.boost_ends, seat.new_ship_at = nil, nil, nil, nil
	seat.respawn_at = game.time + game.params.players.respawn_seconds
end

-- Counts a death against a player, and against their home's shield.
function seats.die(game: Game, seat: Seat)
	await_respawn(game, seat)
	seat.deaths += 1
	local home = seat.home
	if seat.deaths >= game.params.players.deaths_to_expose and not home.is_exposed and home.planet.valid then
		home.is_exposed = true
		game:emit("exposed", { planet = home.planet, team = seat.team })
	end
end

-- Whoever takes a team-mate's ship leaves them their own.
function seats.board(game: Game, seat: Seat, ship: Entity)
	for _, other in state.of(game).seats do
		if other.ship == ship then
			other.ship = seat.ship
		end
	end
	seat.ship = ship
end

-- Sends a new ship, after a wait, to a player who has none on their planet.
local function rescue(game: Game, seat: Seat, entity: Entity, site: Site)
	local ship = state.living(seat.ship)
	if ship and ship.planet == site.planet then
		seat.new_ship_at = nil
		return
	end
	local due = seat.new_ship_at or game.time + game.params.players.new_ship_seconds
	seat.new_ship_at = due
	if game.time >= due then
		local new = park_ship(game, seat, site, places.near(site.planet, entity.position, 12))
		game:effect("arrival", new.position, { team = seat.team })
	end
end

local function mend(entity: Entity?, fraction: number)
	if entity and entity.valid and entity.health < entity.max_health then
		entity.health = math.min(entity.health + entity.max_health * fraction, entity.max_health)
	end
end

local function live(game: Game, seat: Seat, entity: Entity, seconds: number)
	local vehicle = entity.vehicle
	local site = if vehicle and not vehicle.grounded then nil else state.site_of(entity.planet)
	seat.site = site
	ranks.update(game, seat, entity)
	if not site then
		return
	end
	rescue(game, seat, entity, site)
	if site.owner == seat.team and site.forces[state.enemy_of(seat.team)].players == 0 then
		mend(entity, game.params.players.mending * seconds)
		mend(seat.ship, game.params.players.mending * seconds)
	end
end

-- Moves one seat on by `seconds`.
function seats.update(game: Game, seat: Seat, seconds: number)
	local entity, due = state.living(seat.entity), seat.respawn_at
	if entity then
		live(game, seat, entity, seconds)
	elseif not seat.home.planet.valid then
		seat.is_out, seat.respawn_at = true, nil
	elseif not due then
		-- It has gone without dying, as when its character's mod is switched off.
		await_respawn(game, seat)
	elseif game.time >= due then
		seats.spawn(game, seat)
	end
end

return seats
