--!strict
-- The sandbox's squads. The first branch that can run does, so the most urgent comes first.
-- Try it: swap "retreat" and "fight", save, and watch nobody run away any more.

local ai = require("@base/ai")

-- Health regained each second while resting.
local RECOVERY = 25

local function rest(agent: Agent, state: any): Status
	local now = agent.game.time
	agent.health += RECOVERY * (now - (state.since or now))
	state.since = now
	return if agent.health < agent.max_health then bt.RUNNING else bt.SUCCESS
end

return bt.reactive_selector {
	bt.reactive_sequence { name = "retreat", ai.badly_hurt(), ai.enemy_in_sight(), ai.run_away() },
	bt.reactive_sequence { name = "fight", ai.enemy_in_sight(), ai.attack() },
	bt.sequence { name = "recover", ai.badly_hurt(), bt.action("rest", rest) },
	ai.seek_enemy(),
	bt.sequence { name = "stroll", ai.walk_to_waypoint(), bt.wait { seconds = 2 } },
}
