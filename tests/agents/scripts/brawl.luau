-- Two teams on a planet, who use all three libraries.
local senses = require("@base/senses")

return {
	start = function(game)
		local home = game:spawn("planet", "base:meadow")
		for index = 1, 12 do
			local position = home:surface(vector.create(math.random() - 0.5, 1.2, math.random() - 0.5))
			game:spawn("character", "base:trooper", { team = `team {index % 2}`, position = position, behavior = "fighter" })
		end
	end,
	on = {
		fired = function(game, event)
			senses.noise(game, { source = event.entity, radius = 20 })
		end,
	},
}
