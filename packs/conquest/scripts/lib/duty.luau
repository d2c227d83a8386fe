--!strict
-- A guard's leaves. They learn all they need from the planet's `stats`, so they work in any pack's tree.

local ai = require("@base/ai")
local places = require("@base/places")

local duty = {}

-- The fraction of its speed at which it strolls, and the longest that it keeps trying for one spot.
local STROLL_PACE, STROLL_SECONDS = 0.5, 4

-- The middle of the zone that an agent guards. Where there is no zone, it is where the agent first stood.
function duty.zone(agent: Agent): vector
	local memory = agent.memory
	if not memory.zone then
		local planet = agent.planet
		memory.zone = planet and planet.stats.zone or agent.position
	end
	return memory.zone
end

-- Succeeds while an enemy is in the zone, seen or not, and makes it the target.
function duty.intruder_in_zone(): Node
	return bt.condition("intruder in the zone", function(agent: Agent): boolean
		-- A guard changes neither planet nor team, and reading memory costs far less than asking the engine.
		local memory = agent.memory
		if not memory.alarm then
			memory.planet, memory.alarm = agent.planet, `intruder_for_{agent.team}`
		end
		local planet: Entity? = memory.planet
		local intruder: Entity? = if planet and planet.valid then planet.stats[memory.alarm] else nil
		memory.target = intruder
		return intruder ~= nil and intruder.valid
	end)
end

function duty.outside_zone(): Node
	return bt.condition("outside the zone", function(agent: Agent): boolean
		return agent:distance_to(duty.zone(agent)) > agent.params.beat + 1
	end)
end

function duty.walk_to_zone(): Node
	return ai.walk_to("walk to the zone", duty.zone, 5)
end

-- Ambles part of the way round `center`, within `beat` meters of it and clear of the beacon there. The way is short, so
-- it only steers, and seeks no path.
function duty.amble(agent: Agent, state: any, center: vector, beat: number): Status
	local now = agent.game.time
	if not state.spot then
		local outward = places.direction(agent.position - center)
		local onward = vector.cross(agent.up, outward) * (if math.random() < 0.5 then 1.5 else -1.5)
		state.spot = center + places.direction(outward + onward) * beat * (0.7 + math.random() * 0.3)
		state.deadline = now + STROLL_SECONDS
	end
	local course = agent:course_to(state.spot)
	if vector.magnitude(course) < 1 or now > state.deadline then
		state.spot = nil
		return bt.SUCCESS
	end
	if now > state.deadline - STROLL_SECONDS / 2 and vector.magnitude(agent.velocity) < 0.3 then
		agent:jump()
	end
	agent:move(agent:steer(places.direction(course) * STROLL_PACE))
	return bt.RUNNING
end

function duty.stroll(): Node
	return bt.action("stroll", function(agent: Agent, state: any): Status
		return duty.amble(agent, state, duty.zone(agent), agent.params.beat)
	end)
end

-- Stands for `params.pause` seconds.
function duty.keep_watch(): Node
	return bt.wait { name = "keep watch", seconds = ai.param("pause") }
end

return duty
