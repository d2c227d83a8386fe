--!strict
-- The AI in a player's seat. It has a person's moves, and reads only what the screen shows of the guards.

local ai = require("@base/ai")
local places = require("@base/places")
local query = require("@base/query")
local thieves = require("@heist/thieves")
local travel = require("@base/travel")

-- It deals with any guard this near before it goes on.
local WARY = 11

-- It leaves the Warden for last, unless he has seen it.
local function find_guard(agent: Agent): boolean
	agent.memory.guard = nil
	for _, guard in agent:nearby(WARY, { tag = "guard" }) do
		local matters = not guard:has_tag("boss") or guard.memory.target or guard == thieves.goal(agent)
		if matters and agent:can_see(guard) then
			agent.memory.guard = guard
			return true
		end
	end
	return false
end

local function is_hunted(agent: Agent): boolean
	local goal = thieves.goal(agent)
	return agent.game.memory.alarms.warden == true and not goal:has_tag("boss")
end

local function is_charged_at(agent: Agent): boolean
	local guard: Entity = agent.memory.guard
	return guard:has_tag("boss") and guard.memory.target ~= nil and not guard.down
end

local function sidestep(agent: Agent): Status
	local guard: Entity = agent.memory.guard
	local side = vector.cross(guard.up, guard.forward)
	local aside = vector.dot(agent.position - guard.position, side)
	agent:move(agent:steer(side * (if math.abs(aside) > 3 then 0 elseif aside < 0 then -1 else 1)))
	return bt.RUNNING
end

local function is_watched(agent: Agent): boolean
	local guard: Entity = agent.memory.guard
	local is_ahead = vector.dot(places.direction(agent.position - guard.position), guard.forward) > 0.5
	return is_ahead and not guard.memory.target and not guard.down and agent:distance_to(guard) > 4
end

local function stalk(agent: Agent, journey: any): Status
	local guard: Entity = agent.memory.guard
	thieves.set_running(agent, guard.memory.target ~= nil)
	thieves.strike(agent)
	travel.walk(agent, journey, guard.position, 1.8)
	return bt.RUNNING
end

local hide = query.find {
	name = "find cover",
	query.cover { from = "guard", radius = 6, spacing = 2 },
	query.distance { weight = -1 },
	query.path { max = 8 },
	per_think = 40,
}

local function next_goal(agent: Agent): vector?
	thieves.set_running(agent, is_hunted(agent))
	return thieves.goal(agent).position
end

return bt.reactive_selector {
	bt.reactive_sequence {
		name = "deal with a guard",
		bt.invert { bt.condition("hunted", is_hunted) },
		bt.condition("guard in sight", find_guard),
		bt.reactive_selector {
			bt.reactive_sequence { bt.condition("charged at", is_charged_at), bt.action("sidestep", sidestep) },
			bt.reactive_sequence { bt.condition("watched", is_watched), bt.sequence { hide, query.walk_to() } },
			bt.action("stalk", stalk),
		},
	},
	ai.walk_to("go for the loot", next_goal, 0.5),
}
