--!strict
-- Makes straight for the beacon.

local ai = require("@base/ai")

return bt.sequence {
	bt.wait { name = "lurk", seconds = 1 },
	ai.walk_to("sneak in", function(agent: Agent): vector?
		return agent.game.memory.places.beacon
	end),
}
