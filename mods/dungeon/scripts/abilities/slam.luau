--!strict
-- Strikes the floor all round, if the target is near enough for that to matter.

local blasts = require("@dungeon/blasts")

local RADIUS = 3.6

return function(game: Game, user: Entity, target: Entity): boolean
	if user:distance_to(target) > RADIUS then
		return false
	end
	blasts.warn(game, `slam {user.id}`, { { source = user, position = user.position, radius = RADIUS, damage = 35, effect = "eruption" } })
	return true
end
