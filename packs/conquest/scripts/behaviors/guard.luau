--!strict
-- A planet's guard. The first branch that can run does, so the most urgent comes first.
-- `mods/conquest_medic` replaces the branch "patrol".

local combat = require("@conquest/combat")
local duty = require("@conquest/duty")

return bt.reactive_selector {
	bt.reactive_sequence { name = "repel", duty.intruder_in_zone(), combat.attack(duty.zone) },
	bt.reactive_sequence { name = "fight", combat.enemy_in_range(), combat.attack(duty.zone) },
	bt.sequence { name = "return", duty.outside_zone(), duty.walk_to_zone() },
	bt.sequence { name = "patrol", duty.stroll(), duty.keep_watch() },
}
