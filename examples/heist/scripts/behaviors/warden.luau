--!strict
-- A boss. He shows where he will charge, cannot turn once he has begun, and lies dazed afterwards.

local ai = require("@base/ai")
local senses = require("@base/senses")

local function warning(agent: Agent): number
	return agent.params.warning * (0.4 + 0.6 * agent.health / agent.max_health)
end

local function take_aim(agent: Agent)
	agent.forward = agent:course_to(agent.memory.target)
	local lane: any = { agent.center, agent.center + agent.forward * 10 }
	agent.game:draw("lane", { line = lane, width = 1, color = "#ff3020", opacity = 0.5, seconds = warning(agent) })
	agent:modify("charge", { speed = agent.params.charge_speed }, warning(agent) + agent.params.charge_seconds)
end

local function rush(agent: Agent): Status
	agent:move(agent.forward)
	agent:fire_at(agent.center + agent.forward * 5)
	return bt.RUNNING
end

local function fall(agent: Agent)
	agent:topple()
	if agent.health < agent.max_health / 2 then
		agent.game:emit("alarm", { key = "warden", position = agent.position })
	end
end

local charge = bt.succeed { bt.timeout { seconds = ai.param("charge_seconds"), bt.action("rush", rush) } }
local attack = bt.sequence { bt.action("take aim", take_aim), bt.wait { seconds = warning }, charge }
return senses.watch {
	bt.reactive_selector {
		bt.sequence { name = "charge", senses.sees_enemy(), attack, bt.action("fall", fall), bt.wait { seconds = 2 } },
		senses.search(),
		bt.sequence { name = "patrol", ai.walk_to_waypoint(), senses.look_around(5) },
	},
}
