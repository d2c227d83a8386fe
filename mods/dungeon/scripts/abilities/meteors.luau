--!strict
-- Calls down fire on each hero, and on three places round them.

local blasts = require("@dungeon/blasts")

local SCATTER = 4.5

return function(game: Game, user: Entity)
	local list: { blasts.Blast } = {}
	for _, hero in user:nearby(20, { team = "heroes" }) do
		local turn = math.random() * 2 * math.pi
		for index = 0, 3 do
			local angle = turn + index * 2 * math.pi / 3
			local offset = vector.create(math.cos(angle), 0, math.sin(angle)) * (if index == 0 then 0 else SCATTER)
			table.insert(list, { source = user, position = hero.position + offset, radius = 2, damage = 30, effect = "eruption" })
		end
	end
	blasts.warn(game, `meteors {user.id}`, list)
end
