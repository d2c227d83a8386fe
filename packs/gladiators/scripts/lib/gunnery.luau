--!strict
-- How the AI works a gun with two triggers. It goes by the weapons' tags and numbers, so it can use a mod's.

local ai = require("@base/ai")
local places = require("@base/places")

local gunnery = {}

-- Seconds for which it stays with a mode that no shield called for.
local WHIM = 3

-- Kept in `memory.aim`. A held shot can be fired at `ready`, and will have reached its target at `release`.
type Aim = { whim: string?, whim_ends: number?, release: number?, ready: number? }

local function draw(weights: { [string]: number }): string?
	local chosen: string?, total = nil, 0
	for tag, weight in weights do
		total += weight
		chosen = if math.random() * total < weight then tag else chosen
	end
	return chosen
end

local function choose(agent: Agent, target: Entity, aim: Aim)
	local now = agent.game.time
	if now >= (aim.whim_ends or 0) then
		aim.whim, aim.whim_ends = draw(agent.params.modes), now + WHIM
	end
	local shell = if target.shield > 0 then content.get(target.kind, target.definition).shell else nil
	local tag: string? = (if shell then shell.weak_to else nil) or aim.whim
	for _, id in content.get("character", agent.definition).secondaries do
		if id ~= agent.secondary and table.find(content.get("weapon", id).tags, tag) then
			agent:select_secondary(id)
			aim.ready = now + content.get("weapon", id).cooldown
			return
		end
	end
end

-- Gives one think's orders to both triggers.
function gunnery.fire(agent: Agent, target: Entity)
	agent.memory.aim = agent.memory.aim or {}
	local now, aim: Aim = agent.game.time, agent.memory.aim
	if not aim.release then
		choose(agent, target, aim)
	end
	ai.shoot(agent, target)
	local weapon = if agent.secondary then content.get("weapon", agent.secondary) else nil
	if not weapon or agent.charge == 1 then
		return
	elseif weapon.projectile.held then
		if not aim.release and now >= (aim.ready or 0) then
			aim.release = now + agent:distance_to(target) / weapon.projectile.speed
		elseif aim.release and now >= aim.release then
			aim.release, aim.ready = nil, now + weapon.cooldown
		end
		if aim.release then
			agent:fire_secondary_at(target)
		end
	elseif weapon.projectile.gravity ~= 0 then
		agent:fire_secondary_at(target)
	else
		local distance = agent:distance_to(target)
		local miss = places.random_direction() * distance * agent.params.aim_error * math.random()
		agent:fire_secondary_at(target.center + target.velocity * distance / weapon.projectile.speed + miss)
	end
end

return gunnery
