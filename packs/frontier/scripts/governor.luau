--!strict
-- The AI that runs an empire. After each pause it sees to research and probes, and then starts one thing.

local fleet = require("@frontier/fleet")
local orders = require("@frontier/orders")
local planner = require("@frontier/planner")
local research = require("@frontier/research")
local rules = require("@frontier/rules")
local state = require("@frontier/state")

type Step = (agent: Agent, all: rules.Rules, empire: state.Empire) -> boolean

local function empire_of(agent: Agent): state.Empire
	return state.of(agent.game).empires[agent.params.empire]
end

-- Hands a leaf the rules in force and the agent's empire.
local function with_empire(step: Step): ActionTick
	return function(agent: Agent): boolean
		return step(agent, rules.read(), empire_of(agent))
	end
end

local function choose_research(_: Agent, all: rules.Rules, empire: state.Empire): boolean
	local technology = not empire.researching and planner.next_technology(all, empire)
	return if technology then orders.research(all, empire, technology) else false
end

local function send_probe(agent: Agent, all: rules.Rules, empire: state.Empire): boolean
	local has_probe = fleet.idle_probes(agent.game, all, empire) > 0
	local star = has_probe and planner.next_survey(agent.game, all, empire, agent.memory.is_searching == true)
	return if star then orders.survey(agent.game, all, empire, star) else false
end

-- Counts sites, and says whether a colony ship is being built or is on its way, and whether the megastructure is begun.
local function undertakings(all: rules.Rules, empire: state.Empire): (number, boolean, boolean)
	local sites, is_settling, has_begun = 0, false, false
	for _, colony in empire.colonies do
		is_settling = is_settling or #colony.expeditions > 0
		for _, plot in colony.plots do
			local building = all.buildings[plot.building]
			has_begun = has_begun or (building ~= nil and building.wins)
			sites += if building and plot.paid and not building.wins then 1 else 0
		end
	end
	for _, ship in empire.ships do
		is_settling = is_settling or ship.errand == "settle"
	end
	return sites, is_settling, has_begun
end

local function has_builders(agent: Agent): boolean
	return undertakings(rules.read(), empire_of(agent)) < agent.params.sites
end

-- Places a plan, or else sends for a planet where it could be placed.
local function pursue(agent: Agent, all: rules.Rules, empire: state.Empire, plan: orders.Plan): boolean
	local outcome = planner.place(agent.game, all, empire, plan)
	local _, is_settling = undertakings(all, empire)
	if outcome ~= "no room" or is_settling then
		return outcome == "built"
	end
	local spot =
		planner.best_planet(agent.game, all, empire, if plan.recipe then all.recipes[plan.recipe].deposit else nil)
	agent.memory.is_searching = spot == nil
	return if spot then orders.settle(agent.game, all, empire, spot) else false
end

local function begin_megastructure(agent: Agent, all: rules.Rules, empire: state.Empire): boolean
	local _, _, has_begun = undertakings(all, empire)
	for id, building in all.buildings do
		if building.wins and not has_begun and research.has(all, empire, building.technology) then
			return pursue(agent, all, empire, { building = id })
		end
	end
	return false
end

local function mend_colonies(agent: Agent, all: rules.Rules, empire: state.Empire): boolean
	local supplied = planner.supplied(all, empire)
	for _, colony in empire.colonies do
		local plans = #colony.plots > 0 and planner.support(agent.game, all, empire, colony, nil, supplied)
		if plans and #plans > 0 then
			return orders.build(all, empire, colony, plans[1])
		end
	end
	return false
end

local function relieve_shortage(agent: Agent, all: rules.Rules, empire: state.Empire): boolean
	agent.memory.shortages = planner.shortages(agent.game, all, empire, agent.params.horizon)
	for _, id in agent.memory.shortages do
		if pursue(agent, all, empire, { building = all.recipes[id].building, recipe = id }) then
			return true
		end
	end
	return false
end

local function ponder(agent: Agent, run: any): Status
	run.since = run.since or agent.game.time
	return if agent.game.time - run.since < agent.params.patience then bt.RUNNING else bt.SUCCESS
end

return bt.sequence {
	bt.action("ponder", ponder),
	bt.succeed { name = "research", bt.action("choose a technology", with_empire(choose_research)) },
	bt.succeed { name = "explore", bt.action("send a probe", with_empire(send_probe)) },
	bt.sequence {
		name = "grow",
		bt.condition("builders free", has_builders),
		bt.selector {
			bt.action("begin the megastructure", with_empire(begin_megastructure)),
			bt.action("mend a colony", with_empire(mend_colonies)),
			bt.action("relieve a shortage", with_empire(relieve_shortage)),
		},
	},
}
