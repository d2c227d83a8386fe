--!strict
-- What an agent can see right now. It keeps nothing.

local param = require("./param")
local places = require("../places")

local sight = {}

-- A target is kept in sight this many times as far as it is first seen, so that one at the edge does not flicker.
local KEPT = 1.25
-- Degrees between the points of an outline.
local OUTLINE_STEP = 7.5

-- How far off an enemy is, from 0 to 1 at the edge of where it can be seen; or else nil, and why it is not seen.
local function depth(agent: Agent, enemy: Entity, is_target: boolean): (number?, string?)
	local offset = enemy.center - agent.center
	local distance, close = vector.magnitude(offset), param(agent, "close_range")
	local range = param(agent, "sight") * (if is_target then KEPT else 1)
	if distance > close then
		if distance > range then
			return nil, "the nearest enemy is beyond `sight`"
		end
		local edge = math.cos(math.rad(math.min(param(agent, "field_of_view"), 360) / 2))
		if not is_target and vector.dot(offset, agent.forward) < edge * distance - 1e-3 then
			return nil, "the nearest enemy is outside `field_of_view`"
		end
		range *= math.clamp(enemy.stats.visibility or 1, 0, 1)
		if distance > range then
			return nil, "the nearest enemy is too far off for its `stats.visibility`"
		end
	end
	if not agent:can_see(enemy) then
		return nil, "the nearest enemy is behind something"
	end
	return distance / math.max(range, close, 1e-3), nil
end

-- Its `target` if that is still in sight, or else the nearest enemy that is, with its depth. With none, the last
-- result says why.
function sight.find(agent: Agent, target: Entity?): (Entity?, number, string?)
	if target and target.valid and target.team and target.team ~= agent.team then
		local kept = depth(agent, target, true)
		if kept then
			return target, kept, nil
		end
	end
	-- Most looks end at this search, which is far cheaper than a list.
	local range = math.max(param(agent, "sight"), param(agent, "close_range"))
	local nearest = agent:nearest_enemy(range)
	if not nearest then
		return nil, 0, "no enemy is within `sight`"
	end
	local found, reason = depth(agent, nearest, false)
	if found then
		return nearest, found, nil
	end
	for _, other in ipairs(agent:nearby(range, { enemy_of = agent.team })) do
		found = if other ~= nearest and other.kind ~= "prop" then depth(agent, other, false) else nil
		if found then
			return other, found, nil
		end
	end
	return nil, 0, reason
end

-- The edge of its field of view, along the ground and cut short by what it cannot see over, as a `line` to draw.
function sight.outline(agent: Agent): { vector }
	local game, planet, up, forward, feet = agent.game, agent.planet, agent.up, agent.forward, agent.position
	local eye, ignore = feet + up * places.eye_height(agent), { agent }
	local range, width = param(agent, "sight"), math.min(param(agent, "field_of_view"), 360)
	local steps, line = math.max(math.ceil(width / OUTLINE_STEP), 1), { feet + up * 0.1 }
	for step = 0, steps do
		local direction = places.turn(forward, up, math.rad(width * (step / steps - 0.5)))
		local hit = places.obstacle(game, eye, eye + direction * range, ignore)
		local point = line[1] + direction * (if hit then hit.distance else range)
		table.insert(line, if planet then planet:surface(point - planet.position, 0.1) else point)
	end
	table.insert(line, line[1])
	return line
end

return sight
