--!strict
-- Asks for the way at every think, so it turns as soon as a tower comes or goes.

local route = require("@towers/route")

-- A corner this near has been turned.
local REACHED = 0.3
local BITE_RANGE = 1.3

local function walk(agent: Agent): Status
	local position = agent.position
	local corners = route.from(agent.game, position)
	if not corners then
		return bt.RUNNING
	end
	agent.memory.distance_left = route.length(position, corners)
	if agent.memory.distance_left < BITE_RANGE then
		return bt.SUCCESS
	end
	for _, corner in corners do
		if vector.magnitude(corner - position) > REACHED then
			agent:move(vector.normalize(corner - position))
			break
		end
	end
	return bt.RUNNING
end

local function bite(agent: Agent)
	agent.game:emit("bite", { entity = agent })
end

return bt.sequence { bt.action("walk", walk), bt.action("bite", bite) }
