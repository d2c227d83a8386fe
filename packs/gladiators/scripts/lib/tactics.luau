--!strict
-- Leaves for fighting in a carriage. They share `agent.memory.target`.

local ai = require("@base/ai")
local places = require("@base/places")

local tactics = {}

local UP, LEVEL = vector.create(0, 1, 0), vector.create(1, 0, 1)
-- A way round cover is looked for this far off, at these angles from the straight line.
local DETOUR, ANGLES = 3.5, { 30, 60, 90, 120 }
-- Seconds for which a detour is followed, and without headway before a hop.
local COMMITMENT, PATIENCE = 0.7, 0.8
local SIDESTEP_SECONDS = 1.3

type Walk = { course: vector?, chosen: number?, side: number?, last_moved: number? }

local function toward(agent: Agent, point: vector): vector
	return places.direction((point - agent.position) * LEVEL)
end

local function is_open(agent: Agent, from: vector, to: vector): boolean
	local hit = agent.game:raycast(from, to - from, vector.magnitude(to - from), agent)
	return hit == nil or hit.entity.kind == "character"
end

-- The least turn from the straight line that is open and brings `goal` into view, or else the least that is open.
local function detour(agent: Agent, goal: vector, walk: Walk): vector
	local center, straight = agent.center, toward(agent, goal)
	local preferred = walk.side or (if agent.id % 2 == 0 then 1 else -1)
	local fallback: vector? = nil
	for _, side in { preferred, -preferred } do
		for _, degrees in ANGLES do
			local angle = math.rad(degrees) * side
			local course = straight * math.cos(angle) + vector.cross(UP, straight) * math.sin(angle)
			local corner = center + course * DETOUR
			if is_open(agent, center, corner) then
				if is_open(agent, corner, goal) then
					walk.side = side
					return course
				elseif not fallback then
					fallback, walk.side = course, side
				end
			end
		end
	end
	return fallback or -straight
end

-- Gives one think's orders to reach `goal`, round whatever is between. Cover slides, so no path would keep for long.
function tactics.walk(agent: Agent, walk: Walk, goal: vector)
	local now = agent.game.time
	if now - (walk.chosen or -math.huge) > COMMITMENT then
		local course = toward(agent, goal)
		local is_blocked = not is_open(agent, agent.center, agent.center + course * DETOUR)
			and not is_open(agent, agent.center, goal)
		walk.course, walk.chosen = if is_blocked then detour(agent, goal, walk) else nil, now
	end
	if not walk.last_moved or vector.magnitude(agent.velocity * LEVEL) > 1 then
		walk.last_moved = now
	elseif now - walk.last_moved > PATIENCE then
		walk.last_moved, walk.side = now, -(walk.side or 1)
		agent:jump()
	end
	agent:move(agent:steer(walk.course or toward(agent, goal)))
end

-- Side-steps, and closes or opens the gap to `params.distance`.
function tactics.circle(agent: Agent, target: Entity)
	local ahead = toward(agent, target.position)
	local advance = math.clamp((agent:distance_to(target) - agent.params.distance) / 3, -0.7, 1)
	-- The id keeps a wave from swaying in step.
	local side = if (agent.game.time / SIDESTEP_SECONDS + agent.id * 0.37) % 2 < 1 then 0.7 else -0.7
	agent:move(agent:steer(ahead * advance + vector.cross(UP, ahead) * side))
end

-- An action that runs for as long as `memory.target` lives, unless `act` gives a status.
function tactics.against(name: string, act: (agent: Agent, target: Entity, state: any) -> ...Status?): Node
	return bt.action(name, function(agent: Agent, state: any): Status
		local target: Entity? = agent.memory.target
		if not target or not target.valid then
			return bt.FAILURE
		end
		return act(agent, target, state) or bt.RUNNING
	end)
end

-- Gives the player a moment to see an enemy come in.
function tactics.arrive(): Node
	return bt.once { name = "arrive", bt.wait { seconds = 1 } }
end

-- Runs for as long as the agent is knocked over, which cuts off whatever it was doing.
function tactics.lie_down(): Node
	return bt.action("knocked over", function(agent: Agent): Status
		return if agent.down then bt.RUNNING else bt.FAILURE
	end)
end

-- Makes the nearest enemy `memory.target`, seen or not.
function tactics.pick_target(): Node
	return bt.condition("pick target", function(agent: Agent): boolean
		agent.memory.target = agent:nearest_enemy()
		return agent.memory.target ~= nil
	end)
end

-- Succeeds while nothing but characters stands between the agent and `memory.target`.
function tactics.target_in_sight(): Node
	return bt.condition("target in sight", function(agent: Agent): boolean
		local target: Entity? = agent.memory.target
		return target ~= nil and target.valid and agent:can_see(target)
	end)
end

function tactics.go_round_cover(): Node
	return tactics.against("go round cover", function(agent: Agent, target: Entity, walk: Walk)
		tactics.walk(agent, walk, target.center)
	end)
end

function tactics.keep_distance(): Node
	return tactics.against("keep distance", function(agent: Agent, target: Entity)
		agent:aim_at(target)
		tactics.circle(agent, target)
	end)
end

function tactics.shoot(): Node
	return tactics.against("shoot", function(agent: Agent, target: Entity)
		ai.shoot(agent, target)
		tactics.circle(agent, target)
	end)
end

return tactics
