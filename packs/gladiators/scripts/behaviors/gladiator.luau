--!strict
-- The AI in a player's seat. It has a person's controls, and no more.

local ai = require("@base/ai")
local gunnery = require("@gladiators/gunnery")
local query = require("@base/query")
local tactics = require("@gladiators/tactics")

-- It lets go of its hook this near the anchor.
local REELED_IN = 4

local function is_crowded(agent: Agent): boolean
	local crowd = agent.params.crowd
	return agent.shield == 0 and #agent:nearby(crowd.range, { enemy_of = agent.team }) >= crowd.count
end

local function anchors(agent: Agent): { Entity }
	return agent:nearby(content.get("character", agent.definition).grapple.range - 1, { tag = "anchor" })
end

local find_anchor = query.find {
	name = "furthest anchor",
	into = "anchor",
	query.list(anchors),
	query.visible {},
	query.distance { weight = 1 },
}

local function swing(agent: Agent): Status
	agent:grapple_at(agent.memory.anchor)
	return if agent:distance_to(agent.memory.anchor) < REELED_IN then bt.SUCCESS else bt.RUNNING
end

local function wants_repair(agent: Agent): boolean
	local is_hurt = agent.health < agent.max_health * (if agent:nearest_enemy() then agent.params.repair_below else 1)
	agent.memory.kit = if is_hurt then agent:nearby(50, { tag = "repair" })[1] else nil
	return agent.memory.kit ~= nil
end

local function fetch(agent: Agent, walk: any): Status
	tactics.walk(agent, walk, agent.memory.kit.center)
	local enemy = ai.visible_enemy(agent)
	if enemy then
		ai.shoot(agent, enemy)
	end
	return bt.RUNNING
end

local function fight(agent: Agent, target: Entity)
	gunnery.fire(agent, target)
	tactics.circle(agent, target)
end

-- Between waves, a hurt gladiator opens crates in the hope of a kit.
local function open_crates(agent: Agent): Status
	for _, crate in if agent.health < agent.max_health then agent:nearby(20, { tag = "crate" }) else {} do
		if agent:can_see(crate) then
			agent:fire_at(crate)
			return bt.RUNNING
		end
	end
	return bt.FAILURE
end

return bt.reactive_selector {
	bt.cooldown {
		name = "escape",
		seconds = 8,
		bt.sequence {
			bt.condition("crowded", is_crowded),
			find_anchor,
			bt.succeed { bt.timeout { seconds = 1.5, bt.action("swing", swing) } },
		},
	},
	bt.cooldown {
		name = "repair",
		seconds = 6,
		bt.reactive_sequence {
			bt.condition("wants repair", wants_repair),
			bt.succeed { bt.timeout { seconds = 5, bt.action("fetch kit", fetch) } },
		},
	},
	bt.reactive_sequence { name = "fight", ai.enemy_in_sight(), tactics.against("fire both triggers", fight) },
	bt.reactive_sequence { name = "hunt", tactics.pick_target(), tactics.go_round_cover() },
	bt.action("open crates", open_crates),
}
