--!strict
-- Shoots the pest in range that has least far to go.

local state = require("@towers/state")

local function find_target(agent: Agent): boolean
	local target: Entity?, least = nil, math.huge
	for _, pest in agent:nearby(agent.weapon_range, { team = state.PESTS }) do
		local distance = pest.memory.distance_left or math.huge
		if distance < least then
			target, least = pest, distance
		end
	end
	agent.memory.target = target
	return target ~= nil
end

return bt.reactive_sequence {
	bt.condition("pest in range", find_target),
	bt.action("shoot", function(agent: Agent): Status
		agent:fire_at(agent.memory.target)
		return bt.RUNNING
	end),
}
