--!strict
-- What a player's controls work: their character, or the vehicle that it is aboard.

return function(game: Game, player: number): Entity?
	local entity = game:controlled(player)
	return entity and (entity.vehicle or entity)
end
