--!strict
-- The players' ships, which alone respawn. With nobody in the match, the AI flies one seat.

local base_seats = require("@base/seats")
local forces = require("./forces")
local places = require("@base/places")

local seats = {}

export type Seat = {
	player: number?,
	ship: Entity?,
	returns_at: number?,
	news_until: number?,
	kills: number,
	deaths: number,
}

-- Meters between players as they launch.
local SPACING = 14

function seats.all(game: Game): { Seat }
	game.memory.seats = game.memory.seats or {}
	return game.memory.seats
end

function seats.of_player(game: Game, player: number): Seat?
	return base_seats.find(seats.all(game), "player", player)
end

-- The seat that a ship was launched for, if any. It is found for a ship that has since died too.
function seats.of_ship(game: Game, ship: Entity?): Seat?
	return base_seats.find(seats.all(game), "ship", ship)
end

-- Gives a seat a new ship, on the allied side of the field.
function seats.launch(game: Game, number: number)
	local seat = seats.all(game)[number]
	local position = places.vector(game.params.players.launch) + vector.create((number - 1) * SPACING, 0, 0)
	local ship = forces.launch_ship(game, game.choices.ship, "allies", position)
	ship:equip(game.choices.weapon)
	ship.memory.seat = number
	seat.ship, seat.returns_at = ship, nil
	base_seats.control(game, seat, ship)
end

-- Adds a seat and launches it: for a player, or with nil for the AI.
function seats.add(game: Game, player: number?)
	local all = seats.all(game)
	local seat: Seat = { player = player, kills = 0, deaths = 0 }
	table.insert(all, seat)
	seats.launch(game, #all)
end

-- Starts the countdown for a seat whose ship has died. Meanwhile its player watches the killer.
function seats.lose_ship(game: Game, seat: Seat, killer: Entity?)
	seat.deaths += 1
	seat.returns_at = game.time + game.params.respawn_seconds
	game:after(game.params.respawn_seconds, "respawn", { seat = table.find(seats.all(game), seat) })
	if seat.player and killer and killer.valid then
		game:watch(seat.player, killer.vehicle or killer)
	end
end

return seats
