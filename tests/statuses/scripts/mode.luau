local statuses = require("@base/statuses")

return {
	start = function(game)
		if #game:players() == 0 then
			game.memory.victim = game:spawn("character", "dummy")
			statuses.apply(game.memory.victim, pack.id("poison"))
			statuses.apply(game.memory.victim, pack.id("chill"))
		end
	end,
	tick = function(game)
		if game.tick == 100 and game.memory.victim then
			print(game.memory.victim.max_shield, statuses.stacks(game.memory.victim, pack.id("poison")))
		end
	end,
	on = {
		damage = function(game, event)
			game.memory.last = event
		end,
	},
}
