-- An agent runs the case that its `memory.case` names, and counts in its memory how that ends.
local claims = require("@base/claims")
local query = require("@base/query")
local senses = require("@base/senses")

local function work()
	return bt.action("work", function(agent)
		agent.memory.worked = agent.game.tick
		return agent.memory.ending or bt.RUNNING
	end)
end

local function find(name, options)
	options.name = name
	return query.find(options)
end

local cases = {
	watch = senses.watch { bt.wait { seconds = 1000 } },
	tell = senses.watch { senses.tell_friends() },
	search = senses.watch { bt.sequence { senses.suspicious(), senses.investigate(), senses.look_around(1) } },

	pair = claims.hold { key = "attack", limit = "attackers", work() },
	duel = claims.hold { key = "duel", of = "rival", work() },
	duel_again = claims.hold { key = "duel", of = "rival", work() },

	nearest = find("nearest", { query.ring { around = "mark", radius = "range" }, query.distance { weight = -1 } }),
	furthest = find("furthest", { query.ring { around = "mark", radius = 5 }, query.distance { weight = 1 } }),
	weighed = find("weighed", {
		query.grid { radius = 9, spacing = 1 },
		query.distance { max = 6, weight = "pull" },
		query.test { name = "east", weight = 1, measure = function(_, point) return point.x * 1000 end },
	}),
	flank = find("flank", {
		query.ring { around = "mark", radius = 6 },
		query.angle { at = "mark", ideal = 90, weight = 1 },
	}),
	cover = bt.sequence {
		find("cover", { query.cover { from = "mark" }, query.distance { weight = -1 }, query.unclaimed { key = "cover" } }),
		claims.hold { key = "cover", of = "spot", bt.sequence { query.walk_to(), work() } },
	},
	high = find("high", {
		query.ring { radius = 6, climb = "climb" },
		query.test { name = "height", weight = 1, measure = function(_, point) return point.y end },
	}),
	reach = find("reach", { query.reachable { radius = 9, spacing = 2 }, query.distance { to = "mark", weight = -1 } }),
	weakest = find("weakest", {
		into = "target",
		query.list(function(agent) return agent:nearby(20, { enemy_of = agent.team }) end),
		query.visible {},
		query.test { name = "health", weight = -1, measure = function(_, _, enemy) return enemy.health end },
	}),
	building = find("building", {
		query.list(function(agent) return { agent.memory.mark } end),
		query.path {},
	}),
	slow = find("slow", {
		per_think = 5,
		query.ring { count = 20 },
		query.test { name = "counted", measure = function(agent)
			agent.memory.tested = (agent.memory.tested or 0) + 1
			return agent.memory.passes == true
		end },
	}),
}

local root = {}
for name, node in cases do
	local chosen = bt.condition("chosen", function(agent)
		return agent.memory.case == name
	end)
	table.insert(root, bt.reactive_sequence { name = name, chosen, node })
end
return bt.reactive_selector(root)
