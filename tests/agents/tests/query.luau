local query = require("@base/query")
local yard = require("./support/yard")

test("the sign of a weight says whether more or less is better", function(t)
	local _, spawn = yard.start(t)
	local near, far = spawn.agent("nearest", 0, 0, { range = 4 }), spawn.agent("furthest", 0, -2)
	near.memory.mark, far.memory.mark = vector.create(0, 0, 10), spawn.enemy(0, 20)
	t:run { seconds = 0.2 }
	yard.assert_near(near.memory.spot, 0, 6)
	yard.assert_near(far.memory.spot, 0, 25)
end)

test("weights compare tests whatever their units, within the filters", function(t)
	local _, spawn = yard.start(t)
	local bold, shy = spawn.agent("weighed", 0, 0, { pull = -0.4 }), spawn.agent("weighed", 0, 30, { pull = -0.6 })
	t:run { seconds = 1.5 }
	yard.assert_near(bold.memory.spot, 5.5, 0, 0.6)
	yard.assert_near(shy.memory.spot, 0, 30)
end)

test("an ideal angle finds a flank, but not inside a wall", function(t)
	local _, spawn = yard.start(t)
	local agent = spawn.agent("flank", 0, 20)
	agent.memory.mark = spawn.enemy(0, 0)
	local wall = spawn.wall(6, 0, 2, 2)
	t:run { seconds = 0.2 }
	yard.assert_near(agent.memory.spot, -6, 0)
	wall.position = vector.create(-6, 0, 0)
	t:run { seconds = 0.2 }
	yard.assert_near(agent.memory.spot, 6, 0)
end)

test("two agents hide behind different walls", function(t)
	local _, spawn = yard.start(t)
	local enemy, squad = spawn.enemy(0, 20), { spawn.agent("cover", -1, 0), spawn.agent("cover", -2, 0) }
	spawn.wall(-4, 3, 2, 1)
	spawn.wall(4, 3, 2, 1)
	squad[1].memory.mark, squad[2].memory.mark = enemy, enemy
	t:run { seconds = 4 }
	for _, agent in squad do
		assert(agent.memory.worked and not enemy:can_see(agent), `one is at {agent.position}`)
	end
	assert(squad[1].position.x * squad[2].position.x < 0)
end)

test("a planet's rocks are cover too", function(t)
	local game = t:start("base:empty", { seed = 1 })
	local planet = game:spawn("planet", "base:meadow")
	local agent = game:spawn("character", "agent", { behavior = "cases", position = planet:surface(vector.create(0, 1, 0)) })
	local enemy = game:spawn("character", "agent", { position = planet:surface(vector.create(0, 1, 0.2)) })
	agent.memory.case, agent.memory.mark = "cover", enemy
	t:run { seconds = 4 }
	assert(agent.memory.worked and not enemy:can_see(agent), agent.memory.queries.cover.failure)
end)

test("what is near but a long walk away is not reachable", function(t)
	local _, spawn = yard.start(t)
	local agent = spawn.agent("reach", 0, 0)
	agent.memory.mark = vector.create(0, 0, 8)
	spawn.wall(0, 3.2, 30, 1)
	t:run { seconds = 2 }
	yard.assert_near(agent.memory.spot, 0, 2)
end)

test("ground is found as high as `climb` says", function(t)
	local _, spawn = yard.start(t)
	local low, high = spawn.agent("high", 0, 0, { climb = 1 }), spawn.agent("high", 0, 1, { climb = 4 })
	spawn.wall(6, 0, 4, 4)
	t:run { seconds = 0.2 }
	assert(math.abs(low.memory.spot.y) < 0.1 and math.abs(high.memory.spot.y - 3) < 0.1)
end)

test("a path reaches a large prop at its side", function(t)
	local _, spawn = yard.start(t)
	local agent = spawn.agent("building", 0, 0)
	agent.memory.mark = spawn.wall(0, 12, 12, 12)
	t:run { seconds = 0.2 }
	assert(agent.memory.spot == agent.memory.mark)
end)

test("entities can be candidates", function(t)
	local _, spawn = yard.start(t)
	local agent, _, weak, hidden = spawn.agent("weakest", 0, 0), spawn.enemy(0, 3), spawn.enemy(0, 6), spawn.enemy(8, 0)
	weak.health, hidden.health = 50, 10
	spawn.wall(4, 0, 1, 3)
	t:run { seconds = 0.2 }
	assert(agent.memory.target == weak)
end)

test("a query is spread over thinks, says what dropped its candidates, and rests after a failure", function(t)
	local _, spawn = yard.start(t)
	local agent = spawn.agent("slow", 0, 0)
	t:run { ticks = 6 }
	assert(agent.memory.tested == 10, `it tested {agent.memory.tested}`)
	t:run { seconds = 0.9 }
	assert(agent.memory.tested == 20 and agent.memory.queries.slow.failure == 'no candidate is left: 20 failed "counted"')
	agent.memory.passes = true
	t:run { seconds = 0.6 }
	assert(agent.memory.spot)
end)

test("a query fails when its place dies on the way", function(t)
	local _, spawn = yard.start(t)
	local agent, enemy = spawn.agent("cover", 0, 0), spawn.enemy(0, 20)
	agent.memory.mark = enemy
	t:run { ticks = 4 }
	enemy:kill()
	t:run { seconds = 0.2 }
	assert(agent.memory.queries.cover.failure == "memory.mark is dead")
end)

test("misuse of a query is named", function()
	yard.assert_error("takes a generator first", query.find, { name = "a", query.distance { max = 1 } })
	yard.assert_error("takes only tests after", query.find, { name = "a", query.ring {}, query.grid {} })
	yard.assert_error("needs a `weight`", query.test, { name = "a", measure = print, ideal = 1 })
	yard.assert_error("would do nothing", query.distance, { to = "target" })
	yard.assert_error("needs `from` to be a key of `agent.memory`", query.cover, {})
	yard.assert_error("has no option `raduis`", query.ring, { raduis = 1 })
end)
