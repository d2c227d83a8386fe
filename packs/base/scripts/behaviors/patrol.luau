--!strict
-- Walks a round, and fights what it meets.

local ai = require("@base/ai")

local function pause(agent: Agent, state: any): Status
	state.since = state.since or agent.game.time
	return if agent.game.time - state.since < agent.params.pause then bt.RUNNING else bt.SUCCESS
end

return bt.reactive_selector {
	bt.reactive_sequence { name = "fight", ai.enemy_in_sight(), ai.attack() },
	bt.sequence { name = "patrol", ai.walk_to_waypoint(), bt.action("pause", pause) },
}
