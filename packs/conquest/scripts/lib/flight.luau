--!strict
-- A player's leaves in a ship. Planets are flown round on purpose; the ship's feelers see to everything smaller.

local combat = require("./combat")
local errands = require("./errands")
local map = require("../rules/map")
local places = require("@base/places")
local state = require("./state")

local flight = {}

-- It slows down within this many meters of where it is going, and no longer shies from the ground.
local FINAL_APPROACH = 28
-- It hovers this high over a pad before it sinks, which clears the trees.
local HOVER = 9
-- Meters of clear ground that it lands on.
local PAD_ROOM = 2.8
-- If it is not down in this time, it has come to rest on something, and tries elsewhere.
local LANDING_SECONDS = 5
-- It fires when its nose points this nearly at the target (a cosine).
local ON_TARGET = 0.93

-- The way to a point: straight, or along the curve of the planet that is in between.
local function course(agent: Agent, goal: vector): vector
	local here, planet = agent.position, agent.planet
	local straight = places.direction(goal - here)
	if not planet then
		return straight
	end
	local outward = here - planet.position
	local nearest = math.clamp(-vector.dot(outward, straight), 0, vector.magnitude(goal - here))
	if vector.magnitude(outward + straight * nearest) > planet.radius + HOVER * 0.7 then
		return straight
	end
	local up = places.direction(outward)
	local level = places.direction(straight - up * vector.dot(straight, up) + agent.forward * 0.01)
	local climb = (planet.radius + agent.params.altitude - vector.magnitude(outward)) / 6
	return places.direction(level + up * math.clamp(climb, -0.6, 2)) * 0.7
end

-- Gives one think's orders to fly to a point, and returns how far off that is.
function flight.head_for(agent: Agent, goal: vector): number
	local distance, wish = agent:distance_to(goal), course(agent, goal)
	if distance > FINAL_APPROACH then
		agent:move(agent:steer(wish * math.min(distance / FINAL_APPROACH / 2, 1)))
	else
		agent:move(wish * math.max(distance / FINAL_APPROACH / 2, 0.1))
	end
	return distance
end

-- Circles a target at `range`, firing whenever the nose is on it.
local function strafe(agent: Agent, target: Entity, range: number, pace: number)
	local offset = target.center - agent.position
	local distance, toward = vector.magnitude(offset), places.direction(offset)
	if distance > range * 2 then
		flight.head_for(agent, target.center)
	else
		local side = if (agent.game.time / 5 + agent.id * 0.37) % 2 < 1 then pace else -pace
		local round = places.direction(vector.cross(agent.up, toward)) * side
		local lift = if agent.planet then -places.direction(agent.game:gravity(agent.position)) * 0.3 else vector.zero
		agent:move(agent:steer(toward * math.clamp((distance - range) / 20, -0.6, 1) + round + lift))
		agent:aim_at(target)
	end
	if vector.dot(agent.forward, toward) > ON_TARGET then
		combat.shoot(agent, target, distance)
	end
end

function flight.aboard(): Node
	return bt.condition("aboard", function(agent: Agent): boolean
		return agent.vehicle ~= nil
	end)
end

-- Succeeds while an enemy is flying in sight, and makes their ship the target.
function flight.enemy_ship_in_range(): Node
	return bt.condition("enemy ship in range", function(agent: Agent): boolean
		if not agent.vehicle then
			return false
		end
		agent.memory.target = nil
		for _, ship in ipairs(agent:nearby(agent.params.ship_sight, { kind = "vehicle", enemy_of = agent.team })) do
			if not ship.grounded and agent:can_see(ship) then
				agent.memory.target = ship
				return true
			end
		end
		return false
	end)
end

function flight.duel(): Node
	return bt.action("duel", function(agent: Agent): Status
		strafe(agent, agent.memory.target, agent.params.duel_at, 0.55)
		return bt.RUNNING
	end)
end

function flight.bombard(): Node
	return bt.action("bombard", function(agent: Agent): Status
		strafe(agent, errands.current(agent).site.planet, agent.params.bombard_at, 0.25)
		return bt.RUNNING
	end)
end

-- Flies at whoever is bombarding the errand's planet, until they are near enough to duel with.
function flight.intercept(): Node
	return bt.action("intercept", function(agent: Agent): Status
		local bomber = errands.current(agent).site.bomber :: Entity
		flight.head_for(agent, bomber.position)
		return bt.RUNNING
	end)
end

-- Flies to just over its pad on the errand's planet. After a failed landing it tries a little way off.
function flight.fly_to_pad(): Node
	return bt.action("fly", function(agent: Agent, run: any): Status
		local game, site = agent.game, errands.current(agent).site
		if run.site ~= site.index then
			local pad = map.pad(game, site, errands.seat(agent))
			pad = if agent.memory.missed_landing then places.near(site.planet, pad, 8) else pad
			run.site, run.goal =
				site.index, site.planet:surface(map.room_near(game, site, pad, PAD_ROOM) - site.center, HOVER)
		end
		local has_landed = (agent.vehicle :: Entity).grounded and agent.planet == site.planet
		return if has_landed or flight.head_for(agent, run.goal) < 1.5 then bt.SUCCESS else bt.RUNNING
	end)
end

-- A ship with no orders sinks until it lands, so this only waits, and steps out.
function flight.land(): Node
	return bt.action("land", function(agent: Agent, run: any): Status
		run.deadline = run.deadline or agent.game.time + LANDING_SECONDS
		if state.site_of(agent.planet) ~= errands.current(agent).site then
			return bt.SUCCESS
		end
		local is_out = agent:leave()
		agent.memory.missed_landing = not is_out and agent.game.time > run.deadline
		return if is_out or agent.memory.missed_landing then bt.SUCCESS else bt.RUNNING
	end)
end

return flight
