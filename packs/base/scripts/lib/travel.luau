--!strict
-- Follows a path, and finds another when the goal moves or the way is blocked.

local places = require("./places")

local travel = {}

-- Kept between ticks, usually in an action's `state`.
export type Journey = {
	goal: vector?,
	waypoints: { vector }?,
	-- How far it was from the next waypoint when it last made headway, and when that was.
	closest: number?,
	last_moved: number?,
	last_thought: number?,
	-- How many times in a row it has been stuck, and when it last was.
	stalls: number?,
	last_stalled: number?,
}

-- A path is kept until its goal has drifted by this fraction of the distance left.
local DRIFT = 0.25
-- A waypoint this near has been reached. A walker that thinks seldom gets more room, or it would step over it.
local REACHED = 0.35
-- This near a waypoint, feelers reach past it to the very obstacle that the path turns to avoid, so it does not steer.
local APPROACH = 1.2
-- A goal this far above or below the walker may be on another floor.
local STORY = 2
-- The path leads round what is fixed, and feelers that met it too would dither at each corner.
local ON_PATH: { ignore_fixed: boolean? } = { ignore_fixed = true }
-- A walker that gets less than HEADWAY meters nearer to its waypoint in PATIENCE seconds is stuck.
local HEADWAY, PATIENCE = 0.3, 0.7
-- Seconds after it was last stuck that it steers as usual again.
local RECOVERY = 2

-- Feelers can pull against the path for ever, so each stall in a row tries another way: pressing straight on, then
-- feeling for what is fixed as well.
local function heading(agent: Agent, course: vector, stalls: number): vector
	local direction, attempt = places.direction(course), stalls % 3
	if attempt == 1 or vector.magnitude(course) < APPROACH then
		return direction
	end
	return agent:steer(direction, nil, if attempt == 0 then ON_PATH else nil)
end

-- Gives one think's orders. Succeeds `within` so many meters of the goal, or as near as there is room to stand.
function travel.walk(agent: Agent, journey: Journey, goal: vector, within: number): Status
	local distance = vector.magnitude(agent:course_to(goal))
	local is_near = distance <= within
	if is_near and math.abs(vector.dot(goal - agent.position, agent.up)) <= STORY then
		return bt.SUCCESS
	end

	-- Speed is no sign of headway: a walker can dither, or circle a waypoint, at a run.
	local now, before = agent.game.time, journey.last_thought
	local stuck = (before or now) - (journey.last_moved or now) > PATIENCE
	journey.last_thought = now
	if stuck then
		journey.stalls, journey.last_stalled = (journey.stalls or 0) + 1, now
	elseif now - (journey.last_stalled or now) > RECOVERY then
		journey.stalls, journey.last_stalled = nil, nil
	end

	local old = journey.waypoints
	if stuck and old and #old > 0 and vector.magnitude(agent:course_to(old[1])) < APPROACH then
		-- Someone may be standing on the waypoint, and another path would lead there again.
		table.remove(old, 1)
		journey.closest = nil
	elseif stuck or not journey.goal or vector.magnitude(goal - journey.goal) > distance * DRIFT then
		journey.goal, journey.waypoints = goal, agent:path_to(goal)
		journey.closest, journey.last_moved = nil, now
	end
	-- Indoors a hop could take it over a parapet, and out of the level.
	if stuck and agent.planet then
		agent:jump()
	end

	local waypoints = journey.waypoints
	if not waypoints then
		return if is_near then bt.SUCCESS else bt.FAILURE
	end
	local stride = vector.magnitude(agent.velocity) * math.min(now - (before or now), 0.25)
	while #waypoints > 0 and vector.magnitude(agent:course_to(waypoints[1])) < math.max(REACHED, stride * 0.75) do
		table.remove(waypoints, 1)
		journey.closest = nil
	end
	if #waypoints == 0 or (is_near and #waypoints == 1) then
		return bt.SUCCESS
	end

	local course = agent:course_to(waypoints[1])
	local left = vector.magnitude(course)
	if left < (journey.closest or math.huge) - HEADWAY then
		journey.closest, journey.last_moved = left, now
	end
	agent:move(heading(agent, course, journey.stalls or 0))
	return bt.RUNNING
end

return travel
