--!strict
-- Shooting, for pilots and turret operators alike.

local places = require("@base/places")

local gunnery = {}

-- What is slower than this is easy to hit: it is missed by only this fraction of the usual error.
local SITTING_SPEED, SITTING_ERROR = 1, 0.25

function gunnery.is_sitting(target: Entity): boolean
	return vector.magnitude(target.velocity) < SITTING_SPEED
end

-- Where to aim so that a bolt meets `target`, if that holds its course.
function gunnery.lead(agent: Agent, target: Entity): vector
	local weapon = if agent.weapon then content.get("weapon", agent.weapon) else nil
	local seconds = if weapon then agent:distance_to(target) / weapon.projectile.speed else 0
	return target.center + target.velocity * seconds
end

-- Fires at a target, and misses by up to `params.aim_error` for each meter.
function gunnery.shoot(agent: Agent, target: Entity)
	local miss = agent:distance_to(target) * agent.params.aim_error * math.random()
	miss *= if gunnery.is_sitting(target) then SITTING_ERROR else 1
	local aim = gunnery.lead(agent, target) + places.random_direction() * miss
	-- A weapon that charges fires when it is let go.
	if agent.charge == 1 then
		agent:aim_at(aim)
	else
		agent:fire_at(aim)
	end
end

return gunnery
