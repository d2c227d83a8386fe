--!strict
-- Fighting on foot, with whatever weapon is in hand. Players and guards share these leaves, and they work in any pack's
-- tree. The enemy is `agent.memory.target`.

local places = require("@base/places")

local combat = {}

-- Seconds between changes of direction while side-stepping.
local SIDESTEP_SECONDS = 1.6
-- On a small planet the ground hides anything much further off.
local HORIZON = 12

local function range_of(weapon: any): number
	return if weapon.melee.reach > 0 then weapon.melee.reach else weapon.range
end

-- Whether to have the trigger down. A `held` shot bursts on release, so it is let go once it has flown to its target.
-- A weapon that charges is let go when it is full.
local function holds_trigger(agent: Agent, trigger: string, weapon: any, distance: number): boolean
	local projectile: { held: boolean, speed: number } = weapon.projectile
	local is_in_range = distance <= range_of(weapon)
	if weapon.charge.seconds > 0 and agent.charge == 1 then
		return false
	elseif not is_in_range or not projectile.held then
		return is_in_range
	end
	local now, key = agent.game.time, `{trigger}_held_since`
	local since = agent.memory[key] or now
	local is_there = now - since > distance / projectile.speed
	agent.memory[key] = if is_there then nil else since
	return not is_there
end

-- Fires both triggers at a target, leading it, and missing by up to `params.aim_error` for each meter. Returns the
-- range of the weapon in hand.
function combat.shoot(agent: Agent, target: Entity, distance: number): number
	local id, second = agent.weapon, agent.secondary
	if second and holds_trigger(agent, "second", content.get("weapon", second), distance) then
		agent:fire_secondary_at(target)
	end
	local weapon = if id then content.get("weapon", id) else nil
	if not weapon or not holds_trigger(agent, "first", weapon, distance) then
		agent:aim_at(target)
	elseif weapon.projectile.gravity ~= 0 then
		-- Given an entity, the engine allows for the shot's fall.
		agent:fire_at(target)
	else
		-- One random number is enough for a wobble in all three directions.
		local phase = math.random() * 100
		local miss = vector.create(math.sin(phase), math.sin(phase * 2.3), math.sin(phase * 3.7)) * 0.4
		local lead = target.velocity / weapon.projectile.speed
		agent:fire_at(target.center + (lead + miss * (agent.params.aim_error or 0)) * distance)
	end
	return if weapon then range_of(weapon) else 0
end

-- The nearest enemy on foot, if that is in sight.
function combat.visible_enemy(agent: Agent): Entity?
	local enemy = agent:nearest_enemy(agent.params.sight, "character")
	return if enemy and agent:can_see(enemy) then enemy else nil
end

-- Succeeds while an enemy on foot is in sight, and makes it the target.
function combat.enemy_in_range(): Node
	return bt.condition("enemy in range", function(agent: Agent): boolean
		local enemy = combat.visible_enemy(agent)
		agent.memory.target = enemy
		return enemy ~= nil
	end)
end

-- Shoots at the target, side-stepping and keeping its distance. With a `post`, it strays no further than
-- `params.leash` from there. Succeeds once the target is dead.
function combat.attack(post: ((agent: Agent) -> vector)?): Node
	return bt.action("attack", function(agent: Agent): Status
		local target: Entity? = agent.memory.target
		if not target or not target.valid then
			return bt.SUCCESS
		end
		local params, here = agent.params, agent.position
		local offset = target.position - here
		local distance, toward = vector.magnitude(offset), places.direction(offset)
		local liked = math.min(combat.shoot(agent, target, distance) * params.keep_away, HORIZON)
		-- The id keeps a squad from swaying in step.
		local side = if (agent.game.time / SIDESTEP_SECONDS + agent.id * 0.37) % 2 < 1 then 0.6 else -0.6
		local step = toward * math.clamp((distance - liked) / 3, -0.5, 1) + vector.cross(agent.up, toward) * side
		local back = if post then post(agent) - here else vector.zero
		if post and vector.magnitude(back) > params.leash then
			step = places.direction(back)
		end
		agent:move(agent:steer(step))
		return bt.RUNNING
	end)
end

return combat
