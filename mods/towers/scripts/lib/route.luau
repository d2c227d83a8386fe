--!strict
-- The way to the crystal, on the navigation mesh.

local state = require("./state")

local route = {}

-- The widest pest's. All use it, so all take the way that is drawn.
local RADIUS = 0.5

function route.portal(game: Game): vector
	return assert(game:placed("portal")).position
end

function route.crystal(game: Game): vector
	return assert(game:placed("crystal")).position
end

-- The corners of the way from a point, or nil if there is none.
function route.from(game: Game, position: vector): { vector }?
	return game:path(position, route.crystal(game), { radius = RADIUS })
end

function route.length(from: vector, corners: { vector }): number
	local length = 0
	for index, corner in corners do
		length += vector.magnitude(corner - (corners[index - 1] or from))
	end
	return length
end

-- The way from the portal if a prop stood at `position`. It is nil if that would shut in the portal or any pest.
function route.around(game: Game, prop: string, position: vector): { vector }?
	-- Paths know of a prop as soon as it is spawned, and this one is gone before anybody sees it.
	local trial = game:spawn("prop", prop, { position = position })
	local corners = route.from(game, route.portal(game))
	for _, pest in state.pests(game) do
		if corners and not route.from(game, pest.position) then
			corners = nil
		end
	end
	trial:remove()
	return corners
end

return route
