--!strict
-- `bt.original()` is the branch that this one replaces, so base's way of retreating is kept, with one more condition.

local function is_alone(agent: Agent): boolean
	return #agent:nearby(agent.params.company, { kind = "character", team = agent.team }) == 0
end

return bt.reactive_sequence {
	bt.condition("alone", is_alone),
	bt.original(),
}
