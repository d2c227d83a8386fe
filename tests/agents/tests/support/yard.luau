-- A flat floor, and ways to put things on it. Characters face +z.
local yard = {}

function yard.start(t)
	local game = t:start("yard", { seed = 1 })
	local spawn = {}
	function spawn.agent(case, x, z, params)
		local options = { team = "red", position = vector.create(x, 0, z), behavior = "cases", params = params }
		local agent = game:spawn("character", "agent", options)
		agent.memory.case = case
		return agent
	end
	function spawn.enemy(x, z)
		return game:spawn("character", "agent", { team = "blue", position = vector.create(x, 0, z) })
	end
	function spawn.wall(x, z, width, depth)
		return game:spawn("prop", "block", { position = vector.create(x, 0, z), scale = vector.create(width, 3, depth) })
	end
	return game, spawn
end

function yard.assert_near(point, x, z, within)
	assert(point and vector.magnitude(point - vector.create(x, 0, z)) < (within or 0.2), `{point} is not at {x}, {z}`)
end

function yard.assert_error(words, call, ...)
	local passed, message = pcall(call, ...)
	assert(not passed and string.find(tostring(message), words, 1, true), `the error was: {message}`)
end

return yard
