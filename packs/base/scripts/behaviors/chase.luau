--!strict
-- Hunts the nearest enemy on its planet, however far.

local ai = require("@base/ai")

return bt.reactive_selector {
	bt.reactive_sequence { name = "fight", ai.enemy_in_sight(), ai.attack() },
	ai.seek_enemy(),
}
