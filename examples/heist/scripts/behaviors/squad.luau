--!strict
-- A flanking squad, with no leader: whoever holds "pin" keeps the thief busy, and the others go round.

local ai = require("@base/ai")
local claims = require("@base/claims")
local query = require("@base/query")
local senses = require("@base/senses")

local function front(agent: Agent): Entity
	return claims.holders(agent.game, "pin")[1] or agent
end

local find_flank = query.find {
	name = "find a flank",
	query.ring { around = "last_known", radius = "flank_range", rings = 2 },
	query.visible { from = "last_known" },
	query.angle { at = "last_known", from = front, ideal = 110, weight = 2 },
	query.distance { to = "last_known", weight = 1 },
	query.distance { weight = -1 },
	query.unclaimed { key = "post", radius = 3 },
	query.path { max = 60 },
}

local turn = bt.succeed { bt.timeout { seconds = 0.5, senses.stare() } }
local fire = bt.reactive_sequence { senses.sees_enemy(), bt.succeed { bt.timeout { seconds = 3, ai.attack() } } }
local take_post = bt.sequence { query.walk_to(), turn, bt.selector { fire, senses.look_around(2) } }
local flank = claims.hold { key = "post", of = "spot", radius = 3, take_post }
local pin = claims.hold { key = "pin", ai.attack() }

return senses.watch {
	bt.reactive_selector {
		bt.reactive_sequence { name = "pin", senses.sees_enemy(), senses.tell_friends(), pin },
		bt.sequence { name = "flank", senses.alerted(), find_flank, flank },
		senses.search(),
		bt.sequence { name = "patrol", ai.walk_to_waypoint(), bt.wait { seconds = ai.param("pause") } },
	},
}
