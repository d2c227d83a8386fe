--!strict
-- Follows a path, and finds another when the goal moves or the way is blocked.

local places = require("./places")

local travel = {}

-- Kept between ticks, usually in an action's `state`.
export type Journey = { goal: vector?, waypoints: { vector }?, last_moved: number?, last_thought: number? }

-- A path is kept until its goal has drifted by this fraction of the distance left.
local DRIFT = 0.25
-- A waypoint this near has been reached. A walker that thinks seldom gets more room, or it would step over it.
local REACHED = 0.35
-- A goal this far above or below the walker may be on another floor.
local STORY = 2
-- The path leads round what is fixed, and feelers that met it too would dither at each corner.
local ON_PATH = { ignore_fixed = true }
-- Seconds without headway before the walker looks for another way, and on a planet hops.
local PATIENCE = 0.7

local function is_stuck(agent: Agent, journey: Journey): boolean
	local now = agent.game.time
	if not journey.last_moved or vector.magnitude(agent.velocity) > 0.5 then
		journey.last_moved = now
	end
	return now - (journey.last_moved or now) > PATIENCE
end

-- Gives one think's orders. Succeeds `within` so many meters of the goal, or as near as there is room to stand.
function travel.walk(agent: Agent, journey: Journey, goal: vector, within: number): Status
	local distance = vector.magnitude(agent:course_to(goal))
	local is_near = distance <= within
	if is_near and math.abs(vector.dot(goal - agent.position, agent.up)) <= STORY then
		return bt.SUCCESS
	end

	local stuck = is_stuck(agent, journey)
	if stuck or not journey.goal or vector.magnitude(goal - journey.goal) > distance * DRIFT then
		journey.goal, journey.waypoints, journey.last_moved = goal, agent:path_to(goal), nil
	end
	-- Indoors a hop could take it over a parapet, and out of the level.
	if stuck and agent.planet then
		agent:jump()
	end

	local waypoints = journey.waypoints
	if not waypoints then
		return if is_near then bt.SUCCESS else bt.FAILURE
	end
	local now = agent.game.time
	local stride = vector.magnitude(agent.velocity) * math.min(now - (journey.last_thought or now), 0.25)
	journey.last_thought = now
	while #waypoints > 0 and vector.magnitude(agent:course_to(waypoints[1])) < math.max(REACHED, stride * 0.75) do
		table.remove(waypoints, 1)
	end
	if #waypoints == 0 or (is_near and #waypoints == 1) then
		return bt.SUCCESS
	end
	agent:move(agent:steer(places.direction(agent:course_to(waypoints[1])), nil, ON_PATH))
	return bt.RUNNING
end

return travel
