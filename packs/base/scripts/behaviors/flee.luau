--!strict
-- Runs from any enemy that it sees, and keeps running for a while after losing sight of it.

local ai = require("@base/ai")

return bt.sequence {
	name = "flee",
	ai.enemy_in_sight(),
	bt.timeout { seconds = 3, ai.run_away() },
}
