--!strict
-- Once its user is wounded, raises a skeleton at each of the level's `grave` empties.

return function(game: Game, user: Entity): boolean
	if user.health > 0.8 * user.max_health then
		return false
	end
	user:pose("wind_up", 1)
	for _, position in assert(game:placed("rooms")):nodes("grave") do
		game:spawn("character", "skeleton", { team = user.team, position = position, params = { sight = 20 } })
		game:effect("dust", position)
	end
	return true
end
