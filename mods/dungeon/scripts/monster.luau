--!strict
-- Waits for a hero, then uses an ability if it can, and otherwise closes in and strikes.

local abilities = require("@base/abilities")
local travel = require("@base/travel")

local function notice(agent: Agent): boolean
	-- Once roused it looks further, so that it cannot be picked off from a doorway.
	local hero = agent:nearest_enemy(agent.params.sight * (if agent.memory.target then 2 else 1))
	agent.memory.target = if hero and (agent.memory.target or agent:can_see(hero)) then hero else nil
	return agent.memory.target ~= nil
end

local function use_ability(agent: Agent): boolean
	for _, id in content.get("character", agent.definition).ext.base.abilities do
		if abilities.use(agent, id, agent.memory.target) then
			return true
		end
	end
	return false
end

local function close_in(agent: Agent, state: any): Status
	local hero: Entity = agent.memory.target
	if agent:distance_to(hero) < agent.weapon_range * 0.85 and agent:can_see(hero) then
		return bt.SUCCESS
	end
	return if travel.walk(agent, state, hero.position, 0.5) == bt.RUNNING then bt.RUNNING else bt.FAILURE
end

-- A leaf that faces the hero for the seconds that a param gives.
local function pause(param: string, pose: string?): Node
	return bt.action(param, {
		start = function(agent: Agent, state)
			state.ends = agent.game.time + agent.params[param]
			agent:pose(pose, agent.params[param])
		end,
		tick = function(agent: Agent, state)
			agent:aim_at(agent.memory.target)
			return if agent.game.time < state.ends then bt.RUNNING else bt.SUCCESS
		end,
	})
end

local function strike(agent: Agent)
	agent:fire_at(agent.memory.target)
end

return bt.sequence {
	bt.condition("notice a hero", notice),
	bt.selector {
		bt.sequence { name = "cast", bt.action("use an ability", use_ability), bt.wait { seconds = 1.3 } },
		bt.sequence {
			name = "fight",
			-- The timeout lets it think again of its abilities, and of who is nearest.
			bt.timeout { seconds = 1, bt.action("close in", close_in) },
			pause("wind_up", "wind_up"),
			bt.action("strike", strike),
			bt.wait { seconds = 0.1 },
			pause("recovery"),
		},
	},
}
