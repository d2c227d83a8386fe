--!strict
-- Takes the place of a guard's "patrol". With nobody to tend, `bt.original()` patrols as before.

local REACH = 2.5

local function comrade_is_hurt(agent: Agent): boolean
	for _, other in agent:nearby(agent.params.notices, { kind = "character", team = agent.team }) do
		if other.health < other.max_health then
			agent.memory.patient = other
			return true
		end
	end
	return false
end

local function tend(agent: Agent, state: any): Status
	local patient: Entity, now = agent.memory.patient, agent.game.time
	local seconds = now - (state.last or now)
	state.last = now
	if not patient.valid or patient.health >= patient.max_health then
		return bt.SUCCESS
	elseif agent:distance_to(patient) > REACH then
		agent:move(agent:steer(vector.normalize(agent:course_to(patient))))
	else
		patient.health = math.min(patient.health + agent.params.healing * seconds, patient.max_health)
		agent.game:effect("healing", patient.center)
	end
	return bt.RUNNING
end

return bt.selector {
	bt.sequence {
		name = "first aid",
		bt.condition("comrade is hurt", comrade_is_hurt),
		bt.timeout { seconds = 6, bt.action("tend", tend) },
	},
	bt.original(),
}
