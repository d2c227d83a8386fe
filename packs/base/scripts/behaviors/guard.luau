--!strict
-- Stands at its post, fights whoever comes, and cannot be lured further than `params.leash`.

local ai = require("@base/ai")

local function near_post(agent: Agent): boolean
	return vector.magnitude(agent:course_to(ai.post(agent))) < agent.params.leash
end

local function look_about(agent: Agent): Status
	agent:aim_at(agent.center + agent.forward * 10 + vector.cross(agent.up, agent.forward))
	return bt.RUNNING
end

return bt.selector {
	bt.reactive_sequence {
		name = "on duty",
		bt.condition("near post", near_post),
		bt.reactive_selector {
			bt.reactive_sequence { name = "fight", ai.enemy_in_sight(), ai.attack() },
			bt.sequence { name = "keep watch", ai.walk_to("resume post", ai.post), bt.action("look about", look_about) },
		},
	},
	-- This branch is not reactive, so a guard that has strayed goes all the way back before it fights again.
	ai.walk_to("return", ai.post),
}
