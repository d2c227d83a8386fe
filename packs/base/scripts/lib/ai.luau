--!strict
-- Leaves for agents on foot. Another pack gets them with `local ai = require("@base/ai")`.
--
-- They share two entries of `agent.memory`: `target`, the enemy last seen, and `post`, where the agent first stood.

local places = require("./places")
local travel = require("./travel")

local ai = {}

-- An enemy this near is heard, even behind the agent's back.
local EARSHOT = 8
-- Seconds between changes of direction while side-stepping.
local SIDESTEP_SECONDS = 1.4

local function sight(agent: Agent): number
	return agent.params.sight or 25
end

-- The enemy that the agent was already fighting, if that is still in sight, or else the nearest that it can see.
function ai.visible_enemy(agent: Agent): Entity?
	local known: Entity? = agent.memory.target
	if known and known.valid and known.team ~= agent.team and agent:can_see(known, { range = sight(agent) }) then
		return known
	end
	local nearest = agent:nearest_enemy(sight(agent))
	if not nearest then
		return nil
	end
	local angle = if agent:distance_to(nearest) < EARSHOT then nil else agent.params.field_of_view
	return if agent:can_see(nearest, { angle = angle }) then nearest else nil
end

-- A function that reads one param, for the option of a node: `bt.wait { seconds = ai.param("pause") }`.
function ai.param(name: string): (agent: Agent) -> number
	return function(agent)
		return agent.params[name]
	end
end

-- Where the agent stood when it was first asked.
function ai.post(agent: Agent): vector
	agent.memory.post = agent.memory.post or agent.position
	return agent.memory.post
end

-- Fires at a target, and misses by `params.aim_error` for each meter. With no error it leads a moving target.
function ai.shoot(agent: Agent, target: Entity)
	local weapon, distance = agent.weapon, agent:distance_to(target)
	-- A weapon that charges fires when it is let go.
	if not weapon or distance - target.radius > agent.weapon_range or agent.charge == 1 then
		agent:aim_at(target)
		return
	end
	local miss = distance * (agent.params.aim_error or 0)
	if miss == 0 then
		agent:fire_at(target)
		return
	end
	local lead = target.velocity * (distance / content.get("weapon", weapon).projectile.speed)
	agent:fire_at(target.center + lead + places.random_direction() * miss * math.random())
end

-- Succeeds while an enemy is in sight, and makes it `memory.target`.
function ai.enemy_in_sight(): Node
	return bt.condition("enemy in sight", function(agent: Agent): boolean
		agent.memory.target = ai.visible_enemy(agent)
		return agent.memory.target ~= nil
	end)
end

-- Succeeds while health is under the fraction `params.flee_below`.
function ai.badly_hurt(): Node
	return bt.condition("badly hurt", function(agent: Agent): boolean
		return agent.health < agent.max_health * (agent.params.flee_below or 0.3)
	end)
end

-- Shoots at `memory.target`, side-stepping and keeping its distance. Succeeds once the target is dead.
function ai.attack(): Node
	return bt.action("attack", function(agent: Agent): Status
		local target: Entity? = agent.memory.target
		if not target or not target.valid then
			return bt.SUCCESS
		end
		ai.shoot(agent, target)

		local liked = math.min(sight(agent) * 0.6, agent.weapon_range * (agent.params.keep_away or 0.4))
		local toward = places.direction(agent:course_to(target))
		local advance = math.clamp((agent:distance_to(target) - liked) / 3, -0.7, 1)
		-- The id keeps a squad from swaying in step.
		local side = if (agent.game.time / SIDESTEP_SECONDS + agent.id * 0.37) % 2 < 1 then 0.6 else -0.6
		agent:move(agent:steer(toward * advance + vector.cross(agent.up, toward) * side))
		return bt.RUNNING
	end)
end

-- Runs from `memory.target` for as long as it is ticked. Succeeds once the target is dead.
function ai.run_away(): Node
	return bt.action("run away", function(agent: Agent): Status
		local threat: Entity? = agent.memory.target
		if not threat or not threat.valid then
			return bt.SUCCESS
		end
		agent:move(agent:steer(-places.direction(agent:course_to(threat))))
		return bt.RUNNING
	end)
end

-- Walks a path to wherever `goal` says, which may change on the way. Succeeds `within` so many meters (default 1.5),
-- and fails if there is no goal or no way there.
function ai.walk_to(name: string, goal: (agent: Agent, state: any) -> vector?, within: number?): Node
	return bt.action(name, function(agent: Agent, state: any): Status
		local point = goal(agent, state)
		return if point then travel.walk(agent, state, point, within or 1.5) else bt.FAILURE
	end)
end

-- Walks toward the nearest enemy, seen or not.
function ai.seek_enemy(): Node
	return ai.walk_to("seek", function(agent: Agent): vector?
		local enemy = agent:nearest_enemy()
		return if enemy and enemy.planet == agent.planet then enemy.position else nil
	end, 2)
end

-- Walks to the next of `params.waypoints`, each `[x, y, z]`. With none, it picks a place within `params.roam` meters
-- of its post.
function ai.walk_to_waypoint(): Node
	return ai.walk_to("walk to waypoint", function(agent: Agent, state: any): vector?
		local waypoints: { { number } }? = agent.params.waypoints
		local chosen: vector? = state.waypoint
		if chosen then
			return chosen
		elseif waypoints and #waypoints > 0 then
			agent.memory.waypoint = (agent.memory.waypoint or 0) % #waypoints + 1
			state.waypoint = places.vector(waypoints[agent.memory.waypoint])
		else
			state.waypoint = places.near(agent.planet, ai.post(agent), agent.params.roam or 10)
		end
		return state.waypoint
	end)
end

return ai
