--!strict
-- Shooting, for pilots and turret operators alike.

local places = require("@base/places")

local gunnery = {}

-- Where to aim so that a bolt meets `target`, if that holds its course.
function gunnery.lead(agent: Agent, target: Entity): vector
	local weapon = if agent.weapon then content.get("weapon", agent.weapon) else nil
	local seconds = if weapon then agent:distance_to(target) / weapon.projectile.speed else 0
	return target.center + target.velocity * seconds
end

-- Fires at a point, and misses it by up to `params.aim_error` for each metre.
function gunnery.shoot(agent: Agent, point: vector)
	local miss = agent:distance_to(point) * agent.params.aim_error * math.random()
	agent:fire_at(point + places.random_direction() * miss)
end

return gunnery
