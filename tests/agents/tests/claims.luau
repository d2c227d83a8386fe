local claims = require("@base/claims")
local yard = require("./support/yard")

local function is_working(agent)
	return agent.game.tick - (agent.memory.worked or -100) <= 3
end

for name, leave in {
	success = function(agent) agent.memory.ending = bt.SUCCESS end,
	failure = function(agent) agent.memory.ending = bt.FAILURE end,
	["a halt"] = function(agent) agent.memory.case = nil end,
	death = function(agent) agent:kill() end,
	removal = function(agent) agent:remove() end,
	["another tree"] = function(agent) agent:set_behavior("base:flee") end,
} do
	test(`only so many hold a key, and it is freed by {name}`, function(t)
		local game, spawn = yard.start(t)
		local params = { attackers = 2 }
		local first, second = spawn.agent("pair", 0, 0, params), spawn.agent("pair", 2, 0, params)
		t:run { seconds = 0.1 }
		local third = spawn.agent("pair", 4, 0, params)
		t:run { seconds = 6 }
		assert(is_working(first) and is_working(second) and not is_working(third))
		leave(first)
		t:run { seconds = 0.2 }
		local holders = claims.holders(game, "attack")
		assert(is_working(third) and #holders == 2 and holders[1] == second and holders[2] == third)
	end)
end

test("a claim of an entity follows the agent's memory", function(t)
	local game, spawn = yard.start(t)
	local one, other, first, second = spawn.enemy(0, 5), spawn.enemy(2, 5), spawn.agent("duel", 0, 0), spawn.agent("duel", 2, 0)
	first.memory.rival = one
	t:run { seconds = 0.1 }
	second.memory.rival = one
	t:run { seconds = 0.2 }
	assert(is_working(first) and not is_working(second))
	first.memory.rival = other
	t:run { seconds = 0.2 }
	assert(is_working(first) and is_working(second) and claims.holders(game, "duel", { of = other })[1] == first)
	one:kill()
	other:kill()
	t:run { seconds = 0.2 }
	assert(game.memory.claims.duel == nil)
end)

test("a holder that thinks seldom keeps its key between thinks", function(t)
	local _, spawn = yard.start(t)
	local slow = spawn.agent("pair", 0, 0)
	slow:set_behavior("slow_cases", { attackers = 1 })
	t:run { seconds = 11 }
	local quick = spawn.agent("pair", 2, 0, { attackers = 1 })
	t:run { seconds = 20 }
	assert(slow.memory.worked and not quick.memory.worked)
end)

test("going from one hold of a key to another does not let go of it", function(t)
	local game, spawn = yard.start(t)
	local rival, agent = spawn.enemy(0, 5), spawn.agent("duel_again", 0, 0)
	agent.memory.rival = rival
	t:run { seconds = 0.1 }
	agent.memory.case = "duel"
	for _ = 1, 10 do
		t:run { ticks = 1 }
		assert(#game.memory.claims.duel == 1)
	end
end)

test("a spot that is taken by a script is held until it is released, or its holder dies", function(t)
	local _, spawn = yard.start(t)
	local one, other = spawn.enemy(0, 0), spawn.enemy(2, 0)
	assert(claims.take(one, "seat", { of = vector.zero }))
	t:run { seconds = 10 }
	local taken, reason = claims.take(other, "seat", { of = vector.create(1, 0, 0) })
	assert(not taken and string.find(reason, `#{one.id}`), reason)
	assert(claims.is_free(other, "seat", { of = vector.create(1, 0, 0), radius = 0.5 }))
	claims.release(one, "seat")
	assert(claims.take(other, "seat", { of = vector.zero }) and not claims.is_free(one, "seat", { of = vector.zero }))
	other:kill()
	t:run { ticks = 1 }
	assert(claims.take(one, "seat", { of = vector.zero }))
end)

test("misuse of claims is named", function(t)
	local _, spawn = yard.start(t)
	yard.assert_error("needs `key` to be a string or a function, not nil", claims.hold, {})
	yard.assert_error("has no option `max`", claims.take, spawn.enemy(0, 0), "a", { max = 2 })
	yard.assert_error("give an entity or a point as `of`", claims.take, spawn.enemy(2, 0), vector.zero)
end)
