--!strict
-- Experience, levels and the boost.

local state = require("@conquest/state")

type Seat = state.Seat

local ranks = {}

-- Gives a seat's character the strength of its level.
function ranks.apply(game: Game, seat: Seat)
	local entity, levels = state.living(seat.entity), game.params.levels
	if entity then
		entity:modify("level", levels[math.min(seat.level, #levels)].strength)
	end
end

-- Rewards a deed: a kill of a "player" or a "guard", or a "planet" colonised.
function ranks.reward(game: Game, seat: Seat, deed: string)
	seat.experience += game.params.experience[deed]
	seat.boost = math.min(seat.boost + (game.params.boost[deed] or 0), 1)
	local levels, before = game.params.levels, seat.level
	while levels[seat.level + 1] and seat.experience >= levels[seat.level + 1].experience do
		seat.level += 1
	end
	local entity = state.living(seat.entity)
	if entity and seat.level > before then
		ranks.apply(game, seat)
		game:effect("level_up", entity.center)
		game:emit("levelled", { entity = entity, level = seat.level })
	end
end

-- How far a seat is from its level to the next, from 0 to 1.
function ranks.progress(game: Game, seat: Seat): number
	local here, above = game.params.levels[seat.level], game.params.levels[seat.level + 1]
	return if above then (seat.experience - here.experience) / (above.experience - here.experience) else 1
end

function ranks.can_boost(seat: Seat): boolean
	return seat.boost >= 1 and not seat.boost_ends and state.living(seat.entity) ~= nil
end

-- Fires a full boost, and says whether it did.
function ranks.fire_boost(game: Game, seat: Seat): boolean
	local entity = seat.entity
	if not entity or not ranks.can_boost(seat) then
		return false
	end
	seat.boost, seat.boost_ends = 0, game.time + game.params.boost.seconds
	entity:modify("boost", game.params.boost.strength)
	game:sound("base:boost", { position = entity.center })
	return true
end

-- Makes a boost sparkle, and ends it on time.
function ranks.update(game: Game, seat: Seat, entity: Entity)
	local ends = seat.boost_ends
	if ends and game.time < ends then
		game:effect("boost", entity.center)
	elseif ends then
		seat.boost_ends = nil
		entity:modify("boost", nil)
	end
end

return ranks
