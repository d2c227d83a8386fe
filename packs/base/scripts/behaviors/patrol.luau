--!strict
-- Walks a round, and fights what it meets.

local ai = require("@base/ai")

return bt.reactive_selector {
	bt.reactive_sequence { name = "fight", ai.enemy_in_sight(), ai.attack() },
	bt.sequence { name = "patrol", ai.walk_to_waypoint(), bt.wait { name = "pause", seconds = ai.param("pause") } },
}
