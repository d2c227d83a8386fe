--!strict
-- Flies from gate to gate.

local race = require("@slingshot/race")

local function to_gate(agent: Agent): vector
	return vector.normalize(race.next_gate(agent.game, agent).position - agent.position)
end

local function turn_is_sharp(agent: Agent): boolean
	return vector.angle(agent.forward, to_gate(agent)) > math.rad(agent.params.sharp_turn)
end

local function fly(name: string, throttle: number): Node
	return bt.action(name, function(agent: Agent): Status
		agent:move(agent:steer(to_gate(agent) * agent.params.pace * throttle))
		return bt.RUNNING
	end)
end

return bt.reactive_selector {
	bt.reactive_sequence { name = "corner", bt.condition("turn is sharp", turn_is_sharp), fly("brake", 0.5) },
	fly("race", 1),
}
