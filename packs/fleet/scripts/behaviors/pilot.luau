--!strict
-- Flies a ship. By priority: avoid, chase, patrol.

local gunnery = require("@fleet/gunnery")
local places = require("@base/places")

-- A feeler has touched something when `steer` bends the course by more than this (a cosine).
local UNBENT = 0.9999
-- It holds a dodge for this many seconds after its feelers are clear, so that it does not turn straight back.
local DODGE_SECONDS = 0.35
-- It looks for a clear line to this many of the nearest enemies.
local MOST_LOOKS = 4

local function fly(agent: Agent, direction: vector, throttle: number)
	agent:move(places.direction(direction) * throttle)
end

local function obstacle_felt(agent: Agent): boolean
	local forward, memory, now = agent.forward, agent.memory, agent.game.time
	local way_out = agent:steer(forward)
	if vector.dot(way_out, forward) < UNBENT then
		memory.way_out, memory.dodge_until = way_out, now + DODGE_SECONDS
	end
	return now < (memory.dodge_until or 0)
end

local function turn_away(agent: Agent): Status
	fly(agent, agent.memory.way_out, agent.params.dodge)
	return bt.RUNNING
end

local function nearest_in_sight(agent: Agent): Entity?
	local sight = agent.params.sight
	local nearest = agent:nearest_enemy(sight, "vehicle")
	if not nearest or agent:can_see(nearest) then
		return nearest
	end
	local others = agent:nearby(sight, { kind = "vehicle", enemy_of = agent.team })
	for index = 2, math.min(#others, MOST_LOOKS) do
		if agent:can_see(others[index]) then
			return others[index]
		end
	end
	return nil
end

-- It keeps to the first enemy that it senses, until that is dead or has been out of sight for too long.
local function enemy_sensed(agent: Agent): boolean
	local memory, params, now = agent.memory, agent.params, agent.game.time
	local known: Entity? = memory.target
	if not known or not known.valid or now >= memory.seen_at + params.patience then
		memory.target, memory.seen_at = nearest_in_sight(agent), now
	elseif agent:can_see(known, { range = params.sight }) then
		memory.seen_at = now
	end
	return memory.target ~= nil
end

local function attack(agent: Agent): Status
	local target: Entity, params = agent.memory.target, agent.params
	local distance = agent:distance_to(target)
	if distance < params.break_at then
		return bt.SUCCESS
	end
	local toward = gunnery.lead(agent, target) - agent.position
	fly(agent, toward, if gunnery.is_sitting(target) then params.strafe else params.attack)
	if distance < params.fire_range and vector.angle(agent.forward, toward) < math.rad(params.fire_angle) then
		gunnery.shoot(agent, target)
	end
	return bt.RUNNING
end

-- Goes past, to get room for another run. It pulls up, or else down, toward `params.ceiling`.
local function break_away(agent: Agent, state: any): Status
	if not state.course then
		local lift = if agent.position.y < agent.params.ceiling then 0.5 else -0.5
		state.course = agent.forward + vector.create(0, lift, 0) + places.random_direction() * 0.6
	end
	fly(agent, state.course, 1)
	return bt.RUNNING
end

-- Of a few waypoints drawn at random, the one nearest to an enemy. So the last of two fleets still find each other.
local function next_waypoint(agent: Agent, waypoints: { { number } }): vector
	local enemy = agent:nearest_enemy(nil, "vehicle")
	local best = places.vector(waypoints[math.random(#waypoints)])
	for _ = 2, agent.params.draws do
		local other = places.vector(waypoints[math.random(#waypoints)])
		best = if enemy and enemy:distance_to(other) < enemy:distance_to(best) then other else best
	end
	return best
end

-- Flies between the mode's `waypoints`. The next is kept in memory, so that a dodge does not change it.
local function patrol(agent: Agent): Status
	local memory, waypoints = agent.memory, agent.params.waypoints or agent.game.params.waypoints
	if not waypoints or #waypoints == 0 then
		return bt.FAILURE
	end
	memory.waypoint = memory.waypoint or next_waypoint(agent, waypoints)
	local toward = memory.waypoint - agent.position
	fly(agent, toward, agent.params.cruise)
	if vector.magnitude(toward) < agent.params.arrive_within then
		memory.waypoint = nil
	end
	return bt.RUNNING
end

return bt.reactive_selector {
	bt.reactive_sequence {
		name = "avoid",
		bt.condition("obstacle felt", obstacle_felt),
		bt.action("turn away", turn_away),
	},
	bt.reactive_sequence {
		name = "chase",
		bt.condition("enemy sensed", enemy_sensed),
		bt.sequence {
			bt.action("attack", attack),
			bt.succeed { bt.timeout { seconds = 1.8, bt.action("break away", break_away) } },
		},
	},
	bt.action("patrol", patrol),
}
