local ai = require("@base/ai")
local claims = require("@base/claims")
local query = require("@base/query")
local senses = require("@base/senses")

return senses.watch {
	bt.reactive_selector {
		bt.reactive_sequence {
			name = "fight",
			senses.sees_enemy(),
			senses.tell_friends(),
			claims.hold { key = "attack", of = "target", limit = 2, ai.attack() },
		},
		bt.sequence {
			name = "flank",
			senses.alerted(),
			query.find {
				name = "find a flank",
				query.ring { around = "last_known", radius = 10 },
				query.visible { from = "last_known" },
				query.distance { weight = -1 },
				query.unclaimed { key = "spot" },
			},
			claims.hold { key = "spot", of = "spot", bt.sequence { query.walk_to(), bt.timeout { seconds = 2, senses.stare() } } },
		},
		bt.sequence { name = "search", senses.suspicious(), senses.investigate(), senses.look_around() },
		ai.seek_enemy(),
	},
}
