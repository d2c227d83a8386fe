--!strict
-- A stealth guard. The first branch that can run does, so the most urgent comes first.

local ai = require("@base/ai")
local claims = require("@base/claims")
local senses = require("@base/senses")

return senses.watch {
	bt.reactive_selector {
		bt.reactive_sequence {
			name = "fight",
			senses.sees_enemy(),
			senses.tell_friends(),
			bt.reactive_selector {
				claims.hold { name = "take a turn", key = "shoot", of = "target", limit = "shooters", ai.attack() },
				senses.stare(),
			},
		},
		bt.reactive_sequence {
			name = "search",
			senses.suspicious(),
			bt.sequence {
				-- A guard that is not sure stops and stares first, which is the thief's chance to slip away.
				bt.selector { senses.alerted(), bt.succeed { bt.timeout { seconds = 1, senses.stare() } } },
				senses.investigate(),
				senses.look_around(),
			},
		},
		bt.sequence {
			name = "patrol",
			ai.walk_to_waypoint(),
			bt.wait { name = "pause", seconds = ai.param("pause") },
		},
	},
}
