--!strict
-- Reads the track ahead, for the signs and the HUD.

local places = require("@base/places")
local state = require("./state")

local ride = {}

-- Above this, the carriage's top points up enough for its nose to give a heading.
local UPRIGHT = 0.7
-- Seconds between the places at which the track is searched for a note.
local STRIDE = 0.5
local UP = vector.create(0, 1, 0)

-- Follows the carriage along the track. Returns whether it has just passed a road sign, and sounds it if so.
function ride.follow(game: Game): boolean
	local match, here = state.of(game), game:ahead(0)
	if not here or not game.track then
		return false
	end
	if here.up.y > UPRIGHT then
		match.heading = places.direction(here.forward * vector.create(1, 0, 1))
	end
	if here.point == match.point then
		return false
	end
	match.point = here.point
	local sign: string? = content.get("track", game.track).points[here.point].sign
	if not sign or not table.find(content.get("prop", sign).tags, "sign") then
		return false
	end
	game:sound("base:sign_chime")
	return true
end

-- The note of the stretch that the carriage is on, or else of the first within `seconds`, and whether it is there yet.
function ride.warning(game: Game, seconds: number): (string?, boolean)
	for ahead = 0, seconds, STRIDE do
		local place = game:ahead(ahead)
		if place and place.note then
			return place.note, ahead == 0
		end
	end
	return nil, false
end

-- Where the carriage's nose and top will point in `seconds`, with its present heading as +z.
function ride.attitude(game: Game, seconds: number): (vector, vector)
	local place, heading = game:ahead(seconds), state.of(game).heading or vector.create(0, 0, 1)
	if not place then
		return vector.create(0, 0, 1), UP
	end
	local left = vector.cross(UP, heading)
	local function seen(direction: vector): vector
		return vector.create(vector.dot(direction, left), direction.y, vector.dot(direction, heading))
	end
	return seen(place.forward), seen(place.up)
end

return ride
