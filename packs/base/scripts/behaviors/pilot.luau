--!strict
-- Flies a vehicle: its own, or the one that the character is aboard. `agent:steer` keeps it off the rocks.

local ai = require("@base/ai")
local places = require("@base/places")

-- It fires when its nose points this nearly at the target (a cosine).
local ON_TARGET = 0.96
-- With no planet to circle, it circles its post at this distance.
local LOITER = 60

-- The center and radius of the circle that it flies. It remembers the last planet, to come back after a chase.
local function orbit(agent: Agent): (vector, number)
	agent.memory.planet = agent.planet or agent.memory.planet
	local planet: Entity? = agent.memory.planet
	if planet and planet.valid then
		return planet.position, planet.radius + agent.params.altitude
	end
	return ai.post(agent), LOITER
end

local function circle(agent: Agent): Status
	local center, radius = orbit(agent)
	local outward = agent.position - center
	local up = places.direction(outward)
	local ahead = places.direction(agent.forward - up * vector.dot(agent.forward, up))
	local climb = math.clamp((radius - vector.magnitude(outward)) / 10, -2, 2)
	agent:move(agent:steer(places.direction(ahead + up * climb) * agent.params.cruise))
	return bt.RUNNING
end

local function enemy_ship_near(agent: Agent): boolean
	local ships = agent:nearby(agent.params.sight, { kind = "vehicle", enemy_of = agent.team })
	local ship: Entity? = if agent.team then ships[1] else nil
	agent.memory.target = if ship and agent:can_see(ship) then ship else nil
	return agent.memory.target ~= nil
end

local function close_in(agent: Agent): Status
	local target: Entity = agent.memory.target
	if agent:distance_to(target) < agent.params.break_at then
		return bt.SUCCESS
	end
	local toward = places.direction(target.center - agent.center)
	agent:move(agent:steer(toward * agent.params.attack))
	if vector.dot(agent.forward, toward) > ON_TARGET then
		ai.shoot(agent, target)
	end
	return bt.RUNNING
end

local function break_away(agent: Agent): Status
	local away = places.direction(agent.center - agent.memory.target.center)
	agent:move(agent:steer(places.direction(agent.forward + away) * agent.params.attack))
	return bt.RUNNING
end

return bt.reactive_selector {
	bt.reactive_sequence {
		name = "fight",
		bt.condition("enemy ship near", enemy_ship_near),
		bt.sequence {
			bt.action("close in", close_in),
			bt.succeed { bt.timeout { seconds = 2, bt.action("break away", break_away) } },
		},
	},
	bt.action("circle", circle),
}
