--!strict
-- The humanoids. A brute is the same tree with a shorter `distance`.

local tactics = require("@gladiators/tactics")

return bt.reactive_sequence {
	tactics.arrive(),
	tactics.pick_target(),
	bt.reactive_selector {
		tactics.lie_down(),
		bt.reactive_sequence { name = "fight", tactics.target_in_sight(), tactics.shoot() },
		tactics.go_round_cover(),
	},
}
