--!strict
-- Works a turret, and runs about its base once that is destroyed. `memory.base` is the base.

local gunnery = require("@fleet/gunnery")

local function at_turret(agent: Agent): boolean
	return agent.vehicle ~= nil
end

-- The field is the turret's `trigger`. It keeps to one enemy for as long as that stays inside.
local function enemy_in_field(agent: Agent): boolean
	local turret = agent.vehicle :: Entity
	local enemies = turret:inside { kind = "vehicle", enemy_of = agent.team }
	if not table.find(enemies, agent.memory.target :: Entity) then
		agent.memory.target = enemies[1]
	end
	return agent.memory.target ~= nil
end

local function fire(agent: Agent): Status
	gunnery.shoot(agent, agent.memory.target)
	return bt.RUNNING
end

-- A turret with no aim goes back to rest by itself.
local function rest(): Status
	return bt.RUNNING
end

local function wave_arms(agent: Agent)
	agent:pose("panic")
end

local function run_about(agent: Agent, state: any): Status
	local base: Entity? = agent.memory.base
	if not state.goal and base and base.valid then
		state.goal = base:spawn_point { from = "floor" }
	end
	if not state.goal then
		return bt.FAILURE
	end
	-- A ship can sweep it off the deck.
	if agent.position.y < state.goal.y - agent.radius * 4 then
		agent:teleport(state.goal)
	end
	local course = agent:course_to(state.goal)
	agent:move(agent:steer(vector.normalize(course)))
	return if vector.magnitude(course) < 3 then bt.SUCCESS else bt.RUNNING
end

return bt.reactive_selector {
	bt.reactive_sequence {
		name = "on duty",
		bt.condition("at turret", at_turret),
		bt.reactive_selector {
			bt.reactive_sequence {
				name = "fight",
				bt.condition("enemy in field", enemy_in_field),
				bt.action("fire", fire),
			},
			bt.action("rest", rest),
		},
	},
	bt.sequence {
		name = "panic",
		bt.action("wave arms", wave_arms),
		bt.timeout { seconds = 4, bt.action("run about", run_about) },
	},
}
