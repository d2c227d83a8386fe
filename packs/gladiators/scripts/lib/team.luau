--!strict
-- The gladiators: who plays each, and the lives that they share.

local places = require("@base/places")
local seats = require("@base/seats")
local state = require("./state")

local team = {}

local FORWARD = vector.create(0, 0, 1)
-- Meters between two gladiators at the start.
local SPACING = 1.5

-- Gives a person the first seat that the AI has, or else a new one.
function team.seat(game: Game, player: number)
	local all = state.of(game).seats
	if seats.find(all, "player", player) then
		return
	end
	local seat = seats.vacant(all)
	if seat then
		seat.player = player
		seats.control(game, seat, seat.body)
	else
		table.insert(all, { player = player } :: state.Seat)
	end
end

-- Seats fan out from the carriage's `start`: the middle, then left and right in turn.
local function start_of(game: Game, index: number): vector
	local aside = (index // 2) * SPACING * (if index % 2 == 0 then 1 else -1)
	return places.vector(state.of(game).carriage.stats.start) + vector.create(aside, 0, 0)
end

local function enter(game: Game, seat: state.Seat, position: vector)
	-- Whoever comes back in the front half looks down the carriage, and not at its wall.
	local forward = if position.z > 0 then -FORWARD else FORWARD
	local options: SpawnOptions = { team = state.GLADIATORS, position = position, forward = forward }
	seat.body, seat.back_at = game:spawn("character", game.params.gladiator, options), nil
	seats.control(game, seat, seat.body)
end

-- Stands everyone, the fallen included, at the start of a new carriage, whole.
function team.muster(game: Game)
	for index, seat in state.of(game).seats do
		local body = seat.body
		if body and body.valid then
			body:teleport(start_of(game, index), FORWARD)
			body.health, body.shield = body.max_health, body.max_shield
		else
			enter(game, seat, start_of(game, index))
		end
	end
end

-- Spends a life on a fallen gladiator, if there is one to spare.
function team.fall(game: Game, body: Entity, killer: Entity?)
	local match = state.of(game)
	local seat = seats.find(match.seats, "body", body)
	if not seat then
		return
	end
	match.lives = math.max(match.lives - 1, 0)
	seat.back_at = if match.lives > 0 then game.time + game.params.respawn_seconds else nil
	if seat.player then
		game:watch(seat.player, killer)
	end
end

-- Brings in whoever is due, at a free place that `find_room` picks.
function team.reinforce(game: Game, find_room: () -> vector?)
	for _, seat in state.of(game).seats do
		local is_due = not seat.body or (seat.back_at ~= nil and game.time >= seat.back_at)
		local position = if is_due then find_room() else nil
		if position then
			enter(game, seat, position)
		end
	end
end

function team.is_beaten(game: Game): boolean
	for _, seat in state.of(game).seats do
		if not seat.body or seat.body.valid or seat.back_at then
			return false
		end
	end
	return true
end

return team
