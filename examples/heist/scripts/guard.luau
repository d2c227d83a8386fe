--!strict
-- Walks a round, and should fight whoever comes. It does not: docs/inspector.md finds out why.

local ai = require("@base/ai")

local function sees_a_thief(agent: Agent): boolean
	local thief = agent:nearest_enemy()
	local view: { range: number?, angle: number? } = { range = agent.params.sight, angle = agent.params.field_of_view }
	agent.memory.target = if thief and agent:can_see(thief, view) then thief else nil
	return agent.memory.target ~= nil
end

-- Walks to the place in the mode's memory that has this name.
local function walk_to(place: string): Node
	return ai.walk_to(`walk to {place}`, function(agent: Agent): vector?
		return agent.game.memory.places[place]
	end)
end

return bt.reactive_selector {
	bt.reactive_sequence {
		name = "fight",
		bt.condition("sees a thief", sees_a_thief),
		bt.condition("healthy", function(agent: Agent): boolean
			return agent.health < agent.max_health / 2
		end),
		ai.attack(),
	},
	bt.sequence {
		name = "patrol",
		walk_to("gate"),
		bt.wait { name = "look out", seconds = 1 },
		walk_to("well"),
	},
}
