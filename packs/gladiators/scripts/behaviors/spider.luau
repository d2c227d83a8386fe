--!strict
-- A spider rears before each burst, which gives its prey time to find cover, or to knock it over.

local claims = require("@base/claims")
local tactics = require("@gladiators/tactics")

local function is_loaded(agent: Agent): boolean
	return agent.game.time >= (agent.memory.loaded_at or 0)
end

local function rear(agent: Agent, target: Entity, state: any): Status?
	if not state.ends then
		state.ends = agent.game.time + agent.params.warning
		agent:pose("rear", agent.params.warning + 0.5)
	end
	agent:aim_at(target)
	return if agent.game.time >= state.ends then bt.SUCCESS else nil
end

-- It holds its aim until the burst is over. The missiles leave high, and their guidance brings them down.
local function launch(agent: Agent, target: Entity, state: any): Status?
	local now, burst = agent.game.time, content.get("weapon", agent.weapon or "missiles").burst
	if not state.ends then
		state.ends = now + burst.count * burst.interval
		agent.memory.loaded_at = state.ends + agent.params.rest
	end
	agent:fire_at(target.center + agent.up * agent:distance_to(target) * agent.params.loft)
	return if now >= state.ends then bt.SUCCESS else nil
end

return bt.reactive_sequence {
	tactics.arrive(),
	tactics.pick_target(),
	bt.reactive_selector {
		tactics.lie_down(),
		bt.sequence {
			name = "burst",
			bt.condition("loaded", is_loaded),
			tactics.target_in_sight(),
			-- Spiders that came together would otherwise fire together, and leave no time to reach cover.
			claims.hold {
				key = "burst",
				limit = "at_once",
				bt.sequence { tactics.against("rear", rear), tactics.against("launch", launch) },
			},
		},
		bt.reactive_sequence { name = "stalk", tactics.target_in_sight(), tactics.keep_distance() },
		tactics.go_round_cover(),
	},
}
